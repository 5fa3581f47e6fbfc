"""Parse dates as fractional years, so that a split reads "date ≤ 2012.5", and times as hours."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTH_NAMES, start=1)}
_ISO_PATTERN = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?", re.ASCII)
_ISO_MONTH_PATTERN = re.compile(r"(?:19|20)\d\d-\d\d", re.ASCII)
_NAMED_MONTH_PATTERN = re.compile(
    rf"({'|'.join([*_MONTH_NAMES, *_MONTH_NUMBERS, 'sept'])})\.?[-/ ](\d\d|(?:19|20)\d\d)", re.ASCII
)
_TIME = r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?"
_TIME_PATTERN = re.compile(_TIME, re.ASCII)
# Matches 18.30.00; other seconds could be a version number. The empty group replaces am or pm.
_DOTTED_TIME_PATTERN = re.compile(r"([01]?\d|2[0-4])\.(\d\d)\.(00)()", re.ASCII)
_DATE_PATTERN = re.compile(
    r"(\d{1,4}|[a-z]{3,9})\.?[-/. ] ?(\d\d?|[a-z]{3,9})[.,]?[-/. ] ?(\d{4}|\d\d?)"
    rf"(?:[t, ]+{_TIME} ?(?:z|utc|([-+])(\d\d):?(\d\d)?)?)?",
    re.ASCII,
)


def parse_dates(cells: Sequence[str], day_first: bool) -> dict[str, float]:
    """Return the fractional year of each cell that is a date. A month is its first day.

    Args:
        cells: Distinct cells of one column.
        day_first: Whether 01/02/2024 is 1 February.
    """
    if (years := _parse_iso_dates(cells)) is not None:
        return dict(zip(cells, years, strict=True))
    parsed = {}
    for cell in cells:
        text = cell.strip().lower()
        if match := _DATE_PATTERN.fullmatch(text):
            try:
                parsed[cell] = _build_datetime(match, day_first)
            except (KeyError, ValueError, OverflowError):
                continue
        elif match := _NAMED_MONTH_PATTERN.fullmatch(text):
            parsed[cell] = datetime(_expand_year(match[2]), _MONTH_NUMBERS[match[1][:3]], 1)
    return dict(zip(parsed, _convert_to_years(list(parsed.values())), strict=True))


def parse_times(cells: Sequence[str]) -> dict[str, float]:
    """Return the hours of each cell that is a time or a duration, such as 14:30 or 2:30 pm."""
    parsed = {}
    for cell in cells:
        text = " ".join(cell.lower().split())
        match = _DOTTED_TIME_PATTERN.fullmatch(cell) or _TIME_PATTERN.fullmatch(text)
        if match and int(match[2]) < 60:
            parsed[cell] = _build_timedelta(*match.groups()) / timedelta(hours=1)
    return parsed


def are_named_months(cells: Sequence[str]) -> bool:
    """Return whether most `cells` are a month's name and one number, such as Jan-20."""
    return 2 * len(_find_month_suffixes(cells)) > len(cells)


def are_days_of_months(cells: Sequence[str]) -> bool:
    """Return whether the numbers in cells such as Jan-28 are more likely days than years."""
    return 28 <= max(_find_month_suffixes(cells)) <= 31


def is_monthly(cells: Sequence[str]) -> bool:
    """Return whether `cells` are the first days of 12 or more months, with the month first."""
    return len(cells) >= 12 and all(re.match(r"\d\d?[-/.]0?1[-/.]", cell) for cell in cells)


def _find_month_suffixes(cells: Sequence[str]) -> list[int]:
    matches = (_NAMED_MONTH_PATTERN.fullmatch(cell.strip().lower()) for cell in cells)
    return [int(match[2]) for match in matches if match]


def _parse_iso_dates(cells: Sequence[str]) -> list[float] | None:
    """Parse in bulk with numpy, if all cells have the same ISO 8601 form."""
    patterns = (_ISO_PATTERN, _ISO_MONTH_PATTERN)
    are_iso = any(all(map(pattern.fullmatch, cells)) for pattern in patterns)
    try:
        return _convert_to_years(cells) if are_iso else None
    except ValueError:
        return None


def _build_datetime(match: re.Match[str], day_first: bool) -> datetime:
    first, second, third, hour, minute, seconds, meridiem, sign, offset_hours, offset_minutes = (
        match.groups()
    )
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, third
    elif second.isalpha() or (day_first and first.isdigit()):
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    if len(year) == 1 or (len(year) == 2 and min(len(day), len(month)) == 1 and "." in match[0]):
        raise ValueError(f"{match[0]} is a version number")
    month_number = _MONTH_NUMBERS[month[:3]] if month.isalpha() else int(month)

    time = _build_timedelta(hour, minute, seconds, meridiem)
    utc_offset = timedelta(hours=int(offset_hours or 0), minutes=int(offset_minutes or 0))
    midnight = datetime(_expand_year(year), month_number, int(day))
    return midnight + time - (-utc_offset if sign == "-" else utc_offset)


def _expand_year(year: str) -> int:
    """Apply the POSIX rule for two digits: 69 to 99 are 1969 to 1999; 00 to 68 are 2000 to 2068."""
    return int(year) + (0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000)


def _build_timedelta(
    hour: str | None, minute: str | None, seconds: str | None, meridiem: str | None
) -> timedelta:
    hours = int(hour or 0)
    if meridiem:
        hours = hours % 12 + 12 * (meridiem == "pm")
    return timedelta(hours=hours, minutes=int(minute or 0), seconds=float(seconds or 0))


def _convert_to_years(timestamps: Sequence[datetime] | Sequence[str]) -> list[float]:
    times = np.array(timestamps, "datetime64[us]")
    years = times.astype("datetime64[Y]")
    start, end = years.astype(times.dtype), (years + np.timedelta64(1, "Y")).astype(times.dtype)
    fractional_years: list[float] = (
        years.astype(np.int64) + 1970 + (times - start) / (end - start)
    ).tolist()
    return fractional_years
