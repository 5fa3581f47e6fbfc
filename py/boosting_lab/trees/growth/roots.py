"""Creating the roots of a batch of trees, with their weights and targets in units."""

from dataclasses import replace

import numpy as np

from boosting_lab.trees.criteria import Criterion, Gini, SecondOrder
from boosting_lab.trees.growth.fixed_point import (
    MAX_TREE_UNITS,
    normalize_targets,
    quantize_weights,
)
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.growth.sample import Sample
from boosting_lab.trees.parameters import FitTarget, GrowthParameters
from boosting_lab.utils.arrays import (
    Array,
    Floats,
    Ints,
    Keys,
    compute_sizes,
    find_max,
    sum_by_group,
    take_columns,
)


class RootInitializer:
    """Boosting often repeats its weights or its rows, so the arrays derived from them are kept."""

    def __init__(self, n_rows: int) -> None:
        self._n_rows = n_rows
        self._last_weights: Floats | None = None
        self._flat_indices: Ints = np.empty(0, dtype=np.intp)
        self._tree_sizes: Ints = np.empty(0, dtype=np.intp)

    def create_roots(
        self, target: FitTarget, seeds: Keys | None, parameters: GrowthParameters
    ) -> tuple[Frontier, Criterion]:
        """The roots, and the criterion on the scale of their units.

        Args:
            target: The targets and weights of one tree or of each tree.
            seeds: One for each tree, or None.
            parameters: Their limits on leaf sizes determine which channels the units need.
        """
        criterion, n_trees = target.criterion, 1 if seeds is None else len(seeds)
        n_trees = max(n_trees, max(target.targets.size, target.weights.size) // self._n_rows)
        if target.weights is not self._last_weights or n_trees != len(self._tree_sizes):
            self._set_weights(target.weights, n_trees)
        weights = self._weights
        is_full_table = n_trees == 1 and len(self._entry_rows) == self._n_rows

        outputs = criterion.encode_targets(target.targets)
        targets = outputs if is_full_table else self._take_entries(outputs)
        layout = weights.choose_layout(
            len(outputs),
            isinstance(criterion, Gini),
            parameters.min_samples_leaf > 1,
            parameters.min_weight_fraction_leaf > 0,
        )
        if isinstance(criterion, Gini):
            sums = targets * weights.units
        elif isinstance(criterion, SecondOrder):  # with reg_lambda, the targets cannot be shifted
            products = targets * weights.values
            sums = np.rint(products / (abs(products).sum() or 1.0) * layout.tree_units)
            criterion = replace(criterion, reg_lambda=criterion.reg_lambda / weights.unit_weight)
        else:  # normalized over all rows, so that no tree depends on the others in its batch
            normalized = normalize_targets(outputs)
            normalized = normalized if is_full_table else self._take_entries(normalized)
            sums = weights.quantize_products(normalized, layout.tree_units)

        roots = Frontier(
            Sample(self._flat_indices, targets, weights, layout),
            0,
            self._tree_ids,
            seeds,
            self._tree_sizes,
            self._entry_trees,
            self._entry_rows,
            self._entry_ids,
            layout.pack_units(
                sums, weights.units, self._compute_fractions() if layout.has_fraction else None
            ),
            is_full_table,
        )
        return roots, criterion

    def _set_weights(self, weights: Floats, n_trees: int) -> None:
        table = weights.reshape(-1, self._n_rows)
        if len(table) < n_trees:
            table = table.repeat(n_trees, axis=0)
        values = table.ravel()
        is_same_batch_size = n_trees == len(self._tree_sizes)
        n_entries = len(self._flat_indices)
        if not (is_same_batch_size and n_entries == len(values) == np.count_nonzero(values > 0)):
            flat_indices = (values > 0).nonzero()[0]
            values = values[flat_indices]
            if not (is_same_batch_size and np.array_equal(flat_indices, self._flat_indices)):
                self._set_entries(flat_indices, n_trees)
        self._last_weights = weights
        self._weights = quantize_weights(values, find_max(np.add.reduce(table, 1)))

    def _set_entries(self, flat_indices: Ints, n_trees: int) -> None:
        self._flat_indices, self._entry_ids = flat_indices, np.arange(len(flat_indices))
        self._tree_ids, self._entry_trees = np.arange(n_trees), flat_indices // self._n_rows
        self._entry_rows = flat_indices
        if n_trees > 1:
            self._entry_rows = flat_indices - self._entry_trees * self._n_rows
        tree_starts = self._entry_trees.searchsorted(self._tree_ids)
        self._tree_sizes = compute_sizes(tree_starts, len(flat_indices))

    def _compute_fractions(self) -> Array:
        """The fraction channel. It is rounded up, so that a leaf exactly at the limit passes."""
        weights, trees = self._weights.values, self._entry_trees
        fractions = weights / sum_by_group(trees, weights, 0)[trees]
        return np.asarray(np.floor(fractions * MAX_TREE_UNITS) + 1, dtype=np.int64)

    def _take_entries(self, outputs: Floats) -> Floats:
        """Convert shape (n_outputs, [n_trees,] n_rows) to (n_outputs, n_entries)."""
        if outputs.ndim == 2:
            return take_columns(outputs, self._entry_rows)
        return take_columns(outputs.reshape(len(outputs), -1), self._flat_indices)
