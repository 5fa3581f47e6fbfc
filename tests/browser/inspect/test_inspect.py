"""The Ledger, Tree and Point panels, through the real page."""

import re

import pytest
from playwright.sync_api import expect

from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from sitebuild.tools import NODE_MODULES

MARGINS = dict.fromkeys(("top", "bottom", "left", "right"), "10mm")
SMALL = {"points": 120, "trees": 8}
# Two of each class, in a row: the tree splits at 0, and each side is pure.
FOUR_POINTS = {
    "data": "blank",
    "edits": "5000_-2_0_0~5001_-1_0_0~5002_1_0_1~5003_2_0_1",
    "method": "tree",
}


def open_panel(lab, **settings):
    return lab.open(**settings).page.locator(".panel")


def fit_run(**settings):
    parsed = parse_settings(settings)
    with pytest.raises(StopIteration) as done:
        next(Session().load_dataset(parsed))
    return Run(parsed, done.value.value).finish_fit()


def read_results(part):
    texts = part.locator("math.result mn").all_text_contents()
    return [float(text.replace("−", "-")) for text in texts]


def test_the_ledger_shows_the_engines_figures_and_follows_the_round(lab):
    run = fit_run(method="adaboost", **SMALL)
    panel = open_panel(lab, method="adaboost", panel="ledger", round=2, **SMALL)
    for number in (2, 3):
        expect(panel.locator("h2")).to_contain_text(f"Round {number},")
        record = run.round_cache.get_round(number)
        assert read_results(panel)[:2] == pytest.approx([record.error, record.alpha], rel=1e-3)
        lab.page.keyboard.press("ArrowRight")
        lab.wait_until_idle()
    assert panel.locator("mfrac").first.evaluate("part => part instanceof MathMLElement")


def test_rows_sort_and_are_linked_both_ways_to_the_points(lab):
    run = fit_run(method="adaboost", **SMALL)
    panel = open_panel(lab, method="adaboost", panel="ledger", ledger="rows", round=3, **SMALL)
    weights = run.round_cache.get_round(3).new_weights
    lab.click_button("Normalised")
    first = panel.locator("tbody tr").first
    expect(first.locator("th")).to_have_text(str(weights.argmax() + 1))
    first.click()
    lab.page.wait_for_url(re.compile(rf"point=train_{weights.argmax()}\b"))

    lightest = weights.argsort(kind="stable")[:30]  # on another page of the table
    X = run.dataset.train.X
    row = max(lightest, key=lambda i: sorted(abs(X - X[i]).sum(axis=1))[1])  # easiest to hit
    lab.tap(*X[row])
    expect(panel.locator("tr[aria-current] th")).to_have_text(str(row + 1))
    expect(panel.locator("tr[aria-current]")).to_be_in_viewport()


def test_the_resampled_data_set_is_listed_and_can_take_the_map(lab):
    settings = {"method": "adaboost", "resample": 1, **SMALL}
    draws = fit_run(**settings).round_cache.get_round(4).draws
    panel = open_panel(lab, panel="ledger", ledger="sample", round=4, **settings)
    expect(panel.locator("h2")).to_have_text(f"Round 4, 120 draws of {(draws > 0).sum()} rows")
    panel.get_by_label("Show on the map").check()
    expect(lab.page.locator(".stage-header h2")).to_contain_text("tree 4 alone")


def test_the_share_of_negative_margins_is_the_training_error(lab):
    error = fit_run(method="adaboost", **SMALL).scores.get_curve("train")[2]
    panel = open_panel(lab, method="adaboost", panel="ledger", ledger="margins", round=2, **SMALL)
    expect(panel.locator("dd").first).to_have_text(f"{error:.1%}")


@pytest.mark.parametrize(
    ("name", "answers"),
    [("adaboost", ["0.202733", "0.244949", "0.163299", "0.979796"]), ("gradient", ["3.875"])],
)
def test_a_worksheet_prints_alone_on_one_page_with_or_without_answers(lab, name, answers):
    panel, page = open_panel(lab, panel="ledger", worksheet=name), lab.page
    sheet = page.locator(".worksheet")
    expect(sheet.locator("td.answer").first).to_be_empty()
    for filled in (False, True):
        panel.get_by_label("Show answers").set_checked(filled)
        assert [answer in sheet.text_content() for answer in answers] == [filled] * len(answers)
        assert re.search(rb"/Count (\d+)", page.pdf(format="Letter", margin=MARGINS))[1] == b"1"
    page.emulate_media(media="print")
    assert page.inner_text("body").strip() == sheet.inner_text().strip()
    page.emulate_media(media="null")
    lab.click_button("Back to the map")
    expect(lab.map).to_be_visible()


def test_a_split_of_your_own_is_dragged_on_its_chart_or_on_the_map_and_scored(lab):
    panel = open_panel(lab, panel="tree", **FOUR_POINTS)
    slider = panel.get_by_label("Your split on x₁")
    slider.click(position={"x": slider.bounding_box()["width"] / 8, "y": 30})
    expect(panel.get_by_role("status")).to_contain_text("It earns 33% of the tree's gain.")
    lab.wait_until_idle()
    assert read_results(panel) == pytest.approx([1 / 6, 0.5], abs=1e-4)
    slider.press("End")
    expect(panel.get_by_role("status")).to_contain_text("All rows are on one side")
    lab.drag((0, 1.5), (0.5, 1.5))
    expect(panel.get_by_role("status")).to_contain_text("just as well as the tree's")
    assert lab.get_link_settings()["edits"] == FOUR_POINTS["edits"]


