"""Assign the Python files that the browser loads to the start-up archives or to a named pack."""

from pathlib import Path

from wasm.imports import find_imported_modules

from .library import Library, build_tar_gz
from .pyodide import SITE_PACKAGES
from .tools import PACKAGE, ROOT

# Needed only to open the user's own file, so they stay out of the start-up download.
READER_PACKAGES = {"chardet", "charset_normalizer", "python_calamine"}
READER_STDLIB = {"xml"}
TABLES = "boosting_lab/data/bundled/*.csv.gz"


class Runtime:
    def __init__(self) -> None:
        self.library = Library()
        self.engine_files = read_engine_files()
        imported = set[str]()
        for path, content in self.engine_files.items():
            if path.endswith(".py"):
                imported.update(find_imported_modules(content, path))
        deferred = READER_PACKAGES | READER_STDLIB
        reader_imports = {name for name in imported if name.split(".")[0] in deferred}
        self.startup_modules = self.library.find_reachable_modules(
            self.library.required_modules | imported - reader_imports
        )
        code_pages = self.library.find_matching_modules("encodings.*")
        self.reader_modules = self.library.find_reachable_modules(
            READER_PACKAGES | reader_imports | code_pages
        )
        self.reader_modules -= self.startup_modules

    def build_startup_archives(self) -> dict[str, Path]:
        """Return two archives, so that Python can start while numpy is still downloading."""
        numpy = {name for name in self.startup_modules if name.split(".")[0] == "numpy"}
        return {
            "numpy": self.library.build_pack(numpy),
            "stdlib": self.library.build_pack(self.startup_modules - numpy),
        }

    def build_sandbox_pack(self) -> Path:
        """What the start-up archives lack of an unpatched standard library and numpy."""
        modules = {name for name in self.library.paths if name.split(".")[0] not in READER_PACKAGES}
        return self.library.build_unpatched_pack(modules - self.startup_modules)

    def build_packs(self) -> dict[str, bytes]:
        packs = {"reader": self.library.build_pack(self.reader_modules).read_bytes()}
        code = {path: text for path, text in self.engine_files.items() if path.endswith(".py")}
        packs["source"] = build_tar_gz({SITE_PACKAGES + path: text for path, text in code.items()})
        for table in sorted(PACKAGE.parent.glob(TABLES)):
            destination = SITE_PACKAGES + table.relative_to(PACKAGE.parent).as_posix()
            packs[f"table-{table.name.split('.')[0]}"] = build_tar_gz(
                {destination: table.read_bytes()}
            )
        return packs


def read_engine_files() -> dict[str, bytes]:
    """Return the package's files by path, without the CLI, the bundled tables and the site."""
    files = {}
    for file in sorted(PACKAGE.rglob("*")):
        path = file.relative_to(ROOT / "py")
        is_excluded = path.parts[1] in ("cli", "site") or "__pycache__" in path.parts
        if file.is_file() and not (is_excluded or path.match(TABLES) or file.name.startswith(".")):
            files[path.as_posix()] = file.read_bytes()
    return files
