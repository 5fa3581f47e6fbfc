"""Repeated fits: on folds, on fresh samples, or over the values of a setting.

The public functions take estimators, and are in `search.py`. Most other modules take recipes.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boosting_lab.model_selection.leaderboard_api import ModelScore, compute_leaderboard
    from boosting_lab.model_selection.search import (
        SearchResult,
        compute_learning_curve,
        compute_validation_curve,
        cross_validate,
        cross_validate_search,
        search_grid,
    )

__all__ = [
    "ModelScore",
    "SearchResult",
    "compute_leaderboard",
    "compute_learning_curve",
    "compute_validation_curve",
    "cross_validate",
    "cross_validate_search",
    "search_grid",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the page does not load the estimators.
    if name in __all__:
        module = ".leaderboard_api" if name in ("ModelScore", "compute_leaderboard") else ".search"
        return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
