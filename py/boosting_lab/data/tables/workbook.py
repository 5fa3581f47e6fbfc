"""Read one sheet of an .xlsx workbook. Each cell becomes the text that it would be in CSV."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from boosting_lab.data.tables import layout, limits
from boosting_lab.data.tables.cells import Record, RecordBuffer
from boosting_lab.data.tables.grid import Grid, GridOptions
from boosting_lab.data.tables.header import SAMPLE_SIZE, count_expected_names
from boosting_lab.data.tables.notes import Note, format_line_numbers
from boosting_lab.data.tables.sheet_metadata import SheetMetadata, WorkbookArchive
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_count, format_list, quote_text

MAX_UNCOMPRESSED_BYTES = 8 * limits.MAX_BYTES
ROWS_PER_STEP = 500
UNCACHED_FORMULA = "#UNCACHED!"  # the text of a formula cell that has no saved value


def load_workbook_grid(
    data: bytes, sheet: str | None, options: GridOptions
) -> Generator[None, None, Grid]:
    """`load_grid` for the content of an .xlsx file."""
    notes: list[Note] = []
    try:
        archive, book = _open_workbook(data)
        sheets = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheet = _select_sheet(archive, book, sheets, sheet, notes)
        metadata = SheetMetadata()
        for metadata in archive.scan_sheet(sheet):
            _check_size(metadata)
            yield
        if not options.detect_structure:
            metadata = replace(metadata, percent_cells=defaultdict(list), hidden_columns=[])
        if options.allow_damaged:  # a formula with no saved value is then an empty cell
            metadata = replace(metadata, formula_cells=defaultdict(list))
        records: list[Record] = []
        for record in _iterate_records(book, sheet, metadata, options.detect_structure, notes):
            records.append(record)
            if len(records) % ROWS_PER_STEP == 0:
                yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile, expat and calamine each raise several exception types
        raise InputError(
            "The file is a damaged workbook, or an archive that is not .xlsx. Save it as CSV."
        ) from error

    cells = RecordBuffer.from_records(_pad_records(records, options.keeps_all_rows))
    del records
    table_layout = layout.detect_layout(cells, None, options, notes)
    grid = layout.build_grid(cells, table_layout, None, options, notes)
    grid = _declare_hidden_cells(grid, metadata, notes)
    if metadata.formula_cells:
        _check_formulas(grid, options.expected_names)
    return replace(grid, notes=tuple(notes), sheet=sheet, sheets=tuple(sheets))


def _open_workbook(data: bytes) -> tuple[WorkbookArchive, CalamineWorkbook]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNCOMPRESSED_BYTES:
        raise InputError(f"The workbook unpacks to over {MAX_UNCOMPRESSED_BYTES // 10**6} MB.")
    return WorkbookArchive(archive), CalamineWorkbook.from_filelike(io.BytesIO(data))


def _select_sheet(
    archive: WorkbookArchive,
    book: CalamineWorkbook,
    sheets: list[str],
    requested: str | None,
    notes: list[Note],
) -> str:
    """Return `requested`, or else the first visible sheet that starts with a table."""
    if requested is not None:
        if requested not in sheets:
            known = format_list([quote_text(name) for name in sheets])
            raise InputError(f"The workbook has no sheet {quote_text(requested)}. It has {known}.")
        return requested
    visible = {s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible}

    def score_sheet(name: str) -> tuple[bool, int]:
        """Count the leading rows with several values. Cover sheets and summaries have few."""
        row_count = 0
        for metadata in archive.scan_sheet(name):
            row_count = sum(count > 1 for count in metadata.value_counts.values())
            if len(metadata.value_counts) >= SAMPLE_SIZE:
                break
        return name in visible and row_count > 1, min(row_count, SAMPLE_SIZE // 2)

    selected = max(sheets, key=score_sheet)
    if others := [quote_text(name) for name in sheets if name != selected]:
        notes.append(Note(f"Read the sheet {quote_text(selected)}, and not {format_list(others)}."))
    return selected


def _check_size(metadata: SheetMetadata) -> None:
    """Enforce the limits before calamine allocates the bounding rectangle of all values."""
    limits.check_shape(len(metadata.value_counts) - SAMPLE_SIZE, 1)
    header_margin = SAMPLE_SIZE * metadata.column_count
    if metadata.value_counts.total() - header_margin > limits.MAX_WORKBOOK_CELLS:
        limit = limits.MAX_WORKBOOK_CELLS
        raise InputError(f"The sheet has over {limit:,} cells. Save it as CSV to open it.")
    last_row = max(metadata.value_counts, default=0)
    if last_row * metadata.column_count > limits.MAX_CELLS:
        raise InputError(
            f"The sheet has values as far as row {last_row:,} and column {metadata.column_count:,},"
            f" a range over the limit of {limits.MAX_CELLS:,} cells. Delete the stray values."
        )


def _iterate_records(
    book: CalamineWorkbook,
    name: str,
    metadata: SheetMetadata,
    detect_structure: bool,
    notes: list[Note],
) -> Iterator[Record]:
    """Yield the non-empty rows, without trailing empty cells."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A merged range stores its value in the top left cell only. Fill down, but not across,
    # which would make a merged title look like a header.
    filled_lines: set[int] = set()
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if detect_structure else ():
        for index in range(top + 1, min(bottom + 1, len(rows))):
            if left < len(rows[top]) and rows[top][left] != "":
                rows[index][left] = rows[top][left]
                filled_lines.add(index + 1)
    if lines := sorted(filled_lines):
        notes.append(
            Note(f"Merged cells were copied down to {format_line_numbers(lines)}.", lines[0])
        )

    for line, values in enumerate(rows, start=1):
        cells = list(map(_format_cell if detect_structure else _format_raw_cell, values))
        for column in metadata.percent_cells.get(line, ()):
            if column < len(values) and isinstance(value := values[column], float):
                cells[column] = _format_cell(float(f"{100 * value:.15g}")) + "%"
        for column in metadata.formula_cells.get(line, ()):
            cells += [""] * (column + 1 - len(cells))
            if column >= len(values) or values[column] == "":
                cells[column] = UNCACHED_FORMULA
        values.clear()  # release each row once it is converted
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A trailing zero prevents 1.234 from being parsed with a thousands separator.
        return f"{text}0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, CellError):
        return value.value
    return str(value).replace("\0", "").strip()


