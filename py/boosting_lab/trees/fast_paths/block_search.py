"""Branch and bound over blocks of sorted values: for features of high cardinality, in large nodes.

A node's entries are summed only by block. That gives the gain of the split after each block, and a
bound on the gains inside it. The best split must be in a block whose bound reaches the best of
those gains, so only such blocks are searched: usually a few percent.
"""

from collections.abc import Callable, Iterator

import numpy as np

from boosting_lab.trees.fast_paths.dense_histograms import sum_rows
from boosting_lab.trees.fast_paths.gain_bounds import (
    BlockSums,
    find_promising_blocks,
    has_gain_bound,
)
from boosting_lab.trees.fast_paths.sorted_blocks import SortedBlocks, choose_block_size
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.splitting.histograms import Histograms
from boosting_lab.trees.splitting.protocol import Candidates, SearchResult, SplitEvaluator
from boosting_lab.trees.splitting.reference import find_best_splits
from boosting_lab.utils.arrays import (
    Array,
    Ints,
    compute_sizes,
    compute_starts,
    expand_ranges,
    take_columns,
)

MIN_SEARCH_SIZE = 20_000  # entries x features
MIN_ENTRIES_PER_BLOCK = 4  # with fewer, a node's blocks are more work than its entries
MAX_NODE_BLOCKS = 800_000  # nodes x blocks; this and the next limit bound the memory
MAX_SEARCHED_ROWS = 500_000  # plus a small fraction of the data


