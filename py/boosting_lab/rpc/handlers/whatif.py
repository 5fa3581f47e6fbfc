"""The What if panel: an edited row's prediction, its waterfall, and the map's slice through it."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles import Ensemble, compute_importances, predict_classes
from boosting_lab.inspection.map_features import order_axis_categories
from boosting_lab.inspection.row_edits import apply_row_edits
from boosting_lab.inspection.shap.values import find_refusal
from boosting_lab.inspection.shap.waterfall import WaterfallData, explain_row, resolve_class
from boosting_lab.rendering.boxes import (
    Boxes,
    build_initial_box,
    build_leaf_boxes,
    merge_equal_boxes,
)
from boosting_lab.rendering.snapshot_builder import compute_grid_centres
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.rpc.handlers.picked_row import PickedRow, resolve_picked_row
from boosting_lab.runs.inspection_inputs import NO_POINTS_MESSAGE, EmptyInspection
from boosting_lab.runs.plane import Plane
from boosting_lab.runs.predictions import predict_in_steps
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.arrays import Float32Array, Floats, UInt16Array, make_slices
from boosting_lab.utils.typescript import NullableFloat

MEMBER_BATCH_SIZE = 50


@dataclass(frozen=True)
class RowFieldsRequest:
    settings: PartialSettings
    point: str  # the link key of that name


@dataclass(frozen=True)
class RowField:
    feature: int  # 1-based
    name: str
    value: NullableFloat
    is_date: bool
    is_integer: bool
    low: float  # of the training values
    high: float
    labels: list[str] | None  # the categories, in axis order
    codes: list[int]  # of `labels`


@dataclass(frozen=True)
class RowFields:
    row: PickedRow
    fields: list[RowField]  # by descending importance


@register_handler
def describe_row(
    session: Session, request: RowFieldsRequest
) -> Responses[RowFields | EmptyInspection]:
    run = yield from session.load_run(request.settings)
    if not len(run.dataset.train):
        yield EmptyInspection(NO_POINTS_MESSAGE)
        return
    point, row = resolve_picked_row(run, request.point)
    order = np.argsort(-compute_importances(run.model, len(point.x)), kind="stable").tolist()
    yield RowFields(row, [_describe_field(run, index, point.x[index]) for index in order])


def _describe_field(run: Run, index: int, value: float) -> RowField:
    feature, column = run.dataset.features[index], run.dataset.train.X[:, index]
    values = column[~np.isnan(column)]
    values = values if len(values) else np.zeros(1)
    codes = order_axis_categories(run.dataset, index).tolist() if feature.categories else []
    return RowField(
        feature=index + 1,
        name=feature.name,
        value=value,
        is_date=feature.is_date,
        is_integer=bool((values == values.round()).all()),
        low=values.min(),
        high=values.max(),
        labels=[feature.categories[code] for code in codes] if feature.categories else None,
        codes=codes,
    )


@dataclass(frozen=True)
class EditedRowRequest(RowFieldsRequest):
    round: int
    edits: str  # the link key `whatif`


@dataclass(frozen=True)
class EditedPrediction:
    predicted_class: int | None
    class_index: int  # the class that the probabilities and the waterfall are about
    value: float  # a probability, or the predicted value
    original_value: float  # the same, before the edits
    refusal: str | None  # why the model has no waterfall
    waterfall: WaterfallData | None = None  # in the second response, because it takes longer


@register_handler
def predict_row(session: Session, request: EditedRowRequest) -> Responses[EditedPrediction]:
    run = yield from session.load_run(request.settings, request.round)
    if not len(run.dataset.train):
        return
    (X, _), model = _build_rows(run, request), run.get_model_at(request.round)
    edited, original = model.predict(X)
    predicted_class = int(predict_classes(edited)) if model.n_classes else None
    index = resolve_class(model, predicted_class or 0)
    response = EditedPrediction(
        predicted_class, index, edited[index], original[index], find_refusal(model)
    )
    yield response
    if not response.refusal:
        waterfall = yield from explain_row(model, run.dataset, X[0], index)
        yield replace(response, waterfall=waterfall)


@dataclass(frozen=True)
class RowSlice:
    """One round's drawing arrays, as in `RoundBatch`. They are None if the map hides no feature."""

    round: int
    original_position: Floats  # on the map; NaN along a feature that is missing
    position: Floats
    boxes: UInt16Array | None = None  # of all members up to the round
    box_values: Float32Array | None = None
    ensemble_grid: Float32Array | None = None


@register_handler
def slice_map(session: Session, request: EditedRowRequest) -> Responses[RowSlice]:
    run = yield from session.load_run(request.settings, request.round)
    if not len(run.dataset.train):
        return
    (X, row), model = _build_rows(run, request), run.get_model_at(request.round)
    plane = run.plane.slice_through(X[0])
    coordinates = plane.project_values(X)
    if len(coordinates) == 1:
        coordinates.append(np.zeros(2) if model.n_classes else model.predict(X)[:, 0])
    edited, original = np.column_stack(coordinates)
    # A row is drawn with jitter, or at its target, and stays there along an unchanged axis.
    start = row.position if len(row.position) else original
    end = np.where(edited == original, start, edited)
    response = RowSlice(min(request.round, run.round_count), start, end)
    if not plane.has_hidden_features:
        yield response
    elif model.n_classes:
        boxes = yield from _build_model_boxes(model, plane)
        yield replace(response, boxes=boxes.edges, box_values=boxes.values.astype(np.float32))
    else:
        grid_rows = plane.build_grid_rows(*compute_grid_centres(plane))
        predictions = yield from predict_in_steps(model, grid_rows)
        yield replace(response, ensemble_grid=predictions[:, 0].astype(np.float32))


def _build_rows(run: Run, request: EditedRowRequest) -> tuple[Floats, PickedRow]:
    """The edited row and then the original, shape (2, n_features), and the row's description."""
    point, row = resolve_picked_row(run, request.point)
    edits = parse_settings({"whatif": request.edits})["whatif"]
    edited = apply_row_edits(point.x, row.point, edits, run.dataset.features)
    return np.array([edited, point.x]), row


def _build_model_boxes(model: Ensemble, plane: Plane) -> Resumable[Boxes]:
    """The boxes of all members, as those of one."""
    if not model.members:
        return build_initial_box(model)
    parts = []
    for batch in make_slices(len(model.members), MEMBER_BATCH_SIZE):
        parts.append(build_leaf_boxes(model, model.members[batch], plane))
        yield None
    boxes = Boxes.concatenate_boxes(parts)
    return merge_equal_boxes(replace(boxes, counts=boxes.counts.sum(keepdims=True)))
