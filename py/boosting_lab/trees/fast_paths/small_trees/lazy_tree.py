"""Trees whose split fields are computed in batches. A boosting round needs only the leaf values."""

from dataclasses import fields
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from boosting_lab.trees.assembly import compute_node_values, compute_split_fields
from boosting_lab.trees.criteria import Criterion
from boosting_lab.trees.fast_paths.small_trees.topology import Topology
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.tree import Tree
from boosting_lab.utils.arrays import Floats, compute_starts

MAX_PENDING_TREES = 128
_NO_CATEGORY_SETS = np.empty((0, 0), dtype=np.int8)


class LazyTree(Tree):
    """A tree with its topology, values and weights. Reading another field completes its batch."""

    _builder: "TreeBatchBuilder"

    def __reduce__(self) -> tuple[type[Tree], tuple[Any, ...]]:
        """A copy or a pickle is a plain `Tree`, with no reference to the training rows."""
        return Tree, tuple(getattr(self, field.name) for field in fields(Tree))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in Tree.__dataclass_fields__:
                raise AttributeError(name)
            if builder := vars(self).get("_builder"):
                builder.complete_trees()
            return vars(self)[name]


class TreeBatchBuilder:
    """Creates lazy trees, and completes many of them with one set of numpy calls."""

    def __init__(self, matrix: FeatureMatrix, criterion: Criterion) -> None:
        self._matrix, self.criterion = matrix, criterion
        self._pending: list[tuple[LazyTree, Floats, list[int], list[int]]] = []

    def add_tree(
        self, topology: Topology, totals: Floats, left_bins: list[int], right_bins: list[int]
    ) -> Tree:
        """Create a tree.

        Args:
            totals: Of every node, shape (n_outputs + 2, n_nodes).
            left_bins, right_bins: From `CompleteTreeSearch.get_split_bins`.
        """
        if len(self._pending) == MAX_PENDING_TREES:
            self.complete_trees()
        tree = LazyTree.__new__(LazyTree)  # __init__ would require every field
        tree._builder, tree.category_sets = self, _NO_CATEGORY_SETS
        tree.left, tree.depth = topology.left, topology.depth
        tree.weight, tree.value = totals[-2], compute_node_values(self.criterion, totals)
        self._pending.append((tree, totals, left_bins, right_bins))
        return tree

    def complete_trees(self) -> None:
        """Set the remaining fields of all pending trees. Concurrent calls are safe."""
        if not (pending := self._pending):
            return
        trees, totals, left_bins, right_bins = zip(*pending, strict=True)
        sizes = np.array([tree.n_nodes for tree in trees], dtype=np.intp)
        roots, left = compute_starts(sizes), np.concatenate([tree.left for tree in trees])
        parents = (left >= 0).nonzero()[0]
        bins = np.array([[*chain(*left_bins)], [*chain(*right_bins)]], dtype=np.intp)
        node_features, (left_codes, right_codes) = np.divmod(bins, self._matrix.max_code_count)
        arrays = compute_split_fields(
            self._matrix,
            self.criterion,
            np.concatenate(totals, axis=1),
            parents,
            (left + roots.repeat(sizes))[parents],
            node_features[0] % self._matrix.n_features,
            left_codes,
            right_codes,
        )
        # A topology's arrays are shared, so each tree gets copies.
        arrays |= {"left": left, "depth": np.concatenate([tree.depth for tree in trees])}
        for tree, start, end in zip(trees, roots.tolist(), (roots + sizes).tolist(), strict=True):
            attributes = vars(tree)
            for name, array in arrays.items():
                attributes[name] = array[start:end]
            attributes.pop("_builder", None)
        self._pending = []
