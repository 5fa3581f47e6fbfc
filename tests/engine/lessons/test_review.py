import pytest

from boosting_lab.errors import InputError
from boosting_lab.lessons import StepReview, load_lessons
from boosting_lab.lessons.lesson import merge_settings
from boosting_lab.lessons.templates import FormattedNumber
from boosting_lab.rpc.handlers import lessons
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion


def review_step(lesson, number=1, done=True, choice=None, typed="", **changes):
    step = load_lessons()[lesson].steps[number - 1]
    settings = merge_settings(step.start, {"round": -1, **step.goal} if done else {})
    request = lessons.ReviewStepRequest(
        [], lesson, number, merge_settings(settings, changes), True, choice, typed
    )
    call = lessons.review_step(Session(), request)
    (review,) = (reply for reply in call if isinstance(reply, StepReview))
    return review


def get_numbers(sentence):
    return [part.value for part in sentence if isinstance(part, FormattedNumber)]


def compute_final_error(**settings):
    return run_to_completion(Session().load_run(settings)).scores.get_curve("test")[-1]


def test_the_hint_names_the_first_unmet_requirement():
    assert review_step("islands", done=False).hint == ["Set Method to Bagging."]
    assert review_step("islands", trees=59).hint == ["Set Trees to 60."]
    assert review_step("xor", round=7).hint == ["The map is on round 7. Go to round 50."]
    assert review_step("xor", round=7).verdict is None


def test_only_the_choice_whose_condition_holds_is_correct():
    assert [review_step("xor", choice=i).verdict.is_correct for i in (0, 1, 2, None)] == [
        0,
        0,
        1,
        0,
    ]


def test_the_figures_are_those_of_the_students_own_sample():
    sample = {"data": "blobs", "seed": 77, "points": 40, "edits": "5000_1_1_0", "leaf": 2}
    tree, bagged, *_ = get_numbers(review_step("islands", **sample).verdict.result)
    assert tree == compute_final_error(**sample, method="tree", depth=14)
    assert bagged == compute_final_error(**sample, method="bagging", depth=14, trees=60)


def test_a_failing_seed_changes_the_verdict_and_the_explanation():
    default_verdict = review_step("xor", 2, choice=0).verdict
    failing_verdict = review_step(
        "xor", 2, choice=0, seed=default_verdict.frequency.failing_seed
    ).verdict
    assert (
        default_verdict.is_correct,
        failing_verdict.is_correct,
        failing_verdict.correct_index,
    ) == (True, False, 1)
    assert failing_verdict.explanation != default_verdict.explanation
    assert failing_verdict.frequency.failing_seed != default_verdict.frequency.failing_seed


def test_figures_are_compared_at_display_precision():
    # At noise=0, every error on the circles rounds to 0.0%.
    verdict = review_step("out-of-bag", noise=0, points=200).verdict
    assert get_numbers(verdict.result)[1:] == [0, 0, 0]
    assert verdict.correct_index == 2


@pytest.mark.parametrize(
    ("lesson", "changes", "expected"),
    [
        ("islands", {"data": "wave"}, {"data": "blobs"}),
        ("islands", {"depth": 3}, {"depth": 14}),
        ("weights", {"learner": "logistic"}, {"learner": "tree"}),
        ("bad-labels", {"versus": "tree"}, {"versus": "forest,trees_100,depth_3"}),
        ("by-hand", {"worksheet": "none"}, {"worksheet": "adaboost"}),
    ],
)
def test_changing_a_fixed_setting_withholds_the_steps_text(lesson, changes, expected):
    assert review_step(lesson, **changes) == StepReview(required_settings=expected)


def test_a_typed_answer_passes_only_if_it_is_within_tolerance_and_answers_are_hidden():
    passes = [
        review_step("by-hand", 2, typed=text).verdict is not None for text in ("0.2", "0.21", "nan")
    ]
    assert passes == [True, False, False]
    assert review_step("by-hand", 2, typed="0.2", answers=True).verdict is None


def test_only_steps_about_earlier_edits_need_them():
    assert [
        (outline.name, number)
        for outline in lessons.list_lessons(Session(), lessons.ListLessonsRequest([])).lessons
        for number, step in enumerate(outline.steps, 1)
        if step.needs_edits
    ] == [("planting", 2), ("nudge", 2)]


def test_an_unknown_lesson_or_step_is_refused():
    for name, number in [("nothing", 1), ("xor", 0), ("xor", 3)]:
        with pytest.raises(InputError, match="no step"):
            next(lessons.review_step(Session(), lessons.ReviewStepRequest([], name, number, {})))
