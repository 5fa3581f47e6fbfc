"""Growing trees one level at a time, many trees at once."""

from functools import cached_property

import numpy as np

from boosting_lab.trees.assembly import SplitRecord, assemble_trees
from boosting_lab.trees.criteria import Criterion, SecondOrder
from boosting_lab.trees.fast_paths import FastPaths
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.fixed_point import GAIN_TOLERANCE
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.growth.limits import GainLimiter, apply_gain_limits
from boosting_lab.trees.growth.rescaling import rescale_nodes
from boosting_lab.trees.growth.roots import RootInitializer
from boosting_lab.trees.growth.sample import Sample
from boosting_lab.trees.parameters import FitTarget, GrowthParameters
from boosting_lab.trees.pruning import prune_by_alpha
from boosting_lab.trees.splitting.dispatch import SplitDispatcher
from boosting_lab.trees.splitting.protocol import SplitEvaluator
from boosting_lab.trees.splitting.random_splitter import RandomSplitter
from boosting_lab.trees.splitting.reference import ReferenceSplitter
from boosting_lab.trees.splitting.split_info import NO_SPLIT, SplitInfo
from boosting_lab.trees.tree import FeatureDraw, Tree
from boosting_lab.utils.arrays import Bools, Ints, Keys, take_columns


def grow_levels(
    roots: Frontier,
    dispatcher: SplitDispatcher,
    parameters: GrowthParameters,
    limiter: GainLimiter | None,
) -> tuple[SplitRecord, Ints]:
    """CART, for all the nodes of a level at once.

    Returns:
        The splits, and the id of each entry's leaf, shape (n_entries,).
    """
    record, leaves = SplitRecord(roots.n_nodes), np.empty_like(roots.sample.flat_indices)
    level = frontier = roots
    node_ids, entry_nodes = roots.node_ids, roots.entry_nodes
    while record.depth != parameters.max_depth:
        if record.depth:
            level = frontier.create_next_level(node_ids, entry_nodes)

        # A node that is too small, or pure, is a leaf.
        is_splittable = _find_splittable_nodes(level, record.first_level_id, parameters)
        if limiter and record.depth:
            is_splittable &= limiter.find_open_children(frontier, level, record.first_level_id)
        if not len(splittable := is_splittable.nonzero()[0]):
            break
        select_nodes = (
            level.select_grouped_nodes if parameters.splitter == "random" else level.select_nodes
        )
        frontier, is_open = select_nodes(splittable)
        if is_open is not None:
            closed = (~is_open).nonzero()[0]
            leaves[level.entry_ids[closed]] = node_ids[entry_nodes[closed]]

        # Each other node takes its best split, if it has one, and its entries move to a child.
        frontier, splits = _find_splits(frontier, dispatcher)
        node_ids, entry_nodes = frontier.node_ids, frontier.entry_nodes
        if not np.count_nonzero(is_split := splits.proxy_gain >= 0):
            break
        node_ids = record.add_level(node_ids, splits, is_split)
        entry_nodes = entry_nodes + entry_nodes
        entry_nodes += splits.route_entries(dispatcher.matrix, frontier)

    representatives = roots.sample.representatives
    if frontier.entry_ids is roots.entry_ids and representatives is None:
        return record, take_columns(node_ids, entry_nodes)
    leaves[frontier.entry_ids] = take_columns(node_ids, entry_nodes)
    return record, leaves if representatives is None else take_columns(leaves, representatives)


def _find_splittable_nodes(level: Frontier, first_id: int, parameters: GrowthParameters) -> Bools:
    """The nodes that are large enough and not known to be pure. Ids below `first_id` are leaves."""
    min_size = max(parameters.min_samples_split, 2 * parameters.min_samples_leaf)
    is_splittable = level.node_sizes >= min_size
    is_splittable &= level.node_ids >= first_id
    layout = level.sample.layout
    if layout.is_exact:
        totals = layout.sum_by_group(level.entry_nodes, level.units, level.n_nodes)
        sums, weight, *_ = layout.unpack_units(totals)
        class_weight = sums[0] if len(sums) == 1 else sums.max(axis=0)
        is_splittable &= (class_weight > 0) & (class_weight < weight)
    return is_splittable


def _find_splits(frontier: Frontier, dispatcher: SplitDispatcher) -> tuple[Frontier, SplitInfo]:
    """The frontier, with finer units wherever the search needed them, and its splits."""
    splits = dispatcher.find_splits(frontier)
    if frontier.sample.layout.is_exact:
        return frontier, splits
    is_negligible = (splits.proxy_gain < GAIN_TOLERANCE) & (splits.proxy_gain >= 0)
    if np.count_nonzero(is_negligible):
        # A gain within rounding error of 0 means that the node is pure, or needs finer units.
        # The second-order criterion penalizes a split, so there it simply means no split.
        if not isinstance(dispatcher.evaluator.criterion, SecondOrder):
            frontier, is_rescaled = rescale_nodes(frontier, is_negligible)
            if len(rescaled := is_rescaled.nonzero()[0]):
                subset, entry_mask = frontier.select_nodes(rescaled)
                found = dispatcher.find_splits(subset, is_second_search=True)
                splits.assign_subset(rescaled, entry_mask, found)
            is_negligible &= ~is_rescaled
        splits.proxy_gain[is_negligible] = NO_SPLIT
    return frontier, splits


def _needs_pruning(criterion: Criterion, parameters: GrowthParameters) -> bool:
    has_gamma = isinstance(criterion, SecondOrder) and criterion.gamma > 0
    return has_gamma or parameters.has_gain_limits or parameters.ccp_alpha > 0


