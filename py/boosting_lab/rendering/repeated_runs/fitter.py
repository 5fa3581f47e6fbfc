"""One rerun of a configuration, reduced to what the statistics need."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.data.generated import CURVES
from boosting_lab.ensembles import METHODS
from boosting_lab.model_selection.repeated_runs import ErrorCorrelation
from boosting_lab.rendering.repeated_runs.grid import Grid, list_map_rounds
from boosting_lab.rendering.repeated_runs.samples import has_independent_samples
from boosting_lab.runs.run import Run
from boosting_lab.runs.scores import CurveMetric, SampleName
from boosting_lab.settings import Settings
from boosting_lab.utils.arrays import Array, Floats
from boosting_lab.utils.tasks import Task

PROBE_POINT_COUNT = 150  # fixed test points at which trees are compared from sample to sample
SLICE_SECONDS = 0.05  # long enough to score a typical fit in one slice
SCORED_SAMPLES: tuple[SampleName, ...] = ("train", "test")


@dataclass(frozen=True)
class Rerun:
    """A rerun that ends early counts, from then on, as the model that it kept."""

    curves: dict[tuple[CurveMetric, SampleName], Floats]
    best_round: int
    has_halved_step: bool
    map_rounds: list[int]
    map_predictions: Array  # (n_maps, n_cells)
    error_correlation: float  # NaN unless trees are averaged
    tree_predictions: Floats | None  # (n_trees, n_probe_rows, n_outputs)
    staged_predictions: Floats | None  # for a generated curve: (n_rounds, n_probe_rows)


class RerunFitter:
    def __init__(self, settings: Settings, dataset: Dataset, grid: Grid, last_round: int) -> None:
        self.settings, self.grid = settings, grid
        self.rounds = np.arange(last_round + 1)
        self.classify = bool(dataset.classes)
        self.is_curve = settings["data"] in CURVES
        self.averages_trees = METHODS[settings["method"]].averages_trees
        # Overlapping splits would hide most of the variance that trees are compared by.
        self.compares_trees = self.averages_trees and has_independent_samples(settings)
        probe_count = PROBE_POINT_COUNT if self.compares_trees else 0
        self.probe_rows = grid.X if self.is_curve else dataset.test.X[:probe_count]

    def fit_sample(self, dataset: Dataset, repeat: int) -> Task[Rerun]:
        """Fit the configuration to `dataset`, the sample numbered `repeat` from 1."""
        # Each rerun gets its own seed, above the range that a user can set.
        run = Run({**self.settings, "seed": self.settings["seed"] + repeat * 2**31}, dataset)
        staged, tree_predictions, error_correlation = yield from self._fit_and_probe(run)
        clamped_rounds, map_rounds = np.minimum(self.rounds, run.best_round), list_map_rounds(run)
        if self.is_curve:
            map_predictions = staged[clamped_rounds[map_rounds], :, 0]
        else:
            map_predictions = yield from self.grid.predict_at_rounds(run, map_rounds)
        return Rerun(
            curves={
                (metric, sample): run.scores.get_curve(sample, metric)[clamped_rounds]
                for metric in run.scores.metrics
                for sample in SCORED_SAMPLES
            },
            best_round=run.best_round,
            has_halved_step=any(member.step_halved for member in run.members[: run.best_round]),
            map_rounds=map_rounds,
            map_predictions=map_predictions,
            error_correlation=error_correlation,
            tree_predictions=tree_predictions,
            staged_predictions=staged[clamped_rounds, :, 0] if self.is_curve else None,
        )

    def _fit_and_probe(self, run: Run) -> Task[tuple[Floats, Floats | None, float]]:
        """The staged and the trees' predictions at `probe_rows`, and the error correlation."""
        run.add_scored_rows(self.probe_rows)
        test = run.dataset.test
        first_probe_index = len(run.dataset.train) + len(test)
        staged, member_outputs = [run.model.predict(self.probe_rows, rounds=0)[None]], []
        errors = ErrorCorrelation()
        while not run.is_done:
            run_slice = run.advance_fit(SLICE_SECONDS)
            # Copy the slices so that their much larger base arrays can be freed.
            staged.append(run_slice.predictions[:, first_probe_index:].copy())
            if self.averages_trees and run_slice.rounds:
                member_outputs.append(run_slice.contributions[:, first_probe_index:].copy())
                on_test = run_slice.contributions[
                    :, first_probe_index - len(test) : first_probe_index
                ]
                if self.classify:
                    errors.add_trees(1 - on_test[:, np.arange(len(test)), test.y])
                else:
                    errors.add_trees(test.y - on_test[:, :, 0])
            yield None
        tree_predictions = np.concatenate(member_outputs) if self.compares_trees else None
        return np.concatenate(staged), tree_predictions, errors.compute_mean()


class SampleFitter:
    """Runs one task: every configuration on one data set, which comes with its number."""

    def __init__(self, fitters: list[RerunFitter]) -> None:
        self.fitters = fitters

    def __call__(self, sample: tuple[Dataset, int]) -> Task[list[Rerun]]:
        reruns = []
        for fitter in self.fitters:
            reruns.append((yield from fitter.fit_sample(*sample)))
        return reruns
