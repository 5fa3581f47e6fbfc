"""Runs a user's program inside the sandbox's worker.

Nothing here isolates the program. The browser does that: see web/src/sandbox/.
"""

import json
import linecache
import random
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, TypedDict

import numpy as np

from boosting_lab.exercises.runner_data import decode_plain_data, encode_plain_data

FILENAME = "your_code.py"
MAX_MESSAGE_LENGTH = 2000
MAX_TRACEBACK_LENGTH = 20_000
# Imported once, before the memory snapshot from which every worker starts.
PRELOADED_MODULES = (
    *("collections", "dataclasses", "heapq", "itertools", "math", "statistics", "typing"),
    *("numpy.linalg", "numpy.ma", "numpy.random"),
    "boosting_lab.estimators.public",
    "boosting_lab.exercises.harness",
    "boosting_lab.exercises.scratchpad",
)


class ErrorReport(TypedDict):
    message: str
    traceback: str
    line: int | None  # the last line of the program that was running, from 1


class Program:
    """The source code that a user wrote."""

    def __init__(self, source: str) -> None:
        self.source = source

    def execute_source(self, variables: Mapping[str, object] | None = None) -> dict[str, Any]:
        """Run the source as `__main__`, with `variables` predefined, and return its globals."""
        code = compile(self.source, FILENAME, "exec", dont_inherit=True)
        self._register_source()
        module = ModuleType("__main__")
        vars(module).update(variables or {})
        # dataclasses and typing look up a class's module by name.
        previous_module, sys.modules["__main__"] = sys.modules["__main__"], module
        try:
            exec(code, vars(module))
        finally:
            sys.modules["__main__"] = previous_module
        return vars(module)

    def describe_error(self, error: BaseException) -> ErrorReport:
        """Format `error`, with only the program's own frames in the traceback."""
        self._register_source()
        summary = traceback.TracebackException.from_exception(error)
        _remove_library_frames(summary)
        line = summary.stack[-1].lineno if summary.stack else None
        detail = str(summary)
        if isinstance(error, SyntaxError) and error.filename == FILENAME:
            line, detail = error.lineno, error.msg
        message = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
        if isinstance(error, MemoryError):
            message = f"MemoryError: The code ran out of memory. {detail}".strip()
        return {
            "message": message[:MAX_MESSAGE_LENGTH],
            "traceback": "".join(summary.format())[:MAX_TRACEBACK_LENGTH],
            "line": line,
        }

    def _register_source(self) -> None:
        lines = self.source.splitlines(keepends=True)
        linecache.cache[FILENAME] = (len(self.source), None, lines, FILENAME)


def _remove_library_frames(summary: traceback.TracebackException) -> None:
    summary.stack[:] = [frame for frame in summary.stack if frame.filename == FILENAME]
    for chained in (summary.__cause__, summary.__context__):
        if chained:
            _remove_library_frames(chained)


def preload_modules() -> None:
    for name in PRELOADED_MODULES:
        import_module(name)


def reseed_generators() -> None:
    """Without this, every worker would draw the random numbers that the snapshot holds."""
    random.seed()
    np.random.seed()


def run_job(source: str, entry_point: str, input_text: str) -> tuple[Literal["ok", "error"], str]:
    """Call `entry_point`, written "module:function", with the program and the decoded input.

    Returns:
        "ok" and the encoded return value, or "error" and an `ErrorReport` as JSON.
    """
    module_name, function_name = entry_point.split(":")
    function = getattr(import_module(module_name), function_name)
    program = Program(source)
    reserve = bytearray(2**20)  # freed to leave room for formatting a MemoryError
    try:
        return "ok", encode_plain_data(function(program, decode_plain_data(input_text)))
    except BaseException as error:  # including SystemExit and KeyboardInterrupt
        del reserve
        return "error", json.dumps(program.describe_error(error))
    finally:
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, ValueError):  # the program replaced or closed it
                stream.flush()
