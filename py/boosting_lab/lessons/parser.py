"""Parses a lesson file into a Lesson. Every error message names the file and the field."""

import json
import math
import re
import tomllib
import zlib
from collections.abc import Collection
from typing import Any

from boosting_lab.data.generated import AXIS_LIMIT
from boosting_lab.errors import InputError
from boosting_lab.lessons.figures import MARKS
from boosting_lab.lessons.formula_parser import FormulaParser, parse_heading
from boosting_lab.lessons.formulas import Formula
from boosting_lab.lessons.lesson import (
    MODEL_KEYS,
    Answer,
    Check,
    Choice,
    FrequencyClaim,
    Lesson,
    LessonStep,
    Note,
    StepKind,
    merge_settings,
)
from boosting_lab.lessons.templates import Template, parse_plain_text
from boosting_lab.lessons.toml_table import TomlTable, prefix_errors
from boosting_lab.settings import SCHEMA, Settings, get_fit_settings, parse_settings
from boosting_lab.settings.learn import LESSON_NAME, MAX_LESSON_STEPS
from boosting_lab.settings.schema import matches_condition

LESSON_VERSION = 2
MAX_FILE_BYTES = 100_000
MAX_POINTS = 1000
_MAX_NESTING_DEPTH = 10

_ROOT_FIELDS = {
    1: "version title summary spot runs steps",
    2: "version id title summary assignment feedback spot runs steps",
}
_VERSION_1_STEP_FIELDS = "setup goal ask do mark checks choices answer result notes often"
_COMMON_STEP_FIELDS = "id kind points setup ask do result notes"
_FIELDS_BY_KIND: dict[StepKind, str] = {
    "predict": "goal mark checks choices answer often free",
    "choice": "choices goal",
    "number": "answer goal",
    "goal": "goal checks free",
    "tree": "checks",
    "exercise": "exercise",
    "text": "",
}
_REQUIRED_FIELD_BY_KIND = {
    "choice": "choices",
    "number": "answer",
    "tree": "checks",
    "exercise": "exercise",
}
_NEVER = Formula("False")
_ALWAYS_FIXED_KEYS = ("data", "target", "columns", "method", "learner")  # even if not in `setup`
_RESERVED_KEYS = ("v", "lesson", "source", "step", "guide", "embed", "hide", "autoplay", "theme")


def parse_lesson(file_name: str, source: str) -> Lesson:
    """Parse the TOML text `source`. `file_name` gives the lesson's name.

    Raises:
        InputError: The syntax, a name or a type is wrong. `validate_lesson` checks the values.
    """
    values = parse_toml(file_name, source)
    try:
        return parse_lesson_values(file_name, values)
    except InputError as error:
        raise InputError(f"{file_name}: {error}") from None


def parse_toml(file_name: str, source: str) -> dict[str, Any]:
    if len(source) > MAX_FILE_BYTES:
        raise InputError(f"{file_name} is over the limit of {MAX_FILE_BYTES // 1000} kB.")
    try:
        values = tomllib.loads(source)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file_name} is not valid TOML: {error}.") from None
    # In WebAssembly, formatting a deeply nested value would end the interpreter.
    level: list[Any] = [values]
    for _ in range(_MAX_NESTING_DEPTH):
        tables = [list(item.values()) if isinstance(item, dict) else item for item in level]
        level = [child for item in tables if isinstance(item, list) for child in item]
    if level:
        raise InputError(f"{file_name} nests values more than {_MAX_NESTING_DEPTH} levels deep.")
    return values


def parse_lesson_values(file_name: str, values: dict[str, Any]) -> Lesson:
    """Like `parse_lesson`, for decoded TOML. An error's message starts with the field's path."""
    version = values.get("version", 1)
    if type(version) is not int or version not in _ROOT_FIELDS:
        raise InputError(
            f"version must be from 1 to {LESSON_VERSION}, not {str(version)[:40]}: "
            "this may come from a newer Boosting Lab."
        )
    return _parse_root_table(file_name, TomlTable(values, _ROOT_FIELDS[version]), version)


def _parse_id(text: str) -> str:
    if not LESSON_NAME.fullmatch(text):
        raise InputError("must be up to 60 small letters, digits and hyphens")
    return text


def _get_lesson_name(file_name: str) -> str:
    """Drop the extension and any leading number, which only sets the order of the files."""
    name = re.sub(r"^\d+[-_ ]|\.toml$", "", file_name.lower()).replace(" ", "-")
    if not LESSON_NAME.fullmatch(name):
        raise InputError("the file's name goes in links, so use only a to z, digits and hyphens.")
    return name


