"""The Point panel, and the figures of a learner that the map shows alone."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles import predict_classes
from boosting_lab.inspection.rounds import nodes
from boosting_lab.inspection.rounds.diagram import (
    explain_logistic_learner,
)
from boosting_lab.inspection.rounds.history import (
    HistoryChartData,
    build_prediction_charts,
    build_weight_chart,
    get_row_weight,
)
from boosting_lab.inspection.rounds.member import (
    MemberOutput,
    compute_member_error,
    describe_member_output,
)
from boosting_lab.inspection.rounds.point import (
    explain_path,
    explain_prediction,
    get_explained_class,
)
from boosting_lab.inspection.rounds.steps import ExplanationStep
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.inspection_inputs import (
    MAX_BATCH_PREDICTIONS,
    NO_POINTS_MESSAGE,
    EmptyInspection,
    RoundHeader,
    build_round_context,
    describe_round,
    find_point,
    load_round_context,
)
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.typescript import NullableFloat

NO_SELECTION_MESSAGE = (
    "Tap a point on the map, or any spot, to see where its prediction comes from."
)


@dataclass(frozen=True)
class PointRequest:
    settings: PartialSettings
    round: int
    point: str  # the link key of that name
    part: int | None = None  # with a tree for each class, by default that of the point's class
    alone: bool = False  # explain the round's own learner, and not the ensemble


@dataclass(frozen=True)
class PointExplanation:
    header: RoundHeader
    name: str
    values: list[str]  # of its features
    target: NullableFloat | None
    class_index: int  # the class that the path, the aggregation and the charts are about
    member: MemberOutput | None = None  # with `alone`, in place of the next three fields
    predicted_class: int | None = None
    prediction: float | None = None  # a value, or the probability of `predicted_class`
    aggregation: ExplanationStep | None = None
    path: ExplanationStep | None = None
    node: str | None = None  # the path to its leaf, such as "LR"
    region: nodes.NodeRegion | None = None


@register_handler
def explain_point(
    session: Session, request: PointRequest
) -> Responses[PointExplanation | EmptyInspection]:
    part = request.part
    run, context = yield from load_round_context(
        session, request.settings, request.round, part or 1
    )
    point, dataset = find_point(run, request.point), run.dataset
    if run.fit is None or point is None:
        yield EmptyInspection(NO_SELECTION_MESSAGE if run.fit else NO_POINTS_MESSAGE)
        return
    if context.spec.fits_residuals and len(dataset.classes) > 2:
        point = replace(point, requested_class=part - 1 if part else None)
        context = replace(context, requested_part=get_explained_class(context, point))
    values = list(map(nodes.format_feature_value, dataset.features, point.x))
    response = PointExplanation(
        describe_round(run, context),
        point.name,
        values,
        point.y,
        get_explained_class(context, point),
    )
    # A single tree cut at a depth is already the whole model.
    if request.alone and context.round_record and context.spec.is_ensemble:
        response = replace(response, member=describe_member_output(context, point.x))
    else:
        outputs = context.model.predict(point.x[None])[0]
        response = replace(
            response,
            predicted_class=int(predict_classes(outputs)) if dataset.classes else None,
            prediction=outputs.max(),
            aggregation=explain_prediction(context, point),
        )
    if context.trees:
        node_path = nodes.get_decision_path(context.tree, point.x)
        response = replace(
            response,
            path=explain_path(context, point.x, node_path),
            node=nodes.encode_path(context.tree, node_path),
            region=nodes.compute_region(context.tree, node_path, run.plane.codes_by_feature),
        )
    elif context.round_record:
        response = replace(response, path=explain_logistic_learner(context, point.x))
    yield response


@dataclass(frozen=True)
class PointHistoryRequest:
    settings: PartialSettings
    point: str
    class_index: int | None = None  # as `explain_point` gave it


@dataclass(frozen=True)
class PointHistory:
    charts: list[HistoryChartData]
    is_partial: bool = False  # another response will add a chart


@register_handler
def get_history(session: Session, request: PointHistoryRequest) -> Responses[PointHistory]:
    run = yield from session.load_run(request.settings)
    context = build_round_context(run, run.best_round)
    point = find_point(run, request.point)
    if point is None or not run.members:
        yield PointHistory([])
        return
    point = replace(point, requested_class=request.class_index)
    charts = build_prediction_charts(context, run.members, point)
    if point.row is not None and (context.spec.bootstraps or context.spec.reweights_rows):
        values = [float(draws[point.row]) for draws in run.round_cache.bootstrap_counts]
        if (run.round_count - len(values)) * len(run.dataset.train) > MAX_BATCH_PREDICTIONS:
            # A large run may have to be replayed for the rest.
            yield PointHistory(charts, is_partial=True)
        for number in range(len(values) + 1, run.round_count + 1):
            record = yield from run.round_cache.load_round(number)
            values.append(get_row_weight(record, point.row))
        charts = [*charts, build_weight_chart(context, point.row, values)]
    yield PointHistory(charts)


@dataclass(frozen=True)
class RowPositionRequest:
    settings: PartialSettings
    point: str


@dataclass(frozen=True)
class RowPosition:
    position: Floats


@register_handler
def locate_row(session: Session, request: RowPositionRequest) -> Responses[RowPosition]:
    """Where a row lies on the map, which draws only some rows of a large table."""
    run = yield from session.load_run(request.settings, 0)
    kind, row_id = parse_settings({"point": request.point})["point"].split("_")
    rows = run.dataset.train if kind == "train" else run.dataset.test
    indices = np.flatnonzero(rows.ids == int(row_id))
    yield RowPosition(np.concatenate(run.plane.project_rows(rows, indices)))


@dataclass(frozen=True)
class MemberRequest:
    settings: PartialSettings
    round: int


@dataclass(frozen=True)
class MemberErrors:
    train: NullableFloat
    test: NullableFloat


@register_handler
def score_member(session: Session, request: MemberRequest) -> Responses[MemberErrors]:
    """The error of one round's learner by itself. Not for gradient boosting, which has none."""
    run = yield from session.load_run(request.settings, request.round)
    dataset, member = run.dataset, run.members[min(request.round, run.round_count) - 1]
    # The training curve leaves out the validation rows too.
    train_mask = build_round_context(run, 0).training_mask
    yield MemberErrors(
        compute_member_error(member.learners[0], dataset.train, len(dataset.classes), train_mask),
        compute_member_error(member.learners[0], dataset.test, len(dataset.classes)),
    )
