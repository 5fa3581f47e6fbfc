"""Patches to the library's source that remove imports which start-up does not need.

Imports take most of the start-up time, and each compiled extension has to be linked as well.
"""

import ast
import copy

# Names that a file imports at its top, and will now import in the functions that use them.
DEFERRED_IMPORTS = {
    "traceback.py": {"_colorize"},
    "numpy/_core/__init__.py": {"_add_newdocs", "_add_newdocs_scalars"},  # only docstrings
    "numpy/_core/_methods.py": {"pickle"},
    "numpy/lib/_format_impl.py": {"pickle"},
    "numpy/lib/_npyio_impl.py": {"pickle"},
    "numpy/lib/_utils_impl.py": {"platform"},
    "numpy/lib/_polynomial_impl.py": {"eigvals", "inv", "lstsq"},
    "numpy/matrixlib/defmatrix.py": {"matrix_power"},
}

TEXT_REPLACEMENTS = {
    # numpy is written to do without ctypes where Python lacks it.
    "numpy/_core/_internal.py": (b"try:\n    import ctypes", b"try:\n    raise ImportError"),
}

FILE_REPLACEMENTS = {
    # Pyodide imports these so that Python can await, which the engine never does,
    "asyncio/__init__.py": b"",
    "pyodide/webloop.py": b"def _initialize_event_loop(): pass",
    # and this to install packages, where the worker writes their files itself.
    "pyodide/_package_loader.py": b"""
import site
from collections import UserString  # Pyodide calls __str__, which a str loses in JavaScript
SITE_PACKAGES, DSO_DIR = UserString(site.getsitepackages()[0]), UserString("/usr/lib")
def init_loaded_packages(): pass
""",
    # The engine draws from PCG64 alone. The rest of the package loads if anything asks for it.
    "numpy/random/__init__.py": b"""
from ._generator import Generator
from ._pcg64 import PCG64

def default_rng(seed=None):  # numpy's own loads RandomState, to see if the seed is one
    return seed if isinstance(seed, Generator) else Generator(PCG64(seed))

def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    from . import _original
    return getattr(_original, name)
""",
}


def patch_library(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files of the library, by path, with the patches applied."""
    return {
        **files,
        **{path: defer_imports(files[path], names) for path, names in DEFERRED_IMPORTS.items()},
        **{
            path: replace_source_text(files[path], *pair)
            for path, pair in TEXT_REPLACEMENTS.items()
        },
        **FILE_REPLACEMENTS,
        "numpy/random/_original.py": files["numpy/random/__init__.py"],
    }


def replace_source_text(source: bytes, old: bytes, new: bytes) -> bytes:
    if source.count(old) != 1:
        raise LookupError(f"{old!r} from TEXT_REPLACEMENTS must occur exactly once.")
    return source.replace(old, new)


def defer_imports(source: bytes, names: set[str]) -> bytes:
    module = ast.parse(source)
    moved: dict[str, ast.stmt] = {}
    for statement in list(module.body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in [alias for alias in statement.names if alias.name in names]:
                moved[alias.name] = single_import = copy.copy(statement)
                single_import.names = [alias]
                statement.names.remove(alias)
            if not statement.names:
                module.body.remove(statement)
    if missing := names - moved.keys():
        raise LookupError(f"{min(missing)} from DEFERRED_IMPORTS is not imported at the top level.")
    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef):
            used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
            function.body[:0] = [moved[name] for name in sorted(used & names)]
    return ast.unparse(module).encode()
