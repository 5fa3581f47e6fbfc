"""The open nodes of one level of a batch of trees, and the entries in them."""

from typing import NamedTuple

import numpy as np

from boosting_lab.trees.growth.sample import Sample
from boosting_lab.trees.random_draws import derive_child_keys
from boosting_lab.utils.arrays import (
    IN_WASM,
    MIN_LONG_SEGMENT,
    Array,
    Bools,
    Ints,
    Keys,
    take_columns,
)

# Indexing by a mask copies whole ranges, so it is faster than take() if most entries are kept.
MIN_MASKED_FRACTION = 0.75 if IN_WASM else 0.95


class Frontier(NamedTuple):
    """Nodes, numbered from 0, and their entries. Neither it nor its arrays are ever modified.

    Attributes:
        sample: All the entries of the batch.
        depth: 0 at the roots.
        node_ids: Each node's index among all the nodes of the batch, shape (n_nodes,).
        node_keys: The seed of each node's random draws, or None if the trees have no seeds.
        node_sizes: The number of entries in each node.
        entry_nodes: Each entry's node, shape (n_entries,).
        entry_rows: Each entry's row of X.
        entry_ids: Each entry's index in `sample`.
        units: Each entry's weight and weighted targets, shape (n_channels, n_entries).
        is_full_table: The entries are all the rows of X, in order.
        source: The frontier that `select_nodes` took these nodes from, and their indices in it.
        is_grouped: The entries are known to be in order of node.
    """

    sample: Sample
    depth: int
    node_ids: Ints
    node_keys: Keys | None
    node_sizes: Ints
    entry_nodes: Ints
    entry_rows: Ints
    entry_ids: Ints
    units: Array
    is_full_table: bool
    source: "tuple[Frontier, Ints] | None" = None
    is_grouped: bool = False

    @property
    def n_nodes(self) -> int:
        return len(self.node_ids)

    @property
    def n_entries(self) -> int:
        return len(self.entry_nodes)

    def take_by_row(self, table: Array) -> Array:
        """Convert a table of shape (..., n_rows) to shape (..., n_entries)."""
        return table if self.is_full_table else take_columns(table, self.entry_rows)

    def take_by_node(self, table: Array) -> Array:
        """Convert a table of shape (..., n_nodes) to one that broadcasts to (..., n_entries)."""
        if self.n_nodes == 1:
            return table
        if self.is_grouped and self.n_entries > MIN_LONG_SEGMENT * self.n_nodes:
            return table.repeat(self.node_sizes, axis=-1)
        return take_columns(table, self.entry_nodes)

    def take_features(self, table: Array, features: Ints) -> Array:
        """Each entry's values of its node's features, shape (n_slots, n_entries).

        Args:
            table: Codes or values, shape (n_features, n_rows).
            features: Shape (n_slots,) if all nodes share them, else (n_slots, n_nodes).
        """
        if features.size == len(features):
            return self.take_by_row(table.take(features.ravel(), axis=0))
        indices = self.take_by_node(features * table.shape[1])
        indices += self.entry_rows
        return take_columns(table.ravel(), indices)

    def select_nodes(self, nodes: Ints) -> "tuple[Frontier, Bools | None]":
        """A frontier of only `nodes`, and which entries it has, or None if it has them all."""
        if len(nodes) == self.n_nodes:
            return self._replace(source=(self, nodes)), None
        new_indices = np.empty(self.n_nodes, dtype=np.intp)
        new_indices.fill(-1)
        new_indices[nodes] = np.arange(len(nodes))
        entry_nodes = take_columns(new_indices, self.entry_nodes)
        is_kept = entry_nodes >= 0
        if len(self.units) > 1 or np.count_nonzero(is_kept) < MIN_MASKED_FRACTION * len(is_kept):
            kept = is_kept.nonzero()[0]
            entry_nodes, units = take_columns(entry_nodes, kept), take_columns(self.units, kept)
            rows, ids = take_columns(self.entry_rows, kept), take_columns(self.entry_ids, kept)
        else:
            entry_nodes, units = entry_nodes[is_kept], self.units[0][is_kept][None]
            rows, ids = self.entry_rows[is_kept], self.entry_ids[is_kept]
        return self._create_subset(nodes, entry_nodes, rows, ids, units), is_kept

    def select_grouped_nodes(self, nodes: Ints) -> "tuple[Frontier, Bools | None]":
        """Like `select_nodes`, but each node's entries are adjacent, as in the level above.

        Left children are numbered before right children, which groups the entries without a sort.
        """
        if not self.depth:
            roots, is_kept = self.select_nodes(nodes)
            return roots._replace(is_grouped=True), is_kept
        sides = np.full(self.n_nodes, -1, dtype=np.int8)
        sides[nodes] = nodes & 1
        entry_sides = take_columns(sides, self.entry_nodes)
        nodes, kept = (
            np.concatenate([(each == 0).nonzero()[0], (each == 1).nonzero()[0]])
            for each in (sides, entry_sides)
        )
        arrays = (
            take_columns(each, kept) for each in (self.entry_rows, self.entry_ids, self.units)
        )
        entry_nodes = np.arange(len(nodes)).repeat(self.node_sizes[nodes])
        selected = self._create_subset(nodes, entry_nodes, *arrays)
        return selected._replace(is_grouped=True), entry_sides >= 0

    def create_next_level(self, child_ids: Ints, entry_children: Ints) -> "Frontier":
        """The next level, in which nodes 2i and 2i + 1 are the children of node i.

        Args:
            child_ids: Shape (2 * n_nodes,).
            entry_children: Each entry's child, shape (n_entries,).
        """
        return Frontier(
            self.sample,
            self.depth + 1,
            child_ids,
            None if self.node_keys is None else derive_child_keys(self.node_keys),
            _count_entries(entry_children, len(child_ids)),
            entry_children,
            self.entry_rows,
            self.entry_ids,
            self.units,
            self.is_full_table,
        )

    def _create_subset(
        self, nodes: Ints, entry_nodes: Ints, entry_rows: Ints, entry_ids: Ints, units: Array
    ) -> "Frontier":
        return Frontier(
            self.sample,
            self.depth,
            self.node_ids[nodes],
            None if self.node_keys is None else self.node_keys[nodes],
            self.node_sizes[nodes],
            entry_nodes,
            entry_rows,
            entry_ids,
            units,
            is_full_table=False,
            source=(self, nodes),
            is_grouped=self.is_grouped,
        )


def _count_entries(entry_nodes: Ints, n_nodes: int) -> Ints:
    if n_nodes <= 4 and len(entry_nodes) > 3000:  # bincount is slowest with few bins
        return np.array([np.count_nonzero(entry_nodes == i) for i in range(n_nodes)], np.intp)
    if IN_WASM or len(entry_nodes) < 3000:
        return np.bincount(entry_nodes, None, n_nodes)
    counts = np.zeros(n_nodes, dtype=np.intp)
    np.add.at(counts, entry_nodes, 1)  # unlike bincount, it does not first find the maximum
    return counts
