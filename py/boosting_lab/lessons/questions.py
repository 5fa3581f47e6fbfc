"""A step as a question: the settings that it starts from, and those that an answer may change."""

from dataclasses import dataclass, field
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.lessons.lesson import MODEL_KEYS, LessonStep, merge_settings
from boosting_lab.settings import Settings
from boosting_lab.settings.schema import Value

_ANSWER_FIELD_TYPES = {"choice": str, "number": str, "settings": dict, "code": str, "text": str}


@dataclass(frozen=True)
class StudentAnswer:
    choice: str = ""  # the choice's text, so that reordering the choices keeps its meaning
    number: str = ""  # as typed
    settings: Settings = field(default_factory=dict)  # a goal's settings, or a tree's `splits`
    code: str = ""
    text: str = ""


def parse_answer(values: Any) -> StudentAnswer:
    """Check the types of one entry of a submission's `answers`."""
    if not isinstance(values, dict):
        raise InputError("The answer is damaged: it must be a JSON object.")
    fields = {name: values[name] for name in _ANSWER_FIELD_TYPES if name in values}
    for name, value in fields.items():
        if not isinstance(value, _ANSWER_FIELD_TYPES[name]):
            raise InputError(f"The answer is damaged: “{name}” has the wrong type.")
    if not all(isinstance(value, Value) for value in fields.get("settings", {}).values()):
        raise InputError("The answer is damaged: a setting must be text, a number or a boolean.")
    return StudentAnswer(**fields)


def get_answer_keys(step: LessonStep) -> tuple[str, ...]:
    """Return the settings that an answer supplies. Marking takes all others from the step."""
    if step.kind not in ("predict", "goal", "tree"):
        return ()
    names = [name for check in step.checks for name in check.condition.names]
    keys = ["splits"] if any(name.startswith(("manual_", "greedy_")) for name in names) else []
    if step.kind == "tree":
        return tuple(keys)
    if step.free_keys is not None:
        keys += step.free_keys
    elif step.checks:
        keys += [key for key in MODEL_KEYS if key not in step.start]
    keys += ["round"] * step.has_round_check() + ["edits"] * step.has_edit_check()
    return tuple(dict.fromkeys([*step.goal, *keys]))


def get_start_settings(step: LessonStep, seed: int) -> Settings:
    """Return the unparsed settings that open the step on the sample `seed`."""
    return {**step.start, "seed": seed}


def get_marked_settings(step: LessonStep, seed: int, answer: StudentAnswer) -> Settings:
    """Return the unparsed settings on which `answer` is marked."""
    start = get_start_settings(step, seed)
    if step.kind in ("choice", "number"):
        return merge_settings(start, step.goal)
    keys = get_answer_keys(step)
    changes = {key: answer.settings[key] for key in keys if key in answer.settings}
    return merge_settings(start if "round" in keys else {**start, "round": -1}, changes)
