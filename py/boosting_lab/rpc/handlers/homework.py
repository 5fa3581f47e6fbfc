"""RPC handlers for answering a lesson's questions, handing them in, and editing a lesson."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

from boosting_lab.errors import InputError
from boosting_lab.lessons import Lesson, LessonFile, LessonStep, load_lessons, parse_lesson
from boosting_lab.lessons.drafts import DraftProblem, find_draft_problems
from boosting_lab.lessons.evaluator import FigureEvaluator, compute_figure, get_style
from boosting_lab.lessons.figures import FIGURES, FigureContext
from boosting_lab.lessons.files import find_lesson_file
from boosting_lab.lessons.marking import StepMark, check_fit_cost, mark_step
from boosting_lab.lessons.questions import get_marked_settings, get_start_settings, parse_answer
from boosting_lab.lessons.review import NOT_A_NUMBER_HINT, build_verdict, parse_typed_number
from boosting_lab.lessons.submission import Submission, compute_student_seed, format_submission
from boosting_lab.lessons.templates import FormattedNumber, Sentence
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.typescript import TypeScriptType

AddedLessons = Annotated[list[LessonFile], TypeScriptType("unknown[]")]
JsonObject = Annotated[dict[str, Any], TypeScriptType("object")]

# Each needs a cross-validation or a grid of predictions, which is too slow for a live list.
_SLOW_FIGURE_PREFIXES = ("cv_", "one_se_", "islands", "map_changed", "spot_won", "added_to_tip")


@dataclass(frozen=True)
class StudentSeedRequest:
    lesson_name: str
    student: str


@dataclass(frozen=True)
class StudentSeedResponse:
    seed: int


@register_handler
def get_student_seed(session: Session, request: StudentSeedRequest) -> StudentSeedResponse:
    return StudentSeedResponse(compute_student_seed(request.lesson_name, request.student))


@dataclass(frozen=True)
class QuestionRequest:
    site_lessons: AddedLessons
    lesson_name: str
    step_number: int  # from 1
    seed: int
    answer: JsonObject


@dataclass(frozen=True)
class QuestionView:
    """What a student sees before Check. It must not depend on the correct answer."""

    question: Sentence
    instruction: Sentence
    choices: list[str]
    answer_label: str | None
    warning: str | None  # why the answer could not be marked as it is


@register_handler
def get_question(session: Session, request: QuestionRequest) -> Responses[QuestionView]:
    lesson, step = _find_step(request)
    start = parse_settings(get_start_settings(step, request.seed))
    evaluator = FigureEvaluator(session, lesson, start, on_screen=False)
    answer, warning = parse_answer(request.answer), None
    if answer.number.strip() and math.isnan(parse_typed_number(answer.number)):
        warning = NOT_A_NUMBER_HINT
    try:
        settings = parse_settings(get_marked_settings(step, request.seed, answer))
        yield from check_fit_cost(session, step, request.seed, settings)
    except InputError as error:
        warning = str(error)
    yield QuestionView(
        question=(yield from evaluator.render_template(step.question)),
        instruction=(yield from evaluator.render_template(step.instruction)),
        choices=[choice.text for choice in step.choices],
        answer_label=step.answer.label if step.answer else None,
        warning=warning,
    )


@dataclass(frozen=True)
class AnswerFeedback:
    mark: StepMark
    explanation: list[Sentence]  # empty until the answer is accepted


@register_handler
def check_answer(session: Session, request: QuestionRequest) -> Responses[AnswerFeedback]:
    lesson, step = _find_step(request)
    if not lesson.has_feedback:
        raise InputError(f"The assignment “{lesson.name}” does not show marks.")
    mark = yield from mark_step(session, lesson, step, request.seed, request.answer)
    explanation = []
    if mark.status in ("correct", "unmarked"):
        evaluator = FigureEvaluator(session, lesson, parse_settings(mark.settings))
        verdict = yield from build_verdict(step, evaluator, None)
        explanation = [verdict.result, *verdict.explanation]
    yield AnswerFeedback(mark, explanation)


def _find_lesson(site_lessons: list[LessonFile], name: str) -> Lesson:
    if (lesson := load_lessons(site_lessons).get(name)) is None:
        raise InputError(f"There is no lesson called “{name}”.")
    return lesson


def _find_step(request: QuestionRequest) -> tuple[Lesson, LessonStep]:
    lesson = _find_lesson(request.site_lessons, request.lesson_name)
    if not 1 <= request.step_number <= len(lesson.steps):
        raise InputError(f"The lesson “{lesson.name}” has no step {request.step_number}.")
    return lesson, lesson.steps[request.step_number - 1]


@dataclass(frozen=True)
class WriteSubmissionRequest:
    site_lessons: AddedLessons
    lesson_name: str
    student: str
    answers: JsonObject


@dataclass(frozen=True)
class FileText:
    text: str


@register_handler
def write_submission(session: Session, request: WriteSubmissionRequest) -> FileText:
    lesson = _find_lesson(request.site_lessons, request.lesson_name)
    given = request.answers
    answers = {step.id: given[step.id] for step in lesson.steps if step.id in given}
    submission = Submission(lesson.name, lesson.revision, request.student, answers)
    return FileText(format_submission(submission))


@dataclass(frozen=True)
class LessonSourceRequest:
    site_lessons: AddedLessons
    lesson_name: str


@register_handler
def get_lesson_source(session: Session, request: LessonSourceRequest) -> FileText:
    return FileText(find_lesson_file(request.lesson_name, request.site_lessons)["text"])


@dataclass(frozen=True)
class ReadLessonRequest:
    file_name: str
    text: str


@dataclass(frozen=True)
class ReadLessonResponse:
    lesson_name: str


@register_handler
def read_lesson(session: Session, request: ReadLessonRequest) -> ReadLessonResponse:
    """Parse a file that the user opened, so that a damaged one is refused with the cause."""
    return ReadLessonResponse(parse_lesson(request.file_name, request.text).name)


@dataclass(frozen=True)
class CheckDraftRequest:
    text: str


@dataclass(frozen=True)
class CheckDraftResponse:
    problems: list[DraftProblem]


@register_handler
def check_draft(session: Session, request: CheckDraftRequest) -> Responses[CheckDraftResponse]:
    yield CheckDraftResponse((yield from find_draft_problems(session, request.text)))


@dataclass(frozen=True)
class ListFiguresRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class FigureValue:
    name: str
    number: FormattedNumber


@dataclass(frozen=True)
class ListFiguresResponse:
    figures: list[FigureValue]


@register_handler
def list_figures(session: Session, request: ListFiguresRequest) -> Responses[ListFiguresResponse]:
    """List the numeric figures that apply to `settings` and that marking can reproduce."""
    context = FigureContext(session, parse_settings(request.settings), (0, 0), on_screen=True)
    yield from context.fit()
    figures = []
    excluded_prefixes: tuple[str, ...] = ("seconds", *_SLOW_FIGURE_PREFIXES)
    if not context.settings["worksheet"]:
        excluded_prefixes += ("sheet_",)
    if context.settings["panel"] != "manual":
        excluded_prefixes += ("manual_", "greedy_")
    for name, figure in FIGURES.items():
        if figure.style == "word" or name.startswith(excluded_prefixes):
            continue
        value = yield from compute_figure(context, name)
        if math.isfinite(value):
            figures.append(FigureValue(name, FormattedNumber(value, get_style(context, name))))
        yield None
    yield ListFiguresResponse(figures)
