"""Figures of a single tree's cross-validated pruning path, whatever its current `alpha`."""

import math
from dataclasses import dataclass
from functools import partial

from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import Style, figure
from boosting_lab.model_selection.pruning_curve import summarize_folds
from boosting_lab.runs.pruning import PruningAnalysis
from boosting_lab.runs.session import Resumable


@dataclass(frozen=True)
class Subtree:
    leaves: float = math.nan
    cv_error: float = math.nan
    test_error: float = math.nan


def _select_subtrees(context: FigureContext) -> Resumable[dict[str, Subtree]]:
    """Return the subtrees "best" and "one_se", or {} if there is no cross-validated path."""
    run = context.run
    if run.recipe.spec.is_ensemble or not len(run.dataset.train):
        return {}
    analysis, fold_errors = PruningAnalysis(context.settings, run.dataset), []
    if not analysis.folds:
        return {}
    for errors in analysis.fold_errors:
        fold_errors.append(errors)
        yield None
    curve, validation = analysis.curve, summarize_folds(fold_errors)
    return {
        name: Subtree(curve.leaf_counts[index], validation.errors[index], curve.test_errors[index])
        for name, index in (("best", validation.best_index), ("one_se", validation.one_se_index))
    }


def _compute_subtree_figure(subtree: str, field: str, context: FigureContext) -> Resumable[float]:
    return float(getattr((yield from _select_subtrees(context)).get(subtree, Subtree()), field))


_FIGURE_TABLE: tuple[tuple[str, Style, str, str], ...] = (
    ("cv_best_leaves", "count", "best", "leaves"),
    ("cv_best_error", "error", "best", "cv_error"),
    ("one_se_leaves", "count", "one_se", "leaves"),
    ("one_se_cv_error", "error", "one_se", "cv_error"),
    ("one_se_test_error", "error", "one_se", "test_error"),
)
for name, style, subtree, field in _FIGURE_TABLE:
    figure(style, name=name)(partial(_compute_subtree_figure, subtree, field))
