"""The errors along a tree's cost-complexity path, and the choice of alpha by cross-validation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from boosting_lab.ensembles import Fit, Problem, Recipe, Round
from boosting_lab.ensembles.metrics import compute_row_errors
from boosting_lab.model_selection.folds import Fold, select_rows
from boosting_lab.model_selection.selection import TIE_TOLERANCE, summarize_scores
from boosting_lab.trees import Tree
from boosting_lab.trees.pruning import compute_node_alphas
from boosting_lab.utils.arrays import Array, Floats, Ints

MIN_ALPHA_RATIO = 1e-4  # of an interval's ends, since one that starts at 0 has no geometric mean


@dataclass(frozen=True)
class CrossValidation:
    """Arrays have an element for each subtree.

    Attributes:
        errors: The mean over the folds.
        standard_errors: The folds' sample standard deviation, over the square root of their count.
        best_index: The smallest subtree with the lowest error.
        one_se_index: The smallest subtree whose error is within one standard error of that.
    """

    errors: Floats
    standard_errors: Floats
    best_index: int
    one_se_index: int


class PrunableTree:
    """The recipe's tree before any pruning.

    Attributes:
        node_alphas: A node is a split at any alpha below its element, shape (n_nodes,).
    """

    def __init__(self, problem: Problem, recipe: Recipe) -> None:
        self.round: Round = next(Fit(problem, replace(recipe, ccp_alpha=0.0, pruned_paths=())))
        (tree,) = self.round.member.learners
        assert isinstance(tree, Tree)
        self.tree, self.n_classes = tree, problem.n_classes
        # An alpha of exactly 0 keeps even the splits that gain nothing.
        min_alphas = np.where(tree.left >= 0, np.finfo(np.float64).tiny, 0)
        self.node_alphas: Floats = np.maximum(compute_node_alphas(tree), min_alphas)

    def list_alphas(self) -> Floats:
        """One alpha for each subtree on the path, ascending from 0 for the whole tree.

        Each is near the geometric mean of the interval that selects its subtree, as in Breiman and
        others (1984), so rounding in another implementation cannot select a different one.
        """
        limits = np.unique(self.node_alphas[self.tree.left >= 0]).tolist()
        intervals = pairwise([*limits, *(2 * limit for limit in limits[-1:])])
        alphas = (
            _round_within(low, high) for low, high in intervals if high > low * (1 + TIE_TOLERANCE)
        )
        return np.array([0.0, *alphas])

    def count_leaves(self, alphas: Floats) -> Ints:
        return self._sum_over_leaves(np.ones(self.tree.n_nodes), alphas).astype(np.intp)

    def sum_node_errors(self, X: Floats, y: Array) -> Floats:
        """Each node's misclassified count or squared error, if it were a leaf: (n_nodes,)."""
        tree = self.tree
        totals, nodes = np.zeros(tree.n_nodes), tree.apply(X)
        while len(nodes):  # from the leaves up to the root
            errors = compute_row_errors(tree.value[nodes], y, self.n_classes)
            totals += np.bincount(nodes, errors, tree.n_nodes)
            nodes, y = tree.parent[nodes[nodes > 0]], y[nodes > 0]
        return totals

    def compute_errors(self, X: Floats, y: Array, alphas: Floats) -> Floats:
        """The error rate or MSE after pruning at each alpha. NaN if there are no rows."""
        totals = self._sum_over_leaves(self.sum_node_errors(X, y), alphas)
        return np.asarray(np.maximum(totals, 0) / (len(y) or np.nan))

    def _sum_over_leaves(self, node_values: Floats, alphas: Floats) -> Floats:
        """For each alpha: the sum for the whole tree, plus the change from each pruned split."""
        left = self.tree.left
        splits = np.flatnonzero(left >= 0)
        splits = splits[self.node_alphas[splits].argsort(kind="stable")]
        changes = node_values[splits] - node_values[left[splits]] - node_values[left[splits] + 1]
        totals = np.cumsum([node_values[left < 0].sum(), *changes])
        return totals[self.node_alphas[splits].searchsorted(alphas, side="right")]


def iterate_fold_errors(
    problem: Problem, recipe: Recipe, folds: Sequence[Fold], alphas: Floats
) -> Iterator[Floats]:
    """For each fold, grow a tree and yield its validation error at each alpha."""
    for fold in folds:
        prunable = PrunableTree(select_rows(problem, fold.train_indices), recipe)
        rows = fold.validation_indices
        yield prunable.compute_errors(problem.X[rows], problem.y[rows], alphas)


def summarize_folds(fold_errors: Sequence[Floats]) -> CrossValidation:
    """Apply the one-standard-error rule to two or more folds, in ascending order of alpha."""
    errors = np.transpose(fold_errors)
    summary = summarize_scores(errors, False, simplicity_order=range(len(errors))[::-1])
    return CrossValidation(
        summary.means, summary.standard_errors, summary.best_index, summary.one_se_index
    )


def _round_within(low: float, high: float) -> float:
    """The geometric mean, with the fewest digits that keep it in the interval's middle half."""
    low = max(low, high * MIN_ALPHA_RATIO)
    mean, max_ratio = math.sqrt(low) * math.sqrt(high), (high / low) ** 0.25
    candidates = (float(f"{mean:.{digit_count}g}") for digit_count in range(2, 18))
    return next(alpha for alpha in candidates if 1 / max_ratio <= alpha / mean <= max_ratio)
