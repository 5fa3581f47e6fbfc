"""Convert values to strict JSON, and read them back with type checks."""

import math
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.formatting import truncate_text

JsonObject = dict[str, Any]
NULL = type(None)
NON_FINITE_FLOATS = ("nan", "inf", "-inf")


class InvalidFieldError(Exception):
    """A part of a model file violates the format. The message names the part."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InvalidFieldError(message)


def get_field(parent: Any, name: str, *types: type) -> Any:
    """Return `parent[name]`, whose type must be exactly one of `types`."""
    require(isinstance(parent, dict) and name in parent, f"the field {name} is missing.")
    if type(value := parent[name]) not in types:
        expected = " or ".join(each.__name__ for each in types)
        raise InvalidFieldError(f"{name} must be {expected}; got {format_value(value)}.")
    return value


def get_list(parent: Any, name: str, *item_types: type) -> list[Any]:
    """Return the list `parent[name]`, whose items must have one of `item_types`."""
    items: list[Any] = get_field(parent, name, list)
    require(set(map(type, items)) <= {*item_types}, f"{name} has an item of the wrong type.")
    return items


def get_floats(parent: Any, name: str, length: int | None = None) -> Floats:
    """Return a list of floats as an array, shape (length,)."""
    values = [decode_scalar(item, name) for item in get_field(parent, name, list)]
    require(all(type(value) is float for value in values), f"{name} must hold only floats.")
    require(length in (None, len(values)), f"{name} must have {length} items; got {len(values)}.")
    return np.array(values, dtype=np.float64)


def encode_scalar(value: Any, name: str) -> Any:
    """Return a label or a number as JSON. Bytes and non-finite floats become tagged objects."""
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if type(value) is float and not math.isfinite(value):
        return {"float": str(value)}
    if type(value) not in (str, int, float, bool, NULL):
        raise InputError(
            f"A model file cannot hold {format_value(value)}, a {type(value).__name__} in {name}. "
            "Convert it to text or a number, and fit again."
        )
    return value


def encode_scalars(values: Any, name: str) -> list[Any]:
    return [encode_scalar(value, name) for value in values]


def decode_scalar(value: Any, name: str) -> Any:
    """Invert `encode_scalar`."""
    match value:
        case {"float": str(text)} if text in NON_FINITE_FLOATS:
            return float(text)
        case {"bytes": str(text)} if not len(text) % 2 and not text.strip("0123456789abcdef"):
            return bytes.fromhex(text)
        case dict() | list():
            raise InvalidFieldError(f"{name} must hold scalars; got {format_value(value)}.")
    return value


def format_value(value: Any) -> str:
    return truncate_text(repr(value), 60)
