"""A recipe's scores against the number of training rows."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.model_selection.cross_validation import FoldScores, cross_validate_recipes
from boosting_lab.model_selection.folds import Fold
from boosting_lab.utils.arrays import Ints

DEFAULT_FRACTIONS = (0.1, 0.25, 0.5, 0.75, 1.0)
RANDOM_STREAM = 3  # distinct from the stream of the folds


@dataclass(eq=False)
class LearningCurve:
    row_counts: Ints  # ascending; each is the mean over the folds, rounded
    scores: FoldScores  # shape (n_sizes, n_folds)


def compute_learning_curve(
    problem: Problem,
    recipe: Recipe,
    folds: Sequence[Fold],
    metric: Metric,
    fractions: Sequence[float] = DEFAULT_FRACTIONS,
    seed: int = 0,
) -> Generator[LearningCurve, None, LearningCurve]:
    """Fit to growing subsets of each fold's training rows, and validate on all its other rows.

    Args:
        fractions: Of a fold's training rows, ascending. At 1, the scores are cross-validation's.

    Yields:
        The result so far, which is always the same object.
    """
    row_counts, folds_by_size = create_subset_folds(problem, folds, fractions, seed)
    shape = len(row_counts), len(folds)
    curve = LearningCurve(row_counts, FoldScores.create_empty(*shape))
    subsets = [subset for size_folds in folds_by_size for subset in size_folds]
    for latest in cross_validate_recipes(problem, [recipe], subsets, metric):
        train, validation = latest.train.reshape(shape), latest.validation.reshape(shape)
        curve.scores = FoldScores(train, validation, latest.is_done.reshape(shape), latest.progress)
        yield curve
    return curve


def create_subset_folds(
    problem: Problem, folds: Sequence[Fold], fractions: Sequence[float], seed: int
) -> tuple[Ints, list[list[Fold]]]:
    """The distinct training row counts, and for each the folds with only that many rows."""
    orders = [_order_rows(problem, fold.train_indices, seed) for fold in folds]
    sizes = np.ceil(np.outer(fractions, [len(order) for order in orders]) - 1e-9).astype(np.intp)
    row_counts, distinct = np.unique(np.rint(sizes.mean(axis=1)), return_index=True)
    return row_counts.astype(np.intp), [
        [
            Fold(np.sort(order[:size]), fold.validation_indices)
            for fold, order, size in zip(folds, orders, fold_sizes, strict=True)
        ]
        for fold_sizes in sizes[distinct]
    ]


def _order_rows(problem: Problem, rows: Ints, seed: int) -> Ints:
    """The latest rows first, or a random order in which every prefix is stratified by class."""
    if problem.time_ordered:
        return rows[::-1]
    generator = np.random.Generator(np.random.PCG64([seed, RANDOM_STREAM]))
    rows = rows[generator.random(len(rows)).argsort(kind="stable")]
    quantiles = np.zeros(len(rows))
    for class_index in range(problem.n_classes):
        mask = problem.y[rows] == class_index
        quantiles[mask] = np.linspace(0, 1, np.count_nonzero(mask), endpoint=False)
    return rows[quantiles.argsort(kind="stable")]
