"""The map of a model that is known only by its predictions, such as one that a student wrote."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.errors import InputError
from boosting_lab.rendering.boxes import MAX_BOX_COORDINATE
from boosting_lab.rendering.snapshot_builder import (
    DEFAULT_POINT_SIZE,
    compute_grid_centres,
    select_drawn_rows,
)
from boosting_lab.runs.plane import Plane
from boosting_lab.settings import Settings
from boosting_lab.utils.arrays import Float32Array, Floats, UInt8Array, UInt16Array

CLASS_CELL_COUNT = 120  # per axis


@dataclass(frozen=True)
class ModelFrame:
    """One picture of a model. The fields are those of a round in `RoundBatch`."""

    boxes: UInt16Array | None
    box_values: Float32Array | None
    ensemble_grid: Float32Array | None
    predictions: Float32Array | None
    point_sizes: UInt8Array | None


class MapGrid:
    """The cells of the map. A model's predictions for `rows` are enough to draw it."""

    def __init__(
        self, settings: Settings, dataset: Dataset, plane: Plane, cell_count: int = CLASS_CELL_COUNT
    ) -> None:
        self.dataset = dataset
        self._drawn_indices = select_drawn_rows(settings, dataset.train)
        if dataset.classes:
            x, y = (axis.compute_cell_centres(cell_count) for axis in (plane.x, plane.y))
        else:
            x, y = compute_grid_centres(plane)
        self.shape = len(x), len(y)
        self.rows = plane.build_grid_rows(x, y)

    def build_frame(
        self, grid_values: object, train_predictions: object = None, weights: object = None
    ) -> ModelFrame:
        """Validate untrusted predictions, and convert them for drawing.

        Args:
            grid_values: The predictions for `rows`, in a form that `parse_predictions` accepts.
            train_predictions: Those for the training rows. A curve's residuals need them.
            weights: A weight for each training row, in any unit, which sets its point's size.
        """
        class_count, row_count = len(self.dataset.classes), len(self.dataset.train)
        values = parse_predictions(grid_values, len(self.rows), class_count)
        sizes = None
        if weights is not None:
            row_weights = parse_predictions(weights, row_count, 0)[:, 0].clip(0)
            relative_weights = row_weights / (row_weights.mean() or 1)
            radii = np.sqrt(0.1 + 0.9 * relative_weights[self._drawn_indices])
            sizes = np.minimum(DEFAULT_POINT_SIZE * radii + 0.5, 255).astype(np.uint8)
        if class_count:
            channels = values[:, 1:] if class_count == 2 else values
            boxes = _build_cell_boxes(*self.shape)
            return ModelFrame(boxes, channels.astype(np.float32), None, None, sizes)
        predictions = None
        if train_predictions is not None:
            fitted = parse_predictions(train_predictions, row_count, 0)
            predictions = fitted[self._drawn_indices, 0].astype(np.float32)
        return ModelFrame(None, None, values[:, 0].astype(np.float32), predictions, sizes)


def parse_predictions(values: object, row_count: int, class_count: int) -> Floats:
    """Convert untrusted predictions to shape (row_count, max(class_count, 1)).

    A classifier's may be class indices, or a column of shares for each class. With two classes they
    may also be -1 and 1, or the probability of the second class.

    Raises:
        InputError: `values` has another type, shape or range.
    """
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("The model's predictions must be an array of numbers.") from error
    shapes = [(row_count,), (row_count, 1), (row_count, max(class_count, 1))]
    if array.shape not in shapes:
        raise InputError(
            f"Expected predictions of shape {shapes[0]} or {shapes[2]}; got {array.shape}."
        )
    if not (np.abs(array) <= np.finfo(np.float32).max).all():
        raise InputError("The model's predictions include NaN or infinity.")
    columns = array[:, None] if array.ndim == 1 else array
    if not class_count:
        return columns
    if columns.shape[1] == 1:
        return _convert_labels(columns[:, 0], class_count)
    if (columns < 0).any():
        raise InputError(f"Class probabilities must not be negative; got {columns.min():g}.")
    totals = columns.sum(axis=1, keepdims=True)
    shares: Floats = np.full_like(columns, 1 / class_count)  # kept where a row has no votes
    np.divide(columns, totals, out=shares, where=totals > 0)
    return shares


def _convert_labels(labels: Floats, class_count: int) -> Floats:
    if class_count == 2 and (np.isin(labels, (-1, 0, 1)).all() or _are_probabilities(labels)):
        return np.column_stack([1 - labels.clip(0), labels.clip(0)])
    is_valid = np.isin(labels, np.arange(class_count))
    if not is_valid.all():
        raise InputError(
            f"A predicted class must be an index from 0 to {class_count - 1}; "
            f"got {labels[~is_valid][0]:g}."
        )
    return np.eye(class_count)[labels.astype(np.intp)]


def _are_probabilities(values: Floats) -> bool:
    return bool(((values >= 0) & (values <= 1)).all())


def _build_cell_boxes(column_count: int, row_count: int) -> UInt16Array:
    """The left, right, bottom and top edge of each cell, with x varying fastest."""
    rows, columns = np.divmod(np.arange(column_count * row_count), column_count)
    edges = np.column_stack([columns, columns + 1, rows, rows + 1])
    scale = MAX_BOX_COORDINATE / np.repeat([column_count, row_count], 2)
    boxes: UInt16Array = (edges * scale).round().astype(np.uint16)
    return boxes
