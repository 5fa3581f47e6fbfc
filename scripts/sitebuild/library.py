"""The engine's runtime dependencies: the standard library, numpy and the file readers.

All of it is byte-compiled once. Each build then packs only the modules that the engine's imports
can reach.
"""

import gzip
import io
import json
import tarfile
import zipfile
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path

from wasm.imports import get_module_name

from .cache import get_or_build
from .pyodide import (
    BYTECODE_SETTINGS,
    PYODIDE,
    SITE_PACKAGES,
    STDLIB,
    WASM_SCRIPTS,
    build_pyodide_command,
    get_unpacked_wheels,
)
from .tools import run_command

# Imported by name at run time, or from C, where static analysis cannot see it.
HIDDEN_IMPORTS = ["_strptime", "_pylong", "_sysconfigdata*", "numpy._core.*"]
HIDDEN_IMPORTS += [
    f"encodings.{name}" for name in ("utf_8*", "ascii", "latin_1", "cp437", "*escape")
]
# Large packages that libraries import inside functions that the lab never calls: debugging, help,
# networking, numpy's extras. They ship only if the engine or a module's top level needs them.
OPTIONAL_PACKAGES = {
    *("pdb", "pydoc", "doctest", "unittest", "_pyrepl", "argparse", "difflib", "tracemalloc"),
    *("http", "urllib.request", "email", "multiprocessing", "plistlib", "statistics", "tarfile"),
    *("importlib.metadata", "py_compile", "rlcompleter", "pyodide.console", "pyodide.http"),
    *("numpy.testing", "numpy.fft", "numpy.polynomial", "numpy.matlib", "numpy.ctypeslib"),
    *("concurrent.futures.process", "concurrent.futures.interpreter"),
}
NUMPY_TOOLS = ["*/tests/*", "numpy/f2py/*", "numpy/_core/*_tests.*"]
NEVER_COMPILED = [
    *NUMPY_TOOLS,
    "numpy/_core/_add_newdocs*",  # docstrings
    *("_pydatetime.py", "_pyio.py"),  # pure-Python versions of modules that Pyodide has built in
    *("asyncio/[a-z]*", "pyodide/_nodesock*"),  # see wasm/library_patches.py
]
COMPILER_SCRIPTS = ("compile_library", "library_patches", "imports", "list_startup_modules")


