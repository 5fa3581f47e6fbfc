"""Statistics over repeated fits of one configuration."""

import math
from dataclasses import dataclass

import numpy as np

from boosting_lab.data.generated import CURVES
from boosting_lab.model_selection.repeated_runs import (
    BiasVariance,
    ErrorDecomposition,
    PercentileBand,
    SamplingCorrelation,
    compute_band,
    compute_disagreement,
)
from boosting_lab.rendering.repeated_runs.fitter import Rerun, RerunFitter
from boosting_lab.runs.scores import CurveMetric, SampleName
from boosting_lab.utils.arrays import Array, Float32Array, Floats
from boosting_lab.utils.typescript import NullableFloat


@dataclass(frozen=True)
class RerunSummary:
    bands: dict[CurveMetric, dict[SampleName, PercentileBand]]
    max_round_count: int  # the most rounds that any rerun kept
    ended_early_count: int  # how many reruns ended before the planned round
    halved_rerun_count: int  # reruns in which gradient boosting halved a step
    map_rounds: list[int]  # the rounds that have a map
    dispersion: Float32Array  # (n_maps, n_cells): the disagreeing fraction, or standard deviation
    fits: Float32Array | None  # for regression on one feature: (n_samples, n_maps, n_cells)
    mean_fit: Float32Array | None  # their mean: (n_maps, n_cells)
    decomposition: ErrorDecomposition | None  # for a generated curve, from the second rerun on
    error_correlation: NullableFloat  # these two are NaN unless trees are averaged
    sampling_correlation: NullableFloat


class RerunAccumulator:
    """Statistics of the reruns that `fitter` makes. Add them in order, so that sums round alike."""

    def __init__(self, fitter: RerunFitter) -> None:
        self.fitter = fitter
        self.curves: dict[CurveMetric, dict[SampleName, list[Floats]]] = {}
        self.best_rounds: list[int] = []
        self.halved_rerun_count = 0
        self.map_rounds: list[int] = []
        self.predictions: list[Array] = []
        self.error_correlations: list[float] = []
        self.sampling = SamplingCorrelation()
        self.bias_variance = None
        if curve := CURVES.get(fitter.settings["data"]):
            noise = curve.compute_noise_variance(fitter.settings["noise"])
            truth = curve.true_function(fitter.probe_rows[:, 0])
            self.bias_variance = BiasVariance(truth, noise, len(fitter.rounds))

    def add_rerun(self, rerun: Rerun) -> None:
        self.map_rounds = rerun.map_rounds
        self.predictions.append(rerun.map_predictions)
        self.best_rounds.append(rerun.best_round)
        self.halved_rerun_count += rerun.has_halved_step
        for (metric, sample), curve in rerun.curves.items():
            self.curves.setdefault(metric, {}).setdefault(sample, []).append(curve)
        if math.isfinite(rerun.error_correlation):
            self.error_correlations.append(rerun.error_correlation)
        if rerun.tree_predictions is not None:
            self.sampling.add_forest(rerun.tree_predictions)
        if self.bias_variance and rerun.staged_predictions is not None:
            self.bias_variance.add_fit(rerun.staged_predictions)

    def build_summary(self) -> RerunSummary:
        predictions, classify = np.array(self.predictions), self.fitter.classify
        dispersion = compute_disagreement(predictions) if classify else predictions.std(axis=0)
        is_one_dimensional = not classify and len(self.fitter.grid.plane.features) == 1
        correlations = self.error_correlations
        return RerunSummary(
            bands={
                metric: {
                    sample: compute_band(np.array(curves)) for sample, curves in by_sample.items()
                }
                for metric, by_sample in self.curves.items()
            },
            max_round_count=max(self.best_rounds),
            ended_early_count=sum(best < self.map_rounds[-1] for best in self.best_rounds),
            halved_rerun_count=self.halved_rerun_count,
            map_rounds=self.map_rounds,
            dispersion=dispersion.astype(np.float32),
            fits=predictions.astype(np.float32) if is_one_dimensional else None,
            mean_fit=predictions.mean(axis=0).astype(np.float32) if is_one_dimensional else None,
            decomposition=self.bias_variance.decompose_error() if self.bias_variance else None,
            error_correlation=sum(correlations) / (len(correlations) or math.nan),
            sampling_correlation=self.sampling.compute_rho(),
        )
