"""A typed column of a table."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.schema import KINDS, ColumnSchema, Kind
from boosting_lab.data.tables.cells import Cells
from boosting_lab.data.tables.notes import Note
from boosting_lab.data.tables.parsing import ColumnParser
from boosting_lab.data.tables.row_hashing import count_distinct
from boosting_lab.data.tables.style import CellStyle
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import quote_text

__all__ = ["KINDS", "Column", "Kind", "parse_column"]


@dataclass(frozen=True, eq=False)
class Column:
    """A column's values, with the cells and the conventions that they were parsed from.

    Attributes:
        values: Numbers, fractional years or indices into `categories`; NaN where missing.
            Shape (n_rows,).
        cells: The text as written in the file.
        style: The conventions of the file, and the options of the user.
        parsed_as: The conventions that were applied to this column.
        left_out: The reason that the column is not a feature by default, or None.
        declared_order: The categories as the file's header lists them, if it does.
    """

    name: str
    kind: Kind
    values: NDArray[np.float64] = field(repr=False)
    cells: Cells = field(repr=False)
    style: CellStyle = field(repr=False)
    parsed_as: ColumnSchema = field(repr=False)
    notes: tuple[Note, ...] = field(default=(), repr=False)
    left_out: str | None = None
    declared_order: tuple[str, ...] = field(default=(), repr=False)

    @property
    def categories(self) -> tuple[str, ...]:
        """The labels of a categorical column, in sorted order; empty for other kinds."""
        return self.parsed_as.categories

    @cached_property
    def missing(self) -> int:
        """The number of missing values."""
        return int(np.isnan(self.values).sum())

    @property
    def present_values(self) -> NDArray[np.float64]:
        """The non-missing values, shape (n_rows - missing,)."""
        return self.values[~np.isnan(self.values)] if self.missing else self.values

    @cached_property
    def distinct_count(self) -> int:
        """The number of distinct non-missing values."""
        if self.kind == "categorical":
            return len(self.categories)
        return count_distinct([self.present_values])

    def build_schema(self) -> ColumnSchema:
        """Return what is needed to parse the same column of a second file."""
        missing = self.style.missing.union(self.parsed_as.missing)
        decimal = self.parsed_as.decimal
        if decimal == "." and not {".", ","} & set("".join(self.cells.sample_cells(200))):
            decimal = None  # only the default
        return replace(self.parsed_as, decimal=decimal, missing=tuple(sorted(missing)))

    def as_kind(self, kind: Kind) -> "Column":
        """Return the column parsed as `kind`. Cells that are invalid for it become missing."""
        if kind not in KINDS:
            raise InputError(
                f"A column's kind is one of {', '.join(KINDS)}; not {quote_text(kind)}."
            )
        if kind == self.kind:
            return self
        column = parse_column(self.name, self.cells, self.style, kind)
        return replace(column, left_out=self.left_out)

    def as_classes(self) -> "Column":
        """Return the column as categories. Values that are missing as numbers stay missing."""
        if self.kind == "categorical":
            return self
        cells = self.cells.clear_where(np.isnan(self.values))
        return parse_column(self.name, cells, self.style, "categorical")


def parse_column(name: str, cells: Cells, style: CellStyle, kind: Kind | None = None) -> Column:
    """Parse `cells` as `kind`, or as the first kind for which nearly all of them are valid."""
    parser = ColumnParser(name, cells, style)
    values, schema = parser.parse_values(kind)
    return Column(name, schema.kind, values, cells, parser.style, schema, tuple(parser.notes))
