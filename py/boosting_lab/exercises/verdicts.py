"""Turns the sandbox's untrusted report into a verdict. No student's code runs here."""

import warnings
import zlib
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.exercises.cases import CASE_GENERATORS, Case
from boosting_lab.exercises.course import Exercise, load_exercise
from boosting_lab.exercises.drivers import Functions
from boosting_lab.exercises.harness import load_functions, run_case
from boosting_lab.exercises.judges import Fault, MalformedValueError, are_close
from boosting_lab.exercises.runner import Program

MALFORMED_MESSAGE = "The code returned malformed data."
MAX_VALUE_LENGTH = 400


@dataclass(frozen=True)
class FailedCase:
    call: str
    inputs: list[str]  # each as an assignment
    expected: str
    got: str


@dataclass(frozen=True)
class ExerciseVerdict:
    is_passed: bool
    message: str
    passed_count: int = 0
    case_count: int = 0
    failed_case: FailedCase | None = None
    line: int | None = None  # of an exception
    traceback: str = ""


@lru_cache(maxsize=64)
def generate_cases(exercise_id: str, source: str) -> list[Case]:
    """Seeded by the code: its mark is repeatable, yet writing answers into it changes the cases."""
    rng = np.random.default_rng(zlib.crc32(source.encode(errors="replace")))
    return list(CASE_GENERATORS[load_exercise(exercise_id).id](rng))


def build_task(exercise_id: str, source: str) -> dict[str, Any]:
    """The input of `run_exercises` for one answer. It holds no expected value."""
    cases = [(case.expression, case.inputs) for case in generate_cases(exercise_id, source)]
    return {"id": exercise_id, "source": source, "cases": cases}


@cache
def load_trusted_functions(exercise_id: str, source: str) -> Functions:
    """Only for the course's own solutions and their variants."""
    return load_functions(exercise_id, Program(source))


def _evaluate_trusted(exercise_id: str, source: str, case: Case) -> Any:
    functions = load_trusted_functions(exercise_id, source)
    with warnings.catch_warnings(action="ignore"):
        return run_case(Program(source), functions, case.expression, case.inputs).get("value")


def judge_report(exercise_id: str, source: str, report: object) -> ExerciseVerdict:
    try:
        return _judge_report(load_exercise(exercise_id), source, report)
    except InputError as error:
        return ExerciseVerdict(False, str(error))


def _judge_report(exercise: Exercise, source: str, report: object) -> ExerciseVerdict:
    cases = generate_cases(exercise.id, source)
    match report:
        case {"error": error}:
            return parse_error(error)
        case {"cases": list(results)} if len(results) == len(cases):
            verdicts = [
                _judge_case(exercise, c, result) for c, result in zip(cases, results, strict=True)
            ]
        case _:
            raise InputError(MALFORMED_MESSAGE)
    failures = [(c, r, v) for c, r, v in zip(cases, results, verdicts, strict=True) if v]
    if not failures:
        return ExerciseVerdict(True, f"All {len(cases)} checks pass.", len(cases), len(cases))
    first_case, first_result, verdict = failures[0]
    if first_result.get("value") is not None:
        values = [(c, r.get("value")) for c, r, _ in failures if c.check == first_case.check]
        passed_cases = [c for c, v in zip(cases, verdicts, strict=True) if v is None]
        message = _name_mistake(exercise, values, passed_cases)
        verdict = replace(verdict, message=message or verdict.message)
    return replace(verdict, passed_count=len(cases) - len(failures), case_count=len(cases))


def parse_error(error: object) -> ExerciseVerdict:
    match error:
        case {"message": str(message), "traceback": str(traceback), "line": int() | None as line}:
            is_valid_line = line is not None and 0 < line < 1_000_000
            return ExerciseVerdict(
                False, message, line=line if is_valid_line else None, traceback=traceback
            )
    raise InputError(MALFORMED_MESSAGE)


def _judge_case(exercise: Exercise, case: Case, result: object) -> ExerciseVerdict | None:
    """None if the case passes."""
    expected = _evaluate_trusted(exercise.id, exercise.solution, case)
    match result:
        case {"error": error}:
            return replace(parse_error(error), failed_case=_describe_case(case, expected, "error"))
        case {"value": got, "mutated": list(mutated_names)}:
            fault = _find_fault(case, got, expected)
        case _:
            raise InputError(MALFORMED_MESSAGE)
    if fault is None:
        return None
    message = fault.message or "The result is wrong."
    if mutated_names:
        message += f" The code also changes its input {format_value(mutated_names[0])} in place."
    failed_case = _describe_case(case, *(fault.expected_and_got or (expected, got)))
    return ExerciseVerdict(False, message, failed_case=failed_case)


def _find_fault(case: Case, got: Any, expected: Any) -> Fault | None:
    if got is None:
        return Fault("The function returned None. Is a return statement missing?")
    try:
        with np.errstate(all="ignore"):
            return case.check.judge(case.inputs, got, expected)
    except MalformedValueError as error:
        return Fault(str(error))


def _name_mistake(
    exercise: Exercise, failures: list[tuple[Case, Any]], passed_cases: list[Case]
) -> str | None:
    """The closest known mistake that reproduces the first failure, and over half of them all."""
    scores = {}
    for mistake in exercise.mistakes:
        evaluate = partial(_evaluate_trusted, exercise.id, mistake.source)
        matches = (_are_equivalent(case, got, evaluate(case)) for case, got in failures)
        if next(matches) and (match_count := 1 + sum(matches)) > len(failures) / 2:
            reports = ((case, {"value": evaluate(case), "mutated": []}) for case in passed_cases)
            pass_count = sum(_judge_case(exercise, *report) is None for report in reports)
            scores[mistake.message] = match_count + pass_count
    return max(scores, key=scores.__getitem__, default=None)


def _are_equivalent(case: Case, first: Any, second: Any) -> bool:
    try:
        values = [np.hstack(v if isinstance(v, list) else [v]) for v in (first, second)]
        if case.check.call.startswith("best_split"):  # thresholds in one gap are the same split
            values = [case.inputs["X"][:, int(feature)] <= cut for feature, cut in values]
        return values[0].shape == values[1].shape and are_close(*values)
    except (TypeError, ValueError, IndexError, OverflowError):
        return False


def _describe_case(case: Case, expected: object, got: object) -> FailedCase:
    inputs = [
        f"rng = np.random.default_rng({value})"
        if name == "rng"
        else f"{name} = {format_value(value)}"
        for name, value in case.inputs.items()
    ]
    return FailedCase(case.check.call, inputs, format_value(expected), format_value(got))


def format_value(value: object, max_depth: int = 4) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        items = (format_value(item, max_depth - 1) for item in value[:40]) if max_depth else ["…"]
        text = f"[{', '.join(items)}]"
    else:
        text = f"{value + 0:.6g}" if isinstance(value, float) else str(value)
    return text if len(text) <= MAX_VALUE_LENGTH else f"{text[:MAX_VALUE_LENGTH]}…"
