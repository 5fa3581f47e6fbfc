"""Scrolling, dragging and tapping are told apart, with a finger and with a mouse."""

import pytest

from tests.browser.pages.lab_page import LabPage
from tests.browser.pages.touch import scroll_to_point, swipe

PHONE = {"width": 390, "height": 844}
FOREST = {"method": "forest", "points": 60, "trees": 20}
# The tree splits at x = 0, so the split handle is at the centre of the map.
FOUR_POINTS = {
    "data": "blank",
    "edits": "5000_-2_0_0~5001_-1_0_0~5002_1_0_1~5003_2_0_1",
    "method": "tree",
    "panel": "tree",
}
READ_PANE_SCROLL_SCRIPT = "(element) => element.closest('.panel, .rail-settings').scrollTop"
OVERFLOWING_LABELS = """buttons => buttons.filter((button) => {
  const range = document.createRange();
  range.selectNodeContents(button);
  return range.getBoundingClientRect().width + 4 > button.clientWidth;
}).map((button) => button.textContent)"""


@pytest.fixture(scope="module")
def phone(open_monitored_page, site_url):
    with open_monitored_page(viewport=PHONE, has_touch=True, is_mobile=True) as page:
        yield LabPage(page, site_url)


def get_map_position(lab, x, y):
    box, (left, top) = lab.map.bounding_box(), lab.to_canvas_position(x, y)
    return box["x"] + left, box["y"] + top


@pytest.mark.parametrize(
    ("selector", "settings"),
    [
        (".curves canvas", FOREST),
        (".strip .card", FOREST),
        ("[aria-label='Trees slider']", FOREST),
        (".point-history canvas", {**FOREST, "panel": "point", "point": "train_3"}),
        (".gain-plot input", FOUR_POINTS),
    ],
)
def test_a_scroll_changes_no_setting(phone, selector, settings):
    link, page = phone.open(**settings).get_link_settings(), phone.page
    target = phone.reveal(page.locator(selector).first)
    start = scroll_to_point(target, 0.3)
    scroll_top = target.evaluate(READ_PANE_SCROLL_SCRIPT)
    swipe(page, start, (8, 70 if scroll_top > 70 else -70))
    assert abs(target.evaluate(READ_PANE_SCROLL_SCRIPT) - scroll_top) > 30
    assert phone.wait_until_idle().get_link_settings() == link


@pytest.mark.parametrize(
    ("selector", "settings"),
    [(".map canvas", FOREST), (".map canvas", FOUR_POINTS), ("[aria-label='Round']", FOREST)],
)
def test_a_vertical_swipe_outside_the_pane_changes_no_setting(phone, selector, settings):
    link = phone.open(**settings).get_link_settings()
    swipe(phone.page, scroll_to_point(phone.page.locator(selector), 0.3), (8, -70))
    assert phone.wait_until_idle().get_link_settings() == link


@pytest.mark.parametrize("offset", [(0, 0), (60, 4)], ids=["tap", "drag"])
@pytest.mark.parametrize(
    ("selector", "key"),
    [
        (".curves canvas", "round"),
        ("[aria-label='Round']", "round"),
        ("[aria-label='Trees slider']", "trees"),
    ],
)
def test_a_tap_or_a_horizontal_drag_sets_the_value(phone, selector, key, offset):
    initial_value = phone.open(**FOREST).get_link_settings().get(key)
    swipe(phone.page, scroll_to_point(phone.reveal(phone.page.locator(selector)), 0.2), offset)
    assert phone.wait_until_idle().get_link_settings().get(key) != initial_value


def test_the_split_handle_follows_a_touch_drag_to_its_end(phone):
    scroll_to_point(phone.open(**FOUR_POINTS).map)
    start, end = get_map_position(phone, 0, 0), get_map_position(phone, 1.5, 1.5)
    swipe(phone.page, start, (end[0] - start[0], end[1] - start[1]))
    assert float(
        phone.wait_until_idle().get_link_settings()["cut"].removeprefix("1_")
    ) == pytest.approx(1.5, abs=0.05)


@pytest.mark.parametrize(("start_x", "is_dragged"), [(0.15, True), (0.5, False)])
def test_a_mouse_that_misses_the_split_handle_adds_no_point(lab, start_x, is_dragged):
    link = lab.open(**FOUR_POINTS).drag((start_x, 0), (1.5, 1)).get_link_settings()
    assert link["edits"] == FOUR_POINTS["edits"]
    assert ("cut" in link) == is_dragged


@pytest.mark.parametrize("width", [320, 700])
def test_method_labels_fit_their_buttons_on_a_touch_screen(phone, width):
    phone.page.set_viewport_size({**PHONE, "width": width})
    buttons = phone.open(panel="compare", **FOREST).page.locator(".segmented button")
    overflowing_labels = buttons.filter(visible=True).evaluate_all(OVERFLOWING_LABELS)
    phone.open_settings()
    overflowing_labels += buttons.filter(visible=True).evaluate_all(OVERFLOWING_LABELS)
    phone.page.set_viewport_size(PHONE)
    assert buttons.count() >= 10
    assert overflowing_labels == []
