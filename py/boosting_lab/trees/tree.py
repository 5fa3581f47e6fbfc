"""One fitted tree. Pickles name this module, both of its classes and their fields."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from boosting_lab.trees.nodes import Nodes
from boosting_lab.trees.predictor import TreePredictor
from boosting_lab.trees.random_draws import derive_child_keys, draw_features
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True)
class FeatureDraw:
    """The arguments needed to repeat a forest tree's feature draws."""

    seed: int
    n_features: int
    max_features: int


@dataclass(eq=False)
class Tree(Nodes):
    """A tree whose root is node 0. See `Nodes` for its arrays.

    Attributes:
        draw: Set if the tree's nodes drew their candidate features.
        leaf_cost: weight * impurity, shape (n_nodes,). Only the leaves' elements are meaningful.
            None in a version 1 pickle, for the second-order criterion, and in the regression trees
            of `TreeGrower.grow_and_apply`.
    """

    draw: FeatureDraw | None = None
    leaf_cost: Floats | None = None

    @property
    def n_leaves(self) -> int:
        return (self.n_nodes + 1) // 2

    @cached_property
    def parent(self) -> Ints:
        """Each node's parent; -1 at the root."""
        parent, splits = np.full(self.n_nodes, -1, dtype=np.intp), np.flatnonzero(self.left >= 0)
        parent[self.left[splits]] = parent[self.left[splits] + 1] = splits
        return parent

    @cached_property
    def impurity(self) -> Floats | None:
        """Each node's impurity, or None if there is no `leaf_cost`. 0 in a node without rows."""
        if (cost := self._compute_node_costs()) is None:
            return None
        return np.asarray(cost / np.where(self.weight > 0, self.weight, 1))

    def apply(self, X: Floats) -> Ints:
        """The leaf that each row of X, shape (n_rows, n_features), reaches: shape (n_rows,)."""
        leaves: Ints = TreePredictor([self]).apply(X)[0]
        return leaves

    def predict(self, X: Floats) -> Floats:
        """The value of each row's leaf, shape (n_rows, n_outputs)."""
        return self.value.take(self.apply(X), 0, None, "clip")

    def compute_path_minimum(self, values: Array) -> Array:
        """The minimum of `values`, shape (n_nodes,), over each node and its ancestors."""
        minimum = values.copy()
        for splits in self._list_splits_by_depth():
            for children in (self.left[splits], self.left[splits] + 1):
                minimum[children] = np.minimum(minimum[children], minimum[splits])
        return minimum

    def prune_nodes(self, nodes: Ints | list[int]) -> "Tree":
        """A copy in which `nodes` are leaves, and their descendants are removed."""
        is_split = self.left >= 0
        is_split[nodes] = False
        return self.keep_splits(self.compute_path_minimum(is_split))

    def prune_to_depth(self, max_depth: int) -> "Tree":
        """A copy without the nodes that are deeper than `max_depth`."""
        return self.keep_splits((self.feature >= 0) & (self.depth < max_depth))

    def prune_by_gain(self, min_gain: float) -> "Tree":
        """XGBoost's pruning: a split below `min_gain` stays only if a descendant reaches it."""
        is_split = self.feature >= 0
        is_kept = is_split & (self.gain >= min_gain)
        for _ in range(self.depth.max()):
            is_kept |= is_split & (is_kept[self.left] | is_kept[self.right])
        return self.keep_splits(is_kept)

    def get_drawn_features(self, node: int) -> Ints | None:
        """The features that a forest drew for `node`, or None if all were candidates."""
        if self.draw is None or self.draw.max_features >= self.draw.n_features:
            return None
        sides, child = [], node
        while child:
            parent = int(self.parent[child])
            sides.append(child - self.left[parent])
            child = parent
        key = np.array([self.draw.seed], dtype=np.uint64)
        for side in reversed(sides):
            key = derive_child_keys(key)[[side]]
        order = draw_features(key, self.draw.n_features, self.draw.n_features)[:, 0]
        # Drawing continues past max_features until a feature can split the node.
        n_drawn = max(self.draw.max_features, int(np.argmax(order == self.feature[node])) + 1)
        return np.sort(order[:n_drawn])

    def keep_splits(self, is_kept_split: Bools) -> "Tree":
        """A copy with only the marked splits, which must include all of their ancestors."""
        is_kept = np.zeros(self.n_nodes, dtype=bool)
        is_kept[0] = is_kept[self.left[is_kept_split]] = is_kept[self.right[is_kept_split]] = True
        masks = {field.name: is_kept for field in fields(Nodes)}
        masks["category_sets"] = is_kept_split[self.category_set_index >= 0]
        arrays = {name: getattr(self, name)[mask] for name, mask in masks.items()}
        cost = self._compute_node_costs()
        tree = Tree(**arrays, draw=self.draw, leaf_cost=None if cost is None else cost[is_kept])
        tree.left = (is_kept.cumsum(dtype=np.intp) - 1)[tree.left]
        is_leaf = ~is_kept_split[is_kept]
        tree.feature[is_leaf] = tree.left[is_leaf] = -1
        tree.threshold[is_leaf], tree.gain[is_leaf], tree.missing_left[is_leaf] = np.nan, 0, False
        return tree

    def _compute_node_costs(self) -> Floats | None:
        """weight * impurity for every node: a split's is its children's plus its gain."""
        if self.leaf_cost is None:
            return None
        cost = self.leaf_cost.copy()
        for splits in reversed(self._list_splits_by_depth()):
            cost[splits] = cost[self.left[splits]] + cost[self.left[splits] + 1] + self.gain[splits]
        return cost

    def _list_splits_by_depth(self) -> list[Ints]:
        splits = np.flatnonzero(self.left >= 0)
        splits = splits[self.depth[splits].argsort(kind="stable")]
        return np.split(splits, np.bincount(self.depth[splits]).cumsum()[:-1])
