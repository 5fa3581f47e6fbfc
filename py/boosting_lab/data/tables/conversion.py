"""Parse and encode a column of a second file according to the training column's schema."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.schema import ColumnSchema
from boosting_lab.data.tables.cells import Cells
from boosting_lab.data.tables.column import Column, parse_column
from boosting_lab.data.tables.labels import match_labels
from boosting_lab.data.tables.numbers import SCALE_UNITS, parse_number
from boosting_lab.data.tables.style import CellStyle
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_count, format_list, quote_text

UNIT_SAMPLE_SIZE = 2_000


def parse_by_schema(name: str, cells: Cells, style: CellStyle, schema: ColumnSchema) -> Column:
    """Parse `cells` with the kind and conventions of `schema`. Invalid cells become missing.

    Args:
        name: The column's name in the second file.
        cells: Its text.
        style: The second file's own conventions, which apply where `schema` has none.
        schema: How the training column was parsed.
    """
    style = replace(
        style,
        decimal=schema.decimal or style.decimal,
        decimal_is_known=bool(schema.decimal) or style.decimal_is_known,
        day_first=style.day_first if schema.day_first is None else schema.day_first,
        unit=schema.unit or None,
        missing=style.missing.union(schema.missing),
        merge_case=False,  # `encode_column` matches each spelling to a training category
        keep_na="NA" in schema.categories,
    )
    return parse_column(name, cells, style, schema.kind)


def encode_column(column: Column, schema: ColumnSchema, notes: list[str]) -> NDArray[np.float64]:
    """Return the values of a column from `parse_by_schema` as the model encodes them.

    Returns:
        Numbers, fractional years or indices into `schema.categories`; NaN for a missing value or
        an unseen category. Shape (n_rows,). Assumptions are appended to `notes`.

    Raises:
        InputError: The column has another kind of data, or another unit.
    """
    if schema.kind == "categorical":
        return _encode_categories(column, schema.categories, notes)
    if schema.kind == "numeric":
        _check_unit(column, schema)
    _check_kind(column, schema)
    notes += [note.text for note in column.notes]
    if schema.day_first is not None and column.parsed_as.day_first == (not schema.day_first):
        first = "month" if schema.day_first else "day"
        notes.append(
            f"Column {quote_text(column.name)}: the dates have the {first} first, "
            "unlike those of the "
            "training file."
        )
    return column.values


def _check_kind(column: Column, schema: ColumnSchema) -> None:
    if len(column.present_values):
        return
    inferred = parse_column(column.name, column.cells, column.style)
    if not len(inferred.present_values):
        return
    name = quote_text(column.name)
    if inferred.kind != "categorical":
        raise InputError(f"Column {name} holds dates in one file and numbers in the other.")
    expected = "dates" if schema.kind == "date" else "numbers"
    raise InputError(f"Column {name} holds text, but the model was fitted on {expected}.")


def _check_unit(column: Column, schema: ColumnSchema) -> None:
    if not schema.unit and not column.notes:  # a unit always causes a note
        return
    name, decimal = quote_text(column.name), column.parsed_as.decimal or "."
    sample = column.cells.sample_cells(UNIT_SAMPLE_SIZE)
    units = [number[1] for cell in sample if (number := parse_number(cell, decimal))]
    conflicting = [
        unit
        for unit in units
        if unit not in ("", schema.unit) and (schema.unit or unit in SCALE_UNITS)
    ]
    if len(conflicting) > len(units) / 10:  # fewer are typing errors, and become missing
        expected = quote_text(schema.unit) if schema.unit else "numbers without a unit"
        raise InputError(
            f"Column {name} is in {quote_text(conflicting[0])}, but the model was fitted on "
            f"{expected}. Convert the column."
        )
    if (
        schema.unit == "%"
        and not any(units)
        and 0 < np.abs(column.present_values).max(initial=0) < 1
    ):
        raise InputError(
            f"Column {name} holds fractions, but the model was fitted on percentages. "
            'Write each value with "%".'
        )


def _encode_categories(
    column: Column, categories: Sequence[str], notes: list[str]
) -> NDArray[np.float64]:
    name, matches = quote_text(column.name), match_labels(column.categories, categories)
    indices: dict[str | None, int] = {label: index for index, label in enumerate(categories)}
    lookup = [indices.get(matches.get(label), np.nan) for label in column.categories]
    values = np.array([*lookup, np.nan])[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    if label := next((label for label in matches if matches[label] != label), None):
        notes.append(
            f"Column {name}: {quote_text(label)} was matched to {quote_text(matches[label])}."
        )
    if unseen := [quote_text(label) for label in column.categories if label not in matches]:
        rows = format_count(int(np.isnan(values).sum()) - column.missing, "row")
        notes.append(f"Column {name}: {format_list(unseen)} never seen; read as missing in {rows}.")
    return values
