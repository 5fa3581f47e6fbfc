"""The Ledger panel. The statistics are in inspection/rounds/."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles import convert_to_margins
from boosting_lab.inspection.rounds import ledger, loss_plot
from boosting_lab.inspection.rounds.margins import (
    MarginDistribution,
    explain_margin,
    summarize_margins,
)
from boosting_lab.inspection.rounds.splits import (
    FeatureGains,
    NodeSplitSearch,
)
from boosting_lab.inspection.rounds.steps import ExplanationStep, ExplanationTable
from boosting_lab.inspection.rounds.worksheets import WORKSHEETS, Worksheet
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.inspection_inputs import (
    NO_POINTS_MESSAGE,
    EmptyInspection,
    ExampleRow,
    RoundHeader,
    compute_vote_scores,
    describe_example_row,
    describe_round,
    find_training_row,
    load_round_context,
    map_in_batches,
    scan_features,
)
from boosting_lab.runs.session import Session
from boosting_lab.utils.arrays import Ints

PAGE_SIZE = 50


@dataclass(frozen=True)
class WorksheetRequest:
    name: str


@register_handler
def get_worksheet(session: Session, request: WorksheetRequest) -> Worksheet:
    return WORKSHEETS[request.name]()


@dataclass(frozen=True)
class LedgerRequest:
    settings: PartialSettings
    round: int
    part: int = 1  # which of the round's trees, from 1
    point: str = ""  # the link key of that name


@dataclass(frozen=True)
class RoundExplanation:
    header: RoundHeader
    steps: list[ExplanationStep]
    example: ExampleRow | None  # None in round 0


@register_handler
def explain_round(
    session: Session, request: LedgerRequest
) -> Responses[RoundExplanation | EmptyInspection]:
    run, context = yield from load_round_context(
        session, request.settings, request.round, request.part
    )
    if run.fit is None:
        yield EmptyInspection(NO_POINTS_MESSAGE)
    elif not context.round_record:
        yield RoundExplanation(
            describe_round(run, context), [ledger.build_initial_step(context)], None
        )
    else:
        row = ledger.choose_example_row(context, find_training_row(run, request.point))
        stumps: list[FeatureGains] = []
        if context.spec.reweights_rows and context.trees:
            stumps = yield from scan_features(NodeSplitSearch(context, [0]))
        steps = ledger.build_round_steps(context, row, stumps)
        yield RoundExplanation(
            describe_round(run, context), steps, describe_example_row(run, context, row)
        )


@dataclass(frozen=True)
class LedgerPageRequest(LedgerRequest):
    sort: str = ""  # a column's key, after a minus for descending order
    page: int | None = None  # by default, the page that holds `point`
    sample_only: bool = False  # list the round's sample, with repeats, and not the training rows


@dataclass(frozen=True)
class LedgerPage:
    header: RoundHeader
    keys: list[str]  # of the table's columns
    table: ExplanationTable
    ids: Ints  # of the table's rows
    page: int
    first_index: int
    row_count: int  # on all pages
    distinct_row_count: int


@register_handler
def list_rows(
    session: Session, request: LedgerPageRequest
) -> Responses[LedgerPage | EmptyInspection]:
    run, context = yield from load_round_context(
        session, request.settings, request.round, request.part
    )
    sample_only, sort, page = request.sample_only, request.sort, request.page
    order = ledger.list_sampled_rows(context) if sample_only else np.arange(len(run.dataset.train))
    if not len(order):
        yield EmptyInspection("Nothing is drawn before round 1." if run.fit else NO_POINTS_MESSAGE)
        return
    fields = ledger.list_sample_fields(context) if sample_only else ledger.list_row_fields(context)
    for field in fields:
        if field.key == sort.removeprefix("-"):
            values = yield from map_in_batches(context.number, field.get_values, order)
            keys = values.astype(np.float64)
            order = order[np.argsort(-keys if sort.startswith("-") else keys, kind="stable")]
    if page is None:
        page = int(np.argmax(order == find_training_row(run, request.point))) // PAGE_SIZE
    page = max(0, min(page, (len(order) - 1) // PAGE_SIZE))
    page_rows = order[page * PAGE_SIZE :][:PAGE_SIZE]
    yield LedgerPage(
        header=describe_round(run, context),
        keys=[field.key for field in fields],
        table=ExplanationTable([field.build_column(page_rows) for field in fields]),
        ids=run.dataset.train.ids[page_rows].astype(np.intp),
        page=page,
        first_index=page * PAGE_SIZE,
        row_count=len(order),
        distinct_row_count=int(np.count_nonzero(np.bincount(order))),
    )


@dataclass(frozen=True)
class MarginsExplanation:
    header: RoundHeader
    train: MarginDistribution
    test: MarginDistribution | None
    step: ExplanationStep
    example: ExampleRow


@register_handler
def explain_margins(
    session: Session, request: LedgerRequest
) -> Responses[MarginsExplanation | EmptyInspection]:
    run, context = yield from load_round_context(session, request.settings, request.round)
    if not context.round_record:
        yield EmptyInspection(
            "There are no votes before round 1." if run.fit else NO_POINTS_MESSAGE
        )
        return
    train, test, members = run.dataset.train, run.dataset.test, context.model.members
    votes = yield from compute_vote_scores(run, context)
    train_margins = convert_to_margins(votes[: len(train)], members, train.y)
    test_margins = convert_to_margins(votes[len(train) :], members, test.y)
    row = find_training_row(run, request.point)
    if row is None:
        row = int(context.training_indices[train_margins[context.training_indices].argmin()])
    train_distribution = summarize_margins(train_margins[context.training_indices])
    assert train_distribution
    yield MarginsExplanation(
        describe_round(run, context),
        train_distribution,
        summarize_margins(test_margins),
        explain_margin(context, row, train_margins[row]),
        describe_example_row(run, context, row),
    )


@dataclass(frozen=True)
class LossExplanation:
    header: RoundHeader
    plot: loss_plot.LossPlot


@register_handler
def plot_loss(
    session: Session, request: LedgerRequest
) -> Responses[LossExplanation | EmptyInspection]:
    run, context = yield from load_round_context(session, request.settings, request.round)
    spec, has_classes = context.spec, bool(run.dataset.classes)
    if run.fit is None or not spec.is_boosting:
        yield EmptyInspection("Only boosting minimises a loss." if run.fit else NO_POINTS_MESSAGE)
        return
    if spec.fits_residuals:
        build_plot = loss_plot.build_margin_plot if has_classes else loss_plot.build_residual_plot
        plot = build_plot(context, loss_plot.get_gradient_scores(context))
    elif not context.round_record:
        yield EmptyInspection("There is no learner before round 1.")
        return
    elif has_classes:
        score = yield from compute_vote_scores(run, context)
        plot = loss_plot.build_margin_plot(context, score[: len(run.dataset.train)])
    else:
        plot = loss_plot.build_relative_loss_plot(context)
    # The plot covers all of the round's trees, so there is none to choose.
    yield LossExplanation(replace(describe_round(run, context), parts=[]), plot)
