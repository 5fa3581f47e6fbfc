"""The result of parsing a file of any format: named columns of untyped text cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables.cells import Cells
from boosting_lab.data.tables.notes import Note

DeclaredKind = Literal["numeric", "categorical", "date"]


@dataclass(frozen=True)
class GridOptions:
    """The parameters of `load_grid` that every file format shares."""

    header: bool | None
    expected_names: Sequence[str] | None
    detect_structure: bool
    allow_damaged: bool

    @property
    def keeps_all_rows(self) -> bool:
        """Whether every record after the header is one row, as in a file to predict."""
        return self.expected_names is not None


@dataclass(frozen=True)
class ColumnDeclaration:
    """Metadata that the file itself declares for a column. It takes precedence over inference."""

    kind: DeclaredKind | None = None
    is_target: bool = False
    left_out: str | None = None  # the reason to exclude the column by default, such as "hidden"
    categories: tuple[str, ...] = ()  # in the declared order


@dataclass(frozen=True)
class Grid:
    """A rectangular table of text. `names`, `columns` and `declarations` have equal lengths."""

    names: list[str]  # "" for a column that has no name in the file
    columns: list[Cells]
    declarations: list[ColumnDeclaration]
    lines: NDArray[np.intp]  # the 1-based line number at which each row starts
    has_header: bool
    notes: tuple[Note, ...] = ()
    encoding: str | None = None  # a Python codec name; None for a workbook or a `str` source
    delimiter: str | None = None  # None for a workbook
    sheet: str | None = None  # the sheet that was read
    sheets: tuple[str, ...] = ()  # all sheets of a workbook
