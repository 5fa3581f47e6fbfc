"""One SHAP value as the weighted sum that defines it."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.inspection.shap.coalitions import (
    MAX_BLOCK_EDGES,
    compute_additive_outputs,
    compute_aggregated_outputs,
    compute_shapley_weights,
    find_used_features,
    list_coalitions,
)
from boosting_lab.inspection.shap.paths import get_score_offset, iterate_leaf_blocks
from boosting_lab.inspection.shap.values import is_additive
from boosting_lab.utils.arrays import Array, Floats, Ints

MAX_LISTED_FEATURES = 5  # 16 coalitions. With more, the coalitions of one size share a term.


@dataclass(frozen=True)
class ShapleyTerm:
    """A coalition of the other features, or the mean over all coalitions of one size."""

    size: int
    features: list[int] | None  # None for a mean
    output_without: float
    output_with: float
    change: float
    weight_denominator: int
    weighted_change: float


@dataclass(frozen=True)
class ShapleyDerivation:
    feature: int
    unused_feature_count: int  # other features with no splits, which change no coalition's output
    terms: list[ShapleyTerm]
    total: float


def derive_value(
    model: Ensemble, x: Floats, feature: int, channel: int
) -> Generator[None, None, ShapleyDerivation]:
    """Compute a feature's SHAP value for the row `x` from its coalitions' expected outputs."""
    others = find_used_features(model)
    others = others[others != feature]
    count = len(others) + 1
    members: list[list[int] | None]
    if count <= MAX_LISTED_FEATURES:
        outputs = yield from _compute_output_pairs(model, x, np.append(others, feature))
        coalitions = list_coalitions(count - 1)
        order = coalitions.sum(axis=1).argsort(kind="stable")
        outputs, sizes = outputs[:, order], coalitions[order].sum(axis=1)
        members = [others[coalition].tolist() for coalition in coalitions[order]]
        denominators = np.rint(1 / compute_shapley_weights(count))[sizes]
    else:
        sizes, members, denominators = np.arange(count), [None] * count, np.full(count, count)
        if is_additive(model):
            outputs = yield from _compute_means_by_size(model, x, feature, count)
        else:
            outputs = yield from _compute_output_pairs(model, x, np.append(others, feature))
            all_sizes = list_coalitions(count - 1).sum(axis=1)
            outputs = np.stack([outputs[:, all_sizes == size].mean(axis=1) for size in sizes], 1)
    terms = [
        ShapleyTerm(int(size), known, before, after, after - before, int(n), (after - before) / n)
        for size, known, (before, after), n in zip(
            sizes, members, outputs[:, :, channel].T.tolist(), denominators.tolist(), strict=True
        )
    ]
    total = sum(term.weighted_change for term in terms)
    return ShapleyDerivation(feature, len(x) - count, terms, total)


def _compute_output_pairs(
    model: Ensemble, x: Floats, features: Ints
) -> Generator[None, None, Floats]:
    """Each coalition's output without and with the last feature: (2, n_coalitions, n_channels)."""
    if is_additive(model):
        outputs = yield from compute_additive_outputs(model, x, features)
    else:
        outputs = (yield from compute_aggregated_outputs(model, x[None], features))[0]
    return outputs.reshape(2, -1, outputs.shape[1])


def _compute_means_by_size(
    model: Ensemble, x: Floats, feature: int, feature_count: int
) -> Generator[None, None, Floats]:
    """Like `_compute_output_pairs`, averaged by coalition size, and in polynomial time."""
    # Indexed by how many other features a leaf's path has. Each is (2, n_channels, n_sizes).
    totals: dict[int, Floats] = {}
    shape = 2, len(model.initial_score), feature_count
    for paths, leaf_values, channels in iterate_leaf_blocks(model, MAX_BLOCK_EDGES):
        matches = ~paths.find_mismatches(x[:, None])[:, :, 0]
        is_own = paths.features == feature
        means = np.zeros((len(matches), min(feature_count, matches.shape[1] + 1)))
        means[:, 0], counts = 1, np.zeros((len(matches), 1))
        for slot, is_other in enumerate(((paths.features >= 0) & ~is_own).T):
            factors = paths.fractions[is_other, slot, None], matches[is_other, slot, None]
            means[is_other] = _add_feature(means[is_other], counts[is_other], *factors)
            counts[is_other] += 1
        own_factors = np.where(is_own, [paths.fractions, matches], 1).prod(axis=2)
        scaled_values = own_factors[:, None, :] * leaf_values.T
        for count in set(counts[:, 0].astype(int).tolist()):
            leaves, total = counts[:, 0] == count, totals.setdefault(count, np.zeros(shape))
            total[:, channels, : means.shape[1]] += scaled_values[:, :, leaves] @ means[leaves]
        yield
    # A feature that is not on a path multiplies by 1, whether or not it is known.
    outputs = totals.get(0, np.zeros(shape))
    for count in range(1, feature_count):
        outputs = _add_feature(outputs, count - 1, 1, 1) + totals.get(count, 0)
    return outputs.transpose(0, 2, 1) + get_score_offset(model)


def _add_feature(
    means: Floats, count: Array | int, unknown: Array | int, known: Array | int
) -> Floats:
    """Extend mean products over `count` features, by coalition size on the last axis, by one more.

    The new feature's factor is `known` in a share size / (count + 1) of the coalitions.
    """
    share = np.arange(means.shape[-1]) / (count + 1)
    return np.asarray((1 - share) * unknown * means + share * known * np.roll(means, 1, axis=-1))
