"""Folds for cross-validation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from boosting_lab.ensembles import Problem
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Ints

if TYPE_CHECKING:
    from boosting_lab.data.dataset import Dataset

DEFAULT_FOLD_COUNT = 5
RANDOM_STREAM = 2  # distinct from the streams of the test split and of early stopping
REGRESSION_STRATUM_COUNT = 10


@dataclass(frozen=True)
class Fold:
    """Ascending row indices."""

    train_indices: Ints
    validation_indices: Ints


def create_folds(problem: Problem, seed: int, fold_count: int = DEFAULT_FOLD_COUNT) -> list[Fold]:
    """Split the rows so that no fold trains on a copy, or on the future, of a validation row.

    Returns:
        `fold_count` folds, or fewer if there are too few rows or groups. Never exactly one.
    """
    if fold_count < 2:
        raise InputError(f"fold_count must be at least 2; got {fold_count}.")
    groups = np.arange(len(problem.y)) if problem.groups is None else problem.groups
    if problem.time_ordered:
        folds = _create_time_series_folds(groups, fold_count)
    else:
        folds = _create_stratified_folds(problem, groups, seed, fold_count)
    folds = [fold for fold in folds if len(fold.train_indices) and len(fold.validation_indices)]
    return folds if len(folds) > 1 else []


def create_dataset_folds(
    dataset: "Dataset", fold_count: int = DEFAULT_FOLD_COUNT, seed: int = 0
) -> list[tuple[Ints, Ints]]:
    """The page's folds of `dataset.train`, as (train, validation) index pairs to pass as `cv`."""
    rows = dataset.train
    problem = Problem(
        rows.X, rows.y, len(dataset.classes), groups=rows.groups, time_ordered=rows.time_ordered
    )
    folds = create_folds(problem, seed, fold_count)
    return [(fold.train_indices, fold.validation_indices) for fold in folds]


def select_rows(problem: Problem, indices: Ints) -> Problem:
    """The problem with only the rows at `indices`."""
    return Problem(
        problem.X[indices],
        problem.y[indices],
        problem.n_classes,
        problem.weights[indices],
        problem.categorical,
        None if problem.groups is None else problem.groups[indices],
        problem.time_ordered,
    )


def _create_stratified_folds(
    problem: Problem, groups: Ints, seed: int, fold_count: int
) -> list[Fold]:
    """Sort the groups by class or decile, at random within each, and assign them round-robin."""
    strata = problem.y[np.unique(groups, return_index=True)[1]]
    group_count = len(strata)
    if not problem.n_classes:
        stratum_size = max(group_count // REGRESSION_STRATUM_COUNT, fold_count)
        strata = np.searchsorted(np.sort(strata), strata) // stratum_size
    generator = np.random.Generator(np.random.PCG64([seed, RANDOM_STREAM]))
    group_folds = np.empty(group_count, np.intp)
    order = np.lexsort((generator.random(group_count), strata))
    group_folds[order] = np.arange(group_count) % fold_count
    masks = (group_folds[groups] == index for index in range(fold_count))
    return [Fold(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]


def _create_time_series_folds(groups: Ints, fold_count: int) -> list[Fold]:
    """scikit-learn's `TimeSeriesSplit`, without the validation rows that copy a training row."""
    size = max(1, len(groups) // (fold_count + 1))
    first_rows = np.unique(groups, return_index=True)[1][groups]
    folds = []
    for start in range(len(groups) - fold_count * size, len(groups), size):
        if start > 0:
            block = np.arange(start, start + size)
            folds.append(Fold(np.arange(start), block[first_rows[block] >= start]))
    return folds
