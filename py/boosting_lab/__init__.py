"""Tree ensembles in plain numpy, built one round at a time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boosting_lab.estimators.public import *  # noqa: F403

_MODULE_BY_FUNCTION = {
    "export_svg": ".estimators.tree_export.svg",
    "export_text": ".estimators.tree_export.text",
    "load_model": ".estimators.model_file",
    "read_table": ".data",
    "save_model": ".estimators.model_file",
    "show": ".cli.notebook",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the lab's worker starts without them.
    if name in _MODULE_BY_FUNCTION:
        return getattr(import_module(_MODULE_BY_FUNCTION[name], __name__), name)
    if name == "__all__" or name.endswith(("Classifier", "Regressor")):
        estimators = import_module(".estimators.public", __name__)
        if name == "__all__":
            return [*estimators.__all__, *_MODULE_BY_FUNCTION]
        if name in estimators.__all__:
            return getattr(estimators, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__getattr__("__all__")})
