"""The container: a ZIP archive of model.json and one binary entry for each node array."""

import io
import json
import zipfile

from boosting_lab.errors import InputError
from boosting_lab.estimators.model_file.fields import InvalidFieldError, JsonObject, require

FORMAT = "boosting-lab-model"
VERSION = 1
DOCUMENT_NAME = "model.json"
# A model that compresses better than this is stored without compression.
MAX_COMPRESSION_RATIO = 100
# zipfile bounds the output of only these methods.
COMPRESSION_METHODS = (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED)

Buffers = dict[str, bytes]


def write_archive(document: JsonObject, buffers: Buffers) -> bytes:
    """Return the archive. It has no timestamps, so equal models give equal bytes."""
    text = json.dumps({"format": FORMAT, "version": VERSION, **document}, allow_nan=False)
    entries = {DOCUMENT_NAME: text.encode(), **buffers}
    content = _write_entries(entries, zipfile.ZIP_DEFLATED)
    if sum(map(len, entries.values())) > MAX_COMPRESSION_RATIO * len(content):
        return _write_entries(entries, zipfile.ZIP_STORED)
    return content


def read_archive(content: bytes) -> tuple[JsonObject, Buffers]:
    """Return the parsed model.json, and the other entries by name."""
    if not content.startswith(b"PK"):
        causes = {b"": "it is empty", b"\x80": "it is a pickle, which is never loaded"}
        cause = causes.get(content[:1], "it is not a ZIP archive")
        raise InputError(f"This is not a Boosting Lab model file: {cause}.")
    try:
        buffers = _read_entries(content)
    except (InputError, InvalidFieldError):
        raise
    except Exception as error:  # zipfile and zlib raise many types for corrupt input
        raise InvalidFieldError(f"its ZIP archive is truncated or corrupt ({error}).") from None
    try:
        document = json.loads(buffers.pop(DOCUMENT_NAME))
    except (ValueError, RecursionError) as error:
        raise InvalidFieldError(f"{DOCUMENT_NAME} is not valid JSON ({error}).") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'This is not a Boosting Lab model file: its format is not "{FORMAT}".')
    version = document.get("version")
    require(type(version) is int and version >= 1, "version must be a positive integer.")
    if version != VERSION:
        raise InputError(
            f"The model file has version {version}, and this release reads up to version "
            f"{VERSION}. Open it with a newer Boosting Lab."
        )
    return document, buffers


def _write_entries(entries: Buffers, method: int) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, method, compresslevel=1)
    return output.getvalue()


def _read_entries(content: bytes) -> Buffers:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if DOCUMENT_NAME not in archive.namelist():
            raise InputError(f"This is not a Boosting Lab model file: it has no {DOCUMENT_NAME}.")
        entries = archive.infolist()
        size = sum(entry.file_size for entry in entries)
        require(
            size <= MAX_COMPRESSION_RATIO * len(content),
            f"its {len(content):,} bytes would inflate to {size:,}, and the limit is "
            f"{MAX_COMPRESSION_RATIO} times its size.",
        )
        buffers = {}
        for entry in entries:
            require(entry.compress_type in COMPRESSION_METHODS, "its compression is not deflate.")
            with archive.open(entry) as file:
                # An unbounded read would inflate the whole stream, whatever size it declares.
                buffers[entry.filename] = file.read(entry.file_size)
        return buffers
