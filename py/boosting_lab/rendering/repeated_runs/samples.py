"""Draws and describes the sample of a rerun, for each kind of data."""

from dataclasses import replace

import numpy as np

from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.data.generated import is_generated
from boosting_lab.errors import InputError
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import Settings

MIN_BLANK_SHEET_POINTS = 8


def has_independent_samples(settings: Settings) -> bool:
    """Whether reruns draw new points from a generator, rather than re-split the same rows."""
    return settings["data"] != "blank" and is_generated(settings["data"])


def draw_sample(session: Session, settings: Settings, repeat: int) -> Resumable[Dataset]:
    dataset = yield from session.load_dataset(settings, repeat)
    if settings["data"] == "blank":
        return _split_points(dataset, [settings["seed"], repeat])
    if not len(dataset.train):
        raise InputError("Every training point has been erased, so there is nothing to rerun.")
    if settings["holdout"] == "none":
        raise InputError(
            "Every row is a training row, so reruns cannot be scored. Choose test rows in Columns."
        )
    if not len(dataset.test):
        raise InputError("The table is too small to spare a test row, so reruns cannot be scored.")
    return dataset


def describe_sampling(settings: Settings, dataset: Dataset) -> str:
    if settings["data"] == "blank":
        return (
            "A blank sheet has no pattern to draw from, so each rerun tests on a random quarter "
            "of your points and trains on the rest. New points would vary more."
        )
    if not has_independent_samples(settings):
        text = "Each rerun splits the same table afresh into training and test rows."
        strategy = dataset.split and dataset.split.strategy
        if strategy in ("marked", "file"):
            return (
                "The training and test rows are fixed, so reruns differ only in the fit's random "
                "choices, if it makes any. New data would vary more than this."
            )
        if dataset.train.time_ordered:
            text = "Each rerun ends the series at an earlier row, and tests on its last rows."
        elif strategy == "duplicates":
            text += " Copies of a row stay together."
        elif strategy == "group":
            text += " The rows of a group stay together."
        return f"{text} The splits overlap, so new data would vary more than this."
    text = "Each rerun draws new training and test points from the same pattern."
    if settings["edits"]:
        text += (
            " Points that you added or moved stay put in all of them; "
            "erasing only makes each sample that much smaller."
        )
    return text


def _split_points(dataset: Dataset, seed: list[int]) -> Dataset:
    rows = dataset.train
    if len(rows) < MIN_BLANK_SHEET_POINTS:
        raise InputError(
            "Reruns on a blank sheet split your own points into training and test points. "
            f"Add at least {MIN_BLANK_SHEET_POINTS} of them."
        )
    random_values = np.random.default_rng(seed).random(len(rows))
    in_test = random_values < np.sort(random_values)[len(rows) // 4]
    train, test = (Rows(rows.X[m], rows.y[m], rows.ids[m]) for m in (~in_test, in_test))
    return replace(dataset, train=train, test=test)
