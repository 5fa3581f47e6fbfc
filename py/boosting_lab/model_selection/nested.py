"""Nested cross-validation: score the whole procedure of tuning, on rows that it never saw."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.errors import InputError
from boosting_lab.model_selection.cross_validation import cross_validate_recipes
from boosting_lab.model_selection.folds import Fold, select_rows
from boosting_lab.model_selection.selection import order_by_simplicity, summarize_scores
from boosting_lab.utils.arrays import Floats, Ints


@dataclass(eq=False)
class NestedScores:
    """Arrays have an element for each outer fold.

    Attributes:
        scores: The fold's score for the recipe that was chosen without it. NaN until computed.
        inner_scores: That recipe's mean score on the inner folds that chose it.
        chosen_indices: That recipe's index, or -1 until it is chosen.
        progress: From 0 to 1.
    """

    scores: Floats
    inner_scores: Floats
    chosen_indices: Ints
    progress: float = 0.0


def cross_validate_nested(
    problem: Problem,
    recipes: Sequence[Recipe],
    folds: Sequence[Fold],
    metric: Metric,
    create_inner_folds: Callable[[Problem], Sequence[Fold]],
    one_se: bool = False,
) -> Generator[NestedScores, None, NestedScores]:
    """For each fold, choose a recipe on its training rows alone, and score that choice.

    Args:
        create_inner_folds: Splits an outer fold's training rows.
        one_se: Whether to choose by the one-standard-error rule, and not by the best mean.

    Yields:
        The result so far, which is always the same object.
    """
    count, order = len(folds), order_by_simplicity(recipes)
    result = NestedScores(np.full(count, np.nan), np.full(count, np.nan), np.full(count, -1))
    # Every inner fold is in one search, so that other workers can take any of them.
    inner_folds: list[Fold] = []
    pending_columns: dict[int, slice] = {}  # by outer fold: its inner folds
    for index, fold in enumerate(folds):
        rows, start = fold.train_indices, len(inner_folds)
        if not (splits := create_inner_folds(select_rows(problem, rows))):
            raise InputError(
                f"Nested cross-validation cannot split the {len(rows)} training rows of fold "
                f"{index + 1} again. Use more rows or groups."
            )
        inner_folds += [Fold(rows[f.train_indices], rows[f.validation_indices]) for f in splits]
        pending_columns[index] = slice(start, len(inner_folds))
        yield result
    for inner in cross_validate_recipes(problem, recipes, inner_folds, metric, False):
        for index, scores in inner.pop_finished(pending_columns, axis=1).items():
            summary = summarize_scores(scores, metric.greater_is_better, order)
            chosen = summary.one_se_index if one_se else summary.best_index
            result.chosen_indices[index], result.inner_scores[index] = chosen, summary.means[chosen]
            refit = cross_validate_recipes(
                problem, [recipes[chosen]], [folds[index]], metric, False
            )
            for outer in refit:
                result.scores[index] = outer.validation[0, 0]
                yield result
        result.progress = inner.progress
        yield result
    return result
