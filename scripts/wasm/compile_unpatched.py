"""Byte-compile the original of each library file that the engine's runtime patches or omits.

Reads /work/sources.zip and /work/omitted.json, and writes /work/library.zip.
"""

import importlib
import json
import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

sys.path.append("/checkout/scripts")
patch_library = importlib.import_module("wasm.library_patches").patch_library

with zipfile.ZipFile("/work/sources.zip") as sources:
    files = {path: sources.read(path) for path in sources.namelist()}
patched_files = patch_library(files)
omitted_paths = json.loads(Path("/work/omitted.json").read_bytes())
with zipfile.ZipFile("/work/library.zip", "w") as library:
    for path, source in files.items():
        if path in omitted_paths or patched_files[path] != source:
            code = compile(source, path, "exec", dont_inherit=True, optimize=2)
            library.writestr(f"{path}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
