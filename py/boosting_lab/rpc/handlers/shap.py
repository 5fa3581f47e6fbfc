"""The SHAP panel: one row's values, their derivation, and the values of many rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from boosting_lab.ensembles import Ensemble, list_trees
from boosting_lab.inspection.sampling import select_evenly
from boosting_lab.inspection.shap.coalitions import find_used_features
from boosting_lab.inspection.shap.derivation import ShapleyDerivation, derive_value
from boosting_lab.inspection.shap.summary import FeatureShap, summarize_features
from boosting_lab.inspection.shap.values import compute_model_shap, find_refusal, is_additive
from boosting_lab.inspection.shap.waterfall import (
    WaterfallData,
    describe_unit,
    explain_row,
    get_channel,
    resolve_class,
)
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.rpc.handlers.picked_row import PickedRow, resolve_picked_row
from boosting_lab.runs.inspection_inputs import NO_POINTS_MESSAGE, EmptyInspection
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Session
from boosting_lab.utils.arrays import Floats, Int32Array, make_slices
from boosting_lab.utils.tasks import Runner, TaskBatch

MAX_SUMMARY_ROWS = 1000
MAX_SUMMARY_VALUES = 2_000_000  # rows x features x channels
MIN_BATCH_SIZE = 16
BATCH_COST = 8_000_000  # nodes x rows: under a second in a browser
COALITIONS_PER_COST = 32  # enumerating this many takes as long as the formula for a sum of trees


@dataclass(frozen=True)
class ShapRequest:
    settings: PartialSettings
    round: int
    class_number: int  # from 1; 0 is the predicted class for one row, and the first for many


@dataclass(frozen=True)
class ShapRowRequest(ShapRequest):
    point: str
    feature_number: int | None = None  # the value to derive, from 1; 0 is the largest


@dataclass(frozen=True)
class ShapRowReport:
    round: int
    row: PickedRow
    waterfall: WaterfallData
    derivation: ShapleyDerivation | None


@register_handler
def explain_picked_row(
    session: Session, request: ShapRowRequest
) -> Responses[ShapRowReport | EmptyInspection]:
    run = yield from session.load_run(request.settings, request.round)
    if message := _find_empty_message(run, request.round):
        yield EmptyInspection(message)
        return
    model = run.get_model_at(request.round)
    point, row = resolve_picked_row(run, request.point)
    class_index = request.class_number - 1 if request.class_number else None
    waterfall = yield from explain_row(model, run.dataset, point.x, class_index)
    derivation = None
    if request.feature_number is not None:
        feature = request.feature_number - 1
        if not 0 <= feature < len(point.x):
            feature = int(abs(waterfall.values).argmax())
        channel = get_channel(model, waterfall.class_index)
        derivation = yield from derive_value(model, point.x, feature, channel)
    yield ShapRowReport(request.round, row, waterfall, derivation)


@dataclass(frozen=True)
class ShapSummary:
    round: int
    unit: str
    class_index: int
    ids: Int32Array  # of the training rows that are finished
    sample_size: int
    features: list[FeatureShap]


@register_handler
def summarize_rows(
    session: Session, request: ShapRequest
) -> Responses[ShapSummary | EmptyInspection]:
    """Stream the values of a sample of the training rows. Each response has all so far."""
    run = yield from session.load_run(request.settings, request.round)
    if message := _find_empty_message(run, request.round):
        yield EmptyInspection(message)
        return
    model, dataset = run.get_model_at(request.round), run.dataset
    class_index = resolve_class(model, max(0, request.class_number - 1))
    row_limit = MAX_SUMMARY_VALUES // (len(dataset.features) * len(model.initial_score))
    rows = select_evenly(len(dataset.train), min(MAX_SUMMARY_ROWS, max(100, row_limit)))
    # Multiples of the golden ratio spread every prefix evenly, so a stopped sample is fair too.
    rows = rows[(np.arange(len(rows)) * 0.6180339887 % 1).argsort()]
    X = dataset.train.X[rows]
    channel, batches = get_channel(model, class_index), make_slices(len(X), _get_batch_size(model))
    tasks = TaskBatch(
        partial(_create_shap_runner, model),
        lambda index: X[batches[index]],
        [len(X[batch]) for batch in batches],
    )
    values = np.empty((0, X.shape[1]))
    for result in tasks.iterate_in_order():
        if result is None:
            yield None
            continue
        values = np.concatenate([values, result[0][:, :, channel]])
        yield ShapSummary(
            round=request.round,
            unit=describe_unit(model, dataset, class_index),
            class_index=class_index,
            ids=dataset.train.ids[rows[: len(values)]],
            sample_size=len(rows),
            features=summarize_features(dataset.features, X[: len(values)], values),
        )


def _create_shap_runner(model: Ensemble) -> Runner[tuple[Floats, Floats]]:
    return partial(compute_model_shap, model)


def _get_batch_size(model: Ensemble) -> int:
    """A row count that does not depend on timing, because it affects how the values round."""
    row_cost = sum(tree.n_nodes for member in model.members for tree in list_trees(member))
    if not is_additive(model):
        row_cost *= 1 + 2 ** len(find_used_features(model)) // COALITIONS_PER_COST
    return max(MIN_BATCH_SIZE, BATCH_COST // max(1, row_cost))


def _find_empty_message(run: Run, round: int) -> str | None:
    return find_refusal(run.get_model_at(round)) if run.fit else NO_POINTS_MESSAGE
