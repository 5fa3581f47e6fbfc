"""A copy of a table without its left-out columns, for an experiment file."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.dataset import Dataset
from boosting_lab.data.tables import Table, TableSchema, read_aligned
from boosting_lab.data.tables.cells import Cells
from boosting_lab.data.tables.reader import read_in_steps
from boosting_lab.data.tables.time_series import find_time_column
from boosting_lab.errors import InputError
from boosting_lab.runs.resumable import Resumable
from boosting_lab.runs.tables import KIND_BY_CODE, ColumnChoices
from boosting_lab.settings import Settings
from boosting_lab.settings.tables import ReadOptions
from boosting_lab.utils.arrays import UInt8Array
from boosting_lab.utils.typescript import TypeScriptType

CELLS_PER_STEP = 50_000

NamedCells = tuple[str, Cells | NDArray[np.object_]]


@dataclass(frozen=True)
class RedactedTable:
    csv: UInt8Array
    options: ReadOptions
    settings: Annotated[dict[str, Any], TypeScriptType("Partial<Settings>")]  # those that differ
    test_csv: UInt8Array | None  # the copy of the second file, if the test rows come from one


def redact_table(
    table: Table, settings: Settings, options: ReadOptions, test_file: bytes | None = None
) -> Resumable[RedactedTable]:
    """Write the target and the features as CSV, and verify that they give the same data set.

    Args:
        options: The options of `read_table` with which `table` was read.
        test_file: The content of the file that `settings` takes its test rows from, if any.
    """
    choices = ColumnChoices.from_settings(table, settings)
    dataset = choices.build_dataset(table, settings, test_file)
    codes = {
        column: code
        for column, code in zip(table.columns, choices.column_codes, strict=True)
        if code.isupper() or column is choices.target
    }
    columns = list(codes)
    changes: dict[str, Any] = {
        "target": columns.index(choices.target) + 1,
        "columns": "".join(codes.values()),
    }
    features = [
        column.as_kind(KIND_BY_CODE[code.lower()])
        for column, code in codes.items()
        if column is not choices.target
    ]
    cells: list[NamedCells] = [(column.name, column.cells) for column in columns]
    test_ids = dataset.test.ids if test_file is None else dataset.test.ids[:0]
    used_ids = np.concatenate([dataset.train.ids, test_ids])
    row_order: NDArray[Any] = np.arange(len(table))

    def add_substitute(name: str, values: NDArray[Any]) -> None:
        """Add a left-out column that has `values` for the rows at `used_ids`."""
        texts = np.full(len(table), "", dtype=object)
        texts[used_ids] = values.astype(str)
        cells.append((name, texts))
        changes["columns"] += "c" if values.dtype.kind == "U" else "n"

    holdout, has_time_feature = settings["holdout"], bool(find_time_column(features))
    if choices.split_column in columns:
        changes["splitby"] = columns.index(choices.split_column) + 1
    elif choices.split_column:  # its values are withheld too: ranks or marks replace them
        if holdout == "marked":
            add_substitute("split", np.where(np.isin(used_ids, test_ids), "test", "train"))
            changes["testvalue"] = 0
        elif holdout == "last":
            add_substitute("order", np.arange(len(used_ids)))
        else:
            values = choices.get_typed_split_column(table).values[used_ids]
            add_substitute("group", np.unique(values, return_inverse=True)[1])
        changes["splitby"] = len(cells)
    if dataset.train.time_ordered and not has_time_feature and holdout != "order":
        # The time column is left out, so the order of the rows must replace it.
        row_order = used_ids
        if holdout in ("auto", "last"):
            changes["holdout"] = "last"
        else:
            add_substitute("time", np.arange(len(used_ids)))

    assert dataset.schema
    encoding = dataset.schema.encoding or "utf-8"  # kept, so that a second file is decoded alike
    content = (yield from _write_cells(cells, row_order)).encode(encoding, "replace")
    test_content = None
    if test_file is not None:
        test_table = read_aligned(test_file, dataset.schema)
        test_cells = [(column.name, test_table[column.name].cells) for column in columns]
        text = yield from _write_cells(test_cells, np.arange(len(test_table)))
        test_content = text.encode(encoding, "replace")
    for overrides in ({}, _get_explicit_formats(dataset.schema)):
        copy_options = {**options, **overrides, "header": True, "sheet": None, "encoding": encoding}
        copy = yield from read_in_steps(content, **copy_options)
        if _matches_dataset(copy, {**settings, **changes}, test_content, dataset):
            given = {key: value for key, value in copy_options.items() if value is not None}
            test_csv = None if test_content is None else np.frombuffer(test_content, np.uint8)
            return RedactedTable(np.frombuffer(content, np.uint8), given, changes, test_csv)
    raise InputError(
        "Without its left-out columns, the table would not reopen with the same figures. "
        "Include them to save it."
    )


def _get_explicit_formats(schema: TableSchema) -> dict[str, Any]:
    """Return options for what the reader may have inferred from left-out columns."""
    numeric_columns = [column for column in schema.columns if column.kind == "numeric"]
    date_orders = [column.day_first for column in schema.columns if column.day_first is not None]
    return {
        "decimal": numeric_columns[0].decimal if numeric_columns else None,
        "day_first": date_orders[0] if date_orders else None,
        "missing": sorted({code for column in schema.columns for code in column.missing}),
    }


def _write_cells(columns: Sequence[NamedCells], row_order: NDArray[Any]) -> Resumable[str]:
    """Write cells verbatim. Only the reader opens this CSV, so formulas are not escaped."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(name for name, _ in columns)
    step = max(1, CELLS_PER_STEP // len(columns))
    for start in range(0, len(row_order), step):
        rows = row_order[start : start + step]
        writer.writerows(zip(*(cells[rows].tolist() for _, cells in columns), strict=True))
        yield None
    return output.getvalue()


def _matches_dataset(
    table: Table, settings: Settings, test_file: bytes | None, expected: Dataset
) -> bool:
    try:
        actual = ColumnChoices.from_settings(table, settings).build_dataset(
            table, settings, test_file
        )
    except InputError:
        return False
    # A CSV cannot declare an order of categories, which affects only how axes are drawn.
    features = tuple(replace(feature, declared_order=()) for feature in expected.features)
    return (actual.features, actual.classes) == (features, expected.classes) and all(
        np.array_equal(rows.X, expected_rows.X, equal_nan=True)
        and np.array_equal(rows.y, expected_rows.y)
        and rows.time_ordered == expected_rows.time_ordered
        for rows, expected_rows in ((actual.train, expected.train), (actual.test, expected.test))
    )
