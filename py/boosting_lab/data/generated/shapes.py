"""Classification data in a square. To add a shape, write its function and list it in SHAPES."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.generated.draws import Floats, RandomVariates, convert_polar_to_cartesian

AXIS_LIMIT = 3.0  # both features range from -AXIS_LIMIT to AXIS_LIMIT

Labels = NDArray[np.intp]
LabelledPoints = tuple[Floats, Labels]


def generate_moons(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    y = _assign_classes(variates, 2)
    upper = (convert_polar_to_cartesian(1, np.pi * variates.u) - np.array([0.5, 0.25])) * np.array(
        [1.55, 2.3]
    )
    X = np.where(y[:, None] == 0, upper, -upper)
    return _rotate_points(X + 1.4 * noise * variates.jitter, angle), y


def generate_circles(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    y = _assign_classes(variates, 2)
    X = convert_polar_to_cartesian(np.where(y == 0, 2.1, 0.9), 2 * np.pi * variates.u)
    return _rotate_points(X + 1.3 * noise * variates.jitter, angle), y


def generate_xor(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    return _generate_tiles(variates, AXIS_LIMIT, 0.4 * noise, angle)


def generate_checkerboard(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    return _generate_tiles(variates, AXIS_LIMIT / 2, 0.25 * noise, angle)


def generate_blobs(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    y = _assign_classes(variates, 2)
    X = (2 * y[:, None] - 1) * np.array([1.0, 0.7]) + (0.6 + 0.8 * noise) * variates.jitter
    flipped = variates.corruption < 0.4 * noise
    return _rotate_points(X, angle), np.where(flipped, 1 - y, y)


def generate_spiral(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    y = _assign_classes(variates, 2)
    arc_position = np.sqrt(variates.u)  # the outer turns are longer, so they get more points
    X = convert_polar_to_cartesian(
        0.15 + 2.5 * arc_position, 2.75 * np.pi * arc_position + np.pi * y
    )
    return _rotate_points(X + 0.6 * noise * variates.jitter, angle), y


def generate_three_classes(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    y = _assign_classes(variates, 3)
    X = convert_polar_to_cartesian(0.5 + 1.9 * variates.u, 2 * np.pi * y / 3 + 2 * variates.u)
    return _rotate_points(X + 1.3 * noise * variates.jitter, angle), y


def generate_blank(variates: RandomVariates, noise: float, angle: float) -> LabelledPoints:
    return np.empty((0, 2)), np.empty(0, np.intp)


def _assign_classes(variates: RandomVariates, n_classes: int) -> Labels:
    return np.arange(len(variates.u)) % n_classes


def _generate_tiles(
    variates: RandomVariates, tile_size: float, noise_scale: float, angle: float
) -> LabelledPoints:
    # Rotate the labels and not the points, so that the square stays filled at any angle.
    X = 0.95 * AXIS_LIMIT * (2 * np.column_stack([variates.u, variates.v]) - 1)
    tile = np.floor(_rotate_points(X, -angle) / tile_size).astype(np.intp)
    return X + noise_scale * variates.jitter, tile.sum(axis=1) % 2


def _rotate_points(X: Floats, angle: float) -> Floats:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.column_stack([cos * X[:, 0] - sin * X[:, 1], sin * X[:, 0] + cos * X[:, 1]])


@dataclass(frozen=True)
class Shape:
    label: str
    generate_points: Callable[[RandomVariates, float, float], LabelledPoints]
    n_classes: int = 2


SHAPES = {
    "moons": Shape("Moons", generate_moons),
    "circles": Shape("Circles", generate_circles),
    "xor": Shape("XOR", generate_xor),
    "blobs": Shape("Noisy blobs", generate_blobs),
    "spiral": Shape("Spiral", generate_spiral),
    "checkerboard": Shape("Checkerboard", generate_checkerboard),
    "three": Shape("Three classes", generate_three_classes, n_classes=3),
    "blank": Shape("Blank sheet", generate_blank),
}
