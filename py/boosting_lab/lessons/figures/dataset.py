"""Figures of the data set, and of the student's edits to it."""

import math

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.data.generated import FIRST_ADDED_ID, SHAPES, generate_dataset, parse_edits
from boosting_lab.ensembles import compute_row_errors
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import compute_mean, figure
from boosting_lab.runs.session import Resumable
from boosting_lab.utils.arrays import Bools, Ints


def _count_rows_per_class(dataset: Dataset) -> Ints:
    labels = dataset.train.y.astype(np.intp) if dataset.classes else np.zeros(1, np.intp)
    return np.bincount(labels, minlength=len(dataset.classes))


def find_rarest_class(dataset: Dataset) -> int:
    return int(_count_rows_per_class(dataset).argmin())


@figure("count", name="train_rows")
def count_train_rows(context: FigureContext) -> int:
    return len(context.run.dataset.train)


@figure("count", name="test_rows")
def count_test_rows(context: FigureContext) -> int:
    return len(context.run.dataset.test)


@figure("count", name="columns")
def count_features(context: FigureContext) -> int:
    return len(context.run.dataset.features)


@figure("count", name="category_columns")
def count_categorical_features(context: FigureContext) -> int:
    return sum(feature.categories is not None for feature in context.run.dataset.features)


@figure("count", name="rows_with_gaps")
def count_rows_with_missing_values(context: FigureContext) -> int:
    dataset = context.run.dataset
    return sum(int(np.isnan(rows.X).any(axis=1).sum()) for rows in (dataset.train, dataset.test))


@figure("share", name="rare_train_share")
def compute_rarest_class_train_share(context: FigureContext) -> float:
    dataset = context.run.dataset
    return (
        compute_mean(dataset.train.y == find_rarest_class(dataset)) if dataset.classes else math.nan
    )


@figure("share", name="rare_test_share")
def compute_rarest_class_test_share(context: FigureContext) -> float:
    dataset = context.run.dataset
    return (
        compute_mean(dataset.test.y == find_rarest_class(dataset)) if dataset.classes else math.nan
    )


@figure("share", name="majority_error")
def compute_majority_error(context: FigureContext) -> float:
    dataset = context.run.dataset
    return (
        compute_mean(dataset.test.y != _count_rows_per_class(dataset).argmax())
        if dataset.classes
        else math.nan
    )


@figure("count", name="added")
def count_added_points(context: FigureContext) -> int:
    edits = parse_edits(context.settings["edits"], context.settings["task"])
    return sum(bool(point) and point_id >= FIRST_ADDED_ID for point_id, point in edits.items())


@figure("count", name="moved")
def count_moved_points(context: FigureContext) -> int:
    edits = parse_edits(context.settings["edits"], context.settings["task"])
    generated_count = context.settings["points"]
    return sum(bool(point) and point_id < generated_count for point_id, point in edits.items())


def find_flipped_rows(context: FigureContext) -> Bools:
    """Return a mask of the training rows whose label differs in the same sample at noise=0."""
    settings, train = context.settings, context.run.dataset.train
    flipped = np.zeros(len(train), dtype=bool)
    if settings["data"] in SHAPES:
        shape = {key: settings[key] for key in ("points", "rotation", "seed")}
        true_labels = generate_dataset(settings["data"], noise=0, **shape).train.y
        is_generated = train.ids < len(true_labels)
        flipped[is_generated] = train.y[is_generated] != true_labels[train.ids[is_generated]]
    return flipped


@figure("count", name="flipped")
def count_flipped_labels(context: FigureContext) -> int:
    return int(find_flipped_rows(context).sum())


@figure("count", name="flipped_learnt")
def count_fitted_flipped_labels(context: FigureContext) -> Resumable[int]:
    dataset, rows = context.run.dataset, find_flipped_rows(context)
    if not rows.any():
        return 0
    predictions = yield from context.predict(dataset.train.X[rows])
    return int(
        (~compute_row_errors(predictions, dataset.train.y[rows], len(dataset.classes))).sum()
    )