class Library:
    def __init__(self) -> None:
        self.wheels = get_unpacked_wheels("browser")
        scripts = [WASM_SCRIPTS / f"{name}.py" for name in COMPILER_SCRIPTS]
        settings = repr([NEVER_COMPILED, BYTECODE_SETTINGS]).encode()
        pins = [(PYODIDE / "package.json").read_bytes(), self.wheels.name.encode(), settings]
        self.directory = get_or_build("library", [*pins, *scripts], self._compile_library)
        graph = json.loads((self.directory / "imports.json").read_bytes())
        with zipfile.ZipFile(self.directory / "library.zip") as archive:
            self.paths = {get_module_name(path): path for path in archive.namelist()}
        self.imports = {get_module_name(path): names for path, names in graph.items()}
        startup_modules = (self.directory / "start.txt").read_text().split()
        self.required_modules = {*startup_modules, *self.find_matching_modules(*HIDDEN_IMPORTS)}
        # Pyodide requires a zip of the standard library. Ours comes as separate files instead,
        # so that a pack can add modules to a package later.
        self.empty_stdlib = self.directory / "empty.zip"

    def find_matching_modules(self, *patterns: str) -> set[str]:
        return {name for name in self.paths if matches_any(name, patterns)}

    def find_reachable_modules(self, roots: Iterable[str]) -> set[str]:
        """The modules that importing `roots` may load, now or in a later call."""
        found: set[str] = set()
        pending = list(roots)
        while pending:
            name = pending.pop()
            if name in self.paths and name not in found:
                found.add(name)
                pending.append(name.rpartition(".")[0])
                pending += [
                    imported
                    for imported, in_function in self.imports.get(name, {}).items()
                    if not in_function
                    or find_optional_package(imported) in (None, find_optional_package(name))
                ]
        return found

    def build_pack(self, modules: Iterable[str]) -> Path:
        """An archive of these modules, each at its path in Pyodide's file system."""
        paths = sorted(self.paths[name] for name in modules)

        def build(directory: Path) -> None:
            files = self._read_compiled_files(self.directory, paths) | self._read_package_data(
                paths
            )
            (directory / "pack").write_bytes(build_tar_gz(files))

        return (
            get_or_build("pack", [self.directory.name.encode(), repr(paths).encode()], build)
            / "pack"
        )

    def build_unpatched_pack(self, modules: Iterable[str]) -> Path:
        """An archive of `modules`, and of the original of each file that is patched or omitted."""
        paths = sorted(self.paths[name] for name in modules)
        script = WASM_SCRIPTS / "compile_unpatched.py"

        def build(directory: Path) -> None:
            sources = self._write_sources(directory / "sources.zip", NUMPY_TOOLS)
            omitted = [path for path in sources if matches_any(path, NEVER_COMPILED)]
            (directory / "omitted.json").write_text(json.dumps(omitted))
            run_command(
                build_pyodide_command(
                    f"scripts/wasm/{script.name}",
                    mounts={"/work": directory},
                    env=BYTECODE_SETTINGS,
                )
            )
            (directory / "sources.zip").unlink()
            files = self._read_compiled_files(self.directory, paths)
            files |= self._read_compiled_files(directory)
            (directory / "pack").write_bytes(build_tar_gz(files))

        inputs = [self.directory.name.encode(), repr(paths).encode()]
        return get_or_build("unpatched", [*inputs, script], build) / "pack"

    def _read_compiled_files(
        self, directory: Path, paths: Iterable[str] | None = None
    ) -> dict[str, bytes]:
        """Some or all of the compiled files in a directory, by their paths in the file system."""
        with zipfile.ZipFile(directory / "library.zip") as archive:
            selected = archive.namelist() if paths is None else paths
            return {
                self._get_install_directory(path) + path: archive.read(path) for path in selected
            }

    def _read_package_data(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Return the .bin files (chardet's models) in the directories of the modules at `paths`."""
        directories = sorted({(self.wheels / path).parent for path in paths})
        return {
            SITE_PACKAGES + file.relative_to(self.wheels).as_posix(): file.read_bytes()
            for directory in directories
            for file in sorted(directory.glob("*.bin"))
        }

    def _get_install_directory(self, path: str) -> str:
        return SITE_PACKAGES if (self.wheels / path.split("/")[0]).exists() else STDLIB

    def _write_sources(self, archive_path: Path, excluded_patterns: list[str]) -> list[str]:
        """Zip the library's source files and compiled extensions, and return their paths."""
        with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as stdlib:
            files = {path: stdlib.read(path) for path in stdlib.namelist() if path.endswith(".py")}
        for file in [*self.wheels.rglob("*.py"), *self.wheels.rglob("*.so")]:
            files[file.relative_to(self.wheels).as_posix()] = file.read_bytes()
        with zipfile.ZipFile(archive_path, "w") as library:
            # A compiled extension sorts last, and so replaces its pure-Python version.
            for path in sorted(files, key=lambda path: (path.endswith(".so"), path)):
                if not matches_any(path, excluded_patterns):
                    library.writestr(path, files[path])
            return library.namelist()

    def _compile_library(self, directory: Path) -> None:
        print("Byte-compiling Python's library for the browser (once)...", flush=True)
        self._write_sources(directory / "library.zip", NEVER_COMPILED)
        zipfile.ZipFile(directory / "empty.zip", "w").close()
        mounts = {"/work": directory, "/compiler": get_unpacked_wheels("compiler")}
        env = {"PYTHONOPTIMIZE": "2", **BYTECODE_SETTINGS}  # no docstrings
        run_command(
            build_pyodide_command("scripts/wasm/compile_library.py", mounts=mounts, env=env)
        )

        full_pack, empty = directory / "full_pack.pack", directory / "empty.zip"
        full_pack.write_bytes(build_tar_gz(self._read_compiled_files(directory), level=0))
        script = "scripts/wasm/list_startup_modules.py"
        run_command(
            build_pyodide_command(
                script, mounts={"/work": directory}, stdlib=empty, archives=[full_pack]
            )
        )
        full_pack.unlink()


def matches_any(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def find_optional_package(name: str) -> str | None:
    return next(
        (package for package in OPTIONAL_PACKAGES if f"{name}.".startswith(f"{package}.")), None
    )


def build_tar_gz(files: Mapping[str, bytes], level: int = 9) -> bytes:
    """One gzip stream packs tighter than a zip, and browsers inflate it natively."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), compresslevel=level, mtime=0)
