"""The row that the SHAP and proximity handlers are about."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.inspection.rounds.point import Point
from boosting_lab.runs.inspection_inputs import find_point
from boosting_lab.runs.run import Run
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.typescript import NullableFloat


@dataclass(frozen=True)
class PickedRow:
    point: str  # this and the next two are values of the link key `point`
    previous_point: str
    next_point: str
    name: str
    target: NullableFloat | None
    position: Floats  # on the map; empty for a spot


def resolve_picked_row(run: Run, key: str) -> tuple[Point, PickedRow]:
    """The point that `key` names, or else a training row as an example. The run needs one."""
    train_ids = run.dataset.train.ids
    point = find_point(run, key)
    if point is None:
        return resolve_picked_row(run, f"train_{train_ids[len(train_ids) // 2]}")
    kind, _, row_id = key.partition("_")
    if kind == "spot":
        ends = f"train_{train_ids.max()}", f"train_{train_ids.min()}"
        return point, PickedRow(key, *ends, point.name, None, np.empty(0))
    rows = run.dataset.train if kind == "train" else run.dataset.test
    position = run.plane.project_rows(rows, np.flatnonzero(rows.ids == int(row_id))[:1])
    ids = np.sort(rows.ids)
    index = ids.searchsorted(int(row_id))
    neighbours = f"{kind}_{ids[index - 1]}", f"{kind}_{ids[(index + 1) % len(ids)]}"
    return point, PickedRow(key, *neighbours, point.name, point.y, np.concatenate(position))
