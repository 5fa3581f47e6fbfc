"""Finer units for nodes whose weights or target differences are too small for their tree's."""

import numpy as np

from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints, sum_by_group, take_columns


def rescale_nodes(frontier: Frontier, is_selected: Bools) -> tuple[Frontier, Bools]:
    """Give each selected node that is impure the resolution of a whole tree.

    Returns:
        The frontier with the new units, and which nodes were rescaled, shape (n_nodes,).
    """
    sample, layout = frontier.sample, frontier.sample.layout
    entries = take_columns(is_selected, frontier.entry_nodes).nonzero()[0]
    entry_ids, owners = sample.list_members(frontier.entry_ids[entries])
    nodes = frontier.entry_nodes[entries[owners]]
    targets = take_columns(sample.targets, entry_ids)
    pivots = np.empty(frontier.n_nodes, dtype=np.intp)
    pivots[nodes] = np.arange(len(nodes))
    offsets = targets - take_columns(targets, pivots[nodes])
    is_impure = sum_by_group(nodes, abs(offsets).sum(axis=0), frontier.n_nodes) > 0
    if not len(changed := is_impure[nodes].nonzero()[0]):
        return frontier, is_impure

    sums, weights = _quantize_by_node(
        nodes[changed],
        sample.weights.values[entry_ids[changed]],
        take_columns(targets if layout.is_classification else offsets, changed),
        sample.weights.is_integer,
        layout.tree_units,
    )
    units = frontier.units.copy()
    fractions = units[-2, entries[changed]] if layout.has_fraction else None
    totals = layout.sum_by_group(
        owners[changed], layout.pack_units(sums, weights, fractions), len(entries)
    )
    units[:, entries[owners[changed]]] = take_columns(totals, owners[changed])
    return frontier._replace(units=units), is_impure


def _quantize_by_node(
    nodes: Ints, weights: Floats, targets: Floats, is_integer: bool, tree_units: float
) -> tuple[Floats, Array]:
    """Units of weight * target and of weight, scaled so that each node has `tree_units`."""

    def sum_over_node(values: Array) -> Floats:
        return sum_by_group(nodes, values, 0)[nodes]

    if is_integer:
        scaled = np.rint(targets / sum_over_node(weights * abs(targets[0])) * tree_units)
        return scaled * weights, weights.astype(np.int64)
    units = np.ceil(weights / sum_over_node(weights) * tree_units)
    max_magnitudes = np.zeros(nodes.max() + 1)
    np.maximum.at(max_magnitudes, nodes, abs(targets).max(axis=0))
    return np.rint(targets / max_magnitudes[nodes] * units), units.astype(np.int64)
