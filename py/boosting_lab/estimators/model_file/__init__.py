"""Model files: a fitted estimator as plain data. docs/model-files.md gives the format.

archive     the ZIP container, its version and its size limit
fields      JSON values and their type checks
nodes       the trees' arrays
ensemble    the members and their aggregation
columns     the features, the classes and the table schema
estimator   the class, its parameters and its fitted attributes
"""

import os
from pathlib import Path

from boosting_lab.errors import InputError
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.model_file.archive import read_archive, write_archive
from boosting_lab.estimators.model_file.estimator import decode_estimator, encode_estimator
from boosting_lab.estimators.model_file.fields import InvalidFieldError
from boosting_lab.utils.formatting import quote_text

FilePath = str | os.PathLike[str]


def save_model(estimator: Estimator, path: FilePath) -> None:
    """Write a fitted estimator to a model file. A failed call leaves an existing file unchanged.

    Raises:
        InputError: If the estimator cannot be stored as plain data, or `path` cannot be written.
    """
    content = serialize_model(estimator)
    check_destination(path)
    try:
        _replace_file(Path(path).resolve(), content)
    except OSError as error:
        raise InputError(f"Cannot write {_quote_path(path)}: {error.strerror}.") from None


def load_model(path: FilePath) -> Estimator:
    """Return the fitted estimator in a model file. Nothing in the file is executed.

    Raises:
        InputError: If the file is unreadable, damaged, of another format or of a newer version.
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {_quote_path(path)}: {error.strerror}.") from None
    return deserialize_model(content)


def serialize_model(estimator: Estimator) -> bytes:
    """Return the content of the estimator's model file."""
    document, buffers = encode_estimator(estimator)
    try:
        decode_estimator(document, buffers)  # never write a file that loading would refuse
    except InvalidFieldError as error:
        raise InputError(f"This {type(estimator).__name__} cannot be saved: {error}") from None
    return write_archive(document, buffers)


def deserialize_model(content: bytes) -> Estimator:
    """Invert `serialize_model`, validating every field."""
    try:
        return decode_estimator(*read_archive(content))
    except InvalidFieldError as error:
        raise InputError(f"The model file is damaged: {error}") from None


def check_destination(path: FilePath) -> None:
    """Raise InputError unless `path` names a regular file, or a new one in a directory."""
    destination = Path(path)
    if not destination.parent.is_dir():
        raise InputError(f"Cannot write {_quote_path(path)}: its directory does not exist.")
    if destination.exists() and not destination.is_file():
        raise InputError(f"Cannot write {_quote_path(path)}: it is not a regular file.")


def _replace_file(destination: Path, content: bytes) -> None:
    # Not `tempfile`: its files are private to the user, and the page would have to download it.
    temporary = destination.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if destination.exists():
                temporary.chmod(destination.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(destination)
    finally:
        temporary.unlink(missing_ok=True)


def _quote_path(path: FilePath) -> str:
    return quote_text(os.fspath(path), 200)
