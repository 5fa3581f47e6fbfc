"""Tell copied rows from rows that coincide because their columns have few values."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables.row_hashing import find_first_equal_rows

# A nearly constant column differs in so few rows that one near match would explain any number of
# exact ones, so the odds of agreeing in a column are capped.
MAX_AGREEMENT_ODDS = 4.0


def group_equal_rows(columns: Sequence[NDArray[np.float64]]) -> NDArray[np.intp]:
    """Give equal rows the same id. Ids count from 0 in order of first appearance."""
    first_rows = find_first_equal_rows(map(_view_as_words, columns))
    group_of_first_row = np.cumsum(first_rows == np.arange(len(first_rows)), dtype=np.intp) - 1
    return group_of_first_row[first_rows]


def has_copied_rows(columns: Sequence[NDArray[np.float64]], groups: NDArray[np.intp]) -> bool:
    """Test whether far more rows repeat than chance explains.

    Args:
        columns: The features and the target, each of shape (n_rows,).
        groups: The result of `group_equal_rows(columns)`.
    """
    repeated_count = np.count_nonzero(np.bincount(groups) > 1)
    if not repeated_count:
        return False
    group_sizes = np.bincount(groups)[groups]
    for match_rates in _estimate_chance_matches(columns, group_sizes):
        # Chance matches are Poisson, and each distinct row counts once.
        expected_count = float((-np.expm1(-match_rates) / group_sizes).sum())
        if repeated_count <= 2 * expected_count + 3 * math.sqrt(expected_count):
            return False
    return True


def _estimate_chance_matches(
    columns: Sequence[NDArray[np.float64]], group_sizes: NDArray[np.intp]
) -> Iterator[NDArray[np.float64]]:
    """Yield estimates of how many other rows each row would equal by chance.

    The first treats the columns as independent, which is too low when they are correlated. The
    others use near matches: where rows coincide by chance, many also agree in all columns but one.
    """
    row_count = len(group_sizes)
    row_probabilities = np.ones(row_count)
    row_hashes = np.zeros(row_count, np.uint64)
    agreement_rates = []
    for index, column in enumerate(columns):
        frequencies = _count_equal_values(_view_as_words(column)) / row_count
        row_probabilities *= frequencies
        agreement_rates.append(float(frequencies.mean()))
        row_hashes += _hash_column(column, index)
    yield row_count * row_probabilities

    for index, (column, rate) in enumerate(zip(columns, agreement_rates, strict=True)):
        near_matches = _count_equal_values(row_hashes - _hash_column(column, index)) - group_sizes
        odds = rate / max(1 - rate, rate / MAX_AGREEMENT_ODDS)
        yield near_matches * odds


def _count_equal_values(words: NDArray[np.uint64]) -> NDArray[np.intp]:
    first_rows = find_first_equal_rows([words])
    return np.bincount(first_rows)[first_rows]


def _hash_column(column: NDArray[np.float64], index: int) -> NDArray[np.uint64]:
    """Hash each value so that a row's hash is a sum, from which one column can be subtracted."""
    hashes = _view_as_words(column) + np.uint64(index + 1)
    for _ in range(2):
        hashes ^= hashes >> np.uint64(31)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    return hashes


def _view_as_words(column: NDArray[np.float64]) -> NDArray[np.uint64]:
    return (column + 0.0).view(np.uint64)  # adding 0 turns -0.0 into 0.0
