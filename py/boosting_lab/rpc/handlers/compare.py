"""What Compare needs beyond the two runs, which the page streams like any other."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.model_selection.linear import get_linear_model_name, iterate_linear_fit
from boosting_lab.rendering.linear_map import LinearRound, build_linear_round, extend_plane
from boosting_lab.rendering.snapshot_builder import SnapshotBuilder, select_drawn_rows
from boosting_lab.rendering.snapshots import Snapshot
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.plane import build_plane
from boosting_lab.runs.recipe import build_problem
from boosting_lab.runs.run import NO_POINTS_MESSAGE, Run
from boosting_lab.runs.scores import select_metric
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings


@dataclass(frozen=True)
class FitTimeRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class FitTimeResponse:
    seconds: float  # of the whole fit, without scoring


@register_handler
def get_fit_time(session: Session, request: FitTimeRequest) -> Responses[FitTimeResponse]:
    run = yield from session.load_run(request.settings)
    yield FitTimeResponse(run.fit_seconds)


@dataclass(frozen=True)
class LinearFitRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class LinearFit:
    title: str
    round: LinearRound
    train_score: float | None  # in the setting `metric`
    test_score: float | None
    # The lowest and highest training value on each numeric feature axis; None for other axes.
    training_ranges: list[list[float] | None]


@register_handler
def stream_linear_fit(
    session: Session, request: LinearFitRequest
) -> Responses[Snapshot | LinearFit]:
    """With `beyond`, the settings' own run on the extended map comes first."""
    settings = parse_settings(request.settings)
    dataset = yield from session.load_dataset(settings)
    train = dataset.train
    if not len(train):
        raise InputError(NO_POINTS_MESSAGE)
    for model in iterate_linear_fit(build_problem(dataset)):  # noqa: B007
        yield None
    plane = build_plane(settings, dataset)
    if settings["beyond"]:
        session.evict_large_runs()
        run = Run(settings, dataset)  # not the session's, whose plane the inspectors read
        run.plane = plane = extend_plane(plane, model)
        yield from SnapshotBuilder(run).iterate_snapshots()
    _, metric = select_metric(settings["metric"], dataset)
    train_score, test_score = (
        float(metric.compute_score(model.predict(rows.X), rows.y)) for rows in (train, dataset.test)
    )
    columns = [train.X[:, feature] for feature in plane.features]
    yield LinearFit(
        get_linear_model_name(len(dataset.classes)),
        build_linear_round(model, plane, train.X[select_drawn_rows(settings, train)]),
        train_score,
        test_score,
        [
            None if axis.categories else [np.fmin.reduce(column), np.fmax.reduce(column)]
            for axis, column in zip((plane.x, plane.y), columns, strict=False)
        ],
    )
