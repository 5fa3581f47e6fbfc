"""Adds the selected metric and decision threshold to a generated program."""

from dataclasses import replace

from boosting_lab.export.evaluation import build_selected_metric_cell, build_threshold_cell
from boosting_lab.export.program import Program
from boosting_lab.export.results import build_metrics_cell
from boosting_lab.export.spec import ProgramSpec
from boosting_lab.inspection.thresholds import THRESHOLD_STEP_COUNT, compute_threshold_sweep
from boosting_lab.runs.evaluation import resolve_positive_class
from boosting_lab.runs.predictions import predict_in_steps
from boosting_lab.runs.resumable import Resumable
from boosting_lab.runs.run import DEFAULT_METRICS, Run
from boosting_lab.runs.scores import select_metric
from boosting_lab.settings import SCHEMA, Settings


def add_evaluation_cells(
    program: Program,
    spec: ProgramSpec,
    run: Run,
    round: int,
    settings: Settings,
    uses_sklearn: bool,
) -> Resumable[Program]:
    """`program` is unchanged if the parsed `settings` select neither."""
    key, metric = select_metric(settings["metric"], run.dataset)
    has_metric = key not in DEFAULT_METRICS
    has_threshold = any(
        settings[name] != SCHEMA[name].default
        for name in ("threshold", "positive", "fpcost", "fncost")
    )
    if not (has_metric or has_threshold):
        return program
    rows, cells = spec.samples[spec.scored_sample], []
    predictions = yield from predict_in_steps(run.get_model_at(max(round, 1)), rows.X)
    if has_metric:
        score = float(metric.compute_score(predictions, rows.y))
        cells.append(
            build_selected_metric_cell(spec, key, run.scores.positive_class, score, uses_sklearn)
        )
    if has_threshold:
        positive_class = resolve_positive_class(run.dataset, settings["positive"])
        costs = settings["fpcost"], settings["fncost"]
        sweep = compute_threshold_sweep(predictions, rows.y, positive_class, *costs)
        index = int(settings["threshold"] * THRESHOLD_STEP_COUNT + 0.5)  # as the page rounds
        errors = sweep.false_positives[index], sweep.false_negatives[index]
        threshold = sweep.thresholds[index]
        cells.append(build_threshold_cell(spec, positive_class, costs, threshold, errors))
    position = program.cells.index(build_metrics_cell(spec)) + 1
    return replace(program, cells=[*program.cells[:position], *cells, *program.cells[position:]])
