"""Array type aliases, and indexing helpers that are faster than their plain numpy equivalents.

A segment is a range of consecutive elements. Segments lie end to end and are given by their sizes.
"""

import sys
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from boosting_lab.utils.typescript import TypeScriptType

Floats = Annotated[NDArray[np.float64], TypeScriptType("Float64Array")]
Ints = Annotated[NDArray[np.intp], TypeScriptType("Int32Array")]
Bools = Annotated[NDArray[np.bool_], TypeScriptType("Uint8Array")]
Float32Array = Annotated[NDArray[np.float32], TypeScriptType("Float32Array")]
Int32Array = Annotated[NDArray[np.int32], TypeScriptType("Int32Array")]
UInt16Array = Annotated[NDArray[np.uint16], TypeScriptType("Uint16Array")]
UInt8Array = Annotated[NDArray[np.uint8], TypeScriptType("Uint8Array")]
Keys = NDArray[np.uint64]
Array = NDArray[Any]

IN_WASM = sys.platform == "emscripten"
MIN_LONG_SEGMENT = 12  # mean size; repeat and reduceat are slow to start a segment, then fast


def sum_by_group(groups: Ints, values: Array, n_groups: int) -> Floats:
    """Sum `values` by their entry in `groups`. Returns shape (n_groups,) or longer."""
    return np.bincount(groups, values, n_groups)  # type: ignore[return-value]  # typed as counts


def find_max(values: Array) -> float:
    """values.max(), with a fifth of its call overhead."""
    return values.item(values.argmax())  # type: ignore[no-any-return]


def take_clipped(table: Array, indices: Ints) -> Array:
    """table[..., indices], where an index that is out of range reads the nearest column."""
    return table.take(indices, -1, None, "clip")


def take_columns(table: Array, indices: Ints) -> Array:
    """table[..., indices] without the bounds check. Every index must be in range."""
    if not IN_WASM:
        return table.take(indices, -1, None, "wrap")
    return table[indices] if table.ndim == table.itemsize == 1 else take_clipped(table, indices)


def compute_starts(sizes: Ints) -> Ints:
    """The first index of each segment."""
    return np.add.accumulate(sizes) - sizes


def compute_sizes(starts: Ints, end: int) -> Ints:
    """The size of each segment, from its first index and the end of the last one."""
    ends = np.empty_like(starts)
    ends[:-1], ends[-1:] = starts[1:], end
    return ends - starts


def expand_ranges(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate arange(start, start + length) for each range.

    Args:
        starts: First index of each range, shape (n_ranges,).
        lengths: Element count of each range, same shape.
    """
    indices: Ints = (starts - compute_starts(lengths)).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def make_slices(length: int, step: int, overlapping: range | None = None) -> list[slice]:
    """Slices that cover range(length), each of `step` elements and at least one.

    Args:
        overlapping: If given, only the slices that overlap this range are returned.
    """
    step, part = max(1, step), range(length) if overlapping is None else overlapping
    starts = range(part.start - part.start % step, part.stop, step)
    return [slice(start, start + step) for start in starts]
