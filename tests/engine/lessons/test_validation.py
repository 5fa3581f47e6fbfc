import pytest

from boosting_lab.errors import InputError
from boosting_lab.lessons import build_lessons_json
from boosting_lab.lessons.files import BUILT_IN_DIRECTORY

STEP = """
[[steps]]
{setup}
{goal}
ask = "Will it help?"
do = "Try it."
result = "{result}"
choices = [{{ text = "Yes", when = "{when}" }}, {{ text = "No" }}]
checks = [{checks}]
{extra}
"""
TREE = 'data = "circles", points = 30, method = "tree", depth = 2'
BOOSTING = 'data = "moons", points = 30, method = "gradient", trees = 5'
TABLE = 'data = "cancer", method = "forest", trees = 2'


def make_step(setup=TREE, goal="depth = 4", when="depth > 1", checks=(), result="Done.", extra=""):
    return STEP.format(
        setup=f"setup = {{ {setup} }}" if setup else "",
        goal=f"goal = {{ {goal} }}" if goal else "",
        when=when,
        checks=", ".join(f'{{ that = "{check}", hint = "Not yet." }}' for check in checks),
        result=result,
        extra=extra,
    )


def export_lesson(directory, steps):
    runs = 'slow = { rate = 0.01 }\nboosted = { method = "gradient" }'
    path = directory / "mine.toml"
    path.write_text(f'title = "T"\nsummary = "S"\n[runs]\n{runs}\n{steps}', encoding="utf-8")
    return build_lessons_json([path])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"when": "method == 'forrest'"}, "when compares “method” with 'forrest', but “method” is"),
        ({"when": "'forrest' != boosted.method"}, "compares “method” with 'forrest'"),
        ({"when": "depth == 2.5"}, "“depth” is a whole number from 1 to 20"),
        ({"when": "1 < depth < 99"}, "compares “depth” with 99"),
        ({"when": "noise > 30"}, "“noise” is a number from 0 to 1"),
        ({"when": "xgboost == 2"}, "“xgboost” is one of True, False"),
        ({"when": "test_error < 10"}, "“test_error” is a number from 0 to 1"),
        ({"when": "round == -1"}, "“round” is a whole number of at least 0"),
        ({"when": "split_feature == 'x1'"}, "“split_feature” is one of 'x₁', 'x₂', 'nothing'"),
        ({"when": "versus == 'forrest'"}, "compares “versus” with 'forrest'"),
        ({"checks": ["data == 'mons'"]}, "checks[1].that compares “data” with 'mons'"),
        ({"goal": "depth = 2"}, "goal is already met"),
        ({"goal": "leaf = 1"}, "goal is already met"),
        ({"setup": BOOSTING, "goal": "round = 5"}, "goal is already met"),
        ({"goal": "depth = 2", "checks": ["leaves > 1"]}, "goal is already met"),
        ({"goal": "", "checks": ["train_rows > 10"]}, "checks are already met"),
        ({"goal": "round = 3"}, "goal cannot be reached: it sets “round” to 3, but the last round"),
        ({"setup": BOOSTING, "goal": "trees = 8, round = 9"}, "the last round is 8"),
        ({"setup": "points = 30", "goal": "round = 150"}, "the last round is 100"),
        ({"setup": BOOSTING, "goal": "alone = 6"}, "the last round is 5"),
        ({"setup": TABLE, "goal": "features = 31"}, "there are 30 features"),
        ({"goal": "edits = '5000_1_1_0'"}, "goal cannot be reached: it sets exact “edits”"),
        ({"setup": TABLE, "goal": "target = 99"}, "goal is invalid: “target” is column 99"),
        ({"setup": f"{TABLE}, columns = 'NN'"}, "setup is invalid: “columns” has 2 letters"),
        ({"checks": ["depth > 5"]}, "“depth > 5” is never true, and this step fixes “depth” at 4"),
        ({"goal": "", "checks": ["depth >= 5"]}, "this step fixes “depth” at 2"),
        ({"checks": ["added > 0 and method == 'forest'"]}, "this step fixes “method” at 'tree'"),
        ({"checks": ["leaf > 3", "leaf < 4"]}, "“leaf > 3 and leaf < 4” is never true"),
        ({"checks": ["test_error < 0"]}, "checks cannot be met: “test_error < 0” is never true"),
        ({"checks": ["round == 5"]}, "“round” is a whole number from 0 to 4"),
        ({"checks": ["oob_error < 0.2"]}, "“oob_error” does not apply to this set-up"),
        ({"result": "{slow.test_error}"}, "it only sets rate, which this set-up ignores"),
        ({"setup": TABLE, "extra": "mark = 'spot'"}, "mark needs generated classification data"),
    ],
)
def test_an_invalid_step_is_refused_with_its_file_number_and_cause(tmp_path, fields, expected):
    with pytest.raises(InputError) as error:
        export_lesson(tmp_path, make_step() + make_step(**fields))
    assert str(error.value).startswith("mine.toml: steps[2].")
    assert expected in str(error.value)


def test_a_goal_that_the_previous_step_met_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"steps\[2\]\.goal is already met"):
        export_lesson(tmp_path, make_step() + make_step(setup=""))


@pytest.mark.parametrize(
    "steps",
    [
        make_step(when="1 < 0"),  # a choice that is always wrong
        make_step(when="test_error < 0 or test_error > 1"),
        make_step(when="trees > 0 and depth < 2.5 and bins == '255' and not edits"),
        make_step(setup="data = 'wave', points = 30, trees = 2", when="test_error < 10"),
        make_step(when="split_threshold < -1 and split_feature == 'x₂'"),
        make_step(goal="depth = 2", checks=["added >= 3"]),
        make_step(goal="", checks=["leaf > 3", "leaf < 5", "0.1 < noise < 0.11"]),
        make_step(goal="", checks=["added * 2 == 14", "added_to_tip > 0"]),
        make_step(setup=f"{BOOSTING}, round = 0", goal="trees = 5"),
        make_step(
            setup="method = 'gradient', points = 30", goal="round = 150", checks=["trees > 149"]
        ),
        make_step(setup="data = 'blank', method = 'tree'", goal="", checks=["train_error == 0"]),
        make_step(goal="data = 'table'"),
        make_step(goal="", checks=["added > 0"]) + make_step("", "", checks=["added == 0"]),
    ],
    ids=lambda steps: "",
)
def test_a_step_that_can_be_completed_is_accepted(tmp_path, steps):
    assert b"mine.toml" in export_lesson(tmp_path, steps)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (make_step('data = "wave", loss = "poisson"'), "setup is invalid: The Poisson loss"),
        (make_step('data = "three"', 'loss = "exponential"'), "goal is invalid: The exponential"),
        (make_step('method = "extra"', checks=["oob_error < 0.2"]), "“oob_error” does not apply"),
    ],
    ids=["poisson", "exponential", "extra"],
)
def test_a_loss_or_figure_that_does_not_suit_the_run_is_refused(tmp_path, step, expected):
    with pytest.raises(InputError, match=expected):
        export_lesson(tmp_path, step)


def test_the_built_in_lessons_are_valid():
    assert build_lessons_json([BUILT_IN_DIRECTORY]).count(b".toml") == 23
