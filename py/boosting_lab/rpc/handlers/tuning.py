"""The Validate panel. runs/tuning.py plans the search, and model_selection/ runs it."""

import json
from dataclasses import dataclass

import numpy as np

from boosting_lab.model_selection.cross_validation import FoldScores, cross_validate_recipes
from boosting_lab.model_selection.folds import create_folds
from boosting_lab.model_selection.learning_curve import DEFAULT_FRACTIONS, compute_learning_curve
from boosting_lab.model_selection.nested import NestedScores, cross_validate_nested
from boosting_lab.model_selection.selection import (
    ScoreSummary,
    summarize_scores,
)
from boosting_lab.rendering.snapshot_builder import select_drawn_rows
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.rpc.throttling import throttle_responses
from boosting_lab.runs.scores import CurveMetric
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.runs.tuning import (
    MAX_AUTOMATIC_WORK,
    TuningPlan,
    check_search_memory,
    estimate_work,
    plan_tuning,
)
from boosting_lab.runs.tuning_grid import GridAxis
from boosting_lab.settings import get_fit_settings, parse_settings
from boosting_lab.utils.arrays import Floats, Ints


@dataclass(frozen=True)
class TuningRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class FoldLayout:
    train_row_count: int
    validation_row_count: int
    validation_start: int  # with the rows sorted by the fold that validates on them, unused first
    validation_points: Ints  # indices into the map's training points


@dataclass(frozen=True)
class TuningPlanData:
    key: str  # equal keys give equal scores, whatever the current value of a varied setting
    axes: list[GridAxis]
    folds: list[FoldLayout]
    metric: CurveMetric
    train_row_count: int
    test_row_count: int
    is_expensive: bool  # the page then waits for a click
    is_nested_expensive: bool


@dataclass(frozen=True)
class TuningProgress:
    """A candidate is a combination of the axes' values, or else a number of training rows."""

    progress: float
    fold_scores: Floats  # (n_candidates, n_folds)
    summary: ScoreSummary
    train_means: Floats
    row_counts: Ints | None  # for a learning curve


@dataclass(frozen=True)
class NestedProgress:
    progress: float
    chosen_indices: Ints  # for each outer fold; -1 until it is chosen
    summary: ScoreSummary  # of one candidate: the search as a whole


@register_handler
def describe_plan(session: Session, request: TuningRequest) -> Responses[TuningPlanData]:
    settings = parse_settings(request.settings)
    dataset = yield from session.load_dataset(settings)
    plan, row_count = plan_tuning(settings, dataset), len(dataset.train)
    drawn_indices = select_drawn_rows(settings, dataset.train)
    counts = [len(fold.validation_indices) for fold in plan.folds]
    layouts = [
        FoldLayout(
            len(fold.train_indices),
            counts[index],
            row_count - sum(counts[index:]),
            np.flatnonzero(np.isin(drawn_indices, fold.validation_indices)),
        )
        for index, fold in enumerate(plan.folds)
    ]
    varied_values = {axis.key: axis.values for axis in plan.axes}
    fixed_settings = {**get_fit_settings(settings), **dict.fromkeys([*varied_values, "pruned"])}
    work = len(plan.folds) * estimate_work(plan.problem, plan.recipes)
    yield TuningPlanData(
        json.dumps([fixed_settings, varied_values, plan.fold_count, plan.metric_name]),
        plan.axes,
        layouts,
        plan.metric_name,
        row_count,
        len(dataset.test),
        is_expensive=work * (1 if plan.axes else sum(DEFAULT_FRACTIONS)) > MAX_AUTOMATIC_WORK,
        is_nested_expensive=work * len(plan.folds) > MAX_AUTOMATIC_WORK,
    )


@register_handler
def stream_scores(session: Session, request: TuningRequest) -> Responses[TuningProgress]:
    plan = yield from _load_plan(session, request)

    def build_progress(scores: FoldScores, row_counts: Ints | None = None) -> TuningProgress:
        summary = (
            plan.summarize_scores(scores.validation)
            if row_counts is None
            else summarize_scores(scores.validation, plan.metric.greater_is_better)
        )
        train_means = summarize_scores(scores.train, plan.metric.greater_is_better).means
        return TuningProgress(scores.progress, scores.validation, summary, train_means, row_counts)

    problem, recipes = plan.problem, plan.recipes
    if plan.axes:
        is_curve = len(plan.axes) == 1
        search = cross_validate_recipes(problem, recipes, plan.folds, plan.metric, is_curve)
        yield from throttle_responses(search, build_progress)
    else:
        yield from throttle_responses(
            compute_learning_curve(
                problem, recipes[0], plan.folds, plan.metric, seed=recipes[0].seed
            ),
            lambda curve: build_progress(curve.scores, curve.row_counts),
        )


@register_handler
def stream_nested_scores(session: Session, request: TuningRequest) -> Responses[NestedProgress]:
    plan = yield from _load_plan(session, request)

    def build_progress(nested: NestedScores) -> NestedProgress:
        summary = summarize_scores(nested.scores[None], plan.metric.greater_is_better)
        return NestedProgress(nested.progress, nested.chosen_indices, summary)

    search = cross_validate_nested(
        plan.problem,
        plan.recipes,
        plan.folds,
        plan.metric,
        lambda inner: create_folds(inner, plan.recipes[0].seed, plan.fold_count),
    )
    yield from throttle_responses(search, build_progress)


def _load_plan(session: Session, request: TuningRequest) -> Resumable[TuningPlan]:
    """The plan, unless its largest model would not fit in memory."""
    settings = parse_settings(request.settings)
    plan = plan_tuning(settings, (yield from session.load_dataset(settings)))
    session.evict_large_runs()
    yield from check_search_memory(plan.problem, plan.recipes)
    return plan
