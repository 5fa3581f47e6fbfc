"""The arrays that `Table.x` and `Table.xy` return, which record the cells that they came from.

An estimator calls `build_schema` in `fit` and `convert_to_schema` in `predict`. A second file is
thereby parsed like the training file, although the caller read it without the model.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.schema import ColumnSchema, TableSchema
from boosting_lab.data.tables.column import Column
from boosting_lab.data.tables.conversion import encode_column
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_list, quote_text


class SourceTable(Protocol):
    """What an array requires of its `Table`, whose module imports this one."""

    @property
    def checksum(self) -> int | None: ...
    @property
    def lines(self) -> NDArray[np.intp]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, name: str) -> Column: ...
    def find_column(self, name: str) -> Column | None: ...
    def build_schema(self, features: Sequence[Column], target: Column | None) -> TableSchema: ...
    def apply_schema(self, schema: TableSchema) -> "SourceTable": ...


@dataclass(frozen=True)
class ArrayOrigin:
    """The part of a table that an array holds."""

    table: SourceTable
    names: tuple[str, ...]  # as the caller spelled them
    columns: tuple[Column, ...]
    row_indices: NDArray[np.intp] | None = None  # None for all rows

    def select_subset(self, key: Any) -> "ArrayOrigin | None":
        """Return the origin of `array[key]`, or None unless it selects whole rows or columns."""
        keys = key if isinstance(key, tuple) else (key,)
        keys = tuple(slice(None) if item is Ellipsis else item for item in keys)
        if len(keys) > 2 or any(item is None for item in keys):
            return None
        row_key, column_key = (*keys, slice(None), slice(None))[:2]
        if not isinstance(row_key, slice) and (
            np.ndim(row_key) != 1 or not isinstance(column_key, slice)
        ):
            return None
        rows = self.row_indices
        if not (isinstance(row_key, slice) and row_key == slice(None)):
            rows = (np.arange(len(self.table)) if rows is None else rows)[row_key]
        indices = np.arange(len(self.columns))[column_key].ravel().tolist()
        names = tuple(self.names[index] for index in indices)
        return ArrayOrigin(self.table, names, tuple(self.columns[i] for i in indices), rows)

    def build_values(self) -> NDArray[Any]:
        """Return the values as the table parsed them, shape (n_rows, n_columns)."""
        rows = slice(None) if self.row_indices is None else self.row_indices
        return np.column_stack(
            [_decode_categories(c.values[rows], c.parsed_as) for c in self.columns]
        )


class TableArray(np.ndarray[Any, np.dtype[Any]]):
    """An ndarray whose `origin` survives indexing and `copy`, but not arithmetic or pickling."""

    origin: ArrayOrigin | None = None

    @staticmethod
    def from_columns(
        table: SourceTable, names: tuple[str, ...], columns: tuple[Column, ...]
    ) -> "TableArray":
        """Return all rows of `columns`, shape (n_rows, n_columns)."""
        origin = ArrayOrigin(table, names, columns)
        array = origin.build_values().view(TableArray)
        array.origin = origin
        return array

    def __getitem__(self, key: Any) -> Any:
        result = super().__getitem__(key)
        if isinstance(result, TableArray) and self.origin:
            result.origin = self.origin.select_subset(key)
        return result

    def copy(self, order: Any = "C") -> "TableArray":
        result = super().copy(order)
        result.origin = self.origin
        return result

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def build_schema(self, y: Any = None) -> TableSchema | None:
        """Return how these features and the target `y` were read; None without an origin."""
        if self.origin is None:
            return None
        target = y.origin.columns[0] if isinstance(y, TableArray) and y.origin else None
        return self.origin.table.build_schema(self.origin.columns, target)

    def convert_to_schema(self, schema: TableSchema) -> NDArray[Any]:
        """Return a plain array of the same cells, parsed according to `schema`.

        A 1-dimensional array is the target. A 2-dimensional array gives the features, matched by
        name, with shape (n_rows, n_features). If it holds a whole table, the result also has the
        rows that `read_table` skipped. Values that the caller overwrote are preserved.
        """
        values, origin = np.asarray(self), self.origin
        expected = schema.features if self.ndim == 2 else schema.columns[len(schema.features) :]
        if origin is None or not expected:
            return values
        if self.ndim == 2:
            indices = _match_features(origin.names, expected)
            values, origin = (
                values[:, indices],
                origin.select_subset((slice(None), indices)) or origin,
            )
        elif origin.columns[0] is not origin.table.find_column(expected[0].name):
            return values
        is_training_file = schema.checksum is not None and schema.checksum == origin.table.checksum
        if is_training_file and tuple(c.build_schema() for c in origin.columns) == expected:
            return values
        if self.ndim == 2:
            return _reparse_columns(values, origin, schema, expected)
        target = _reparse_columns(values[:, None], origin, schema, expected)[:, 0]
        # An unseen class remains a label, so that it counts as an error in a score.
        return np.where(target != target, values, target) if len(target) == len(values) else target


def convert_columns(
    table: SourceTable, schema: TableSchema, expected: Sequence[ColumnSchema]
) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Parse the `expected` columns of `table` by `schema`, and warn if values become missing.

    Returns:
        The values, shape (n_rows, n_columns), and the line number of each row, shape (n_rows,).
    """
    aligned, columns = table.apply_schema(schema), []
    for column_schema in expected:
        column, notes = aligned[column_schema.name], list[str]()
        values = encode_column(column, column_schema, notes)
        has_unseen = np.count_nonzero(np.isnan(values)) > column.missing
        if notes and (has_unseen or any(note.line for note in column.notes)):
            warnings.warn(" ".join(notes), stacklevel=3)
        columns.append(_decode_categories(values, column_schema))
    return np.column_stack(columns), aligned.lines


