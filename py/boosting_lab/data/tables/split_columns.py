"""Read the column that a split is made by: times, groups, or train and test marks."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.splits import Holdout, RowStructure
from boosting_lab.data.tables.column import Column
from boosting_lab.data.tables.duplicates import group_equal_rows
from boosting_lab.data.tables.inference import SPLIT_MARKER
from boosting_lab.data.tables.table import Table, find_name
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_list, quote_text

MAX_MARKER_VALUES = 20
COLUMN_HOLDOUTS = ("last", "group", "marked")
NON_FEATURE_HOLDOUTS = ("group", "marked")  # whose column is not a feature by default

_TEST_LABELS = ("test", "testing", "holdout", "validation", "valid", "val")  # in order of priority
_TRAIN_LABELS = {"train", "training"}
_FLAG_LABELS = (("0", "1"), ("false", "true"), ("no", "yes"), ("f", "t"), ("n", "y"))


def find_split_column(table: Table, holdout: Holdout, split_by: str | None) -> Column | None:
    """Return the column `split_by`, or for "marked" by default one that looks like a marker."""
    if split_by is not None:
        if holdout not in COLUMN_HOLDOUTS:
            raise InputError(f"split_by needs holdout last, group or marked; got {holdout!r}.")
        return table[split_by]
    if holdout == "group":
        raise InputError("A split by group needs a column. Choose the one that names the groups.")
    if holdout != "marked":
        return None
    if column := find_marker_column(table):
        return column
    raise InputError("No column was found that marks train and test rows. Choose one.")


def find_marker_column(table: Table) -> Column | None:
    """Return the first column whose name or values say that it marks train and test rows."""
    for column in table.columns:
        labels = {label.casefold() for label in column.categories[:MAX_MARKER_VALUES]}
        if column.left_out == SPLIT_MARKER or {"train", "test"} <= labels:
            return column
    return None


def list_default_features(
    table: Table, target: str, holdout: Holdout, split_by: str | None
) -> list[str]:
    """Return the table's default features, without a column of groups or marks."""
    column = find_split_column(table, holdout, split_by)
    excluded_name = column.name if column and holdout in NON_FEATURE_HOLDOUTS else None
    return [name for name in table.default_features(target) if name != excluded_name]


def add_split_column(
    structure: RowStructure,
    column: Column,
    row_ids: NDArray[np.int32],
    holdout: Holdout,
    test_value: str | None,
) -> RowStructure:
    """Return `structure` with what `column` says about the rows at `row_ids`."""
    values, name = column.values[row_ids], quote_text(column.name)
    if np.isnan(values).all():
        raise InputError(f"Column {name} is empty, so the rows cannot be split by it.")
    if holdout == "group":  # rows with a missing value may belong together, so they are one group
        groups = group_equal_rows([np.nan_to_num(values, nan=np.inf)])
        return replace(structure, groups=groups, column_name=column.name)
    if holdout == "marked":
        marker = read_marker(column)
        index = _find_test_index(marker, test_value)
        return replace(
            structure,
            test_mask=marker.values[row_ids] == index,
            test_label=marker.categories[index],
            column_name=column.name,
        )
    if column.kind == "categorical":
        raise InputError(f"Column {name} holds categories; ordering rows needs dates or numbers.")
    return replace(structure, times=values, time_column_name=column.name)


def read_marker(column: Column) -> Column:
    """Return `column` as categories, one of which marks the test rows."""
    if column.distinct_count > MAX_MARKER_VALUES:
        raise InputError(
            f"Column {quote_text(column.name)} has {column.distinct_count:,} different values; "
            f"one that marks train and test rows has at most {MAX_MARKER_VALUES}."
        )
    return column.as_classes()


def _find_test_index(marker: Column, test_value: str | None) -> int:
    """Return the index of the category that marks a test row."""
    name, labels = quote_text(marker.name), [label.casefold() for label in marker.categories]
    listed = format_list([quote_text(label) for label in marker.categories])
    if test_value is not None:
        index = find_name(str(test_value), marker.categories)
        if index is None:
            raise InputError(
                f"Column {name} has no value {quote_text(str(test_value))}. It has {listed}."
            )
        return index
    for label in _TEST_LABELS:
        if label in labels:
            return labels.index(label)
    if len(labels) == 2 and _TRAIN_LABELS.intersection(labels):
        return int(labels[0] in _TRAIN_LABELS)
    is_test_flag, is_train_flag = (word in marker.name.casefold() for word in ("test", "train"))
    if tuple(labels) in _FLAG_LABELS and is_test_flag != is_train_flag:
        return int(is_test_flag)
    raise InputError(f"Column {name} has {listed}. Choose the value that marks a test row.")
