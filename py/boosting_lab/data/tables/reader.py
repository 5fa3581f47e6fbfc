"""Read a file as a Table: by inference (`read_table`), or by a model's schema (`read_aligned`)."""

import io
import zlib
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from boosting_lab.data.schema import TableSchema
from boosting_lab.data.tables import inference, missing_codes, numbers
from boosting_lab.data.tables.column import Column, parse_column
from boosting_lab.data.tables.conversion import parse_by_schema
from boosting_lab.data.tables.grid import Grid
from boosting_lab.data.tables.loading import Source, load_grid, read_source
from boosting_lab.data.tables.missing_codes import MissingCodes
from boosting_lab.data.tables.notes import Note
from boosting_lab.data.tables.style import CellStyle
from boosting_lab.data.tables.table import Table, find_name
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_count, quote_text
from boosting_lab.utils.scheduling import run_to_completion


def read_table(
    source: Source,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: MissingCodes = (),
    sheet: str | None = None,
    encoding: str | None = None,
    merge_case: bool = True,
    keep_na: bool | None = None,
    detect_missing: bool = True,
    detect_formats: bool = True,
    detect_structure: bool = True,
    allow_damaged: bool = False,
) -> Table:
    """Read a delimited text file or a workbook. `Table.notes` reports each assumption.

    An option that is None is inferred from the file.

    Args:
        source: A path, bytes or an open file.
        header: Whether the first row holds the column names.
        decimal: The decimal mark, "." or ",", for columns that do not prove their own.
        day_first: Whether 01/02/2024 is 1 February, for columns that do not prove their order.
        missing: More codes for a missing value: a list, or one string such as "-200, -999".
        sheet: The sheet of a workbook.
        encoding: The encoding of a text file. None detects Unicode, Western, Simplified Chinese and
            Korean text; "any" also considers Cyrillic, Japanese and others, and errs more often.
        merge_case: Whether words that differ only in letter case are one category.
        keep_na: Whether "NA" in a categorical column is a category instead of a missing value.
        detect_missing: Whether null markers (<null>) and outlying codes (-999) are missing values.
        detect_formats: Whether to recognize formats from a column's pattern: 1.395 beside 900,
            monthly dates, "$-", lists of options, and codes that resemble numbers.
        detect_structure: Whether to apply what a file declares besides its cells (a `sep=` line,
            ARFF and Orange headers; merged, hidden, percent and duration cells and escapes),
            and to recognize decimal commas when choosing the delimiter.
        allow_damaged: Whether to read a damaged file instead of refusing it: invalid UTF-8 bytes
            are replaced, overlong rows skipped, and formulas with no saved value are missing.

    Raises:
        InputError: The file cannot be read as a table, or exceeds a limit.
    """
    content = read_source(source)
    options: dict[str, Any] = {
        "decimal": decimal,
        "day_first": day_first,
        "missing": missing_codes.parse_missing_codes(missing),
        "sheet": sheet,
        "encoding": encoding,
        "detect_structure": detect_structure,
        "allow_damaged": allow_damaged,
    }
    steps = read_in_steps(
        _open_content(content),
        header=header,
        merge_case=merge_case,
        keep_na=keep_na,
        detect_missing=detect_missing,
        detect_formats=detect_formats,
        **options,
    )
    # Retain the content: a model that predicts this table reads it again by its own schema.
    data = content if isinstance(content, bytes) else content.encode(errors="replace")
    reread = partial(_reread_content, content, **options)
    checksum = zlib.crc32(repr(sheet).encode(), zlib.crc32(data))
    return replace(run_to_completion(steps), checksum=checksum, reread=reread)