def _parse_root_table(file_name: str, table: TomlTable, version: int) -> Lesson:
    is_assignment = table.get_value("assignment", bool, False)
    if is_assignment and "id" not in table.values:
        raise table.make_error("id", "is missing; an assignment's samples are seeded from it")
    name = table.parse_optional_string("id", _parse_id) or _get_lesson_name(file_name)
    title = table.parse_string("title", parse_heading)
    summary = table.parse_string("summary", parse_heading)
    runs = table.get_value("runs", dict, {})
    steps: list[LessonStep] = []
    all_fields = " ".join([_COMMON_STEP_FIELDS, *_FIELDS_BY_KIND.values()]).split()
    step_fields = _VERSION_1_STEP_FIELDS if version == 1 else " ".join(dict.fromkeys(all_fields))
    for step_table in table.get_tables("steps", step_fields):
        step = _parse_step(step_table, runs, steps)
        if any(step.id == earlier.id for earlier in steps):
            raise step_table.make_error("id", f"is “{step.id}”, which an earlier step has too")
        steps.append(step)
    if not 1 <= len(steps) <= MAX_LESSON_STEPS:
        raise table.make_error("steps", f"must contain from 1 to {MAX_LESSON_STEPS} [[steps]]")
    runs_table = TomlTable(runs, " ".join(runs), "runs.")
    for run_name in runs:
        _parse_setting_changes(runs_table, run_name, steps[0].start)
    spot = table.get_value("spot", list, [0, 0])
    if len(spot) != 2 or not all(type(v) in (int, float) and abs(v) <= AXIS_LIMIT for v in spot):
        raise table.make_error(
            "spot", f"must be two numbers from {-AXIS_LIMIT:g} to {AXIS_LIMIT:g}"
        )
    canonical_json = json.dumps(table.values, sort_keys=True, default=str)
    return Lesson(
        name=name,
        title=title,
        summary=summary,
        spot=(spot[0], spot[1]),
        runs=runs,
        steps=tuple(steps),
        is_assignment=is_assignment,
        has_feedback=table.get_value("feedback", bool, False) or not is_assignment,
        revision=f"{zlib.crc32(canonical_json.encode()):08x}",
    )


def _parse_step(
    table: TomlTable, run_names: Collection[str], earlier_steps: list[LessonStep]
) -> LessonStep:
    kind = _parse_kind(table)
    previous = earlier_steps[-1] if earlier_steps else None
    has_setup = previous is None or "setup" in table.values
    if previous and not has_setup:
        start = merge_settings(previous.start, previous.goal)
    else:
        setup = _parse_setting_changes(table, "setup", {})
        resolved = get_fit_settings(parse_settings(setup))
        start = {key: resolved[key] for key in _ALWAYS_FIXED_KEYS if key in resolved} | dict(setup)
    if kind == "tree":
        start = {**start, "panel": "manual"}
    parser = FormulaParser([*run_names, "versus"] if start.get("versus") else run_names)
    step = LessonStep(
        id=table.parse_optional_string("id", _parse_id) or str(len(earlier_steps) + 1),
        kind=kind,
        points=_parse_points(table),
        start=start,
        has_setup=has_setup,
        goal=_parse_goal(table, start),
        question=table.parse_string("ask", parser.parse_template),
        instruction=_parse_text(table, "do", parser, kind),
        mark=table.parse_optional_string("mark", _parse_mark),
        checks=tuple(
            Check(
                check.parse_string("that", parser.parse_condition),
                _parse_text(check, "hint", parser, kind),
            )
            for check in table.get_tables("checks", "that hint")
        ),
        choices=_parse_choices(table, parser),
        answer=_parse_answer(table, parser, kind),
        result=_parse_text(table, "result", parser, kind),
        notes=tuple(
            Note(
                note.parse_string("text", parser.parse_template),
                note.parse_optional_string("when", parser.parse_condition),
            )
            for note in table.get_tables("notes", "text when")
        ),
        claim=_parse_claim(table, parser, start),
        free_keys=_parse_free_keys(table),
        exercise=table.parse_optional_string("exercise", _parse_id),
    )
    if kind == "predict" and not (step.choices or step.answer):
        raise table.make_error("choices", "or an answer is needed, or there is nothing to ask")
    if kind in ("predict", "goal") and not (step.goal or step.checks or step.answer):
        raise table.make_error("goal", "or checks are needed, or there is nothing to do")
    return step


def _parse_kind(table: TomlTable) -> StepKind:
    """Return the step's kind, after checking that the step has that kind's fields."""
    name = table.get_value("kind", str, "predict")
    kind = next((kind for kind in _FIELDS_BY_KIND if kind == name), None)
    if kind is None:
        raise table.make_error("kind", f"must be one of {', '.join(_FIELDS_BY_KIND)}")
    for key in table.values.keys() - f"{_COMMON_STEP_FIELDS} {_FIELDS_BY_KIND[kind]}".split():
        raise table.make_error(key, f"does not apply to a step of kind “{kind}”")
    if (field := _REQUIRED_FIELD_BY_KIND.get(kind)) and not table.values.get(field):
        raise table.make_error(field, "is missing")
    return kind


def _parse_points(table: TomlTable) -> float:
    points = table.get_value("points", float, 1.0)
    if not 0 <= points <= MAX_POINTS:
        raise table.make_error("points", f"must be from 0 to {MAX_POINTS}, not {points:g}")
    return points


