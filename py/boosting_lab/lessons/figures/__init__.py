"""The figures that a lesson can name. To add one, decorate its function with `@figure`."""

from boosting_lab.lessons.figures import (
    adaboost,
    dataset,
    explanations,
    leaves,
    manual,
    pruning,
    regions,
    scores,
    trees,
    tuning,
    worksheet,
)
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.marks import MARKS, LessonMark
from boosting_lab.lessons.figures.registry import FIGURES, Style

__all__ = [
    "FIGURES",
    "MARKS",
    "FigureContext",
    "LessonMark",
    "Style",
    "adaboost",
    "dataset",
    "explanations",
    "leaves",
    "manual",
    "pruning",
    "regions",
    "scores",
    "trees",
    "tuning",
    "worksheet",
]
