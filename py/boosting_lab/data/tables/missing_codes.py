"""Codes for missing values: those that the user lists, and sentinel numbers such as -999."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from boosting_lab.data.tables.column import Column
from boosting_lab.data.tables.notes import Note
from boosting_lab.utils.formatting import format_count, format_list, quote_text

MissingCodes = str | float | Iterable[str | float]

NULL_MARKERS = frozenset(["<null>", "<NULL>", "(null)", "(NULL)", "[null]", "[NULL]", "\\N"])

_SENTINEL_PATTERN = re.compile(r"(-9{2,}|9{3,})(\.9+)?")
MIN_SENTINEL_DISTANCE = 5  # from the other values, as a multiple of their range
MIN_SHARING_COLUMNS = 3  # an unconventional code, such as -200, must occur in this many columns


def parse_missing_codes(missing: MissingCodes) -> frozenset[str]:
    """Return the codes in a list, or in one string such as "-200, -999".

    A comma separates codes unless it is between two digits, where it is a decimal mark.
    """
    items = [missing] if isinstance(missing, str | int | float) else missing
    codes = (code for item in items for code in re.split(r";|(?<!\d),|,(?!\d)", str(item)))
    return frozenset(code.strip() for code in codes) - {""}


def mask_sentinels(columns: Sequence[Column]) -> tuple[list[Column], list[Note]]:
    """Replace sentinel numbers with NaN. Return the updated columns and a note for each code."""
    columns, notes = list(columns), []
    codes = {code for column in columns for code in _find_conventional_sentinels(column)}
    for code, group in _group_by_outlying_minimum(columns).items():
        if len(group) >= MIN_SHARING_COLUMNS:
            codes.add(code)
    for code in sorted(codes, key=abs, reverse=True):
        names, cell_count = [], 0
        for index, column in enumerate(columns):
            if column.kind == "numeric" and _is_out_of_range(code, column):
                columns[index] = _mask_value(column, code)
                if masked_count := columns[index].missing - column.missing:
                    names.append(column.name)
                    cell_count += masked_count
        if names:
            text = (
                f"{_format_names(names)}: {code:.12g} is far outside the other values, and was "
                f"read as missing in {format_count(cell_count, 'cell')}. If it is a real value, "
                "turn off the detection of missing codes."
            )
            notes.append(Note(text, column=names[0]))
    return columns, notes


def report_suspected_codes(columns: Sequence[Column]) -> Iterator[Note]:
    """Yield a note for each repeated outlying minimum that is still read as a number."""
    for code, group in _group_by_outlying_minimum(columns).items():
        cell_count = sum(np.count_nonzero(column.values == code) for column in group)
        names = _format_names([column.name for column in group])
        text = f"{names}: {code:g} appears {cell_count:,} times, far below the rest."
        advice = "If it means missing, add it to the missing codes."
        yield Note(f"{text} {advice}", column=group[0].name)


def _find_conventional_sentinels(column: Column) -> Iterator[float]:
    """Yield the column's extreme values that consist of nines and are far from all others."""
    values = column.present_values
    if column.kind != "numeric" or not len(values):
        return
    extremes = [float(values.min()), float(values.max())]
    codes = [code for code in extremes if _SENTINEL_PATTERN.fullmatch(f"{code:.12g}")]
    if not codes or len(others := values[~np.isin(values, codes)]) < 10:
        return
    low, high = float(others.min()), float(others.max())
    for code in codes:
        is_distant = max(low - code, code - high) > MIN_SENTINEL_DISTANCE * (high - low) > 0
        is_only_negative = code <= -999 and low >= 0 and high > low
        # A single 999 can be a price; a single -999 is almost never a measurement.
        if (is_distant or is_only_negative) and (code < 0 or np.sum(values == code) > 1):
            yield code


def _group_by_outlying_minimum(columns: Sequence[Column]) -> dict[float, list[Column]]:
    groups: dict[float, list[Column]] = {}
    for column in filter(_has_outlying_minimum, columns):
        groups.setdefault(float(column.present_values.min()), []).append(column)
    return groups


def _has_outlying_minimum(column: Column) -> bool:
    values = column.present_values
    if column.kind != "numeric" or not len(values) or (minimum := values.min()) > -9:
        return False
    others = values[values > minimum]
    is_repeated = len(values) - len(others) >= 3 and not minimum % 1
    return bool(
        is_repeated and others.min(initial=0) >= minimum / 4 and column.distinct_count >= 10
    )


def _is_out_of_range(code: float, column: Column) -> bool:
    """A code found in one column applies to each column whose other values stay well inside it."""
    others = column.present_values[column.present_values != code]
    if not len(others):
        return True
    return bool(others.min() > code / 2 if code < 0 else others.max() < code / 2)


def _mask_value(column: Column, code: float) -> Column:
    style = replace(column.style, missing=column.style.missing | {f"{code:.12g}"})
    values = np.where(column.values == code, np.nan, column.values)
    return replace(column, values=values, style=style)


def _format_names(names: Sequence[str]) -> str:
    return f"Column{'s' * (len(names) > 1)} {format_list([quote_text(name) for name in names])}"
