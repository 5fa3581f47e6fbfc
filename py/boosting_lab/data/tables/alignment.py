"""Encode a second table like a data set, so that a model of that data set can predict it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.dataset import Dataset
from boosting_lab.data.schema import ColumnSchema, Kind, TableSchema
from boosting_lab.data.tables.conversion import encode_column
from boosting_lab.data.tables.table import Table
from boosting_lab.errors import InputError


@dataclass(frozen=True)
class Aligned:
    """A second table, encoded like the training data.

    Attributes:
        X: One row for each record of the file, shape (n_rows, n_features).
        y: The target, shape (n_rows,), with NaN for a missing value or an unseen class; None if
            the file has no usable target. The schema's `target_transform` has been applied.
        notes: What was assumed or read as missing.
    """

    X: NDArray[np.float64]
    y: NDArray[np.float64] | None
    notes: tuple[str, ...]


def align(table: Table, dataset: Dataset) -> Aligned:
    """Parse and encode `table` exactly as the table of `dataset` was. See `align_to_schema`."""
    return align_to_schema(table, get_dataset_schema(dataset))


def align_to_schema(table: Table, schema: TableSchema) -> Aligned:
    """Parse and encode `table` by `schema`. Columns are matched by name.

    Raises:
        InputError: A feature is absent, or has another kind of data or another unit.
    """
    table, notes, y = table.apply_schema(schema), list[str](), None
    X = np.column_stack([encode_column(table[f.name], f, notes) for f in schema.features])
    if schema.target and (target := table.find_column(schema.target.name)):
        try:
            values = encode_column(target, schema.target, notes)
            if schema.target_transform:
                values = schema.target_transform.apply(values, target.name)
            y = values if len(target.present_values) else None
        except InputError as error:  # the rows can still be predicted
            notes.append(f"{error} The predictions were not scored.")
    return Aligned(X, y, tuple(notes))


def get_dataset_schema(dataset: Dataset) -> TableSchema:
    """Return how the data set was read, or a default schema if it was not read from a file."""
    if dataset.schema:
        return dataset.schema

    def build_column(name: str, categories: tuple[str, ...] | None) -> ColumnSchema:
        kind: Kind = "categorical" if categories else "numeric"
        return ColumnSchema(name, kind, categories=categories or ())

    features = tuple(build_column(f.name, f.categories) for f in dataset.features)
    target = build_column(dataset.target, dataset.classes)
    return TableSchema(features, target, tuple(column.name for column in (*features, target)))
