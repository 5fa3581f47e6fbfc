"""The cross-validation that the page's settings ask for. It never reads a test row."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.errors import InputError
from boosting_lab.model_selection.folds import Fold, create_folds
from boosting_lab.model_selection.selection import (
    ScoreSummary,
    order_by_simplicity,
    summarize_scores,
)
from boosting_lab.runs.memory import check_fit_memory
from boosting_lab.runs.recipe import build_problem, build_recipe
from boosting_lab.runs.run import NO_POINTS_MESSAGE
from boosting_lab.runs.scores import CurveMetric, select_metric
from boosting_lab.runs.tuning_grid import GridAxis, apply_changes, list_axes
from boosting_lab.settings import Settings
from boosting_lab.settings.schema import Value
from boosting_lab.utils.arrays import Floats

LEVEL_OVERHEAD_CELLS = 2000  # the fixed cost of growing one level, in cells of X
MAX_AUTOMATIC_WORK = 2e8  # in the same units: a few seconds in a browser


@dataclass(frozen=True)
class TuningPlan:
    """`candidates` are changes to the settings: the product of `axes`, the last varying fastest."""

    problem: Problem
    folds: list[Fold]
    fold_count: int  # as requested; `folds` may have fewer
    metric_name: CurveMetric
    metric: Metric
    axes: list[GridAxis]
    candidates: list[dict[str, Value]]
    recipes: list[Recipe]  # one for each candidate

    def summarize_scores(self, validation_scores: Floats) -> ScoreSummary:
        """Choose among the candidates, by scores of shape (n_candidates, n_folds)."""
        order = order_by_simplicity(self.recipes)
        return summarize_scores(validation_scores, self.metric.greater_is_better, order)


def plan_tuning(settings: Settings, dataset: Dataset) -> TuningPlan:
    """What the Validate panel computes for these parsed settings."""
    if not len(dataset.train):
        raise InputError(NO_POINTS_MESSAGE)
    problem = build_problem(dataset)
    folds = create_folds(problem, settings["seed"], settings["folds"])
    if not folds:
        raise InputError("There are too few training rows, or groups of them, to cross-validate.")
    axes = list_axes(settings, dataset)
    candidates = [
        {axis.key: value for axis, value in zip(axes, values, strict=True)}
        for values in product(*(axis.values for axis in axes))
    ]
    recipes = [build_recipe(apply_changes(settings, changes), dataset) for changes in candidates]
    metric_name, metric = select_metric(settings["metric"], dataset)
    return TuningPlan(
        problem, folds, settings["folds"], metric_name, metric, axes, candidates, recipes
    )


def check_search_memory(problem: Problem, recipes: Sequence[Recipe]) -> Generator[None, None, None]:
    """Raise InputError if the largest candidate's model would not fit in memory."""
    largest_recipe = max(recipes, key=lambda recipe: estimate_work(problem, [recipe]))
    yield from check_fit_memory(problem, largest_recipe, len(problem.y))


def estimate_work(problem: Problem, recipes: Sequence[Recipe]) -> float:
    """Roughly how many cells of X one fold's fits scan. Tree counts share a fit."""
    round_counts: dict[Recipe, int] = {}
    for recipe in recipes:
        round_count = recipe.n_rounds if recipe.spec.is_ensemble else 1
        shared = replace(recipe, n_rounds=1)
        round_counts[shared] = max(round_count, round_counts.get(shared, 0))
    level_count = sum(
        round_count
        * min(recipe.max_depth or math.inf, math.log2(len(problem.y)))
        * (problem.n_classes if recipe.spec.fits_residuals and problem.n_classes > 2 else 1)
        for recipe, round_count in round_counts.items()
    )
    return level_count * (problem.X.size + LEVEL_OVERHEAD_CELLS)
