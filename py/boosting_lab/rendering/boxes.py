"""Models as boxes on the map, each with what it adds to the score. The page sums them.

If the map hides features, a leaf's value is weighted by the share of the background rows that pass
its conditions on those features. The sum is then the partial dependence of the score.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from boosting_lab.ensembles import Ensemble, Member, SmallForest
from boosting_lab.runs.plane import Axis, Plane
from boosting_lab.trees import Tree, TreePredictor
from boosting_lab.utils.arrays import Floats, Ints

MAX_BOX_COORDINATE = 65535  # box edges are sent as fractions of this
OBLIQUE_CELL_COUNT = 200  # per axis, for a learner whose boundary is not axis-aligned
AVERAGED_CELL_COUNT = 30  # per axis, for any learner that is averaged by brute force


@dataclass(frozen=True)
class Boxes:
    counts: Ints  # of boxes, for each member
    edges: NDArray[np.uint16]  # boxes x (left, right, bottom, top)
    values: Floats  # boxes x channels. With two classes there is one channel, the second class's.

    @classmethod
    def concatenate_boxes(cls, parts: Sequence["Boxes"]) -> "Boxes":
        return cls(
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.edges for part in parts]),
            np.concatenate([part.values for part in parts]),
        )


@dataclass(frozen=True)
class LeafRegions:
    """The leaves on the map, in node order. A leaf has a box for each run of its categories."""

    leaves: Ints
    edges: NDArray[np.uint16]  # as in `Boxes`
    shares: Floats  # of the background rows


def count_channels(model: Ensemble) -> int:
    return model.n_classes if model.n_classes > 2 else 1


def build_initial_box(model: Ensemble) -> Boxes:
    full_extent = np.array([[0, MAX_BOX_COORDINATE, 0, MAX_BOX_COORDINATE]], np.uint16)
    return Boxes(
        np.ones(1, np.intp), full_extent, model.initial_score[None, -count_channels(model) :]
    )


def build_leaf_boxes(model: Ensemble, members: Sequence[Member], plane: Plane) -> Boxes:
    if not isinstance(members[0].learners[0], Tree):
        return Boxes.concatenate_boxes(
            [_build_cell_boxes(model, member, plane) for member in members]
        )
    predictor, node_contributions = model.compute_node_contributions(members)
    regions = find_leaf_regions(predictor, plane)
    start_indices = regions.leaves.searchsorted(predictor.roots[:: len(members[0].learners)])
    counts = np.diff(start_indices, append=len(regions.leaves))
    values = node_contributions.take(regions.leaves, axis=0)[:, -count_channels(model) :]
    if not plane.has_hidden_features:
        return Boxes(counts, regions.edges, values)
    return merge_equal_boxes(Boxes(counts, regions.edges, values * regions.shares[:, None]))


def merge_equal_boxes(boxes: Boxes) -> Boxes:
    """Sum each member's boxes that have equal edges, as most leaves of a deep tree do."""
    members = np.arange(len(boxes.counts)).repeat(boxes.counts)
    keys = boxes.edges.view(np.uint64)[:, 0]
    order = np.lexsort((keys, members))
    keys = keys[order]
    starts = np.flatnonzero(np.append(True, (keys[1:] != keys[:-1]) | (np.diff(members) > 0)))
    values = np.add.reduceat(boxes.values[order], starts)
    return Boxes(np.bincount(members[starts]), boxes.edges[order[starts]], values)


def find_leaf_regions(predictor: TreePredictor, plane: Plane) -> LeafRegions:
    bounds, leaves = (
        _compute_numeric_bounds(predictor, plane),
        np.flatnonzero(predictor.feature < 0),
    )
    shares = np.ones(predictor.n_nodes)
    if not (plane.has_hidden_features or plane.x.codes or plane.y.codes):
        return LeafRegions(leaves, _quantize_bounds(bounds[leaves], plane), shares[leaves])
    # Imported lazily: it arrives with the table reader, after start-up.
    from boosting_lab.inspection.row_routing import compute_row_shares, find_passing_values

    shares = compute_row_shares(predictor, plane.background_rows, plane.features)
    leaves = leaves[shares[leaves] > 0]
    bounds = bounds[leaves]
    for index, (feature, axis) in enumerate(plane.feature_axes):
        if axis.codes:
            is_inside = find_passing_values(predictor, leaves, feature, np.array(axis.codes, float))
            owners, edges = np.diff(is_inside, prepend=False, append=False).nonzero()
            leaves, bounds = leaves[owners[::2]], bounds[owners[::2]]
            bounds[:, 2 * index : 2 * index + 2] = edges.reshape(-1, 2) - 0.5
    return LeafRegions(leaves, _quantize_bounds(bounds, plane), shares[leaves])


