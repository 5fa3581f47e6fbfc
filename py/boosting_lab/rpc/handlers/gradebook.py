"""RPC handlers for the gradebook: the assignment's questions, one file's marks, and the CSV."""

from dataclasses import dataclass

from boosting_lab.data.tables import write_csv
from boosting_lab.errors import InputError
from boosting_lab.lessons import parse_lesson
from boosting_lab.lessons.files import parse_lesson_cached
from boosting_lab.lessons.lesson import StepKind
from boosting_lab.lessons.marking import MarkedSubmission, mark_submission
from boosting_lab.lessons.submission import parse_submission
from boosting_lab.rpc.handler import Responses, register_handler
from boosting_lab.runs.session import Session

_FILE_NAME = "assignment.toml"  # an assignment is named by its `id`, not by its file


@dataclass(frozen=True)
class DescribeAssignmentRequest:
    assignment_text: str


@dataclass(frozen=True)
class GradebookQuestion:
    id: str
    kind: StepKind
    points: float
    text: str  # with its placeholders, whose values differ between students


@dataclass(frozen=True)
class GradebookAssignment:
    name: str
    title: str
    questions: list[GradebookQuestion]


@register_handler
def describe_assignment(
    session: Session, request: DescribeAssignmentRequest
) -> GradebookAssignment:
    lesson = parse_lesson(_FILE_NAME, request.assignment_text)
    if not lesson.is_assignment:
        raise InputError(f"“{lesson.title}” is a lesson, not an assignment: it has no submissions.")
    questions = [
        GradebookQuestion(step.id, step.kind, step.points, step.question.source)
        for step in lesson.steps
    ]
    return GradebookAssignment(lesson.name, lesson.title, questions)


@dataclass(frozen=True)
class MarkFileRequest:
    assignment_text: str
    submission_text: str


@register_handler
def mark_file(session: Session, request: MarkFileRequest) -> Responses[MarkedSubmission]:
    submission = parse_submission(request.submission_text)
    lesson = parse_lesson_cached(_FILE_NAME, request.assignment_text)
    yield (yield from mark_submission(session, lesson, submission))


@dataclass(frozen=True)
class WriteGradesRequest:
    header: list[str]
    rows: list[list[str | float | None]]


@dataclass(frozen=True)
class WriteGradesResponse:
    csv: str


@register_handler
def write_grades(session: Session, request: WriteGradesRequest) -> WriteGradesResponse:
    byte_order_mark = "\ufeff"  # without it, Excel does not read the file as UTF-8
    return WriteGradesResponse(byte_order_mark + write_csv(request.header, request.rows))
