"""Text for the values of a date feature, which the table reader encodes as fractional years."""

import math

import numpy as np


def format_date(year: float, with_seconds: bool = False) -> str:
    """Format a fractional year as "2024-03-14", or "2024-03-14 12:00" if it is not midnight."""
    start, end = (np.datetime64(math.floor(year) - 1970 + offset, "Y") for offset in (0, 1))
    start_ms, end_ms = (
        int(limit.astype("datetime64[ms]").astype(np.int64)) for limit in (start, end)
    )
    # Round to milliseconds first: the encoding's rounding error can put midnight in the day before.
    timestamp = np.datetime64(start_ms + round(float(year) % 1 * (end_ms - start_ms)), "ms")
    date, time = np.datetime_as_string(timestamp, "s" if with_seconds else "m").split("T")
    return f"{date} {time}" if time.strip("0:") else str(date)
