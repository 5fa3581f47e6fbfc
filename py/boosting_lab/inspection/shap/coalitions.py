"""SHAP values by their definition, from the expected output of every coalition.

The cost doubles with each feature, but the model need not be a sum: each tree's output is replaced
by its expected output, and those are aggregated as usual. AdaBoost.R2's weighted median and the
votes of small forests are explained this way.
"""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles import Ensemble, Member, list_trees
from boosting_lab.inspection.shap.paths import PathBuilder, get_score_offset, iterate_leaf_blocks
from boosting_lab.trees import TreePredictor
from boosting_lab.utils.arrays import Bools, Floats, Ints, make_slices

MAX_ENUMERATED_FEATURES = 14
MAX_BATCH_OUTPUTS = 2_000_000  # members x rows x coalitions x outputs held at a time
MAX_BLOCK_EDGES = 20_000


def find_used_features(model: Ensemble) -> Ints:
    """The sorted features that some tree splits on. The others have SHAP values of 0."""
    trees = [tree for member in model.members for tree in list_trees(member)]
    features = {feature for tree in trees for feature in np.unique(tree.feature).tolist()}
    return np.array(sorted(features - {-1}), dtype=np.intp)


def list_coalitions(feature_count: int) -> Bools:
    """Shape (2 ** feature_count, feature_count). Coalition c has feature k if c has bit k."""
    return np.arange(1 << feature_count)[:, None] >> np.arange(feature_count) & 1 > 0


def compute_shapley_weights(feature_count: int) -> Floats:
    """The weight of a coalition of the other features, by its size: shape (feature_count,)."""
    counts = [math.comb(feature_count - 1, size) for size in range(feature_count)]
    return np.array([1 / (feature_count * count) for count in counts])


def compute_enumerated_shap(
    model: Ensemble, X: Floats, row_range: range
) -> Generator[None, None, tuple[Floats, Floats]]:
    """`compute_model_shap` for a model with at least one member, each with one learner."""
    features = find_used_features(model)
    coalitions = list_coalitions(len(features))
    sizes = coalitions.sum(axis=1, keepdims=True)
    weights = np.append(compute_shapley_weights(len(features)), 0)
    # A coalition's output is added for the features in it, and subtracted for the others.
    coefficients = np.where(coalitions, weights[sizes - 1], -weights[sizes]).T
    values = np.zeros((*X.shape, len(model.initial_score)))
    outputs_per_row = len(model.members) * len(coalitions) * max(1, model.n_classes)
    for rows in make_slices(len(X), MAX_BATCH_OUTPUTS // outputs_per_row, row_range):
        outputs = yield from compute_aggregated_outputs(model, X[rows], features)
        values[rows, features] = coefficients @ (outputs - outputs[:, :1])
    no_features = np.empty(0, dtype=np.intp)
    base = yield from compute_aggregated_outputs(model, np.zeros((1, X.shape[1])), no_features)
    return values, base[0, 0]


def compute_aggregated_outputs(
    model: Ensemble, X: Floats, features: Ints
) -> Generator[None, None, Floats]:
    """The score of each coalition of `features`, shape (n_rows, n_coalitions, n_channels)."""
    members = []
    for member in model.members:
        outputs = _compute_learner_outputs(member, X, features)
        members.append(Member((_PrecomputedLearner(outputs),), member.vote))
        yield
    indices = np.arange(len(X) << len(features), dtype=np.float64)[:, None]
    scores = replace(model, members=members).compute_score(indices)
    return scores.reshape(len(X), 1 << len(features), -1)


def compute_additive_outputs(
    model: Ensemble, x: Floats, features: Ints
) -> Generator[None, None, Floats]:
    """For a sum or mean of trees and one row, the scores: shape (n_coalitions, n_channels)."""
    is_known = np.zeros((len(x) + 1, 1 << len(features)), dtype=bool)
    is_known[features] = list_coalitions(len(features)).T
    outputs = np.tile(get_score_offset(model), (is_known.shape[1], 1))
    for paths, leaf_values, channels in iterate_leaf_blocks(model, MAX_BLOCK_EDGES):
        matches = ~paths.find_mismatches(x[:, None])
        factors = np.where(is_known[paths.features], matches, paths.fractions[:, :, None])
        outputs[:, channels] += factors.prod(axis=1).T @ leaf_values
        yield
    return outputs


@dataclass(eq=False)
class _PrecomputedLearner:
    """Lets `Ensemble` aggregate expected outputs. Its one feature is an index into `outputs`."""

    outputs: Floats

    def predict(self, X: Floats) -> Floats:
        return self.outputs.take(X[:, 0].astype(np.intp), axis=0)


def _compute_learner_outputs(member: Member, X: Floats, features: Ints) -> Floats:
    """The mean expected output of a member's trees, shape (n_rows * n_coalitions, n_outputs)."""
    predictor = TreePredictor(list_trees(member))
    leaves = np.flatnonzero(predictor.left < 0)
    paths = PathBuilder(predictor).build_paths(leaves)
    # Scatter the slots to features. The last index collects the padding.
    positions = np.arange(len(leaves))[:, None], paths.features
    fractions = np.ones((len(leaves), X.shape[1] + 1))
    matches = np.ones((*fractions.shape, len(X)), dtype=bool)
    fractions[positions], matches[positions] = paths.fractions, ~paths.find_mismatches(X.T)
    leaf_values = predictor.value[leaves] / len(predictor.roots)
    leaf_values *= np.delete(fractions, features, axis=1).prod(axis=1, keepdims=True)

    # A leaf's probability is a product over features. Splitting them into two halves turns the
    # sum over leaves into a matrix product, and avoids an array of leaves x coalitions.
    halves = []
    for half in np.array_split(features, 2):
        products = np.ones((len(X), 1, len(leaves)))
        for feature in half:
            unknown, known = fractions[:, feature], matches[:, feature].T[:, None]
            products = np.concatenate([products * unknown, products * known], axis=1)
        halves.append(products)
    low_bits, high_bits = halves[0].transpose(0, 2, 1), halves[1]
    return np.column_stack([((high_bits * v) @ low_bits).ravel() for v in leaf_values.T])
