"""The parsed form of a lesson file. docs/lessons.md describes the TOML fields."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from boosting_lab.lessons.formulas import Formula
from boosting_lab.lessons.templates import Template
from boosting_lab.settings import SCHEMA, Settings

# "predict" is the step of version 1: predict, act, check. The others ask for one answer each.
StepKind = Literal["predict", "choice", "number", "goal", "tree", "exercise", "text"]

MODEL_KEYS = tuple(
    key for key, setting in SCHEMA.items() if key == "method" or setting.group in ("method", "more")
)

# A student may change these in any step: they select the sample and the map's axes.
_SAMPLE_KEYS = ("seed", "points", "noise", "rotation", "edits", "x", "y")
_VIEW_KEYS_THAT_ADD_A_FIT = ("versus", "worksheet")
_EDIT_FIGURES = {"added", "added_to_tip", "moved", "map_changed", "spot_won"}


@dataclass(frozen=True)
class Check:
    """A condition that must hold before the step is passed."""

    condition: Formula
    hint: Template  # shown while the condition is false


@dataclass(frozen=True)
class Choice:
    """A prediction that the student can select. The run determines which one is correct."""

    text: str
    condition: Formula | None  # None for the default choice, correct when no other is
    explanation: Template | None


@dataclass(frozen=True)
class Answer:
    """A number that the student must compute and type."""

    label: str
    expected: Formula
    tolerance: float | None  # None for the precision at which the page displays the number
    hint: Template


@dataclass(frozen=True)
class Note:
    text: Template
    condition: Formula | None  # None if the note is always shown


@dataclass(frozen=True)
class FrequencyClaim:
    """The `often` table: a condition, and the seeds from 1 to `seed_count` on which it is false."""

    text: str
    condition: Formula
    seed_count: int
    failing_seeds: tuple[int, ...]
    # These two simulate a student's edits to the map.
    edits: str
    moved_point_count: int


@dataclass(frozen=True)
class LessonStep:
    id: str  # the key of its answer in a submission
    kind: StepKind
    points: float
    start: Settings  # its own `setup`, or the previous step's start and goal
    has_setup: bool
    goal: Settings  # the settings that the student must change
    question: Template
    instruction: Template
    mark: str | None
    checks: tuple[Check, ...]
    choices: tuple[Choice, ...]
    answer: Answer | None
    result: Template
    notes: tuple[Note, ...]
    claim: FrequencyClaim | None
    free_keys: tuple[str, ...] | None  # the field `free`, or None if it is absent
    exercise: str | None

    def get_fixed_settings(self) -> Settings:
        """Return the start settings that the step's text assumes, so the student must keep them."""
        return {
            key: value
            for key, value in self.start.items()
            if key not in (*_SAMPLE_KEYS, *self.goal, *(self.free_keys or ()))
            and (SCHEMA[key].group != "view" or key in _VIEW_KEYS_THAT_ADD_A_FIT)
        }

    def get_final_settings(self) -> Settings:
        """Return the unparsed settings once the goal is met. `round` defaults to the last."""
        settings = merge_settings(self.start, self.goal)
        if self.kind in ("choice", "number"):
            return settings  # the question is about the round that its `setup` shows
        return {**settings, "round": self.goal.get("round", -1)}

    def has_edit_check(self) -> bool:
        """Return whether a check requires edits to the map."""
        return _has_edit_figure(check.condition for check in self.checks)

    def has_round_check(self) -> bool:
        """Return whether a check names `round`, which replaces the goal's required round."""
        return any("round" in check.condition.names for check in self.checks)

    def iterate_formulas(self) -> Iterator[tuple[str, Formula]]:
        """Yield each formula of the step with the path of its field."""
        templates = {"ask": self.question, "do": self.instruction, "result": self.result}
        for number, check in enumerate(self.checks, 1):
            yield f"checks[{number}].that", check.condition
            templates[f"checks[{number}].hint"] = check.hint
        for number, choice in enumerate(self.choices, 1):
            if choice.condition:
                yield f"choices[{number}].when", choice.condition
            if choice.explanation:
                templates[f"choices[{number}].why"] = choice.explanation
        for number, note in enumerate(self.notes, 1):
            if note.condition:
                yield f"notes[{number}].when", note.condition
            templates[f"notes[{number}].text"] = note.text
        if self.answer:
            yield "answer.equals", self.answer.expected
            templates["answer.hint"] = self.answer.hint
        if self.claim:
            yield "often.that", self.claim.condition
        for field, template in templates.items():
            yield from ((field, placeholder.formula) for placeholder in template.placeholders)


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    summary: str
    spot: tuple[float, float]  # centre of the ring that `spot_won` measures, in map coordinates
    runs: Mapping[str, Settings]  # comparison fits, as changes to the student's settings
    steps: tuple[LessonStep, ...]
    is_assignment: bool
    has_feedback: bool  # whether a student may see marks and correct answers
    revision: str  # a checksum of the file's values, which any edit changes

    def needs_earlier_edits(self, step_index: int) -> bool:
        """Return whether the step reports on map edits that an earlier step's checks required."""
        setup_index = max(i for i in range(step_index + 1) if self.steps[i].has_setup)
        earlier_steps = self.steps[setup_index:step_index]
        earlier_checks = (check.condition for step in earlier_steps for check in step.checks)
        own_formulas = (formula for _, formula in self.steps[step_index].iterate_formulas())
        return _has_edit_figure(earlier_checks) and _has_edit_figure(own_formulas)


def _has_edit_figure(formulas: Iterator[Formula]) -> bool:
    names = (name for formula in formulas for name in formula.names)
    return any(name.rpartition(".")[2] in _EDIT_FIGURES for name in names)


def merge_settings(settings: Settings, changes: Settings) -> Settings:
    """Apply `changes`. A change of `data` also drops the previous data set's task and edits."""
    stale_keys = ("task", "edits") if "data" in changes else ()
    return {**{key: value for key, value in settings.items() if key not in stale_keys}, **changes}
