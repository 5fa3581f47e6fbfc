"""Fit AdaBoost's weak learner: a tree, a small forest or logistic regression."""

import math
from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles.links import predict_classes
from boosting_lab.ensembles.logistic import fit_logistic
from boosting_lab.ensembles.rounds import Learner
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.ensembles.weak_learners import FOREST_SIZE, SmallForest
from boosting_lab.errors import InputError
from boosting_lab.trees import FitTarget
from boosting_lab.utils.arrays import Array, Floats, Ints


@dataclass(eq=False)
class WeakFit:
    learner: Learner
    targets: tuple[FitTarget, ...]  # one, or one for each tree of a forest
    draws: Ints | None  # when resampling, how often each row was drawn
    predictions: Array  # a class index or a value for every row


def fit_weak_learner(data: TrainingData, weights: Floats) -> WeakFit:
    """Fit `weak_learner` to the weighted rows, or to a sample drawn by those weights."""
    draws = data.sampler.draw_by_weight(weights) if data.params.resample else None
    target = data.create_target(weights if draws is None else draws.astype(np.float64))
    learner: Learner
    targets: tuple[FitTarget, ...] = (target,)
    if data.params.weak_learner == "tree" and not data.params.fit_learner:
        (tree,), (leaves,) = data.grow_and_apply(target)
        return WeakFit(tree, targets, draws, _decode_outputs(tree.value, data.n_classes)[leaves])
    if data.params.fit_learner:
        learner = data.params.fit_learner(data.X, target, int(data.sampler.draw_seeds(1)[0]), None)
    elif data.params.weak_learner == "forest":
        learner, targets = _fit_small_forest(data, target)
    elif data.n_classes:
        learner = fit_logistic(data.X, data.y, target.weights, data.n_classes, data.categorical)
    else:
        raise InputError("Logistic regression predicts classes, so it cannot boost a regression.")
    predictions = _decode_outputs(learner.predict(data.X), data.n_classes)
    return WeakFit(learner, targets, draws, predictions)


def _decode_outputs(outputs: Floats, n_classes: int) -> Array:
    return predict_classes(outputs) if n_classes else outputs[:, 0]


def _fit_small_forest(
    data: TrainingData, target: FitTarget
) -> tuple[SmallForest, tuple[FitTarget, ...]]:
    sampler = data.sampler
    samples = np.array([sampler.draw_by_weight(target.weights) for _ in range(FOREST_SIZE)], float)
    seeds = sampler.draw_seeds(FOREST_SIZE)
    max_features = math.isqrt(data.X.shape[1])
    trees = data.grow_trees(FitTarget(data.y, samples, target.criterion), seeds, max_features)
    return SmallForest(tuple(trees)), tuple(replace(target, weights=draws) for draws in samples)
