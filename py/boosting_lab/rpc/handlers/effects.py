"""The Effect report: partial dependence on one or two features, and ICE curves."""

from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import Ensemble, compute_importances
from boosting_lab.errors import InputError
from boosting_lab.inspection.category_order import find_own_order, order_categories
from boosting_lab.inspection.dependence import build_dependence_grid, predict_on_grid
from boosting_lab.inspection.sampling import select_evenly, select_rows_for_model
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.inspection_inputs import NO_POINTS_MESSAGE
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.utils.arrays import Floats

MAX_DEPENDENCE_ROWS, MAX_PAIR_ROWS = 1_000, 300
GRID_SIZE, PAIR_GRID_SIZE = 24, 16
MAX_ICE_CURVES = 60
PROGRESS_INTERVAL_SECONDS = 0.4


@dataclass(frozen=True)
class DependenceRequest:
    settings: PartialSettings
    round: int
    feature: int  # 1-based; out of range selects the most important feature
    second_feature: int = 0  # 1-based; out of range or equal to the first is none
    class_number: int = 1  # 1-based, with three or more classes


@dataclass(frozen=True)
class EffectAxis:
    feature: int  # 1-based, like the setting
    name: str
    is_date: bool
    grid: Floats  # feature values, or category codes in display order
    labels: list[str] | None = None  # the grid's categories
    has_own_order: bool = True  # if not, the categories are by ascending effect
    omitted_count: int = 0  # rarer categories that are not on the grid


@dataclass(frozen=True)
class DependenceReport:
    round: int
    row_count: int
    axes: list[EffectAxis]
    is_target_date: bool
    outputs: tuple[str, ...]  # the classes, or the target
    output_index: int  # the output that `curves` and the order of categories are about
    means: list[Floats]  # for each output, over the grid, with the last axis varying fastest
    curves: list[Floats]  # with one axis: the predictions for some of the rows
    progress: float  # below 1, the remaining means are NaN


@register_handler
def compute_dependence(session: Session, request: DependenceRequest) -> Responses[DependenceReport]:
    """The feature, rows and category order come from the final model, so playback keeps them."""
    run = yield from session.load_run(request.settings)
    dataset, final_model = run.dataset, run.get_model_at(run.best_round)
    if not len(dataset.train):
        raise InputError(NO_POINTS_MESSAGE)
    features = _select_features(request, dataset, final_model)
    is_pair = len(features) == 2
    max_row_count = MAX_PAIR_ROWS if is_pair else MAX_DEPENDENCE_ROWS
    X = dataset.train.X[select_rows_for_model(final_model, len(dataset.train), max_row_count)]
    outputs = dataset.classes or (dataset.target,)
    output_index = len(outputs) - 1
    if len(outputs) > 2:
        output_index = min(request.class_number - 1, output_index)

    axes = []
    for feature in features:
        axis = _build_axis(dataset, feature, PAIR_GRID_SIZE if is_pair else GRID_SIZE)
        axes.append((yield from _order_axis(axis, dataset, final_model, X, output_index)))
    grids = [axis.grid for axis in axes]
    means = np.full((len(outputs), int(np.prod([len(grid) for grid in grids]))), np.nan)
    curve_rows = select_evenly(len(X), 0 if is_pair else MAX_ICE_CURVES)
    curves = np.full((len(curve_rows), means.shape[1]), np.nan)
    report = DependenceReport(
        request.round, len(X), axes, dataset.is_target_date, outputs, output_index, [], [], 0
    )
    model, report_time = run.get_model_at(request.round), perf_counter()
    for index, predictions in enumerate(predict_on_grid(model, X, features, grids)):
        means[:, index] = [output.mean() for output in predictions.T]
        curves[:, index] = predictions[curve_rows, output_index]
        if is_pair and perf_counter() > report_time + PROGRESS_INTERVAL_SECONDS:
            yield replace(report, means=list(means.copy()), progress=index / means.shape[1])
            report_time = perf_counter()
        else:
            yield None
    yield replace(report, means=list(means), curves=list(curves), progress=1)


def _select_features(request: DependenceRequest, dataset: Dataset, model: Ensemble) -> list[int]:
    feature_count, first, second = len(dataset.features), request.feature, request.second_feature
    if not 1 <= first <= feature_count:
        first = int(compute_importances(model, feature_count).argmax()) + 1
    has_second = 1 <= second <= feature_count and second != first
    return [first - 1, second - 1] if has_second else [first - 1]


def _build_axis(dataset: Dataset, index: int, size: int) -> EffectAxis:
    feature = dataset.features[index]
    is_categorical = feature.categories is not None
    values = dataset.train.X[:, index]
    grid = build_dependence_grid(values, is_categorical, GRID_SIZE if is_categorical else size)
    if not len(grid):
        raise InputError(f"No training row has a value for “{feature.name}”.")
    return EffectAxis(index + 1, feature.name, feature.is_date, grid)


def _order_axis(
    axis: EffectAxis, dataset: Dataset, model: Ensemble, X: Floats, output_index: int
) -> Resumable[EffectAxis]:
    """Label a categorical axis, and put it in its own order or in that of `model`'s effects."""
    feature = dataset.features[axis.feature - 1]
    if not feature.categories:
        return axis
    labels = [feature.categories[int(code)] for code in axis.grid]
    own_order = order = find_own_order(labels, feature.declared_order)
    if order is None:
        effects = []
        for predictions in predict_on_grid(model, X, [axis.feature - 1], [axis.grid]):
            effects.append(predictions[:, output_index].mean())
            yield None
        order = order_categories(labels, np.array(effects))
    return replace(
        axis,
        grid=axis.grid[order],
        labels=[labels[index] for index in order],
        has_own_order=own_order is not None,
        omitted_count=len(feature.categories) - len(labels),
    )
