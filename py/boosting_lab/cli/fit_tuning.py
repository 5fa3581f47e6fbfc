"""`boosting-lab fit --cv`, `--grid` and `--nested`: cross-validation on the training rows."""

import argparse
import math
import sys
from collections.abc import Callable, Generator, Iterator
from itertools import product
from typing import Any, TypeVar

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import Problem
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.errors import InputError
from boosting_lab.inspection.evaluation import predict_baseline
from boosting_lab.model_selection.cross_validation import FoldScores, cross_validate_recipes
from boosting_lab.model_selection.folds import DEFAULT_FOLD_COUNT, Fold, create_folds
from boosting_lab.model_selection.nested import NestedScores, cross_validate_nested
from boosting_lab.model_selection.selection import order_by_simplicity, summarize_scores
from boosting_lab.runs.recipe import build_problem, build_recipe
from boosting_lab.runs.scores import select_metric
from boosting_lab.settings import SCHEMA, Settings, parse_settings
from boosting_lab.settings.schema import matches_condition
from boosting_lab.utils.formatting import format_count
from boosting_lab.utils.parallel import distribute_tasks
from boosting_lab.utils.scheduling import run_to_completion

Report = dict[str, Any]
Grid = dict[str, list[str]]
Scores = TypeVar("Scores", FoldScores, NestedScores)


def parse_grid(args: argparse.Namespace, given: Settings, keys: tuple[str, ...]) -> Grid:
    """Check the tuning options, and return the values to try for some of the settings `keys`."""
    if args.cv is not None and args.cv < 2:
        raise InputError(f"--cv must be at least 2; got {args.cv}.")
    if (args.nested or args.one_se) and not args.grid:
        raise InputError(f"--{'nested' if args.nested else 'one-se'} needs --grid.")
    if args.metric and not (args.cv or args.grid or args.leaderboard):
        raise InputError("--metric needs --cv, --grid or --leaderboard.")
    keys, grid = tuple(key for key in keys if key != "seed"), Grid()  # the seed picks the test rows
    for text in args.grid:
        key, _, values = text.partition("=")
        if key not in keys or not values:
            raise InputError(
                f"--grid must be like depth=2,3,4, with one of {', '.join(keys)}; got {text!r}."
            )
        if key in given or key in grid:
            raise InputError(f"--grid {text} conflicts with another value of {key}.")
        grid[key] = list(dict.fromkeys(value.strip() for value in values.split(",")))
    return grid


def tune_settings(
    args: argparse.Namespace, dataset: Dataset, given: Settings, grid: Grid
) -> tuple[Settings, Report]:
    """Cross-validate each combination in `grid`. Returns the chosen settings, and a report."""
    changes = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    candidates = [parse_settings({**given, **each}) for each in changes]
    _check_grid_applies(grid, candidates)
    problem, seed = build_problem(dataset), candidates[0]["seed"]
    fold_count = args.cv or DEFAULT_FOLD_COUNT
    if not (folds := create_folds(problem, seed, min(fold_count, max(2, len(problem.y))))):
        raise InputError("--cv: there are too few training rows, or groups of them, for two folds.")
    metric_name, metric = select_metric(args.metric or "auto", dataset)
    if args.metric not in (None, "auto", metric_name):  # a link would ignore it
        raise InputError(f"--metric {args.metric} does not apply to {given['task']}. See --task.")
    recipes = [build_recipe(settings, dataset) for settings in candidates]
    search = cross_validate_recipes(problem, recipes, folds, metric, False)
    scores = _run_search(search, args.jobs).validation
    summary = summarize_scores(scores, metric.greater_is_better, order_by_simplicity(recipes))
    chosen = summary.one_se_index if args.one_se else summary.best_index
    varied = [_select_settings(settings, grid) for settings in candidates]
    report = {
        "metric": metric_name,
        "metric_label": metric.label,
        "is_percentage": metric.is_percentage,
        "folds": len(folds),
        **_summarize_scores(scores[chosen]),
        "baseline": _summarize_scores([_score_constant(problem, fold, metric) for fold in folds]),
    }
    if grid:
        report["grid"] = [
            {"settings": settings, **_summarize_scores(row)}
            for settings, row in zip(varied, scores, strict=True)
        ]
        report["chosen_index"] = chosen
        report["best_index"], report["one_se_index"] = summary.best_index, summary.one_se_index
    if args.nested:

        def create_inner_folds(inner: Problem) -> list[Fold]:
            return create_folds(inner, seed, len(folds))

        nested = _run_search(
            cross_validate_nested(problem, recipes, folds, metric, create_inner_folds, args.one_se),
            args.jobs,
        )
        report["nested"] = _summarize_scores(nested.scores)
        report["nested"]["settings"] = [varied[index] for index in nested.chosen_indices]
    return candidates[chosen], report


