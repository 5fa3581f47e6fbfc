"""The engine's source, read from the files that are running."""

import inspect
import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
ENGINE_PATTERNS = (
    "__init__.py",
    "errors.py",
    "utils/*.py",
    "trees/**/*.py",
    "ensembles/**/*.py",
    "estimators/**/*.py",
)


@dataclass(frozen=True)
class FunctionSource:
    path: str
    first_line: int  # where the function begins, counted from 1
    function_text: str
    file_text: str


def get_function_source(function: Callable[..., object]) -> FunctionSource:
    path = function.__module__.replace(".", "/") + ".py"
    lines, first_line = inspect.getsourcelines(function)
    return FunctionSource(
        path, first_line, "".join(lines), (PACKAGE.parent / path).read_text("utf-8")
    )


def build_engine_zip() -> bytes:
    """The estimators and all that they need but numpy. Python imports straight from a zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(file for pattern in ENGINE_PATTERNS for file in PACKAGE.glob(pattern)):
            archive.writestr(file.relative_to(PACKAGE.parent).as_posix(), file.read_bytes())
        for licence in PACKAGE.parent.glob("boosting_lab-*.dist-info/**/LICENSE"):
            archive.writestr("LICENSE", licence.read_bytes())
    return buffer.getvalue()
