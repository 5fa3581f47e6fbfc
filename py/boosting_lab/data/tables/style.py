"""The conventions and options with which a column's cells are parsed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class CellStyle:
    """Resolves cells that are ambiguous on their own, such as 1,234 and 01/02/24.

    Attributes:
        lines: The line number of each row, for notes. Shape (n_rows,).
        decimal: The decimal mark, used unless the column's cells prove the other one.
        decimal_is_known: False if `decimal` is a guess, which ambiguous cells then report.
        day_first: The date order if it is given or proven, else None.
        unit: The only unit to accept; None to use the most frequent one.
        missing: Additional codes for a missing value.
        merge_case, keep_na, detect_formats: The options of `read_table`.
    """

    lines: NDArray[np.intp]
    decimal: str = "."
    decimal_is_known: bool = True
    day_first: bool | None = None
    unit: str | None = None
    missing: frozenset[str] = frozenset()
    merge_case: bool = True
    keep_na: bool | None = None
    detect_formats: bool = True
