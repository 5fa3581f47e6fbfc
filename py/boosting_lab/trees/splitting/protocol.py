"""The interface that every way of finding splits implements."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from boosting_lab.trees.criteria import Criterion
from boosting_lab.trees.growth.fixed_point import MAX_TREE_UNITS, ChannelLayout
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.splitting.split_info import NO_SPLIT, SplitInfo
from boosting_lab.utils.arrays import Floats, Ints, make_slices, take_clipped

TIE_TOLERANCE = 1e-10  # relative; rounding error must not choose between two splits
MAX_CHUNK_SIZE = 400_000  # entries x features searched at a time, to stay near the CPU cache


class Candidates(NamedTuple):
    """The features that each node may split on. A slot is a position in a node's list of them.

    Attributes:
        features: Shape (n_slots,), ascending, if all nodes share them. Otherwise shape
            (n_slots, n_nodes), in the order drawn. A tie goes to the earlier slot.
        slots: The slots' positions in the complete list, shape (n_slots,).
        first_features: For shared features, where each node's tie-breaking order starts and wraps
            around, shape (n_nodes,). None starts at feature 0.
    """

    features: Ints
    slots: Ints
    first_features: Ints | None = None

    @property
    def is_shared(self) -> bool:
        return self.features.ndim == 1

    def select_slots(self, slots: Ints | slice) -> "Candidates":
        return Candidates(self.features[slots], self.slots[slots], self.first_features)

    def split_into_chunks(self, n_entries: int) -> list["Candidates"]:
        if n_entries * len(self.slots) <= MAX_CHUNK_SIZE:
            return [self]
        chunks = make_slices(len(self.slots), MAX_CHUNK_SIZE // n_entries)
        return [self.select_slots(chunk) for chunk in chunks]

    def get_features(self, slots: Ints, nodes: Ints) -> Ints:
        """The feature in each pair of a slot and a node."""
        indices = slots if self.is_shared else slots * self.features.shape[1] + nodes
        return take_clipped(self.features.ravel(), indices)

    def compute_tie_ranks(self, slots: Ints, nodes: Ints) -> Ints:
        """For each pair of a slot and a node, a number that is lower for the winner of a tie."""
        if not self.is_shared:
            return slots
        features = self.features[slots]
        if self.first_features is None:
            return features
        is_wrapped = features < self.first_features[nodes]
        return features + is_wrapped * (int(self.features.max()) + 1)


@dataclass(eq=False)
class SplitEvaluator:
    """Scores splits from sums of units."""

    criterion: Criterion
    layout: ChannelLayout
    min_samples_leaf: int
    min_weight_fraction_leaf: float = 0.0

    def compute_proxy_gains(self, left: list[Floats], total: list[Floats]) -> Floats:
        """The arguments come from `ChannelLayout.unpack_units`. NO_SPLIT if a side is too small."""
        gains = self.criterion.compute_proxy_gain(left[1], left[0], total[1], total[0])
        return self.exclude_small_leaves(gains, left, total, NO_SPLIT)

    def exclude_small_leaves(
        self, gains: Floats, left: list[Floats], total: list[Floats], fill_value: float
    ) -> Floats:
        """`gains`, with `fill_value` wherever a side has too few rows or too little weight."""
        if self.min_samples_leaf > 1:
            is_too_small = np.minimum(left[-1], total[-1] - left[-1]) < self.min_samples_leaf
            gains = np.where(is_too_small, fill_value, gains)
        if self.min_weight_fraction_leaf:
            fractions = np.minimum(left[2], total[2] - left[2]) / MAX_TREE_UNITS
            gains = np.where(fractions < self.min_weight_fraction_leaf, fill_value, gains)
        return gains


# Some of the candidates, and each node's best split among them.
SearchResult = tuple[Candidates, SplitInfo]


class SplitFinder(Protocol):
    """Finds splits for the nodes of a frontier, without modifying its arguments."""

    def find_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> Iterator[SearchResult]:
        """Search any of the candidates, in disjoint groups. The rest go to the next finder."""
        ...


def compute_tie_floor(best_gains: Floats) -> Floats:
    """The lowest proxy gain that ties with the best. NO_SPLIT never does."""
    return np.maximum(best_gains * (1 - TIE_TOLERANCE), NO_SPLIT / 2)


def break_ties(indices: Ints, nodes: Ints, ranks: Ints | None, n_nodes: int) -> Ints:
    """For each node, the lowest of its `indices` among those of lowest rank; 0 if it has none.

    `indices` (ascending), `nodes` and `ranks` have one shape. The result has shape (n_nodes,).
    """
    if ranks is not None:
        order = ranks.argsort(kind="stable")
        indices, nodes = indices[order], nodes[order]
    winners = np.zeros(n_nodes, dtype=np.intp)
    winners.put(nodes[::-1], indices[::-1])  # where a node repeats, the last value remains
    return winners
