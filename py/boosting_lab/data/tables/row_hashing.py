"""Group equal rows by hashing, because sorting is slow in WebAssembly."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def find_first_equal_rows(columns: Iterable[NDArray[np.uint64]]) -> NDArray[np.intp]:
    """Return, for each row, the index of the first row that equals it, shape (n_rows,).

    Args:
        columns: The bit patterns of each column, each of shape (n_rows,).
    """
    hashes = _hash_rows(columns)
    first, pending = np.empty(len(hashes), np.intp), np.arange(len(hashes))
    while len(pending):
        # Each slot stores its lowest row index; colliding rows retry in the next pass.
        bits = len(pending).bit_length() + 1
        slots = (hashes.take(pending) >> np.uint64(64 - bits)).astype(np.intp)
        table = np.full(2**bits, len(hashes), np.intp)
        np.minimum.at(table, slots, pending)
        first[pending] = slot_rows = table.take(slots)
        pending = pending[hashes.take(slot_rows) != hashes.take(pending)]
    return first


def count_distinct(columns: Iterable[NDArray[np.float64]]) -> int:
    """Count the distinct rows of `columns`, each of shape (n_rows,)."""
    first = find_first_equal_rows(
        (column + 0.0).view(np.uint64) for column in columns
    )  # -0 + 0 is 0
    return int(np.count_nonzero(first == np.arange(len(first))))


def _hash_rows(columns: Iterable[NDArray[np.uint64]]) -> NDArray[np.uint64]:
    """Return a 64-bit hash of each row. Two rows collide with probability about 2^-64."""
    hashes = np.zeros(1, np.uint64)
    for column in columns:
        hashes = hashes ^ column
        for _ in range(2):
            hashes ^= hashes >> np.uint64(31)
            hashes *= np.uint64(0x9E3779B97F4A7C15)
    return hashes
