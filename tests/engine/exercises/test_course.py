import json

import numpy as np
import pytest

from boosting_lab.errors import InputError
from boosting_lab.exercises.course import EXERCISE_IDS, load_exercise
from boosting_lab.exercises.runner import run_job
from boosting_lab.exercises.verdicts import generate_cases
from boosting_lab.lessons import parse_lesson
from boosting_lab.lessons.validation import validate_lesson
from boosting_lab.rpc.dispatch import call_handler
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion
from tests.engine.exercises.other_solutions import OTHER_SOLUTIONS

ENTRY_POINT = "boosting_lab.exercises.harness:run_exercises"
SESSION = Session()


def call_engine(name, **arguments):
    *_, response = call_handler(SESSION, f"exercises.{name}", arguments)
    return response


def run_answer(exercise_id, code, settings=None):
    request = {"answers": [{"exerciseId": exercise_id, "code": code}], "settings": settings}
    status, result = run_job("", ENTRY_POINT, call_engine("build_input", **request).input)
    assert status == "ok", result
    return call_engine("judge_result", result=result, **request).results[0]


@pytest.mark.parametrize("exercise_id", EXERCISE_IDS)
def test_solution_passes_and_matches_the_reference_run(exercise_id):
    result = run_answer(exercise_id, load_exercise(exercise_id).solution, {"points": 60})
    assert result.verdict.is_passed, result.verdict
    assert (result.run.error_message, result.run.diverging_round) == ("", None)
    assert result.run.rounds[-1].test_error < 0.3


@pytest.mark.parametrize("exercise_id", EXERCISE_IDS)
def test_starter_fails_for_returning_none(exercise_id):
    verdict = run_answer(exercise_id, load_exercise(exercise_id).starter).verdict
    assert (verdict.is_passed, verdict.passed_count) == (False, 0)
    assert "returned None" in verdict.message


@pytest.mark.parametrize("exercise_id", EXERCISE_IDS)
def test_each_known_mistake_is_named(exercise_id):
    mistakes = load_exercise(exercise_id).mistakes
    messages = [run_answer(exercise_id, mistake.source).verdict.message for mistake in mistakes]
    assert messages == [mistake.message for mistake in mistakes]


