"""Ordering each node's categories so that the best split sends a prefix of them left."""

import numpy as np

from boosting_lab.trees.splitting.histograms import Histograms
from boosting_lab.trees.splitting.partitions import (
    MAX_EXHAUSTIVE_CATEGORIES,
    find_better_partitions,
)
from boosting_lab.trees.splitting.protocol import SplitEvaluator
from boosting_lab.trees.splitting.split_info import NO_SPLIT
from boosting_lab.utils.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    compute_starts,
    expand_ranges,
    make_slices,
    take_columns,
)

MAX_CHUNK_ELEMENTS = 200_000  # channels x histograms x partitions scored at a time


def sort_categories(
    histograms: Histograms, is_categorical: Bools, evaluator: SplitEvaluator
) -> tuple[Array, Array, Ints | None]:
    """Sort the bins of each categorical histogram by mean target.

    For regression and two classes, the best subset is then a prefix. With more classes, the bins
    are sorted by their fraction of the node's largest class, and if a partition beats every prefix
    of that order, its left side is moved to the front.

    Args:
        is_categorical: Shape (n_histograms,).

    Returns:
        The units and codes in the new order, and the bins of any repartitioned histograms.
    """
    if not len(selected := is_categorical.nonzero()[0]):
        return histograms.units, histograms.codes, None
    selected = selected[histograms.sizes[selected] > 1]
    sizes = histograms.sizes[selected]
    bins = expand_ranges(compute_starts(histograms.sizes)[selected], sizes)
    bin_units = take_columns(histograms.units, bins)
    sums, weight, *_ = evaluator.layout.unpack_units(bin_units)
    repartitioned_bins = None
    if len(sums) == 1 or not len(bins):
        order = _argsort_segments(sums[0] / weight, sizes)
    else:
        largest_class = np.add.reduceat(sums, compute_starts(sizes), axis=1).argmax(axis=0)
        fractions = sums[largest_class.repeat(sizes), np.arange(len(bins))] / weight
        order = _argsort_segments(fractions, sizes)
        is_repartitioned, is_right = _repartition_categories(
            take_columns(bin_units, order), sizes, evaluator
        )
        order = order[_argsort_segments(is_right, sizes)]
        repartitioned_bins = bins[is_repartitioned.repeat(sizes)]

    units, codes = histograms.units.copy(), histograms.codes.copy()
    for channel, values in zip(units, take_columns(bin_units, order), strict=True):
        channel[bins] = values
    codes[bins] = codes[bins[order]]
    return units, codes, repartitioned_bins


def _repartition_categories(
    units: Array, sizes: Ints, evaluator: SplitEvaluator
) -> tuple[Bools, Bools]:
    """Which histograms have a partition that beats every prefix, and the bins it sends right."""
    unpack_units = evaluator.layout.unpack_units

    def compute_gains(left_units: Array, total_units: Array) -> Floats:
        left, total = unpack_units(left_units), unpack_units(total_units)
        has_two_sides = (left[1] > 0) & (left[1] < total[1])
        return np.where(has_two_sides, evaluator.compute_proxy_gains(left, total), NO_SPLIT)

    # Histograms are searched in groups of one width. Wide ones are padded to a power of two, with
    # the empty bin at index -1.
    units, starts = np.append(units, np.zeros_like(units[:, :1]), axis=1), compute_starts(sizes)
    widths = np.where(sizes <= MAX_EXHAUSTIVE_CATEGORIES, sizes, 2 ** np.frexp(sizes - 1)[1])
    is_repartitioned, is_right = np.zeros(len(sizes), bool), np.zeros(units.shape[1], bool)
    for width in set(widths[sizes > 2].tolist()):
        group, offsets = (widths == width).nonzero()[0], np.arange(width)
        n_partitions = 2 ** (width - 1) if width <= MAX_EXHAUSTIVE_CATEGORIES else width
        for chunk in make_slices(len(group), MAX_CHUNK_ELEMENTS // (n_partitions * len(units))):
            members = group[chunk]
            bins = np.where(offsets < sizes[members, None], starts[members, None] + offsets, -1)
            padded = units[:, bins]
            sums, weight, *_ = unpack_units(padded)
            fractions = sums / np.maximum(weight, 1)
            is_better, is_left = find_better_partitions(padded, fractions, compute_gains)
            is_repartitioned[members] = is_better
            is_right[bins[is_better]] = ~is_left[is_better]
    return is_repartitioned, is_right[:-1]


def _argsort_segments(values: Array, sizes: Ints) -> Ints:
    """A stable argsort within each segment. numpy orders complex numbers by real part first."""
    keys = np.empty(len(values), dtype=np.complex128)
    keys.real, keys.imag = np.arange(len(sizes)).repeat(sizes), values
    return keys.argsort(kind="stable")
