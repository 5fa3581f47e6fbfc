"""The Learn rail: links, lost work, small screens, keyboards and teachers' files."""

import pytest
from playwright.sync_api import expect

from boosting_lab.lessons import build_lessons_json
from boosting_lab.lessons.files import BUILT_IN_DIRECTORY
from boosting_lab.settings.learn import CHAPTERS
from sitebuild.tools import NODE_MODULES
from tests.browser.conftest import LAPTOP
from tests.browser.pages.lab_page import LabPage
from tests.browser.pages.lesson_card import LessonCardPage

OWN_WORK = {"data": "spiral", "method": "forest", "trees": "7", "edits": "5000_1_1_0"}
DENY_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("denied", "SecurityError"); } })"""


def find_axe_violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    return page.evaluate("""axe
      .run(".rail-learn", { preload: false })
      .then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes[0].html]))""")


def pass_first_xor_step(lab):
    card = LessonCardPage(lab).open("xor").click_button("Over 35%")
    return card.enter_value("Trees", 50).click_button("Check").wait_for_phase("passed")


@pytest.mark.slow
def test_the_explanation_follows_the_sample_and_is_withdrawn_for_other_data(lab):
    card = pass_first_xor_step(lab)
    assert "Over 35%, as you predicted" in card.get_text()
    card.click_button("Try one where it did not")
    expect(card.root).to_contain_text("10% to 35%. After 50 stumps")
    assert lab.get_figure("test") in card.get_text()

    lab.click_button("Rewind")
    assert "After 50 stumps" in card.wait_for_phase("passed").get_text()

    lab.click_button("Gradient").open_learn()
    assert "stumps the test error" not in card.wait_for_phase("settings-changed").get_text()
    card.click_button("Put it back").wait_for_phase("passed")


def test_check_takes_a_number_that_was_typed_but_not_entered(lab):
    card = LessonCardPage(lab).open("xor").click_button("Over 35%")
    card.root.get_by_role("spinbutton", name="Trees").fill("50")
    card.click_button("Check").wait_for_phase("passed")


def test_a_link_can_choose_the_sample_or_the_step_and_one_copied_midway_is_kept(lab):
    card = LessonCardPage(lab).open("xor", seed=9)
    expect(lab.page.get_by_label("Seed", exact=True)).to_have_value("9")
    assert "step 2 of 2" in card.open("xor", step=2).get_text()
    assert lab.get_figure("round") == "50"
    card.open("xor", step=1, data="xor", method="adaboost", trees=8)
    assert lab.get_figure("round") == "8"


def test_a_link_to_no_lesson_says_so_and_changes_nothing(lab):
    lab.open(lesson="nothing", trees=7)
    expect(LessonCardPage(lab).root).to_contain_text("no lesson called “nothing”")
    assert lab.get_figure("round") == "7"


def open_page(lab, page_name):
    lab.page.get_by_role("combobox", name="Page").select_option(page_name)
    return lab.wait_until_idle().page.get_by_role("article")


@pytest.mark.parametrize("return_route", ["reload", "closed rail", "browser"])
def test_lessons_and_figures_keep_the_students_work(lab, return_route):
    page = lab.open(**OWN_WORK).page
    before = lab.get_figure("test")
    lab.open_learn()
    page.get_by_role("link", name="Fool a forest").click()
    LessonCardPage(lab).wait_for_phase("predict").click_button("Lessons and guide")
    lab.click_button("Start with the guide").click_button("Show this: A deep tree")
    expect(page.locator(".stage-header")).to_contain_text("Decision tree on Noisy blobs")
    if return_route == "browser":
        page.evaluate("history.go(-2)")
    elif return_route == "reload":
        page.reload()
        lab.wait_until_idle().click_button("Back to my work")
    else:
        lab.click_button("Close Learn")
        expect(LessonCardPage(lab).root).to_contain_text("Your earlier work is kept")
        lab.click_button("Back to my work")
    expect(page.locator(".stage-header")).to_contain_text("Random forest on Spiral, 7 trees")
    assert lab.wait_until_idle().get_figure("test") == before
    expect(LessonCardPage(lab).root).to_have_count(0)


def test_a_chapter_opened_during_a_lesson_keeps_the_prediction(lab):
    card = LessonCardPage(lab).open("xor").click_button("Over 35%")
    card.click_button("Lessons and guide")
    expect(open_page(lab, "adaboost")).to_be_visible()
    expect(card.root).to_be_hidden()
    lab.click_button("Back to the lesson")
    assert "You predict: Over 35%" in card.get_text()


@pytest.mark.slow
def test_a_lesson_can_be_taken_by_keyboard_and_is_remembered(lab):
    page, card = lab.open().page, LessonCardPage(lab)

    def tab_to(name):
        for _ in range(8):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.closest('label, button')?.innerText") == name:
                return
        raise AssertionError(f"Tab did not reach {name}")

    lab.get_button("Learn").press("Enter")
    page.get_by_role("link", name="One AdaBoost round by hand").press("Enter")
    card.wait_for_phase("predict")
    assert find_axe_violations(page) == []
    tab_to("Yes")
    page.keyboard.press("Enter")
    tab_to("Total error e")
    page.keyboard.type("0.4\n")
    card.wait_for_phase("passed")
    assert find_axe_violations(page) == []
    tab_to("Next step")

    page.reload()
    card.wait_for_phase("predict").click_button("Lessons and guide")
    expect(page.get_by_role("link", name="One AdaBoost round by hand")).to_contain_text("1 of 3")
    assert find_axe_violations(page) == []


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.value)
def test_a_chapter_changes_no_setting_until_a_figure_is_shown_beside_it(lab, chapter):
    page = lab.open(guide=chapter.value, trees=7).page
    article = page.get_by_role("article", name=chapter.label)
    assert lab.get_figure("round") == "7"
    assert article.evaluate("(element) => element.scrollWidth <= element.clientWidth")
    figure = article.get_by_role("figure").first
    figure.get_by_role("button", name="Show this").click()
    lab.wait_until_idle()
    expect(figure).to_have_attribute("aria-current", "true")
    expect(figure).to_be_in_viewport()
    expect(page.locator(".stage canvas").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".notice, dialog")).to_have_count(0)
    assert lab.get_link_settings().get("trees") != "7"
    if chapter.value in ("fragile", "choosing"):
        assert find_axe_violations(page) == []


def test_on_a_phone_a_step_opens_its_panel_and_keeps_the_map_in_view(lab):
    page = lab.page
    page.set_viewport_size({"width": 390, "height": 844})
    try:
        card = LessonCardPage(lab).open("bad-labels", step=2).click_button("The forest")
        card.click_button("Open Compare")
        expect(page.locator(".side")).to_be_in_viewport()
        lab.open_learn()
        card.click_button("Check").wait_for_phase("passed")
        card.click_button("Next step").wait_for_phase("predict")
        expect(lab.map).to_be_in_viewport(ratio=1)
    finally:
        page.set_viewport_size(LAPTOP)


def test_formulas_are_mathml(lab):
    fraction = lab.open(guide="adaboost").page.locator("math mfrac").nth(1)
    assert fraction.locator("> *").all_text_contents() == ["1−e", "e"]
    numerator, denominator = (row.bounding_box() for row in fraction.locator("> *").all())
    assert numerator["y"] + numerator["height"] <= denominator["y"] + 1


@pytest.mark.slow
def test_a_teachers_lesson_runs_trimmed_on_a_phone_without_storage(new_page, site_url, tmp_path):
    title = "<img src=x> & {more}"
    source = (BUILT_IN_DIRECTORY / "04-islands.toml").read_text(encoding="utf-8")
    (tmp_path / "mine.toml").write_text(source.replace("Averaging sinks the islands", title))
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    page.add_init_script(DENY_STORAGE)
    page.route("**/lessons.json", lambda route: route.fulfill(body=build_lessons_json([tmp_path])))
    lab = LabPage(page, site_url).open(lesson="mine", embed=1, hide="data,method,settings")
    card = LessonCardPage(lab).wait_for_phase("predict")
    expect(card.root.get_by_role("heading")).to_have_text(title)
    expect(card.root).to_be_in_viewport(ratio=1)
    _, top, _, height = lab.get_map_frame()
    assert lab.map.bounding_box()["y"] + top + height <= card.root.bounding_box()["y"]

    card.click_button("It falls")
    card.get_control("Method").select_option("bagging")
    card.enter_value("Trees", 60)
    assert find_axe_violations(page) == []
    card.click_button("Check").wait_for_phase("passed")
    expect(card.root.get_by_text("Lesson complete")).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
