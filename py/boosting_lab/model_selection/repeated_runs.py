"""Statistics over repeated fits of one configuration, each on its own sample.

In every array the first axis runs over the samples.
"""

import math
from dataclasses import dataclass

import numpy as np

from boosting_lab.utils.arrays import Floats, Ints

BAND_QUANTILES = (0.1, 0.9)  # the quantiles between which a band is drawn
TIE_TOLERANCE = 1e-9  # the relative difference below which two scores tie


@dataclass(frozen=True)
class PercentileBand:
    mean: Floats
    low: Floats
    high: Floats


def compute_band(curves: Floats) -> PercentileBand:
    """The mean and BAND_QUANTILES of `curves`, shape (n_samples, n_rounds), at each round."""
    # Equivalent to np.quantile, whose first call is slow because it imports numpy.ma.
    ordered = np.sort(curves, axis=0)
    positions = np.array(BAND_QUANTILES) * (len(curves) - 1)
    below, above = ordered[np.floor(positions).astype(int)], ordered[np.ceil(positions).astype(int)]
    low, high = below + (above - below) * (positions % 1)[:, None]
    return PercentileBand(curves.mean(axis=0), low, high)


@dataclass(frozen=True)
class PairedComparison:
    """For each round, the number of samples on which each configuration had the lower error."""

    first_win_counts: Ints
    second_win_counts: Ints
    p_values: Floats  # of the two-sided sign test


def compare_paired_scores(first: Floats, second: Floats) -> PairedComparison:
    """Count wins at each round. Scores have shape (n_samples, n_rounds), and lower wins."""
    differences = second - first
    tolerance = TIE_TOLERANCE * np.maximum(first, second)
    wins, losses = (differences > tolerance).sum(axis=0), (-differences > tolerance).sum(axis=0)
    scores = list(zip(wins.tolist(), losses.tolist(), strict=True))
    p_values = {score: compute_sign_test_p_value(*score) for score in set(scores)}
    return PairedComparison(wins, losses, np.array([p_values[score] for score in scores]))


def compute_sign_test_p_value(wins: int, losses: int) -> float:
    """The two-sided p-value of the exact sign test, with ties excluded."""
    trial_count = wins + losses
    outcome_count = sum(
        math.comb(trial_count, success_count) for success_count in range(min(wins, losses) + 1)
    )
    return min(1.0, 2 * outcome_count * 0.5**trial_count)


def compute_disagreement(classes: Ints) -> Floats:
    """The fraction of fits that do not predict the modal class; `classes` is (n_fits, ...)."""
    majority_count = np.max([(classes == k).sum(axis=0) for k in range(classes.max() + 1)], axis=0)
    return np.asarray(1 - majority_count / len(classes))


@dataclass(frozen=True)
class ErrorDecomposition:
    """The three terms of the expected test MSE, for each round."""

    bias_squared: Floats
    variance: Floats
    noise: float


class BiasVariance:
    """Accumulates fits to a known curve, at points distributed as the inputs are."""

    def __init__(self, truth: Floats, noise: float, n_rounds: int) -> None:
        self.truth, self.noise = truth, noise
        self.fit_count = 0
        self.error_sums = np.zeros((n_rounds, len(truth)))
        self.squared_error_sums = np.zeros(n_rounds)

    def add_fit(self, predictions: Floats) -> None:
        """Add one fit's staged predictions, shape (n_rounds, n_points)."""
        errors = predictions - self.truth
        self.fit_count += 1
        self.error_sums += errors
        self.squared_error_sums += (errors**2).mean(axis=1)

    def decompose_error(self) -> ErrorDecomposition | None:
        """The decomposition, or None for fewer than two fits, which give no variance estimate."""
        if self.fit_count < 2:
            return None
        total = self.squared_error_sums / self.fit_count
        squared_mean_error = ((self.error_sums / self.fit_count) ** 2).mean(axis=1)
        # The mean of finitely many fits has sampling variance, which is not bias.
        sampling_variance = (total - squared_mean_error) / (self.fit_count - 1)
        bias_squared = np.clip(squared_mean_error - sampling_variance, 0, total)
        return ErrorDecomposition(bias_squared, total - bias_squared, self.noise)


class ErrorCorrelation:
    """The mean correlation between two trees' errors on the same test rows, over all pairs."""

    def __init__(self) -> None:
        self.tree_count = 0
        self.unit_vector_sum: Floats | float = 0.0

    def add_trees(self, errors: Floats) -> None:
        """Add errors of shape (n_trees, n_rows). A tree with constant errors is skipped."""
        centred = errors - errors.mean(axis=1, keepdims=True)
        lengths = np.sqrt((centred**2).sum(axis=1))
        has_variance = errors.max(axis=1) > errors.min(axis=1)
        self.tree_count += int(has_variance.sum())
        # One at a time, so that the rounding does not depend on how the trees are batched.
        for unit_vector in centred[has_variance] / lengths[has_variance, None]:
            self.unit_vector_sum = self.unit_vector_sum + unit_vector

    def compute_mean(self) -> float:
        # The squared length of a sum of unit vectors is the sum of all their correlations.
        pairs = self.tree_count * (self.tree_count - 1)
        return (
            float(np.square(self.unit_vector_sum).sum() - self.tree_count) / pairs
            if pairs
            else math.nan
        )


class SamplingCorrelation:
    """The correlation across samples between two trees of one forest, at a fixed point.

    This is rho in Var(forest) = rho * Var(tree) + (1 - rho) * Var(tree) / trees. It is the share
    of a tree's variance that lies between forests and not within them, pooled over the points.
    """

    def __init__(self) -> None:
        self.means: list[Floats] = []
        self.within_variance_sum = 0.0
        self.tree_count = 0

    def add_forest(self, predictions: Floats) -> None:
        """Add one forest's predictions, shape (n_trees, n_points, n_outputs)."""
        self.tree_count = len(predictions)
        if self.tree_count > 1:
            self.means.append(predictions.mean(axis=0))
            self.within_variance_sum += float(predictions.var(axis=0, ddof=1).mean())

    def compute_rho(self) -> float:
        if len(self.means) < 2:
            return math.nan
        within = self.within_variance_sum / len(self.means)
        between = max(
            0.0, float(np.var(self.means, axis=0, ddof=1).mean()) - within / self.tree_count
        )
        return between / (between + within) if between + within else math.nan
