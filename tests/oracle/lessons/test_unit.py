"""The three-week unit: every student can get full marks, and copied numbers mostly fail."""

import re
from pathlib import Path
from typing import get_args

import pytest

from benchmarks.unit_answers import UNIT_NAMES, build_answers
from boosting_lab.exercises.course import EXERCISE_IDS, load_exercise
from boosting_lab.lessons import load_lessons
from boosting_lab.lessons.lesson import StepKind
from boosting_lab.lessons.marking import mark_submission
from boosting_lab.lessons.submission import Submission
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

ROOT = Path(__file__).parents[3]
STATUS_BY_KIND = {"text": "unmarked", "exercise": "unanswered"}


def mark_answers(session, lesson, student, answers):
    submission = Submission(lesson.name, lesson.revision, student, answers)
    marked = run_to_completion(mark_submission(session, lesson, submission))
    return {mark.step_id: mark.status for mark in marked.marks}


def test_unit_uses_every_kind_of_step():
    kinds = {step.kind for name in UNIT_NAMES for step in load_lessons()[name].steps}
    assert kinds == set(get_args(StepKind))


@pytest.mark.parametrize("student_count", [8, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", UNIT_NAMES)
def test_own_answers_pass_and_copied_numbers_fail(name, student_count):
    session, lesson = Session(), load_lessons()[name]
    expected = {step.id: STATUS_BY_KIND.get(step.kind, "correct") for step in lesson.steps}
    number_ids = [step.id for step in lesson.steps if step.answer]
    previous_answers = build_answers(session, lesson, "S 1000")
    copied_statuses = []
    for number in range(student_count):
        student = f"S {1001 + number}"
        answers = build_answers(session, lesson, student)
        assert mark_answers(session, lesson, student, answers) == expected, student
        copied = {step_id: previous_answers[step_id] for step_id in number_ids}
        statuses = mark_answers(session, lesson, student, copied)
        copied_statuses += [statuses[step_id] for step_id in number_ids]
        previous_answers = answers
    print(f"{name}: {copied_statuses.count('correct')} of {len(copied_statuses)} copies passed")
    assert copied_statuses.count("incorrect") >= 0.85 * len(copied_statuses)


def test_plans_name_the_same_existing_lessons_and_exercises():
    plan = (ROOT / "web/src/panels/learn/unit/weeks.ts").read_text(encoding="utf-8")
    manual = (ROOT / "docs/teachers.md").read_text(encoding="utf-8")
    names = re.findall(r'"(.+?)"', "".join(re.findall(r"(?:lessons|assignment): .*", plan)))
    assert set(UNIT_NAMES) < set(names) <= set(load_lessons())
    assert [name for name in (*names, *EXERCISE_IDS) if f"{name}`" not in manual] == []
    for exercise_id in EXERCISE_IDS:
        assert re.search(f'{exercise_id}"?: "{load_exercise(exercise_id).title}"', plan)
