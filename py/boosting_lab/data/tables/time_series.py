"""Find the column, if any, that makes a table a time series."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables.column import Column

MIN_TIME_STEPS = 20  # fewer distinct times are batches or seasons, not a series
MIN_SORTED_FRACTION = 0.98  # allows a few late entries, or several series one after another
MIN_REGULAR_FRACTION = 0.75  # allows weekends and holidays
TIME_COLUMN_NAMES = {"date", "datetime", "timestamp", "time", "year", "month", "week", "day"}


def find_time_column(columns: Iterable[Column]) -> Column | None:
    """Return the first column of times that are in order, or that follow a regular schedule.

    Dates of birth in a table of customers are neither.
    """
    return next(filter(_is_time_axis, columns), None)


def _is_time_axis(column: Column) -> bool:
    is_named_time = column.kind == "numeric" and column.name.casefold() in TIME_COLUMN_NAMES
    if column.kind != "date" and not is_named_time:
        return False
    times = column.present_values
    if column.distinct_count < MIN_TIME_STEPS or len(times) <= column.missing:
        return False
    if is_named_time:  # a day of the month or an hour of the day starts again, and orders nothing
        return _is_sorted(times, min_fraction=1)
    return _is_sorted(times, MIN_SORTED_FRACTION) or _is_regular(times)


def _is_sorted(times: NDArray[np.float64], min_fraction: float) -> bool:
    steps = np.diff(times)
    forward_count, backward_count = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    changes = forward_count + backward_count
    return bool(max(forward_count, backward_count) >= min_fraction * changes)


def _is_regular(times: NDArray[np.float64]) -> bool:
    """Test whether the distinct times are evenly spaced and have equally many rows each."""
    sorted_times = np.sort(times)
    steps = np.diff(sorted_times)
    boundaries = np.flatnonzero(steps)
    intervals, row_counts = steps[boundaries], np.diff(boundaries)
    median_interval = np.sort(intervals)[len(intervals) // 2]
    evenly_spaced = np.abs(intervals - median_interval) <= 0.15 * median_interval  # 28 to 31 days
    equally_filled = np.bincount(row_counts).max() / len(row_counts)
    return bool(min(evenly_spaced.mean(), equally_filled) >= MIN_REGULAR_FRACTION)
