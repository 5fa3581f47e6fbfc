"""An exercise's run on the lab's data: its input, and the maps and curves of its rounds."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.ensembles import compute_error
from boosting_lab.errors import InputError
from boosting_lab.exercises.course import load_exercise
from boosting_lab.exercises.drivers import BOOSTING_ROUND_COUNT, LAB_RUNS, LabData
from boosting_lab.exercises.harness import run_lab
from boosting_lab.exercises.runner import Program
from boosting_lab.exercises.toolkit import can_split
from boosting_lab.exercises.verdicts import MALFORMED_MESSAGE, load_trusted_functions, parse_error
from boosting_lab.rendering.model_frames import MapGrid, ModelFrame, parse_predictions
from boosting_lab.runs.plane import build_plane
from boosting_lab.settings import Settings
from boosting_lab.utils.arrays import Floats, Ints

CELL_COUNT = 64  # per axis; the maps are half the usual width
MAX_ROW_COUNT = 1000
MAX_FEATURE_COUNT = 20


@dataclass(frozen=True)
class ExerciseRound:
    frame: ModelFrame
    member_frame: ModelFrame | None
    alpha: float | None
    train_error: float | None  # out of bag, if the exercise computes that
    test_error: float | None


@dataclass(frozen=True)
class ExerciseRun:
    rounds: list[ExerciseRound]
    error_message: str  # why the run ended early, or ""
    diverging_round: int | None  # the first that differs from the reference's, from 1


class ExerciseLab:
    def __init__(self, exercise_id: str, settings: Settings, dataset: Dataset) -> None:
        self.exercise, self.spec = load_exercise(exercise_id), LAB_RUNS[exercise_id]
        self.dataset = dataset
        plane = build_plane(settings, dataset)
        self.grid = MapGrid(settings, dataset, plane, CELL_COUNT)
        self._train_indices = _select_rows(dataset.train)
        test_indices = _select_rows(dataset.test)
        self._test_y = dataset.test.y[test_indices]
        ordered_features = dict.fromkeys([*plane.features, *range(len(dataset.features))])
        features = sorted(list(ordered_features)[:MAX_FEATURE_COUNT])
        parts = dataset.train.X[self._train_indices], dataset.test.X[test_indices], self.grid.rows
        rows = np.concatenate([part[:, features] for part in parts])
        self._has_missing_values = bool(np.isnan(rows).any())
        rows = np.where(np.isnan(rows), np.nan_to_num(plane.reference_row[features]), rows)
        y, class_count = dataset.train.y[self._train_indices], len(dataset.classes)
        # Set if a classifier meets a numeric target: the value at which each class is drawn.
        self._class_values: Floats | None = None
        if not class_count and not self.spec.supports_regression and len(np.unique(y)) > 1:
            threshold = min(np.median(y), np.unique(y)[-2])  # so that neither class is empty
            self._class_values = np.array([y[y <= threshold].mean(), y[y > threshold].mean()])
            y, self._test_y, class_count = y > threshold, self._test_y > threshold, 2
            self._test_y = self._test_y.astype(np.intp)
        y = y.astype(np.intp if class_count else np.float64)
        criterion = "entropy" if settings["criterion"] == "entropy" else "gini"
        self.data = LabData(rows[: len(y)], y, rows, class_count, criterion)

    @property
    def obstacle(self) -> str:
        """Why the exercise cannot run on this data, or ""."""
        if not can_split(self.data.X, self.data.y):
            return "The map needs at least two different points with different targets."
        return ""

    def describe_run(self) -> str:
        """What the code does in the run, and how the data was adapted."""
        data, dataset, is_signed = self.data, self.dataset, self.spec.is_one_versus_rest
        is_binarized = self._class_values is not None
        adaptations = {
            "The target is cut at its median into two classes, drawn at their means.": is_binarized,
            "The targets are −1 and +1.": data.class_count == 2 and self.spec.supports_regression,
            "It runs once for each class against the rest.": is_signed and data.class_count > 2,
            f"It uses {len(data.y):,} of the rows.": len(data.y) < len(dataset.train),
            f"It uses {MAX_FEATURE_COUNT} features.": len(dataset.features) > MAX_FEATURE_COUNT,
            "Categories are numbered.": any(feature.categories for feature in dataset.features),
            "Missing values are filled in.": self._has_missing_values,
            "Other features are held at typical values.": len(dataset.features) > 2,
        }
        description = self.spec.description.format(criterion=data.criterion)
        return " ".join([description, *(text for text, holds in adaptations.items() if holds)])

    @cached_property
    def reference_report(self) -> dict[str, Any]:
        exercise = self.exercise
        functions = load_trusted_functions(exercise.id, exercise.solution)
        with warnings.catch_warnings(action="ignore"):
            return run_lab(exercise.id, Program(exercise.solution), functions, self.data)

    def build_run(self, report: object) -> ExerciseRun:
        """Validate the untrusted result of `run_lab`, keeping the rounds before any fault."""
        if not isinstance(report, dict) or not isinstance(report.get("rounds"), list):
            return ExerciseRun([], MALFORMED_MESSAGE, 1)
        rounds, message = [], ""
        try:
            for fields in report["rounds"][:BOOSTING_ROUND_COUNT]:
                rounds.append(self._build_round(fields))
            if "error" in report:
                error = parse_error(report["error"])
                message = f"Line {error.line}: {error.message}" if error.line else error.message
        except InputError as error:
            message = str(error)
        return ExerciseRun(rounds, message, self._find_divergence(report["rounds"][: len(rounds)]))

    def _build_round(self, fields: object) -> ExerciseRound:
        match fields:
            case {
                "ensemble": ensemble,
                "member": member,
                "weights": weights,
                "alpha": float() | None as alpha,
                "oob_error": float() | None as oob_error,
            }:
                train, test, cells = self._split_predictions(ensemble)
            case _:
                raise InputError(MALFORMED_MESSAGE)
        train_error = self._compute_error(train, self.data.y) if oob_error is None else oob_error
        is_whole = len(train) == len(self.dataset.train)
        drawn_train = self._convert_for_map(train) if is_whole else None
        frame = self.grid.build_frame(
            self._convert_for_map(cells), drawn_train, self._expand_weights(weights)
        )
        member_frame = None
        if member is not None:
            member_cells = self._split_predictions(member)[2]
            member_frame = self.grid.build_frame(self._convert_for_map(member_cells))
        scores = map(_keep_finite, (alpha, train_error, self._compute_error(test, self._test_y)))
        return ExerciseRound(frame, member_frame, *scores)

    def _split_predictions(self, values: object) -> tuple[Floats, Floats, Floats]:
        predictions = parse_predictions(values, len(self.data.rows), self.data.class_count)
        test_start, grid_start = len(self.data.y), len(self.data.y) + len(self._test_y)
        train, test, cells = np.split(predictions, [test_start, grid_start])
        return train, test, cells

    def _convert_for_map(self, predictions: Floats) -> Floats:
        return predictions if self._class_values is None else predictions @ self._class_values

    def _expand_weights(self, weights: object) -> Floats | None:
        """Rows that the run did not use get the mean weight."""
        if weights is None:
            return None
        values = parse_predictions(weights, len(self.data.y), 0)[:, 0]
        expanded = np.full(len(self.dataset.train), values.mean())
        expanded[self._train_indices] = values
        return expanded

    def _compute_error(self, predictions: Floats, y: Any) -> float | None:
        return float(compute_error(predictions, y, self.data.class_count)) if len(y) else None

    def _find_divergence(self, rounds: list[dict[str, Any]]) -> int | None:
        """Compare on the training rows, where the choice of a threshold makes no difference."""
        reference_rounds, row_count = self.reference_report["rounds"], len(self.data.y)
        for number, (actual, expected) in enumerate(zip(rounds, reference_rounds, strict=False), 1):
            for name in ("ensemble", "weights", "alpha", "oob_error"):
                first, second = (
                    np.atleast_1d(np.asarray(r[name], np.float64))[:row_count]
                    for r in (actual, expected)
                )
                if first.shape != second.shape or not np.allclose(
                    first, second, rtol=1e-4, atol=1e-7, equal_nan=True
                ):
                    return number
        return len(rounds) + 1 if len(rounds) < len(reference_rounds) else None


def _select_rows(rows: Rows) -> Ints:
    return np.linspace(0, len(rows) - 1, min(len(rows), MAX_ROW_COUNT)).round().astype(np.intp)


def _keep_finite(value: float | None) -> float | None:
    return value if value is not None and np.isfinite(value) else None
