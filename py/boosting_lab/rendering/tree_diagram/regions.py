"""The region of every node on the map."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.runs.plane import Plane
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class AxisIntervals:
    """Node i has `limits[offsets[i] : offsets[i + 1]]`: each interval's low and high limit."""

    offsets: Ints
    limits: Floats


@dataclass(frozen=True)
class NodeRegions:
    axes: list[AxisIntervals]  # for each of the map's features
    is_exact: Bools  # whether every split above the node is on one of the map's features
    is_on_map: Bools  # whether `Plane.reference_row` passes those on the other features


def compute_regions(tree: Tree, plane: Plane) -> NodeRegions:
    nodes, parents = np.arange(tree.n_nodes), tree.parent.clip(0)
    # The feature of the split that leads to each node, and whether the node is its right child.
    features = np.where(nodes > 0, tree.feature[parents], plane.features[0])
    is_right = nodes != tree.left[parents]
    is_shown = np.isin(features, plane.features)
    passes_reference = tree.goes_right(parents, plane.reference_row[features]) == is_right

    axes = []
    for feature, axis in plane.feature_axes:
        is_limited = (features == feature) & (nodes > 0)
        if axis.codes:
            codes = np.array(axis.codes, np.float64)
            passes = tree.goes_right(parents[:, None], codes) == is_right[:, None]
            is_inside = tree.compute_path_minimum(passes | ~is_limited[:, None])
            owners, edges = np.diff(is_inside, prepend=False, append=False).nonzero()
            limits = edges.astype(np.float64) - 0.5
        else:
            thresholds = tree.threshold[parents]
            low = -tree.compute_path_minimum(np.where(is_limited & is_right, -thresholds, np.inf))
            high = tree.compute_path_minimum(np.where(is_limited & ~is_right, thresholds, np.inf))
            owners = nodes[low < high].repeat(2)
            limits = np.column_stack([low, high])[low < high].ravel()
        axes.append(AxisIntervals(owners.searchsorted(np.arange(tree.n_nodes + 1)), limits))
    return NodeRegions(
        axes,
        tree.compute_path_minimum(is_shown),
        tree.compute_path_minimum(is_shown | passes_reference),
    )
