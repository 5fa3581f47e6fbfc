"""Histograms that are passed from each level to the next: for features of low cardinality.

Only the smaller child of each split is counted. The larger is its parent minus the smaller, and a
feature that is constant in a node is dropped for all of that node's descendants.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boosting_lab.trees.fast_paths.bin_table import BINARY_CODE_COUNT, BinTable, BinTableCache
from boosting_lab.trees.fast_paths.dense_histograms import (
    BINS_PER_ENTRY,
    CHUNK_SIZE,
    MIN_COUNTED_SIZE,
    add_row_offsets,
    add_rows,
    drop_empty_bins,
    sum_rows,
)
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.fixed_point import ChannelLayout
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.splitting.histograms import Histograms
from boosting_lab.trees.splitting.protocol import Candidates, SearchResult, SplitEvaluator
from boosting_lab.trees.splitting.reference import find_best_splits
from boosting_lab.utils.arrays import (
    Array,
    Ints,
    compute_starts,
    expand_ranges,
    make_slices,
    take_columns,
)

FULL_BIN_ENTRIES = 3  # with this many entries in the average bin, subtraction pays for longer


class HistogramSubtractionFinder:
    """A `SplitFinder` for the shared candidates that have the fewest codes."""

    def __init__(self, matrix: FeatureMatrix, bin_tables: BinTableCache) -> None:
        self._matrix, self._bin_tables = matrix, bin_tables
        self._cache: HistogramCache | None = None
        self._cached_level = (0, 0)  # the depth, and the number of candidates, that it is for

    def find_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> Iterator[SearchResult]:
        cache, self._cache, n_slots = self._cache, None, len(candidates.slots)
        if not candidates.is_shared or frontier.n_entries * n_slots <= MIN_COUNTED_SIZE:
            return
        if self._cached_level != (frontier.depth - 1, n_slots):
            cache = None
        if not len(slots := self._select_slots(frontier, candidates, cache)):
            return
        counted = candidates.select_slots(slots)
        if cache is None:
            cache = count_level(frontier, self._bin_tables.get_table(counted.features))
        else:
            cache = cache.create_next_level(frontier).keep_features(len(slots))
        self._cache, self._cached_level = cache, (frontier.depth, n_slots)
        yield counted, find_best_splits(cache.histograms, self._matrix, counted, evaluator)

    def _select_slots(
        self, frontier: Frontier, candidates: Candidates, cache: "HistogramCache | None"
    ) -> Ints:
        """The slots that are faster to count than to sort, in ascending order of code count."""
        max_bins = BINS_PER_ENTRY * frontier.n_entries
        if cache and FULL_BIN_ENTRIES * cache.n_bins < frontier.n_entries * cache.n_features:
            max_bins *= 8
        max_codes = min(self._matrix.n_rows // 4, max_bins // frontier.n_nodes)
        if max_codes < BINARY_CODE_COUNT:  # a `BinTable` needs all its binary features or none
            max_codes = 0
        code_counts = self._matrix.code_counts[candidates.features]
        n_features = int(np.count_nonzero(code_counts <= max_codes))
        if cache:
            n_features = min(n_features, cache.n_features)
        return code_counts.argsort(kind="stable")[:n_features]


@dataclass(eq=False)
class HistogramCache:
    """The histograms of one frontier.

    Attributes:
        n_features: How many of the first features of `table` are still counted.
        entry_units: The frontier's units when it was counted.
    """

    histograms: Histograms
    table: BinTable
    n_features: int
    entry_units: Array
    layout: ChannelLayout

    @property
    def n_bins(self) -> int:
        return len(self.histograms.codes)

    def keep_features(self, n_features: int) -> "HistogramCache":
        """The cache of only the first `n_features` features."""
        if n_features == self.n_features:
            return self
        units, codes, sizes, nodes, slots, n_nodes = self.histograms
        nodes = np.where(slots < n_features, nodes, -1)
        histograms = drop_empty_bins(units, compute_starts(sizes), nodes, slots, n_nodes, codes)
        return replace(self, histograms=histograms, n_features=n_features)

    def create_next_level(self, frontier: Frontier) -> "HistogramCache":
        """The cache of `frontier`, which is one level below this one."""
        assert frontier.source is not None
        level, open_nodes = frontier.source  # `level` also has the children that became leaves
        units, codes, sizes, nodes, slots, _ = self.histograms
        if level.units is not self.entry_units:  # some parents were rescaled after their search
            changed = (level.units != self.entry_units).any(axis=0).nonzero()[0]
            change = take_columns(level.units, changed) - take_columns(self.entry_units, changed)
            units = units + self._count_entries(level, changed, change)

        new_indices = np.full(level.n_nodes, -1, dtype=np.intp)
        new_indices[open_nodes] = np.arange(len(open_nodes))
        smaller = np.arange(0, level.n_nodes, 2) + (level.node_sizes[1::2] < level.node_sizes[::2])
        children = new_indices[np.array([smaller, smaller ^ 1])]
        is_counted = np.zeros(level.n_nodes, dtype=bool)
        is_counted[smaller] = np.maximum(*children) >= 0
        entries = take_columns(is_counted, level.entry_nodes).nonzero()[0]
        smaller_units = self._count_entries(level, entries, take_columns(level.units, entries))
        histograms = drop_empty_bins(
            np.concatenate([smaller_units, units - smaller_units], axis=1),
            compute_starts(np.concatenate([sizes, sizes])),
            take_columns(children, nodes).ravel(),
            np.concatenate([slots, slots]),
            frontier.n_nodes,
            np.concatenate([codes, codes]),
        )
        return HistogramCache(histograms, self.table, self.n_features, frontier.units, self.layout)

    def _count_entries(self, level: Frontier, entries: Ints, units: Array) -> Array:
        """The sums that some entries of the level below contribute to their parents' bins."""
        nodes, rows = level.entry_nodes[entries] >> 1, level.entry_rows[entries]
        table, n_nodes, width = self.table, self.histograms.n_nodes, self._dense_width
        n_listed = self.n_features - table.n_omitted
        if n_nodes * width < len(rows) * n_listed and table.bins.shape[1] == n_listed:
            dense = sum_rows(table.bins, rows, nodes, units, (n_nodes, width), self.layout)
            sums = take_columns(dense.reshape(len(dense), -1), self._dense_bins)
        else:  # most dense bins would stay empty, so look up the sparse ones
            sums = np.zeros((len(units), self.n_bins + 1), np.int64)
            for chunk in make_slices(len(rows), CHUNK_SIZE // n_listed):
                bins = table.bins.take(rows[chunk], 0, None, "wrap")[:, :n_listed]
                bins = take_columns(self._sparse_bins, add_row_offsets(bins, nodes[chunk] * width))
                add_rows(sums, bins, units[:, chunk], self.layout)
            sums = sums[:, 1:]
        if table.n_omitted:
            node_totals = self.layout.sum_by_group(nodes, units, n_nodes)
            table.fill_mode_bins(self.histograms._replace(units=sums), node_totals)
        return sums

    @property
    def _dense_width(self) -> int:
        return int(self.table.edges[self.n_features])

    @cached_property
    def _dense_bins(self) -> Ints:
        """The dense bin of each sparse bin."""
        histograms = self.histograms
        starts = histograms.nodes * self._dense_width + self.table.edges[histograms.slots]
        return np.asarray(starts.repeat(histograms.sizes) + histograms.codes)

    @cached_property
    def _sparse_bins(self) -> Array:
        """1 + the sparse bin of each dense bin, or 0 if it has been dropped."""
        bins = np.zeros(self.histograms.n_nodes * self._dense_width, dtype=np.int32)
        bins[self._dense_bins] = np.arange(1, self.n_bins + 1, dtype=np.int32)
        return bins


def count_level(frontier: Frontier, table: BinTable) -> HistogramCache:
    """Count all the entries of `frontier`, for all the features of `table`."""
    layout, n_nodes, n_features = frontier.sample.layout, frontier.n_nodes, len(table.modes)
    rows, width = None if frontier.is_full_table else frontier.entry_rows, int(table.edges[-1])
    units = sum_rows(
        table.bins, rows, frontier.entry_nodes, frontier.units, (n_nodes, width), layout
    )
    units = units.reshape(len(units), -1)
    nodes, slots = np.divmod(np.arange(n_nodes * n_features), n_features)
    if table.n_omitted:
        sizes = np.diff(table.edges)[slots]
        dense = Histograms(units, expand_ranges(0 * sizes, sizes), sizes, nodes, slots, n_nodes)
        node_totals = layout.sum_by_group(frontier.entry_nodes, frontier.units, n_nodes)
        table.fill_mode_bins(dense, node_totals)
    histograms = drop_empty_bins(units, nodes * width + table.edges[slots], nodes, slots, n_nodes)
    return HistogramCache(histograms, table, n_features, frontier.units, layout)
