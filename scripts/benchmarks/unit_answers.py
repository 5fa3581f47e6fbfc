"""A student who answers the three-week unit correctly, with the digits that the page displays."""

from typing import Any

from boosting_lab.lessons import Lesson, LessonStep
from boosting_lab.lessons.evaluator import FigureEvaluator
from boosting_lab.lessons.formulas import Formula
from boosting_lab.lessons.review import find_correct_choice
from boosting_lab.lessons.submission import compute_student_seed
from boosting_lab.runs.pruning import compute_pruning_curve
from boosting_lab.runs.session import Session
from boosting_lab.settings import Settings, parse_settings
from boosting_lab.utils.scheduling import run_to_completion

UNIT_NAMES = ("week-1-trees", "week-2-forests", "week-3-boosting")


def build_answers(session: Session, lesson: Lesson, student: str) -> dict[str, Any]:
    """Return a submission's `answers`, without those of exercises."""
    seed = compute_student_seed(lesson.name, student)
    steps = [step for step in lesson.steps if not step.exercise]
    return {step.id: _build_answer(session, lesson, step, seed) for step in steps}


def _build_answer(session: Session, lesson: Lesson, step: LessonStep, seed: int) -> dict[str, Any]:
    if step.kind == "text":
        return {"text": "An explanation."}
    settings = parse_settings({**step.get_final_settings(), "seed": seed})
    evaluator = FigureEvaluator(session, lesson, settings)
    answer: dict[str, Any] = {"settings": {**step.goal, **_solve_goal(session, step, evaluator)}}
    if step.choices:
        answer["choice"] = step.choices[
            run_to_completion(find_correct_choice(step, evaluator))
        ].text
    if step.answer:
        answer["number"] = (
            f"{run_to_completion(evaluator.evaluate_number(step.answer.expected)):.3g}"
        )
    return answer


def _solve_goal(session: Session, step: LessonStep, evaluator: FigureEvaluator) -> Settings:
    if step.id == "prune":
        settings = evaluator.current.settings
        curve = compute_pruning_curve(settings, run_to_completion(session.load_dataset(settings)))
        assert curve.validation
        return {"alpha": float(curve.alphas[curve.validation.one_se_index])}
    if step.id == "stop":
        return {"round": int(run_to_completion(evaluator.evaluate_number(Formula("best_round"))))}
    fixed: dict[str, Settings] = {
        "xor": {"splits": "1_0~L2_0~R2_0"},
        "decorrelate": {"features": 1},
    }
    return fixed.get(step.id, {})
