"""RPC handlers that list the lessons and review a student's attempt at a step."""

from dataclasses import dataclass
from typing import Annotated

from boosting_lab.errors import InputError
from boosting_lab.lessons import (
    Attempt,
    Lesson,
    LessonFile,
    StepReview,
    load_lessons,
    review_attempt,
)
from boosting_lab.lessons.lesson import StepKind
from boosting_lab.lessons.questions import get_answer_keys
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.typescript import TypeScriptType

# The content of the site's lessons.json, which the page passes on without reading it.
SiteLessons = Annotated[list[LessonFile], TypeScriptType("unknown[]")]


@dataclass(frozen=True)
class StepOutline:
    id: str
    kind: StepKind
    points: float
    start: PartialSettings
    has_setup: bool  # whether entering the step replaces the lab's settings with `start`
    goal: PartialSettings
    needs_edits: bool  # whether the step reports on map edits made in an earlier step
    answer_keys: Annotated[tuple[str, ...], TypeScriptType("(keyof Settings)[]")]
    exercise: str | None


@dataclass(frozen=True)
class LessonOutline:
    name: str
    title: str
    summary: str
    steps: list[StepOutline]
    is_assignment: bool
    has_feedback: bool
    is_built_in: bool


@dataclass(frozen=True)
class ListLessonsRequest:
    site_lessons: SiteLessons


@dataclass(frozen=True)
class ListLessonsResponse:
    lessons: list[LessonOutline]


@register_handler
def list_lessons(session: Session, request: ListLessonsRequest) -> ListLessonsResponse:
    lessons = load_lessons(request.site_lessons).values()
    return ListLessonsResponse([_build_outline(lesson) for lesson in lessons])


def _build_outline(lesson: Lesson) -> LessonOutline:
    steps = [
        StepOutline(
            id=step.id,
            kind=step.kind,
            points=step.points,
            start=dict(step.start),
            has_setup=step.has_setup,
            goal=dict(step.goal),
            needs_edits=lesson.needs_earlier_edits(index),
            answer_keys=get_answer_keys(step),
            exercise=step.exercise,
        )
        for index, step in enumerate(lesson.steps)
    ]
    return LessonOutline(
        lesson.name,
        lesson.title,
        lesson.summary,
        steps,
        lesson.is_assignment,
        lesson.has_feedback,
        load_lessons().get(lesson.name) is lesson,
    )


@dataclass(frozen=True)
class ReviewStepRequest:
    site_lessons: SiteLessons
    lesson_name: str
    step_number: int  # from 1
    settings: PartialSettings
    is_checking: bool = False  # whether to include the hint or the verdict
    choice_index: int | None = None
    typed_answer: str = ""


@register_handler
def review_step(session: Session, request: ReviewStepRequest) -> Responses[StepReview]:
    name, number = request.lesson_name, request.step_number
    lesson = load_lessons(request.site_lessons).get(name)
    if lesson is None or not 1 <= number <= len(lesson.steps):
        raise InputError(f"There is no step {number} in a lesson called “{name}”.")
    attempt = Attempt(
        lesson,
        lesson.steps[number - 1],
        parse_settings(request.settings),
        request.is_checking,
        request.choice_index,
        request.typed_answer,
    )
    yield (yield from review_attempt(session, attempt))
