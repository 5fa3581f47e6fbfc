"""An estimator's features and classes, and how its training table was read."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from boosting_lab.data.schema import KINDS, ColumnSchema, TableSchema
from boosting_lab.data.target_transform import TargetTransform
from boosting_lab.errors import InputError
from boosting_lab.estimators.inputs import Schema
from boosting_lab.estimators.model_file.fields import (
    NULL,
    InvalidFieldError,
    JsonObject,
    decode_scalar,
    encode_scalar,
    encode_scalars,
    format_value,
    get_field,
    get_list,
    require,
)
from boosting_lab.utils.arrays import Array, Bools

CLASS_DTYPES = (
    *("str", "bytes", "object", "bool", "float16", "float32", "float64"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


def encode_features(schema: Schema, has_missing_values: Bools | None) -> list[JsonObject]:
    return [
        {
            "name": encode_scalar(schema.names[index], "column names") if schema.names else None,
            "categories": None
            if categories is None
            else encode_scalars(categories, f"column {(schema.names or {index: index})[index]!r}"),
            "is_ordinal": index in schema.ordinal_columns,
            "has_missing_values": has_missing_values is None or bool(has_missing_values[index]),
        }
        for index, categories in enumerate(schema.categories)
    ]


def decode_features(features: list[Any]) -> tuple[Schema, Bools]:
    require(features, "features must not be empty.")
    names = tuple(
        decode_scalar(get_field(feature, "name", str, int, float, bool, dict, NULL), "name")
        for feature in features
    )
    labels = [get_field(feature, "categories", list, NULL) for feature in features]
    schema = Schema(
        None if all(name is None for name in names) else names,
        tuple(None if each is None else _decode_labels(each, "categories") for each in labels),
        frozenset(i for i, each in enumerate(features) if get_field(each, "is_ordinal", bool)),
    )
    return schema, np.array([get_field(each, "has_missing_values", bool) for each in features])


def encode_classes(classes: Array) -> JsonObject:
    dtype = {"U": "str", "S": "bytes", "T": "object"}.get(classes.dtype.kind, classes.dtype.name)
    return {"labels": encode_scalars(classes, "classes_"), "dtype": dtype}


def decode_classes(fields: JsonObject) -> Array:
    labels = _decode_labels(get_field(fields, "labels", list), "labels")
    dtype = get_field(fields, "dtype", str)
    require(labels, "labels must not be empty.")
    require(dtype in CLASS_DTYPES, f"the classes' dtype cannot be {format_value(dtype)}.")
    if dtype in ("str", "bytes"):  # numpy pads every label to the longest
        size = len(labels) * max(len(str(label)) for label in labels)
        require(size <= 10**7, "labels is too large.")
    message = f"labels must have the dtype {dtype}."
    try:
        classes = np.array(labels, dtype=dtype)
    except (ValueError, TypeError, OverflowError):
        raise InvalidFieldError(message) from None
    require(tuple(classes.tolist()) == labels, message)
    return classes


def encode_table_schema(schema: TableSchema | None) -> Any:
    return schema and json.loads(json.dumps(schema.to_dict()))  # tuples become lists


def decode_table_schema(fields: JsonObject, feature_count: int) -> TableSchema:
    features = tuple(map(_decode_column, get_field(fields, "features", list)))
    require(len(features) == feature_count, f"table must have {feature_count} features.")
    target = get_field(fields, "target", dict, NULL)
    transform = get_field(fields, "target_transform", dict, NULL)
    require(transform is None or target is not None, "target_transform needs a target.")
    return TableSchema(
        features,
        None if target is None else _decode_column(target),
        tuple(get_list(fields, "names", str)),
        get_field(fields, "has_header", bool),
        _check_encoding(get_field(fields, "encoding", str, NULL)),
        get_field(fields, "checksum", int, NULL),
        None if transform is None else _decode_transform(transform),
    )


def _decode_labels(items: Sequence[Any], name: str) -> tuple[Any, ...]:
    labels = tuple(decode_scalar(item, name) for item in items)
    require(len(set(labels)) == len(labels), f"{name} has a duplicate.")
    return labels


def _decode_column(fields: Any) -> ColumnSchema:
    column = ColumnSchema(
        get_field(fields, "name", str),
        get_field(fields, "kind", str),
        get_field(fields, "decimal", str, NULL),
        get_field(fields, "unit", str),
        get_field(fields, "day_first", bool, NULL),
        _decode_labels(get_list(fields, "categories", str), "categories"),
        tuple(get_list(fields, "missing", str)),
    )
    require(column.kind in KINDS, f"kind must be one of {', '.join(KINDS)}.")
    require(column.decimal in (None, ".", ","), "decimal must be a point, a comma or null.")
    return column


def _decode_transform(fields: JsonObject) -> TargetTransform:
    try:
        return TargetTransform(get_field(fields, "kind", str), get_field(fields, "cutoff", float))
    except InputError as error:
        raise InvalidFieldError(str(error)) from None


def _check_encoding(encoding: str | None) -> str | None:
    try:
        "a".encode(encoding or "ascii")
    except (LookupError, ValueError):
        raise InvalidFieldError(f"the encoding {format_value(encoding)} is unknown.") from None
    return encoding
