"""The training sample of a batch of trees. An entry is one row of one tree."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from boosting_lab.trees.criteria import Criterion, Gini, SecondOrder
from boosting_lab.trees.growth.fixed_point import ChannelLayout, QuantizedWeights
from boosting_lab.utils.arrays import Floats, Ints, sum_by_group, take_columns

MIN_INTERLEAVED_ENTRIES = 3000
MAX_INTERLEAVED_NODES = 16


@dataclass(eq=False)
class Sample:
    """The entries of a batch, tree by tree. A row of zero weight has no entry.

    Attributes:
        flat_indices: tree * n_rows + row, shape (n_entries,).
        targets: Shape (n_outputs, n_entries).
        weights: The entries' sample weights.
        layout: The channels of the entries' units.
        representatives: If duplicate rows are merged, the entry that goes down the tree for each.
    """

    flat_indices: Ints
    targets: Floats
    weights: QuantizedWeights
    layout: ChannelLayout
    representatives: Ints | None = None

    def list_members(self, entry_ids: Ints) -> tuple[Ints, Ints]:
        """The entries that `entry_ids` represent, and for each an index into `entry_ids`."""
        if self.representatives is None:
            return entry_ids, np.arange(len(entry_ids))
        indices = np.full(len(self.representatives), -1, dtype=np.intp)
        indices[entry_ids] = np.arange(len(entry_ids))
        indices = take_columns(indices, self.representatives)
        members = (indices >= 0).nonzero()[0]
        return members, indices[members]

    def compute_leaf_totals(self, leaves: Ints, n_nodes: int) -> Floats:
        """The sums of weight * target, the weight and the count: shape (n_outputs + 2, n_nodes).

        Args:
            leaves: The leaf of each entry, shape (n_entries,).
        """
        weights, n_lanes = self.weights, 1
        if len(leaves) >= MIN_INTERLEAVED_ENTRIES and n_nodes <= MAX_INTERLEAVED_NODES:
            # Consecutive additions to one sum cannot overlap, so each node gets four. This also
            # fixes the order of the additions, and with it the last bits of the leaf values.
            leaves, n_lanes = leaves * 4 + _get_lanes(len(leaves)), 4
        size = n_nodes * n_lanes
        totals = np.empty((len(self.targets) + 2, size))
        products = self.targets if weights.is_all_ones else self.targets * weights.values
        for output in range(len(products)):
            totals[output] = np.bincount(leaves, products[output], size)
        totals[-2:] = np.bincount(leaves, None, size)
        if not weights.is_all_ones:
            totals[-2] = np.bincount(leaves, weights.values, size)
        return totals if n_lanes == 1 else np.add.reduce(totals.reshape(-1, n_nodes, n_lanes), 2)

    def compute_leaf_costs(
        self, criterion: Criterion, leaves: Ints, totals: Floats, needs_variance: bool
    ) -> Floats | None:
        """`Tree.leaf_cost`, from each entry's leaf and the totals of all nodes.

        Args:
            needs_variance: False returns None for regression, which saves a pass over the entries.
        """
        if isinstance(criterion, Gini):
            return criterion.compute_cost(totals[-2], totals[:-2])
        if not needs_variance or isinstance(criterion, SecondOrder):
            return None
        # Subtracting the mean before squaring keeps the precision of targets with a large offset.
        errors = take_columns(totals[0] / totals[-2], leaves)
        errors -= self.targets[0]
        errors *= errors
        if not self.weights.is_all_ones:
            errors *= self.weights.values
        return sum_by_group(leaves, errors, totals.shape[1])


@lru_cache(maxsize=1)  # boosting needs the same ones in every round
def _get_lanes(n_entries: int) -> Ints:
    return np.arange(n_entries) & 3
