"""Transcode a text file to UTF-8 with uniform line endings."""

import codecs

from boosting_lab.data.tables.cells import PADDING
from boosting_lab.data.tables.notes import Note
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import quote_text

UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A table has too few words to distinguish more code pages. With cp1250, cp1251 or cp932 as a
# candidate, Western files with "£" or French names are misdetected.
LEGACY_ENCODINGS = ("cp1252", "gb18030", "cp949")
ANY_ENCODING = "any"  # the value of the option `encoding` that detects among ALL_ENCODINGS
ALL_ENCODINGS = (
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "gb18030", "cp949", "cp950"),
)
NOT_TEXT_MESSAGE = "The file is neither text nor .xlsx. Save it as CSV (UTF-8) and try again."


def detect_encoding(data: bytes, expected_encoding: str | None = None) -> str:
    """Return the codec name for `data`. A legacy `expected_encoding` replaces LEGACY_ENCODINGS."""
    import chardet  # deferred: the page fetches it only when a file is opened

    legacy: tuple[str, ...] = LEGACY_ENCODINGS
    if expected_encoding and not is_unicode(expected_encoding):
        legacy = (expected_encoding,)
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=[*UNICODE_ENCODINGS, *legacy],
        no_match_encoding=legacy[0],
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(NOT_TEXT_MESSAGE)
    return encoding


def detect_any_encoding(data: bytes) -> str:
    """Return the codec name for `data` among ALL_ENCODINGS. Valid UTF-8 is always UTF-8.

    With this many candidates, chardet reads Spanish as Cyrillic, and charset_normalizer does not.
    """
    from charset_normalizer import from_bytes  # deferred, like chardet

    matches = from_bytes(
        data, cp_isolation=list(ALL_ENCODINGS), threshold=100, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None:
        raise InputError(NOT_TEXT_MESSAGE)
    return codecs.lookup(match.encoding).name


def is_unicode(encoding: str) -> bool:
    """Whether `encoding` is a Unicode transformation format or ASCII, its subset."""
    return codecs.lookup(encoding).name.startswith(("utf", "ascii"))


def transcode_to_utf8(data: bytes, encoding: str, notes: list[Note]) -> bytes:
    """Convert `data` from `encoding`. Invalid bytes become U+FFFD, and a note is appended.

    The result is bytes because one non-Latin-1 character doubles the size of a `str`.
    """
    try:
        text = data.decode(encoding, errors="replace")
    except (LookupError, ValueError):
        raise InputError(f"The file cannot be read as {quote_text(encoding)} text.") from None
    if (index := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, index) + 1
        message = f"Bytes that are not valid {encoding} were read as \ufffd, first on line {line}."
        notes.append(Note(message, line))
    elif encoding == "utf-8":
        return data  # saves a copy
    return text.encode(errors="replace")


def find_damaged_utf8_line(data: bytes) -> int | None:
    """Return the line of the first invalid byte if `data` is mostly multi-byte UTF-8, else None."""
    text = data.decode(errors="replace")
    non_ascii_count = len(text) - len(text.encode("ascii", errors="ignore"))
    if 0 < 2 * text.count("\ufffd") < non_ascii_count:
        return text.count("\n", 0, text.index("\ufffd")) + 1
    return None


def normalize_lines(data: bytes) -> bytes:
    """Remove byte order marks and NULs, end each line with one line feed, and append PADDING."""
    while data.startswith(codecs.BOM_UTF8):
        data = data.removeprefix(codecs.BOM_UTF8)
    data = data.replace(b"\0", b"")
    if b"\r" in data:
        # CR CR LF is one line ending: Python's csv module writes it on Windows in text mode.
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data + (b"\n" + PADDING)
