"""Every candidate split of one feature in one node, in floating point, for display."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.trees.criteria import Gini, SecondOrder
from boosting_lab.trees.features.encoding import encode_numeric
from boosting_lab.trees.features.matrix import compute_midpoints
from boosting_lab.trees.parameters import FitTarget
from boosting_lab.trees.splitting.partitions import find_better_partitions
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class FeatureScan:
    """The candidate splits of one feature, in order. Arrays have shape (n_candidates,).

    Attributes:
        thresholds: NaN for a categorical feature.
        gains: The decrease in weight * impurity, as in `Tree.gain`.
        missing_left: The better side for missing values; False when there are none.
        categories: The node's categories in search order, with -1 for missing; None if numeric.
        cuts: For each candidate, the index of the last distinct value or category that goes left.
            Some indices are absent if `min_samples_leaf` rules them out.
    """

    thresholds: Floats
    gains: Floats
    missing_left: Bools
    categories: Ints | None
    cuts: Ints


def compute_impurity(target: FitTarget, rows: Array) -> float:
    """The impurity, per unit of weight, of `rows` (indices or a mask)."""
    weights = target.weights[rows]
    if not weights.any():
        return 0.0
    return target.criterion.compute_impurity(target.targets[rows], weights)


def compute_split_gain(target: FitTarget, rows: Array, goes_left: Bools) -> float:
    """The gain of any split of `rows` (indices or a mask). `goes_left` has a flag for each."""
    sums = _compute_row_sums(target, rows)
    left, total = sums[:, goes_left].sum(axis=1), sums.sum(axis=1)
    if left[0] in (0, total[0]):
        return 0.0
    return float(_compute_gains(target, left[:, None], total[:, None], 1)[0])


def scan_feature(
    target: FitTarget,
    rows: Array,
    values: Floats,
    categorical: bool = False,
    min_samples_leaf: int = 1,
) -> FeatureScan:
    """Score every split of one node on one feature.

    Args:
        target: The targets and weights of one tree.
        rows: The node's rows, as indices or a mask.
        values: The feature's whole column, shape (n_rows,).
        categorical: Whether `values` holds category indices.
        min_samples_leaf: Splits that leave fewer rows on a side are omitted.
    """
    rows = np.arange(len(values))[rows]
    rows = rows[target.weights[rows] > 0]
    encoding = encode_numeric(values[rows], None)
    distinct = encoding.min_values if encoding.n_missing else encoding.min_values[:-1]
    codes, row_sums = encoding.codes.astype(np.intp), _compute_row_sums(target, rows)
    sums = np.array([np.bincount(codes, channel, len(distinct)) for channel in row_sums], float)
    total = sums.sum(axis=1, keepdims=True)
    thresholds, categories = compute_midpoints(distinct[:-1], distinct[1:]), None
    if categorical:
        order = _order_categories(target, sums, min_samples_leaf)
        sums, categories = sums[:, order], np.nan_to_num(distinct, nan=-1).astype(np.intp)[order]
        thresholds[:] = np.nan

    left = sums.cumsum(axis=1)[:, :-1]
    right_gains = left_gains = _compute_gains(target, left, total, min_samples_leaf)
    if not categorical and encoding.n_missing:  # the missing values have the last code
        left_gains = _compute_gains(target, left + sums[:, -1:], total, min_samples_leaf)
    gains, missing_left = np.maximum(right_gains, left_gains), left_gains > right_gains
    cuts = np.flatnonzero(gains > -np.inf)
    return FeatureScan(thresholds[cuts], gains[cuts], missing_left[cuts], categories, cuts)


def _order_categories(target: FitTarget, sums: Floats, min_samples_leaf: int) -> Ints:
    """The order that the splitter gives the categories. `sums` is (n_channels, n_categories)."""
    outputs = sums[2:]
    order = np.argsort(outputs[outputs.sum(axis=1).argmax()] / sums[1], kind="stable")
    if len(outputs) == 1 or len(order) <= 2:
        return order
    ordered = sums[:, None, order]
    is_better, is_left = find_better_partitions(
        ordered,
        ordered[2:] / ordered[1],
        lambda left, total: _compute_gains(target, left, total, min_samples_leaf),
    )
    return order[np.argsort(~is_left[0], kind="stable")] if is_better[0] else order


def _compute_row_sums(target: FitTarget, rows: Array) -> Floats:
    """The count, weight and weighted outputs of each row, shape (2 + n_outputs, n_rows)."""
    weights, outputs = target.weights[rows], target.criterion.encode_targets(target.targets[rows])
    if len(weights) and not isinstance(target.criterion, Gini | SecondOrder):
        outputs = outputs - outputs[0, weights.argmax()]  # a large offset would cost precision
    return np.vstack([weights > 0, weights, weights * outputs])


def _compute_gains(target: FitTarget, left: Floats, total: Floats, min_samples_leaf: int) -> Floats:
    """The gain for each left side of one node, or -inf where a side has too few rows."""
    is_allowed = np.minimum(left[0], total[0] - left[0]) >= min_samples_leaf
    left, total = left[:, is_allowed], total.reshape(-1, 1)
    gains = np.full(is_allowed.shape, -np.inf)
    gains[is_allowed] = target.criterion.compute_gain(left[1], left[2:], total[1], total[2:])
    return gains
