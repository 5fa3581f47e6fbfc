"""From a Table to a Dataset to fit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.dataset import Dataset, Feature, Rows
from boosting_lab.data.schema import TableSchema
from boosting_lab.data.splits import Holdout, RowStructure, SplitRequest, split_rows
from boosting_lab.data.tables.alignment import align_to_schema
from boosting_lab.data.tables.column import Column, Kind
from boosting_lab.data.tables.duplicates import group_equal_rows, has_copied_rows
from boosting_lab.data.tables.inference import Task, infer_task
from boosting_lab.data.tables.limits import MAX_CATEGORIES, MAX_CLASSES, MAX_TARGET
from boosting_lab.data.tables.loading import Source
from boosting_lab.data.tables.reader import read_aligned
from boosting_lab.data.tables.split_columns import (
    add_split_column,
    find_split_column,
    list_default_features,
)
from boosting_lab.data.tables.table import Table, format_missing_target_note
from boosting_lab.data.tables.time_series import find_time_column
from boosting_lab.data.target_transform import TargetTransform, TransformChoice, create_transform
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_count, quote_text


def prepare(
    table: Table,
    target: str | None = None,
    task: Task | None = None,
    *,
    features: Sequence[str] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    test_share: float = 0.25,
    seed: int = 0,
    holdout: Holdout = "auto",
    split_by: str | None = None,
    test_value: str | None = None,
    test_table: Table | Source | None = None,
    transform: TransformChoice = "none",
    cutoff: float | None = None,
    repeat: int = 0,
) -> Dataset:
    """Choose the target and features, and split the rows. What is not given is the table's guess.

    `Rows.ids` are the rows' positions in their table, counted from 0.

    Args:
        holdout: Selects the test rows: "random", "duplicates" (copies of a row stay together),
            "last" (the end of a time series), "order" (the end of the file), "group", "marked",
            "file", "none", or "auto". `Dataset.split` says which was used and why.
        split_by: The column of times for "last", of groups for "group", or of marks for "marked".
            The last two are not features by default.
        test_value: For "marked", the value that marks a test row.
        test_table: The test rows, as a table or a file. It selects "file" in place of "auto".
        transform: "log" predicts the target's natural logarithm (of 1 + y, if it has zeros).
            "cut" predicts whether it is over `cutoff`, which is the median by default.
        repeat: Each value above 0 gives another split of the same kind.
    """
    if not 0 <= test_share < 1:
        raise InputError(f"The test share must be at least 0 and below 1, not {test_share}.")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    if test_table is not None and holdout == "auto":
        holdout = "file"
    if holdout == "file" and test_table is None:
        raise InputError("A split by a second file needs that file. Choose the file of test rows.")
    for parameter, is_unused, requirement in (
        ("test_table", test_table is not None and holdout != "file", "holdout file"),
        ("test_value", test_value is not None and holdout != "marked", "holdout marked"),
        ("cutoff", cutoff is not None and transform != "cut", "transform cut"),
    ):
        if is_unused:
            raise InputError(f"{parameter} applies only with {requirement}.")
    retyped = {table[name].name: table[name].as_kind(kind) for name, kind in (kinds or {}).items()}

    def get_column(name: str) -> Column:
        found = table[name]
        return retyped.get(found.name, found)

    if len(table.columns) == 1:
        raise InputError(
            "Only one column was found. Separate columns with commas, semicolons, tabs or spaces."
        )
    target_column = get_column(target or table.target)
    target_transform = None
    if transform == "none":
        task = task or (
            infer_task(target_column)
            if target_column.name in retyped
            else table.infer_task(target_column.name)
        )
        target_column = _as_target(target_column, task)
    else:
        target_transform = _create_target_transform(target_column, task, transform, cutoff)
    classes = target_transform.classes if target_transform else target_column.categories

    split_column = find_split_column(table, holdout, split_by)
    if split_column and split_column.name == target_column.name:
        raise InputError(f"The rows cannot be split by the target {quote_text(split_column.name)}.")
    if features is None:
        features = list_default_features(table, target_column.name, holdout, split_by)
    inputs = [get_column(name) for name in dict.fromkeys(features)]
    _check_features(inputs, target_column)

    ids = np.flatnonzero(~np.isnan(target_column.values)).astype(np.int32)
    y = target_column.values[ids]
    if target_transform:
        y = target_transform.apply(y, target_column.name)
    y = y.astype(np.intp) if classes else y
    structure = RowStructure()
    if holdout not in ("random", "group"):
        used_names = {target_column.name, *(feature.name for feature in inputs)}
        left_out = [get_column(name) for name in table.names if name not in used_names]
        structure = _find_row_structure(target_column, inputs, left_out)
    if split_column:
        structure = add_split_column(
            structure, get_column(split_column.name), ids, holdout, test_value
        )
    request = SplitRequest(y, structure, bool(classes), test_share, seed, repeat)
    split = split_rows(request, holdout)

    def build_rows(indices: NDArray[np.intp]) -> Rows:
        row_ids = ids[indices]
        X = np.empty(
            (len(row_ids), len(inputs))
        )  # filled in place: a large table has no room to spare
        for position, feature in enumerate(inputs):
            X[:, position] = feature.values[row_ids]
        groups = None
        if split.groups is not None and len(indices):
            groups = group_equal_rows(
                [split.groups[indices].astype(np.float64)]
            )  # renumbers from 0
        return Rows(X, y[indices], row_ids, groups, split.time_ordered)

    notes = [note.text for name in retyped for note in retyped[name].notes]
    notes += [format_missing_target_note(target_column)] if target_column.missing else []
    if target_column.distinct_count == 1:
        notes.append(
            f"The target {quote_text(target_column.name)} has one value, so there is nothing to "
            "learn."
        )
    schema = replace(table.build_schema(inputs, target_column), target_transform=target_transform)
    if test_table is None:
        test = build_rows(split.test_indices)
    else:
        test = _read_test_rows(test_table, schema, notes)
        test = replace(test, y=test.y.astype(y.dtype))
    name = target_column.name
    if target_transform:
        notes.append(target_transform.describe_units(name))
        name = target_transform.format_name(name)
    return Dataset(
        features=tuple(
            Feature(
                column.name,
                column.categories if column.kind == "categorical" else None,
                is_date=column.kind == "date",
                declared_order=column.declared_order,
            )
            for column in inputs
        ),
        target=name,
        classes=classes,
        train=build_rows(split.train_indices),
        test=test,
        notes=tuple(notes),
        split=split.summary,
        schema=schema,
        split_column=split_column.name if split_column else None,
    )


def _create_target_transform(
    column: Column, task: Task | None, choice: TransformChoice, cutoff: float | None
) -> TargetTransform:
    if column.kind != "numeric":
        content = "dates" if column.kind == "date" else "categories"
        raise InputError(
            f"The target {quote_text(column.name)} holds {content}; only numbers can be logged "
            "or cut."
        )
    values = _as_target(column, "regression").present_values
    transform = create_transform(choice, values, column.name, cutoff)
    expected_task = "classification" if transform.classes else "regression"
    if task not in (None, expected_task):
        raise InputError(f"transform {choice} is for {expected_task}; the task is {task}.")
    return transform


def _read_test_rows(source: Table | Source, schema: TableSchema, notes: list[str]) -> Rows:
    """Read a second file by `schema`, and append what was assumed or left out to `notes`."""
    assert schema.target
    name = quote_text(schema.target.name)
    try:
        table = source if isinstance(source, Table) else read_aligned(source, schema)
        table = table.apply_schema(schema)
        aligned = align_to_schema(replace(table, reread=None), schema)
    except InputError as error:
        raise InputError(f"Test file: {error}") from None
    if aligned.y is None or np.isnan(aligned.y).all():
        causes = [note for note in aligned.notes if name in note]
        raise InputError(" ".join([f"Test file: no row has a usable target {name}.", *causes]))
    ids = np.flatnonzero(~np.isnan(aligned.y)).astype(np.int32)
    file_notes = [*aligned.notes, *map(str, table.notes)]
    if skipped_count := len(aligned.y) - len(ids):
        file_notes.append(
            f"Left out {format_count(skipped_count, 'row')} whose {name} is missing or unseen."
        )
    notes += [f"Test file: {note}" for note in dict.fromkeys(file_notes)]
    return Rows(aligned.X[ids], aligned.y[ids], ids)


def _find_row_structure(
    target: Column, features: Sequence[Column], left_out: Sequence[Column]
) -> RowStructure:
    """Describe the rows that have a target. Rows are equal if the model cannot tell them apart."""
    rows = ~np.isnan(target.values) if target.missing else slice(None)  # a slice copies nothing
    columns = [column.values[rows] for column in (target, *features)]
    groups = group_equal_rows(columns)
    time_column = find_time_column([*features, *left_out])
    return RowStructure(
        groups=groups if groups.max() + 1 < len(groups) else None,
        has_copies=has_copied_rows(columns, groups),
        times=time_column.values[rows] if time_column else None,
        time_column_name=time_column.name if time_column else "",
    )


def _as_target(column: Column, task: Task) -> Column:
    name = quote_text(column.name)
    if task not in ("classification", "regression"):
        raise InputError(f"The task is classification or regression, not {quote_text(task)}.")
    if task == "regression" and column.kind == "categorical":
        raise InputError(f"The target {name} holds categories, and regression needs numbers.")
    if len(column.present_values) < 2:
        raise InputError(f"The target {name} has a value in fewer than two rows.")
    if task == "classification":
        if column.distinct_count > MAX_CLASSES:
            raise InputError(
                f"The target {name} has {column.distinct_count:,} different values; the limit is "
                f"{MAX_CLASSES} classes. Choose another target, or regression for numbers."
            )
        return column.as_classes()
    if np.abs(column.present_values).max() > MAX_TARGET:
        raise InputError(f"The target {name} has values past {MAX_TARGET:g}. Use a larger unit.")
    return column


def _check_features(features: Sequence[Column], target: Column) -> None:
    if not features:
        raise InputError(f"No column is left to predict {quote_text(target.name)} from.")
    for column in features:
        if column.name == target.name:
            raise InputError(f"The target {quote_text(target.name)} cannot also be a feature.")
        if len(column.categories) > MAX_CATEGORIES:
            raise InputError(
                f"Column {quote_text(column.name)} has {len(column.categories):,} categories; "
                f"the limit is {MAX_CATEGORIES:,}. Leave it out."
            )
