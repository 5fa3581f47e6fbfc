"""One round's trees in gradient boosting, and the values in their leaves."""

import numpy as np

from boosting_lab.ensembles.losses import Loss
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.trees import FitTarget, SecondOrder, SquaredError
from boosting_lab.utils.arrays import Floats, sum_by_group

MIN_HESSIAN = 1e-16  # so that a row predicted with certainty still has a weight
LOSS_TOLERANCE = 1 + 1e-12  # a loss has risen only if it grew by more than this factor
MAX_HALVINGS = 80
MAX_SCORE_CHANGE = 100  # in log odds; at 37, a float already rounds the probability to 1
SQUARED_ERROR = SquaredError()


class BoostingStep:
    """A tree for each channel of the residuals. A leaf starts at its rows' mean residual.

    Args:
        residuals: The negative gradient, shape (n_rows, n_channels).
        hessians: The same shape, or None for a loss that takes no Newton step.
        weights: The weights of this round's sample, shape (n_rows,).
    """

    def __init__(
        self, data: TrainingData, residuals: Floats, hessians: Floats | None, weights: Floats
    ) -> None:
        self.hessians, self.weights = hessians, weights
        self.is_subsampled = weights is not data.weights
        self.has_unit_weights = data.has_unit_weights and not self.is_subsampled
        if data.params.second_order:
            criterion = SecondOrder(data.params.reg_lambda, data.params.gamma)
            curvature = 1.0 if hessians is None else np.maximum(hessians.T, MIN_HESSIAN)
            weighted = weights if hessians is None else weights * curvature
            batch = FitTarget(residuals.T / curvature, weighted, criterion)
            pairs = zip(batch.targets, np.atleast_2d(weighted), strict=True)
            self.targets = tuple(FitTarget(*pair, criterion) for pair in pairs)
        elif residuals.shape[1] > 1:
            batch = FitTarget(residuals.T, weights, SQUARED_ERROR)
            self.targets = tuple(
                FitTarget(column, weights, SQUARED_ERROR) for column in residuals.T
            )
        else:
            batch = FitTarget(residuals[:, 0], weights, SQUARED_ERROR)
            self.targets = (batch,)
        self.trees, self.leaves = data.grow_and_apply(
            batch if len(self.targets) > 1 else self.targets[0]
        )

    def get_row_values(self) -> Floats:
        """The value of each row's leaf, shape (n_rows, n_channels)."""
        if len(self.trees) == 1:
            return self.trees[0].value.take(self.leaves[0], 0, None, "clip")
        pairs = zip(self.trees, self.leaves, strict=True)
        return np.array([tree.value[:, 0][leaves] for tree, leaves in pairs]).T

    def optimise_leaves(self, loss: Loss, score: Floats) -> None:
        """Newton's step, sum of residuals / sum of hessians, or else the loss's own line search."""
        for channel, (tree, leaves) in enumerate(zip(self.trees, self.leaves, strict=True)):
            if self.hessians is None:
                steps = loss.search_leaf_steps(score, self.weights, leaves, tree.n_nodes)
            elif isinstance(self.targets[0].criterion, SecondOrder):
                steps = None  # its leaves already hold Newton's step, damped by reg_lambda
            else:
                hessians = self.hessians[:, channel]
                weighted = hessians if self.has_unit_weights else hessians * self.weights
                mean_hessians = sum_by_group(leaves, weighted, tree.n_nodes) / tree.weight
                steps = tree.value[:, 0] / np.maximum(mean_hessians, MIN_HESSIAN)
                if len(self.trees) > 2:
                    steps *= 1 - 1 / len(self.trees)  # Friedman's factor for K classes
            if steps is not None:
                np.putmask(tree.value, tree.left < 0, steps)

    def halve_overshoots(self, loss: Loss, score: Floats, learning_rate: float) -> bool:
        """Halve leaf values until the step no longer raises the loss. Returns whether any was."""
        if len(self.trees) == 1 and loss.is_descent_guaranteed(learning_rate, self.trees[0].value):
            return False
        halved = False
        if self.is_subsampled and self.hessians is not None:
            halved = self._limit_score_change(learning_rate)
        baseline = loss.compute_row_losses(score) * LOSS_TOLERANCE
        for channel, (tree, leaves) in enumerate(zip(self.trees, self.leaves, strict=True)):
            for _ in range(MAX_HALVINGS):
                if loss.is_descent_guaranteed(learning_rate, tree.value):
                    break
                new_score = score.copy()
                new_score[:, channel] += learning_rate * tree.value[leaves, 0]
                increases = self.weights * (loss.compute_row_losses(new_score) - baseline)
                overshoots = sum_by_group(leaves, increases, tree.n_nodes) > 0
                if not overshoots.any():
                    break
                tree.value[overshoots] /= 2
                halved = True
        # Steps that each lower the loss alone can still overshoot together.
        for _ in range(MAX_HALVINGS if len(self.trees) > 1 else 0):
            new_losses = loss.compute_row_losses(score + learning_rate * self.get_row_values())
            if (self.weights * (new_losses - baseline)).sum() <= 0:
                break
            for tree in self.trees:
                tree.value[tree.left < 0] /= 2
            halved = True
        return halved

    def _limit_score_change(self, learning_rate: float) -> bool:
        """Halve each step to at most MAX_SCORE_CHANGE. Returns whether any leaf's was longer.

        A leaf of confidently wrong rows has a hessian near 0, and so a very long step. Rows outside
        the sample then become wrong enough to need a longer one, and the fit diverges.
        """
        halved = False
        for tree in self.trees:
            excess = np.maximum(learning_rate * abs(tree.value) / MAX_SCORE_CHANGE, 1)
            halved |= bool((excess[tree.left < 0] > 1).any())
            tree.value /= 2 ** np.ceil(np.log2(excess))
        return halved