def _format_raw_cell(value: object) -> str:
    """`_format_cell`, but a carriage return stays escaped and a duration has days in words."""
    if isinstance(value, str):
        return _format_cell(value.replace("\r", "_x000D_"))
    return str(value) if isinstance(value, timedelta) else _format_cell(value)


def _pad_records(records: list[Record], keep_empty: bool) -> Iterator[Record]:
    """Pad `records` to the width of the first ones. With `keep_empty`, restore empty rows."""
    width = max((len(cells) for _, cells in records[:SAMPLE_SIZE]), default=0)
    previous_line = 0
    for line, cells in records:
        if keep_empty:  # from_records drops a record without any character
            yield from ((empty, [" "] * width) for empty in range(previous_line + 1, line))
        yield line, cells + [""] * (width - len(cells))
        previous_line = line


def _declare_hidden_cells(grid: Grid, metadata: SheetMetadata, notes: list[Note]) -> Grid:
    """Leave out hidden columns. Keep hidden rows, which usually come from a temporary filter."""
    if lines := sorted(set(metadata.hidden_rows).intersection(grid.lines.tolist())):
        hidden_count = format_count(len(lines), "hidden row")
        notes.append(
            Note(f"Used {hidden_count} like any other: {format_line_numbers(lines)}.", lines[0])
        )
    declarations = [
        replace(declaration, left_out="hidden")
        if any(index in columns for columns in metadata.hidden_columns)
        else declaration
        for index, declaration in enumerate(grid.declarations)
    ]
    return replace(grid, declarations=declarations)


def _check_formulas(grid: Grid, expected_names: Sequence[str] | None) -> None:
    """Raise InputError if a column that is in use has formulas without saved values."""
    for index, name in enumerate(grid.names):
        is_used = not grid.declarations[index].left_out
        if expected_names:
            is_used = count_expected_names([name], expected_names) > 0
        if is_used and UNCACHED_FORMULA in grid.columns[index].tolist():
            raise InputError(
                f"Column {quote_text(name) if name else index + 1} has formulas "
                "with no saved values. Open the workbook in a spreadsheet program "
                "and save it again."
            )
