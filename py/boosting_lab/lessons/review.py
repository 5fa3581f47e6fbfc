"""Builds the content of a step's card from the lab's settings and the student's answer."""

import math
from dataclasses import dataclass, field
from typing import Annotated

from boosting_lab.lessons.evaluator import FigureEvaluator
from boosting_lab.lessons.figures import MARKS, LessonMark
from boosting_lab.lessons.lesson import FrequencyClaim, Lesson, LessonStep
from boosting_lab.lessons.templates import Sentence
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import SCHEMA, Settings
from boosting_lab.settings.schema import Value, matches_condition
from boosting_lab.utils.typescript import TypeScriptType

NOT_A_NUMBER_HINT = "Type your answer as a number, such as 12, 0.25 or 1/4."


@dataclass(frozen=True)
class Attempt:
    lesson: Lesson
    step: LessonStep
    settings: Settings
    is_checking: bool = False  # whether the student has pressed Check
    choice_index: int | None = None
    typed_answer: str = ""


@dataclass(frozen=True)
class ClaimFrequency:
    text: str
    held_count: int  # the number of seeds on which the claim holds
    seed_count: int
    failing_seed: int | None  # never the current seed


@dataclass(frozen=True)
class StepVerdict:
    is_correct: bool  # whether the student selected the correct choice
    result: Sentence
    explanation: list[Sentence]
    correct_index: int | None  # None if the step has no choices
    frequency: ClaimFrequency | None


@dataclass
class StepReview:
    # The fixed settings that the student changed, with their required values. If there are any,
    # the other fields are empty.
    required_settings: Annotated[Settings, TypeScriptType("Partial<Settings>")] = field(
        default_factory=dict
    )
    question: Sentence = field(default_factory=list)
    instruction: Sentence = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    free_keys: list[str] = field(default_factory=list)  # the card shows their controls
    answer_label: str | None = None
    mark: LessonMark | None = None
    hint: Sentence | None = None  # for the first requirement that is not met
    verdict: StepVerdict | None = None


def review_attempt(session: Session, attempt: Attempt) -> Resumable[StepReview]:
    step = attempt.step
    if changed_settings := _find_changed_fixed_settings(step, attempt.settings):
        return StepReview(changed_settings)
    evaluator = FigureEvaluator(session, attempt.lesson, attempt.settings)
    review = StepReview(
        question=(yield from evaluator.render_template(step.question)),
        instruction=(yield from evaluator.render_template(step.instruction)),
        choices=[choice.text for choice in step.choices],
        free_keys=list(step.free_keys or ()),
        answer_label=step.answer.label if step.answer else None,
    )
    if step.mark:
        review.mark = yield from MARKS[step.mark](evaluator.current)
    if attempt.is_checking:
        review.hint = yield from find_unmet_requirement(step, evaluator, attempt.typed_answer)
        if review.hint is None:
            review.verdict = yield from build_verdict(step, evaluator, attempt.choice_index)
    return review


def find_unmet_requirement(
    step: LessonStep, evaluator: FigureEvaluator, typed_answer: str = ""
) -> Resumable[Sentence | None]:
    """Return a hint for the first of the goal, the round, the checks and the answer that fails."""
    if (hint := (yield from find_unmet_goal(step, evaluator))) is not None:
        return hint
    if step.answer:
        if math.isnan(number := parse_typed_number(typed_answer)):
            return [NOT_A_NUMBER_HINT]
        expected = yield from evaluator.evaluate_number(step.answer.expected)
        if not abs(number - expected) <= (step.answer.tolerance or 0) + 1e-9:
            return (yield from evaluator.render_template(step.answer.hint))
    return None


def find_unmet_goal(step: LessonStep, evaluator: FigureEvaluator) -> Resumable[Sentence | None]:
    """Return a hint for the first of the goal, the round and the checks that fails."""
    context = evaluator.current
    if hint := find_unset_goal_key(step, context.settings):
        return hint
    if not step.has_round_check():
        yield from context.fit()
        required_round = context.resolve_round(step.goal.get("round", -1))
        if context.round != required_round:
            return [f"The map is on round {context.round}. Go to round {required_round}."]
    for check in step.checks:
        if not (yield from evaluator.evaluate_condition(check.condition)):
            return (yield from evaluator.render_template(check.hint))
    return None


def find_unset_goal_key(step: LessonStep, settings: Settings) -> Sentence | None:
    """Return the instruction for the first key of the goal, except `round`, that differs."""
    for key, required_value in step.goal.items():
        if key != "round" and settings[key] != required_value:
            return [_format_instruction(key, required_value)]
    return None


def parse_typed_number(typed_answer: str) -> float:
    """Parse "0.4", "0,4", "2/5" or "40%". Return NaN for text that is not a number."""
    text = typed_answer.strip().replace(",", ".").replace("−", "-")
    numerator, slash, denominator = text.replace("%", "/100").partition("/")
    try:
        return float(numerator) / float(denominator if slash else 1)
    except (ValueError, ZeroDivisionError):
        return math.nan


def _find_changed_fixed_settings(step: LessonStep, settings: Settings) -> dict[str, Value]:
    return {
        key: required_value
        for key, required_value in step.get_fixed_settings().items()
        if matches_condition(SCHEMA[key].when, settings) and settings[key] != required_value
    }


def _format_instruction(key: str, value: Value) -> str:
    setting = SCHEMA[key]
    if isinstance(value, bool):
        return f"Turn {setting.label} {'on' if value else 'off'}."
    label = next((option.label for option in setting.options if option.value == value), value)
    if key == "panel":
        return f"Open the {label} panel."
    formatted_value = label if isinstance(label, str) else f"{label:.10g}"
    return f"Set {setting.label} to {formatted_value}."


def build_verdict(
    step: LessonStep, evaluator: FigureEvaluator, choice_index: int | None
) -> Resumable[StepVerdict]:
    templates, correct_index = [], None
    if step.choices:
        correct_index = yield from find_correct_choice(step, evaluator)
        templates.append(step.choices[correct_index].explanation)
    for note in step.notes:
        if (yield from evaluator.evaluate_condition(note.condition)):
            templates.append(note.text)
    explanation = []
    for template in filter(None, templates):
        explanation.append((yield from evaluator.render_template(template)))
    result = yield from evaluator.render_template(step.result)
    seed = evaluator.current.settings["seed"]
    frequency = _summarize_claim(step.claim, seed) if step.claim else None
    return StepVerdict(choice_index == correct_index, result, explanation, correct_index, frequency)


def find_correct_choice(step: LessonStep, evaluator: FigureEvaluator) -> Resumable[int]:
    for index, choice in enumerate(step.choices):
        if choice.condition and (yield from evaluator.evaluate_condition(choice.condition)):
            return index
    return [choice.condition for choice in step.choices].index(None)


def _summarize_claim(claim: FrequencyClaim, current_seed: int) -> ClaimFrequency:
    other_seeds = [seed for seed in claim.failing_seeds if seed != current_seed]
    # A seed alone cannot reproduce a failure that was measured with simulated edits.
    is_reproducible = not (claim.edits or claim.moved_point_count)
    failing_seed = other_seeds[0] if other_seeds and is_reproducible else None
    held_count = claim.seed_count - len(claim.failing_seeds)
    return ClaimFrequency(claim.text, held_count, claim.seed_count, failing_seed)
