"""A forest's test and out-of-bag error against the number of features that a split may use."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles import (
    AveragingRound,
    Fit,
    OutOfBag,
    Problem,
    Recipe,
    Scorer,
    compute_error,
)
from boosting_lab.ensembles.training import GrowerCache
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Array, Floats
from boosting_lab.utils.typescript import NullableFloat


@dataclass(frozen=True)
class ForestErrors:
    max_features: int
    test_error: float
    oob_error: NullableFloat  # NaN if no row is out of bag


def list_feature_counts(n_features: int, size: int = 7) -> list[int]:
    """From one feature to all (bagging) in equal ratios. An odd `size` has √d in the middle."""
    powers = (n_features ** (step / (size - 1)) for step in range(size))
    return sorted({math.floor(power + 1e-9) for power in powers})


def sweep_max_features(
    problem: Problem, recipe: Recipe, counts: list[int], test_X: Floats, test_y: Array
) -> Iterator[ForestErrors | None]:
    """Fit `recipe` with each of `counts` as `max_features`, on the same row samples.

    Args:
        recipe: Its method must sample features.
        test_X: Shape (n_test_rows, n_features).
        test_y: Shape (n_test_rows,).

    Yields:
        Once for each tree: the errors after a forest's last tree, and otherwise None.
    """
    if not recipe.spec.samples_features:
        raise InputError(f"method must sample features at each split; got {recipe.method!r}.")
    cache: GrowerCache = {}
    for count in counts:
        fit = Fit(problem, replace(recipe, max_features=count), grower_cache=cache)
        out_of_bag = OutOfBag(len(problem.y), problem.n_classes)
        train_scorer, test_scorer = Scorer(fit.model, problem.X), Scorer(fit.model, test_X)
        for latest in fit:
            assert isinstance(latest, AveragingRound)
            train_scorer.add_members([latest.member])
            test_predictions = test_scorer.add_members([latest.member])
            oob_predictions, has_oob_prediction = out_of_bag.add_rounds(
                train_scorer.contributions, [latest.draws]
            )
            if train_scorer.member_count < recipe.n_rounds:
                yield None
                continue
            test_error = compute_error(test_predictions, test_y, problem.n_classes)
            oob_weights = np.asarray(has_oob_prediction, np.float64)
            oob_error = compute_error(oob_predictions, problem.y, problem.n_classes, oob_weights)
            yield ForestErrors(count, float(test_error[0]), float(oob_error[0]))
