"""Finds the problems of a lesson that is being edited: the first one in each step."""

import re
from dataclasses import dataclass
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.lessons.lesson import Lesson
from boosting_lab.lessons.parser import parse_lesson_values, parse_toml
from boosting_lab.lessons.validation import validate_step
from boosting_lab.runs.session import Resumable, Session

_FILE_NAME = "draft.toml"
_STEP_PATH = re.compile(r"steps\[(\d+)\][. ]")


@dataclass(frozen=True)
class DraftProblem:
    step_index: int | None  # None for a problem outside the steps
    message: str


def find_draft_problems(session: Session, source: str) -> Resumable[list[DraftProblem]]:
    values = parse_toml(_FILE_NAME, source)
    lesson, indices, problems = _parse_valid_steps(values)
    if lesson is None:
        return problems
    for position, index in enumerate(indices):
        try:
            yield from validate_step(session, lesson, position)
        except InputError as error:
            problems.append(DraftProblem(index, _STEP_PATH.sub("", str(error), 1)))
        yield None
    return problems


def _parse_valid_steps(
    values: dict[str, Any],
) -> tuple[Lesson | None, list[int], list[DraftProblem]]:
    """Drop steps until the rest parse. Return the lesson, its steps' indices and the problems."""
    steps = dict(enumerate(values.get("steps", [])))
    problems: list[DraftProblem] = []
    while steps or not problems:
        try:
            lesson = parse_lesson_values(_FILE_NAME, {**values, "steps": list(steps.values())})
        except InputError as error:
            if not (match := _STEP_PATH.match(str(error))):
                return None, [], [*problems, DraftProblem(None, str(error))]
            index = list(steps)[int(match[1]) - 1]
            problems.append(DraftProblem(index, str(error)[match.end() :]))
            del steps[index]
            # The steps that inherit its set-up cannot be checked without it.
            while (index := index + 1) in steps and "setup" not in steps[index]:
                del steps[index]
        else:
            return lesson, list(steps), problems
    return None, [], problems
