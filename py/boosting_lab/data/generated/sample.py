"""Draw a training and a test sample from a shape or a curve."""

import numpy as np

from boosting_lab.data.dataset import Dataset, Feature, Rows
from boosting_lab.data.generated.curves import CURVES
from boosting_lab.data.generated.draws import RandomVariates, draw_variates
from boosting_lab.data.generated.shapes import AXIS_LIMIT, SHAPES

CLASS_NAMES = ("A", "B", "C")
MIN_TEST_POINTS, MAX_TEST_POINTS = 500, 2000
DECIMALS = 5  # rounding hides the last-bit differences between platforms' sines and logarithms


def is_generated(name: str) -> bool:
    """Whether `name` is a generated data set, rather than a table."""
    return name in SHAPES or name in CURVES


def generate_dataset(
    name: str, points: int, noise: float, rotation: float = 0, seed: int = 1, repeat: int = 0
) -> Dataset:
    """Generate the training and test rows of a shape or a curve.

    Args:
        name: A key of SHAPES or CURVES.
        points: The number of training rows.
        noise: The noise level, from 0 to 1.
        rotation: In degrees. Curves ignore it.
        repeat: Each value gives a new sample, independent of every other seed's.
    """
    test_point_count = min(max(points, MIN_TEST_POINTS), MAX_TEST_POINTS)
    train = _generate_rows(name, draw_variates(points, [seed, repeat, 1]), noise, rotation)
    test = _generate_rows(name, draw_variates(test_point_count, [seed, repeat, 2]), noise, rotation)
    if name in CURVES:
        return Dataset((Feature("x"),), "y", (), train, test)
    classes = CLASS_NAMES[: SHAPES[name].n_classes]
    return Dataset((Feature("x₁"), Feature("x₂")), "class", classes, train, test)


def _generate_rows(name: str, variates: RandomVariates, noise: float, rotation: float) -> Rows:
    if name in CURVES:
        X, values = CURVES[name].generate_points(variates, noise)
        return Rows(X.round(DECIMALS), values.round(DECIMALS), np.arange(len(X), dtype=np.int32))
    X, labels = SHAPES[name].generate_points(variates, noise, np.radians(rotation))
    # Reflect points at the axis limits, so that every point is visible.
    X = AXIS_LIMIT - np.abs((X + AXIS_LIMIT) % (4 * AXIS_LIMIT) - 2 * AXIS_LIMIT)
    return Rows(X.round(DECIMALS), labels, np.arange(len(X), dtype=np.int32))