def _compute_numeric_bounds(predictor: TreePredictor, plane: Plane) -> Floats:
    """All trees, a level at a time: a child's box is its parent's, cut at the threshold."""
    x, y = plane.x, plane.y
    bounds = np.empty((predictor.n_nodes, 4))
    bounds[predictor.roots] = x.low, x.high, y.low, y.high
    # For each feature, the column of `bounds` with its lower limit, or -1 if it cuts no box.
    low_columns = np.full(len(plane.reference_row), -1)
    for index, (feature, axis) in enumerate(plane.feature_axes):
        low_columns[feature] = -1 if axis.codes else 2 * index
    nodes = predictor.roots
    while len(nodes := nodes[predictor.feature.take(nodes) >= 0]):
        left, columns = predictor.left.take(nodes), low_columns.take(predictor.feature.take(nodes))
        bounds[left] = bounds[left + 1] = bounds.take(nodes, axis=0)
        is_cut = columns >= 0
        low = (4 * left + columns)[is_cut]
        # A threshold that only separates missing values from the rest lies outside the box.
        threshold = np.minimum(predictor.threshold.take(nodes[is_cut]), bounds.take(low + 1))
        threshold = np.maximum(threshold, bounds.take(low))
        bounds.put(low + 1, threshold)
        bounds.put(low + 4, threshold)
        nodes = np.concatenate([left, left + 1])
    return bounds


def _build_cell_boxes(model: Ensemble, member: Member, plane: Plane) -> Boxes:
    """For any learner: predict on cells between its thresholds, and join equal ones along rows."""
    max_cell_count = AVERAGED_CELL_COUNT if len(plane.background_rows) > 1 else None
    x_edges = _compute_cell_edges(member, plane.x, plane.features[0], max_cell_count)
    y_edges = _compute_cell_edges(member, plane.y, plane.features[-1], max_cell_count)
    values = plane.average_on_grid(
        partial(model.compute_contribution, member),
        (x_edges[1:] + x_edges[:-1]) / 2,
        (y_edges[1:] + y_edges[:-1]) / 2,
    )[:, -count_channels(model) :]
    width = len(x_edges) - 1
    starts_box = np.ones(len(values), dtype=bool)
    starts_box[1:] = (values[1:] != values[:-1]).any(axis=1)
    starts_box[::width] = True
    start_indices = np.flatnonzero(starts_box)
    row, column = np.divmod(start_indices, width)
    end_column = column + np.diff(start_indices, append=len(values))
    bounds = np.column_stack([x_edges[column], x_edges[end_column], y_edges[row], y_edges[row + 1]])
    return Boxes(
        np.array([len(start_indices)]), _quantize_bounds(bounds, plane), values[start_indices]
    )


def _compute_cell_edges(
    member: Member, axis: Axis, feature: int, max_cell_count: int | None
) -> Floats:
    if axis.categories:
        return np.linspace(axis.low, axis.high, len(axis.categories) + 1)
    first_learner = member.learners[0]
    learners = first_learner.trees if isinstance(first_learner, SmallForest) else member.learners
    trees = [tree for tree in learners if isinstance(tree, Tree)]
    if trees:
        predictor = TreePredictor(trees)
        thresholds = predictor.threshold[predictor.feature == feature].clip(axis.low, axis.high)
        edges = np.unique(np.append(thresholds, [axis.low, axis.high]))
        if max_cell_count is None or len(edges) <= max_cell_count + 1:
            return edges
    return np.linspace(axis.low, axis.high, (max_cell_count or OBLIQUE_CELL_COUNT) + 1)


def _quantize_bounds(bounds: Floats, plane: Plane) -> NDArray[np.uint16]:
    x, y = plane.x, plane.y
    low = np.array([x.low, x.low, y.low, y.low])
    scale = MAX_BOX_COORDINATE / (np.array([x.high, x.high, y.high, y.high]) - low)
    edges: NDArray[np.uint16] = ((bounds - low) * scale + 0.5).astype(np.uint16)
    return edges
