"""Every method, lightly tuned on the same folds, beside a constant and a linear model."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from boosting_lab.ensembles import METHODS, MethodSpec, Problem, Recipe
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.errors import InputError
from boosting_lab.model_selection.cross_validation import cross_validate_recipes
from boosting_lab.model_selection.folds import Fold, select_rows
from boosting_lab.model_selection.linear import get_linear_model_name, iterate_linear_fit
from boosting_lab.model_selection.selection import order_by_simplicity, summarize_scores
from boosting_lab.utils.arrays import Floats

CONSTANT_NAME, LINEAR_NAME = "constant", "linear"
BOOSTING_ROUND_COUNTS = (10, 20, 50, 100, 200)
AVERAGING_ROUND_COUNT = 100


@dataclass(frozen=True)
class LeaderboardEntry:
    """A method's best candidate, or a baseline. Scores are in the metric's own units.

    Attributes:
        name: "constant", "linear" or a name in `METHODS`.
        fold_scores: Shape (n_folds,). NaN where the metric is undefined, and without a fit.
        params: The chosen values of the `Recipe` fields that were searched.
        recipe: The whole recipe. None for a baseline.
        error_message: Why the model could not be fitted.
    """

    name: str
    title: str
    fold_scores: Floats
    mean: float
    standard_error: float
    params: dict[str, Any] = field(default_factory=dict)
    recipe: Recipe | None = None
    error_message: str | None = None


@dataclass(frozen=True)
class Leaderboard:
    entries: list[LeaderboardEntry]  # those that are finished, best first
    progress: float


def list_candidates(spec: MethodSpec, problem: Problem) -> list[dict[str, Any]]:
    """A small grid of `Recipe` fields. Tree counts and a single tree's depths share a fit."""
    grid: dict[str, Sequence[float]] = {
        "max_depth": (1, 2, 3, 4, 6, 8, 12),
        "min_samples_leaf": (1, 5, 20),
    }
    if spec.averages_trees:
        grid = {
            "n_rounds": (AVERAGING_ROUND_COUNT,),
            "max_depth": (20,),
            "min_samples_leaf": (1, 5),
        }
    elif spec.is_boosting:
        grid = {
            "n_rounds": BOOSTING_ROUND_COUNTS,
            "max_depth": (1, 3) if problem.n_classes or spec.fits_residuals else (3, 5),
            "learning_rate": (spec.default_learning_rate or 1.0,),
        }
    if spec.samples_features:
        feature_count = problem.X.shape[1]
        count = math.isqrt(feature_count) if problem.n_classes else max(1, feature_count // 3)
        grid["max_features"] = (count,)
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def list_recipes(spec: MethodSpec, problem: Problem, base: Recipe) -> list[Recipe]:
    """The candidates as recipes, with every other field from `base`."""
    base = replace(base, method=spec.name)
    if spec.random_thresholds:
        base = replace(base, max_bins=None)
    return [replace(base, **params) for params in list_candidates(spec, problem)]


def iterate_leaderboard(
    problem: Problem, folds: Sequence[Fold], metric: Metric, base: Recipe
) -> Generator[Leaderboard, None, Leaderboard]:
    """Yields the leaderboard so far after each short step, and returns it complete."""
    entries: list[LeaderboardEntry] = []
    names = [CONSTANT_NAME, LINEAR_NAME, *METHODS]  # a tie goes to the earlier, simpler one
    searches = [
        (1, _score_constant(problem, folds, metric)),
        (1, _score_linear(problem, folds, metric)),
        (len(METHODS), _tune_methods(problem, folds, metric, base)),
    ]

    def get_rank(entry: LeaderboardEntry) -> tuple[float, int]:
        loss = -entry.mean if metric.greater_is_better else entry.mean
        return math.inf if math.isnan(loss) else loss, names.index(entry.name)

    for entry_count, search in searches:
        done_count = len(entries)
        for step in search:
            if isinstance(step, LeaderboardEntry):
                entries = sorted([*entries, step], key=get_rank)
            else:
                yield Leaderboard(entries, (done_count + step * entry_count) / len(names))
    return Leaderboard(entries, 1.0)


# Yields the fraction that is done, and each result.
Search = Generator[float | LeaderboardEntry, None, None]


def _score_constant(problem: Problem, folds: Sequence[Fold], metric: Metric) -> Search:
    y, n_classes = problem.y, problem.n_classes
    targets = np.eye(n_classes)[y] if n_classes else y[:, None]
    scores = np.empty(len(folds))
    for index, fold in enumerate(folds):
        train, rows = fold.train_indices, fold.validation_indices
        constant = np.average(targets[train], axis=0, weights=problem.weights[train])
        scores[index] = metric.compute_score(
            np.tile(constant, (len(rows), 1)), y[rows], problem.weights[rows]
        )
    yield _create_entry(CONSTANT_NAME, "Constant", scores)


def _score_linear(problem: Problem, folds: Sequence[Fold], metric: Metric) -> Search:
    title, scores = get_linear_model_name(problem.n_classes), np.full(len(folds), np.nan)
    for index, fold in enumerate(folds):
        try:
            for model in iterate_linear_fit(select_rows(problem, fold.train_indices)):  # noqa: B007
                yield index / len(folds)
        except InputError as error:
            scores[:] = np.nan
            yield LeaderboardEntry(
                LINEAR_NAME, title, scores, math.nan, math.nan, error_message=str(error)
            )
            return
        rows = fold.validation_indices
        predictions = model.predict(problem.X[rows])
        scores[index] = metric.compute_score(predictions, problem.y[rows], problem.weights[rows])
    yield _create_entry(LINEAR_NAME, title, scores)


def _tune_methods(problem: Problem, folds: Sequence[Fold], metric: Metric, base: Recipe) -> Search:
    """One search over every method's candidates, so that other workers can take any of them."""
    recipes: list[Recipe] = []
    pending_rows: dict[str, slice] = {}  # by method: its candidates
    for name, spec in METHODS.items():
        start = len(recipes)
        recipes += list_recipes(spec, problem, base)
        pending_rows[name] = slice(start, len(recipes))
    for scores in cross_validate_recipes(problem, recipes, folds, metric, train_scores=False):
        for name, validation in scores.pop_finished(pending_rows, axis=0).items():
            spec = METHODS[name]
            candidates = list_recipes(spec, problem, base)
            order = order_by_simplicity(candidates)
            best = summarize_scores(validation, metric.greater_is_better, order).best_index
            entry = _create_entry(name, spec.title, validation[best])
            params = list_candidates(spec, problem)[best]
            yield replace(entry, params=params, recipe=candidates[best])
        yield scores.progress


def _create_entry(name: str, title: str, fold_scores: Floats) -> LeaderboardEntry:
    summary = summarize_scores(fold_scores[None], greater_is_better=False)
    mean, standard_error = float(summary.means[0]), float(summary.standard_errors[0])
    return LeaderboardEntry(name, title, fold_scores, mean, standard_error)
