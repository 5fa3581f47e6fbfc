"""Two configurations on one timeline."""

import re

import pytest
from playwright.sync_api import expect

from sitebuild.tools import WEB
from tests.browser.conftest import LAPTOP
from tests.browser.pages.lab_page import READ_PIXELS_SCRIPT, format_fragment
from tests.browser.workspace.test_workspace import fit_engine_run, get_viridis_colours


def format_error(run, sample, round=-1):
    return f"{run.scores.get_curve(sample)[round]:.1%}"


def get_second_controls(lab):
    return lab.page.get_by_role("region", name="Set-up 2")


def test_opening_compare_sets_a_forest_beside_the_first_configuration(lab):
    lab.open(trees=5).click_button("Compare")
    assert lab.get_link_settings()["versus"] == "forest"
    assert lab.get_figure("test-1") == format_error(fit_engine_run(trees=5), "test")
    forest = fit_engine_run(method="forest")
    assert lab.get_figure("test-2") == format_error(forest, "test")
    assert (lab.get_figure("oob-1"), lab.get_figure("oob-2")) == ("–", format_error(forest, "oob"))
    for number in "12":
        time = lab.page.locator(f"[data-figure=seconds-{number}]")
        expect(time).to_have_text(re.compile(r"[\d.]+ m?s"))


def test_the_tabs_stay_under_the_pointer_when_compare_opens(lab):
    before = lab.open(trees=5).get_button("Code").bounding_box()
    after = lab.click_button("Compare").get_button("Code").bounding_box()
    assert after == pytest.approx(before, abs=2)


def test_each_map_is_drawn_from_its_own_model(lab):
    lab.open(panel="compare", trees=1, versus="tree,depth_1")
    runs = fit_engine_run(trees=1), fit_engine_run(method="tree", depth=1)
    for canvas, run in zip(lab.page.locator(".compare-map canvas").all(), runs, strict=True):
        left, top, _, _ = map(float, canvas.get_attribute("data-frame").split(","))
        corner = run.model.predict(run.dataset.train.X[:1] * 0 + [-2.95, 2.95])[:, 1]
        drawn = canvas.evaluate(READ_PIXELS_SCRIPT, [[left + 2, top + 2]])
        assert abs(drawn - get_viridis_colours(corner)).max() <= 3


def test_the_timeline_is_as_long_as_the_longer_run_and_the_other_waits(lab):
    lab.open(panel="compare", method="tree", depth=2, versus="adaboost,trees_9")
    assert lab.get_figure("round") == "9"
    lab.click_button("Step back").click_button("Step back")
    assert (lab.get_figure("stage-1"), lab.get_figure("stage-2")) == ("depth 2", "7 trees")
    assert lab.get_figure("train-2") == format_error(
        fit_engine_run(method="adaboost", trees=9), "train", 7
    )
    lab.click_button("Curves")
    assert lab.get_figure("round") == "2"


def test_the_second_controls_change_only_the_second_configuration_and_the_link_keeps_it(lab):
    lab.open(panel="compare", data="outliers", trees=6, versus="forest,trees_4")
    get_second_controls(lab).get_by_role("button", name="Gradient").click()
    get_second_controls(lab).get_by_label("Loss", exact=True).select_option("huber")
    lab.wait_until_idle()
    link, figures = lab.get_link_settings(), [lab.get_figure(f"test-{number}") for number in "12"]
    assert (link["versus"], link["trees"]) == ("gradient,trees_4,loss_huber", "6")
    huber = fit_engine_run(data="outliers", trees=4, loss="huber")
    assert float(figures[1]) == pytest.approx(huber.scores.get_curve("test")[-1], rel=5e-3)

    lab.click_button("Swap")
    assert [lab.get_figure(f"test-{number}") for number in "21"] == figures
    assert (lab.get_link_settings()["loss"], lab.get_link_settings()["versus"]) == (
        "huber",
        "gradient,trees_6",
    )
    lab.click_button("Copy set-up 1")
    assert lab.get_figure("test-2") == figures[1]
    lab.open(**link)
    assert [lab.get_figure(f"test-{number}") for number in "12"] == figures


def test_points_added_to_a_blank_sheet_reach_both_models(lab):
    lab.open(panel="compare", data="blank", trees=2, versus="bagging,trees_2")
    expect(lab.page.get_by_text("There are no training points")).to_have_count(1)
    lab.tap(1, 1)
    assert (lab.get_figure("train-1"), lab.get_figure("train-2")) == ("0.0%", "0.0%")


def test_a_bad_second_configuration_in_a_link_is_named_and_replaced(lab):
    lab.open(panel="compare", trees=2, versus="forest,depth_99")
    expect(lab.page.get_by_text("“versus” has a bad setting: “depth” must be")).to_be_visible()
    assert lab.get_figure("stage-2") == "100 trees"


@pytest.mark.slow
@pytest.mark.parametrize(("theme", "width"), [("light", 1366), ("dark", 360)])
def test_compare_reruns_and_code_pass_axe_and_fit_the_screen(lab, theme, width):
    page = lab.open().page
    page.evaluate((WEB / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    page.set_viewport_size({**LAPTOP, "width": width})
    settings = {"data": "wave", "method": "bagging", "trees": 2, "versus": "tree", "theme": theme}
    for panel, drawn in (
        ("compare", ".comparison-table"),
        ("luck", ".comparison-table"),
        ("code", ".listing"),
    ):
        lab.open(panel=panel, code="lab", **settings)
        page.wait_for_selector(drawn)
        run = "axe.run('.stage, .side', { preload: false }).then((result) => result.violations)"
        assert page.evaluate(run) == [], format_fragment(panel=panel)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.set_viewport_size(LAPTOP)


def test_extra_trees_has_no_out_of_bag_row_beside_poisson_boosting(lab):
    versus = "gradient,trees_3,loss_poisson"
    lab.open(panel="compare", data="diabetes", method="extra", trees=3, versus=versus)
    expect(lab.page.get_by_text("Set-up 2 minimises the Poisson loss")).to_be_visible()
    expect(lab.page.locator("[data-figure^=oob]")).to_have_count(0)
    assert float(lab.get_figure("train-2").replace(",", "")) > 0
