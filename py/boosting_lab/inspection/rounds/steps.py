"""The data types of an explanation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from boosting_lab.inspection.rounds.formulas import Equation
from boosting_lab.utils.arrays import Array, Ints
from boosting_lab.utils.typescript import NullableFloat

CellKind = Literal["number", "text", "class"]  # a class is sent as its index


@dataclass(frozen=True)
class ExplanationColumn:
    label: str
    kind: CellKind
    cells: Sequence[NullableFloat | str]
    is_answer: bool = False  # left blank on a worksheet


@dataclass(frozen=True)
class ExplanationTable:
    columns: Sequence[ExplanationColumn]
    highlighted_row: int | None = None


@dataclass(frozen=True)
class ExplanationStep:
    title: str
    text: str
    equations: Sequence[Equation] = ()
    table: ExplanationTable | None = None


@dataclass(frozen=True)
class LedgerField:
    """A ledger column. `get_values` takes row indices, so only visible rows are computed."""

    key: str
    label: str
    get_values: Callable[[Ints], Array]
    kind: CellKind = "number"
    names: Sequence[str] = ()  # for text cells, the label of each code
    format_cell: Callable[[Any], float | str] | None = None  # for display; sorting ignores it

    def build_column(self, rows: Ints) -> ExplanationColumn:
        cells = self.get_values(rows).tolist()
        if self.names:
            cells = ["missing" if np.isnan(code) else self.names[int(code)] for code in cells]
        if self.format_cell:
            cells = [self.format_cell(cell) for cell in cells]
        return ExplanationColumn(self.label, self.kind, cells)


def format_number(value: float, digits: int = 3) -> str:
    """Format to `digits` significant digits. Large values keep two decimals (2007.5)."""
    if abs(value) >= 10 ** (digits - 2):
        text = f"{value:.2f}".rstrip("0").rstrip(".")
    else:
        text = f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")
