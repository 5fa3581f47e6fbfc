"""load_grid: the entry point that selects a parser for a source and returns its Grid."""

import os
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from boosting_lab.data.tables import arff, decoding, layout, limits, text
from boosting_lab.data.tables.grid import Grid, GridOptions
from boosting_lab.data.tables.notes import Note
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import quote_text

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]

_UNSUPPORTED_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"PAR1\x15": "Parquet. Save it as CSV",
}


def load_grid(
    source: Source,
    *,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    expected_names: Sequence[str] | None = None,
    expected_encoding: str | None = None,
    detect_structure: bool = True,
    allow_damaged: bool = False,
) -> Generator[None, None, Grid]:
    """Parse a text file or a workbook. Yields periodically so that the caller can cancel.

    Args:
        source: A path, bytes or an open file.
        header: Whether the table has a header row; None to detect it.
        sheet: The sheet of a workbook to read; None to select one.
        encoding: The encoding of a text file; None or "any" to detect it.
        expected_names: For a file to predict, the column names of the training file. The header
            is the record that contains most of them, and every later record is exactly one row.
        expected_encoding: For a file to predict, `Grid.encoding` of the training file. Unless it
            is a Unicode encoding, it is the only legacy code page that detection considers.
        detect_structure, allow_damaged: The options of `read_table`.
    """
    # Release each copy of the file once the next exists: WebAssembly memory never shrinks.
    content = read_source(source)
    del source
    options = GridOptions(header, expected_names, detect_structure, allow_damaged)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        from boosting_lab.data.tables import workbook  # deferred, like its library in the page

        return (yield from workbook.load_workbook_grid(content, sheet, options))

    notes: list[Note] = []
    if isinstance(content, str):
        content, encoding = content.encode(errors="replace"), None
    elif encoding and encoding != decoding.ANY_ENCODING:
        content = decoding.transcode_to_utf8(content, encoding, notes)
    else:
        if encoding:
            encoding = decoding.detect_any_encoding(content)
        else:
            encoding = decoding.detect_encoding(content, expected_encoding)
        if not decoding.is_unicode(encoding):
            encoding = _confirm_legacy_encoding(content, encoding, allow_damaged, notes)
        if encoding != "ascii":
            content = decoding.transcode_to_utf8(content, encoding, notes)
    content = decoding.normalize_lines(content)

    if detect_structure and arff.is_arff(content):
        (records, table_layout), delimiter = arff.parse_arff(content), ","
    else:
        records, delimiter = text.parse_text(content, options)
        table_layout = layout.detect_layout(records, delimiter, options, notes)
    grid = layout.build_grid(records, table_layout, delimiter, options, notes)
    return replace(grid, notes=tuple(notes), encoding=encoding)


def _confirm_legacy_encoding(
    content: bytes, encoding: str, allow_damaged: bool, notes: list[Note]
) -> str:
    """Return `encoding` with a note, unless `content` is UTF-8 with a few invalid bytes."""
    line = decoding.find_damaged_utf8_line(content)
    if line is None:
        advice = "If some letters look wrong, set the encoding or save the file as UTF-8."
        notes.append(Note(f"The file is not UTF-8, and was read as {encoding}. {advice}"))
        return encoding
    if not allow_damaged:
        raise InputError(
            f"The file is UTF-8, but line {line} has an invalid byte. "
            "Correct that line, or set the encoding option to utf-8 to read it as it is."
        )
    return "utf-8"


def read_source(source: Source) -> bytes | str:
    """Return the content of `source`, after checking its size and its format signature."""
    content: bytes | str
    if isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    elif isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                content = file.read(limits.MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"Cannot open {quote_text(os.fspath(source), 200)}: {cause}."
            ) from None
    else:
        content = source.read(limits.MAX_BYTES + 1)
    limits.check_byte_count(len(content))
    for signature, description in _UNSUPPORTED_FORMATS.items():
        if isinstance(content, bytes) and content.startswith(signature):
            raise InputError(f"The file is {description}.")
    return content
