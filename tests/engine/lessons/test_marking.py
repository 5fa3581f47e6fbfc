"""Assignments: the version 2 format, students' seeds, submissions and their marks."""

import json
from pathlib import Path

import pytest

from boosting_lab import DecisionTreeClassifier
from boosting_lab.data.generated import generate_dataset
from boosting_lab.errors import InputError
from boosting_lab.lessons import parse_lesson
from boosting_lab.lessons.drafts import find_draft_problems
from boosting_lab.lessons.marking import list_typed_values, mark_step, mark_submission
from boosting_lab.lessons.submission import compute_student_seed, parse_submission
from boosting_lab.rpc.dispatch import call_handler
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

DIRECTORY = Path(__file__).parent / "version_2"
SOURCE = (DIRECTORY / "every-kind.toml").read_text()
SUBMISSION = json.loads((DIRECTORY / "submission.json").read_text())
LESSON = parse_lesson("renamed (1).toml", SOURCE)


def mark_file(lesson=LESSON, **changes):
    submission = parse_submission(json.dumps(SUBMISSION | changes))
    return run_to_completion(mark_submission(Session(), lesson, submission))


def mark_answer(step_id, answer, lesson=LESSON):
    step = next(step for step in lesson.steps if step.id == step_id)
    return run_to_completion(mark_step(Session(), lesson, step, 1, answer))


def edit_source(old, new):
    assert old in SOURCE
    return SOURCE.replace(old, new)


def test_pinned_submission_keeps_its_seed_and_marks():
    marked = mark_file()
    assert (marked.seed, marked.is_other_revision) == (871015239, False)
    assert [(mark.status, mark.points) for mark in marked.marks] == [
        ("correct", 2),
        ("correct", 1),
        ("correct", 1),
        ("correct", 3),
        ("code", 0),
        ("unmarked", 0),
    ]
    assert marked.marks[3].settings["splits"] == "1_0~L2_0~R2_0"
    assert marked.marks[3].settings["seed"] == marked.seed


def test_number_is_the_estimator_error_on_the_student_sample():
    data = generate_dataset("moons", points=100, noise=0.25, rotation=0, seed=1)
    tree = DecisionTreeClassifier(max_depth=2).fit(data.train.X, data.train.y)
    error = 1 - tree.score(data.test.X, data.test.y)
    for typed in (f"{error:.1%}", f"{100 * error:.1f}", f"{error:.3f}".replace(".", ",")):
        assert mark_answer("error", {"number": typed}).status == "correct"
    for typed in (f"{error + 0.001}", "nan", "inf", "many"):
        assert mark_answer("error", {"number": typed}).status == "incorrect"


def test_typed_number_may_have_the_thousands_separator_that_the_page_displays():
    assert 1234 in list_typed_values("1,234", "count")
    assert list_typed_values("0,234", "number") == [0.234]


def test_copied_number_is_incorrect_whatever_seed_and_marks_the_file_claims():
    marked = mark_file(student="Another", seed=871015239, marks=[{"points": 2}])
    assert (marked.marks[0].status, marked.marks[0].points) == ("incorrect", 0)


def test_seed_ignores_case_spacing_and_unicode_form():
    names = ["Zoë Strauß 7", " zoe\u0308  STRAUSS\u00a0\uff17\n", "ZOËSTRAUSS7\u200b"]
    assert len({compute_student_seed("a", name) for name in names}) == 1
    assert len({compute_student_seed(a, str(n)) for a in "ab" for n in range(200)}) == 400
    with pytest.raises(InputError, match="name must have"):
        compute_student_seed("a", " \u200b")


def test_answer_supplies_only_the_free_settings():
    mark = mark_answer("fit", {"settings": {"depth": 3, "points": 2, "noise": 0, "seed": 5}})
    assert (mark.status, mark.answer) == ("incorrect", "depth = 3")
    assert (mark.settings["points"], mark.settings["seed"]) == (100, 1)


@pytest.mark.parametrize(
    ("step_id", "answer", "status"),
    [
        ("fit", {}, "unanswered"),
        ("why", {"text": " "}, "unanswered"),
        ("greedy", {"choice": "At random"}, "incorrect"),
        ("xor", {"settings": {"splits": "1_0"}}, "incorrect"),
        ("xor", {"settings": {"splits": "9_0"}}, "invalid"),
        ("fit", {"settings": {"depth": 10**9}}, "invalid"),
        ("fit", {"settings": {"depth": [1]}}, "invalid"),
        ("error", {"number": 3}, "invalid"),
        ("error", None, "invalid"),
    ],
)
def test_bad_answer_scores_zero(step_id, answer, status):
    mark = mark_answer(step_id, answer)
    assert (mark.status, mark.points) == (status, 0)


