"""Detect which of a file's first records, if any, is the header."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from boosting_lab.data.tables.normalization import NUMERIC_MISSING_MARKERS, has_value_syntax

Row = list[str]

SAMPLE_SIZE = 60  # records examined to detect the delimiter and the header


def find_header(rows: list[Row], width: int, skip_sep_line: bool) -> tuple[int | None, int]:
    """Return the index of the header (None if there is none) and of the first data row.

    A header has text in the columns that are numeric below it. Among several such rows (a title,
    group names, units), it is the one with the most distinct cells.
    """
    median_count = median(map(_count_nonempty, rows))
    candidates = [
        index
        for index, row in enumerate(rows)
        if len(row) >= max(2, width - 1) and not _is_comment(row, width)
        if not (skip_sep_line and row[0] == "sep=")
        if 2 * _count_nonempty(row) > median_count or _count_nonempty(row) >= width - 1
    ] or [0]
    header_index, data_start = _select_header(
        [(row + [""] * width)[:width] for row in rows], candidates
    )
    if header_index is None and data_start and _is_short_header(rows[data_start - 1], width):
        return data_start - 1, data_start
    return header_index, data_start


def find_expected_header(rows: Sequence[Row], expected_names: Sequence[str]) -> int | None:
    """Return the index of the first row with the most `expected_names`; None if no row has one."""
    counts = [count_expected_names(row, expected_names) for row in rows]
    return counts.index(max(counts)) if any(counts) else None


def count_expected_names(row: Row, expected_names: Sequence[str]) -> int:
    """Count the `expected_names` that occur in `row`, ignoring case."""
    names = {name.casefold() for name in expected_names}
    return len(names.intersection(cell.strip().casefold() for cell in row))


def _select_header(rows: list[Row], candidates: list[int]) -> tuple[int | None, int]:
    """`find_header` for rows of equal length, of which only `candidates` are wide enough."""
    lower_half = [rows[index] for index in candidates[len(candidates) // 2 :]]
    numeric_columns = [
        column for column, cells in enumerate(zip(*lower_half, strict=True)) if _is_numeric(cells)
    ]
    if not numeric_columns:  # all text: a header's cells do not recur in their columns
        first = candidates[0]
        other_rows = [row for row in rows[first:] if row != rows[first]]
        recurring_count = sum(
            any(row[column] == name for row in other_rows)
            for column, name in enumerate(rows[first])
            if name
        )
        return (None, first) if 2 * recurring_count >= len(rows[first]) else (first, first + 1)

    data_start = next(
        (index for index in candidates if _is_data_row(rows[index], numeric_columns)), len(rows)
    )
    if preceding := [index for index in candidates if index < data_start]:
        best = max(
            preceding, key=lambda index: (len(set(rows[index]) - {""}), index == preceding[0])
        )
        return best, best + 1 + _is_units_row(rows, best + 1, numeric_columns)
    if _has_numeric_names(rows[data_start], numeric_columns) and not any(
        _has_numeric_names(row, numeric_columns) for row in rows[data_start + 1 :]
    ):
        return data_start, data_start + 1
    return None, data_start


def _is_comment(row: Row, width: int) -> bool:
    return row[0].startswith(("# ", "sep=")) and len(row) != width


def _is_short_header(row: Row, width: int) -> bool:
    """Whether `row`, which directly precedes the data, names only the first columns."""
    names = row[: _count_nonempty(row)]  # a spreadsheet pads the row with empty cells
    is_text = all(names) and not any(map(has_value_syntax, names))
    return 1 < len(names) < width and is_text and not _is_comment(row, width)


def _is_units_row(rows: list[Row], index: int, numeric_columns: list[int]) -> bool:
    """Whether rows[index] has text in a numeric column, and no value or cell that recurs below."""
    if index + 1 >= len(rows) or any(map(has_value_syntax, rows[index])):
        return False
    cells = {
        column: cell
        for column, cell in enumerate(rows[index])
        if cell not in NUMERIC_MISSING_MARKERS
    }
    recurs = any(row[column] == cell for column, cell in cells.items() for row in rows[index + 1 :])
    return any(column in numeric_columns for column in cells) and not recurs


def _count_nonempty(row: Row) -> int:
    return sum(map(bool, row))


def _is_numeric(cells: Sequence[str]) -> bool:
    """Whether most non-missing `cells` are numbers or dates."""
    present = [cell for cell in cells if cell not in NUMERIC_MISSING_MARKERS]
    return 2 * sum(map(has_value_syntax, present)) > len(present)


def _is_data_row(row: Row, numeric_columns: list[int]) -> bool:
    cells = [row[column] for column in numeric_columns]
    return _is_numeric(cells) or NUMERIC_MISSING_MARKERS.issuperset(cells)


def _has_numeric_names(row: Row, numeric_columns: list[int]) -> bool:
    """Whether `row` names its columns with ascending years, or with 0, 1, 2, ..."""
    cells = [row[column] for column in numeric_columns if has_value_syntax(row[column])]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    if numbers[0] >= 1800:
        return all(a < b < 2200 for a, b in pairwise(numbers))
    return len(numbers) > 2 and numbers[0] <= 1 and all(b == a + 1 for a, b in pairwise(numbers))