def _parse_text(table: TomlTable, key: str, parser: FormulaParser, kind: StepKind) -> Template:
    """Parse a text that only a step of kind "predict" requires."""
    if kind == "predict" or key in table.values:
        return table.parse_string(key, parser.parse_template)
    return Template("")


def _parse_free_keys(table: TomlTable) -> tuple[str, ...] | None:
    if "free" not in table.values:
        return None
    keys = table.get_value("free", list)
    for key in keys:
        if key not in (*MODEL_KEYS, "round", "edits", "splits"):
            raise table.make_error("free", f"lists “{key}”, which is not a setting of the model")
    return tuple(keys)


def _parse_setting_changes(table: TomlTable, key: str, base: Settings) -> Settings:
    """Validate a table of link keys as changes to `base`, and convert them to their types."""
    changes = table.get_value(key, dict)
    for name in changes.keys() & _RESERVED_KEYS:
        raise table.make_error(key, f"cannot set “{name}”")
    with prefix_errors(f"{table.path}{key} is invalid:"):
        parsed = parse_settings(merge_settings(base, changes))
    # Parsing resets a setting that does not apply. Keep its value, as it may apply in a later step.
    return {
        name: value if type(value) is type(parsed[name]) else parsed[name]
        for name, value in changes.items()
    }


def _parse_goal(table: TomlTable, start: Settings) -> Settings:
    goal = _parse_setting_changes(table, "goal", start) if "goal" in table.values else {}
    final_settings = parse_settings(merge_settings(start, goal))
    for name in goal:
        if not matches_condition(SCHEMA[name].when, final_settings):
            raise table.make_error("goal", f"sets “{name}”, which does not apply to this set-up")
    return goal


def _parse_choices(table: TomlTable, parser: FormulaParser) -> tuple[Choice, ...]:
    tables = table.get_tables("choices", "text when why correct")
    correct_count = sum(choice.get_value("correct", bool, False) for choice in tables)
    has_conditions = any("when" in choice.values for choice in tables)
    if correct_count > 1 or (correct_count and has_conditions):
        raise table.make_error("choices", "needs either one with `correct = true`, or `when`")
    if table.values.get("kind") == "choice" and not (correct_count or has_conditions):
        raise table.make_error("choices", "needs one that is marked as correct")

    def parse_condition(choice: TomlTable) -> Formula | None:
        if correct_count:
            return None if choice.values.get("correct") else _NEVER
        return choice.parse_optional_string("when", parser.parse_condition)

    choices = tuple(
        Choice(
            choice.parse_string("text", parse_plain_text),
            parse_condition(choice),
            choice.parse_optional_string("why", parser.parse_template),
        )
        for choice in tables
    )
    if choices and (len(choices) < 2 or sum(not choice.condition for choice in choices) != 1):
        raise table.make_error(
            "choices", "needs two or more, and exactly one of them without `when`"
        )
    texts = [choice.text for choice in choices]
    for text in texts:
        if texts.count(text) > 1:
            raise table.make_error("choices", f"has the text “{text}” more than once")
    return choices


def _parse_answer(step_table: TomlTable, parser: FormulaParser, kind: StepKind) -> Answer | None:
    table = step_table.get_optional_table("answer", "label equals within hint")
    if not table:
        return None
    tolerance = abs(table.get_value("within", float, 0.0))
    if not math.isfinite(tolerance):
        raise table.make_error("within", f"must be a finite number, not {tolerance}")
    has_label = kind == "predict" or "label" in table.values
    return Answer(
        table.parse_string("label", parse_plain_text) if has_label else "Answer",
        table.parse_string("equals", parser.parse_number),
        tolerance if kind == "predict" or "within" in table.values else None,
        _parse_text(table, "hint", parser, kind),
    )


def _parse_claim(
    step_table: TomlTable, parser: FormulaParser, start: Settings
) -> FrequencyClaim | None:
    table = step_table.get_optional_table("often", "text that samples exceptions edits nudged")
    if not table:
        return None
    seed_count, failing_seeds = table.get_value("samples", int), table.get_value("exceptions", list)
    if seed_count < 1:
        raise table.make_error("samples", "must be 1 or more")
    if not all(type(seed) is int and 1 <= seed <= seed_count for seed in failing_seeds):
        raise table.make_error("exceptions", f"must list seeds from 1 to {seed_count}")
    edits, moved_point_count = table.get_value("edits", str, ""), table.get_value("nudged", int, 0)
    if moved_point_count < 0:
        raise table.make_error("nudged", "must be 0 or more")
    with prefix_errors(f"{table.path}edits is invalid:"):
        parse_settings({**start, "edits": edits})
    return FrequencyClaim(
        table.parse_string("text", parse_plain_text),
        table.parse_string("that", parser.parse_condition),
        seed_count,
        tuple(sorted(set(failing_seeds))),
        edits,
        moved_point_count,
    )


def _parse_mark(name: str) -> str:
    if name not in MARKS:
        raise InputError(f"must be one of {', '.join(MARKS)}")
    return name
