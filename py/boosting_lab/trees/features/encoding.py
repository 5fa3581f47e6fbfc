"""Encoding one feature as small integers, called codes."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.trees.features.sorting import argsort_floats
from boosting_lab.utils.arrays import Array, Floats, Ints, compute_sizes, take_columns

MIN_COUNTED_ROWS = 2000
MAX_COUNTED_RANGE = 200  # so that a code fits in a byte


@dataclass(eq=False)
class FeatureEncoding:
    """One encoded feature. The last code is reserved for missing values.

    Attributes:
        codes: Shape (n_rows,).
        min_values: The lowest value that has each code, shape (n_codes,).
        max_values: The highest, which differs only if the feature is binned.
        n_missing: The number of rows with the last code.
        row_order: The rows in order of value, shape (n_rows,); None if they were not sorted.
    """

    codes: Array
    min_values: Floats
    max_values: Floats
    n_missing: int
    row_order: Array | None


def encode_categorical(column: Floats) -> FeatureEncoding:
    """A category's index is its code."""
    n_categories = int(np.fmax.reduce(column, initial=-1)) + 1
    codes = np.fmin(column, n_categories).astype(np.min_scalar_type(n_categories))
    no_values = np.full(n_categories + 1, np.nan)
    n_missing = int(np.count_nonzero(codes == n_categories))
    return FeatureEncoding(codes, no_values, no_values, n_missing, None)


def encode_numeric(column: Floats, max_bins: int | None) -> FeatureEncoding:
    """A code is a value's rank among the distinct values, or the rank of its bin."""
    if encoding := _encode_small_integers(column, max_bins):
        return encoding
    order = argsort_floats(column)
    sorted_values = np.concatenate([take_columns(column, order), [np.nan]])
    n_known = int(sorted_values.searchsorted(np.nan))
    is_start = np.ones(n_known + 1, dtype=bool)
    np.not_equal(sorted_values[1 : n_known + 1], sorted_values[:n_known], out=is_start[1:])
    starts = is_start.nonzero()[0]
    if max_bins is not None and len(starts) > max_bins + 1:
        starts = _find_bin_starts(starts, max_bins)
    ranks = np.arange(len(starts), dtype=np.min_scalar_type(len(starts)))
    min_values = max_values = sorted_values
    if len(starts) < len(sorted_values):  # some rows share a code
        sizes = compute_sizes(starts, len(sorted_values))
        ranks = ranks.repeat(sizes)
        min_values, max_values = sorted_values[starts], sorted_values[starts + sizes - 1]
    codes = np.empty(len(column), dtype=ranks.dtype)
    codes[order] = ranks[:-1]
    order = order.astype(np.min_scalar_type(len(column)))
    return FeatureEncoding(codes, min_values, max_values, len(column) - n_known, order)


def _encode_small_integers(column: Floats, max_bins: int | None) -> FeatureEncoding | None:
    """Counting is faster than sorting for a long column of integers in a narrow range."""
    if len(column) < MIN_COUNTED_ROWS or not column.item(0).is_integer():
        return None
    column_min = float(column.min())
    if not float(column.max()) - column_min < min(max_bins or MAX_COUNTED_RANGE, MAX_COUNTED_RANGE):
        return None  # also if any value is NaN
    offsets = (column - column_min).astype(np.intp)
    if np.count_nonzero(offsets + column_min != column):
        return None
    is_used = np.bincount(offsets) > 0
    values = np.append(is_used.nonzero()[0] + column_min, np.nan)
    codes = take_columns((is_used.cumsum() - 1).astype(np.uint8), offsets)
    return FeatureEncoding(codes, values, values, 0, None)


def _find_bin_starts(value_starts: Ints, max_bins: int) -> Ints:
    """Group the segments of equal values that begin at `value_starts` into bins of similar size.

    A value's row count is capped at the bin size. Otherwise a column that is mostly zero would
    spend most of its bins on that zero.
    """
    counts = np.diff(value_starts).astype(np.int64)
    bin_size = int(counts.sum()) // max_bins
    while (is_capped := counts > bin_size).any():
        n_other_bins = max(1, max_bins - int(is_capped.sum()))
        new_size = max(1, int(counts[~is_capped].sum()) // n_other_bins)
        if new_size >= bin_size:
            break
        bin_size = new_size
    cumulative = np.concatenate([[0], np.minimum(counts, bin_size).cumsum()])
    quantiles = np.arange(max_bins + 1, dtype=np.int64) * cumulative[-1] // max_bins
    return np.asarray(value_starts[np.unique(cumulative.searchsorted(quantiles))])
