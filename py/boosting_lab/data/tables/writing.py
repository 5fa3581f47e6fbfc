"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

_NUMBER_PATTERN = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_FORMULA_PREFIXES = frozenset("=+-@＝＋－＠")


def write_csv(header: Iterable[object] | None, rows: Iterable[Iterable[object]]) -> str:
    """Return `header` (None for no header) and `rows` as CSV. None and NaN become empty cells.

    Text that a spreadsheet would evaluate as a formula, such as =HYPERLINK(...), is escaped with
    a leading apostrophe.
    """
    output = io.StringIO()
    writer = csv.writer(output)
    if header is not None:
        writer.writerow(map(_escape_cell, header))
    writer.writerows(map(_escape_cell, row) for row in rows)
    return output.getvalue()


def _escape_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return None if cell != cell else cell  # only NaN differs from itself
    text = cell.strip()
    is_formula = (
        text[:1] in _FORMULA_PREFIXES and len(text) > 1 and not _NUMBER_PATTERN.fullmatch(text)
    )
    return f"'{cell}" if is_formula else cell
