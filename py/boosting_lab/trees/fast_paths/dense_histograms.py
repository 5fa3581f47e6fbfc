"""Summing units into dense histograms, which have a bin for every code and need no sorting."""

import numpy as np

from boosting_lab.trees.growth.fixed_point import ChannelLayout
from boosting_lab.trees.splitting.histograms import Histograms
from boosting_lab.utils.arrays import (
    IN_WASM,
    Array,
    Ints,
    compute_sizes,
    compute_starts,
    expand_ranges,
    make_slices,
    take_columns,
)

MIN_COUNTED_SIZE = 3000  # entries x features; below this, sorting wins by making fewer numpy calls
BINS_PER_ENTRY = 6  # counting beats sorting until the histogram is this much larger than the data
CHUNK_SIZE = 30_000  # entries x features summed at a time, to stay in the CPU cache


def sum_rows(
    bin_table: Ints,
    rows: Ints | None,
    groups: Ints,
    units: Array,
    shape: tuple[int, int],
    layout: ChannelLayout,
) -> Array:
    """Add each entry's units to all the bins of its row, in its group's histogram.

    Args:
        bin_table: The bins of each row, shape (n_rows, k).
        rows: Each entry's row, shape (n_entries,), or None if the entries are the rows.
        groups: Each entry's group, shape (n_entries,).
        units: Shape (n_channels, n_entries).
        shape: (n_groups, n_bins).

    Returns:
        Shape (n_channels, n_groups, n_bins).
    """
    n_groups, n_bins = shape
    is_binary = layout.is_classification and layout.n_outputs == 1
    if is_binary and len(units) == 2 and not layout.weight_bits:
        # With two classes, the weights summed by class give both channels in one pass.
        groups = 2 * groups + (units[0] != 0)
        (weights,) = sum_rows(bin_table, rows, groups, units[1:], (2 * n_groups, n_bins), layout)
        return np.array([weights[1::2], weights[::2] + weights[1::2]])
    totals = np.zeros((len(units), n_groups * n_bins), dtype=np.int64)
    for chunk in make_slices(len(groups), CHUNK_SIZE // bin_table.shape[1]):
        bins = bin_table[chunk] if rows is None else bin_table.take(rows[chunk], 0, None, "wrap")
        if n_groups > 1:
            bins = add_row_offsets(bins, groups[chunk] * n_bins)
        add_rows(totals, bins, units[:, chunk], layout)
    return totals.reshape(len(units), *shape)


def add_rows(totals: Array, bins: Ints, units: Array, layout: ChannelLayout) -> None:
    """Add units to `totals`, shape (n_channels, n_bins), at `bins`, shape (n_entries, k)."""
    for total, channel, offsets in _plan_passes(totals, units, layout, bins.shape[1]):
        indices = bins if offsets is None else add_row_offsets(bins, offsets)
        layout.add_channel(total, indices, channel)


def sum_slots(bins: Ints, units: Array, n_bins: int, layout: ChannelLayout) -> Array:
    """Sum units at `bins`, shape (n_slots, n_entries). Returns shape (n_channels, n_bins)."""
    totals = np.zeros((len(units), n_bins), dtype=np.int64)
    for total, channel, offsets in _plan_passes(totals, units, layout, len(bins)):
        for slot_bins in bins:
            indices = slot_bins if offsets is None else slot_bins + offsets
            layout.add_channel(total, indices, channel)
    return totals


def _plan_passes(
    totals: Array, units: Array, layout: ChannelLayout, n_features: int
) -> list[tuple[Array, Array, Ints | None]]:
    """(destination, values, bin offsets) for each pass over the entries.

    An entry has only one class, so many classes can share a pass, each with its own offset.
    """
    passes: list[tuple[Array, Array, Ints | None]]
    passes = [(total, channel, None) for total, channel in zip(totals, units, strict=True)]
    n_shared = layout.n_outputs - 1  # the last class's channel may also hold the weight
    if n_shared < 3 or n_features < 2:
        return passes
    offsets = np.zeros(units.shape[1], dtype=np.intp)
    for index in range(1, n_shared):
        offsets[units[index].astype(bool).nonzero()[0]] = index * totals.shape[1]
    return [(totals[:n_shared].ravel(), units[:n_shared].sum(axis=0), offsets), *passes[n_shared:]]


def add_row_offsets(bins: Ints, offsets: Ints) -> Ints:
    """bins + offsets[:, None], which native numpy broadcasts slowly over short rows."""
    if IN_WASM:
        return bins + offsets[:, None]
    result = offsets.repeat(bins.shape[1]).reshape(bins.shape)
    result += bins
    return result


def drop_empty_bins(
    units: Array, starts: Ints, nodes: Ints, slots: Ints, n_nodes: int, codes: Array | None = None
) -> Histograms:
    """Make histograms sparse, and omit those that have one bin left or belong to node -1.

    Args:
        units: Shape (n_channels, n_bins).
        starts: The first bin of each histogram. `nodes` and `slots` have the same shape.
        codes: Shape (n_bins,). By default, each histogram's bins have the codes 0, 1, ...
    """
    is_filled = units[-1] != 0
    filled = is_filled.nonzero()[0]
    if len(is_filled) > 20 * len(starts):
        filled_starts = filled.searchsorted(starts)
    else:  # for short histograms, a cumulative count is faster than a binary search
        filled_starts = take_columns(compute_starts(is_filled.astype(np.intp)), starts)
    sizes = compute_sizes(filled_starts, len(filled))
    kept = ((sizes > 1) & (nodes >= 0)).nonzero()[0]
    if len(kept) < len(sizes):
        sizes, starts, nodes, slots = sizes[kept], starts[kept], nodes[kept], slots[kept]
        filled = take_columns(filled, expand_ranges(filled_starts[kept], sizes))
    codes = filled - starts.repeat(sizes) if codes is None else take_columns(codes, filled)
    return Histograms(take_columns(units, filled), codes, sizes, nodes, slots, n_nodes)
