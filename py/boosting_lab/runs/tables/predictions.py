"""Predict a second file with a fitted estimator, for the page and the command line alike."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boosting_lab.data.schema import ColumnSchema, TableSchema
from boosting_lab.data.tables import (
    Table,
    align_to_schema,
    read_aligned_in_steps,
    read_table,
    write_csv,
)
from boosting_lab.ensembles import compute_error, predict_classes
from boosting_lab.errors import InputError
from boosting_lab.estimators.base import Estimator
from boosting_lab.inspection.rounds.dates import format_date
from boosting_lab.inspection.shap.columns import compute_shap_columns
from boosting_lab.runs.predictions import predict_in_steps
from boosting_lab.utils.arrays import Array, Floats
from boosting_lab.utils.typescript import NullableFloat

CELLS_PER_STEP = 50_000
POSITION_NOTE = "The model has no column names, so the columns were matched by position."


@dataclass(frozen=True)
class PredictionSummary:
    row_count: int
    labelled_count: int  # rows whose target is in the file
    error: NullableFloat  # on those rows; NaN without any
    notes: list[str]


def format_label(label: Any) -> str:
    """A class or a category as a CSV file would spell it."""
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def list_class_names(estimator: Estimator) -> list[str]:
    return [format_label(label) for label in vars(estimator).get("classes_", np.empty(0)).tolist()]


def get_target_name(schema: TableSchema | None) -> str:
    """The name of what the model predicts, after any transform."""
    if not (schema and schema.target):
        return "target"
    transform = schema.target_transform
    return transform.format_name(schema.target.name) if transform else schema.target.name


def find_table_schema(estimator: Estimator) -> TableSchema | None:
    """How the model reads a file; None if it was fitted on an array without column names."""
    schema: TableSchema | None = vars(estimator).get("table_schema_")
    names = estimator.schema_.names
    return schema or (_build_table_schema(estimator, names) if names else None)


def read_table_for(
    estimator: Estimator, content: bytes, sheet: str | None
) -> Generator[None, None, Table]:
    """Read a file to predict, with one row for each record."""
    schema = find_table_schema(estimator)
    if schema is None:
        table, expected_count = read_table(content, sheet=sheet), len(estimator.schema_.categories)
        if len(table.names) != expected_count:
            raise InputError(
                f"The model has no column names, so the file must have exactly its "
                f"{expected_count} features, in order; got {len(table.names)} columns."
            )
        schema = replace(_build_table_schema(estimator, table.names), has_header=table.has_header)
    return (yield from read_aligned_in_steps(content, schema, sheet))


def predict_table(
    estimator: Estimator, table: Table, include_shap: bool = False
) -> Generator[None, None, tuple[PredictionSummary, str]]:
    """Predict every row of a table from `read_table_for`.

    Returns:
        A summary, and the table with its predictions as CSV.
    """
    schema = table.aligned_to
    assert schema
    aligned = align_to_schema(table, schema)
    X = _convert_features(estimator, schema, aligned.X)
    predictions = yield from predict_in_steps(estimator.model_, estimator._encode_features(X))
    classes = list_class_names(estimator)
    y = _convert_target(aligned.y, schema, classes, len(table))
    is_known = ~np.isnan(y)
    notes = [*aligned.notes, *map(str, table.notes)]
    summary = PredictionSummary(
        row_count=len(table),
        labelled_count=int(is_known.sum()),
        error=float(compute_error(predictions[is_known], y[is_known], len(classes))),
        notes=[POSITION_NOTE] * (not find_table_schema(estimator)) + list(dict.fromkeys(notes)),
    )
    columns = _build_prediction_columns(schema, classes, predictions)
    if include_shap:
        columns += compute_shap_columns(estimator, X, [f.name for f in schema.features]).items()
    return summary, (yield from _format_csv(table, columns))


def _build_table_schema(estimator: Estimator, names: Sequence[Any]) -> TableSchema:
    features = tuple(
        ColumnSchema(str(name), "numeric")
        if labels is None
        else ColumnSchema(str(name), "categorical", categories=tuple(map(format_label, labels)))
        for name, labels in zip(names, estimator.schema_.categories, strict=True)
    )
    return TableSchema(features, names=tuple(feature.name for feature in features))


def _convert_features(estimator: Estimator, schema: TableSchema, X: Floats) -> Array:
    """Replace the table's category indices with the estimator's labels, whose order may differ."""
    indices = [index for index, f in enumerate(schema.features) if f.kind == "categorical"]
    result: Array = X.astype(object) if indices else X
    for index in indices:
        labels = {format_label(label): label for label in estimator.schema_.categories[index] or ()}
        lookup = [labels.get(name, np.nan) for name in schema.features[index].categories]
        result[:, index] = _look_up(np.array([*lookup, np.nan], dtype=object), X[:, index])
    return result


def _convert_target(
    y: Floats | None, schema: TableSchema, classes: list[str], row_count: int
) -> Floats:
    """Return values or indices into `classes`, with NaN where the target is unknown."""
    if y is None or schema.target is None:
        return np.full(row_count, np.nan)
    if not classes or schema.target_transform:
        return y
    index_by_name = {name: float(index) for index, name in enumerate(classes)}
    if schema.target.kind != "categorical":
        return np.array([index_by_name.get(format_label(value), np.nan) for value in y.tolist()])
    lookup = [index_by_name.get(name, np.nan) for name in schema.target.categories]
    return _look_up(np.array([*lookup, np.nan]), y)


def _look_up(values: Array, indices: Floats) -> Array:
    """`values[indices]`, where NaN selects the last value."""
    return values[np.nan_to_num(indices, nan=-1).astype(np.intp)]


def _build_prediction_columns(
    schema: TableSchema, classes: list[str], predictions: Floats
) -> list[tuple[str, Array]]:
    name, values = f"predicted {get_target_name(schema)}", predictions[:, 0]
    if classes:
        headers = (f"probability of {label}" for label in classes)
        labels = np.array(classes, dtype=object)[predict_classes(predictions)]
        return [(name, labels), *zip(headers, predictions.round(6).T, strict=True)]
    if schema.target and schema.target.kind == "date":
        return [(name, np.array([*map(format_date, values.tolist())], dtype=object))]
    if schema.target and (logarithm := schema.target_transform):
        return [
            (name, values),
            (f"predicted {schema.target.name}", logarithm.invert_predictions(values)),
        ]
    return [(name, values)]


def _format_csv(table: Table, added: list[tuple[str, Array]]) -> Generator[None, None, str]:
    """The table's cells as they were written, then the `added` columns."""
    header = [*table.names, *(name for name, _ in added)]
    step, parts = max(1, CELLS_PER_STEP // len(header)), []
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        columns = [column.cells[rows].tolist() for column in table.columns]
        columns += [values[rows].tolist() for _, values in added]
        parts.append(write_csv(None if start else header, zip(*columns, strict=True)))
        yield None
    return "".join(parts)
