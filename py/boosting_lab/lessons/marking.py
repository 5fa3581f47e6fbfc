"""Recomputes the marks of a submission from its answers. It never runs a student's code."""

import math
import re
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from boosting_lab.errors import InputError
from boosting_lab.lessons.evaluator import FigureEvaluator
from boosting_lab.lessons.figures import Style
from boosting_lab.lessons.lesson import Answer, Lesson, LessonStep, StepKind
from boosting_lab.lessons.questions import (
    StudentAnswer,
    get_answer_keys,
    get_marked_settings,
    get_start_settings,
    parse_answer,
)
from boosting_lab.lessons.review import (
    NOT_A_NUMBER_HINT,
    find_correct_choice,
    find_unmet_goal,
    find_unset_goal_key,
    parse_typed_number,
)
from boosting_lab.lessons.submission import Submission, compute_student_seed, normalize_student
from boosting_lab.lessons.templates import Sentence
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import Settings, get_fit_settings, parse_settings
from boosting_lab.utils.typescript import TypeScriptType

# An answer's fit may cost this much (see _estimate_fit_cost), or this many times the step's own.
MAX_FIT_COST = 10_000_000
MAX_FIT_COST_RATIO = 10

# "unmarked" is left to the teacher. "code" must be run in the sandbox.
MarkStatus = Literal["correct", "incorrect", "unanswered", "invalid", "unmarked", "code"]


@dataclass(frozen=True)
class StepMark:
    step_id: str
    kind: StepKind
    status: MarkStatus
    points: float
    max_points: float
    answer: str  # for display; an exercise's code
    expected: str  # the correct choice or number, or ""
    reason: Sentence  # why the answer is incorrect, invalid or unmarked; may be empty
    exercise: str | None
    settings: Annotated[Settings, TypeScriptType("Partial<Settings>")]  # reopen it in the lab


@dataclass(frozen=True)
class MarkedSubmission:
    student: str
    student_key: str  # equal for two files from one student
    seed: int
    is_other_revision: bool  # whether the assignment was edited after the student received it
    marks: list[StepMark]


def mark_submission(
    session: Session, lesson: Lesson, submission: Submission
) -> Resumable[MarkedSubmission]:
    """Mark every step. A bad answer is marked "invalid"; only a foreign file raises InputError."""
    if submission.assignment != lesson.name:
        raise InputError(
            f"The submission is for the assignment “{submission.assignment[:60]}”, "
            f"not “{lesson.name}”."
        )
    seed = compute_student_seed(lesson.name, submission.student)
    marks = []
    for step in lesson.steps:
        answer_values = submission.answers.get(step.id, {})
        marks.append((yield from mark_step(session, lesson, step, seed, answer_values)))
    student_key = normalize_student(submission.student)
    is_other_revision = submission.revision != lesson.revision
    return MarkedSubmission(submission.student, student_key, seed, is_other_revision, marks)


def mark_step(
    session: Session, lesson: Lesson, step: LessonStep, seed: int, answer_values: Any
) -> Resumable[StepMark]:
    """Mark one entry of a submission's `answers` on the sample `seed`."""
    start = get_start_settings(step, seed)
    mark = StepMark(
        step.id, step.kind, "unanswered", 0, step.points, "", "", [], step.exercise, start
    )
    try:
        answer = parse_answer(answer_values)
        mark = replace(mark, answer=format_answer(step, answer))
        if not mark.answer.strip():
            return mark
        if step.kind in ("text", "exercise"):
            return replace(mark, status="code" if step.exercise else "unmarked")
        given = get_marked_settings(step, seed, answer)
        settings = parse_settings(given)
        if get_answer_keys(step) and (hint := find_unset_goal_key(step, settings)):
            return replace(
                mark, status="incorrect", reason=hint, settings=_select_settings(settings, given)
            )
        yield from check_fit_cost(session, step, seed, settings)
        mark = replace(mark, settings=_select_settings(settings, given))
        evaluator = FigureEvaluator(session, lesson, settings)
        return (yield from _mark_computed_step(step, evaluator, answer, mark))
    except InputError as error:
        return replace(mark, status="invalid", reason=[str(error)])


