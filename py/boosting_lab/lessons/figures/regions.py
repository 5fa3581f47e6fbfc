"""Figures of the class map of a generated data set, measured on a grid of cells."""

import math
from dataclasses import replace

import numpy as np

from boosting_lab.data.generated import AXIS_LIMIT, FIRST_ADDED_ID, SHAPES, parse_edits
from boosting_lab.data.generated.draws import draw_variates
from boosting_lab.ensembles import predict_classes
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import compute_mean, figure
from boosting_lab.runs.session import Resumable
from boosting_lab.utils.arrays import Bools, Ints

GRID_SIZE = 64  # cells along each side
_CELL_CENTRES = AXIS_LIMIT * ((2 * np.arange(GRID_SIZE) + 1) / GRID_SIZE - 1)
GRID = np.column_stack([np.tile(_CELL_CENTRES, GRID_SIZE), _CELL_CENTRES.repeat(GRID_SIZE)])
SPOT_RADIUS = 0.3
_SPOT_OFFSETS = GRID[np.hypot(*GRID.T) <= AXIS_LIMIT][::7] * SPOT_RADIUS / AXIS_LIMIT
PROBABILITY_CHANGE_THRESHOLD = 0.25


def has_class_map(context: FigureContext) -> bool:
    return context.settings["data"] in SHAPES


def find_island_cells(classes: Ints) -> Bools:
    """Return a mask of the cells outside the largest connected region of their class."""
    # Label connected components: propagate the minimum cell index among same-class neighbours.
    region = np.arange(classes.size).reshape(classes.shape)
    converged = False
    while not converged:
        previous = region.copy()
        for rotation in range(4):
            rotated_regions, rotated_classes = (
                np.rot90(region, rotation),
                np.rot90(classes, rotation),
            )
            np.minimum(
                rotated_regions[1:],
                rotated_regions[:-1],
                out=rotated_regions[1:],
                where=rotated_classes[1:] == rotated_classes[:-1],
            )
        region = region.ravel()[region]
        converged = bool((region == previous).all())
    largest_regions = [np.bincount(region[classes == k]).argmax() for k in np.unique(classes)]
    return ~np.isin(region, largest_regions)


@figure("share", name="islands")
def compute_island_share(context: FigureContext) -> Resumable[float]:
    if not has_class_map(context):
        return math.nan
    return compute_mean(
        find_island_cells(
            predict_classes((yield from context.predict(GRID))).reshape(GRID_SIZE, GRID_SIZE)
        )
    )


@figure("share", name="wrong_area")
def compute_wrong_area(context: FigureContext) -> Resumable[float]:
    """Return the share of the map where the prediction is not the more probable class.

    This is defined for the blobs only. They have equal size and spread, so the more probable class
    is that of the nearer centre.
    """
    if context.settings["data"] != "blobs":
        return math.nan
    centre_draws = replace(draw_variates(2, [0]), jitter=np.zeros((2, 2)))
    centres, labels = SHAPES["blobs"].generate_points(
        centre_draws, 0, math.radians(context.settings["rotation"])
    )
    true_classes = labels[((GRID[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)]
    return compute_mean(predict_classes((yield from context.predict(GRID))) != true_classes)


def find_changed_cells(context: FigureContext) -> Resumable[Bools]:
    """Return a mask of the cells where the edits changed a probability beyond the threshold."""
    if not context.settings["edits"]:
        return np.zeros(len(GRID), dtype=bool)
    unedited = yield from context.copy_with({"edits": ""}).fit()
    change, before = (yield from context.predict(GRID)), (yield from unedited.predict(GRID))
    change[:, : before.shape[1]] -= before  # the edits may have added a third class
    return np.asarray(abs(change).max(axis=1) > PROBABILITY_CHANGE_THRESHOLD)


@figure("share", name="map_changed")
def compute_changed_share(context: FigureContext) -> Resumable[float]:
    return (
        compute_mean((yield from find_changed_cells(context)))
        if has_class_map(context)
        else math.nan
    )


@figure("share", name="spot_won")
def compute_spot_share(context: FigureContext) -> Resumable[float]:
    if not has_class_map(context):
        return math.nan
    return compute_mean(
        predict_classes((yield from context.predict(_SPOT_OFFSETS + context.spot))) == 1
    )


@figure("count", name="added_to_tip")
def count_points_to_win_spot(context: FigureContext) -> Resumable[float]:
    """Return the 1-based index of the added point that took class B past half of the ring."""
    edits = parse_edits(context.settings["edits"], context.settings["task"])
    added = sorted(i for i, point in edits.items() if point and i >= FIRST_ADDED_ID)
    records = context.settings["edits"].split("~") if edits else []
    # Each evaluation costs a fit, so bisect between a losing and a winning point count.
    losing_count, winning_count = -1, len(added) + 1
    while winning_count - losing_count > 1:
        count = len(added) if winning_count > len(added) else (losing_count + winning_count) // 2
        later_ids = set(added[count:])
        earlier_records = [
            record for record in records if int(record.split("_")[0]) not in later_ids
        ]
        partial_context = yield from context.copy_with({"edits": "~".join(earlier_records)}).fit()
        if round((yield from compute_spot_share(partial_context)), 3) > 0.5:
            winning_count = count
        else:
            losing_count = count
    return winning_count if winning_count <= len(added) else math.nan
