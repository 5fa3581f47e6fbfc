"""Which rows reach each node if the splits on some features are ignored.

A node's rows are a bitset, so one AND passes 64 rows from a parent to a child.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from boosting_lab.trees import TreePredictor
from boosting_lab.utils.arrays import Bools, Floats, Ints, make_slices

Bitsets = NDArray[np.uint64]  # shape (n_sets, n_words); bit i of a set stands for row i

# Splits x rows. Above this, a feature's splits look their rows up by distinct value.
MAX_DIRECT_COMPARISONS = 8_000
CHUNK_SIZE = 100_000


def compute_row_shares(
    predictor: TreePredictor, X: Floats, ignored_features: Sequence[int]
) -> Floats:
    """The share of X's rows that pass each node's conditions on all but `ignored_features`.

    Weighting each leaf's value by its share gives the partial dependence of the sum of the trees
    on `ignored_features`.

    Returns:
        Shape (n_nodes,).
    """
    splits = np.flatnonzero(
        (predictor.feature >= 0) & ~np.isin(predictor.feature, ignored_features)
    )
    bitsets = _route_rows(predictor, splits, predictor.feature[splits], X.T)
    return np.asarray(np.bitwise_count(bitsets).sum(axis=1) / len(X))


def find_passing_values(
    predictor: TreePredictor, nodes: Ints, feature: int, values: Floats
) -> Bools:
    """Whether each value passes each node's conditions on `feature`: (len(nodes), len(values))."""
    splits = np.flatnonzero(predictor.feature == feature)
    bitsets = _route_rows(predictor, splits, np.zeros_like(splits), values[None])[nodes]
    return np.unpackbits(bitsets.view(np.uint8), 1, len(values), "little").view(bool)


def _route_rows(
    predictor: TreePredictor, splits: Ints, column_indices: Ints, columns: Floats
) -> Bitsets:
    """Each node's rows. `splits` test their row of `columns`, and other splits pass every row."""
    all_rows = _pack_bits(np.ones((1, columns.shape[1]), bool))
    bitsets = all_rows.repeat(predictor.n_nodes, axis=0)
    right_rows = _find_right_rows(predictor, splits, column_indices, columns)
    left = predictor.left[splits]
    bitsets[left], bitsets[left + 1] = all_rows ^ right_rows, right_rows
    nodes = predictor.roots
    while len(nodes := nodes[predictor.feature.take(nodes) >= 0]):
        left, parent_rows = predictor.left.take(nodes), bitsets.take(nodes, axis=0)
        nodes = np.concatenate([left, left + 1])
        child_rows = bitsets.take(nodes, axis=0).reshape(2, *parent_rows.shape) & parent_rows
        bitsets[nodes] = child_rows.reshape(len(nodes), -1)
    return bitsets


def _find_right_rows(
    predictor: TreePredictor, splits: Ints, column_indices: Ints, columns: Floats
) -> Bitsets:
    """The rows that each of `splits` sends right, whether or not they reach it."""
    row_count = columns.shape[1]
    right_rows = np.empty((len(splits), -(-row_count // 64)), np.uint64)
    is_frequent = np.bincount(column_indices) * row_count > MAX_DIRECT_COMPARISONS
    for column in np.flatnonzero(is_frequent):
        indices = np.flatnonzero(column_indices == column)
        right_rows[indices] = _look_up_right_rows(predictor, splits[indices], columns[column])
    remaining = np.flatnonzero(~is_frequent[column_indices])
    for chunk in make_slices(len(remaining), max(1, CHUNK_SIZE // row_count)):
        indices = remaining[chunk]
        values = columns[column_indices[indices]]
        right_rows[indices] = _pack_bits(predictor.goes_right(splits[indices, None], values))
    return right_rows


def _look_up_right_rows(predictor: TreePredictor, splits: Ints, values: Floats) -> Bitsets:
    """For splits on one feature. The sets of distinct values are disjoint, so sums are unions."""
    distinct, value_indices = np.unique(values, return_inverse=True)  # NaN is last
    words, bits = np.divmod(np.arange(len(values)), 64)
    rows_by_value = np.zeros((len(distinct), words[-1] + 1), np.uint64)
    np.add.at(rows_by_value, (value_indices, words), np.uint64(1) << bits.astype(np.uint64))
    thresholds = predictor.threshold[splits]
    if np.isnan(thresholds[0]):
        is_right = predictor.goes_right(splits[:, None], distinct)
        return np.asarray(is_right.astype(np.uint64) @ rows_by_value)
    present_count = np.count_nonzero(~np.isnan(distinct))
    rows_above = np.zeros((present_count + 1, rows_by_value.shape[1]), np.uint64)
    rows_above[:-1] = rows_by_value[:present_count][::-1].cumsum(axis=0)[::-1]
    right_rows = rows_above.take(distinct.searchsorted(thresholds, "right"), axis=0)
    if present_count < len(distinct):
        right_rows[~predictor.missing_left[splits]] |= rows_by_value[-1]
    return right_rows


def _pack_bits(mask: Bools) -> Bitsets:
    packed = np.packbits(mask, axis=1, bitorder="little")
    padded = np.zeros((len(mask), -(-packed.shape[1] // 8) * 8), np.uint8)
    padded[:, : packed.shape[1]] = packed
    return padded.view(np.uint64)