def format_answer(step: LessonStep, answer: StudentAnswer) -> str:
    """Return the parts of `answer` that the step asks for, as text. Blank if it has none."""
    if step.kind in ("text", "exercise"):
        return answer.code if step.exercise else answer.text
    keys = [key for key in get_answer_keys(step) if key in answer.settings]
    parts = [f"{key} = {answer.settings[key]}" for key in keys]
    parts += [answer.choice if step.choices else "", answer.number if step.answer else ""]
    return ", ".join(filter(str.strip, parts))


def check_fit_cost(
    session: Session, step: LessonStep, seed: int, settings: Settings
) -> Resumable[None]:
    """Raise InputError if an answer's parsed `settings` would take too long to fit."""
    reference = parse_settings({**step.get_final_settings(), "seed": seed})
    if get_fit_settings(settings) == get_fit_settings(reference):
        return
    cost = yield from _estimate_fit_cost(session, settings)
    if cost > MAX_FIT_COST:
        limit = MAX_FIT_COST_RATIO * (yield from _estimate_fit_cost(session, reference))
        if cost > limit:
            raise InputError("These settings take too long to mark. Use fewer or smaller trees.")


def _estimate_fit_cost(session: Session, settings: Settings) -> Resumable[int]:
    """Return rows * features * trees * depth. Unlike a time limit, it is the same everywhere."""
    dataset = yield from session.load_dataset(settings)
    tree_count = get_fit_settings(settings).get("trees", 1)
    return int(dataset.train.X.size * tree_count * settings["depth"])


def _select_settings(settings: Settings, given: Settings) -> Settings:
    return {key: settings[key] for key in given}


def _mark_computed_step(
    step: LessonStep, evaluator: FigureEvaluator, answer: StudentAnswer, mark: StepMark
) -> Resumable[StepMark]:
    reason: Sentence | None = None  # None while the answer is correct
    expected_parts = []
    if get_answer_keys(step):
        reason = yield from find_unmet_goal(step, evaluator)
    if step.choices:
        expected_parts.append(step.choices[(yield from find_correct_choice(step, evaluator))].text)
        if reason is None and answer.choice != expected_parts[0]:
            reason = []
    if step.answer:
        expected = yield from evaluator.evaluate_number(step.answer.expected)
        if not math.isfinite(expected):
            reason = [f"“{step.answer.expected.source}” has no value on this sample."]
            return replace(mark, status="unmarked", reason=reason)
        style = evaluator.get_formula_style(step.answer.expected)
        expected_parts.append(f"{100 * expected:.4g}%" if style == "share" else f"{expected:.6g}")
        if reason is None and not _is_number_correct(step.answer, answer.number, expected, style):
            is_number = bool(list_typed_values(answer.number, style))
            hint = yield from evaluator.render_template(step.answer.hint)
            reason = hint if is_number else [NOT_A_NUMBER_HINT]
    mark = replace(mark, expected=", ".join(expected_parts))
    if reason is None:
        return replace(mark, status="correct", points=step.points)
    return replace(mark, status="incorrect", reason=reason)


def list_typed_values(typed_number: str, style: Style) -> list[float]:
    """Return each value that the text can mean. The page displays 0.124 as 12.4%, 1234 as 1,234."""
    values = [parse_typed_number(typed_number)]
    if re.fullmatch(r"[-−]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", typed_number.strip()):
        values.append(parse_typed_number(typed_number.replace(",", "")))
    if style == "share" and not re.search("[%/]", typed_number):
        values.append(values[0] / 100)
    return [value for value in values if math.isfinite(value)]


def _is_number_correct(answer: Answer, typed_number: str, expected: float, style: Style) -> bool:
    tolerance = answer.tolerance
    if tolerance is None:
        tolerance = _get_display_tolerance(expected, style)
    values = list_typed_values(typed_number, style)
    return any(abs(value - expected) <= tolerance + 1e-9 for value in values)


def _get_display_tolerance(expected: float, style: Style) -> float:
    """Return half a unit of the last digit that the page displays."""
    if style == "share":
        return 0.0005
    if expected == 0 or (style != "number" and expected.is_integer()):
        return 0
    return 0.5 * 10.0 ** (math.floor(math.log10(abs(expected))) - 2)
