"""A tree's arrays under scikit-learn's names too."""

from dataclasses import fields
from importlib import import_module
from typing import Any

import numpy as np

from boosting_lab.estimators.arrays import InputMatrix
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Floats, Ints


class FittedTree(Tree):
    """An estimator's `tree_`. Nodes are numbered level by level. Arrays have shape (n_nodes,)."""

    @classmethod
    def from_tree(cls, tree: Tree) -> "FittedTree":
        """A view that shares the tree's arrays."""
        return cls(**{field.name: getattr(tree, field.name) for field in fields(Tree)})

    @property
    def children_left(self) -> Ints:
        return self.left

    @property
    def children_right(self) -> Ints:
        return self.right

    @property
    def node_count(self) -> int:
        return self.n_nodes

    @property
    def n_node_samples(self) -> Ints:
        return self.count

    @property
    def weighted_n_node_samples(self) -> Floats:
        return self.weight

    @property
    def missing_go_to_left(self) -> Ints:
        return self.missing_left.astype(np.intp)

    @property
    def max_depth(self) -> int:
        return int(self.depth.max())

    def apply(self, X: Any) -> Ints:
        """Each row's leaf, shape (n_rows,). X is dense or sparse, with categories as indices."""
        return super().apply(InputMatrix(X).to_floats())

    def decision_path(self, X: Any) -> Any:
        """A scipy CSR matrix of shape (n_rows, n_nodes). X is as in `apply`."""
        return compute_decision_paths([self], InputMatrix(X).to_floats())[0]


def compute_decision_paths(trees: list[Tree], X: Floats) -> tuple[Any, Ints]:
    """Mark the nodes that each row passes through.

    Returns:
        A scipy CSR matrix of shape (n_rows, n_nodes in all trees), and each tree's first column,
        shape (n_trees + 1,).
    """
    offsets = np.cumsum([0, *(tree.n_nodes for tree in trees)])
    all_rows, all_columns = [], []
    for tree, offset in zip(trees, offsets, strict=False):
        rows, nodes = np.arange(len(X)), tree.apply(X)
        while len(rows):  # from the leaves up to the root
            all_rows.append(rows)
            all_columns.append(nodes + offset)
            rows, nodes = rows[nodes > 0], tree.parent[nodes[nodes > 0]]
    cells = np.concatenate(all_rows), np.concatenate(all_columns)
    ones = np.ones(len(cells[0]), dtype=np.intp)
    paths = import_module("scipy.sparse").csr_matrix((ones, cells), shape=(len(X), offsets[-1]))
    paths.sort_indices()
    return paths, offsets
