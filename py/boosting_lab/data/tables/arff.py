"""Parse Weka's ARFF format: attribute declarations, then comma-separated rows."""

import io
import re
from collections.abc import Iterator

from boosting_lab.data.tables.cells import PADDING, Record, RecordBuffer
from boosting_lab.data.tables.grid import ColumnDeclaration, DeclaredKind
from boosting_lab.data.tables.layout import Layout
from boosting_lab.errors import InputError

_SIGNATURE = re.compile(rb"(?i)(?:\s|%.*\n)*+@relation\s")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w+)")
_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_KINDS: dict[str, DeclaredKind] = {
    "{": "categorical",
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
}


def is_arff(data: bytes) -> bool:
    return _SIGNATURE.match(data) is not None


def parse_arff(data: bytes) -> tuple[RecordBuffer, Layout]:
    """Return the data records and the declared layout of the output of `normalize_lines`."""
    lines = _iterate_lines(data)
    names, declarations = [], []
    for line, text in lines:
        if match := _ATTRIBUTE.match(text):
            names.append(_unquote_value(match[1]))
            listed = (
                _CELL.findall(text[match.end() :].rpartition("}")[0]) if match[2] == "{" else []
            )
            categories = tuple(_unquote_value(cell.strip()) for cell in listed)
            kind = _KINDS.get(match[2].lower())
            declarations.append(ColumnDeclaration(kind=kind, categories=categories))
        elif text.lower().startswith("@data") and names:
            return RecordBuffer.from_records(_parse_rows(lines)), Layout(
                names, len(names), line + 1, declarations
            )
        elif not text.lower().startswith("@relation"):
            raise InputError(f"Line {line} of the ARFF header is not a supported declaration.")
    raise InputError("The ARFF file has no @data section.")


def _iterate_lines(data: bytes) -> Iterator[tuple[int, str]]:
    """Yield the number and text of each line that is neither blank nor a comment."""
    for line, content in enumerate(io.BytesIO(data), start=1):
        text = content.decode().strip()
        if text and not text.startswith("%") and content != PADDING:
            yield line, text


def _parse_rows(lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
    for line, text in lines:
        if text.startswith("{"):
            raise InputError(f"Line {line} is in the sparse ARFF format. Save the file as CSV.")
        yield line, [_unquote_value(cell.strip()) for cell in _CELL.findall(text)]


def _unquote_value(text: str) -> str:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", text[1:-1])
    return text
