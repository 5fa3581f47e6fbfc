"""Weights and targets as fixed-point integers, called units.

The split search keeps one cumulative sum across many nodes. In floating point, a heavy node would
cost the light nodes after it their precision, and the result would depend on the order of the
additions. Integers add exactly, in any order and on any platform, and numpy accumulates them ten
times faster. The values that a tree predicts are computed from the original floats.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from boosting_lab.utils.arrays import IN_WASM, Array, Floats, Ints, find_max

MAX_TREE_UNITS = 2.0**51  # a float64 holds integers exactly up to 2**53
GAIN_TOLERANCE = 2.0**40  # a smaller proxy gain, in units, may be rounding error
MAX_INTEGER_WEIGHT = 2**24  # of a whole tree
MAX_WEIGHT_BITS = 18  # more would leave too few bits for the sum above them


@dataclass(frozen=True)
class ChannelLayout:
    """The rows, or channels, of an array of units: each output's sum, the weight, and a count.

    Attributes:
        n_outputs: The number of sums of weight * target.
        is_classification: Every target is 0 or 1.
        is_exact: The weights are integers too, so the units involve no rounding.
        weight_bits: A small integer weight is packed into this many low bits of the last sum, so
            that one addition updates both. 0 if the weight has its own channel.
        has_count: Whether there is a last channel that counts rows.
        has_fraction: Whether a channel before the count holds each entry's fraction of its tree's
            weight, times MAX_TREE_UNITS. Unlike the weight, it is never rescaled.
    """

    n_outputs: int
    is_classification: bool
    is_exact: bool
    weight_bits: int
    has_count: bool
    has_fraction: bool = False

    @cached_property
    def tree_units(self) -> float:
        """The units available to a whole tree."""
        return min(MAX_TREE_UNITS, 2.0 ** (62 - self.weight_bits))

    @cached_property
    def _shift(self) -> Array:
        return np.array(self.weight_bits, dtype=np.int64)  # ufuncs convert a Python int every call

    @cached_property
    def _mask(self) -> Array:
        return np.array(2**self.weight_bits - 1, dtype=np.int64)

    def pack_units(self, sums: Array, weights: Array, fractions: Array | None = None) -> Array:
        """Units of shape (n_channels, n), from sums (n_outputs, n) and integer channels (n,)."""
        units = sums.astype(np.int64)
        if self.weight_bits:
            last = units[-1]
            last <<= self._shift
            last += weights
        else:
            units = np.concatenate([units, weights[None]])
        if fractions is not None:
            units = np.concatenate([units, fractions[None]])
        return np.concatenate([units, np.ones_like(units[:1])]) if self.has_count else units

    def unpack_units(self, units: Array) -> list[Floats]:
        """As floats: [sums with a first axis of outputs, weight, and any other channels]."""
        n_outputs = self.n_outputs
        if not self.weight_bits:
            floats = units.astype(np.float64)
            return [floats[:n_outputs], *floats[n_outputs:]]
        last = units[n_outputs - 1]
        sums = (last >> self._shift).astype(np.float64)[None]
        if n_outputs > 1:
            sums = np.concatenate([units[: n_outputs - 1], sums])
        weight = (last & self._mask).astype(np.float64)
        return (
            [sums, weight, *units[n_outputs:].astype(np.float64)]
            if self.has_count
            else [sums, weight]
        )

    def sum_by_group(self, groups: Ints, units: Array, n_groups: int) -> Array:
        """Sum units (n_channels, n) by `groups` (n,). Returns shape (n_channels, n_groups)."""
        totals = np.zeros((len(units), n_groups), dtype=np.int64)
        for total, channel in zip(totals, units, strict=True):
            self.add_channel(total, groups, channel)
        return totals

    def add_channel(self, total: Array, groups: Ints, channel: Array) -> None:
        """Add one channel (n,) to `total` at `groups`, which has shape (n,) or (n, k)."""
        indices, n_groups = groups.ravel(), len(total)
        if not IN_WASM or n_groups >= len(indices):
            values = channel.repeat(groups.shape[1]) if groups.ndim > 1 else channel
            np.add.at(total, indices, values)
            return
        # bincount is faster in WebAssembly. It sums floats, so split off the packed weight to
        # leave two parts that each have few enough significant bits.
        parts = [channel]
        if self.weight_bits and not self.is_exact:
            weights = channel & self._mask
            parts = [channel - weights, weights]
        for part in parts:
            if part[0] == 1 and (part == 1).all():
                total += np.bincount(indices, None, n_groups)
            else:
                values = np.empty(groups.shape)
                values.T[:] = part.astype(np.float64)
                total += np.bincount(indices, values.ravel(), n_groups).astype(np.int64)


_get_cached_layout = cache(ChannelLayout)  # boosting needs the same layout in every round


@dataclass(eq=False)
class QuantizedWeights:
    """The sample weights of a batch of trees, concatenated.

    Attributes:
        values: The original weights, shape (n_entries,).
        units: The same as integers.
        unit_weight: The original weight of one unit.
        max_tree_units: The sum of `units` in the heaviest tree.
        is_integer: The weights are repeat counts, and equal to their units.
        is_all_ones: Every weight is 1.
    """

    values: Floats
    units: Array
    unit_weight: float
    max_tree_units: float
    is_integer: bool
    is_all_ones: bool

    def choose_layout(
        self, n_outputs: int, is_classification: bool, needs_count: bool, has_fraction: bool
    ) -> ChannelLayout:
        bits = int(self.max_tree_units).bit_length()
        return _get_cached_layout(
            n_outputs,
            is_classification,
            is_classification and self.is_integer,
            bits if bits <= MAX_WEIGHT_BITS else 0,
            has_fraction or (needs_count and not self.is_all_ones),  # else the weight is the count
            has_fraction,
        )

    def quantize_products(self, targets: Floats, tree_units: float) -> Floats:
        """Units of weight * target, for targets in [-1, 1] of shape (n_outputs, n_entries)."""
        if not self.is_integer:
            return np.rint(self.units * targets)
        # Round before multiplying, so that a row of weight 3 exactly equals three rows.
        rounded: Floats = np.rint(targets * _floor_power_of_two(tree_units / self.max_tree_units))
        return rounded if self.is_all_ones else rounded * self.values


def quantize_weights(weights: Floats, max_tree_weight: float) -> QuantizedWeights:
    """Convert positive `weights`, shape (n_entries,), on the scale of the heaviest tree."""
    if (
        max_tree_weight <= MAX_INTEGER_WEIGHT
        and max_tree_weight.is_integer()
        and not np.count_nonzero(weights != np.rint(weights))
    ):
        units, is_all_ones = weights.astype(np.int64), find_max(weights) == 1
        return QuantizedWeights(weights, units, 1.0, max_tree_weight, True, is_all_ones)
    # Round up so that no positive sample weight quantizes to 0.
    units = np.ceil(weights * (MAX_TREE_UNITS / max_tree_weight)).astype(np.int64)
    unit_weight = max_tree_weight / MAX_TREE_UNITS
    return QuantizedWeights(weights, units, unit_weight, MAX_TREE_UNITS, False, False)


def normalize_targets(targets: Floats) -> Floats:
    """Shift and scale the targets into [-1, 1], which changes no split."""
    shifted = targets - targets.item(0)
    shifted /= 2 * _floor_power_of_two(find_max(abs(shifted)))
    return shifted


def _floor_power_of_two(value: float) -> float:
    """Scaling by a power of two is exact, so integer targets keep their ties."""
    return math.ldexp(0.5, math.frexp(value)[1])
