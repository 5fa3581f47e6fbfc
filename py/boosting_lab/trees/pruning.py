"""Minimal cost-complexity pruning (Breiman and others, 1984).

The cost of a tree is the weighted mean impurity of its leaves. Pruning at alpha gives the smallest
subtree that minimizes cost + alpha * n_leaves: a branch stays if its splits lower the cost by more
than alpha each, on average. As in scikit-learn, an alpha of exactly 0 prunes nothing.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.trees.tree import Tree
from boosting_lab.utils.arrays import Floats, Ints

TIE_TOLERANCE = 1e-12  # relative; a branch that ties with its ancestor is pruned in the same step


@dataclass(frozen=True, eq=False)
class PruningPath:
    """The whole tree, then the tree after each pruning step. Arrays have shape (n_steps + 1,).

    Attributes:
        ccp_alphas: Ascending from 0. Pruning at a repeated alpha takes all of its steps.
        impurities: The cost of each tree.
        n_leaves: The number of leaves in each tree.
        node_alphas: From `compute_node_alphas`, shape (n_nodes,).
    """

    ccp_alphas: Floats
    impurities: Floats
    n_leaves: Ints
    node_alphas: Floats


class _PruningStep(NamedTuple):
    """The splits that are removed when `node` becomes a leaf. A heap yields the last step first."""

    negative_alpha: float
    node: int
    cost_increase: float
    n_splits: int


def compute_pruning_path(tree: Tree) -> PruningPath:
    """Prune the weakest link of `tree` repeatedly, until only the root is left."""
    if tree.impurity is None:
        raise InputError(
            "A pruning path requires node impurities, which this tree does not store. "
            "Fit a single decision tree to get them."
        )
    steps = _list_pruning_steps(tree)
    leaf_cost = (tree.impurity * tree.weight)[tree.left < 0].sum() / tree.weight[0]
    return PruningPath(
        np.array([0.0, *(-step.negative_alpha for step in steps)]),
        np.cumsum([leaf_cost, *(step.cost_increase for step in steps)]),
        np.cumsum([tree.n_leaves, *(-step.n_splits for step in steps)], dtype=np.intp),
        _spread_alphas(tree, steps),
    )


def compute_node_alphas(tree: Tree) -> Floats:
    """The alpha from which each node is no longer a split, shape (n_nodes,). 0 at a leaf."""
    return _spread_alphas(tree, _list_pruning_steps(tree))


def prune_by_alpha(tree: Tree, ccp_alpha: float) -> Tree:
    """The subtree that is optimal for `ccp_alpha`."""
    return tree.keep_splits(compute_node_alphas(tree) > ccp_alpha) if ccp_alpha else tree


def prune_by_paths(tree: Tree, paths: Sequence[str]) -> Tree:
    """Make a leaf of the node at each path, such as "LR": L is a left child and "" is the root.

    A path that continues past a leaf has no effect.
    """
    nodes = []
    for path in paths:
        node = 0
        for side in path:
            if tree.left[node] >= 0:
                node = int(tree.left[node]) + (side == "R")
        nodes.append(node)
    return tree.prune_nodes(nodes) if nodes else tree


def _list_pruning_steps(tree: Tree) -> list[_PruningStep]:
    """The steps in ascending order of alpha, from one bottom-up pass.

    Each node gets a heap of the steps that prune its own subtree. A descendant cannot be pruned
    after its ancestor, so the node's own step absorbs every step whose alpha is not lower.
    """
    left, gains = tree.left.tolist(), (tree.gain / tree.weight[0]).tolist()
    heaps: dict[int, list[_PruningStep]] = {}
    for node in np.flatnonzero(tree.left >= 0)[::-1].tolist():
        heap, smaller = heaps.pop(left[node], []), heaps.pop(left[node] + 1, [])
        if len(heap) < len(smaller):
            heap, smaller = smaller, heap
        for step in smaller:
            heapq.heappush(heap, step)
        cost_increase, n_splits = gains[node], 1
        while heap and -heap[0].negative_alpha >= cost_increase / n_splits * (1 - TIE_TOLERANCE):
            absorbed = heapq.heappop(heap)
            cost_increase += absorbed.cost_increase
            n_splits += absorbed.n_splits
        heapq.heappush(heap, _PruningStep(-cost_increase / n_splits, node, cost_increase, n_splits))
        heaps[node] = heap
    return sorted(heaps.get(0, []), reverse=True)


def _spread_alphas(tree: Tree, steps: list[_PruningStep]) -> Floats:
    """Each split's alpha: that of its own step, or else that of the ancestor that absorbed it."""
    alphas = np.where(tree.left < 0, 0, np.inf)
    alphas[[step.node for step in steps]] = [-step.negative_alpha for step in steps]
    return tree.compute_path_minimum(alphas)
