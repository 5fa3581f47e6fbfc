"""Measures whether a step's `often` claim holds on a given seed, by simulating the student."""

import numpy as np

from boosting_lab.data.dataset import Rows
from boosting_lab.data.generated import AXIS_LIMIT
from boosting_lab.data.generated.draws import convert_polar_to_cartesian, draw_variates
from boosting_lab.lessons.evaluator import FigureEvaluator
from boosting_lab.lessons.lesson import Lesson, LessonStep
from boosting_lab.runs.session import Session
from boosting_lab.settings import Settings, parse_settings
from boosting_lab.utils.scheduling import run_to_completion

MOVE_DISTANCE = 0.5  # in map coordinates: a twelfth of the map's width


def simulate_step(session: Session, step: LessonStep, seed: int | None = None) -> Settings:
    """Return the parsed settings after the step is done. `seed=None` keeps the lesson's seed."""
    requested = dict(step.get_final_settings())
    if seed is not None:
        requested["seed"] = seed
    if step.claim and step.claim.edits:
        requested["edits"] = step.claim.edits
    settings = parse_settings(requested)
    if step.claim and step.claim.moved_point_count:
        rows = run_to_completion(session.load_dataset(settings)).train
        edits = _make_random_moves(rows, step.claim.moved_point_count, settings["seed"])
        return {**settings, "edits": edits}
    return settings


def evaluate_claim(session: Session, lesson: Lesson, step: LessonStep, seed: int) -> bool:
    assert step.claim
    evaluator = FigureEvaluator(session, lesson, simulate_step(session, step, seed))
    return run_to_completion(evaluator.evaluate_condition(step.claim.condition))


def _make_random_moves(rows: Rows, point_count: int, seed: int) -> str:
    """Return an `edits` value that moves the first `point_count` rows in random directions."""
    X = rows.X[:point_count]
    X = np.clip(
        X + convert_polar_to_cartesian(MOVE_DISTANCE, 2 * np.pi * draw_variates(len(X), [seed]).u),
        -AXIS_LIMIT,
        AXIS_LIMIT,
    )
    return "~".join(f"{i}_{x:.2f}_{y:.2f}_{rows.y[i]}" for i, (x, y) in enumerate(X))
