"""The table of figures by the names that lesson files use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np

from boosting_lab.lessons.figures.context import FigureContext

# How a figure is formatted. "error" means "share" for classification and "number" for regression.
Style = Literal["share", "number", "count", "exact", "word", "error"]


@dataclass(frozen=True)
class Figure:
    compute: Callable[
        [FigureContext], Any
    ]  # a value or a Resumable of one; NaN if it does not apply
    style: Style


FIGURES: dict[str, Figure] = {}

F = TypeVar("F", bound=Callable[[FigureContext], Any])


def figure(style: Style, *, name: str) -> Callable[[F], F]:
    """Register the decorated function. Lesson files refer to it by `name`, so never change that."""

    def register_function(function: F) -> F:
        FIGURES[name] = Figure(function, style)
        return function

    return register_function


def compute_mean(values: Any) -> float:
    """Return the mean, or NaN without a warning if `values` is empty."""
    return float(np.mean(values)) if np.size(values) else np.nan