def test_a_forest_marks_the_feature_that_it_did_not_allow(lab):
    panel = open_panel(lab, panel="tree", method="forest", **SMALL)
    expect(panel.locator(".gain-status")).to_have_text(["chosen", "not allowed"])


def test_the_point_panel_picks_and_then_gives_the_tool_back(lab):
    run = fit_run(method="forest", **SMALL)
    lab.open(method="forest", **SMALL).click_button("Erase").click_button("Point")
    expect(lab.get_button("Pick")).to_have_attribute("aria-pressed", "true")
    lab.tap(*run.dataset.train.X[5])
    panel = lab.page.locator(".panel")
    expect(panel.locator("h2")).to_have_text("Round 8, training row 6")
    assert (
        lab.get_figure("probability") == f"{run.model.predict(run.dataset.train.X[5:6]).max():.1%}"
    )
    oob_count = sum(run.round_cache.get_round(number).draws[5] == 0 for number in range(1, 9))
    expect(panel).to_contain_text(f"Out of bag for {oob_count} of 8 trees")
    lab.click_button("Show this leaf in the tree")
    expect(panel).to_contain_text("A leaf of")
    expect(lab.get_button("Pick")).to_have_attribute("aria-pressed", "true")
    expect(lab.click_button("Curves").get_button("Erase")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "tree", "data": "wave"},
        {"method": "adaboost", "data": "chirp"},
        {"method": "adaboost", "learner": "logistic", "data": "three"},
        {"method": "gradient", "data": "three", "stop": 1, "part": 3},
        {"method": "bagging", "data": "penguins"},
        {"method": "gradient", "data": "diabetes", "loss": "poisson"},
        {"method": "extra"},
    ],
    ids=str,
)
def test_every_panel_explains_every_kind_of_run(lab, settings):
    for name in ("ledger", "tree", "point"):
        panel = open_panel(lab, panel=name, point="spot_1_1", round=2, **SMALL, **settings)
        expect(panel.locator("h2")).to_contain_text(re.compile("^(Round|Depth) 2"))
        assert panel.locator(".step").count()
        assert not re.search(r"NaN|undefined|null|\bnan\b", panel.text_content())


def test_a_blank_sheet_and_round_0_say_why_there_is_little_to_see(lab):
    expect(open_panel(lab, panel="ledger", data="blank")).to_contain_text("no training points yet")
    expect(open_panel(lab, panel="tree", round=0, **SMALL)).to_contain_text("no tree in round 0")
    expect(open_panel(lab, panel="ledger", round=0, **SMALL)).to_contain_text(
        "Start from a constant"
    )


@pytest.mark.slow
@pytest.mark.parametrize(("theme", "width"), [("light", 1366), ("dark", 360)])
def test_every_view_passes_axe_and_fits_the_screen(lab, theme, width):
    page = lab.page
    page.set_viewport_size({"width": width, "height": 768})
    common = {"method": "adaboost", "data": "three", "depth": 5, "point": "train_3", **SMALL}
    for view in [
        {"panel": "ledger"},
        {"panel": "ledger", "ledger": "rows"},
        {"panel": "ledger", "ledger": "margins"},
        {"panel": "ledger", "worksheet": "adaboost", "answers": int(theme == "dark")},
        {"panel": "tree", "node": "L", "cut": "1_0.5"},
        {"panel": "point"},
    ]:
        open_panel(lab, theme=theme, round=1, **common, **view)
        if not page.evaluate("'axe' in window"):
            page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
        check = "axe.run('.side, .stage', { preload: false }).then((found) => found.violations)"
        assert page.evaluate(check) == [], view
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
    page.set_viewport_size({"width": 1366, "height": 768})


def test_point_opens_the_tree_of_the_class_that_it_explains(lab):
    panel = open_panel(
        lab, method="gradient", data="three", trees=8, panel="point", point="spot_2.3_0.89"
    )
    expect(panel).to_contain_text("Its path through the tree for C")
    expect(panel).to_contain_text("This is the score for C")
    lab.click_button("Show this leaf in the tree")
    expect(panel.get_by_label("Tree of the round")).to_have_value("3")


def test_with_one_tree_alone_point_and_the_map_give_its_figures(lab):
    run = fit_run(method="forest", **SMALL)
    tree, test = run.members[2].learners[0], run.dataset.test
    open_panel(lab, method="forest", panel="point", point="train_5", alone=3, **SMALL)
    assert lab.get_figure("probability") == f"{tree.predict(run.dataset.train.X[5:6]).max():.1%}"
    expect(lab.page.locator(".point-history")).to_have_count(0)
    test_error = (tree.predict(test.X).argmax(axis=1) != test.y).mean()
    label = re.compile(rf"tree 3 alone.*test {test_error:.1%}\.$")
    expect(lab.map).to_have_attribute("aria-label", label)


def test_halved_steps_are_reported_beside_the_scores(lab):
    settings = {"method": "gradient", "data": "wave", **SMALL}
    expect(open_panel(lab, rate=2, **settings)).not_to_contain_text("halved")
    for name in ("curves", "compare", "luck"):
        expect(open_panel(lab, rate=3, panel=name, **settings)).to_contain_text(
            "overshot were halved"
        )
