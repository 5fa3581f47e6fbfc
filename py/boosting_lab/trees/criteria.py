"""Split criteria. Each one needs only sums over the rows on either side of a split.

Throughout, `weight` is the sum of the rows' weights, with any shape, and `sums` is the sum of
weight * target for each output, shape (n_outputs, *weight.shape). The node's totals broadcast
against those of the left side.

The gain of a split is the decrease in weight * impurity from the node to its two children. The
search ranks a node's splits by the proxy gain, gain * weight, which takes fewer operations.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from boosting_lab.utils.arrays import Array, Floats

EPSILON = np.array(1e-300)  # added to a divisor so that 0 / 0 is 0; changes no other quotient
ROUNDING_MARGIN = 1e-14  # subtracted from a gain that is a difference, so that 0 never rounds up


@dataclass(frozen=True)
class SquaredError:
    """Impurity is the weighted variance of the targets."""

    name: ClassVar[str] = "squared error"

    def encode_targets(self, targets: Array) -> Floats:
        """The targets as outputs, shape (n_outputs, *targets.shape)."""
        return np.asarray(targets, dtype=np.float64)[None]

    def compute_value(self, weight: Floats, sums: Floats) -> Floats:
        """What a node predicts, with one row for each class, or a single row for regression."""
        return sums / weight

    def compute_impurity(self, targets: Array, weights: Floats) -> float:
        """The impurity of one node. `targets` and `weights` have shape (n_rows,)."""
        deviations = targets - np.average(targets, weights=weights)
        return float(np.average(deviations**2, weights=weights))

    def compute_gain(
        self, left_weight: Floats, left_sums: Floats, weight: Floats, sums: Floats
    ) -> Floats:
        return self.compute_proxy_gain(left_weight, left_sums, weight, sums) / weight

    def compute_proxy_gain(
        self, left_weight: Floats, left_sums: Floats, weight: Floats, sums: Floats
    ) -> Floats:
        # left weight * right weight * (left mean - right mean)^2, expanded to divide only once.
        numerator = left_sums * weight
        numerator -= sums * left_weight
        numerator *= numerator
        denominator = weight - left_weight
        denominator *= left_weight
        denominator += EPSILON
        proxy_gain: Floats = numerator[0] if len(numerator) == 1 else numerator.sum(axis=0)
        proxy_gain /= denominator
        return proxy_gain


@dataclass(frozen=True)
class Gini(SquaredError):
    """Gini impurity is the squared error of the one-hot encoded classes."""

    name: ClassVar[str] = "Gini"
    n_classes: int

    def encode_targets(self, targets: Array) -> Floats:
        if self.n_classes == 2:  # the second class determines the first, which halves the work
            return super().encode_targets(targets)
        return np.equal.outer(np.arange(self.n_classes), targets).astype(np.float64)

    def compute_value(self, weight: Floats, sums: Floats) -> Floats:
        return (np.concatenate([weight - sums, sums]) if self.n_classes == 2 else sums) / weight

    def compute_impurity(self, targets: Array, weights: Floats) -> float:
        fractions = np.bincount(targets, weights) / weights.sum()
        return float((fractions * (1 - fractions)).sum())

    def compute_cost(self, weight: Floats, sums: Floats) -> Floats:
        """weight * impurity. For classes, unlike regression, the sums determine it."""
        terms = sums * (weight - sums)
        return np.asarray((2 * terms[0] if self.n_classes == 2 else terms.sum(axis=0)) / weight)

    def compute_gain(
        self, left_weight: Floats, left_sums: Floats, weight: Floats, sums: Floats
    ) -> Floats:
        factor = 2 if self.n_classes == 2 else 1  # the first class's error equals the second's
        return factor * super().compute_gain(left_weight, left_sums, weight, sums)


@dataclass(frozen=True)
class Entropy(Gini):
    """Impurity is the entropy of the classes, in bits."""

    name: ClassVar[str] = "entropy"

    def compute_impurity(self, targets: Array, weights: Floats) -> float:
        fractions = np.bincount(targets, weights) / weights.sum()
        return float(abs((fractions * np.log2(fractions + EPSILON)).sum()))

    def compute_gain(
        self, left_weight: Floats, left_sums: Floats, weight: Floats, sums: Floats
    ) -> Floats:
        left = self.compute_cost(left_weight, left_sums)
        right = self.compute_cost(weight - left_weight, sums - left_sums)
        parent = self.compute_cost(weight, sums)
        return np.maximum(parent - (left + right) - ROUNDING_MARGIN * weight, 0)

    def compute_proxy_gain(
        self, left_weight: Floats, left_sums: Floats, weight: Floats, sums: Floats
    ) -> Floats:
        return self.compute_gain(left_weight, left_sums, weight, sums) * weight

    def compute_cost(self, weight: Floats, sums: Floats) -> Floats:
        divisor = np.maximum(weight, EPSILON)
        class_weights = [weight - sums[0], sums[0]] if self.n_classes == 2 else list(sums)
        terms = (w * np.log2(np.maximum(w / divisor, EPSILON)) for w in class_weights)
        return np.asarray(0 - sum(terms))  # unary minus would give a pure node -0.0


@dataclass(frozen=True)
class SecondOrder(SquaredError):
    """XGBoost's gain. Weights are hessians and targets residual / hessian, so sums are G and H.

    Attributes:
        reg_lambda: The L2 penalty on leaf values.
        gamma: Splits with a smaller gain are pruned once the tree is grown.
    """

    name: ClassVar[str] = "second order"
    reg_lambda: float = 1.0
    gamma: float = 0.0

    def compute_value(self, weight: Floats, sums: Floats) -> Floats:
        return sums / (weight + self.reg_lambda)

    def compute_impurity(self, targets: Array, weights: Floats) -> float:
        weight = weights.sum()
        return float(-((weights * targets).sum() ** 2) / (weight + self.reg_lambda) / weight)

    def compute_gain(
        self, left_weight: Floats, left_sums: Floats, weight: Floats, sums: Floats
    ) -> Floats:
        penalty = self.reg_lambda + EPSILON
        gain: Floats = (
            left_sums[0] ** 2 / (left_weight + penalty)
            + (sums[0] - left_sums[0]) ** 2 / (weight - left_weight + penalty)
            - sums[0] ** 2 / (weight + penalty) * (1 + ROUNDING_MARGIN)
        )
        return gain

    def compute_proxy_gain(
        self, left_weight: Floats, left_sums: Floats, weight: Floats, sums: Floats
    ) -> Floats:
        return self.compute_gain(left_weight, left_sums, weight, sums) * weight


Criterion = SquaredError | Gini | Entropy | SecondOrder
