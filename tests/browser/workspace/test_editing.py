import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages.lab_page import LabPage

TWO_POINTS = {"data": "blank", "method": "tree", "edits": "5000_-1_0_0~5001_1_0_1"}
PURPLE, YELLOW = [68, 1, 84], [253, 231, 37]


def get_edited_points(lab):
    records = [
        record.split("_")
        for record in lab.get_link_settings().get("edits", "").split("~")
        if record
    ]
    return {int(point_id): [float(number) for number in rest] for point_id, *rest in records}


def approx_point(*values):
    return pytest.approx(list(values), abs=0.04)


def test_a_tap_adds_a_point_of_the_chosen_class_and_the_model_follows(lab):
    lab.open(data="blank", method="tree").tap(-1, 0)
    assert lab.read_pixels([lab.to_canvas_position(2, 2)]) == [PURPLE]
    lab.click_button("Class B").tap(1, 0)
    assert get_edited_points(lab) == {5000: approx_point(-1, 0, 0), 5001: approx_point(1, 0, 1)}
    assert lab.read_pixels([lab.to_canvas_position(-2, 2), lab.to_canvas_position(2, 2)]) == [
        PURPLE,
        YELLOW,
    ]


def test_dragging_a_point_moves_the_boundary_and_is_one_step_to_undo(lab):
    lab.open(**TWO_POINTS).click_button("Move").drag((1, 0), (2.8, 0))
    assert get_edited_points(lab)[5001] == approx_point(2.8, 0, 1)
    assert lab.read_pixels([lab.to_canvas_position(0.5, 2)]) == [PURPLE]
    assert lab.click_button("Undo").read_pixels([lab.to_canvas_position(0.5, 2)]) == [YELLOW]
    assert lab.click_button("Redo").read_pixels([lab.to_canvas_position(0.5, 2)]) == [PURPLE]


def test_an_edit_keeps_the_round_and_survives_a_change_of_method_or_setting(lab):
    lab.open(round=7).click_button("Add").tap(-2.5, -2.5)
    added = get_edited_points(lab)
    assert (len(added), lab.get_figure("round")) == (1, "7")
    lab.click_button("Forest").enter_value("Noise", 0.4)
    assert get_edited_points(lab) == added


@pytest.mark.parametrize("button", ["Spiral", "New sample", "Regression"])
def test_replacing_the_data_can_be_undone(lab, button):
    before = lab.open(edits="3~4_1_1_1").get_link_settings()
    assert "edits" not in lab.click_button(button).get_link_settings()
    lab.page.keyboard.press("Control+z")
    assert lab.wait_until_idle().get_link_settings() == before


def test_a_regression_point_is_added_where_it_is_tapped(lab):
    lab.open(data="steps", noise=0).click_button("Add")
    x, y = lab.to_canvas_position(1, -1.5, reach=(3, 2))
    lab.map.click(position={"x": x, "y": y})
    assert get_edited_points(lab.wait_until_idle()) == {5000: approx_point(1, -1.5)}


def test_a_finger_taps_to_add_and_drags_to_move(new_page, site_url):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    lab = LabPage(page, site_url).open(data="blank")
    x, y = lab.to_canvas_position(-1, 1)
    lab.map.tap(position={"x": x, "y": y})
    # The browser may answer a touch before the page has heard of it.
    expect(page).to_have_url(re.compile("edits="))
    assert get_edited_points(lab.wait_until_idle()) == {5000: approx_point(-1, 1, 0)}

    lab.get_button("Tools").tap()
    lab.get_button("Move").tap()
    expect(lab.get_button("Move")).to_have_attribute("aria-pressed", "true")
    before = lab.wait_until_idle().page.url
    box, touch = lab.map.bounding_box(), page.context.new_cdp_session(page)
    for event_type, point in [
        ("touchStart", (-1, 1)),
        ("touchMove", (0, 0)),
        ("touchMove", (1, -2)),
    ]:
        x, y = lab.to_canvas_position(*point)
        touch_point = {"x": box["x"] + x, "y": box["y"] + y}
        touch.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [touch_point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page).not_to_have_url(before)
    assert get_edited_points(lab.wait_until_idle()) == {5000: approx_point(1, -2, 0)}
