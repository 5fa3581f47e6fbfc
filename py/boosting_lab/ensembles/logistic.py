"""Weighted logistic regression: a weak learner with a linear boundary, and a baseline."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boosting_lab.ensembles.links import softmax
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Bools, Floats, Ints

RIDGE_PENALTY = 1e-4  # keeps the coefficients finite when a line separates the classes
MAX_COEFFICIENTS = 2000  # Newton's method solves a square system of this size
MAX_ITERATIONS = 50


@dataclass(eq=False)
class LinearModel:
    """Predicts the design matrix times the coefficients."""

    source: Ints  # the feature behind each input
    category: Floats  # the category that the input indicates, or NaN for a numeric feature
    centre: Floats
    scale: Floats
    coefficients: Floats  # (1 + inputs) x outputs, the intercept first

    @classmethod
    def from_rows(cls, X: Floats, weights: Floats, categorical: Bools, output_count: int) -> Self:
        """A model with zero coefficients, whose encoding is fitted to `X`. `weights` sum to 1."""
        levels = [
            np.unique(column[~np.isnan(column)]) if is_categorical else np.array([np.nan])
            for column, is_categorical in zip(X.T, categorical, strict=True)
        ]
        source = np.arange(len(levels)).repeat([len(values) for values in levels])
        coefficients = np.zeros((len(source) + 1, output_count))
        if coefficients.size > MAX_COEFFICIENTS:
            raise InputError(
                f"A linear model would need {coefficients.size:,} coefficients here, and the limit "
                f"is {MAX_COEFFICIENTS:,}. Use a tree, or fewer columns."
            )
        model = cls(source, np.concatenate(levels), np.zeros(0), np.ones(0), coefficients)
        inputs = model.encode_inputs(X)
        observed_weight = np.maximum(weights @ ~np.isnan(inputs), 1e-300)
        model.centre = weights @ np.nan_to_num(inputs) / observed_weight
        deviations = np.nan_to_num(inputs - model.centre)
        max_deviation = np.maximum(abs(deviations).max(axis=0), 1e-300)  # keeps the squares finite
        deviation = max_deviation * np.sqrt(
            weights @ (deviations / max_deviation) ** 2 / observed_weight
        )
        model.scale = np.where(deviation > 1e-14 * abs(model.centre), deviation, np.inf)
        return model

    def encode_inputs(self, X: Floats) -> Floats:
        values = X[:, self.source]
        return np.where(np.isnan(self.category), values, values == self.category)

    def build_design_matrix(self, X: Floats) -> Floats:
        """A column of ones, then the standardised inputs. A missing value counts as the mean."""
        standard = np.nan_to_num((self.encode_inputs(X) - self.centre) / self.scale)
        return np.column_stack([np.ones(len(X)), standard])

    def compute_scores(self, X: Floats) -> Floats:
        return self.build_design_matrix(X) @ self.coefficients

    @staticmethod
    def apply_link(scores: Floats) -> Floats:
        return scores

    def predict(self, X: Floats) -> Floats:
        return self.apply_link(self.compute_scores(X))


class Logistic(LinearModel):
    """Class 0 scores 0, and each other class has a column of coefficients."""

    @staticmethod
    def apply_link(scores: Floats) -> Floats:
        return softmax(np.column_stack([np.zeros(len(scores)), scores]))


def fit_logistic(
    X: Floats, y: Ints, weights: Floats, n_classes: int, categorical: Bools
) -> Logistic:
    X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0] / weights.sum()
    model = Logistic.from_rows(X, weights, categorical, n_classes - 1)
    penalty = RIDGE_PENALTY * np.eye(model.coefficients.size)
    for coefficients in iterate_newton_steps(
        model.build_design_matrix(X), y, weights, n_classes, penalty
    ):
        model.coefficients = coefficients
    return model


def iterate_newton_steps(
    design: Floats, y: Ints, weights: Floats, n_classes: int, penalty: Floats
) -> Iterator[Floats]:
    """Minimise the log loss plus b' penalty b / 2, where b is the flattened coefficients.

    Yields the coefficients after each step. A step that would raise the loss is halved.
    """
    width, channel_count = design.shape[1], n_classes - 1
    one_hot = y[:, None] == np.arange(n_classes)

    def evaluate_loss(coefficients: Floats) -> tuple[Floats, float]:
        p, flat = Logistic.apply_link(design @ coefficients), coefficients.ravel()
        return p[:, 1:], float(flat @ penalty @ flat / 2 - weights @ np.log(p[one_hot] + 1e-300))

    coefficients = np.zeros((width, channel_count))
    p, loss = evaluate_loss(coefficients)
    for _ in range(MAX_ITERATIONS if channel_count else 0):
        loss_gradient = design.T @ (weights[:, None] * (p - one_hot[:, 1:]))
        gradient = loss_gradient.ravel() + penalty @ coefficients.ravel()
        hessian = np.empty((width, channel_count, width, channel_count))
        for a in range(channel_count):
            for b in range(a + 1):
                curvature = weights * p[:, a] * ((a == b) - p[:, b])
                hessian[:, a, :, b] = hessian[:, b, :, a] = (design.T * curvature) @ design
        system = hessian.reshape(penalty.shape) + penalty
        step = np.linalg.solve(system, gradient).reshape(width, channel_count)
        if abs(step).max() < 1e-7:
            break
        while (trial := evaluate_loss(coefficients - step))[1] > loss + 1e-12:
            step /= 2
        coefficients, (p, loss) = coefficients - step, trial
        yield coefficients
