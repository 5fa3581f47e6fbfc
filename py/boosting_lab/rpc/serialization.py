"""Encodes a reply as one block of bytes, so that the page reads arrays without parsing.

The block is the length of a JSON header (4 bytes, little-endian), the header, then the arrays.
The header and each array are padded to 8 bytes. web/src/rpc/serialization.ts decodes it.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

# JavaScript's 64-bit integer arrays hold BigInts, which the drawing code cannot use.
_WIRE_DTYPES = {"int64": "int32", "uint64": "uint32", "bool": "uint8"}


def encode_message(message: object) -> bytes:
    blocks: list[bytes] = []

    def append_array(array: NDArray[Any]) -> object:
        name = _get_wire_dtype(array.dtype)
        offset = sum(map(len, blocks))
        data = array.astype(name, copy=False).tobytes()
        blocks.extend((data, bytes(-len(data) % 8)))
        return {"$array": [name, offset, array.size]}

    header = json.dumps(convert_to_json(message), default=append_array).encode()
    header += b" " * (-(4 + len(header)) % 8)
    return b"".join([len(header).to_bytes(4, "little"), header, *blocks])


def convert_to_json(value: Any) -> Any:
    """Convert to JSON's types, except arrays. Field names become camelCase, and NaN null."""
    if value is None or isinstance(value, str | int | np.ndarray):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, np.generic):
        return convert_to_json(value.item())
    if is_dataclass(value):
        return {
            to_camel_case(f.name): convert_to_json(getattr(value, f.name)) for f in fields(value)
        }
    if isinstance(value, Mapping):
        return {key: convert_to_json(item) for key, item in value.items()}
    return [convert_to_json(item) for item in value]


@cache
def _get_wire_dtype(dtype: np.dtype[Any]) -> str:
    return _WIRE_DTYPES.get(dtype.name, dtype.name)


@cache
def to_camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))
