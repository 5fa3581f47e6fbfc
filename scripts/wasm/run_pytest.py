"""Run pytest. The first argument lists the modules that only pytest may import."""

import builtins
import importlib
import sys
from types import FrameType
from typing import Any

PYTEST_ONLY_MODULES = set(sys.argv[1].split(","))
original_import = builtins.__import__


def guarded_import(name: str, *args: Any, **kwargs: Any) -> Any:
    """Fail as the browser would when the engine, or a dependency, imports one of them."""
    level = args[3] if len(args) > 3 else kwargs.get("level", 0)
    if name in PYTEST_ONLY_MODULES and not level and is_called_by_engine(sys._getframe(1)):
        raise ModuleNotFoundError(f"{name} is not shipped: see scripts/sitebuild/library.py")
    return original_import(name, *args, **kwargs)


def is_called_by_engine(frame: FrameType | None) -> bool:
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module.startswith(("boosting_lab", "_pytest")):
            return bool(module.startswith("boosting_lab"))
        frame = frame.f_back
    return False


builtins.__import__ = guarded_import
sys.path.append("/pytest")
sys.dont_write_bytecode = False  # compiling pytest takes seconds in WebAssembly
# Pyodide cannot duplicate file descriptors, which capturing and faulthandler would do.
options = ["--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider"]
sys.exit(importlib.import_module("pytest").main([*options, *sys.argv[2:]]))
