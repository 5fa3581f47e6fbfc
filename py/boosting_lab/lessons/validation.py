"""Checks that a parsed lesson can be completed, and that its comparisons are meaningful.

These checks load data sets and fit models, so they run when a teacher's file is served,
exported or edited, and not each time that the page opens it.
"""

import ast
import math

from boosting_lab.data.generated import SHAPES, is_generated
from boosting_lab.errors import InputError
from boosting_lab.exercises.course import load_exercise
from boosting_lab.lessons.domains import (
    Domain,
    check_comparison,
    find_constant_comparisons,
    find_unsatisfiable,
    get_domain,
    split_conjunction,
)
from boosting_lab.lessons.evaluator import FigureEvaluator, compute_figure
from boosting_lab.lessons.figures import FIGURES, FigureContext
from boosting_lab.lessons.formulas import Formula
from boosting_lab.lessons.lesson import Lesson, LessonStep, merge_settings
from boosting_lab.lessons.questions import get_answer_keys
from boosting_lab.lessons.review import find_unmet_requirement
from boosting_lab.lessons.toml_table import prefix_errors
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import SCHEMA, Settings, parse_settings
from boosting_lab.settings.schema import matches_condition
from boosting_lab.settings.tables import OWN_TABLE
from boosting_lab.utils.scheduling import run_to_completion

_FEATURE_NUMBER_KEYS = ("features", "x", "y", "vary")
_ROUND_KEYS = ("round", "alone")
# These can be NaN until the student acts. Any other figure that is NaN does not apply to the run.
_FIGURES_DEFINED_BY_ACTIONS = ("added_to_tip", "wrong_weight", "split_threshold", "disagreement")


def validate_lesson(file_name: str, lesson: Lesson) -> None:
    """Raise InputError, naming the file, the step and the cause, for the first problem found."""
    session = Session()
    for index in range(len(lesson.steps)):
        with prefix_errors(f"{file_name}:"):
            run_to_completion(validate_step(session, lesson, index))


def validate_step(session: Session, lesson: Lesson, index: int) -> Resumable[None]:
    """Raise InputError for the step's first problem. The message starts with the field's path."""
    step, path = lesson.steps[index], f"steps[{index + 1}]"
    is_question = lesson.is_assignment or step.kind != "predict"
    if step.exercise:
        with prefix_errors(f"{path}.exercise is invalid:"):
            load_exercise(step.exercise)
    if is_question:
        _check_step_is_reproducible(path, lesson, index)
    if OWN_TABLE in (step.start["data"], step.goal.get("data")):
        return  # the student supplies the data, so nothing can be fitted here
    final_settings = parse_settings(step.get_final_settings())
    evaluator = FigureEvaluator(session, lesson, final_settings, on_screen=False)
    for field, settings in (("setup", step.start), ("goal", step.get_final_settings())):
        with prefix_errors(f"{path}.{field} is invalid:"):
            yield from _check_fit_can_start(session, parse_settings(settings))
    yield from _check_formulas(path, lesson, step, evaluator)
    _check_map_fields(path, step, evaluator.current.settings)
    with prefix_errors(f"{path}.goal cannot be reached:"):
        yield from _check_goal_is_reachable(step, evaluator.current)
    with prefix_errors(f"{path}.checks cannot be met:"):
        yield from _check_checks_are_satisfiable(step, evaluator)
    if step.kind == "number" and step.answer:
        expected = yield from evaluator.evaluate_number(step.answer.expected)
        if math.isnan(expected):
            raise InputError(f"{path}.answer.equals has no value in this set-up.")
    if step.kind == "tree" and "splits" not in get_answer_keys(step):
        raise InputError(f"{path}.checks must name a figure such as manual_train_error.")
    entry_settings = step.start if is_question else _get_entry_settings(lesson, index)
    if entry_settings is not None and step.kind in ("predict", "goal", "tree"):
        entry = FigureEvaluator(session, lesson, parse_settings(entry_settings), on_screen=False)
        yield from _check_step_requires_action(path, step, entry)


def _get_entry_settings(lesson: Lesson, index: int) -> Settings | None:
    """Return the settings that the student has on entering the step, or None if unknown."""
    if lesson.steps[index].has_setup:
        return lesson.steps[index].start
    previous = lesson.steps[index - 1]
    # Checks ask for actions that the goal does not record, such as edits to the map.
    if previous.checks or OWN_TABLE in (previous.start["data"], previous.goal.get("data")):
        return None
    is_known = _get_entry_settings(lesson, index - 1) is not None
    return previous.get_final_settings() if is_known else None


def _check_step_is_reproducible(path: str, lesson: Lesson, index: int) -> None:
    """Reject what marking cannot recompute from the step, a seed and one answer."""
    step = lesson.steps[index]
    if OWN_TABLE in (step.start["data"], step.goal.get("data")):
        raise InputError(f"{path}.setup uses a table of your own, which students do not have.")
    if lesson.is_assignment and "seed" in (*step.start, *step.goal):
        raise InputError(f"{path} sets “seed”, but each student gets a seed of their own.")
    if lesson.needs_earlier_edits(index):
        raise InputError(f"{path} needs an earlier step's edits, but each step is marked alone.")
    for field, formula in step.iterate_formulas():
        is_marked = field.endswith((".that", ".equals", ".when")) and not field.startswith("notes")
        if is_marked and any(name.rpartition(".")[2] == "seconds" for name in formula.names):
            raise InputError(f"{path}.{field} names “seconds”, which differs between computers.")


