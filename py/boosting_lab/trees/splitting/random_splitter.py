"""The splitter of Extra Trees: one random split for each candidate feature, and the best wins."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.random_draws import convert_to_uniform, derive_keys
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
    Keys,
    compute_starts,
    take_columns,
)

_SIDE_STREAM = np.array([0])


@dataclass(eq=False)
class RandomSplitter:
    """A `SplitFinder` that searches all the candidates. It requires `Frontier.select_grouped`.

    A threshold is uniform between the node's minimum and maximum, and missing values go to a random
    side. A categorical feature first gets a random value for each category, so that its threshold
    is a random partition. Every draw is a function of the node's key and the feature.
    """

    matrix: FeatureMatrix

    def find_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> Iterator[SearchResult]:
        total = _sum_by_node(frontier.units, frontier)
        for chunk in candidates.split_into_chunks(frontier.n_entries):
            yield chunk, self._find_best_random_splits(frontier, chunk, evaluator, total)

    def _find_best_random_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator, total: Array
    ) -> SplitInfo:
        assert frontier.node_keys is not None
        n_nodes = frontier.n_nodes

        # Draw a split for each slot and node.
        features = candidates.features.reshape(len(candidates.features), -1)
        keys = derive_keys(frontier.node_keys, features)  # (n_slots, n_nodes), like `thresholds`
        values = self._take_values(frontier, features, keys)
        thresholds = self._draw_thresholds(frontier, values, keys)
        is_left: Bools = values <= frontier.take_by_node(thresholds)
        missing_left = None
        if self.matrix.has_missing_numbers:
            is_missing = np.isnan(values)
            missing_left = _draw_missing_sides(frontier, is_missing, keys, thresholds)
            is_left |= is_missing & frontier.take_by_node(missing_left == 1)

        # Score them.
        left = np.array([_sum_by_node(each * is_left, frontier) for each in frontier.units])
        unpack_units = evaluator.layout.unpack_units
        gains = evaluator.compute_proxy_gains(unpack_units(left), unpack_units(total[:, None]))
        np.putmask(gains, (left[-1] == 0) | (left[-1] == total[-1]), NO_SPLIT)  # an empty side

        # Each node takes its best.
        best_gains = np.maximum.reduce(gains)
        tied = (gains >= compute_tie_floor(best_gains)).ravel().nonzero()[0]
        slots = tied // n_nodes
        nodes = tied - slots * n_nodes
        slots = break_ties(slots, nodes, candidates.compute_tie_ranks(slots, nodes), n_nodes)
        nodes = np.arange(n_nodes)
        splits = SplitInfo(
            best_gains,
            candidates.get_features(slots, nodes),
            left_code=np.zeros_like(nodes),
            right_code=np.zeros_like(nodes),
            missing_left=None if missing_left is None else missing_left[slots, nodes],
            threshold=thresholds[slots, nodes],
        )
        splits.entry_is_left = _take_winning_slots(is_left, slots, frontier)
        if self.matrix.n_category_codes:
            splits.category_sides = self._list_category_sides(
                frontier, splits, splits.entry_is_left
            )
        return splits

    def _draw_thresholds(self, frontier: Frontier, values: Floats, keys: Keys) -> Floats:
        """Uniform in each node's [minimum, maximum), or infinite if it has one value or none."""
        skips_nan, starts = self.matrix.has_missing_numbers, compute_starts(frontier.node_sizes)
        low = (np.fmin if skips_nan else np.minimum).reduceat(values, starts, axis=1)
        high = (np.fmax if skips_nan else np.maximum).reduceat(values, starts, axis=1)
        fractions = convert_to_uniform(keys)
        thresholds: Floats = low * (1 - fractions) + high * fractions  # high - low could overflow
        np.putmask(thresholds, (thresholds >= high) | (thresholds < low), low)  # by rounding
        np.putmask(thresholds, ~(low < high), np.inf)
        return thresholds

    def _take_values(self, frontier: Frontier, features: Ints, keys: Keys) -> Floats:
        """Shape (n_slots, n_entries), with a random value in place of each category."""
        matrix = self.matrix
        values: Floats = frontier.take_features(matrix.values, features)
        if not matrix.n_category_codes:
            return values
        for slot, slot_features in enumerate(np.broadcast_to(features, keys.shape)):
            is_categorical = matrix.is_categorical[slot_features]
            if is_categorical.any():
                entries = take_columns(is_categorical, frontier.entry_nodes).nonzero()[0]
                node_keys = take_columns(keys[slot], take_columns(frontier.entry_nodes, entries))
                categories = np.fmax(take_columns(values[slot], entries) + 1, 0)  # missing is 0
                values[slot][entries] = convert_to_uniform(derive_keys(node_keys, categories))
        return values

    def _list_category_sides(self, frontier: Frontier, splits: SplitInfo, is_left: Bools) -> Array:
        """`SplitInfo.category_sides`, from the sides that the entries took in the winning slots."""
        matrix = self.matrix
        is_categorical = matrix.is_categorical[splits.feature]
        entries = take_columns(is_categorical, frontier.entry_nodes).nonzero()[0]
        nodes, rows = frontier.entry_nodes[entries], frontier.entry_rows[entries]
        codes = take_columns(matrix.codes.ravel(), (splits.feature * matrix.n_rows)[nodes] + rows)
        sides = np.full((frontier.n_nodes, matrix.n_category_codes), UNSEEN, dtype=np.int8)
        sides.ravel()[nodes * matrix.n_category_codes + codes] = is_left[entries]
        return sides


def _take_winning_slots(is_left: Bools, slots: Ints, frontier: Frontier) -> Bools:
    """From shape (n_slots, n_entries), each entry's element in its node's slot."""
    indices = frontier.take_by_node(slots * frontier.n_entries) + np.arange(frontier.n_entries)
    return take_columns(is_left.ravel(), indices)


def _draw_missing_sides(
    frontier: Frontier, is_missing: Bools, keys: Keys, thresholds: Floats
) -> Array:
    """`SplitInfo.missing_left` for each slot. It is 0 where every number goes left."""
    has_missing = np.logical_or.reduceat(is_missing, compute_starts(frontier.node_sizes), axis=1)
    goes_left = convert_to_uniform(derive_keys(keys, _SIDE_STREAM)) < 0.5
    return np.where(has_missing, goes_left & (thresholds < np.inf), UNSEEN)


def _sum_by_node(units: Array, frontier: Frontier) -> Array:
    """Sum shape (k, n_entries) to (k, n_nodes)."""
    if frontier.n_entries >= MIN_LONG_SEGMENT * frontier.n_nodes:
        return np.add.reduceat(units, compute_starts(frontier.node_sizes), axis=1)
    sums = take_columns(np.add.accumulate(units, 1), np.add.accumulate(frontier.node_sizes) - 1)
    sums[:, 1:] -= sums[:, :-1].copy()
    return sums
