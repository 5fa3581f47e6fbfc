"""A linear model on the map, and a map that extends beyond the training rows."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles.logistic import LinearModel
from boosting_lab.rendering.boxes import MAX_BOX_COORDINATE, OBLIQUE_CELL_COUNT
from boosting_lab.rendering.snapshot_builder import compute_grid_centres
from boosting_lab.runs.plane import Axis, Plane
from boosting_lab.utils.arrays import Float32Array, Floats, UInt16Array

EXTENSION_FRACTION = 0.5  # of an axis's length, added at each end


@dataclass(frozen=True)
class LinearRound:
    """The model as one round of a `RoundBatch`. Boxes hold class scores, not probabilities."""

    boxes: UInt16Array | None = None
    box_values: Float32Array | None = None
    ensemble_grid: Float32Array | None = None
    predictions: Float32Array | None = None


def extend_plane(plane: Plane, model: LinearModel) -> Plane:
    """Lengthen the numeric feature axes, and in regression the target's, to fit the model."""
    is_curve = len(plane.features) == 1
    plane = replace(
        plane, x=_extend_axis(plane.x), y=plane.y if is_curve else _extend_axis(plane.y)
    )
    if plane.target.categories:
        return plane
    values = _compute_grid_scores(model, plane, *compute_grid_centres(plane))
    low, high = min(plane.target.low, values.min()), max(plane.target.high, values.max())
    target = replace(plane.target, low=float(low), high=float(high))
    return replace(plane, target=target, y=target if is_curve else plane.y)


def build_linear_round(model: LinearModel, plane: Plane, drawn_rows: Floats) -> LinearRound:
    if not plane.target.categories:
        grid = _compute_grid_scores(model, plane, *compute_grid_centres(plane))
        return LinearRound(
            ensemble_grid=grid.astype(np.float32),
            predictions=model.predict(drawn_rows).astype(np.float32),
        )
    x_centres, y_centres = (
        axis.compute_cell_centres(OBLIQUE_CELL_COUNT) for axis in (plane.x, plane.y)
    )
    scores = _compute_grid_scores(model, plane, x_centres, y_centres)
    if len(plane.target.categories) != 2:  # every class has a channel, and class 0 scores 0
        scores = np.column_stack([np.zeros(len(scores)), scores])
    row, column = np.divmod(np.arange(len(scores)), len(x_centres))
    cell_counts = np.repeat([len(x_centres), len(y_centres)], 2)
    edges = np.column_stack([column, column + 1, row, row + 1]) / cell_counts * MAX_BOX_COORDINATE
    return LinearRound(np.rint(edges).astype(np.uint16), scores.astype(np.float32))


def _extend_axis(axis: Axis) -> Axis:
    margin = 0 if axis.categories else EXTENSION_FRACTION * (axis.high - axis.low)
    return replace(axis, low=axis.low - margin, high=axis.high + margin)


def _compute_grid_scores(
    model: LinearModel, plane: Plane, x_values: Floats, y_values: Floats
) -> Floats:
    """`plane.average_on_grid`. The score is additive, so one row and one column determine it."""
    x_start, y_start = x_values[:1], y_values[:1]
    along_x = model.compute_scores(plane.build_grid_rows(x_values, y_start))
    along_y = model.compute_scores(plane.build_grid_rows(x_start, y_values))
    corner = plane.average_on_grid(model.compute_scores, x_start, y_start)
    scores = corner + (along_x - along_x[0]) + (along_y - along_y[0])[:, None]
    return np.asarray(scores.reshape(len(x_values) * len(y_values), -1))