def read_in_steps(
    source: Source,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: MissingCodes = (),
    sheet: str | None = None,
    encoding: str | None = None,
    merge_case: bool = True,
    keep_na: bool | None = None,
    detect_missing: bool = True,
    detect_formats: bool = True,
    detect_structure: bool = True,
    allow_damaged: bool = False,
) -> Generator[None, None, Table]:
    """`read_table` as a cancellable generator. It does not retain the file's content."""
    if decimal not in (None, ".", ","):
        raise InputError(f'The decimal mark is "." or ",", not {quote_text(str(decimal))}.')
    loading = load_grid(
        source,
        header=header,
        sheet=sheet,
        encoding=encoding,
        detect_structure=detect_structure,
        allow_damaged=allow_damaged,
    )
    del source  # WebAssembly memory never shrinks, so release the bytes as early as possible
    grid = yield from loading

    codes = missing_codes.parse_missing_codes(missing)
    style = CellStyle(
        grid.lines,
        *((decimal, True) if decimal else _infer_decimal_mark(grid)),
        day_first=day_first,
        missing=codes | missing_codes.NULL_MARKERS if detect_missing else codes,
        merge_case=merge_case,
        keep_na=keep_na,
        detect_formats=detect_formats,
    )
    notes = list(grid.notes)
    names = _assign_names(grid, notes)
    columns = []
    for index, name in names.items():
        column_style, declared_kind = style, grid.declarations[index].kind
        if declared_kind:
            column_style = replace(style, merge_case=False)
        elif detect_formats and not decimal:
            column_style = _infer_column_style(grid, index, style)
        columns.append(parse_column(name, grid.columns[index], column_style, declared_kind))
        yield
    columns, code_notes = _share_date_order(columns), list[Note]()
    if detect_missing:
        columns, code_notes = missing_codes.mask_sentinels(columns)
    columns = [
        replace(
            column,
            left_out=_find_exclusion_reason(grid, index, column),
            declared_order=grid.declarations[index].categories,
        )
        for index, column in zip(names, columns, strict=True)
    ]
    target = _select_target(grid, dict(zip(names, columns, strict=True)))

    # Notes that may need action come first, because the page collapses a long list.
    urgent_notes = [*target.notes, *code_notes, *missing_codes.report_suspected_codes(columns)]
    urgent_notes += filter(None, [inference.report_summary_row(columns)])
    notes += [note for column in columns if column is not target for note in column.notes]
    return _build_table(grid, columns, target, [*urgent_notes, *notes])


def read_aligned(source: Source, schema: TableSchema, sheet: str | None = None) -> Table:
    """Read a file to predict, with the conventions of the training file and one row per record.

    Args:
        source: A path, bytes or an open file.
        schema: How the training file was read.
        sheet: The sheet of a workbook; None to select one.
    """
    return run_to_completion(read_aligned_in_steps(source, schema, sheet))


def read_aligned_in_steps(
    source: Source,
    schema: TableSchema,
    sheet: str | None = None,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: MissingCodes = (),
    detect_structure: bool = True,
    allow_damaged: bool = False,
) -> Generator[None, None, Table]:
    """`read_aligned` as a cancellable generator. Options of `read_table` override `schema`."""
    loading = load_grid(
        source,
        header=None if schema.has_header else False,
        sheet=sheet,
        encoding=encoding,
        expected_names=schema.names if schema.has_header else [],
        expected_encoding=schema.encoding,
        detect_structure=detect_structure,
        allow_damaged=allow_damaged,
    )
    del source
    grid = yield from loading
    notes = list(grid.notes)
    names = _assign_names(grid, notes, keep_empty=not schema.has_header)
    _check_column_count(grid, schema)
    expected = {find_name(column.name, list(names.values())): column for column in schema.columns}
    codes = missing_codes.parse_missing_codes(missing)
    file_style = CellStyle(grid.lines, *_infer_decimal_mark(grid), missing=codes)
    columns = []
    for position, (index, name) in enumerate(names.items()):
        style = _infer_column_style(grid, index, file_style)
        if column := expected.get(position):
            order = column.day_first if day_first is None else day_first
            column = replace(column, decimal=decimal or column.decimal, day_first=order)
            columns.append(parse_by_schema(name, grid.columns[index], style, column))
        else:
            columns.append(parse_column(name, grid.columns[index], style))
        yield
    table = _build_table(grid, columns, inference.infer_target(columns), notes)
    return replace(table, aligned_to=schema)


def _build_table(
    grid: Grid, columns: Sequence[Column], target: Column, notes: Sequence[Note]
) -> Table:
    return Table(
        columns=_ensure_feature(columns, target),
        notes=tuple(notes),
        duplicates=inference.count_duplicates(columns),
        target=target.name,
        task=inference.infer_task(target),
        has_header=grid.has_header,
        sheets=grid.sheets,
        encoding=grid.encoding,
    )


def _open_content(content: bytes | str) -> Source:
    return content if isinstance(content, bytes) else io.StringIO(content)


