"""A model's partial dependence on a grid over the map, round by round."""

from collections.abc import Sequence

import numpy as np

from boosting_lab.ensembles import Ensemble, Member, get_votes
from boosting_lab.ensembles.scorer import compute_running_sums
from boosting_lab.rendering.boxes import MAX_BOX_COORDINATE, Boxes, build_leaf_boxes, count_channels
from boosting_lab.runs.plane import Plane
from boosting_lab.utils.arrays import Floats, Ints


class GridScorer:
    """Like `Scorer`, with each member's contribution averaged over the plane's background rows.

    A weighted median is not a sum over leaves, so the members' weighted mean stands in for it.

    Attributes:
        contributions: Those of the members added last, shape (n_members, n_cells, n_channels).
    """

    def __init__(self, model: Ensemble, plane: Plane, shape: tuple[int, int]) -> None:
        self.model, self.plane, self.shape = model, plane, shape
        initial_score = model.initial_score[-count_channels(model) :]
        self._total = np.tile(
            initial_score * (model.aggregation == "sum"), (shape[0] * shape[1], 1)
        )
        self._total_weight = 0.0
        self.contributions = np.empty((0, *self._total.shape))

    def compute_contributions(self, members: Sequence[Member]) -> Floats:
        boxes = build_leaf_boxes(self.model, members, self.plane)
        return rasterize_boxes(boxes, np.arange(len(members)), len(members), self.shape)

    def add_members(self, members: Sequence[Member]) -> Floats:
        """The score after each of these members, shape (n_members, n_cells, n_channels)."""
        self.contributions = self.compute_contributions(members)
        aggregation = self.model.aggregation
        weights = get_votes(members) if aggregation == "median" else np.ones(len(members))
        totals = compute_running_sums(self._total, self.contributions * weights[:, None, None])
        total_weights = self._total_weight + weights.cumsum()
        self._total, self._total_weight = totals[-1].copy(), total_weights[-1]
        return totals if aggregation == "sum" else totals / total_weights[:, None, None]


def rasterize_boxes(
    boxes: Boxes, grid_indices: Ints, grid_count: int, shape: tuple[int, int]
) -> Floats:
    """Add each box at its four corners, then take cumulative sums along x and y.

    Args:
        grid_indices: For each member, the grid to which its boxes are added.
        shape: The cell counts along x and y.

    Returns:
        Shape (grid_count, n_cells, n_channels).
    """
    x_count, y_count = shape
    scale = np.array([x_count, x_count, y_count, y_count]) / MAX_BOX_COORDINATE
    left, right, bottom, top = (boxes.edges * scale + 0.5).astype(np.intp).T
    dimensions = grid_count, y_count + 1, x_count + 1
    corner_indices = np.ravel_multi_index(
        (grid_indices.repeat(boxes.counts), [bottom, top, bottom, top], [left, right, right, left]),
        dimensions,
    ).ravel()
    corners = np.array(
        [
            np.bincount(corner_indices, np.concatenate([v, v, -v, -v]), int(np.prod(dimensions)))
            for v in boxes.values.T
        ]
    )
    sums = corners.reshape(-1, *dimensions).cumsum(axis=2).cumsum(axis=3)[:, :, :-1, :-1]
    return sums.reshape(len(corners), grid_count, -1).transpose(1, 2, 0)
