"""Locate the table among a file's records: its header, its width and its rows."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from boosting_lab.data.tables import limits, orange, row_filter
from boosting_lab.data.tables.cells import RecordBuffer
from boosting_lab.data.tables.grid import ColumnDeclaration, Grid, GridOptions
from boosting_lab.data.tables.header import SAMPLE_SIZE, Row, find_expected_header, find_header
from boosting_lab.data.tables.normalization import normalize_text
from boosting_lab.data.tables.notes import Note, format_line_numbers
from boosting_lab.errors import InputError


@dataclass(frozen=True)
class Layout:
    names: list[str]  # empty if the table has no header
    width: int
    first_line: int  # the line number at which the data starts
    declarations: list[ColumnDeclaration] = field(default_factory=list)


def detect_layout(
    sheet: RecordBuffer,
    delimiter: str | None,
    options: GridOptions,
    notes: list[Note],
) -> Layout:
    """Detect the layout from the first records."""
    header, expected_names = options.header, options.expected_names
    records = map(sheet.get_record, range(len(sheet)))
    sample = list(islice((r for r in records if not row_filter.is_blank(r[1])), SAMPLE_SIZE))
    if not sample:
        raise InputError("The file is empty.")
    width_counts = Counter(len(cells) for _, cells in sample if len(cells) > 1)
    width = max(width_counts, key=lambda width: (width_counts[width], width), default=1)
    limits.check_shape(0, width)

    rows = [[normalize_text(cell) for cell in cells] for _, cells in sample]
    header_index, data_start = _locate_header(rows, width, options)
    declarations: list[ColumnDeclaration] = []
    may_be_orange = options.detect_structure and delimiter == "\t" and header is not False
    if may_be_orange and (parsed := orange.parse_header(sample)):
        header_index, (data_start, declarations) = 0, parsed
    elif skipped := [r for index, r in enumerate(sample[:data_start]) if index != header_index]:
        notes.append(row_filter.describe_skipped(skipped, row_filter.REMARK_REASON))

    first_line = sample[data_start - 1][0] + 1 if data_start else 1
    if header_index is None:
        line = sample[data_start][0]
        notes.append(Note(f"No header was found: line {line} is the first row of data.", line))
        return Layout([], width, line)
    names, data_rows = rows[header_index], rows[data_start:]
    # If rows also occur at the header's width, the longer ones are malformed, however many.
    matching_count = sum(len(row) == len(names) for row in data_rows)
    has_matching_rows = matching_count > (1 if expected_names is None else 0)
    if len(names) < _count_used_columns(data_rows, width):
        if has_matching_rows and not row_filter.is_space_aligned(delimiter):
            width = len(names)
        else:
            names = _extend_short_header(names, data_rows, width, notes)
    return Layout(names, max(width, len(names)), first_line, declarations)


def build_grid(
    sheet: RecordBuffer,
    layout: Layout,
    delimiter: str | None,
    options: GridOptions,
    notes: list[Note],
) -> Grid:
    """Extract the rows and columns that `layout` describes."""
    names, width = layout.names, layout.width
    body = sheet[sheet.lines >= layout.first_line]
    limits.check_shape(
        int(np.count_nonzero(body.get_column(width // 2).lengths)) - SAMPLE_SIZE, width
    )
    if options.keeps_all_rows:
        body = _keep_all_rows(body, width, delimiter, notes)
    else:
        body = body[
            row_filter.select_data_rows(body, names, width, delimiter, options.allow_damaged, notes)
        ]
    limits.check_shape(len(body), width)
    if not len(body):
        raise InputError("The file has a header but no rows of data.")
    named_width = max((index + 1 for index, name in enumerate(names) if name), default=width)
    if lines := body.lines[(body.widths > 0) & (body.widths < named_width)].tolist():
        text = f"Fewer than {named_width} cells on {format_line_numbers(lines)}"
        notes.append(Note(f"{text}: the last were read as missing.", lines[0]))
    return Grid(
        names=(names + [""] * width)[:width],
        columns=body.get_columns(width),
        declarations=(layout.declarations + [ColumnDeclaration()] * width)[:width],
        lines=body.lines,
        has_header=bool(names),
        delimiter=delimiter,
    )


def _locate_header(rows: list[Row], width: int, options: GridOptions) -> tuple[int | None, int]:
    """Return the index in `rows` of the header (None if there is none) and of the first data."""
    header, expected_names = options.header, options.expected_names
    if expected_names is not None:
        if header is False:  # only single-cell titles can precede the data
            return None, next(i for i, row in enumerate(rows) if len(row) >= min(2, width))
        if (index := find_expected_header(rows, expected_names)) is not None:
            return index, index + 1
    header_index, data_start = find_header(
        rows, _count_used_columns(rows, width), options.detect_structure
    )
    if header is False and header_index is not None:
        return None, header_index
    if header and header_index is None:
        return data_start, data_start + 1
    return header_index, data_start


def _count_used_columns(rows: list[Row], width: int) -> int:
    """Return `width` without the trailing columns that are empty in all `rows`."""
    used = (index + 1 for row in rows for index, cell in enumerate(row[:width]) if cell)
    return max(used, default=1)


def _extend_short_header(names: Row, data_rows: list[Row], width: int, notes: list[Note]) -> Row:
    """Align a header that has fewer names than `data_rows` have columns."""
    column_count = _count_used_columns(data_rows, width)
    has_row_labels = len({row[0] for row in data_rows}) == len(data_rows) > 1
    if len(names) == column_count - 1 and has_row_labels:  # R and pandas do not name row labels
        notes.append(Note("The header is one name short, so the first column has no name."))
        return ["", *names]
    counts = f"The header has {len(names)} names for {column_count} columns"
    notes.append(Note(f"{counts}: they were assigned to the first {len(names)}."))
    return names


def _keep_all_rows(
    body: RecordBuffer, width: int, delimiter: str | None, notes: list[Note]
) -> RecordBuffer:
    """Drop only trailing blank lines and Markdown syntax. Empty the rows that are misaligned."""
    is_row = np.ones(len(body), bool)
    for index in reversed(range(len(body))):
        if body.widths[index] > 1 or not row_filter.is_blank(body.get_record(index)[1]):
            break
        is_row[index] = False
    if delimiter == "|" and len(body):  # the rule under the header of a Markdown table
        _, cells = body.get_record(0)
        is_row[0] &= not (row_filter.is_blank(cells) and "-" in "".join(cells))
    body = body[is_row]

    widths = body.widths.copy()
    lines: list[int] = []
    for index in np.flatnonzero(widths != width).tolist():
        line, cells = body.get_record(index)
        is_short = row_filter.is_space_aligned(delimiter) and len(cells) < width
        if is_short or row_filter.is_overlong(cells, width):
            widths[index] = 0
            lines.append(line)
    if lines:
        text = f"The cells on {format_line_numbers(lines)} do not match the {width} columns"
        notes.append(Note(f"{text}, so all of them were read as missing.", lines[0]))
    return replace(body, widths=widths)
