"""Converting the grower's level-by-level record of splits into trees."""

from itertools import pairwise
from typing import Any

import numpy as np

from boosting_lab.trees.criteria import Criterion
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.sample import Sample
from boosting_lab.trees.nodes import Nodes
from boosting_lab.trees.splitting.split_info import UNSEEN, SplitInfo
from boosting_lab.trees.tree import Tree
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints, take_columns

_NO_SPLITS = np.empty((4, 0), dtype=np.intp)


class SplitRecord:
    """The splits of a batch of trees. Node ids count the roots, then their children, and so on.

    Attributes:
        first_level_id: The lowest id in the deepest level.
        levels: For each level, the ids, features, left codes and right codes of its splits, shape
            (4, n_splits).
        missing_left, category_sides, thresholds: The ids of splits, with that field of `SplitInfo`.
    """

    def __init__(self, n_trees: int) -> None:
        self.n_trees, self.n_nodes, self.depth, self.first_level_id = n_trees, n_trees, 0, 0
        self.levels: list[Ints] = []
        self.missing_left: list[tuple[Ints, Array]] = []
        self.category_sides: list[tuple[Ints, Array]] = []
        self.thresholds: list[tuple[Ints, Array]] = []

    def add_level(self, node_ids: Ints, splits: SplitInfo, is_split: Bools) -> Ints:
        """Record the splits of the nodes marked in `is_split`.

        Returns:
            The ids of each node's two children, shape (2 * n_nodes,). A node that is not split has
            its own id in place of both.
        """
        nodes = is_split.nonzero()[0]
        table = np.array([node_ids, splits.feature, splits.left_code, splits.right_code], np.intp)
        self.first_level_id, self.n_nodes = self.n_nodes, self.n_nodes + 2 * len(nodes)
        child_ids = np.arange(self.first_level_id, self.n_nodes)
        if len(nodes) < len(node_ids):
            new_ids, child_ids, table = child_ids, node_ids.repeat(2), take_columns(table, nodes)
            child_ids[is_split.repeat(2)] = new_ids
        self.depth += 1
        self.levels.append(table)
        for recorded, values in (
            (self.missing_left, splits.missing_left),
            (self.category_sides, splits.category_sides),
            (self.thresholds, splits.threshold),
        ):
            if values is not None:
                recorded.append((table[0], values[nodes]))
        return child_ids

    def fill_internal_totals(self, totals: Floats) -> None:
        """In `totals`, shape (k, n_nodes), set each split's column to the sum of its children's."""
        end = self.n_nodes
        for level in reversed(self.levels):
            parents, start = level[0], end - 2 * level.shape[1]
            child_sums = totals[:, start:end:2] + totals[:, start + 1 : end : 2]
            for row, values in zip(totals, child_sums, strict=True):
                row[parents] = values
            end = start

    def compute_node_trees(self) -> Array:
        """The tree of each node, shape (n_nodes,)."""
        trees, first_id = [np.arange(self.n_trees, dtype=np.min_scalar_type(self.n_trees))], 0
        for level in self.levels:
            trees.append(take_columns(trees[-1], level[0] - first_id).repeat(2))
            first_id += len(trees[-2])
        return np.concatenate(trees)


