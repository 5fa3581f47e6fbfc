"""Default choices for a table: excluded columns, target and task. The user can override each."""

import math
import re
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables.column import Column
from boosting_lab.data.tables.limits import MAX_CATEGORIES, MAX_CLASSES, MAX_TARGET
from boosting_lab.data.tables.notes import Note
from boosting_lab.data.tables.row_hashing import count_distinct
from boosting_lab.utils.formatting import quote_text

Task = Literal["classification", "regression"]

ROW_NUMBERS, IDENTIFIERS = "row numbers", "identifiers"
SPLIT_MARKER = "marks a train and test split"

_IDENTIFIER_WORDS = {"id", "uuid", "key", "index", "idx", "row", "no", "nr", "number", "unnamed"}
_FREE_TEXT_WORDS = {"comment", "comments", "note", "notes", "remarks", "description"}
_SPLIT_NAMES = {"test", "train", "split", "fold", "is test", "is train"}
_TARGET_NAMES = (  # in order of priority
    {"target", "label", "class", "classes", "outcome", "response"},
    {"y", "survived", "species", "diagnosis", "churn"},
)


def find_exclusion_reason(column: Column, is_index: bool = False) -> str | None:
    """Return why `column` should not be a feature by default, or None if it should.

    Args:
        column: The column to check.
        is_index: Whether it is an unnamed first column, as pandas and R write their row index.
    """
    present, words = column.present_values, _split_words(column.name)
    if not len(present):
        return "empty"
    if not column.missing and (present == present[0]).all():
        return "the same in every row"
    if " ".join(words) in _SPLIT_NAMES and column.distinct_count == 2 and _is_split_flag(column):
        return SPLIT_MARKER
    has_id_name = bool(words) and (words[-1] in _IDENTIFIER_WORDS or words[0] in ("id", "unnamed"))

    if column.kind == "categorical":
        distinct_count, sample = column.distinct_count, column.categories[:200]
        has_sentences = sum(label.count(" ") for label in sample) >= 2 * len(sample)
        is_unique = distinct_count == len(present)
        rarely_repeats = (is_unique and len(present) >= 8) or (
            distinct_count > max(20, len(present) / 2)
        )
        if has_sentences and (rarely_repeats or _FREE_TEXT_WORDS.intersection(words)):
            return "free text"
        if rarely_repeats or (has_id_name and is_unique):
            return IDENTIFIERS
        if distinct_count > MAX_CATEGORIES:
            return f"more than {MAX_CATEGORIES:,} categories"
    elif column.kind == "numeric" and _are_integers(present):
        if _is_row_counter(present) or (is_index and column.distinct_count == len(present)):
            return ROW_NUMBERS
        if has_id_name and column.distinct_count >= min(len(present), max(20, len(present) / 3)):
            return IDENTIFIERS
    return None


def has_ascending_ids(column: Column) -> bool:
    """Return whether `column` has strictly ascending integers of five to nine digits."""
    values = column.values
    if column.kind != "numeric" or len(values) < 8 or not _are_integers(values):
        return False
    is_date = values[0] >= 1900_00_00 and values[-1] < 2100_00_00  # as in 20240702
    return bool(values[0] >= 1e4 and values[-1] < 1e9 and not is_date and min(np.diff(values)) > 0)


def infer_target(columns: Sequence[Column]) -> Column:
    """Return the column that is named like a target, or else the last one that can be predicted.

    A named target is returned even if it has too many classes, so that fitting reports that
    instead of silently predicting another column.
    """
    candidates = [column for column in columns if not column.left_out and column.kind != "date"]
    usable = [column for column in candidates if len(column.categories) <= MAX_CLASSES]
    for names in _TARGET_NAMES:
        for column in reversed(candidates):
            words = _split_words(column.name)
            is_last = column in (candidates[-1], *usable[-1:])
            is_coordinate = words == ["y"] and not is_last and column.distinct_count > 10
            if " ".join(words) in names and not is_coordinate:
                return column
    return (usable if len(usable) > 1 else columns)[-1]


def infer_task(target: Column) -> Task:
    """Return "classification" for categories or a few repeated integers, else "regression"."""
    if target.kind == "categorical":
        return "classification"
    present, distinct_count = target.present_values, target.distinct_count
    has_few_values = distinct_count <= 2 or distinct_count <= min(10, len(present) / 5)
    is_class = target.kind == "numeric" and has_few_values and _are_integers(present)
    return "classification" if is_class else "regression"


def report_summary_row(columns: Sequence[Column]) -> Note | None:
    """Return a note if the last row holds the sum or the mean of a column's other values."""
    for column in columns:
        if column.kind == "numeric" and (statistic := _match_last_value(column)):
            line, name = int(column.style.lines[-1]), quote_text(column.name)
            text = f"Line {line} holds the {statistic} of {name}, but was kept as a row."
            return Note(f"{text} If it is a row of totals, delete it.", line, column.name)
    return None


def _match_last_value(column: Column) -> Literal["sum", "mean"] | None:
    previous, last = column.present_values[:-1], column.values[-1]
    if (
        not last > 0
        or np.count_nonzero(previous > 0) < 5
        or max(-previous.min(), previous.max()) > MAX_TARGET
    ):
        return None
    total = previous.sum()
    if previous.max() < last and math.isclose(total, last):
        return "sum"
    # An integer, or a value that occurred before, can equal the mean by chance.
    is_mean = math.isclose(total / len(previous), last) and last % 1 and last not in previous
    return "mean" if is_mean else None


def count_duplicates(columns: Sequence[Column]) -> int:
    """Count the rows that equal an earlier row, ignoring row numbers and identifiers."""
    compared = [c.values for c in columns if c.left_out not in (ROW_NUMBERS, IDENTIFIERS)]
    return len(compared[0]) - count_distinct(compared) if compared else 0


def _are_integers(values: NDArray[np.float64]) -> bool:
    return np.array_equal(values, np.floor(values))


def _is_row_counter(values: NDArray[np.float64]) -> bool:
    """Match 1, 2, 3, ... and 5001, 5002, ..., but not consecutive years or ages."""
    first = values[0]
    is_serial = first in (0, 1) or (first >= 100 and not 1500 <= first < 2200)
    return bool(is_serial and len(values) >= 5 and (values[1:] == values[:-1] + 1).all())


def _is_split_flag(column: Column) -> bool:
    labels = {label.casefold() for label in column.categories}
    return labels <= {"train", "test", "true", "false"}


def _split_words(name: str) -> list[str]:
    """Split PassengerId, passenger_id or "Passenger ID" into ["passenger", "id"]."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
