"""The pruning curve of the page's settings."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.errors import InputError
from boosting_lab.model_selection.folds import create_folds
from boosting_lab.model_selection.pruning_curve import (
    CrossValidation,
    PrunableTree,
    iterate_fold_errors,
    summarize_folds,
)
from boosting_lab.runs.recipe import build_problem, build_recipe
from boosting_lab.runs.run import NO_POINTS_MESSAGE
from boosting_lab.settings import Settings
from boosting_lab.utils.arrays import Floats, Ints


@dataclass(frozen=True)
class PruningCurve:
    """Arrays have an element for each subtree, from the whole tree to the root alone."""

    alphas: Floats  # a value of the setting `alpha` that selects the subtree
    min_alphas: Floats  # the lowest such value
    leaf_counts: Ints
    train_errors: Floats
    test_errors: Floats  # NaN if there are no test rows
    validation: CrossValidation | None  # None if there are too few rows, or before it is computed

    def find_index(self, alpha: float) -> int:
        """The subtree that `alpha` selects."""
        return int(self.min_alphas.searchsorted(alpha, side="right")) - 1


class PruningAnalysis:
    """Grows the tree of these parsed settings, ignoring `alpha` and `pruned`, and scores its path.

    Attributes:
        curve: Without cross-validation.
        fold_errors: An iterator that fits one fold for each element, on training rows only.
    """

    def __init__(self, settings: Settings, dataset: Dataset) -> None:
        if not len(dataset.train):
            raise InputError(NO_POINTS_MESSAGE)
        problem, recipe = build_problem(dataset), build_recipe(settings, dataset)
        if recipe.spec.is_ensemble:
            raise InputError(f"A pruning path requires a single tree; got method={recipe.method}.")
        self.prunable = prunable = PrunableTree(problem, recipe)
        alphas = prunable.list_alphas()
        limits = np.sort(prunable.node_alphas)  # a leaf's is 0
        self.curve = PruningCurve(
            alphas,
            limits[limits.searchsorted(alphas, side="right") - 1],
            prunable.count_leaves(alphas),
            prunable.compute_errors(dataset.train.X, dataset.train.y, alphas),
            prunable.compute_errors(dataset.test.X, dataset.test.y, alphas),
            validation=None,
        )
        self.folds = create_folds(problem, recipe.seed)
        self.fold_errors = iterate_fold_errors(problem, recipe, self.folds, alphas)


def compute_pruning_curve(settings: Settings, dataset: Dataset) -> PruningCurve:
    """The curve with its cross-validation."""
    analysis = PruningAnalysis(settings, dataset)
    if not analysis.folds:
        return analysis.curve
    return replace(analysis.curve, validation=summarize_folds(list(analysis.fold_errors)))