def test_costly_settings_are_refused_before_fitting():
    source = edit_source('free = ["depth"]', 'free = ["depth", "method", "trees"]')
    lesson = parse_lesson("a.toml", source.replace("points = 100", "points = 2000"))
    answer = {"settings": {"method": "forest", "trees": 1000, "depth": 20}}
    mark = mark_answer("fit", answer, lesson)
    assert (mark.status, "too long" in mark.reason[0]) == ("invalid", True)


def test_edited_assignment_keeps_the_seed_and_is_flagged():
    marked = mark_file(parse_lesson("a.toml", edit_source("At random", "By chance")))
    assert (marked.is_other_revision, marked.marks[0].status) == (True, "correct")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": "other"}, "not a Boosting Lab submission"),
        ({"version": 2}, "newer Boosting Lab"),
        ({"answers": []}, "“answers” is missing or invalid"),
        ({"student": ""}, "name must have"),
        ({"assignment": "other"}, "for the assignment “other”"),
        ({"padding": "x" * 500_000}, "over the limit"),
    ],
)
def test_damaged_or_foreign_submission_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        mark_file(**changes)


@pytest.mark.parametrize("text", [json.dumps(SUBMISSION)[:-9], "", "[" * 400_000], ids=len)
def test_malformed_json_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        parse_submission(text)


def test_brackets_in_an_answer_are_text():
    code = '["\\", {' * 300
    assert mark_file(answers={"gini": {"code": code}}).marks[4].answer == code


@pytest.mark.parametrize(
    ("old", "new", "step_index", "message"),
    [
        ("version = 2", "version = 3\nnovel = 1", None, "newer Boosting Lab"),
        ('id = "every-kind"', "", None, "id is missing"),
        ("depth = 2 }", "depth = 2, seed = 4 }", 0, "seed of their own"),
        ('equals = "test_error"', 'equals = "oob_error"', 0, "has no value"),
        ('equals = "test_error"', 'equals = "seconds"', 0, "differs between computers"),
        (", correct = true", "", 1, "marked as correct"),
        ('id = "fit"', 'id = "error"', 2, "an earlier step has too"),
        ('["depth"]', '["points"]', 2, "not a setting of the model"),
        ("train_error == 0", "train_error < 1", 2, "already met"),
        ('kind = "text"', 'kind = "text"\nfree = []', 5, "does not apply"),
        ("points = 1.5", "points = nan", 5, "must be from 0"),
    ],
)
def test_draft_problem_names_its_step(old, new, step_index, message):
    problem = run_to_completion(find_draft_problems(Session(), edit_source(old, new)))[0]
    assert problem.step_index == step_index
    assert message in problem.message


def test_draft_reports_a_problem_in_each_step():
    assert run_to_completion(find_draft_problems(Session(), SOURCE)) == []
    source = edit_source(", correct = true", "").replace("points = 1.5", "points = -1")
    problems = run_to_completion(find_draft_problems(Session(), source))
    assert [problem.step_index for problem in problems] == [1, 5]


def test_assignment_gives_feedback_only_if_the_teacher_chose_so():
    def check_answer(source):
        request = {
            "siteLessons": [{"name": "a.toml", "text": source}],
            "lessonName": "every-kind",
            "stepNumber": 2,
            "seed": 1,
            "answer": {"choice": "Greedily"},
        }
        return list(call_handler(Session(), "homework.check_answer", request))[-1]

    with pytest.raises(InputError, match="does not show marks"):
        check_answer(SOURCE)
    assert check_answer("feedback = true\n" + SOURCE).mark.status == "correct"


@pytest.mark.parametrize("data", ["moons", "wave", "blank", "penguins"])
def test_listed_figures_are_those_that_apply(data):
    for method in ("tree", "adaboost", "bagging"):
        request = {"settings": {"data": data, "method": method, "trees": 2, "points": 30}}
        response = list(call_handler(Session(), "homework.list_figures", request))[-1]
        names = {figure.name for figure in response.figures}
        assert "train_rows" in names
        assert ("oob_error" in names) == (method == "bagging" and data != "blank")


@pytest.mark.parametrize("source", ["version" + ".a" * 50 + " = 1", "a = " + "[" * 5000], ids=len)
def test_deeply_nested_lesson_file_is_refused(source):
    with pytest.raises(InputError, match=r"levels deep|not valid TOML"):
        parse_lesson("a.toml", source)
