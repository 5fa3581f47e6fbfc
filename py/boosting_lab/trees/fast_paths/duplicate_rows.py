"""Rows that have the same codes cannot be separated, so they go down a deep tree as one entry."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.parameters import GrowthParameters
from boosting_lab.trees.random_draws import mix_bits
from boosting_lab.utils.arrays import Ints, take_columns

MIN_MERGED_ROWS = 1000
MIN_MERGED_DEPTH = 8
MAX_DISTINCT_FRACTION = 0.9  # of the rows; above this, merging costs more than it saves


class DuplicateRowMerger:
    def __init__(self, matrix: FeatureMatrix) -> None:
        self._matrix = matrix

    def merge_entries(self, roots: Frontier, parameters: GrowthParameters) -> Frontier:
        """Roots in which one entry has the units of all its duplicates, or else `roots`."""
        layout = roots.sample.layout
        if not (
            (parameters.max_depth is None or parameters.max_depth >= MIN_MERGED_DEPTH)
            # The limits, and the passes that classes share, assume that an entry is one row.
            and not (parameters.has_size_limits or parameters.has_gain_limits)
            and len(roots.units) == layout.n_outputs == 1
            # A random threshold can separate the values in one bin.
            and (parameters.splitter == "best" or self._matrix.max_bins is None)
            and (row_groups := self._row_groups) is not None
        ):
            return roots
        groups = roots.entry_nodes * len(row_groups) + roots.take_by_row(row_groups)
        group_entries = np.empty(roots.n_nodes * len(row_groups), dtype=np.intp)
        group_entries[groups] = roots.entry_ids
        representatives = take_columns(group_entries, groups)
        kept = (representatives == roots.entry_ids).nonzero()[0]
        units = layout.sum_by_group(representatives, roots.units, roots.n_entries)
        entry_nodes = take_columns(roots.entry_nodes, kept)
        return roots._replace(
            sample=replace(roots.sample, representatives=representatives),
            node_sizes=np.diff(entry_nodes.searchsorted(np.arange(roots.n_nodes + 1))),
            entry_nodes=entry_nodes,
            entry_rows=take_columns(roots.entry_rows, kept),
            entry_ids=kept,
            units=take_columns(units, kept),
            is_full_table=False,
        )

    @cached_property
    def _row_groups(self) -> Ints | None:
        """A number for each row that its duplicates share, or None if there are too few."""
        matrix = self._matrix
        max_groups = MAX_DISTINCT_FRACTION * matrix.n_rows
        if matrix.n_rows < MIN_MERGED_ROWS or matrix.max_code_count > max_groups:
            return None
        hashes = np.zeros(matrix.n_rows, dtype=np.uint64)
        for words in matrix.packed_codes:
            hashes = mix_bits(hashes + words)
        order = hashes.argsort()  # a hash collision can only leave some duplicates unmerged
        words = take_columns(matrix.packed_codes, order)
        groups = np.zeros(matrix.n_rows, dtype=np.intp)
        groups[order[1:]] = (words[:, 1:] != words[:, :-1]).any(axis=0).cumsum()
        return groups if groups[order[-1]] < max_groups else None