def _prune_tree(tree: Tree, criterion: Criterion, parameters: GrowthParameters) -> Tree:
    if parameters.has_gain_limits:
        tree = apply_gain_limits(tree, parameters)
    if isinstance(criterion, SecondOrder) and criterion.gamma:
        tree = tree.prune_by_gain(criterion.gamma)
    return prune_by_alpha(tree, parameters.ccp_alpha)


class TreeGrower:
    """Grows any number of trees on one feature matrix.

    Args:
        matrix: The encoded training features.
        use_fast_paths: False uses only the reference splitter, which gives the same trees.
    """

    def __init__(self, matrix: FeatureMatrix, use_fast_paths: bool = True) -> None:
        self.matrix = matrix
        self._root_initializer = RootInitializer(matrix.n_rows)
        self._fast_paths = FastPaths(matrix) if use_fast_paths else None

    def grow_trees(
        self, target: FitTarget, parameters: GrowthParameters, seeds: Keys | None = None
    ) -> list[Tree]:
        """Grow one tree for each seed, or for each row of a 2-D `targets` or `weights`.

        Args:
            target: What the trees are fitted to.
            parameters: The hyperparameters, which all the trees share.
            seeds: Shape (n_trees,). Required by `max_features` and by the random splitter.
        """
        trees, _, _ = self._grow_batch(target, parameters, seeds, needs_leaves=False)
        if _needs_pruning(target.criterion, parameters):
            return [_prune_tree(tree, target.criterion, parameters) for tree in trees]
        return trees

    def grow_and_apply(
        self, target: FitTarget, parameters: GrowthParameters, seeds: Keys | None = None
    ) -> tuple[list[Tree], list[Ints]]:
        """`grow_trees`, and each tree's leaf for each row, shape (n_rows,).

        A row that has zero weight in one tree must have zero weight in all. Unpruned regression
        trees get no `impurity`, which would add about 5% to a round of boosting.
        """
        X = self.matrix.X
        if _needs_pruning(target.criterion, parameters):  # pruning renumbers the leaves
            trees = self.grow_trees(target, parameters, seeds)
            return trees, [tree.apply(X) for tree in trees]
        trees, sample, leaves = self._grow_batch(target, parameters, seeds, needs_leaves=True)
        if len(trees) == 1 and len(leaves) == len(X):
            return trees, [leaves]
        if len(leaves) == len(trees) * len(X):
            return trees, list(leaves.reshape(len(trees), -1))
        all_leaves = np.empty((len(trees), len(X)), dtype=np.intp)
        all_leaves.ravel()[sample.flat_indices] = leaves
        absent_rows = (target.weights.reshape(-1, len(X))[0] == 0).nonzero()[0]
        for tree, tree_leaves in zip(trees, all_leaves, strict=True):
            tree_leaves[absent_rows] = tree.apply(X.take(absent_rows, axis=0))
        return trees, list(all_leaves)

    def complete_trees(self) -> None:
        """Compute the fields that small trees defer, so that no tree refers to the matrix."""
        if self._fast_paths:
            self._fast_paths.small_trees.complete_trees()

    @cached_property
    def _unbinned_matrix(self) -> FeatureMatrix:
        matrix = self.matrix
        if matrix.max_bins is None:
            return matrix
        return FeatureMatrix(matrix.X, matrix.is_categorical, None, matrix.is_present)

    def _grow_batch(
        self,
        target: FitTarget,
        parameters: GrowthParameters,
        seeds: Keys | None,
        needs_leaves: bool,
    ) -> tuple[list[Tree], Sample, Ints]:
        """The unpruned trees, their sample and, if `needs_leaves`, each entry's leaf index."""
        if parameters.splitter == "random" and seeds is None:
            raise ValueError('splitter="random" requires one seed for each tree; got seeds=None.')
        roots, criterion = self._root_initializer.create_roots(target, seeds, parameters)
        sample = roots.sample
        evaluator = SplitEvaluator(
            criterion,
            sample.layout,
            parameters.min_samples_leaf,
            parameters.min_weight_fraction_leaf,
        )
        if self._fast_paths and (
            result := self._fast_paths.small_trees.grow_tree(
                roots, evaluator, parameters, not needs_leaves
            )
        ):
            return [result[0]], sample, result[1]

        if self._fast_paths:
            roots = self._fast_paths.duplicate_rows.merge_entries(roots, parameters)
        dispatcher = self._create_dispatcher(evaluator, parameters)
        limiter = None
        if parameters.has_gain_limits:
            limiter = GainLimiter(roots, target.criterion, parameters)
        record, leaves = grow_levels(roots, dispatcher, parameters, limiter)
        trees, tree_node_ids = assemble_trees(
            record,
            sample,
            leaves,
            dispatcher.matrix,
            target.criterion,
            needs_variance=not needs_leaves,
        )
        if needs_leaves and len(trees) > 1:
            leaves = take_columns(tree_node_ids, leaves)
        if seeds is not None and parameters.max_features is not None:
            for tree, seed in zip(trees, seeds.tolist(), strict=True):
                tree.draw = FeatureDraw(seed, self.matrix.n_features, parameters.max_features)
        return trees, sample, leaves

    def _create_dispatcher(
        self, evaluator: SplitEvaluator, parameters: GrowthParameters
    ) -> SplitDispatcher:
        matrix, max_features = self.matrix, parameters.max_features
        if parameters.splitter == "random":  # its thresholds are not limited to bin edges
            matrix = self._unbinned_matrix
            return SplitDispatcher(matrix, evaluator, [], [RandomSplitter(matrix)], max_features)
        level_finders, finders = self._fast_paths.create_finders() if self._fast_paths else ([], [])
        finders.append(ReferenceSplitter(matrix))
        return SplitDispatcher(matrix, evaluator, level_finders, finders, max_features)