@pytest.mark.parametrize("seed_count", [1, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("exercise_id", "code"), OTHER_SOLUTIONS, ids=lambda text: text[:13])
def test_differently_written_solution_passes(exercise_id, code, seed_count):
    for seed in range(seed_count):  # the cases are seeded by the code
        verdict = run_answer(exercise_id, f"import numpy as np\n{code}\n# {seed}").verdict
        assert verdict.is_passed, verdict


def test_missing_normalisation_shows_the_smallest_case_and_the_first_round():
    code = load_exercise("adaboost-step").solution.replace(" / new_w.sum()", "")
    result = run_answer("adaboost-step", code, {"points": 60})
    case = result.verdict.failed_case
    assert case.inputs == ["w = [0.5, 0.5]", "alpha = 1", "y = [1, 1]", "predictions = [1, -1]"]
    assert (case.expected, case.got) == ("[0.119203, 0.880797]", "[0.18394, 1.35914]")
    assert result.run.diverging_round == 1


def test_runs_part_at_the_first_round_that_a_mistake_affects():
    code = load_exercise("gradient").solution.replace("learning_rate * tree(X)", "tree(X)")
    assert run_answer("gradient", code, {"task": "regression"}).run.diverging_round == 2


@pytest.mark.parametrize(
    ("exercise_id", "old", "new"),
    [
        ("gini", "p = counts /", "p = counts; p /="),
        ("adaboost-step", "new_w = w *", "new_w = w; new_w *="),
        ("loss", "return np.clip(y - f,", "y -= f; return np.clip(y,"),
    ],
)
def test_solution_that_works_in_place_passes(exercise_id, old, new):
    solution = load_exercise(exercise_id).solution
    assert old in solution
    result = run_answer(exercise_id, solution.replace(old, new), {"points": 40})
    assert (result.verdict.is_passed, result.run.diverging_round) == (True, None)


def test_wrong_result_mentions_a_mutated_input():
    verdict = run_answer("gini", "def gini(counts):\n    counts += 1\n    return 7").verdict
    assert "changes its input counts" in verdict.message


def test_classifier_on_a_numeric_target_is_drawn_at_the_means_of_its_halves():
    settings = {"data": "wave", "points": 40}
    run = run_answer("bagging", load_exercise("bagging").solution, settings).run
    y = np.sort(run_to_completion(SESSION.load_dataset(parse_settings(settings))).train.y)
    levels = np.unique(run.rounds[-1].frame.ensemble_grid)
    assert levels == pytest.approx([y[:20].mean(), y[20:].mean()])
    assert run.diverging_round is None


def test_exception_gives_its_line_and_input():
    verdict = run_answer("gini", "def gini(counts):\n    return 1 / 0").verdict
    assert (verdict.line, verdict.failed_case.inputs) == (2, ["counts = [1, 1]"])
    assert verdict.message.startswith("ZeroDivisionError")


def test_importing_the_reference_fails():
    verdict = run_answer("gini", "from boosting_lab.exercises.toolkit import gini, entropy").verdict
    assert not verdict.is_passed
    assert "cannot import boosting_lab" in verdict.message


def test_hard_coded_answers_fail():
    solution, functions = load_exercise("gini").solution, {}
    exec(solution, functions)
    inputs = [case.inputs["counts"] for case in generate_cases("gini", solution)]
    code = ""
    for name in ("gini", "entropy"):
        answers = {tuple(counts.tolist()): float(functions[name](counts)) for counts in inputs}
        code += f"def {name}(counts): return {answers}.get(tuple(counts), 0)\n"
    verdict = run_answer("gini", code).verdict
    assert (verdict.passed_count, verdict.case_count) == (8, 14)  # only the fixed cases


@pytest.mark.parametrize("exercise_id", EXERCISE_IDS)
def test_forged_result_fails(exercise_id):
    values = ["x", {"is_passed": True}, [[1], 2], [10**400, 1]]
    case_count = len(generate_cases(exercise_id, ""))
    reports = [{"cases": [{"value": value, "mutated": []}] * case_count} for value in values]
    reports += [{"is_passed": True}, {"cases": []}, {"error": 1}, {"lab": {"rounds": [1]}}]
    answers = [{"exerciseId": exercise_id, "code": ""}] * len(reports)
    for result in (json.dumps(reports), "{"):
        response = call_engine("judge_result", answers=answers, result=result, settings={})
        assert [r.verdict.is_passed for r in response.results] == [False] * len(reports)


@pytest.mark.slow
@pytest.mark.parametrize("data", ["penguins", "adult", "diabetes", "wave", "blank"])
@pytest.mark.parametrize("exercise_id", EXERCISE_IDS)
def test_reference_fits_any_data_or_says_why_not(exercise_id, data):
    reference = call_engine("fit_reference", exerciseId=exercise_id, settings={"data": data})
    if data == "blank":
        assert "at least two" in reference.description
    else:
        assert reference.run.error_message == ""
        # Each is below the error of a constant prediction.
        max_error = {"penguins": 0.15, "adult": 0.22, "diabetes": 4500, "wave": 0.2}[data]
        if data in ("diabetes", "wave") and reference.is_classification:
            max_error = 0.4
        assert reference.run.rounds[-1].test_error < max_error


def test_lesson_with_an_unknown_exercise_is_refused():
    text = 'version = 2\ntitle = "T"\nsummary = "S"\n[[steps]]\nkind = "exercise"\nask = "A"\n'
    lesson = parse_lesson("a.toml", f'{text}setup = {{ method = "tree" }}\nexercise = "ginni"')
    with pytest.raises(InputError, match="“ginni” is not one of the exercises"):
        validate_lesson("a.toml", lesson)
