"""Classification and normalization of a single cell, independent of its column's kind."""

import math
import re
import unicodedata

MISSING_MARKERS = frozenset(
    ["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"]
)

# These are missing values only in a numeric column: "None" or "-" can be a valid category.
NUMERIC_MISSING_MARKERS = MISSING_MARKERS | {
    "-",
    "--",
    "–",
    "—",
    ".",
    "..",
    "na",
    "n.a.",
    "None",
    "none",
    "NAN",
}

_VALUE_PATTERN = re.compile(
    r"[-+−(]?[$€£¥]? ?-?[.,]?\d[\d.,'’/:\-]*(?:[ \xa0\u202f]\d{3}[\d.,]*)*"
    r"(?:[eE][-+]?\d+|[T ]\d\d?:[\d:.+\-Z]+)?\)?(?:\s?[%$€£¥])?"
)


def has_value_syntax(cell: str) -> bool:
    """Return whether `cell` has the syntax of a number or a date in any locale."""
    return _VALUE_PATTERN.fullmatch(cell.strip()) is not None


def normalize_text(cell: str) -> str:
    """Collapse whitespace and apply Unicode NFC normalization."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def fold_label(label: str) -> str:
    """Return a comparison key that ignores case, character width and a trailing period."""
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def normalize_label(cell: str) -> str:
    """Return the category that `cell` denotes. "1.0" and "1" are the same category."""
    if cell.isascii() and cell.isalnum():  # fast path: already normalized
        return cell
    label = normalize_text(cell)
    match = label[-3:].rstrip("0").endswith((".", ",")) and re.fullmatch(r"(-?\d+)[.,]00?", label)
    return match[1] if match else label


def get_sort_key(label: str) -> tuple[float, str]:
    """Return a key that sorts numeric labels by value, before all other labels."""
    is_number = label[-1:].isdigit() and re.fullmatch(r"-?\d+([.,]\d+)?", label)
    return float(label.replace(",", ".")) if is_number else math.inf, label