def _check_fit_can_start(session: Session, settings: Settings) -> Resumable[None]:
    """Raise InputError if the data cannot be loaded, or if the loss rejects its targets."""
    Run(settings, (yield from session.load_dataset(settings)))


def _check_formulas(
    path: str, lesson: Lesson, step: LessonStep, evaluator: FigureEvaluator
) -> Resumable[None]:
    for field, formula in step.iterate_formulas():
        for name in formula.names:
            with prefix_errors(f"{path}.{field} names “{name}”, whose run is invalid here:"):
                context, _ = evaluator.resolve_name(name)
                yield from _check_fit_can_start(context.session, context.settings)
                _check_run_has_effect(step, lesson.runs.get(name.rpartition(".")[0], {}))
        with prefix_errors(f"{path}.{field}"):
            for name, op, value in find_constant_comparisons(formula):
                check_comparison(*evaluator.resolve_name(name), op, value)


def _check_run_has_effect(step: LessonStep, changes: Settings) -> None:
    """Reject a run whose changes are all ignored, as it would equal the student's own run."""
    if changes and not any(
        matches_condition(SCHEMA[key].when, parse_settings(merge_settings(settings, changes)))
        for settings in (step.get_final_settings(), step.start)
        for key in changes
    ):
        raise InputError(f"it only sets {', '.join(changes)}, which this set-up ignores")


def _check_map_fields(path: str, step: LessonStep, settings: Settings) -> None:
    data = settings["data"]
    if step.mark and data not in SHAPES:
        raise InputError(f"{path}.mark needs generated classification data, not “{data}”.")
    if step.claim and (step.claim.edits or step.claim.moved_point_count) and not is_generated(data):
        raise InputError(f"{path}.often edits points, which needs generated data, not “{data}”.")


def _get_round_limit(step: LessonStep, context: FigureContext) -> int | None:
    """Return the number of rounds, or None if the checks may have the student change it."""
    key = "trees" if matches_condition(SCHEMA["trees"].when, context.settings) else "depth"
    is_fixed = not step.checks or key in (*step.goal, *step.get_fixed_settings())
    return context.settings[key] if is_fixed else None


def _check_goal_is_reachable(step: LessonStep, context: FigureContext) -> Resumable[None]:
    feature_count = len((yield from context.session.load_dataset(context.settings)).features)
    round_limit = _get_round_limit(step, context)
    for key, value in step.goal.items():
        if key in _FEATURE_NUMBER_KEYS and value > feature_count:
            raise InputError(f"it sets “{key}” to {value}, but there are {feature_count} features")
        if key in _ROUND_KEYS and round_limit is not None and value > round_limit:
            raise InputError(f"it sets “{key}” to {value}, but the last round is {round_limit}")
        if key == "edits" and value:
            raise InputError("it sets exact “edits”; use a check on `added` or `moved` instead")


def _check_checks_are_satisfiable(step: LessonStep, evaluator: FigureEvaluator) -> Resumable[None]:
    formulas = [check.condition for check in step.checks]
    names = dict.fromkeys(name for formula in formulas for name in formula.names)
    domains = {}
    for name in names:
        domains[name] = yield from _get_reachable_domain(step, evaluator, name)
    conditions = [node for formula in formulas for node in split_conjunction(formula.root)]
    if unsatisfiable := find_unsatisfiable(conditions, domains):
        source = " and ".join(map(ast.unparse, unsatisfiable))
        reasons = [_describe_domain(name, domains[name]) for name in Formula(source).names]
        raise InputError(", and ".join([f"“{source}” is never true", *reasons]))


def _describe_domain(name: str, domain: Domain | None) -> str:
    if domain and len(domain.values) == 1:
        if domain.values[0] is math.nan:
            return f"“{name}” does not apply to this set-up"
        return f"this step fixes “{name}” at {domain.values[0]!r}"
    return f"“{name}” is {domain}"


def _get_reachable_domain(
    step: LessonStep, evaluator: FigureEvaluator, name: str
) -> Resumable[Domain | None]:
    """Return the values that `name` can take while the goal and the fixed settings hold."""
    context, key = evaluator.resolve_name(name)
    if key in FIGURES:
        if name in ("round", "last_round", "best_round"):
            round_limit = _get_round_limit(step, context)
            return Domain((), 0, round_limit or math.inf, is_integer=True)
        if (yield from _is_inapplicable_figure(context, key)):
            return Domain((math.nan,))
    elif name in (*step.goal, *step.get_fixed_settings()):
        return Domain((context.settings[name],))
    return get_domain(context, key)


def _is_inapplicable_figure(context: FigureContext, name: str) -> Resumable[bool]:
    value = yield from compute_figure(context, name)
    has_rows = len((yield from context.session.load_dataset(context.settings)).train) > 0
    is_missing = isinstance(value, float) and math.isnan(value)
    return is_missing and has_rows and name not in _FIGURES_DEFINED_BY_ACTIONS


def _check_step_requires_action(
    path: str, step: LessonStep, entry: FigureEvaluator
) -> Resumable[None]:
    """`entry` evaluates the settings that the student has on entering the step."""
    if not step.answer and (yield from find_unmet_requirement(step, entry)) is None:
        subject = "goal is" if step.goal else "checks are"
        raise InputError(
            f"{path}.{subject} already met when the step starts, so there is nothing to do."
        )
