"""Turns a run, as it is fitted, into the snapshots that the page draws."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import numpy as np

from boosting_lab.data.dataset import Rows
from boosting_lab.data.generated import CURVES, FIRST_ADDED_ID, MAX_EDITS, is_generated
from boosting_lab.ensembles import LOSSES, AdaBoostRound, AveragingRound, GradientRound, Round
from boosting_lab.rendering.boxes import Boxes, build_initial_box, build_leaf_boxes, count_channels
from boosting_lab.rendering.snapshots import (
    AveragedQuantity,
    Averaging,
    MapPoints,
    RoundBatch,
    RunHeader,
    RunResult,
    Snapshot,
)
from boosting_lab.runs.plane import Plane
from boosting_lab.runs.recipe import MAX_EXACT_ROWS
from boosting_lab.runs.run import RoundSlice, Run
from boosting_lab.settings import Settings
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Floats, Ints, UInt8Array

if TYPE_CHECKING:
    from boosting_lab.rendering.grid_scorer import GridScorer

# Long enough for a typical run to finish in one slice, so that the page draws it once.
FIRST_SLICE_SECONDS = 0.12
CURVE_CELL_COUNT, SURFACE_CELL_COUNT = 600, 48
MAX_DRAWN_TABLE_ROWS = 1500
DEFAULT_POINT_SIZE = 64


def compute_grid_centres(plane: Plane) -> tuple[Floats, Floats]:
    """The x and y coordinates of the cells on which a regression is drawn."""
    if len(plane.features) == 1:
        return plane.x.compute_cell_centres(CURVE_CELL_COUNT), np.zeros(1)
    return (
        plane.x.compute_cell_centres(SURFACE_CELL_COUNT),
        plane.y.compute_cell_centres(SURFACE_CELL_COUNT),
    )


def select_drawn_rows(settings: Settings, rows: Rows) -> Ints:
    generated = is_generated(settings["data"])
    count = min(len(rows), FIRST_ADDED_ID + MAX_EDITS if generated else MAX_DRAWN_TABLE_ROWS)
    return np.linspace(0, len(rows) - 1, count).round().astype(np.intp)


class SnapshotBuilder:
    def __init__(self, run: Run) -> None:
        self.run, dataset = run, run.dataset
        self.plane = plane = run.plane
        self.kind: Literal["classes", "curve", "surface"] = "classes"
        self.grid = (0, 0)
        self.grid_scorer: GridScorer | None = None
        if not dataset.classes:
            self.kind = "curve" if len(plane.features) == 1 else "surface"
            x_centres, y_centres = compute_grid_centres(plane)
            self.grid = len(x_centres), len(y_centres)
            if plane.has_hidden_features:
                # Imported lazily: it arrives with the table reader, after start-up.
                from boosting_lab.rendering import grid_scorer

                self.grid_scorer = grid_scorer.GridScorer(run.model, plane, self.grid)
            else:
                run.add_scored_rows(plane.build_grid_rows(x_centres, y_centres))
        self.drawn_indices = select_drawn_rows(run.settings, dataset.train)

    def iterate_snapshots(self) -> Iterator[Snapshot]:
        """Fit the run, which must not have started, and yield a snapshot after each slice."""
        run = self.run
        header: RunHeader | None = self._build_header()
        while header or not run.is_done:
            run_slice = run.advance_fit(FIRST_SLICE_SECONDS) if header else run.advance_fit()
            batch = self._build_batch(run_slice, includes_round_zero=header is not None)
            yield Snapshot(header, batch, self._build_result() if run.is_done else None)
            header = None

    def _build_result(self) -> RunResult:
        run = self.run
        halved_round_count = sum(member.step_halved for member in run.members[: run.best_round])
        return RunResult(run.best_round, run.stop_reason, halved_round_count)

    def _build_header(self) -> RunHeader:
        run, plane, dataset = self.run, self.plane, self.run.dataset
        curve = CURVES.get(run.settings["data"])
        notes = dataset.notes
        if run.settings["bins"] == "auto" and run.recipe.max_bins:
            notes += (
                f"Past {MAX_EXACT_ROWS:,} rows, splits try {run.recipe.max_bins} bins of each "
                "feature. Set Thresholds to Exact to try every value.",
            )
        if run.recipe.pruned_paths:
            notes += ("This tree is pruned by hand. Restore its branches in Tune, under Prune.",)
        is_time_series = dataset.split and dataset.split.strategy == "last"
        if is_time_series and run.recipe.spec.bootstraps:
            notes += (
                "On a time series the out-of-bag score is optimistic, because a row's neighbours "
                "in time are in the bag. Go by the test score.",
            )
        is_additive = run.model.aggregation == "sum"
        return RunHeader(
            kind=self.kind,
            classes=dataset.classes,
            features=tuple(feature.name for feature in dataset.features),
            axis_features=plane.features,
            x=plane.x,
            y=plane.y,
            target=plane.target,
            train=self._build_points(dataset.train, self.drawn_indices),
            test=self._build_points(dataset.test, select_drawn_rows(run.settings, dataset.test)),
            train_row_count=len(dataset.train),
            test_row_count=len(dataset.test),
            planned_round_count=run.planned_rounds,
            aggregation="last" if run.is_single_tree else "sum" if is_additive else "mean",
            channel_count=count_channels(run.model),
            grid_shape=self.grid,
            averaging=self._describe_averaging() if plane.has_hidden_features else None,
            true_curve=curve.true_function(plane.x.compute_cell_centres(CURVE_CELL_COUNT)).astype(
                np.float32
            )
            if curve
            else None,
            notes=notes,
            default_metric=run.scores.default_metric,
            positive_class=run.scores.positive_class,
        )

    def _describe_averaging(self) -> Averaging:
        model = self.run.model
        quantity: AveragedQuantity = "probability" if model.n_classes else "prediction"
        if model.aggregation == "median":
            quantity = "weighted mean of the trees"
        elif model.log_link:
            quantity = "log of the prediction"
        elif model.aggregation == "sum" and model.n_classes:
            quantity = "log-odds" if model.n_classes == 2 else "class scores"
        return Averaging(len(self.plane.background_rows), quantity)

    def _build_points(self, rows: Rows, drawn_indices: Ints) -> MapPoints:
        x, y = self.plane.project_rows(rows, drawn_indices)
        return MapPoints(x, y, rows.y[drawn_indices].astype(np.float64), rows.ids[drawn_indices])

    def _build_batch(self, run_slice: RoundSlice, includes_round_zero: bool) -> RoundBatch:
        run, scores = self.run, self.run.scores
        count = len(run_slice.rounds) + includes_round_zero
        best = {metric: scores.find_best_round(metric) for metric in scores.metrics}
        batch = RoundBatch(count, scores.get_curves(first_round=run.round_count + 1 - count), best)
        if not count:
            return batch
        # Round 0 has no tree, and is represented by None.
        rounds: list[Round | None] = [*[None] * includes_round_zero, *run_slice.rounds]
        if self.kind == "classes":
            self._add_boxes(batch, run_slice, includes_round_zero)
        else:
            self._add_grids(batch, run_slice, includes_round_zero)
        self._add_point_weights(batch, rounds)
        if len(run.dataset.features) > len(self.plane.features):
            learners = (fitted_round and fitted_round.member.learners[0] for fitted_round in rounds)
            batch.root_features = np.array(
                [t.feature[0] if isinstance(t, Tree) else -1 for t in learners]
            )
        return batch

    def _add_boxes(
        self, batch: RoundBatch, run_slice: RoundSlice, includes_round_zero: bool
    ) -> None:
        model, members = self.run.model, [fitted_round.member for fitted_round in run_slice.rounds]
        parts = [build_initial_box(model)] if includes_round_zero else []
        boxes = Boxes.concatenate_boxes(
            [*parts, build_leaf_boxes(model, members, self.plane)] if members else parts
        )
        batch.box_ends, batch.boxes = boxes.counts.cumsum(), boxes.edges
        batch.box_values = boxes.values.astype(np.float32)

    def _add_grids(
        self, batch: RoundBatch, run_slice: RoundSlice, includes_round_zero: bool
    ) -> None:
        run, cell_count = self.run, self.grid[0] * self.grid[1]
        staged, contributions = run_slice.predictions, run_slice.contributions
        if self.grid_scorer:
            staged, contributions = self._average_rounds(self.grid_scorer, run_slice.rounds)
        if includes_round_zero:
            initial = run.model.apply_inverse_link(run.model.initial_score)
            staged = np.concatenate([np.tile(initial, (1, staged.shape[1], 1)), staged])
        batch.ensemble_grid = staged[:, -cell_count:, 0].astype(np.float32)
        learning_rate = run.recipe.learning_rate if run.recipe.spec.fits_residuals else 1
        batch.member_grid = batch.ensemble_grid.copy()
        batch.member_grid[batch.round_count - len(run_slice.rounds) :] = (
            contributions[:, -cell_count:, 0] / learning_rate
        )
        if self.kind == "curve":
            batch.predictions = staged[:, self.drawn_indices, 0].astype(np.float32)

    def _average_rounds(self, scorer: "GridScorer", rounds: list[Round]) -> tuple[Floats, Floats]:
        """The predictions on the grid after each round, and each round's own contribution."""
        if not rounds:
            return scorer.contributions[:0], scorer.contributions[:0]
        scores = scorer.add_members([fitted_round.member for fitted_round in rounds])
        scores = scorer.contributions if self.run.is_single_tree else scores
        return self.run.model.apply_inverse_link(scores), scorer.contributions

    def _add_point_weights(self, batch: RoundBatch, rounds: list[Round | None]) -> None:
        """Add the per-point data that the method has: weights, residuals or draw counts."""
        recipe, train, drawn_indices = self.run.recipe, self.run.dataset.train, self.drawn_indices
        unit_counts = np.ones(len(train), np.intp)
        if recipe.spec.reweights_rows:
            boosted = [r if isinstance(r, AdaBoostRound) else None for r in rounds]
            fit = self.run.fit
            initial = fit.data.weights if fit and recipe.class_weight else unit_counts
            weights = np.array([r.new_weights * len(train) if r else initial for r in boosted])
            batch.point_sizes = _encode_sizes(np.sqrt(0.1 + 0.9 * weights[:, drawn_indices]))
            batch.alphas = np.array([r.alpha if r else np.nan for r in boosted])
            batch.errors = np.array([r.error if r else np.nan for r in boosted])
        elif recipe.spec.fits_residuals and self.kind == "classes":
            residuals = self._compute_residual_magnitudes(rounds)
            batch.point_sizes = _encode_sizes(np.sqrt(0.6 + 2.6 * residuals))
        if recipe.spec.bootstraps or recipe.resample:
            draws = [
                r.draws if isinstance(r, AveragingRound | AdaBoostRound) else unit_counts
                for r in rounds
            ]
            batch.bootstrap_counts = np.minimum(np.array(draws)[:, drawn_indices], 255).astype(
                np.uint8
            )

    def _compute_residual_magnitudes(self, rounds: list[Round | None]) -> Floats:
        """Each drawn row's largest |negative gradient| after each round, shape (rounds, rows)."""
        run, drawn_indices = self.run, self.drawn_indices
        fitted = [r for r in rounds if isinstance(r, GradientRound)]
        if not fitted:  # there are no training rows
            return np.zeros((len(rounds), len(drawn_indices)))
        y, n_classes = run.dataset.train.y[drawn_indices], len(run.dataset.classes)
        loss = LOSSES[run.recipe.loss](y, np.ones(len(y)), n_classes, run.recipe)
        # A round is fitted to the residuals after the previous one, so only the last are missing.
        residuals = [r.residuals.take(drawn_indices, axis=0) for r in fitted]
        residuals.append(loss.compute_derivatives(fitted[-1].new_score[drawn_indices])[0])
        # Channels first: numpy reduces a short last axis slowly.
        by_channel = np.abs(np.array(residuals[-len(rounds) :])).transpose(2, 0, 1).copy()
        magnitudes: Floats = by_channel.max(axis=0)
        return magnitudes


def _encode_sizes(radii: Floats) -> UInt8Array:
    return np.minimum(DEFAULT_POINT_SIZE * radii + 0.5, 255).astype(np.uint8)
