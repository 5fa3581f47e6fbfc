"""The Leaderboard panel. The search is in model_selection/leaderboard.py."""

import json
from dataclasses import dataclass

from boosting_lab.ensembles import METHODS
from boosting_lab.model_selection.leaderboard import Leaderboard, iterate_leaderboard, list_recipes
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.rpc.throttling import throttle_responses
from boosting_lab.runs.scores import CurveMetric
from boosting_lab.runs.session import Session
from boosting_lab.runs.tuning import MAX_AUTOMATIC_WORK, check_search_memory, estimate_work
from boosting_lab.runs.tuning_leaderboard import (
    LeaderboardRow,
    build_row,
    plan_leaderboard,
    reset_method,
)
from boosting_lab.settings import get_fit_settings, parse_settings


@dataclass(frozen=True)
class LeaderboardRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class LeaderboardPlanData:
    key: str  # equal keys give equal scores, whatever the current method
    metric: CurveMetric
    fold_count: int
    is_expensive: bool  # the page then waits for a click


@dataclass(frozen=True)
class LeaderboardProgress:
    progress: float
    rows: list[LeaderboardRow]


@register_handler
def describe_plan(session: Session, request: LeaderboardRequest) -> Responses[LeaderboardPlanData]:
    settings = parse_settings(request.settings)
    plan = plan_leaderboard(settings, (yield from session.load_dataset(settings)))
    work = sum(
        estimate_work(plan.problem, list_recipes(spec, plan.problem, plan.recipes[0]))
        for spec in METHODS.values()
    )
    yield LeaderboardPlanData(
        json.dumps([get_fit_settings(reset_method(settings)), plan.fold_count, plan.metric_name]),
        plan.metric_name,
        len(plan.folds),
        is_expensive=len(plan.folds) * work > MAX_AUTOMATIC_WORK,
    )


@register_handler
def stream_rows(session: Session, request: LeaderboardRequest) -> Responses[LeaderboardProgress]:
    settings = parse_settings(request.settings)
    plan = plan_leaderboard(settings, (yield from session.load_dataset(settings)))
    problem, base = plan.problem, plan.recipes[0]
    session.evict_large_runs()
    for spec in METHODS.values():
        yield from check_search_memory(problem, list_recipes(spec, problem, base))
    search = iterate_leaderboard(problem, plan.folds, plan.metric, base)
    yield from throttle_responses(search, _build_progress)


def _build_progress(leaderboard: Leaderboard) -> LeaderboardProgress:
    return LeaderboardProgress(leaderboard.progress, list(map(build_row, leaderboard.entries)))
