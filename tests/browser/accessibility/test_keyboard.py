"""The lab with no pointer at all, and what a screen reader is told meanwhile."""

import re

from playwright.sync_api import expect

HAS_FOCUS_RING_SCRIPT = "(element) => getComputedStyle(element).outlineStyle !== 'none'"


def tab_to_element(lab, target, key="Tab"):
    for _ in range(80):
        lab.page.keyboard.press(key)
        if target.evaluate("(element) => element === document.activeElement"):
            assert target.evaluate(HAS_FOCUS_RING_SCRIPT)
            return
    raise AssertionError(f"{key} never reaches {target}")


def press_keys(lab, *names):
    for name in names:
        lab.page.keyboard.press(name)
    return lab.wait_until_idle()


def test_the_keyboard_alone_selects_edits_plays_and_shares_a_model(lab):
    lab.open(data="blank", trees=5)
    tab_to_element(lab, lab.get_button("AdaBoost"))
    press_keys(lab, "Enter")
    tab_to_element(lab, lab.page.get_by_label("Trees slider"))
    press_keys(lab, "ArrowRight")
    tab_to_element(lab, lab.map)
    press_keys(lab, "Shift+ArrowLeft", "Enter")
    tab_to_element(lab, lab.get_button("Class B"), "Shift+Tab")
    press_keys(lab, "Space")
    tab_to_element(lab, lab.map)
    press_keys(lab, "Shift+ArrowRight", "Shift+ArrowUp", "Enter")
    expected = {"method": "adaboost", "trees": "6", "edits": "5000_-0.75_0_0~5001_0.75_0.75_1"}
    assert lab.get_link_settings().items() >= expected.items()

    tab_to_element(lab, lab.get_button("Step back"))
    assert press_keys(lab, "Enter").get_figure("round") == "0"

    tab_to_element(lab, lab.get_button("Share"), "Shift+Tab")
    press_keys(lab, "Enter")
    expect(lab.page.get_by_role("dialog")).to_be_visible()
    tab_to_element(lab, lab.get_button("Save experiment"))
    with lab.page.expect_download():
        press_keys(lab, "Enter")
    press_keys(lab, "Escape")
    expect(lab.get_button("Share")).to_be_focused()


def test_canvas_accessible_names_follow_the_round(lab):
    lab.open(method="forest", trees=9, round=4)
    for round_text in ("4 trees", "5 trees"):
        expected_name = re.compile(f"{round_text}.*{re.escape(lab.get_figure('test'))}")
        expect(lab.map).to_have_accessible_name(expected_name)
        expect(lab.page.locator(".curves canvas")).to_have_accessible_name(expected_name)
        expect(lab.page.locator(".stage").get_by_role("status")).to_have_text(expected_name)
        lab.get_button("Step forward").press("Enter")


def test_the_curves_table_has_the_figures_of_every_round(lab):
    lab.open(method="forest", trees=9, round=4).get_button("Data table").press("Enter")
    rows = lab.page.get_by_role("dialog").get_by_role("row")
    expect(rows).to_have_count(11)
    figures = [lab.get_figure(name) for name in ("train", "test", "oob")]
    expect(rows.nth(5).get_by_role("cell")).to_have_text(figures)
    press_keys(lab, "Escape")


def test_the_first_tab_stop_skips_the_controls(lab):
    page = lab.open(trees=3).page
    page.reload()
    lab.wait_until_idle()
    expect(lab.get_button("Skip to the model")).not_to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(lab.get_button("Skip to the model")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(lab.get_button("Play")).to_be_focused()
