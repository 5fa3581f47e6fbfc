"""Rerun one or two configurations on fresh samples, and report as the results come in."""

import math
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Annotated

import numpy as np

from boosting_lab.ensembles import METHODS
from boosting_lab.model_selection.repeated_runs import PairedComparison, compare_paired_scores
from boosting_lab.rendering.repeated_runs.fitter import RerunFitter, SampleFitter
from boosting_lab.rendering.repeated_runs.grid import Grid
from boosting_lab.rendering.repeated_runs.reruns import RerunAccumulator, RerunSummary
from boosting_lab.rendering.repeated_runs.samples import (
    describe_sampling,
    draw_sample,
    has_independent_samples,
)
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.plane import build_plane
from boosting_lab.runs.scores import CurveMetric
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion
from boosting_lab.utils.tasks import TaskBatch
from boosting_lab.utils.typescript import TypeScriptType

DEFAULT_RERUN_COUNT = 30
REPORT_INTERVAL_SECONDS = 0.2


@dataclass(frozen=True)
class RerunRequest:
    configurations: list[PartialSettings]  # one or two, with the same data settings
    sample_count: int = DEFAULT_RERUN_COUNT


@dataclass(frozen=True)
class RerunReport:
    completed_count: int
    total_count: int
    sampling_description: str
    is_independent: bool  # False for re-splits of the same rows, where the sign test is invalid
    grid_shape: Annotated[tuple[int, int], TypeScriptType("[number, number]")]  # x and y cells
    summaries: list[RerunSummary]  # one for each configuration
    # Of the test scores, if there are two configurations.
    paired_comparisons: dict[CurveMetric, PairedComparison] | None


@register_handler
def rerun_configurations(session: Session, request: RerunRequest) -> Responses[RerunReport]:
    """Fit every configuration on the same samples, so that comparisons are paired."""
    configurations = [parse_settings(each) for each in request.configurations]
    settings = configurations[0]
    original_dataset = yield from session.load_dataset(settings)
    grid = Grid(build_plane(settings, original_dataset))
    last_round = max(
        configuration["trees" if METHODS[configuration["method"]].is_ensemble else "depth"]
        for configuration in configurations
    )
    fitters = [RerunFitter(each, original_dataset, grid, last_round) for each in configurations]
    accumulators = [RerunAccumulator(fitter) for fitter in fitters]
    batch = TaskBatch(
        partial(SampleFitter, fitters),
        lambda index: (run_to_completion(draw_sample(session, settings, index + 1)), index + 1),
        [1] * request.sample_count,
    )
    is_paired = len(accumulators) == 2
    repeat, last_report_time = 0, -math.inf
    for reruns in batch.iterate_in_order():
        if reruns is None:
            yield None
            continue
        repeat += 1
        for accumulator, rerun in zip(accumulators, reruns, strict=True):
            accumulator.add_rerun(rerun)
        # The second sample is reported at once too: it is the first to show any spread.
        is_due = perf_counter() > last_report_time + REPORT_INTERVAL_SECONDS
        if is_due or repeat in (2, request.sample_count):
            yield RerunReport(
                completed_count=repeat,
                total_count=request.sample_count,
                sampling_description=describe_sampling(settings, original_dataset),
                is_independent=has_independent_samples(settings),
                grid_shape=grid.shape,
                summaries=[accumulator.build_summary() for accumulator in accumulators],
                paired_comparisons=_compare_configurations(*accumulators) if is_paired else None,
            )
            last_report_time = perf_counter()


def _compare_configurations(
    first: RerunAccumulator, second: RerunAccumulator
) -> dict[CurveMetric, PairedComparison]:
    return {
        metric: compare_paired_scores(
            np.array(curves["test"]), np.array(second.curves[metric]["test"])
        )
        for metric, curves in first.curves.items()
    }