def _check_grid_applies(grid: Grid, candidates: list[Settings]) -> None:
    for key in grid:
        if not any(matches_condition(SCHEMA[key].when, settings) for settings in candidates):
            causes = " or ".join(f"--{name}" for name in SCHEMA[key].when)
            raise InputError(f"--grid {key} has no effect with this {causes}.")
    # A link ignores a loss of the other task.
    if unused := set(grid.get("loss", ())) - {settings["loss"] for settings in candidates}:
        raise InputError(f"--grid loss={min(unused)} does not apply to {candidates[0]['task']}.")


def _select_settings(settings: Settings, grid: Grid) -> Settings:
    return {key: settings[key] for key in grid if matches_condition(SCHEMA[key].when, settings)}


def _run_search(search: Generator[Scores, None, Scores], n_jobs: int) -> Scores:
    search = distribute_tasks(search, n_jobs)
    if not sys.stderr.isatty():
        return run_to_completion(search)
    shown = ""
    for result in search:
        if (text := f"Cross-validating {result.progress:.0%}") != shown:
            print(f"\r{(shown := text)}", end="", file=sys.stderr, flush=True)
    print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
    return result


def _score_constant(problem: Problem, fold: Fold, metric: Metric) -> float:
    """The score of always predicting the class frequencies, or the mean, of the training rows."""
    y, rows = problem.y[fold.train_indices], fold.validation_indices
    baseline = predict_baseline(y, len(rows), problem.n_classes)
    return float(metric.compute_score(baseline, problem.y[rows]))


def _summarize_scores(fold_scores: Any) -> Report:
    """The scores, their mean and their sample standard deviation, with None where undefined."""
    summary = summarize_scores(np.array([fold_scores]), greater_is_better=False)
    values = (summary.means[0], summary.standard_deviations[0], *fold_scores)
    mean, deviation, *scores = (float(v) if math.isfinite(v) else None for v in values)
    return {"scores": scores, "mean": mean, "std": deviation}


def format_tuning_lines(report: Report, format_number: Callable[[float], str]) -> Iterator[str]:
    """The text of a report from `tune_settings`."""

    def format_score(value: float | None) -> str:
        if value is None:
            return "n/a"
        return f"{value:.2%}" if report["is_percentage"] else format_number(value)

    def format_row(summary: Report, label: str) -> str:
        return (
            f"  {format_score(summary['mean']):>10} +/- {format_score(summary['std']):<9} {label}"
        )

    folds = format_count(report["folds"], "fold")
    yield f"\n{report['metric_label']} on {folds} of the training rows: mean +/- standard deviation"
    for index, row in enumerate(report.get("grid", ())):
        marks = {"best": "best_index", "simplest within one standard error": "one_se_index"}
        labels = [label for label, key in marks.items() if report[key] == index]
        labels += ["fitted"] * (report["chosen_index"] == index)
        label = ", ".join(f"{key} {value}" for key, value in row["settings"].items())
        yield format_row(row, label + (f"  <- {'; '.join(labels)}" if labels else ""))
    if "grid" not in report:
        yield format_row(report, "this model")
    yield format_row(report["baseline"], "baseline: the same prediction for every row")
    if nested := report.get("nested"):
        yield format_row(nested, "nested: the whole search, on folds that it did not see")
    yield f"  The fitted model's folds: {', '.join(map(format_score, report['scores']))}"
