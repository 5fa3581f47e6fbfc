"""A student's changes to generated training points, in the form that links carry them.

Records are joined by `~`. `17` erases point 17. `17_0.5_-1.2_1` puts it at (0.5, -1.2) in class 1,
and `17_0.5_-1.2` is the same for regression. Ids from FIRST_ADDED_ID up are added points.
"""

import re
from dataclasses import replace

import numpy as np

from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.data.generated.sample import CLASS_NAMES
from boosting_lab.data.generated.shapes import AXIS_LIMIT
from boosting_lab.errors import InputError

FIRST_ADDED_ID = 5000  # also the most points that can be generated
MAX_EDITS = 7000  # enough to erase or move every generated point, and to add 2,000

Edits = dict[int, tuple[float, ...]]  # id -> its features and target; empty when erased

_NUMBER = r"_-?\d{1,2}(?:\.\d{1,8})?"
_RECORDS = {
    "classification": re.compile(rf"\d{{1,6}}(?:{_NUMBER}{_NUMBER}_[012])?", re.ASCII),
    "regression": re.compile(rf"\d{{1,6}}(?:{_NUMBER}{_NUMBER})?", re.ASCII),
}


def parse_edits(text: str, task: str) -> Edits:
    records = text.split("~") if text else []
    if len(records) > MAX_EDITS:
        raise InputError(f"has {len(records):,} changes, and the limit is {MAX_EDITS:,}")
    n_features = 2 if task == "classification" else 1
    edits: Edits = {}
    for record in records:
        if not _RECORDS[task].fullmatch(record):
            raise InputError(f"has “{record[:40]}”, which is not a {task} point")
        point_id, *numbers = record.split("_")
        edits[int(point_id)] = point = tuple(map(float, numbers))
        if any(abs(value) > AXIS_LIMIT for value in point[:n_features]):
            raise InputError(f"has “{record}”, which is outside the axis limits of ±{AXIS_LIMIT:g}")
    return edits


def apply_edits(dataset: Dataset, edits: Edits) -> Dataset:
    """Apply `edits` to the training rows. Edits of ids beyond the sample's size are ignored."""
    train = dataset.train
    if not edits:
        return dataset
    new_points = {
        point_id: point
        for point_id, point in edits.items()
        if point and not len(train) <= point_id < FIRST_ADDED_ID
    }
    values = np.array(list(new_points.values())).reshape(-1, len(dataset.features) + 1)
    is_unedited = ~np.isin(train.ids, list(edits))
    ids = np.concatenate([train.ids[is_unedited], np.array(list(new_points), np.int32)])
    X = np.concatenate([train.X[is_unedited], values[:, :-1]])
    y = np.concatenate([train.y[is_unedited], values[:, -1].astype(train.y.dtype)])
    # In id order, a moved point keeps its row index, and so its bootstrap counts.
    order = np.argsort(ids)
    classes = dataset.classes and CLASS_NAMES[: max(len(dataset.classes), y.max(initial=0) + 1)]
    return replace(dataset, train=Rows(X[order], y[order], ids[order]), classes=classes)
