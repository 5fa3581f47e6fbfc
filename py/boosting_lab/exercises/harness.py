"""The exercises' entry point in the sandbox. It reports what the code returned, never a verdict."""

import copy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from boosting_lab.exercises.drivers import LAB_RUNS, Functions, LabData
from boosting_lab.exercises.runner import Program
from boosting_lab.exercises.runner_data import encode_plain_data
from boosting_lab.exercises.toolkit import PREDEFINED_FUNCTIONS

PACKAGE = "boosting_lab"
NO_IMPORT_MESSAGE = f"An exercise cannot import {PACKAGE}. Use numpy and the standard library."


def run_exercises(_program: Program, tasks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Run one student's answers. Each task has "id", "source", "cases" and perhaps "lab"."""
    with _hide_package(), warnings.catch_warnings(action="ignore"):
        return [_run_task(task) for task in tasks]


def _run_task(task: dict[str, Any]) -> dict[str, Any]:
    program = Program(task["source"])
    try:
        functions = load_functions(task["id"], program)
    except (Exception, SystemExit) as error:
        return _report_error(program, error)
    report: dict[str, Any] = {"cases": [run_case(program, functions, *c) for c in task["cases"]]}
    if task.get("lab"):
        # A print inside a function that is called thousands of times would end the run.
        with redirect_stdout(None):
            report["lab"] = run_lab(task["id"], program, functions, LabData(**task["lab"]))
    return report


def load_functions(exercise_id: str, program: Program) -> Functions:
    return program.execute_source(PREDEFINED_FUNCTIONS.get(exercise_id))


def run_case(
    program: Program, functions: Functions, expression: str, inputs: dict[str, Any]
) -> dict[str, Any]:
    """Evaluate `expression`. Returns "value" and the names of "mutated" inputs, or "error"."""
    arguments = copy.deepcopy(inputs)
    if "rng" in inputs:
        arguments["rng"] = np.random.default_rng(inputs["rng"])
    try:
        value = _convert_to_lists(eval(expression, {**functions, **arguments}))
        encode_plain_data(value)  # an unsupported type fails this case, and not the whole job
    except (Exception, SystemExit) as error:
        return _report_error(program, error)
    arrays = (name for name in inputs if isinstance(inputs[name], np.ndarray))
    mutated = [name for name in arrays if not np.array_equal(inputs[name], arguments[name])]
    return {"value": value, "mutated": mutated}


def _convert_to_lists(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_convert_to_lists(item) for item in value]
    return None if value is ... else value


def run_lab(
    exercise_id: str, program: Program, functions: Functions, data: LabData
) -> dict[str, Any]:
    """Returns the "rounds" that finished, and the "error" that ended them, if any."""
    rounds = []
    try:
        for result in LAB_RUNS[exercise_id].run(functions, data):
            rounds.append({name: _compact_value(value) for name, value in vars(result).items()})
    except (Exception, SystemExit) as error:
        return {"rounds": rounds, **_report_error(program, error)}
    return {"rounds": rounds}


def _compact_value(value: object) -> object:
    return value.astype(np.float32) if isinstance(value, np.ndarray) else value


def _report_error(program: Program, error: BaseException) -> dict[str, Any]:
    report = program.describe_error(error)
    if isinstance(error, ImportError) and (error.name or "").startswith(PACKAGE):
        report["message"] = NO_IMPORT_MESSAGE
    return {"error": report}


@contextmanager
def _hide_package() -> Iterator[None]:
    """Make importing the lab's own algorithms and solutions fail."""
    modules = {name: module for name, module in sys.modules.items() if name.startswith(PACKAGE)}
    sys.modules.update(dict.fromkeys(modules))  # type: ignore[arg-type]
    try:
        yield
    finally:
        sys.modules.update(modules)