def assemble_trees(
    record: SplitRecord,
    sample: Sample,
    leaves: Ints,
    matrix: FeatureMatrix,
    criterion: Criterion,
    needs_variance: bool,
) -> tuple[list[Tree], Ints]:
    """The trees, and for each id of `record`, that node's index in its own tree.

    Args:
        leaves: The id of each entry's leaf, shape (n_entries,).
        needs_variance: See `Sample.compute_leaf_costs`.
    """
    n_trees, n_nodes = record.n_trees, record.n_nodes
    totals = sample.compute_leaf_totals(leaves, n_nodes)
    record.fill_internal_totals(totals)
    leaf_costs = sample.compute_leaf_costs(criterion, leaves, totals, needs_variance)
    parents, *split_codes = np.concatenate(record.levels or [_NO_SPLITS], axis=1)
    depths = np.arange(record.depth + 1, dtype=np.int16 if record.depth < 2**14 else np.intp)
    depths = depths.repeat([n_trees, *(2 * level.shape[1] for level in record.levels)])

    # Ids go level by level. From here on, nodes are at positions that go tree by tree.
    positions = tree_node_ids = np.arange(n_nodes)
    if n_trees > 1:
        node_trees = record.compute_node_trees()
        order = node_trees.argsort(kind="stable")
        positions = np.empty_like(order)
        positions[order] = tree_node_ids
        tree_node_ids = positions - take_columns(positions[:n_trees], node_trees)
        totals, depths = take_columns(totals, order), take_columns(depths, order)
        parents = take_columns(positions, parents)
        leaf_costs = None if leaf_costs is None else take_columns(leaf_costs, order)

    left_children = positions[n_trees::2].copy()
    fields = compute_split_fields(matrix, criterion, totals, parents, left_children, *split_codes)
    fields["value"], fields["weight"] = compute_node_values(criterion, totals), totals[-2].copy()
    fields["depth"], fields["left"] = depths, np.full(n_nodes, -1, dtype=np.intp)
    fields["left"][parents] = tree_node_ids[n_trees::2]
    for ids, thresholds in record.thresholds:
        fields["threshold"][positions[ids]] = thresholds
    for ids, sides in record.missing_left:
        fields["missing_left"][positions[ids[sides != UNSEEN]]] = sides[sides != UNSEEN]
    categorical_splits, sets = _collect_category_sets(record, positions, matrix, fields)

    if n_trees == 1:
        return [Tree(**fields, category_sets=sets, leaf_cost=leaf_costs)], tree_node_ids
    bounds = [*positions[:n_trees].tolist(), n_nodes]
    set_bounds = categorical_splits.searchsorted(bounds).tolist()
    slices = list(map(slice, bounds, bounds[1:]))
    parts = {name: [array[each] for each in slices] for name, array in fields.items()}
    parts["category_sets"] = [sets[start:end] for start, end in pairwise(set_bounds)]
    trees = list(map(Tree, *(parts[name] for name in Nodes.__dataclass_fields__)))
    if leaf_costs is not None:
        for tree, nodes in zip(trees, slices, strict=True):
            tree.leaf_cost = leaf_costs[nodes]
    return trees, tree_node_ids


def compute_node_values(criterion: Criterion, totals: Floats) -> Floats:
    """`Tree.value`, from totals of shape (n_outputs + 2, n_nodes)."""
    return np.ascontiguousarray(criterion.compute_value(totals[-2], totals[:-2]).T)


def compute_split_fields(
    matrix: FeatureMatrix,
    criterion: Criterion,
    totals: Floats,
    parents: Ints,
    left_children: Ints,
    features: Ints,
    left_codes: Ints,
    right_codes: Ints,
) -> dict[str, Any]:
    """The `Tree` fields feature, threshold, missing_left, count and gain.

    `totals` has shape (n_outputs + 2, n_nodes), and the arguments after it shape (n_splits,).
    """

    def scatter_to_nodes(values: Array, leaf_value: float) -> Array:
        field = np.empty(totals.shape[1], values.dtype)
        field.fill(leaf_value)
        field[parents] = values
        return field

    left, total = take_columns(totals[:-1], left_children), take_columns(totals[:-1], parents)
    thresholds = matrix.compute_thresholds(features, left_codes, right_codes)
    is_left_heavier = left[-1] > take_columns(totals[-2], left_children + 1)
    gains = criterion.compute_gain(left[-1], left[:-1], total[-1], total[:-1])
    return {
        "feature": scatter_to_nodes(features, -1),
        "threshold": scatter_to_nodes(thresholds, np.nan),
        "missing_left": scatter_to_nodes(is_left_heavier, False),  # unless the node saw any
        "count": totals[-1].astype(np.int32),
        "gain": scatter_to_nodes(gains, 0),
    }


def _collect_category_sets(
    record: SplitRecord, positions: Ints, matrix: FeatureMatrix, fields: dict[str, Array]
) -> tuple[Ints, Array]:
    """The positions of the categorical splits, and their sets. Updates those nodes in `fields`."""
    if not record.category_sides:
        return _NO_SPLITS[0], np.empty((0, matrix.n_category_codes), dtype=np.int8)
    ids, sets = (np.concatenate(parts) for parts in zip(*record.category_sides, strict=True))
    nodes = positions[ids]
    selected = matrix.is_categorical[fields["feature"][nodes]].nonzero()[0]
    selected = selected[nodes[selected].argsort(kind="stable")]
    nodes, sets = nodes[selected], sets.take(selected, axis=0)
    missing_cells = np.arange(len(nodes)), matrix.missing_codes[fields["feature"][nodes]]
    has_missing = sets[missing_cells] != UNSEEN
    fields["missing_left"][nodes[has_missing]] = sets[missing_cells][has_missing]
    sets[missing_cells] = UNSEEN
    fields["threshold"][nodes] = np.nan
    return nodes, sets
