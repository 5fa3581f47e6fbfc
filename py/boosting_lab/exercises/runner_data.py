"""Plain data as JSON text: all that crosses into or out of the sandbox.

Unlike pickle, decoding runs no code, so it is safe on text that untrusted code wrote.
"""

import base64
import json
from typing import Any

import numpy as np

from boosting_lab.errors import InputError

ARRAY_KEY = "$array"
ARRAY_DTYPES = frozenset(np.dtype(code).name for code in "?bhiqBHIQefd")


def encode_plain_data(value: object) -> str:
    """Encode None, numbers, strings, lists, tuples, dicts and numeric arrays.

    Raises:
        TypeError: `value` contains any other type.
    """
    return json.dumps(value, default=_encode_numpy_value, separators=(",", ":"))


def decode_plain_data(text: str) -> Any:
    """The inverse of `encode_plain_data`, except that tuples become lists."""
    try:
        return json.loads(text, object_hook=_decode_array)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InputError("The code returned malformed data.") from error


def _encode_numpy_value(value: object) -> object:
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"Expected numbers, strings, lists or arrays; got {type(value).__name__}.")
    if value.dtype.name not in ARRAY_DTYPES:
        raise TypeError(f"Expected an array of numbers; got dtype {value.dtype}.")
    if isinstance(value, np.generic):
        return value.item()
    content = value.astype(value.dtype.name, copy=False).tobytes()  # in native byte order
    return {ARRAY_KEY: [value.dtype.name, value.shape, base64.b64encode(content).decode()]}


def _decode_array(fields: dict[str, Any]) -> object:
    if ARRAY_KEY not in fields:
        return fields
    dtype, shape, content = fields[ARRAY_KEY]
    if dtype not in ARRAY_DTYPES:
        raise ValueError(f"Unsupported dtype {dtype!r}.")
    return np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
