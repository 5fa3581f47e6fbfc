"""The random numbers behind a generated sample."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class RandomVariates:
    """One entry per point.

    Data sets are pure functions of these, so points move continuously with the parameters, and a
    larger point count leaves the earlier points unchanged.
    """

    u: Floats  # uniform on [0, 1)
    v: Floats  # uniform on [0, 1)
    corruption: Floats  # uniform on [0, 1): selects flipped labels and outliers
    jitter: Floats  # standard normal, two columns


def draw_variates(point_count: int, seed: list[int]) -> RandomVariates:
    # Only uniform variates are stable across numpy versions, and a link must always give the same
    # points. So the normal variates are derived from them by the Box-Muller transform.
    u, v, corruption, radius, angle = np.random.default_rng(seed).random((point_count, 5)).T
    jitter = convert_polar_to_cartesian(np.sqrt(-2 * np.log1p(-radius)), 2 * np.pi * angle)
    return RandomVariates(u, v, corruption, jitter)


def convert_polar_to_cartesian(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
