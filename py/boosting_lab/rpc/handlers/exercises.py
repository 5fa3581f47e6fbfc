"""The trusted side of the exercises. Students' code runs in exercises/harness.py."""

from dataclasses import dataclass
from typing import Annotated, Any
from weakref import WeakKeyDictionary

from boosting_lab.errors import InputError
from boosting_lab.exercises.course import EXERCISE_IDS, load_exercise
from boosting_lab.exercises.runner_data import decode_plain_data, encode_plain_data
from boosting_lab.exercises.verdicts import ExerciseVerdict, build_task, judge_report
from boosting_lab.rendering.exercise_runs import ExerciseLab, ExerciseRun
from boosting_lab.rpc.handler import EmptyRequest, PartialSettings, Responses, register_handler
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.typescript import TypeScriptType

CodeAnswer = Annotated[dict[str, str], TypeScriptType("{ exerciseId: string; code: string }")]

# Each session's latest lab, with its key, so that Run does not refit the reference.
_latest_labs: WeakKeyDictionary[Session, tuple[object, ExerciseLab]] = WeakKeyDictionary()


@dataclass(frozen=True)
class ExerciseText:
    id: str
    title: str
    starter: str
    solution: str
    hints: list[str]


@dataclass(frozen=True)
class Course:
    exercises: list[ExerciseText]


@dataclass(frozen=True)
class ExerciseInputRequest:
    answers: list[CodeAnswer]
    settings: PartialSettings | None = None  # if given, the code also fits these settings' data


@dataclass(frozen=True)
class ExerciseInput:
    input: str


@dataclass(frozen=True)
class ExerciseResultRequest:
    answers: list[CodeAnswer]
    result: str  # from the sandbox, and so untrusted
    settings: PartialSettings | None = None


@dataclass(frozen=True)
class ExerciseResult:
    verdict: ExerciseVerdict
    run: ExerciseRun | None


@dataclass(frozen=True)
class ExerciseResults:
    results: list[ExerciseResult]


@dataclass(frozen=True)
class ReferenceRunRequest:
    exercise_id: str
    settings: PartialSettings


@dataclass(frozen=True)
class ReferenceRun:
    exercise_id: str
    description: str  # what the run does, or why there is none
    round_name: str
    is_out_of_bag: bool  # whether `train_error` is the out-of-bag error
    is_classification: bool  # whether the errors are rates, and not MSEs
    run: ExerciseRun | None


@register_handler
def get_course(session: Session, request: EmptyRequest) -> Course:
    exercises = map(load_exercise, EXERCISE_IDS)
    return Course([ExerciseText(e.id, e.title, e.starter, e.solution, e.hints) for e in exercises])


@register_handler
def fit_reference(session: Session, request: ReferenceRunRequest) -> Responses[ReferenceRun]:
    lab = yield from _load_lab(session, request.exercise_id, request.settings)
    yield ReferenceRun(
        exercise_id=request.exercise_id,
        description=lab.obstacle or lab.describe_run(),
        round_name=lab.spec.round_name,
        is_out_of_bag=lab.spec.is_out_of_bag,
        is_classification=lab.data.class_count > 0,
        run=None if lab.obstacle else lab.build_run(lab.reference_report),
    )


@register_handler
def build_input(session: Session, request: ExerciseInputRequest) -> Responses[ExerciseInput]:
    tasks = []
    for answer in request.answers:
        task = build_task(answer["exerciseId"], answer["code"])
        if request.settings is not None:
            lab = yield from _load_lab(session, answer["exerciseId"], request.settings)
            task["lab"] = None if lab.obstacle else vars(lab.data)
        tasks.append(task)
    yield ExerciseInput(encode_plain_data(tasks))


@register_handler
def judge_result(session: Session, request: ExerciseResultRequest) -> Responses[ExerciseResults]:
    reports = _decode_reports(request.result, len(request.answers))
    results = []
    for answer, report in zip(request.answers, reports, strict=True):
        run = None
        if request.settings is not None and isinstance(report, dict) and "lab" in report:
            lab = yield from _load_lab(session, answer["exerciseId"], request.settings)
            run = lab.build_run(report["lab"])
        results.append(
            ExerciseResult(judge_report(answer["exerciseId"], answer["code"], report), run)
        )
    yield ExerciseResults(results)


def _decode_reports(result: str, count: int) -> list[Any]:
    """Malformed text gives reports of None, which fail."""
    try:
        reports = decode_plain_data(result)
    except InputError:
        reports = None
    return reports if isinstance(reports, list) and len(reports) == count else [None] * count


def _load_lab(
    session: Session, exercise_id: str, request: PartialSettings
) -> Resumable[ExerciseLab]:
    settings, key = parse_settings(request), (load_exercise(exercise_id).id, request)
    dataset = yield from session.load_dataset(settings)
    if session not in _latest_labs or _latest_labs[session][0] != key:
        _latest_labs[session] = key, ExerciseLab(exercise_id, settings, dataset)
    return _latest_labs[session][1]