def _reread_content(content: bytes | str, schema: TableSchema, **options: Any) -> Table:
    return run_to_completion(read_aligned_in_steps(_open_content(content), schema, **options))


def _check_column_count(grid: Grid, schema: TableSchema) -> None:
    """Without a header, columns match by position, so only a final target can be omitted."""
    if schema.has_header:
        return
    is_target_last = schema.target is not None and schema.names[-1:] == (schema.target.name,)
    column_count = len(grid.columns)
    while column_count > len(schema.names) and not grid.columns[column_count - 1].lengths.any():
        column_count -= 1
    if not len(schema.names) - is_target_last <= column_count <= len(schema.names):
        raise InputError(
            f"The file has {format_count(column_count, 'column')}, but the training file has "
            f"{len(schema.names)} and no header, so columns are matched by position."
        )


def _infer_decimal_mark(grid: Grid) -> tuple[str, bool]:
    """Return the file's decimal mark, and whether it is more than a guess from the delimiter."""
    step = len(grid.lines) * len(grid.columns) // 1_500 + 1
    sample = {cell for column in grid.columns for cell in column[::step].tolist()}
    if proven_mark := numbers.infer_decimal_mark(sample):
        return proven_mark, True
    has_comma = any("," in cell for cell in sample)
    mark = "," if grid.delimiter == ";" and has_comma else "."
    return mark, grid.delimiter == "," and not has_comma


def _assign_names(grid: Grid, notes: list[Note], keep_empty: bool = False) -> dict[int, str]:
    """Map each column's index to a unique name. Omit columns without a name and without values."""
    names: dict[str, int] = {}
    for index, (header_name, cells) in enumerate(zip(grid.names, grid.columns, strict=True)):
        if not (header_name or keep_empty or cells.lengths.any()):
            continue
        name = base_name = header_name or f"column {index + 1}"
        suffix = 1
        while name in names or (suffix > 1 and name in grid.names):
            suffix += 1
            name = f"{base_name} ({suffix})"
        if suffix > 1:
            notes.append(
                Note(f"Column {index + 1} repeats a name, and is called {quote_text(name)}.")
            )
        names[name] = index
    if not names:
        raise InputError("The file is empty.")
    return {index: name for name, index in names.items()}


def _infer_column_style(grid: Grid, index: int, file_style: CellStyle) -> CellStyle:
    is_text_file = grid.delimiter is not None  # a workbook stores numbers without separators
    if is_text_file and numbers.has_thousands_points(grid.columns[index].sample_cells(100)):
        return replace(file_style, decimal=",", decimal_is_known=False)
    return file_style


def _find_exclusion_reason(grid: Grid, index: int, column: Column) -> str | None:
    declaration = grid.declarations[index]
    if declaration.left_out or declaration.is_target:
        return declaration.left_out
    is_unnamed_first = index == 0 and not grid.names[0]
    if reason := inference.find_exclusion_reason(column, is_unnamed_first and grid.has_header):
        return reason
    may_be_ids = is_unnamed_first and column.style.detect_formats and len(grid.columns) > 2
    return inference.IDENTIFIERS if may_be_ids and inference.has_ascending_ids(column) else None


def _select_target(grid: Grid, columns: dict[int, Column]) -> Column:
    declared = [column for index, column in columns.items() if grid.declarations[index].is_target]
    if declared:
        return declared[0]
    visible = [column for index, column in columns.items() if not grid.declarations[index].left_out]
    return inference.infer_target(visible or list(columns.values()))


def _share_date_order(columns: list[Column]) -> list[Column]:
    """Apply the order that one column proves (12/31/2024) to the ambiguous ones (01/02/2024)."""
    orders = {column.style.day_first for column in columns} - {None}
    if len(orders) != 1:
        return columns
    (day_first,) = orders
    return [
        parse_column(column.name, column.cells, replace(column.style, day_first=day_first), "date")
        if column.kind == "date" and column.style.day_first is None and column.notes
        else column
        for column in columns
    ]


def _ensure_feature(columns: Sequence[Column], target: Column) -> tuple[Column, ...]:
    """In a table of x = 1, 2, 3, ... and y, keep x: it is the only feature, not a row number."""
    if any(not column.left_out for column in columns if column is not target):
        return tuple(columns)
    return tuple(
        replace(column, left_out=None) if column.left_out == inference.ROW_NUMBERS else column
        for column in columns
    )
