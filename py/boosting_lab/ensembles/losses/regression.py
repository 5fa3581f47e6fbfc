"""Losses for regression."""

import numpy as np

from boosting_lab.ensembles.hyperparameters import Hyperparameters
from boosting_lab.ensembles.links import safe_exp
from boosting_lab.ensembles.losses.protocol import Loss, LossFormulas, register_loss
from boosting_lab.ensembles.quantiles import compute_group_quantiles, compute_quantile
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Array, Floats, Ints


class RegressionLoss(Loss):
    def __init__(self, y: Array, weights: Floats, n_classes: int, params: Hyperparameters) -> None:
        self.y, self.weights, self.quantile = y[:, None], weights, params.quantile


@register_loss
class SquaredLoss(RegressionLoss):
    """(y - F)² / 2."""

    name, sklearn_name, label = "squared", "squared_error", "Squared"
    description = "Predicts the mean."
    formulas = LossFormulas(initial_score="mean(y)", residual="y - F")
    train_score_scale = 2.0

    def compute_initial_score(self) -> Floats:
        offset = self.y[self.weights.argmax()]  # makes the mean of equal values exact
        mean: Floats = offset + np.average(self.y[:, 0] - offset, weights=self.weights)
        return mean

    def compute_derivatives(self, score: Floats) -> tuple[Floats, None]:
        return self.y - score, None

    def compute_row_losses(self, score: Floats) -> Floats:
        losses: Floats = (self.y - score)[..., 0] ** 2 / 2
        return losses

    def is_descent_guaranteed(self, learning_rate: float, steps: Floats) -> bool:
        return learning_rate <= 1


@register_loss
class AbsoluteLoss(RegressionLoss):
    """|y - F|."""

    name, sklearn_name, label = "absolute", "absolute_error", "Absolute"
    description = "Predicts the median: only the sign of an error counts."
    formulas = LossFormulas("median(y)", residual="sign(y - F)", line_search="median(y - F)")
    has_two_valued_residuals = True

    def compute_initial_score(self) -> Floats:
        lower = compute_quantile(self.y[:, 0], self.weights, 0.5)
        upper = -compute_quantile(-self.y[:, 0], self.weights, 0.5)
        return np.array([lower / 2 + upper / 2])

    def compute_derivatives(self, score: Floats) -> tuple[Floats, None]:
        return (self.y >= score) * 2.0 - 1, None

    def compute_row_losses(self, score: Floats) -> Floats:
        losses: Floats = abs(self.y - score)[..., 0]
        return losses

    def search_leaf_steps(
        self, score: Floats, weights: Floats, leaves: Ints, node_count: int
    ) -> Floats:
        return compute_group_quantiles((self.y - score)[:, 0], weights, leaves, node_count, 0.5)


@register_loss
class HuberLoss(AbsoluteLoss):
    """Squared for errors up to delta and absolute beyond. Each round sets delta again."""

    name, sklearn_name, label = "huber", "huber", "Huber"
    description = "Clips each error at δ, a quantile of the absolute errors."
    formulas = LossFormulas(
        "median(y)", "clip(y - F, -δ, δ)", line_search="m + Σ(clip(y - F - m, -δ, δ)) / n"
    )
    has_two_valued_residuals = False
    uses_quantile = True
    delta = np.inf

    def compute_derivatives(self, score: Floats) -> tuple[Floats, None]:
        errors = self.y - score
        self.delta = compute_quantile(abs(errors[:, 0]), self.weights, self.quantile)
        return errors.clip(-self.delta, self.delta), None

    def compute_row_losses(self, score: Floats) -> Floats:
        absolute_errors = super().compute_row_losses(score)
        clipped = np.minimum(absolute_errors, self.delta)
        losses: Floats = clipped * (absolute_errors - clipped / 2)
        return losses

    def search_leaf_steps(
        self, score: Floats, weights: Floats, leaves: Ints, node_count: int
    ) -> Floats:
        # Friedman's step: from the leaf's median, by the mean of the clipped deviations.
        medians = super().search_leaf_steps(score, weights, leaves, node_count)
        deviations = ((self.y - score)[:, 0] - medians[leaves]).clip(-self.delta, self.delta)
        totals = np.maximum(np.bincount(leaves, weights, node_count), 1e-300)
        steps: Floats = medians + np.bincount(leaves, weights * deviations, node_count) / totals
        return steps

    def get_constants(self) -> dict[str, float]:
        return {"δ": self.delta}


@register_loss
class QuantileLoss(RegressionLoss):
    """The pinball loss: q (y - F) where y is above F, and (1 - q) (F - y) where it is below."""

    name, sklearn_name, label = "quantile", "quantile", "Quantile"
    description = "Predicts the value that a fraction q of the targets lie below."
    formulas = LossFormulas(
        "quantile(y, q)", "q - (1 - sign(y - F)) / 2", line_search="quantile(y - F, q)"
    )
    has_two_valued_residuals = True
    uses_quantile = validates_on_itself = True

    def compute_initial_score(self) -> Floats:
        y, weights = self.y[self.weights > 0, 0], self.weights[self.weights > 0]
        if np.ptp(weights):
            return np.array([compute_quantile(y, weights, self.quantile)])
        return np.array([np.quantile(y, self.quantile)])  # interpolated, as in scikit-learn

    def compute_derivatives(self, score: Floats) -> tuple[Floats, None]:
        return self.quantile - (self.y < score).astype(np.float64), None

    def compute_row_losses(self, score: Floats) -> Floats:
        errors = (self.y - score)[..., 0]
        losses: Floats = errors * (self.quantile - (errors < 0))
        return losses

    def search_leaf_steps(
        self, score: Floats, weights: Floats, leaves: Ints, node_count: int
    ) -> Floats:
        errors = (self.y - score)[:, 0]
        return compute_group_quantiles(errors, weights, leaves, node_count, self.quantile)

    def get_constants(self) -> dict[str, float]:
        return {"q": self.quantile}


@register_loss
class PoissonLoss(RegressionLoss):
    """exp(F) - y F: the negative log-likelihood of a count y with mean exp(F)."""

    name, sklearn_name, label = "poisson", "poisson", "Poisson"
    description = "For counts: the score F is the logarithm of the predicted mean."
    formulas = LossFormulas("ln(mean(y))", residual="y - exp(F)", hessian="exp(F)")
    log_link = validates_on_itself = True

    def compute_initial_score(self) -> Floats:
        mean = np.average(self.y[:, 0], weights=self.weights)
        if self.y.min() < 0 or not mean:
            raise InputError(
                "The Poisson loss needs targets of at least 0, and not all 0; got values from "
                f"{self.y.min():g} to {self.y.max():g}."
            )
        return np.array([np.log(mean)])

    def compute_derivatives(self, score: Floats) -> tuple[Floats, Floats]:
        means = safe_exp(score)
        return self.y - means, means

    def compute_row_losses(self, score: Floats) -> Floats:
        # Half the deviance: with its constant terms, the loss is never negative.
        constants = self.y * (np.log(np.maximum(self.y, 1e-300)) - 1)
        losses: Floats = (safe_exp(score) - self.y * score + constants)[..., 0]
        return losses
