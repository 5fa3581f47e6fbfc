"""Each row's bins in a dense histogram that has several features side by side."""

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.splitting.histograms import Histograms
from boosting_lab.utils.arrays import (
    Array,
    Bools,
    Ints,
    compute_starts,
    expand_ranges,
    take_columns,
)

BINARY_CODE_COUNT = 3  # two values, and missing
MIN_SPARSE_FEATURES = 11  # with fewer binary features, a sparse list saves too little


class BinTable:
    """A row's bins are adjacent, so consecutive additions rarely go to the same bin.

    In a one-hot table most binary features have their mode, so a row lists only its other values.
    Short lists are padded with mode bins, whose sums `fill_mode_bins` corrects afterwards.

    Args:
        features: In ascending order of code count, so that binary features come first.

    Attributes:
        edges: The first bin of each feature, and the end, shape (n_features + 1,).
        bins: Shape (n_rows, n_features - n_omitted).
        modes: The code that each feature's rows omit, or -1, shape (n_features,).
    """

    def __init__(self, matrix: FeatureMatrix, features: Ints) -> None:
        codes, code_counts = matrix.codes[features], matrix.code_counts[features]
        self.edges: Ints = np.concatenate([[0], code_counts]).cumsum(dtype=np.intp)
        self.modes = np.full(len(features), -1, dtype=np.intp)
        n_binary, sparse_bins = int(np.count_nonzero(code_counts <= BINARY_CODE_COUNT)), None
        if n_binary >= MIN_SPARSE_FEATURES:
            sparse_bins = self._list_sparse_bins(codes[:n_binary], matrix.is_present)
        first = 0 if sparse_bins is None else n_binary
        self.bins: Ints = np.ascontiguousarray(codes[first:].T) + self.edges[first:-1]
        if sparse_bins is not None:
            self.bins = np.concatenate([sparse_bins, self.bins], axis=1)
        self.n_omitted = len(features) - self.bins.shape[1]

    def fill_mode_bins(self, histograms: Histograms, node_totals: Array) -> None:
        """Correct each mode bin, in place, so that its histogram sums to its node's total."""
        sizes = histograms.sizes
        bin_histograms = np.arange(len(sizes)).repeat(sizes)
        is_mode = histograms.codes == take_columns(self.modes[histograms.slots], bin_histograms)
        if len(mode_bins := is_mode.nonzero()[0]):
            counted = np.add.reduceat(histograms.units, compute_starts(sizes), 1)
            remainders = take_columns(node_totals, histograms.nodes) - counted
            remainders = take_columns(remainders, bin_histograms[mode_bins])
            for channel, remainder in zip(histograms.units, remainders, strict=True):
                channel[mode_bins] += remainder

    def _list_sparse_bins(self, codes: Array, is_present: Bools) -> Ints | None:
        """Each row's bins other than modes, or None if some row has too many. Sets `modes`."""
        n_features, n_rows = codes.shape
        n_ones = np.count_nonzero((codes == 1) & is_present, axis=1)
        modes = 2 * n_ones > np.count_nonzero(is_present)
        is_listed = (codes != modes[:, None]) & is_present
        lengths = np.count_nonzero(is_listed, axis=0)
        width = max(1, int(lengths.max()))
        if width > n_features // 5:
            return None
        self.modes[:n_features] = modes
        bins = np.tile(self.edges[:width] + modes[:width], n_rows)
        rows, features = np.divmod(is_listed.T.ravel().nonzero()[0], n_features)
        indices = expand_ranges(np.arange(0, len(bins), width), lengths)
        bins[indices] = self.edges[features] + take_columns(codes.ravel(), features * n_rows + rows)
        return bins.reshape(-1, width)


class BinTableCache:
    """Keeps the first table, which every root needs, and the latest."""

    def __init__(self, matrix: FeatureMatrix) -> None:
        self._matrix = matrix
        self._tables: dict[bytes, BinTable] = {}

    def get_table(self, features: Ints) -> BinTable:
        if (key := features.tobytes()) not in self._tables:
            if len(self._tables) == 2:
                self._tables.popitem()
            self._tables[key] = BinTable(self._matrix, features)
        return self._tables[key]
