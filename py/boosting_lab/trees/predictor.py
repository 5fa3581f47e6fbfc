"""Prediction with many trees at once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from boosting_lab.trees.nodes import Nodes
from boosting_lab.utils.arrays import (
    Array,
    Floats,
    Ints,
    compute_starts,
    find_max,
    make_slices,
    take_clipped,
)

CHUNK_SIZE = 32_000  # trees x rows traversed at a time, so that the arrays stay in the CPU cache
MIN_BITWISE_ROWS = 64
MIN_BITWISE_PAIRS = 3000  # trees x rows
MAX_BITWISE_NODES = 256  # in each tree, so that a node index fits in a byte

_ONE_IN_EVERY_BYTE = np.uint64(0x0101010101010101)
_BYTE_MASK = np.uint64(0xFF)


class TreePredictor(Nodes):
    """The node arrays of several trees, concatenated. `left` and `right` index the whole.

    Attributes:
        sizes: The number of nodes in each tree, shape (n_trees,).
        roots: The index of each tree's root, shape (n_trees,).
    """

    def __init__(self, trees: Sequence[Nodes]) -> None:
        self._trees = trees
        self.sizes: Ints = np.array([len(tree.feature) for tree in trees], dtype=np.intp)
        self.roots = compute_starts(self.sizes)
        left = self._concatenate_field("left")
        self.left = left if len(trees) == 1 else left + self.roots.repeat(self.sizes) * (left >= 0)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Most callers need only a few fields, so each is concatenated on first access."""
            if name not in Nodes.__dataclass_fields__:
                raise AttributeError(name)
            return vars(self).setdefault(name, self._concatenate_field(name))

    @property
    def tree_of_node(self) -> Ints:
        """The index of each node's tree, shape (n_nodes,)."""
        return np.arange(len(self.roots)).repeat(self.sizes)

    def predict(self, X: Floats) -> Floats:
        """The value of each row's leaf in each tree, shape (n_trees, n_rows, n_outputs)."""
        return self.value.take(self.apply(X), 0, None, "clip")

    def apply(self, X: Floats) -> Ints:
        """The leaf that each row of X reaches in each tree, shape (n_trees, n_rows)."""
        leaves = np.empty((len(self.roots), len(X)), dtype=np.intp)
        for trees, rows, chunk_leaves in self._apply_in_chunks(X):
            leaves[trees, rows] = chunk_leaves
        return leaves

    def sum_leaf_values(self, X: Floats, node_values: Floats) -> Floats:
        """Sum `node_values`, shape (n_nodes, k), over each row's leaves: shape (n_rows, k)."""
        total = np.zeros((len(X), node_values.shape[1]))
        for _, rows, leaves in self._apply_in_chunks(X):
            total[rows] += np.add.reduce(node_values.take(leaves, 0, None, "clip"))
        return total

    def _concatenate_field(self, name: str) -> Array:
        arrays: list[Array] = [getattr(tree, name) for tree in self._trees]
        return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)

    def _apply_in_chunks(self, X: Floats) -> Iterator[tuple[slice, slice, Ints]]:
        """Yield (trees, rows, leaves) until every pair of a tree and a row is covered."""
        X, n_trees = np.ascontiguousarray(X), len(self.roots)
        has_missing = bool(np.count_nonzero(np.isnan(X)))
        if len(X) == n_trees == 1:
            leaf = self._traverse_one_row(X[0], has_missing)
            yield slice(None), slice(None), np.array([[leaf]], np.intp)
        # One level of traversal costs about as much as evaluating ten splits.
        elif (
            len(X) >= MIN_BITWISE_ROWS
            and len(X) * n_trees >= MIN_BITWISE_PAIRS
            and self.sizes.max() <= MAX_BITWISE_NODES
            and self.n_nodes <= 20 * (self._max_depth + 1) * n_trees
        ):
            step = 8 * max(32, CHUNK_SIZE // max(self.n_nodes, 4 * X.shape[1]))
            for rows in make_slices(len(X), step):
                yield slice(None), rows, self._evaluate_all_splits(X[rows], has_missing)
        else:
            for rows in make_slices(len(X), CHUNK_SIZE):
                for trees in make_slices(n_trees, CHUNK_SIZE // min(len(X), CHUNK_SIZE)):
                    yield (
                        trees,
                        rows,
                        self._traverse_levels(self.roots[trees], X[rows], has_missing),
                    )

    @cached_property
    def _max_depth(self) -> int:
        return int(find_max(self.depth))

    @cached_property
    def _left_or_self(self) -> Ints:
        """Each node's left child, or the node itself at a leaf."""
        return np.maximum(self.left, np.arange(self.n_nodes))

    def _traverse_one_row(self, row: Floats, has_missing: bool) -> Any:
        """One row in one tree, with scalars, which are faster than arrays of one element."""
        node: Any = 0
        while (feature := self.feature[node]) >= 0:
            left = self.left[node]
            node = left + 1 if self.goes_right(node, row[feature], has_missing) else left
        return node

    def _traverse_levels(self, roots: Ints, X: Floats, has_missing: bool) -> Ints:
        """Move every row down every tree, one level at a time."""
        n_rows, n_features = X.shape
        leaves = nodes = roots.repeat(n_rows)
        offsets = np.arange(0, X.size, n_features)[None].repeat(len(roots), axis=0).ravel()
        values, active = X.ravel(), None
        for depth in range(self._max_depth):
            feature = take_clipped(self.feature, nodes)
            if depth % 3 == 2 and depth > 3:  # periodically drop the rows that are at a leaf
                internal = (feature >= 0).nonzero()[0]
                if not len(internal):
                    break
                if len(internal) < 0.7 * len(nodes) - 500:
                    if active is None:
                        leaves, active = nodes, internal
                    else:
                        leaves[active], active = nodes, active[internal]
                    nodes, offsets, feature = nodes[internal], offsets[internal], feature[internal]
            feature += offsets
            is_right = self.goes_right(nodes, take_clipped(values, feature), has_missing)
            nodes = take_clipped(self._left_or_self, nodes)
            nodes += is_right
        if active is None:
            return nodes.reshape(len(roots), n_rows)
        leaves[active] = nodes
        return leaves.reshape(len(roots), n_rows)

    @cached_property
    def _split_groups(self) -> list[tuple[Ints, bool]]:
        """The splits grouped by depth, deepest first, and whether each group is categorical."""
        splits = (self.left >= 0).nonzero()[0]
        groups = 2 * self.depth[splits] + np.isnan(self.threshold[splits])
        splits = splits[groups.argsort(kind="stable")]
        ends = np.add.accumulate(np.bincount(groups)).tolist()
        ranges = enumerate(zip([0, *ends], ends, strict=False))
        return [(splits[a:b], bool(group % 2)) for group, (a, b) in ranges if b > a][::-1]

    def _evaluate_all_splits(self, X: Floats, has_missing: bool) -> Ints:
        """For small trees: evaluate every split on every row, which needs no lookups by row.

        From the bottom up, each node gets one byte per row, the leaf reached from it: its right
        child's byte where the row goes right, else its left child's. The bytes of eight rows are
        processed at a time, as one 64-bit word.
        """
        columns = np.zeros((X.shape[1], -(-len(X) // 8) * 8))
        columns[:, : len(X)] = X.T
        leaf_bytes = np.empty((self.n_nodes, columns.shape[1] // 8), dtype=np.uint64)
        leaf_bytes[:] = self._node_bytes
        for splits, is_categorical in self._split_groups:
            values = columns.take(self.feature[splits], axis=0)
            is_right = self.goes_right(splits[:, None], values, has_missing, is_categorical)
            left = self.left[splits]
            left_bytes, selected = leaf_bytes.take(left, axis=0), leaf_bytes.take(left + 1, axis=0)
            selected ^= left_bytes
            selected &= is_right.view(np.uint64) * _BYTE_MASK
            selected ^= left_bytes
            leaf_bytes[splits] = selected
        leaves = leaf_bytes.take(self.roots, axis=0).view(np.uint8)[:, : len(X)].astype(np.intp)
        leaves += self.roots[:, None]
        return leaves

    @cached_property
    def _node_bytes(self) -> Array:
        """Each node's index within its tree, repeated in every byte of a word."""
        indices = np.arange(self.n_nodes) - self.roots.repeat(self.sizes)
        return np.asarray(indices.astype(np.uint64) * _ONE_IN_EVERY_BYTE)[:, None]