class BlockSearchFinder:
    """A `SplitFinder` for `matrix.row_orders`, from the roots down while the nodes are large."""

    def __init__(self, matrix: FeatureMatrix, get_blocks: Callable[[], SortedBlocks]) -> None:
        self._matrix, self._get_blocks = matrix, get_blocks
        self._next_depth = 0  # once a level is declined, so are all below it
        self._sums: BlockSums | None = None
        self._entry_units: Array | None = None  # those that `_sums` was computed from

    def find_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> Iterator[SearchResult]:
        parent_sums, self._sums = self._sums, None
        if not self._is_applicable(frontier, candidates, evaluator):
            return
        blocks = self._get_blocks()
        sums = _sum_blocks(blocks, frontier, parent_sums)
        if histograms := self._build_histograms(blocks, sums, frontier, evaluator):
            self._sums, self._entry_units = sums, frontier.units
            self._next_depth += 1
            searched = candidates.select_slots(
                np.array(list(self._matrix.row_orders), dtype=np.intp)
            )
            yield searched, find_best_splits(histograms, self._matrix, searched, evaluator)

    def _is_applicable(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> bool:
        if frontier.depth != self._next_depth:
            return False
        assert frontier.source is not None
        matrix, n_features = self._matrix, len(self._matrix.row_orders)
        n_node_blocks = frontier.n_nodes * matrix.n_rows // choose_block_size(matrix.n_rows)
        return (
            candidates.is_shared
            and len(candidates.slots) == matrix.n_features
            and min(frontier.n_entries, matrix.n_rows) * n_features > MIN_SEARCH_SIZE
            and frontier.n_entries > MIN_ENTRIES_PER_BLOCK * n_node_blocks
            and n_node_blocks * n_features < MAX_NODE_BLOCKS
            and has_gain_bound(evaluator.criterion)
            and (
                frontier.depth == 0 or frontier.source[0].units is self._entry_units
            )  # not rescaled
        )

    def _build_histograms(
        self, blocks: SortedBlocks, sums: BlockSums, frontier: Frontier, evaluator: SplitEvaluator
    ) -> Histograms | None:
        """Histograms with a bin for each value in a promising block, or None if too many are."""
        groups, n_channels = sums.units, len(sums.units)
        totals = groups[:, :, 0] if groups.shape[2] == 1 else groups[:, :, 0] + groups[:, :, 1]
        cumulative = np.add.accumulate(totals.reshape(n_channels, -1, blocks.blocks_per_feature), 2)
        is_promising = find_promising_blocks(cumulative.reshape(totals.shape), sums, evaluator)
        promising = (is_promising & (totals[-1] != 0)).ravel().nonzero()[0]
        nodes, block_ids = np.divmod(promising, blocks.n_blocks)
        size = frontier.n_entries * blocks.row_blocks.shape[1]
        if np.add.reduce(blocks.sizes[block_ids]) > min(size, MAX_SEARCHED_ROWS + size // 16):
            return None
        entries, codes, block_starts = _list_block_entries(blocks, frontier, nodes, block_ids)
        units = take_columns(frontier.units, entries)

        # Skipped blocks are added to the first bin of the next promising block. The last block of
        # a feature is always promising, so nothing is left over.
        histogram_ids = promising // blocks.blocks_per_feature
        is_continuation = histogram_ids[1:] == histogram_ids[:-1]
        through_block = take_columns(cumulative.reshape(n_channels, -1), promising)
        skipped = through_block - take_columns(totals.reshape(n_channels, -1), promising)
        skipped[:, 1:] -= through_block[:, :-1] * is_continuation
        for channel, skipped_units in zip(units, skipped, strict=True):
            channel[block_starts] += skipped_units
        starts = block_starts[np.concatenate([[True], ~is_continuation])]

        if self._matrix.has_any_ties:  # entries with the same value share a bin
            is_bin_start = np.concatenate([[True], codes[1:] != codes[:-1]])
            is_bin_start[starts] = True
            bin_starts = is_bin_start.nonzero()[0]
            units, codes = np.add.reduceat(units, bin_starts, 1), codes[bin_starts]
            starts = bin_starts.searchsorted(starts)
        nodes, slots = np.divmod(np.arange(len(starts)), blocks.row_blocks.shape[1])
        sizes = compute_sizes(starts, len(codes))
        return Histograms(units, codes, sizes, nodes, slots, frontier.n_nodes)


def _sum_blocks(blocks: SortedBlocks, frontier: Frontier, parent: BlockSums | None) -> BlockSums:
    """Of two open siblings, only the smaller is summed. The other is their parent minus it."""
    layout, groups, units = frontier.sample.layout, frontier.entry_nodes, frontier.units
    rows = None if frontier.is_full_table else frontier.entry_rows
    if parent:
        assert frontier.source is not None
        parents = frontier.source[1] >> 1
        lefts = (parents[1:] == parents[:-1]).nonzero()[0]
        is_left_smaller = frontier.node_sizes[lefts] < frontier.node_sizes[lefts + 1]
        larger, smaller = lefts + is_left_smaller, lefts + ~is_left_smaller
        is_summed = np.ones(frontier.n_nodes, dtype=bool)
        is_summed[larger] = False
        entries = take_columns(is_summed, groups).nonzero()[0]
        groups, rows, units = (
            take_columns(a, entries) for a in (groups, frontier.entry_rows, units)
        )

    pivot, n_groups = 0.0, 1
    if not layout.is_classification:
        (sums,), weights, *_ = layout.unpack_units(units)
        pivot = parent.pivot if parent else sums.sum() / weights.sum()
        groups, n_groups = 2 * groups + (sums > pivot * weights), 2
    shape = (frontier.n_nodes * n_groups, blocks.n_blocks)
    totals = sum_rows(blocks.row_blocks, rows, groups, units, shape, layout)
    totals = totals.reshape(len(totals), frontier.n_nodes, n_groups, -1)

    if parent:
        for node, sibling in zip(larger.tolist(), smaller.tolist(), strict=True):
            np.subtract(parent.units[:, parents[node]], totals[:, sibling], out=totals[:, node])
    return BlockSums(totals, pivot)


def _list_block_entries(
    blocks: SortedBlocks, frontier: Frontier, nodes: Ints, block_ids: Ints
) -> tuple[Ints, Array, Ints]:
    """For each pair of a node and a block, the node's entries in that block in order of value.

    Returns:
        The entries, their codes, and the index at which each pair's entries start.
    """
    sizes = blocks.sizes[block_ids]
    positions, starts = expand_ranges(blocks.starts[block_ids], sizes), compute_starts(sizes)
    entries = take_columns(blocks.rows, positions).astype(np.intp)  # so far, rows
    entry_nodes = frontier.entry_nodes
    if not frontier.is_full_table:
        n_rows, n_entries = len(blocks.row_blocks), frontier.n_entries
        flat_indices = take_columns(frontier.sample.flat_indices, frontier.entry_ids)
        entry_table = np.full(flat_indices[-1] + n_rows, n_entries, dtype=np.intp)
        entry_table[flat_indices] = np.arange(n_entries)
        tree_offsets = np.empty(frontier.n_nodes, dtype=np.intp)  # tree * n_rows, for each node
        tree_offsets[entry_nodes] = flat_indices - frontier.entry_rows
        entries = take_columns(entry_table, entries + tree_offsets[nodes].repeat(sizes))
        entry_nodes = np.append(entry_nodes, -1)  # for the rows that have no entry
    if frontier.n_nodes > 1 or not frontier.is_full_table:
        in_node = (take_columns(entry_nodes, entries) == nodes.repeat(sizes)).nonzero()[0]
        positions, entries = take_columns(positions, in_node), take_columns(entries, in_node)
        starts = in_node.searchsorted(starts)
    return entries, take_columns(blocks.codes, positions), starts
