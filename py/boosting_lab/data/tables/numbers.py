"""Parse formatted numbers: 1234.5, 1,234.5, 1.234,5, 1 234,5, (12), $12, 12 kg."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables.cells import Cells
from boosting_lab.data.tables.decimals import parse_decimals
from boosting_lab.data.tables.normalization import NUMERIC_MISSING_MARKERS

_NAN_REPLACEMENTS = dict.fromkeys(NUMERIC_MISSING_MARKERS, "nan")
_CURRENCY_MULTIPLIERS = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "bn": 1e9}
SCALE_UNITS = frozenset({"%", *_CURRENCY_MULTIPLIERS})  # these change the value of the number
_CURRENCY = "$€£¥₹"
_NUMBER_PATTERN = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<prefix>[{_CURRENCY}]?) ?(?P<inner_sign>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,']| (?=\d{3}))*(?:[eE][-+]?\d+)?)(?P<last_sign>[-)]?)"
    rf" ?(?P<suffix>(?:[%°{_CURRENCY}]|[^\W\d_])[^\d\s)]{{0,7}}[23]?)?\)?"
)
_DIGIT_PATTERNS = {
    decimal: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group} ']\d{{2,3}})*[{group} ']\d{{3}})"
        rf"([{decimal}]\d*)?([eE][-+]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}
_PLAIN_DECIMAL_PATTERN = re.compile(r"-?\d{1,20}([.,])(?:\d\d?|\d{4,30})")
_ACCOUNTING_ZERO_PATTERN = re.compile(rf"\s*([{_CURRENCY}]\s*[-–]|[-–]\s*[{_CURRENCY}])\s*")


def parse_plain_numbers(cells: Cells, decimal: str) -> NDArray[np.float64] | None:
    """Parse a column in bulk, shape (n_rows,). Return None if a cell is formatted or is text."""
    if _parse_with_float(cells[:20], decimal) is None:
        return None
    values = parse_decimals(cells, decimal)
    unparsed_mask = np.isnan(values) & (cells.lengths > 0)
    if unparsed_mask.any():
        if (remaining := _parse_with_float(cells[unparsed_mask], decimal)) is None:
            return None
        values[unparsed_mask] = remaining
    return values


def _parse_with_float(cells: Cells, decimal: str) -> NDArray[np.float64] | None:
    text = cells.join_text()
    if "_" in text or ("," if decimal == "." else ".") in text:  # float() would accept 1_0
        return None
    literals = text.replace(decimal, ".").split("\0")
    for candidates in (literals, map(_NAN_REPLACEMENTS.get, literals, literals)):
        with suppress(ValueError):
            values = np.fromiter(map(float, candidates), np.float64, len(literals))
            return None if np.isinf(values).any() else values
    return None


def parse_numbers(
    cells: Iterable[str], decimal: str, unit: str | None = None
) -> tuple[dict[str, float], str]:
    """Return the value of each cell that is a number, and the unit of those cells.

    Args:
        cells: Distinct cells of one column.
        decimal: The decimal mark, "." or ",".
        unit: The only unit to accept, since 5 kg is not 5 lb; None for the most frequent one.
    """
    parsed = {cell: number for cell in cells if (number := parse_number(cell, decimal))}
    if unit is None:
        unit_counts = Counter(cell_unit for _, cell_unit in parsed.values() if cell_unit)
        unit = unit_counts.most_common(1)[0][0] if unit_counts else ""
        if unit.isalpha() and 2 * unit_counts[unit] <= len(parsed):
            unit = ""  # 12a among 11 and 13 is not a measurement
        if unit in SCALE_UNITS and any(value and not own for value, own in parsed.values()):
            unit = ""  # 5k is more than 900, and 5% is less than 0.2
    return {cell: value for cell, (value, own) in parsed.items() if own in ("", unit)}, unit


def parse_number(cell: str, decimal: str) -> tuple[float, str] | None:
    """Return the value and the unit of `cell`, or None if it is not a finite number."""
    if len(cell) > 60:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
        cell = cell.replace("’", "'")
    match = _NUMBER_PATTERN.fullmatch(cell.strip())
    if not match or not _DIGIT_PATTERNS[decimal].fullmatch(match["digits"]):
        return None
    digits = re.sub(r"[, ']" if decimal == "." else r"[. ']", "", match["digits"])
    value = float(digits.replace(",", "."))
    signs = match["sign"] + match["inner_sign"] + match["last_sign"]
    prefix, suffix = match["prefix"], match["suffix"] or ""
    if prefix and suffix in _CURRENCY_MULTIPLIERS:  # $5m is five million; 5m may be metres
        value, suffix = value * _CURRENCY_MULTIPLIERS[suffix], ""
    if not math.isfinite(value):
        return None
    return -value if "-" in signs or "(" in signs else value, prefix + suffix


def infer_decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that `cells` prove: a comma for 1,5 or 1.234,5; None for 1,234."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if match := _PLAIN_DECIMAL_PATTERN.fullmatch(cell):  # fast path for the usual case
            votes[match[1]] += 1
        elif "," in cell or "." in cell:
            valid_marks = [mark for mark in ".," if parse_number(cell, mark)]
            if len(valid_marks) == 1:
                votes[valid_marks[0]] += 1
    return votes.most_common(1)[0][0] if votes else None


def is_ambiguous(cell: str) -> bool:
    """Return whether `cell` is valid with either decimal mark, with different values."""
    with_point, with_comma = parse_number(cell, "."), parse_number(cell, ",")
    return with_point is not None and with_comma is not None and with_point != with_comma


def is_accounting_zero(cell: str) -> bool:
    """Return whether `cell` is zero in a spreadsheet's accounting format, such as "$ -"."""
    return _ACCOUNTING_ZERO_PATTERN.fullmatch(cell) is not None


def has_thousands_points(cells: Sequence[str]) -> bool:
    """Return whether points separate thousands in `cells`, as in 1.395 beside 900.

    That requires three digits after each point, and mostly three-digit cells without a point,
    which would otherwise be about a hundred times larger than the rest.
    """
    dotted = [cell for cell in cells if "." in cell]
    if not dotted or not all(re.fullmatch(r"[1-9]\d?\.\d{3}", cell) for cell in dotted):
        return False
    lengths = [len(cell) for cell in cells if cell.isdecimal()]
    return max(lengths, default=0) == 3 and 2 * lengths.count(3) > len(lengths)
