"""Root-to-leaf paths as rectangular arrays, with one slot for each distinct feature of a path."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.trees import Tree, TreePredictor
from boosting_lab.utils.arrays import Bools, Floats, Ints

MAX_BATCH_NODES = 50_000  # concatenated at a time, so that a large model is not copied whole


@dataclass(frozen=True)
class LeafPaths:
    """The paths to some leaves. Arrays are padded to the longest path.

    Attributes:
        features: Each slot's feature, or -1 for padding, shape (n_leaves, n_slots).
        fractions: The share of training weight that the path keeps at the splits on the slot's
            feature, or 1 for padding. Same shape.
        splits: The distinct split nodes on the paths, as indices into `predictor`.
        branches: For each edge, 2 * its index in `splits`, plus 1 if it goes right;
            2 * len(splits) for padding. Shape (n_edges, n_leaves).
        slots: Each edge's index in `features.ravel()`. Same shape.
    """

    predictor: TreePredictor
    features: Ints
    fractions: Floats
    splits: Ints
    branches: Ints
    slots: Ints

    def find_mismatches(self, columns: Floats) -> Bools:
        """Whether each row leaves the path at some split on each slot's feature.

        Args:
            columns: The transposed rows, shape (n_features, n_rows).

        Returns:
            Shape (n_leaves, n_slots, n_rows).
        """
        row_count, predictor = columns.shape[1], self.predictor
        values = columns.take(predictor.feature[self.splits], axis=0)
        is_right = predictor.goes_right(self.splits[:, None], values)
        avoids_branch = np.zeros((2 * len(self.splits) + 1, row_count), dtype=bool)
        avoids_branch[:-1:2], avoids_branch[1::2] = is_right, ~is_right
        mismatches = np.zeros((self.features.size, row_count), dtype=bool)
        for slots, branches in zip(self.slots, self.branches, strict=True):
            mismatches[slots] = mismatches.take(slots, 0) | avoids_branch.take(branches, 0)
        return mismatches.reshape(*self.features.shape, row_count)


class PathBuilder:
    """Builds the `LeafPaths` of any leaves of one predictor."""

    def __init__(self, predictor: TreePredictor) -> None:
        self.predictor = predictor
        splits = np.flatnonzero(predictor.left >= 0)
        left, right = predictor.left[splits], predictor.left[splits] + 1
        # A root is its own parent, through an edge with no feature. That edge pads short paths.
        self._parent = np.arange(predictor.n_nodes)
        self._parent[left] = self._parent[right] = splits
        self._edge_feature = predictor.feature[self._parent]
        self._edge_feature[predictor.roots] = -1
        children = np.array([left, right])
        self._edge_fraction = np.ones(predictor.n_nodes)
        self._edge_fraction[children] = compute_edge_fractions(predictor.weight[children])

    def build_paths(self, leaves: Ints) -> LeafPaths:
        ancestors = [leaves]
        for _ in range(self.predictor.depth[leaves].max() - 1):
            ancestors.append(self._parent[ancestors[-1]])
        # An edge is identified by its child node. Sorting makes a feature's edges adjacent.
        edges, leaf_indices = np.array(ancestors), np.arange(len(leaves))
        edges = edges[(-self._edge_feature[edges]).argsort(axis=0), leaf_indices]
        edge_features = self._edge_feature[edges]
        is_edge = edge_features >= 0
        slots = np.zeros(edges.shape, dtype=np.intp)
        slots[1:] = ((edge_features[1:] != edge_features[:-1]) & is_edge[1:]).cumsum(axis=0)
        shape = len(leaves), int(slots[-1].max()) + 1
        slots += leaf_indices * shape[1]

        features, fractions = np.full(shape, -1, dtype=np.intp), np.ones(shape)
        features.ravel()[slots[is_edge]] = edge_features[is_edge]
        np.multiply.at(fractions.ravel(), slots.ravel(), self._edge_fraction[edges.ravel()])
        children = edges[is_edge]
        parents = self._parent[children]
        splits, split_indices = np.unique(parents, return_inverse=True)
        branches = np.full(edges.shape, 2 * len(splits))
        branches[is_edge] = 2 * split_indices + children - self.predictor.left[parents]
        return LeafPaths(self.predictor, features, fractions, splits, branches, slots)


def compute_edge_fractions(child_weights: Floats) -> Floats:
    """Each child's share of its split's weight, shape (2, n_splits). Empty children get half."""
    weights = np.maximum(child_weights, np.finfo(np.float64).tiny)
    return np.asarray(weights / (weights[0] + weights[1]))


def get_score_offset(model: Ensemble) -> Floats:
    """The part of the score that no leaf gives, as a new array of shape (n_channels,)."""
    return model.initial_score * (model.aggregation == "sum" or not model.members)


def iterate_leaf_blocks(
    model: Ensemble, max_edges: int
) -> Iterator[tuple[LeafPaths, Floats, slice]]:
    """Partition the leaves of a sum or mean of trees into blocks of about `max_edges` path edges.

    Yields:
        The paths; what each leaf adds to the score, shape (n_leaves, n_outputs); and the
        n_outputs channels that it adds to.
    """
    for predictor, roots, node_values, channels in iterate_tree_batches(model, MAX_BATCH_NODES):
        builder = PathBuilder(predictor)
        is_selected = np.isin(predictor.roots, roots).repeat(predictor.sizes)
        remaining = np.flatnonzero(is_selected & (predictor.left < 0))
        # Deepest first, so that a block has little padding.
        remaining = remaining[(-predictor.depth[remaining]).argsort(kind="stable")]
        while len(remaining):
            size = max_edges // max(1, predictor.depth[remaining[0]]) + 1
            leaves, remaining = remaining[:size], remaining[size:]
            yield builder.build_paths(leaves), node_values[leaves], channels


def iterate_tree_batches(
    model: Ensemble, max_nodes: int
) -> Iterator[tuple[TreePredictor, Ints, Floats, slice]]:
    """Partition a sum or mean of trees into batches of about `max_nodes`, by channel.

    Yields:
        A predictor; the roots of the batch's trees in it; what each leaf adds to the score,
        shape (n_nodes, n_outputs); and the n_outputs channels that it adds to.
    """
    start = node_count = 0
    for end, member in enumerate(model.members, 1):
        node_count += cast(Tree, member.learners[0]).n_nodes
        if node_count < max_nodes and end < len(model.members):
            continue
        predictor, values = model.compute_node_contributions(model.members[start:end])
        if model.aggregation == "mean":
            values = values / len(model.members)
        tree_count = len(member.learners)
        for channel in range(tree_count):
            channels = slice(channel, channel + 1) if tree_count > 1 else slice(None)
            yield predictor, predictor.roots[channel::tree_count], values[:, channels], channels
        start, node_count = end, 0
