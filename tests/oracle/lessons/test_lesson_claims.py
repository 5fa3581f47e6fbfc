"""Spot checks of the lessons' `often` records. scripts/lesson_frequencies.py repeats them all."""

import math
import re
import subprocess
import sys
from pathlib import Path

import pytest

from boosting_lab.lessons import Attempt, load_lessons, review_attempt
from boosting_lab.lessons.figures import FIGURES
from boosting_lab.lessons.frequency import evaluate_claim, simulate_step
from boosting_lab.lessons.templates import FormattedNumber
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
STEPS = [
    pytest.param(lesson, step, id=f"{lesson.name}-{number}")
    for lesson in load_lessons().values()
    if not lesson.is_assignment
    for number, step in enumerate(lesson.steps, 1)
]
STEPS_WITH_CLAIMS = [case for case in STEPS if case.values[1].claim]
STEPS_ON_GENERATED_DATA = [case for case in STEPS if "target" not in case.values[1].start]
SESSION = Session()


@pytest.mark.parametrize(("lesson", "step"), STEPS_WITH_CLAIMS)
def test_a_claim_holds_on_the_default_seed_and_matches_its_record(lesson, step):
    default_seed, claim = parse_settings(step.start)["seed"], step.claim
    assert default_seed <= claim.seed_count
    assert default_seed not in claim.failing_seeds
    # Failing seeds are near the claim's threshold, so they are the most sensitive to a change.
    is_costly = step.start["data"] == "adult" or lesson.name in ("test-tuning", "time-series")
    extra_count = 0 if is_costly else 2
    seeds = {
        default_seed,
        *claim.failing_seeds[:extra_count],
        *range(claim.seed_count, claim.seed_count - extra_count, -1),
    }
    failing_seeds = {seed for seed in seeds if not evaluate_claim(SESSION, lesson, step, seed)}
    assert failing_seeds == seeds & set(claim.failing_seeds), (
        "run scripts/lesson_frequencies.py --write"
    )


@pytest.mark.parametrize(("lesson", "step"), STEPS_ON_GENERATED_DATA)
def test_a_step_displays_no_missing_figure_on_a_two_point_sample(lesson, step):
    settings = {**simulate_step(SESSION, step), "points": 2, "noise": 0.0}
    review = run_to_completion(
        review_attempt(SESSION, Attempt(lesson, step, settings, True, 0, "1"))
    )
    verdict = review.verdict
    outcome = [verdict.result, *verdict.explanation] if verdict else [review.hint]
    parts = [
        part for sentence in (review.question, review.instruction, *outcome) for part in sentence
    ]
    # The page displays a figure that is not finite as a dash.
    assert [p for p in parts if isinstance(p, FormattedNumber) and not math.isfinite(p.value)] == []


def test_the_manual_lists_every_lesson_and_figure():
    assert [name for name in (*load_lessons(), *FIGURES) if f"`{name}`" not in MANUAL] == []


def test_the_script_fills_in_the_record_of_the_manuals_example(tmp_path):
    example = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[0]
    file = tmp_path / "example.toml"
    file.write_text(re.sub(r"exceptions = \[.*\]", "exceptions = [1]", example), encoding="utf-8")
    command = [sys.executable, ROOT / "scripts" / "lesson_frequencies.py", file]
    assert subprocess.run(command, capture_output=True).returncode == 1
    subprocess.run([*command, "--write"], check=True, capture_output=True)
    assert file.read_text(encoding="utf-8") == example
