"""The Validate and Leaderboard panels, and the linear model in Compare."""

from playwright.sync_api import expect

from boosting_lab.runs.session import Session
from boosting_lab.runs.tuning import plan_tuning
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion
from tests.engine.rpc.test_tuning import cross_validate_plan

SEARCH = {"method": "tree", "noise": 0.4, "tune": "grid"}


def test_adopt_the_one_standard_error_choice_and_nest_the_search(lab):
    settings = parse_settings(SEARCH)
    plan = plan_tuning(settings, run_to_completion(Session().load_dataset(settings)))
    summary = cross_validate_plan(plan)
    lab.open(panel="validate", **SEARCH)
    assert lab.get_figure("best-score").startswith(f"{summary.means[summary.best_index]:.1%} ± ")
    lab.click_button("Use: One-SE choice")
    for key, value in plan.candidates[summary.one_se_index].items():
        assert lab.get_link_settings()[key] == str(value)
    expect(lab.get_button("In use: One-SE choice")).to_be_visible()
    lab.page.get_by_label("Nested cross-validation").check()
    assert "% ± " in lab.wait_until_idle().get_figure("nested")


def test_stop_and_run_again(lab):
    lab.open(panel="validate", method="tree")
    with lab.hold_replies(after_text="Stop"):
        lab.page.get_by_label("Vary").select_option("leaf")
        lab.get_button("Stop").click()
    expect(lab.wait_until_idle().get_button("Use: Best")).to_have_count(0)
    assert lab.click_button("Run again").get_figure("best").startswith("Leaf size")


def test_from_the_leaderboard_to_a_method_and_to_the_linear_model(lab):
    lab.open(panel="leaderboard", data="wave", points=40, folds=2)
    expect(lab.page.locator("[data-model]")).to_have_count(8)
    lab.click_button("Use: Decision tree")
    assert lab.get_link_settings()["method"] == "tree"
    lab.click_button("Draw")
    lab.page.get_by_label("Show beyond the training range").check()
    lab.wait_until_idle()
    expect(lab.page.get_by_role("img", name="Linear regression, over")).to_be_visible()
    assert float(lab.get_figure("train-linear")) > float(lab.get_figure("train-1"))
