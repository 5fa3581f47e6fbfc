"""A tree's map by leaf index, from which the page draws any subtree without a refit."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.rendering.boxes import find_leaf_regions
from boosting_lab.rendering.snapshot_builder import compute_grid_centres, select_drawn_rows
from boosting_lab.runs.plane import Plane
from boosting_lab.settings import Settings
from boosting_lab.trees import Tree, TreePredictor
from boosting_lab.utils.arrays import Float32Array, Floats, Ints, UInt16Array


@dataclass(frozen=True)
class LeafMap:
    """The drawing arrays of a `RoundBatch`, with a leaf index in place of each value."""

    node_values: Float32Array  # nodes x channels
    boxes: UInt16Array | None  # None for regression on one feature
    region_leaves: Ints  # for each box, or else for each cell of the curve
    region_shares: Floats  # the weight of each region's leaf
    point_leaves: Ints  # for each training point that is drawn


def build_leaf_map(tree: Tree, settings: Settings, dataset: Dataset, plane: Plane) -> LeafMap:
    point_leaves = tree.apply(dataset.train.X[select_drawn_rows(settings, dataset.train)])
    values = tree.value.astype(np.float32)
    if not dataset.classes and len(plane.features) == 1:
        cell_leaves = tree.apply(plane.build_grid_rows(*compute_grid_centres(plane)))
        return LeafMap(values, None, cell_leaves, np.ones(len(cell_leaves)), point_leaves)
    regions = find_leaf_regions(TreePredictor([tree]), plane)
    channels = values[:, 1:] if len(dataset.classes) == 2 else values
    return LeafMap(channels, regions.edges, regions.leaves, regions.shares, point_leaves)
