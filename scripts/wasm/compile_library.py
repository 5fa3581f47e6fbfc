"""Patch and byte-compile /work/library.zip in place, and write what each of its files imports."""

import importlib
import json
import sys
import zipfile
from pathlib import Path

sys.path += ["/compiler", "/checkout/scripts"]
imported_names = importlib.import_module("wasm.imports").find_imported_modules
patch_library = importlib.import_module("wasm.library_patches").patch_library
py_compile = importlib.import_module("pyodide_build.cli.py_compile")

with zipfile.ZipFile("/work/library.zip") as library:
    files = patch_library({path: library.read(path) for path in library.namelist()})
with zipfile.ZipFile("/work/library.zip", "w") as library:
    for path, content in files.items():
        library.writestr(path, content)

imports = {path: imported_names(code, path) for path, code in files.items() if path.endswith(".py")}
Path("/work/imports.json").write_text(json.dumps(imports))
py_compile.main(["/work/library.zip", "--silent", "--compression-level=0"], standalone_mode=False)
