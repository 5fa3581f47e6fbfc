"""The overlays that a step's `mark` field draws on the map."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from boosting_lab.data.generated import AXIS_LIMIT
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.dataset import find_flipped_rows
from boosting_lab.lessons.figures.regions import (
    GRID,
    GRID_SIZE,
    SPOT_RADIUS,
    find_changed_cells,
    has_class_map,
)
from boosting_lab.runs.session import Resumable
from boosting_lab.utils.arrays import Floats


@dataclass(frozen=True)
class LessonMark:
    shape: Literal["ring", "hatch"]
    centers: Floats  # x and y interleaved
    radius: float = 0  # in map coordinates; 0 encloses a drawn point


def _mark_spot(context: FigureContext) -> Resumable[LessonMark | None]:
    yield None
    return (
        LessonMark("ring", np.array(context.spot, float), SPOT_RADIUS)
        if has_class_map(context)
        else None
    )


def _mark_flipped_labels(context: FigureContext) -> Resumable[LessonMark | None]:
    yield from context.fit()
    return LessonMark("ring", context.run.dataset.train.X[find_flipped_rows(context)])


def _mark_changed_cells(context: FigureContext) -> Resumable[LessonMark | None]:
    if not has_class_map(context):
        return None
    yield from context.fit()
    return LessonMark(
        "hatch", GRID[(yield from find_changed_cells(context))], AXIS_LIMIT / GRID_SIZE
    )


MARKS: dict[str, Callable[[FigureContext], Resumable[LessonMark | None]]] = {
    "spot": _mark_spot,
    "flipped": _mark_flipped_labels,
    "changed": _mark_changed_cells,
}
