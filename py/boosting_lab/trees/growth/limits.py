"""The limits that depend on gains: `min_impurity_decrease` and `max_leaf_nodes`.

A node's best split does not depend on the order of growth. Trees are therefore grown level by
level as usual, and `apply_gain_limits` then selects the splits. `GainLimiter` only saves time, by
stopping the branches that cannot be selected.
"""

import heapq

import numpy as np

from boosting_lab.trees.criteria import Criterion
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.parameters import GrowthParameters
from boosting_lab.trees.tree import Tree
from boosting_lab.utils.arrays import Bools, Floats, sum_by_group

DECREASE_TOLERANCE = float(np.finfo(np.float64).eps)  # absolute, as in scikit-learn
GAIN_MARGIN = 1 + 1e-6  # `GainLimiter` sums in a different order from the finished tree


def apply_gain_limits(tree: Tree, parameters: GrowthParameters) -> Tree:
    """The part of `tree` that growth under the limits of `parameters` reaches."""
    is_allowed = tree.left >= 0
    if parameters.min_impurity_decrease:
        decreases = tree.gain / tree.weight[0] + DECREASE_TOLERANCE
        is_allowed &= decreases >= parameters.min_impurity_decrease
    if parameters.max_leaf_nodes is not None:
        is_allowed = _select_best_first(tree, is_allowed, parameters.max_leaf_nodes - 1)
    return tree.prune_nodes(np.flatnonzero(~is_allowed))


def _select_best_first(tree: Tree, is_allowed: Bools, max_splits: int) -> Bools:
    """Starting from the root, repeatedly split the leaf that has the largest gain."""
    is_selected = np.zeros(tree.n_nodes, dtype=bool)
    heap = [(-tree.gain.item(0), 0)] if is_allowed[0] else []
    while heap and max_splits:
        _, node = heapq.heappop(heap)
        is_selected[node], max_splits = True, max_splits - 1
        for child in (tree.left.item(node), tree.left.item(node) + 1):
            if is_allowed[child]:
                heapq.heappush(heap, (-tree.gain.item(child), child))
    return is_selected


class GainLimiter:
    """Follows the growth of one batch of trees, and closes the nodes that the limits exclude.

    A split's priority is the lowest impurity decrease on the path from the root to it. Best-first
    growth makes splits in descending order of priority.
    """

    def __init__(self, roots: Frontier, criterion: Criterion, parameters: GrowthParameters) -> None:
        self._criterion, self._parameters = criterion, parameters
        self._tree_weights = sum_by_group(roots.entry_nodes, roots.sample.weights.values, 0)
        # For each node of the latest level: its tree, and its parent's priority.
        self._node_trees = np.arange(roots.n_nodes)
        self._node_priorities: Floats = np.full(roots.n_nodes, np.inf)
        # For each tree, the highest priorities so far, in ascending order.
        self._top_priorities = [np.empty(0)] * roots.n_nodes

    def find_open_children(self, parents: Frontier, level: Frontier, first_id: int) -> Bools:
        """Whether each node of `level` may still be split. Call it once for each level.

        Args:
            parents: The nodes of the level above that were searched.
            level: Two nodes for each of them.
            first_id: A node with a lower id stands for a parent that found no split.
        """
        assert parents.source is not None
        parent_indices, is_split = parents.source[1], level.node_ids[::2] >= first_id
        trees, max_leaves = self._node_trees[parent_indices], self._parameters.max_leaf_nodes
        decreases = self._compute_gains(level) / self._tree_weights[trees] + DECREASE_TOLERANCE
        priorities = np.minimum(decreases, self._node_priorities[parent_indices])
        self._node_trees, self._node_priorities = trees.repeat(2), priorities.repeat(2)

        floors = np.full(len(self._tree_weights), float(self._parameters.min_impurity_decrease))
        if max_leaves is not None:
            for tree in np.unique(trees).tolist():
                known = [self._top_priorities[tree], priorities[is_split & (trees == tree)]]
                self._top_priorities[tree] = top = np.sort(np.concatenate(known))[1 - max_leaves :]
                if len(top) == max_leaves - 1:
                    floors[tree] = max(floors[tree], top[0])
            is_split = is_split & (level.depth < max_leaves - 1)
        return np.asarray(is_split & (priorities * GAIN_MARGIN >= floors[trees])).repeat(2)

    def _compute_gains(self, level: Frontier) -> Floats:
        """The gain of the split above each pair of nodes, from the original floats."""
        weights = level.sample.weights.values[level.entry_ids]
        channels = [weights, *(level.sample.targets[:, level.entry_ids] * weights)]
        sums = np.array([sum_by_group(level.entry_nodes, row, level.n_nodes) for row in channels])
        left, total = sums[:, ::2], sums[:, ::2] + sums[:, 1::2]
        return self._criterion.compute_gain(left[0], left[1:], total[0], total[1:])
