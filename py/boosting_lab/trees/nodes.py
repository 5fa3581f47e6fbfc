"""Nodes as parallel arrays, and the rule that routes a row through them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boosting_lab.utils.arrays import Array, Bools, Floats, Ints, take_clipped


@dataclass(eq=False)
class Nodes:
    """Parents come before their children, and a right child directly after its left sibling.

    No other order within a level is guaranteed.
    Pickles store these fields by name. Each has shape (n_nodes,) unless stated.

    Attributes:
        feature: The split feature; -1 at a leaf.
        threshold: x <= threshold goes left; NaN at leaves and categorical splits.
        left: The left child; -1 at a leaf.
        missing_left: Whether NaN goes left, and with it any category that the node never saw.
        value: Class fractions, a mean or a gradient step, shape (n_nodes, n_outputs).
        weight: The sum of the sample weights.
        count: The number of distinct training rows.
        gain: The decrease in weight * impurity; 0 at a leaf.
        depth: 0 at a root.
        category_sets: 1 for left, 0 for right and -1 for a category that the node never saw,
            shape (n_categorical_splits, n_categories).
    """

    feature: Ints
    threshold: Floats
    left: Ints
    missing_left: Bools
    value: Floats
    weight: Floats
    count: Ints
    gain: Floats
    depth: Ints
    category_sets: Array

    @property
    def right(self) -> Ints:
        """The right child; -1 at a leaf."""
        return self.left + (self.left >= 0)

    @property
    def n_nodes(self) -> int:
        return len(self.left)

    @cached_property
    def category_set_index(self) -> Ints:
        """For each node, its row of `category_sets`, or -1 if it is not a categorical split."""
        is_categorical = np.isnan(self.threshold) & (self.feature >= 0)
        return np.asarray(is_categorical.cumsum(dtype=np.intp) * is_categorical - 1)

    def get_left_categories(self, node: int) -> Ints | None:
        """The categories seen at `node` that go left, or None if it is not a categorical split."""
        return self._get_categories(node, 1)

    def get_right_categories(self, node: int) -> Ints | None:
        """The categories seen at `node` that go right, or None if it is not a categorical split."""
        return self._get_categories(node, 0)

    def goes_left(self, nodes: Ints, values: Floats) -> Bools:
        """The negation of `goes_right`."""
        return ~self.goes_right(nodes, np.asarray(values))

    def goes_right(
        self, nodes: Ints, values: Floats, check_missing: bool = True, check_categories: bool = True
    ) -> Bools:
        """Whether each value goes to its node's right child. False at a leaf.

        Args:
            nodes: Node indices, which broadcast against `values`.
            values: Values of each node's split feature.
            check_missing: May be False if no value is NaN.
            check_categories: May be False if no node is a categorical split.
        """
        is_right: Bools = values > take_clipped(self.threshold, nodes)
        if check_missing:
            is_right |= np.isnan(values) & take_clipped(self._missing_right, nodes)
        if check_categories and len(self.category_sets):
            unknown = self.category_sets.shape[1]
            columns = np.where(values >= 0, np.minimum(values, unknown), unknown).astype(np.intp)
            table, offsets = self._category_right
            is_right |= take_clipped(table, take_clipped(offsets, nodes) + columns)
        return is_right

    def _get_categories(self, node: int, side: int) -> Ints | None:
        index = self.category_set_index[node]
        return None if index < 0 else np.flatnonzero(self.category_sets[index] == side)

    @cached_property
    def _missing_right(self) -> Bools:
        return ~self.missing_left & (self.feature >= 0)

    @cached_property
    def _category_right(self) -> tuple[Bools, Ints]:
        """A flat table with a last column for unknown values, and each node's offset in it."""
        sets = self.category_sets
        table = np.zeros((len(sets) + 1, sets.shape[1] + 1), dtype=bool)  # row 0: other nodes
        table[1:] = self._missing_right[self.category_set_index >= 0, None]
        table[1:, :-1] = np.where(sets < 0, table[1:, :-1], sets == 0)
        return table.ravel(), (self.category_set_index + 1) * table.shape[1]
