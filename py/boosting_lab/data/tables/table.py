"""A parsed table, and its conversion to arrays for an estimator."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.schema import TableSchema
from boosting_lab.data.tables.column import Column
from boosting_lab.data.tables.conversion import parse_by_schema
from boosting_lab.data.tables.inference import Task, infer_task
from boosting_lab.data.tables.notes import Note, format_line_numbers
from boosting_lab.data.tables.table_array import TableArray, convert_columns, warn_if_rows_differ
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_count, format_list, quote_text


@dataclass(frozen=True, eq=False)
class Table:
    """The result of `read_table`.

    Attributes:
        columns: The typed columns, in file order.
        notes: What was skipped, retyped or assumed.
        duplicates: The number of rows that equal an earlier row, ignoring identifiers.
        target: The name of the default target.
        task: The default task for that target.
        sheets: The names of all sheets of a workbook.
        encoding: The encoding of a text file.
        checksum: The CRC-32 of the file and the sheet option, if its content was retained.
        reread: Reads the retained content again according to a schema.
        aligned_to: The schema that the table was read by, if any.
    """

    columns: tuple[Column, ...]
    notes: tuple[Note, ...]
    duplicates: int
    target: str
    task: Task
    has_header: bool = True
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    checksum: int | None = field(default=None, repr=False)
    reread: "Callable[[TableSchema], Table] | None" = field(default=None, repr=False)
    aligned_to: TableSchema | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def shape(self) -> tuple[int, int]:
        """(n_rows, n_columns)."""
        return len(self), len(self.columns)

    @property
    def names(self) -> list[str]:
        """The column names."""
        return [column.name for column in self.columns]

    @property
    def lines(self) -> NDArray[np.intp]:
        """The line number of each row in the file, shape (n_rows,)."""
        return self.columns[0].style.lines

    @property
    def day_first(self) -> bool | None:
        """Whether dates have the day before the month, if that is given or proven."""
        orders = (column.style.day_first for column in self.columns)
        return next((order for order in orders if order is not None), None)

    def __getitem__(self, name: str) -> Column:
        if not isinstance(name, str):  # numpy indexes by integer when it converts a table
            raise InputError("Columns are looked up by name. For X and y, use table.xy().")
        if column := self.find_column(name):
            return column
        names = format_list([quote_text(name) for name in self.names], most=12)
        raise InputError(f"The table has no column {quote_text(name)}. It has {names}.")

    def find_column(self, name: str) -> Column | None:
        """Return the column called `name`, or the only one that differs just in letter case."""
        index = find_name(name, self.names)
        return None if index is None else self.columns[index]

    def infer_task(self, target: str) -> Task:
        """Return the default task if the column `target` is predicted."""
        return self.task if target == self.target else infer_task(self[target])

    def default_features(self, target: str | None = None) -> list[str]:
        """Return the names of all columns except `target` and those that are left out."""
        target_column = self[target or self.target]
        return [c.name for c in self.columns if c is not target_column and not c.left_out]

    def x(self, features: Sequence[str]) -> NDArray[Any]:
        """Return the named columns for an estimator, shape (n_rows, n_features).

        Categories are strings, and missing values are NaN. An estimator that was fitted on another
        table's `xy` parses these cells again as that table was parsed.
        """
        if not features:
            raise InputError("There is no column to predict from: features is empty.")
        columns = [self._find_misdecoded(name) or self[name] for name in features]
        return TableArray.from_columns(self, tuple(features), tuple(columns))

    def xy(
        self, target: str | None = None, features: Sequence[str] | None = None
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return X, shape (n_rows, n_features), and y, shape (n_rows,), for an estimator.

        Rows with a missing target are excluded, with a warning.

        Args:
            target: The column to predict; by default `self.target`.
            features: The columns of X; by default `default_features(target)`.
        """
        target_column = self[target or self.target]
        X = self.x(self.default_features(target_column.name) if features is None else features)
        y = self.x([target_column.name])[:, 0]
        if target_column.missing:
            warnings.warn(format_missing_target_note(target_column), stacklevel=2)
        has_target = ~np.isnan(target_column.values)
        return X[has_target], y[has_target]

    def build_schema(self, features: Sequence[Column], target: Column | None = None) -> TableSchema:
        """Return how these columns were read. Pass them after any change of kind."""
        return TableSchema(
            features=tuple(column.build_schema() for column in features),
            target=target.build_schema() if target else None,
            names=tuple(self.names),
            has_header=self.has_header,
            encoding=self.encoding,
            checksum=self.checksum,
        )

    def apply_schema(self, schema: TableSchema) -> "Table":
        """Return the table as `schema` reads it, which can restore rows that were skipped.

        Raises:
            InputError: A feature of `schema` is absent.
        """
        table = self
        if self.reread and (self.checksum != schema.checksum or schema.checksum is None):
            table = self.reread(schema)
        elif self.aligned_to != schema:
            expected = {self.find_column(column.name): column for column in schema.columns}
            columns = tuple(
                parse_by_schema(c.name, c.cells, c.style, expected[c]) if c in expected else c
                for c in self.columns
            )
            table = replace(self, columns=columns, reread=None, aligned_to=schema)
        if absent := [quote_text(f.name) for f in schema.features if not table.find_column(f.name)]:
            hint = "" if table.has_header else " It has no header; add one with the same names."
            message = f"The file lacks columns that the model needs: {format_list(absent)}.{hint}"
            raise InputError(message)
        return table

    def convert_to_schema(self, schema: TableSchema) -> NDArray[Any]:
        """Return the features of `schema` as a plain array, shape (n_rows, n_features).

        An estimator calls this to predict a table. Values that become missing cause a warning.
        """
        values, lines = convert_columns(self, schema, schema.features)
        warn_if_rows_differ(self, lines)
        return values

    def _find_misdecoded(self, name: str) -> Column | None:
        """Match `name` by its ASCII characters, since a short file's code page is often guessed
        wrongly. The estimator then decodes the file again with the training file's encoding."""
        if self.find_column(name) or (self.encoding or "utf").lower().startswith("utf"):
            return None
        pattern = re.sub(r"[^\x00-\x7f]+", r"[^\\x00-\\x7f]+", re.escape(name))
        matches = [column for column in self.columns if re.fullmatch(pattern, column.name)]
        return matches[0] if len(matches) == 1 else None


def find_name(name: str, names: Sequence[str]) -> int | None:
    """Return the index of `name` in `names`, or of the only case-insensitive match, or None."""
    if name in names:
        return names.index(name)
    key = name.strip().casefold()
    matches = [index for index, other in enumerate(names) if other.casefold() == key]
    return matches[0] if len(matches) == 1 else None


def format_missing_target_note(target: Column) -> str:
    """Return the note about the rows that are excluded because `target` is missing."""
    lines = target.style.lines[np.isnan(target.values)].tolist()
    row_count = format_count(len(lines), "row")
    return f"Left out {row_count} with no {quote_text(target.name)}: {format_line_numbers(lines)}."
