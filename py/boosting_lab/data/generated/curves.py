"""Regression data on one input. To add a curve, list it here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from boosting_lab.data.generated.draws import Floats, RandomVariates
from boosting_lab.data.generated.shapes import AXIS_LIMIT

OUTLIER_OFFSET_RANGE = (2.5, 4.5)  # of an outlier's absolute distance from the curve


@dataclass(frozen=True)
class Curve:
    label: str
    true_function: Callable[[Floats], Floats]  # the mean of y at each x
    outlier_fraction: float = 0.0

    def generate_points(self, variates: RandomVariates, noise: float) -> tuple[Floats, Floats]:
        x = AXIS_LIMIT * (2 * variates.u - 1)
        low, high = OUTLIER_OFFSET_RANGE
        outlier_offset = np.sign(variates.jitter[:, 1]) * (low + (high - low) * variates.v)
        error = noise * variates.jitter[:, 0] + outlier_offset * (
            variates.corruption < self.outlier_fraction
        )
        return x[:, None], self.true_function(x) + error

    def compute_noise_variance(self, noise: float) -> float:
        """The MSE of the true curve: the irreducible error."""
        low, high = OUTLIER_OFFSET_RANGE
        return noise**2 + self.outlier_fraction * (low**2 + low * high + high**2) / 3


def _compute_steps(x: Floats) -> Floats:
    return np.array([-1.0, 0.5, -0.4, 1.3, 0.2])[np.searchsorted([-1.9, -0.6, 0.4, 1.8], x)]


CURVES = {
    "wave": Curve("Wave", lambda x: 1.2 * np.sin(1.6 * x)),
    "chirp": Curve("Chirp", lambda x: 1.2 * np.sin(0.45 * (x + AXIS_LIMIT) ** 2)),
    "steps": Curve("Steps", _compute_steps),
    "outliers": Curve("Line with outliers", lambda x: 0.5 * x, outlier_fraction=0.08),
}
