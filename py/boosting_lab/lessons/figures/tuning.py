"""Figures of cross-validation, and of a single tree's search over depth and leaf size."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from boosting_lab.ensembles import Fit, Recipe, compute_error
from boosting_lab.errors import InputError
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import Style, compute_mean, figure
from boosting_lab.model_selection.cross_validation import cross_validate_recipes
from boosting_lab.model_selection.folds import create_folds
from boosting_lab.model_selection.nested import cross_validate_nested
from boosting_lab.runs.recipe import build_problem
from boosting_lab.runs.session import Resumable
from boosting_lab.runs.tuning import TuningPlan, plan_tuning
from boosting_lab.settings import Settings

# Figures are cached by the fit's settings, so they cannot follow the Validate panel's own.
VALIDATION: Settings = {"tune": "learning", "folds": 5, "metric": "error"}
GRID: Settings = {
    **VALIDATION,
    "tune": "grid",
    "sweep": "depth",
    "values": "2,3,4,5,8",
    "sweep2": "leaf",
    "values2": "1,2,4,8,16",
}
RESAMPLE_COUNT = 10
Result = TypeVar("Result")


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe | None = None  # None if the search does not apply
    error: float = math.nan  # by which it was chosen

    @property
    def depth(self) -> float:
        return (self.recipe.max_depth or math.nan) if self.recipe else math.nan

    @property
    def leaf(self) -> float:
        return self.recipe.min_samples_leaf if self.recipe else math.nan


def _plan_search(context: FigureContext, changes: Settings) -> TuningPlan | None:
    """None if there are too few rows for folds, or if `changes` is the grid of an ensemble."""
    if changes is GRID and context.run.recipe.spec.is_ensemble:
        return None
    try:
        return plan_tuning({**context.settings, **changes}, context.run.dataset)
    except InputError:
        return None


def _finish_search(search: Generator[Result, None, Result]) -> Resumable[Result]:
    while True:
        try:
            next(search)
        except StopIteration as stop:
            result: Result = stop.value
            return result
        yield None


def _choose_by_cross_validation(context: FigureContext, changes: Settings) -> Resumable[Candidate]:
    if not (plan := _plan_search(context, changes)):
        return Candidate()
    search = cross_validate_recipes(plan.problem, plan.recipes, plan.folds, plan.metric, False)
    summary = plan.summarize_scores((yield from _finish_search(search)).validation)
    return Candidate(plan.recipes[summary.best_index], summary.means[summary.best_index])


def _choose_by_test_error(context: FigureContext) -> Resumable[Candidate]:
    test, candidates = context.run.dataset.test, []
    if not len(test) or not (plan := _plan_search(context, GRID)):
        return Candidate()
    for recipe in plan.recipes:
        predictions = Fit(plan.problem, recipe).finish_rounds().predict(test.X)
        error = float(plan.metric.compute_score(predictions, test.y))
        candidates.append(Candidate(recipe, error))
        yield None
    return min(candidates, key=lambda candidate: candidate.error)


def _compute_choice_figure(criterion: str, field: str, context: FigureContext) -> Resumable[float]:
    if criterion == "test":
        return float(getattr((yield from _choose_by_test_error(context)), field))
    return float(getattr((yield from _choose_by_cross_validation(context, GRID)), field))


_FIELD_STYLES: dict[str, Style] = {"depth": "count", "leaf": "count", "error": "error"}
for criterion in ("test", "cv"):
    for field, style in _FIELD_STYLES.items():
        register = figure(style, name=f"grid_{criterion}_{field}")
        register(partial(_compute_choice_figure, criterion, field))


@figure("error", name="cv_error")
def compute_cross_validated_error(context: FigureContext) -> Resumable[float]:
    return float((yield from _choose_by_cross_validation(context, VALIDATION)).error)


@figure("error", name="grid_nested_error")
def compute_nested_error(context: FigureContext) -> Resumable[float]:
    if not (plan := _plan_search(context, GRID)):
        return math.nan
    create_inner_folds = partial(
        create_folds, seed=context.settings["seed"], fold_count=plan.fold_count
    )
    search = cross_validate_nested(
        plan.problem, plan.recipes, plan.folds, plan.metric, create_inner_folds
    )
    try:
        return compute_mean((yield from _finish_search(search)).scores)
    except InputError:  # a fold has too few rows to divide again
        return math.nan


@figure("error", name="grid_test_resampled_error")
def compute_resampled_error(context: FigureContext) -> Resumable[float]:
    """The mean test error of the test set's choice on other samples, or other splits of a table."""
    recipe, errors = (yield from _choose_by_test_error(context)).recipe, []
    if recipe is None:
        return math.nan
    for repeat in range(1, RESAMPLE_COUNT + 1):
        dataset = yield from context.session.load_dataset(context.settings, repeat)
        yield None
        predictions = Fit(build_problem(dataset), recipe).finish_rounds().predict(dataset.test.X)
        errors.append(compute_error(predictions, dataset.test.y, len(dataset.classes)))
    return compute_mean(errors)
