"""Growing a complete binary tree, and then dropping the splits that have no gain."""

import numpy as np

from boosting_lab.trees.criteria import SecondOrder
from boosting_lab.trees.fast_paths.small_trees.complete_tree import CompleteTreeSearch
from boosting_lab.trees.fast_paths.small_trees.lazy_tree import TreeBatchBuilder
from boosting_lab.trees.fast_paths.small_trees.topology import Topology, build_topology
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.fixed_point import GAIN_TOLERANCE
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.parameters import GrowthParameters
from boosting_lab.trees.splitting.protocol import SplitEvaluator
from boosting_lab.trees.tree import Tree
from boosting_lab.utils.arrays import Array, Floats, Ints

MAX_SMALL_TREE_SIZE = 12_000  # rows x features
MAX_SMALL_TREE_DEPTH = 6
BINS_PER_LEVEL = 6000  # the calls saved at each level cost about as much as this many bins


class SmallTreeGrower:
    def __init__(self, matrix: FeatureMatrix) -> None:
        self._matrix = matrix
        self._max_depth = _choose_max_depth(matrix)
        self._searches: dict[tuple[int, int], CompleteTreeSearch] = {}
        self._builder: TreeBatchBuilder | None = None

    def grow_tree(
        self,
        root: Frontier,
        evaluator: SplitEvaluator,
        parameters: GrowthParameters,
        needs_variance: bool,
    ) -> tuple[Tree, Ints] | None:
        """The tree and each entry's leaf, or None if this path does not apply."""
        max_depth = parameters.max_depth
        if not (
            max_depth
            and max_depth <= self._max_depth
            and root.node_keys is None
            and root.n_nodes == 1
            and not parameters.has_size_limits
            and not isinstance(evaluator.criterion, SecondOrder)
        ):
            return None
        if (key := (len(root.units), max_depth)) not in self._searches:
            self._searches[key] = CompleteTreeSearch(self._matrix, *key)
        search = self._searches[key]
        bottom_nodes = search.split_all_nodes(_expand_units(root, self._matrix.n_rows), evaluator)
        min_gain = 0 if evaluator.layout.is_exact else GAIN_TOLERANCE
        topology = build_topology((search.proxy_gains > min_gain).tobytes())
        leaves = topology.bottom_leaves[root.take_by_row(bottom_nodes)]
        totals = root.sample.compute_leaf_totals(leaves, len(topology.depth))
        if topology.shallow_leaves and _has_impure_leaf(root, leaves, totals[-1], topology):
            return None  # it needs rescaling, or a split of zero gain
        if self._builder is None or self._builder.criterion is not evaluator.criterion:
            self.complete_trees()
            self._builder = TreeBatchBuilder(self._matrix, evaluator.criterion)
        left_bins, right_bins = search.get_split_bins(topology.split_nodes)
        totals = totals.dot(topology.ancestor_matrix)
        tree = self._builder.add_tree(topology, totals, left_bins, right_bins)
        tree.leaf_cost = root.sample.compute_leaf_costs(
            evaluator.criterion, leaves, totals, needs_variance
        )
        return tree, leaves

    def complete_trees(self) -> None:
        """Compute the deferred fields of all the trees grown so far."""
        if self._builder:
            self._builder.complete_trees()


def _choose_max_depth(matrix: FeatureMatrix) -> int:
    """The greatest depth at which a complete tree is faster than the grower; 0 if none is."""
    size, n_bins = matrix.codes.size, matrix.n_features * matrix.max_code_count
    if size > MAX_SMALL_TREE_SIZE or not matrix.is_all_plain:
        return 0
    depths = range(1, MAX_SMALL_TREE_DEPTH + 1)
    return sum((2**depth - 1) * n_bins <= depth * (BINS_PER_LEVEL + 2 * size) for depth in depths)


def _expand_units(root: Frontier, n_rows: int) -> Array:
    """The units by row, with zeros for a row that has no entry: shape (n_channels, n_rows)."""
    if root.is_full_table:
        return root.units
    units = np.zeros((len(root.units), n_rows), dtype=np.int64)
    for row_units, entry_units in zip(units, root.units, strict=True):
        row_units[root.entry_rows] = entry_units
    return units


def _has_impure_leaf(root: Frontier, leaves: Ints, counts: Floats, topology: Topology) -> bool:
    """Whether the targets differ within any leaf above the bottom level."""
    for leaf in topology.shallow_leaves:
        if counts[leaf] > 1:
            targets = root.sample.targets.compress(leaves == leaf, 1)
            if np.count_nonzero(targets != targets[:, :1]):
                return True
    return False
