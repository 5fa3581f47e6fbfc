"""The reference splitter: CART's exhaustive search, for every node of a level at once.

1. `sort_entries` sorts the entries by node and then by feature value.
2. `build_histograms` sums the entries that share a node and a value into one bin.
3. `find_best_splits` scores the split after each bin from cumulative sums, and keeps the best.

It handles every criterion and kind of feature. The fast paths only skip some of this work.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.features.sorting import argsort_by_node_and_code
from boosting_lab.trees.growth.fixed_point import ChannelLayout
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.splitting.categories import sort_categories
from boosting_lab.trees.splitting.histograms import Histograms
from boosting_lab.trees.splitting.partitions import PARTITION_DISCOUNT
from boosting_lab.trees.splitting.protocol import (
    Candidates,
    SearchResult,
    SplitEvaluator,
    break_ties,
    compute_tie_floor,
)
from boosting_lab.trees.splitting.split_info import NO_SPLIT, UNSEEN, SplitInfo
from boosting_lab.utils.arrays import (
    MIN_LONG_SEGMENT,
    Array,
    Bools,
    Floats,
    Ints,
    compute_sizes,
    compute_starts,
    expand_ranges,
    take_clipped,
    take_columns,
)


@dataclass(eq=False)
class ReferenceSplitter:
    """A `SplitFinder` that searches all the candidates that it is given."""

    matrix: FeatureMatrix

    def find_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> Iterator[SearchResult]:
        for chunk in candidates.split_into_chunks(frontier.n_entries):
            entries = sort_entries(self.matrix, frontier, chunk)
            histograms = build_histograms(entries, frontier)
            yield chunk, find_best_splits(histograms, self.matrix, chunk, evaluator)


@dataclass(eq=False)
class SortedEntries:
    """For each slot, a frontier's entries sorted by node and then by code.

    Attributes:
        order: Entry indices, shape (n_slots, n_entries).
        codes: The codes before sorting, same shape.
        node_ends: The last position of each node in `order`, shape (n_nodes,).
    """

    order: Ints
    codes: Array
    node_ends: Ints

    @cached_property
    def sorted_codes(self) -> Array:
        if len(self.codes) == 1:
            return take_columns(self.codes[0], self.order)
        slot_offsets = np.arange(0, self.codes.size, self.codes.shape[1])
        return take_columns(self.codes.ravel(), self.order + slot_offsets[:, None])

    @cached_property
    def is_repeated(self) -> Bools:
        """Whether the next entry in `order` has the same node and code."""
        is_repeated = np.empty(self.order.shape, dtype=bool)
        np.equal(self.sorted_codes[:, :-1], self.sorted_codes[:, 1:], out=is_repeated[:, :-1])
        is_repeated[:, self.node_ends] = False
        return is_repeated


def sort_entries(
    matrix: FeatureMatrix, frontier: Frontier, candidates: Candidates
) -> SortedEntries:
    """Step 1. A missing value has the highest code, so it comes last in its node."""
    codes = frontier.take_features(matrix.codes, candidates.features)
    order = argsort_by_node_and_code(
        frontier.entry_nodes, frontier.n_nodes, codes, matrix.max_code_count
    )
    return SortedEntries(order, codes, np.add.accumulate(frontier.node_sizes) - 1)


def build_histograms(entries: SortedEntries, frontier: Frontier) -> Histograms:
    """Step 2. No split can separate equal values, so they are summed into one bin."""
    bin_ends = (~entries.is_repeated.ravel()).nonzero()[0]
    units = take_columns(frontier.units, entries.order.ravel())
    units = take_columns(np.add.accumulate(units, axis=1, out=units), bin_ends)
    units[:, 1:] -= units[:, :-1].copy()
    codes = take_columns(entries.sorted_codes.ravel(), bin_ends)

    slot_offsets = np.arange(0, entries.order.size, frontier.n_entries)
    first_positions = (slot_offsets[:, None] + compute_starts(frontier.node_sizes)).ravel()
    sizes = compute_sizes(bin_ends.searchsorted(first_positions), len(bin_ends))
    slots, nodes = np.divmod(np.arange(len(sizes)), frontier.n_nodes)
    return Histograms(units, codes, sizes, nodes, slots, frontier.n_nodes)


def find_best_splits(
    histograms: Histograms, matrix: FeatureMatrix, candidates: Candidates, evaluator: SplitEvaluator
) -> SplitInfo:
    """Step 3. The split after a bin sends that bin, and those before it, left."""
    n_nodes, sizes, nodes = histograms.n_nodes, histograms.sizes, histograms.nodes
    best_gains = np.full(n_nodes, NO_SPLIT)
    if not len(sizes):
        return SplitInfo(best_gains, *np.zeros((3, n_nodes), dtype=np.intp))
    features = candidates.get_features(histograms.slots, nodes)
    is_categorical = matrix.is_categorical[features]
    last_bins = np.add.accumulate(sizes) - 1

    # Categories have no order, so give them the one in which the best subset comes first.
    units, codes, repartitioned_bins = sort_categories(histograms, is_categorical, evaluator)

    # Score the split after each bin, with missing values on the right.
    cumulative = np.add.accumulate(units[:, None], axis=2)
    left, total = compute_side_sums(cumulative, sizes, last_bins, evaluator.layout)
    gains = missing_right_gains = evaluator.compute_proxy_gains(left, total)[0]

    # Where the last bin holds missing values, score each split with them on the left too.
    has_missing = None
    if matrix.has_missing_numbers:
        has_missing = (codes[last_bins] == matrix.missing_codes[features]) & ~is_categorical
    if has_missing is not None and has_missing.any():
        missing = evaluator.layout.unpack_units(
            (take_columns(units, last_bins) * has_missing)[:, None]
        )
        for left_sums, missing_sums in zip(left, missing, strict=True):
            left_sums += missing_sums.repeat(sizes, axis=-1)
            left_sums[..., last_bins] = 0  # the missing values would be counted twice
        missing_left_gains = evaluator.compute_proxy_gains(left, total)[0]
        missing_left_gains[last_bins[has_missing & (sizes > 1)] - 1] = NO_SPLIT  # empty right side
        gains = np.maximum(missing_left_gains, missing_right_gains)
    gains[last_bins] = NO_SPLIT  # empty right side
    if repartitioned_bins is not None:
        gains[repartitioned_bins] *= PARTITION_DISCOUNT

    # Each node takes its highest gain. A tie goes to the earlier feature, then the earlier bin.
    bin_histograms = np.arange(len(sizes)).repeat(sizes)
    bin_nodes = take_columns(nodes, bin_histograms)
    np.maximum.at(best_gains, bin_nodes, gains)
    tie_floors = compute_tie_floor(best_gains)
    tied_bins = (gains >= take_columns(tie_floors, bin_nodes)).nonzero()[0]
    tied = bin_histograms[tied_bins]
    ranks = candidates.compute_tie_ranks(histograms.slots[tied], tied_nodes := nodes[tied])
    best_bins = break_ties(tied_bins, tied_nodes, ranks, n_nodes)

    # Describe those splits.
    best = bin_histograms[best_bins]
    right_codes = take_clipped(codes, best_bins + 1)
    splits = SplitInfo(best_gains, features[best], codes[best_bins], right_codes)
    if has_missing is not None and has_missing[best].any():
        is_left_better = missing_right_gains[best_bins] < tie_floors
        splits.missing_left = np.where(has_missing[best], is_left_better, UNSEEN)
    if len(split_nodes := (is_categorical[best] & (best_gains >= 0)).nonzero()[0]):
        n_bins = sizes[best[split_nodes]]
        bins = expand_ranges(last_bins[best[split_nodes]] + 1 - n_bins, n_bins)
        is_left = bins <= best_bins[split_nodes].repeat(n_bins)
        splits.category_sides = np.full((n_nodes, matrix.n_category_codes), UNSEEN, dtype=np.int8)
        splits.category_sides[split_nodes.repeat(n_bins), codes[bins]] = is_left
    return splits


def compute_side_sums(
    cumulative: Array, sizes: Ints, ends: Ints, layout: ChannelLayout
) -> tuple[list[Floats], list[Floats]]:
    """For each element, the unpacked sum of its segment up to it, and of its whole segment.

    Args:
        cumulative: Units accumulated across all segments, shape (n_channels, n_slots, n_elements).
            A segment has the same sum in every slot. It is overwritten.
        sizes: The size of each segment along the last axis.
        ends: The last index of each segment.
    """
    after = take_columns(cumulative[:, :1], ends)
    if len(sizes) == 1:
        return layout.unpack_units(cumulative), layout.unpack_units(after)
    before = np.zeros(after.shape, dtype=np.int64)
    before[:, :, 1:] = after[:, :, :-1]
    cumulative -= before.repeat(sizes, axis=2)
    totals = after - before
    if cumulative.shape[2] < MIN_LONG_SEGMENT * len(sizes):
        return layout.unpack_units(cumulative), layout.unpack_units(totals.repeat(sizes, axis=2))
    return layout.unpack_units(cumulative), [
        each.repeat(sizes, axis=-1) for each in layout.unpack_units(totals)
    ]
