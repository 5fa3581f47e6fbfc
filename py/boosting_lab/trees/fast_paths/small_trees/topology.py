"""The structure that remains of a complete binary tree when only some of its splits are kept."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from boosting_lab.utils.arrays import Floats, Ints


@dataclass(frozen=True)
class Topology:
    """Trees of the same structure share one instance, so its arrays must not be modified.

    Attributes:
        split_nodes: The kept splits, as nodes of the complete tree.
        left: As in `Tree`, like `depth`.
        bottom_leaves: The leaf for each node in the bottom level of the complete tree.
        ancestor_matrix: 1 at [i, j] if j is i or one of its ancestors, shape (n_nodes, n_nodes).
        shallow_leaves: The leaves above the bottom level.
    """

    split_nodes: list[int]
    left: Ints
    depth: Ints
    bottom_leaves: Ints
    ancestor_matrix: Floats
    shallow_leaves: list[int]


@lru_cache(maxsize=128)
def build_topology(is_kept: bytes) -> Topology:
    """`is_kept` has a flag for each split. The children of node i are 2i + 1 and 2i + 2."""
    n_splits = len(is_kept)
    nodes, left, paths = [0], [], [[0]]
    for index, node in enumerate(nodes):  # breadth first: the list grows during the loop
        is_split = node < n_splits and is_kept[node]
        left.append(len(nodes) if is_split else -1)
        if is_split:
            paths += [[*paths[index], len(nodes)], [*paths[index], len(nodes) + 1]]
            nodes += [2 * node + 1, 2 * node + 2]
    indices = {node: index for index, node in enumerate(nodes)}
    for node in range(1, 2 * n_splits + 1):
        indices.setdefault(node, indices[(node - 1) // 2])
    ancestor_matrix = np.zeros((len(nodes), len(nodes)))
    ancestor_matrix.put([path[-1] * len(nodes) + node for path in paths for node in path], 1)
    upper_nodes = [node for node in nodes if node < n_splits]
    topology = Topology(
        split_nodes=[node for node in upper_nodes if is_kept[node]],
        left=np.array(left, dtype=np.intp),
        depth=np.array([len(path) - 1 for path in paths], dtype=np.int16),
        bottom_leaves=np.array([indices[i] for i in range(n_splits, 2 * n_splits + 1)], np.intp),
        ancestor_matrix=ancestor_matrix,
        shallow_leaves=[indices[node] for node in upper_nodes if not is_kept[node]],
    )
    topology.left.flags.writeable = topology.depth.flags.writeable = False
    return topology
