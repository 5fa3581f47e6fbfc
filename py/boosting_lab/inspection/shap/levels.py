"""The splits of several trees in level order, for passes that handle a whole level at a time."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.inspection.shap.paths import compute_edge_fractions
from boosting_lab.trees import TreePredictor
from boosting_lab.utils.arrays import Array, Floats, Ints

SIDES = np.array([[0], [1]])


@dataclass(frozen=True)
class SplitLevels:
    """An edge leads from a split to a child. Its flat index is side * n_splits + split.

    The methods take contiguous arrays of shape (..., 2, n_splits).

    Attributes:
        slices: The splits of each level, from the roots down.
        splits: Their nodes in `predictor`, shape (n_splits,).
        parent_edges: The edge into each split. Arbitrary for a root.
        previous_edges: The nearest edge above each split that tests the same feature, or -1.
        children: The node that each edge leads to, shape (2, n_splits).
        fractions: The share of its split's training weight that takes each edge. Same shape.
        max_feature_count: The most distinct features on any path.
    """

    predictor: TreePredictor
    slices: list[slice]
    splits: Ints
    parent_edges: Ints
    previous_edges: Ints
    children: Ints
    fractions: Floats
    max_feature_count: int

    def multiply_along_paths(self, factors: Array) -> None:
        """In place, multiply each edge by all edges above it."""
        flat = factors.reshape(*factors.shape[:-2], -1)
        for level in self.slices[1:]:
            above = flat.take(self.parent_edges[level], -1, None, "clip")
            factors[..., level] *= above[..., None, :]

    def multiply_by_feature(self, factors: Array) -> Array:
        """In place, multiply each edge by the edges above it that test the same feature.

        Returns:
            Each split's product before its own edges, shape (..., n_splits).
        """
        flat = factors.reshape(*factors.shape[:-2], -1)
        previous = np.ones_like(factors[..., 0, :])
        for level in self.slices[1:]:
            edges = self.previous_edges[level]
            # No factor exceeds 1, so the maximum is 1 at a feature's first split.
            np.maximum(flat.take(edges, -1, None, "clip"), edges < 0, out=previous[..., level])
            factors[..., level] *= previous[..., None, level]
        return previous

    def sum_over_subtrees(self, values: Floats) -> None:
        """In place, replace each edge into a split by the sum over the leaves below it."""
        flat = values.reshape(*values.shape[:-2], -1)
        for level in reversed(self.slices[1:]):
            flat[..., self.parent_edges[level]] = values[..., 0, level] + values[..., 1, level]


def build_levels(predictor: TreePredictor, roots: Ints) -> SplitLevels:
    """Arrange the trees at `roots`, none of which may be a leaf."""
    levels, slices = [roots], [slice(0, len(roots))]
    parents, sides = [np.zeros_like(roots)], [np.zeros_like(roots)]
    while True:
        children = predictor.left[levels[-1]] + SIDES
        side, parent = (predictor.left[children] >= 0).nonzero()
        if not len(parent):
            break
        levels.append(children[side, parent])
        parents.append(parent + slices[-1].start)
        sides.append(side)
        slices.append(slice(slices[-1].stop, slices[-1].stop + len(parent)))
    splits, parent_splits = np.concatenate(levels), np.concatenate(parents)
    parent_edges = np.concatenate(sides) * len(splits) + parent_splits

    # Walk up from all splits at once. Each step finishes the shallowest remaining level.
    features = predictor.feature[splits]
    previous_edges = np.full(len(splits), -1, dtype=np.intp)
    ancestors = np.arange(len(splits))
    for level in slices[1:]:
        below = slice(level.start, None)
        current = ancestors[below]
        parent = parent_splits[current]
        is_nearest = (features[parent] == features[below]) & (previous_edges[below] < 0)
        previous_edges[below][is_nearest] = parent_edges[current[is_nearest]]
        ancestors[below] = parent
    feature_counts = (previous_edges < 0).astype(np.intp)
    for level in slices[1:]:
        feature_counts[level] += feature_counts[parent_splits[level]]

    children = predictor.left[splits] + SIDES
    return SplitLevels(
        predictor=predictor,
        slices=slices,
        splits=splits,
        parent_edges=parent_edges,
        previous_edges=previous_edges,
        children=children,
        fractions=compute_edge_fractions(predictor.weight[children]),
        max_feature_count=int(feature_counts.max()),
    )
