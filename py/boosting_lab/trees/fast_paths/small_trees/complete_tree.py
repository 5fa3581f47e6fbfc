"""The split search in one dense table: a row for each node of a complete binary tree, and a bin for
each code of each feature. Nothing is sorted, and no node is closed."""

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.splitting.protocol import TIE_TOLERANCE, SplitEvaluator
from boosting_lab.utils.arrays import Array, Floats, Ints

_TIE_FACTOR = np.array(1 - TIE_TOLERANCE)  # ufuncs convert a Python float on every call


class _LevelViews:
    """Views of one level's rows of the table. Slicing them again for every tree is too slow."""

    def __init__(self, depth: int, units: Array, best_bins: Ints, proxy_gains: Floats) -> None:
        nodes, width = slice(2**depth - 1, 2 ** (depth + 1) - 1), units[0, 0].size
        self.best_bins, self.proxy_gains = best_bins[nodes], proxy_gains[nodes]
        self.node_offsets = np.arange(2**depth) * width
        self._units, self._flat_units = units[:, nodes], units.ravel()[nodes.start * width :]
        self._cumulative = np.empty_like(self._units, order="C")
        self._cumulative_by_node = self._cumulative.reshape(len(units), -1, width)

    def sum_left_sides(
        self, indices: Ints, units: Array, evaluator: SplitEvaluator
    ) -> list[Floats]:
        """For each node and bin, the sums and the weight that the split after it sends left."""
        np.add.at(self._flat_units, indices.ravel(), units)
        np.add.accumulate(self._units, 3, None, self._cumulative)
        return evaluator.layout.unpack_units(self._cumulative_by_node)


class CompleteTreeSearch:
    """Buffers that are reused for every tree of one depth.

    Attributes:
        proxy_gains: The best of each node in the latest tree, shape (2**depth - 1,).
    """

    def __init__(self, matrix: FeatureMatrix, n_channels: int, depth: int) -> None:
        n_nodes, n_codes = 2**depth - 1, matrix.max_code_count
        self._width = width = matrix.n_features * n_codes
        self._node_stride = np.array(width, dtype=np.intp)
        self._bins = matrix.codes + np.arange(0, width, n_codes)[:, None]  # (n_features, n_rows)
        self._indices = np.arange(n_channels)[:, None, None] * n_nodes * width + self._bins
        self._rows = np.arange(matrix.n_rows)
        self._bin_features = np.arange(matrix.n_features).repeat(n_codes)
        self._feature_offsets = self._bin_features * matrix.n_rows  # into `_bins`, for each bin

        self._units = np.empty((n_channels, n_nodes, matrix.n_features, n_codes), dtype=np.int64)
        self._best_bins, self.proxy_gains = np.empty(n_nodes, dtype=np.intp), np.empty(n_nodes)
        self._root, *self._lower_levels = (
            _LevelViews(level, self._units, self._best_bins, self.proxy_gains)
            for level in range(depth)
        )

    def split_all_nodes(self, units: Array, evaluator: SplitEvaluator) -> Ints:
        """Search with `units`, shape (n_channels, n_rows). Returns each row's bottom-level node."""
        units = units.repeat(len(self._bins), 0).ravel()
        self._units.fill(0)
        nodes = self._split_root(units, evaluator)
        compute_proxy_gain = evaluator.criterion.compute_proxy_gain
        for level in self._lower_levels:
            indices = self._indices + nodes * self._node_stride
            sums, weights = level.sum_left_sides(indices, units, evaluator)
            gains = compute_proxy_gain(weights, sums, weights[:, -1:], sums[:, :, -1:])
            level.proxy_gains[:] = best = gains.take(gains.argmax(1) + level.node_offsets)
            best_bins = (gains >= (best * _TIE_FACTOR)[:, None]).argmax(1, level.best_bins)
            indices = self._feature_offsets[best_bins][nodes] + self._rows
            row_bins = self._bins.take(indices, None, None, "clip")
            nodes = nodes + nodes + (row_bins > best_bins[nodes])
        return nodes

    def get_split_bins(self, nodes: list[int]) -> tuple[list[int], list[int]]:
        """For each of `nodes`, the last bin that goes left, and the next bin that is not empty."""
        best_bins, is_filled = self._best_bins.tolist(), self._units[-1].astype(bool).tobytes()
        left_bins = [node * self._width + best_bins[node] for node in nodes]
        return left_bins, [is_filled.find(1, index + 1) for index in left_bins]

    def _split_root(self, units: Array, evaluator: SplitEvaluator) -> Ints:
        """The same steps for one node, with scalars, which are faster than arrays of one."""
        sums, weights = self._root.sum_left_sides(self._indices, units, evaluator)
        total_weight, total_sums = weights[0, -1, ...], sums[:, :, -1:]
        gains = evaluator.criterion.compute_proxy_gain(weights, sums, total_weight, total_sums)
        self.proxy_gains[0] = best = gains.item(gains.argmax())
        self._best_bins[0] = best_bin = (gains >= best * (1 - TIE_TOLERANCE)).argmax()
        row_bins = self._bins[self._bin_features.item(best_bin)]
        nodes: Ints = (row_bins > self._best_bins[0, ...]).astype(np.intp)
        return nodes
