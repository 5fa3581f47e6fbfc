"""Losses for classification. Two classes share one score, the log odds of the second."""

import math

import numpy as np

from boosting_lab.ensembles.hyperparameters import Hyperparameters
from boosting_lab.ensembles.links import safe_exp, sigmoid, softmax
from boosting_lab.ensembles.losses.protocol import Loss, LossFormulas, register_loss
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Array, Floats, find_max

MIN_CLASS_PRIOR = float(np.finfo(np.float64).eps)  # the initial probability of an absent class
_ONE = np.array(1.0)  # numpy converts a Python number again on every call


class ClassificationLoss(Loss):
    for_classification = True

    def __init__(self, y: Array, weights: Floats, n_classes: int, params: Hyperparameters) -> None:
        self.is_binary = n_classes == 2
        self.y = (y[:, None] == np.arange(self.is_binary, n_classes)).astype(np.float64)
        self.weights = weights
        self.priors = np.bincount(y, weights, n_classes) / weights.sum()

    def compute_initial_score(self) -> Floats:
        logs = np.log(np.maximum(self.priors, MIN_CLASS_PRIOR))
        score: Floats = logs[1:] - logs[0] if self.is_binary else logs - logs.mean()
        return score


@register_loss
class LogLoss(ClassificationLoss):
    """-ln(p), where p is the predicted probability of the row's class."""

    name, sklearn_name, label = "log", "log_loss", "Log loss"
    description = "The negative log-likelihood, as in logistic regression."
    formulas = LossFormulas("ln(n_yes / n_no)", residual="y - p", hessian="p * (1 - p)")

    def __init__(self, y: Array, weights: Floats, n_classes: int, params: Hyperparameters) -> None:
        super().__init__(y, weights, n_classes, params)
        self.train_score_scale = 2.0 if self.is_binary else 1.0

    def compute_derivatives(self, score: Floats) -> tuple[Floats, Floats]:
        p = sigmoid(score) if self.is_binary else softmax(score)
        return self.y - p, p * (_ONE - p)

    def compute_row_losses(self, score: Floats) -> Floats:
        if self.is_binary:
            # logaddexp(0, z), which numpy computes several times more slowly.
            z = (score * (1 - 2 * self.y))[..., 0]
            return np.asarray(np.maximum(z, 0) + np.log1p(np.exp(-abs(z))))
        shifted = score - score.max(axis=-1, keepdims=True)
        return np.asarray(np.log(np.exp(shifted).sum(axis=-1)) - (shifted * self.y).sum(axis=-1))

    def is_descent_guaranteed(self, learning_rate: float, steps: Floats) -> bool:
        # Over a move t, a row's hessian grows at most exp(t) times. A fraction of Newton's step,
        # or any shorter one, therefore lowers the loss while learning_rate * exp(t) < 2.
        return learning_rate * find_max(abs(steps)) < math.log(2 / learning_rate)


@register_loss
class ExponentialLoss(ClassificationLoss):
    """exp(-s F / 2), where s is +1 for the second class and -1 for the first: AdaBoost's loss."""

    name, sklearn_name, label = "exponential", "exponential", "Exponential"
    description = "AdaBoost's loss, for two classes. It penalises a confident error most."
    formulas = LossFormulas(
        "ln(n_yes / n_no)", "(y - 0.5) * exp((0.5 - y) * F)", hessian="exp((0.5 - y) * F) / 4"
    )
    decision_scale = 0.5

    def compute_initial_score(self) -> Floats:
        if len(self.priors) > 2:
            raise InputError(
                f"The exponential loss needs 2 classes; got {len(self.priors)}. Use log loss."
            )
        return super().compute_initial_score()

    def compute_derivatives(self, score: Floats) -> tuple[Floats, Floats]:
        losses = self.compute_row_losses(score)[:, None]
        return (self.y - 0.5) * losses, losses / 4

    def compute_row_losses(self, score: Floats) -> Floats:
        return safe_exp((0.5 - self.y) * score)[..., 0]
