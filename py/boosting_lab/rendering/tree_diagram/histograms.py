"""The distribution of every node's rows: a sparse histogram of split feature against target."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.trees import FitTarget, Tree
from boosting_lab.utils.arrays import Bools, Float32Array, Floats, Ints, UInt8Array, UInt16Array

MAX_COLUMNS = 20
TARGET_BIN_COUNT = 24  # for a numeric target


@dataclass(frozen=True)
class NodeHistograms:
    """A column is a bin of the split feature. No column holds rows of both children.

    A leaf has one column. Arrays have shape (n_nodes,) unless stated.

    Attributes:
        offsets: Node i has the cells from `offsets[i]` to `offsets[i + 1]`.
        cell_column: Shape (n_cells,). Missing values are in the extra column `column_count`.
        cell_target: The class or the target's bin, shape (n_cells,).
        cell_weight: The sum of the sample weights, shape (n_cells,).
        left_column_count: The number of columns, from the first, that go left.
        has_missing: Whether any of the node's rows lacks its split feature.
        low, high: The range of a numeric split feature over the node's rows.
        column_categories: For each categorical split with a column per category, their indices.
        target_mean: The weighted mean of the node's targets; NaN if it has no rows.
        target_low, target_high: The range that a numeric target's bins cover, in every node.
    """

    offsets: Ints
    cell_column: UInt8Array
    cell_target: UInt16Array
    cell_weight: Float32Array
    column_count: Ints
    left_column_count: Ints
    has_missing: Bools
    low: Floats
    high: Floats
    column_categories: list[list[int] | None]
    target_mean: Floats
    target_low: float
    target_high: float
    target_bin_count: int


def compute_histograms(
    tree: Tree, X: Floats, fit_target: FitTarget, class_count: int
) -> NodeHistograms:
    """Route the rows of positive weight down `tree`. `class_count` is 0 for a numeric target."""
    rows = np.flatnonzero(fit_target.weights > 0)
    targets, weights = fit_target.targets, fit_target.weights
    target_low, target_high = float(targets[rows].min()), float(targets[rows].max())
    bin_count = class_count or TARGET_BIN_COUNT
    target_bins = (
        targets.astype(np.intp)
        if class_count
        else _compute_bins(targets - target_low, np.array(target_high - target_low), bin_count)
    )

    binner = _ColumnBinner(tree)
    level_keys, level_weights = [], []
    weight_sums, target_sums = np.zeros((2, tree.n_nodes))
    nodes = np.zeros(len(rows), np.intp)
    while len(rows):
        is_split, row_weights = tree.left[nodes] >= 0, weights[rows]
        weight_sums += np.bincount(nodes, row_weights, tree.n_nodes)
        target_sums += np.bincount(nodes, row_weights * targets[rows], tree.n_nodes)
        split_rows, splits = rows[is_split], nodes[is_split]
        values = X[split_rows, tree.feature[splits]]
        columns = np.zeros(len(rows), np.int64)  # a key can exceed WebAssembly's 32-bit intp
        columns[is_split] = binner.assign_columns(splits, values)
        row_keys = (nodes * (MAX_COLUMNS + 1) + columns) * bin_count + target_bins[rows]
        keys, cell_indices = np.unique(row_keys, return_inverse=True)
        level_keys.append(keys)
        level_weights.append(np.bincount(cell_indices, row_weights))
        rows, nodes = split_rows, tree.left[splits] + tree.goes_right(splits, values)

    keys = np.concatenate(level_keys)
    order = keys.argsort(kind="stable")
    node_columns, cell_targets = np.divmod(keys[order], bin_count)
    cell_nodes, cell_columns = np.divmod(node_columns, MAX_COLUMNS + 1)
    return NodeHistograms(
        offsets=cell_nodes.searchsorted(np.arange(tree.n_nodes + 1)),
        cell_column=cell_columns.astype(np.uint8),
        cell_target=cell_targets.astype(np.uint16),
        cell_weight=np.concatenate(level_weights)[order].astype(np.float32),
        column_count=binner.column_count,
        left_column_count=binner.left_column_count,
        has_missing=binner.has_missing,
        low=binner.low,
        high=binner.high,
        column_categories=binner.list_column_categories(),
        target_mean=target_sums / np.where(weight_sums > 0, weight_sums, np.nan),
        target_low=target_low,
        target_high=target_high,
        target_bin_count=bin_count,
    )


class _ColumnBinner:
    """Bins each side of a split on its own, so that the threshold is on a column's edge.

    A category's position is its rank among those of the node, with the left ones first.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree, sets = tree, tree.category_sets
        self._category_order = (-sets).argsort(axis=1, kind="stable")
        self._category_ranks = self._category_order.argsort(axis=1)
        self._category_counts = (sets >= 0).sum(axis=1)
        self._threshold = tree.threshold.copy()
        self.low, self.high = np.full(tree.n_nodes, np.inf), np.full(tree.n_nodes, -np.inf)
        self.has_missing = np.zeros(tree.n_nodes, dtype=bool)
        self.column_count = np.where(tree.left < 0, 1, MAX_COLUMNS).astype(np.intp)
        self.left_column_count = np.zeros(tree.n_nodes, np.intp)

        is_categorical = tree.category_set_index >= 0
        self._threshold[is_categorical] = (sets == 1).sum(axis=1) - 0.5
        self.low[is_categorical], self.high[is_categorical] = -0.5, self._category_counts - 0.5
        self.column_count[is_categorical] = self._category_counts.clip(1, MAX_COLUMNS)

    def assign_columns(self, nodes: Ints, values: Floats) -> Ints:
        """The column of each row, given its node and value. Pass all of a node's rows at once."""
        is_known = ~np.isnan(values)
        self.has_missing[nodes[~is_known]] = True
        columns = self.column_count[nodes]
        nodes, positions = nodes[is_known], values[is_known]
        set_indices = self._tree.category_set_index[nodes]
        is_category = set_indices >= 0
        codes = positions[is_category].astype(np.intp)
        positions[is_category] = self._category_ranks[set_indices[is_category], codes]
        np.minimum.at(self.low, nodes, positions)
        np.maximum.at(self.high, nodes, positions)

        splits = np.flatnonzero(np.bincount(nodes))
        low, high, count = self.low[splits], self.high[splits], self.column_count[splits]
        has_left, has_right = low <= self._threshold[splits], high > self._threshold[splits]
        self._threshold[splits] = np.minimum(self._threshold[splits], high)
        share = (self._threshold[splits] - low) / np.where(high > low, high - low, np.inf)
        self.left_column_count[splits] = np.where(
            has_right, np.rint(share * count).clip(has_left, count - 1), count
        )

        threshold, left_count = self._threshold[nodes], self.left_column_count[nodes]
        is_right = positions > threshold
        start = np.where(is_right, np.maximum(threshold, self.low[nodes]), self.low[nodes])
        end = np.where(is_right, self.high[nodes], threshold)
        side_count = np.where(is_right, self.column_count[nodes] - left_count, left_count)
        bins = _compute_bins(positions - start, end - start, side_count)
        columns[is_known] = bins + is_right * left_count
        return columns

    def list_column_categories(self) -> list[list[int] | None]:
        orders, counts = self._category_order, self._category_counts
        return [
            orders[index, : counts[index]].tolist()
            if index >= 0 and counts[index] <= MAX_COLUMNS
            else None
            for index in self._tree.category_set_index.tolist()
        ]


def _compute_bins(offsets: Floats, spans: Floats, bin_counts: Ints | int) -> Ints:
    """The bin of each offset, among `bin_counts` equal bins from 0 to its span."""
    bins = offsets / np.where(spans > 0, spans, np.inf) * bin_counts
    return np.asarray(bins.clip(0, bin_counts - 1), dtype=np.intp)
