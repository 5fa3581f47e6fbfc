"""Separate the data rows below a header from blank records, remarks and summary rows."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables.cells import Record, RecordBuffer
from boosting_lab.data.tables.normalization import has_value_syntax, normalize_text
from boosting_lab.data.tables.notes import Note, format_line_numbers
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import quote_text

REMARK_REASON = "a title or a remark, not data"
MAX_OVERLONG_SHARE = 0.1

_SUMMARY_REASON = "totals or averages, not data"
_BLANK_OR_RULE = re.compile(r"[\s|:+]*|[\s|:+=-]*(---|===)[\s|:+=-]*|```\w*")
_TOTAL = "(totals?|totale|totaal|sum|summe|gesamt)"
_MEAN = "(means?|averages?|avg|median|moyenne|mittelwert|promedio)"
_SUBTOTAL = re.compile(rf"(?i)(grand |sub-?){_TOTAL}:?")
_SUMMARY = re.compile(rf"(?i)(overall )?({_TOTAL}|{_MEAN})[.:]?")
_STATISTIC = re.compile(r"(?i)(min|max|minimum|maximum|count|sd|std?\.? ?(dev)?)[.:]?")
_NON_DATA_PREFIXES = (b"---", b"===", b":--", b"gran", b"subt", b"sub-", b"subs")
_THOUSANDS_SEPARATOR = re.compile(r"(?<![\d.])\d{1,3},\d{3}(?!\d)")


def select_data_rows(
    body: RecordBuffer,
    names: list[str],
    width: int,
    delimiter: str | None,
    allow_damaged: bool,
    notes: list[Note],
) -> NDArray[np.bool_]:
    """Return a mask of the records of `body` that are data, and append a note for the others."""
    is_data = np.ones(len(body), bool)
    overlong_reason = f"more than {width} cells, so it is unclear which column each belongs to"
    skipped: defaultdict[str, list[Record]] = defaultdict(list)
    for index in _find_irregular_records(body, names, width):
        record = _, cells = body.get_record(index)
        if is_blank(cells):
            is_data[index] = False
        elif reason := _get_skip_reason(cells, names, width, delimiter) or (
            overlong_reason if is_overlong(cells, width) else None
        ):
            is_data[index] = False
            skipped[reason].append(record)
    if not allow_damaged:
        _check_overlong_records(skipped.get(overlong_reason, []), len(body), width, delimiter)
    for index in _find_trailing_summaries(body, np.flatnonzero(is_data)):
        is_data[index] = False
        skipped[_SUMMARY_REASON].append(body.get_record(index))
    notes += [describe_skipped(records, reason) for reason, records in skipped.items()]
    return is_data


def is_blank(cells: list[str]) -> bool:
    """Whether a record is empty, a horizontal rule or a Markdown code fence."""
    return _BLANK_OR_RULE.fullmatch("".join(cells)) is not None and cells.count("-") < 3


def is_overlong(cells: list[str], width: int) -> bool:
    return any(cell.strip() for cell in cells[width:])


def is_space_aligned(delimiter: str | None) -> bool:
    """Whether `delimiter` is a run of spaces, which cannot represent an empty cell."""
    return delimiter is not None and delimiter.startswith(" ")


def describe_skipped(records: Sequence[Record], reason: str) -> Note:
    lines = [line for line, _ in records]
    example = quote_text(" ".join(filter(None, records[0][1])))
    return Note(f"Skipped {format_line_numbers(lines)} ({example}): {reason}.", lines[0])


def _check_overlong_records(
    records: list[Record], record_count: int, width: int, delimiter: str | None
) -> None:
    """Raise InputError if overlong `records` are systematic: skipping them would bias the data."""
    if len(records) < 2:
        return
    if delimiter == "," and all(_THOUSANDS_SEPARATOR.search(",".join(c)) for _, c in records):
        cause = "a number such as 1,234 has an unquoted thousands separator"
    elif len(records) > MAX_OVERLONG_SHARE * record_count:
        cause = "a cell contains the delimiter without quotes, or a column has no name"
    else:
        return
    lines = format_line_numbers([line for line, _ in records])
    example = quote_text((delimiter or " ").join(records[0][1]))
    raise InputError(
        f"The table has {width} columns, but there are more cells on {lines} ({example}). "
        f"Probably {cause}. Correct the file and open it again."
    )


def _find_trailing_summaries(body: RecordBuffer, row_indices: NDArray[np.intp]) -> list[int]:
    """Return the indices of the last rows that are labelled "Total", "Mean" or similar.

    A label that occurs more than once in its column is a category, not a summary.
    """
    indices: list[int] = []
    is_unambiguous: list[bool] = []
    for index in row_indices[::-1][: min(10, len(row_indices) // 2)].tolist():
        cells = [cell.strip() for cell in body.get_record(index)[1]]
        column, label = next(((i, cell) for i, cell in enumerate(cells) if cell), (0, ""))
        is_summary = _SUMMARY.fullmatch(label) or _STATISTIC.fullmatch(label)
        if not is_summary or body.get_column(column)[row_indices].tolist().count(label) > 1:
            break
        indices.insert(0, index)
        is_unambiguous.insert(0, not _STATISTIC.fullmatch(label))
    # "Max" is also a name and "SD" a state, so these count only after an unambiguous label.
    return indices[is_unambiguous.index(True) :] if any(is_unambiguous) else []


def _find_irregular_records(body: RecordBuffer, names: list[str], width: int) -> list[int]:
    """Vectorized prefilter: return the indices of the records that might not be data."""
    first, second, last = (body.get_column(index) for index in (0, 1, width - 1))
    is_irregular = (body.widths != width) | ((second.lengths == 0) & (last.lengths == 0))
    leading_column, name = (first, names[:1]) if names[:1] != [""] else (second, names[1:2])
    prefixes = leading_column.build_word_matrix(8).ravel()
    if name:
        is_irregular |= prefixes.view("S8") == name[0].encode()[:8]
    for prefix in _NON_DATA_PREFIXES:
        lower_case = (prefixes | np.uint64(0x20202020)) & np.uint64(256 ** len(prefix) - 1)
        is_irregular |= lower_case == np.uint64(int.from_bytes(prefix, "little"))
    indices: list[int] = np.flatnonzero(is_irregular).tolist()
    return indices


def _get_skip_reason(
    cells: list[str], names: list[str], width: int, delimiter: str | None
) -> str | None:
    nonempty = [normalize_text(cell) for cell in cells if cell.strip()]
    if names and nonempty == list(filter(None, names)):
        return "the header again"
    is_single_text = len(nonempty) == 1 and cells[0].strip() and not has_value_syntax(cells[0])
    if is_single_text and (len(cells) < width or (width > 2 and " " in nonempty[0])):
        return REMARK_REASON
    if _SUBTOTAL.fullmatch(cells[0].strip()):
        return _SUMMARY_REASON
    if is_space_aligned(delimiter) and len(cells) < width:
        return f"fewer than {width} cells, and spaces do not show which are missing"
    return None