def warn_if_rows_differ(table: SourceTable, lines: NDArray[np.intp]) -> None:
    """Warn if the `lines` from `convert_columns` include rows that `table` skipped."""
    if len(lines) != len(table):
        warnings.warn(
            f"The result has one row for each of the file's {len(lines):,} records, although "
            f"the table has {len(table):,} rows.",
            stacklevel=3,
        )


def _reparse_columns(
    values: NDArray[Any], origin: ArrayOrigin, schema: TableSchema, expected: Sequence[ColumnSchema]
) -> NDArray[Any]:
    original = origin.build_values()
    is_overwritten = (values != original) & ((values == values) | (original == original))
    converted, lines = convert_columns(origin.table, schema, expected)
    if origin.row_indices is None and not is_overwritten.any():
        warn_if_rows_differ(origin.table, lines)
        return converted
    rows = slice(None) if origin.row_indices is None else origin.row_indices
    selected_lines = origin.table.lines[rows]
    indices = np.searchsorted(lines, selected_lines).clip(max=len(lines) - 1)
    converted = converted[indices]
    converted[lines[indices] != selected_lines] = np.nan
    return np.where(is_overwritten, values, converted) if is_overwritten.any() else converted


def _match_features(names: Sequence[str], features: Sequence[ColumnSchema]) -> list[int]:
    indices = {name.strip().casefold(): index for index, name in enumerate(names)}
    indices |= {name: index for index, name in enumerate(names)}
    keys = [f.name if f.name in indices else f.name.casefold() for f in features]
    if absent := [
        quote_text(f.name) for f, key in zip(features, keys, strict=True) if key not in indices
    ]:
        raise InputError(f"X lacks columns that the model needs: {format_list(absent)}.")
    return [indices[key] for key in keys]


def _decode_categories(values: NDArray[np.float64], schema: ColumnSchema) -> NDArray[Any]:
    """Replace category indices with their labels."""
    if schema.kind != "categorical":
        return values
    labels = np.array([*schema.categories, np.nan], dtype=object)
    return labels[np.nan_to_num(values, nan=-1).astype(np.intp)]
