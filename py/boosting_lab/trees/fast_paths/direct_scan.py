"""Scoring sorted entries directly, without histograms: for features with few repeated values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.splitting.protocol import (
    Candidates,
    SearchResult,
    SplitEvaluator,
    break_ties,
    compute_tie_floor,
)
from boosting_lab.trees.splitting.reference import (
    SortedEntries,
    build_histograms,
    compute_side_sums,
    find_best_splits,
    sort_entries,
)
from boosting_lab.trees.splitting.split_info import NO_SPLIT, SplitInfo
from boosting_lab.utils.arrays import take_clipped, take_columns

MAX_REPEATED_FRACTION = 0.6  # above this, histograms leave so few bins that they are faster
_THIS_AND_NEXT = np.array([[0], [1]], dtype=np.intp)


@dataclass(eq=False)
class DirectScanFinder:
    """A `SplitFinder` for numeric features without missing values."""

    matrix: FeatureMatrix

    def find_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> Iterator[SearchResult]:
        for chunk in candidates.split_into_chunks(frontier.n_entries):
            if _are_plain(self.matrix, chunk):
                entries = sort_entries(self.matrix, frontier, chunk)
                yield chunk, _search_sorted(entries, self.matrix, frontier, chunk, evaluator)


def _are_plain(matrix: FeatureMatrix, candidates: Candidates) -> bool:
    return matrix.is_all_plain or bool(matrix.is_plain[candidates.features].all())


def _search_sorted(
    entries: SortedEntries,
    matrix: FeatureMatrix,
    frontier: Frontier,
    candidates: Candidates,
    evaluator: SplitEvaluator,
) -> SplitInfo:
    """Scan the entries directly if that is faster, else continue as the reference."""
    has_ties = matrix.has_any_ties and bool(matrix.has_ties[candidates.features].any())
    max_repeated = MAX_REPEATED_FRACTION * entries.order.size + 1000
    if not (has_ties and np.count_nonzero(entries.is_repeated) > max_repeated):
        return scan_entries(entries, has_ties, frontier, candidates, evaluator)
    return find_best_splits(build_histograms(entries, frontier), matrix, candidates, evaluator)


def scan_entries(
    entries: SortedEntries,
    has_ties: bool,
    frontier: Frontier,
    candidates: Candidates,
    evaluator: SplitEvaluator,
) -> SplitInfo:
    """Score the split after every entry that differs from the next one in its node."""
    sizes, ends, n_entries = frontier.node_sizes, entries.node_ends, frontier.n_entries
    units = take_columns(frontier.units, entries.order)
    left, total = compute_side_sums(
        np.add.accumulate(units, 2, None, units), sizes, ends, evaluator.layout
    )
    gains = evaluator.compute_proxy_gains(left, total)
    if has_ties:
        np.putmask(gains, entries.is_repeated, NO_SPLIT)
    position_gains = np.maximum.reduce(gains) if len(gains) > 1 else gains[0]
    position_gains[ends] = NO_SPLIT
    # Positive floats are in the order of their bits, and integers are faster to compare.
    best_bits = np.maximum.reduceat(position_gains.view(np.int64), ends + 1 - sizes)
    best_gains = best_bits.view(np.float64)

    tie_floors = compute_tie_floor(best_gains).repeat(sizes)
    tie_floors[ends] = np.inf
    tied = (gains >= tie_floors).ravel().nonzero()[0]
    nodes = take_columns(frontier.entry_nodes, take_columns(entries.order.ravel(), tied))
    ranks = None  # `tied` is already in order of slot
    if candidates.first_features is not None:
        ranks = candidates.compute_tie_ranks(tied // n_entries, nodes)
    best = break_ties(tied, nodes, ranks, len(sizes))

    slots = best // n_entries
    neighbors = take_clipped(entries.order.ravel(), best + _THIS_AND_NEXT)
    left_codes, right_codes = take_columns(entries.codes.ravel(), neighbors + slots * n_entries)
    features = candidates.get_features(slots, np.arange(len(sizes)))
    entry_codes = entries.codes[0] if len(entries.codes) == 1 else None
    return SplitInfo(best_gains, features, left_codes, right_codes, entry_codes=entry_codes)
