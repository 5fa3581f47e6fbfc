"""A lab in someone else's page: how it fits, when it starts, and what it leaves alone."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages.lab_page import TIMEOUT_MS
from tests.browser.share.host import build_spacer

CORS_HEADER = {"access-control-allow-origin": "*"}
MEASURE_OVERFLOW_SCRIPT = (
    "(html) => [html.scrollWidth - innerWidth, html.scrollHeight - innerHeight]"
)


def resize_frame(host, width, height):
    frame = host.page.locator("iframe").first
    frame.evaluate(
        "(frame, size) => Object.assign(frame, size)", {"width": width, "height": height}
    )
    expect(host.lab.locator("html")).to_have_js_property("clientWidth", width)
    expect(host.lab.locator("html")).to_have_js_property("clientHeight", height)


@pytest.mark.parametrize("width", [360, 640, 800, 1120])
@pytest.mark.parametrize("height", [300, 450, 640])
def test_the_lab_fills_its_frame_with_the_map_and_play_in_view(host, width, height):
    resize_frame(host, width, height)
    expect(host.lab.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
    expect(host.lab.locator(".map canvas")).to_be_in_viewport(ratio=0.99)
    assert host.lab.locator(".map").bounding_box()["height"] > 0.4 * height
    assert host.lab.locator("html").evaluate(MEASURE_OVERFLOW_SCRIPT) == [0, 0]


def test_in_a_narrow_frame_a_menu_reaches_the_curves_and_the_settings(host):
    resize_frame(host, 360, 640)
    menu = host.lab.get_by_role("combobox", name="View", exact=True)
    menu.select_option(label="Settings")
    host.lab.get_by_role("button", name="Forest").click()
    menu.select_option(label="Curves")
    expect(host.lab.locator(".side [data-figure=oob]")).to_be_in_viewport()
    menu.select_option(label="Map")
    expect(host.lab.locator(".side")).to_be_hidden()
    expect(host.lab.get_by_role("heading", name="Random forest")).to_be_in_viewport()


def test_the_wheel_scrolls_the_host_from_over_any_part_of_the_lab(host):
    resize_frame(host, 800, 640)
    mouse = host.page.context.new_cdp_session(host.page)
    for part in (".map", ".curves", ".strip"):
        host.page.evaluate("scrollTo(0, 0)")
        host.lab.locator(part).hover()
        box = host.lab.locator(part).bounding_box()
        middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        # A full scroll gesture: under load, Chromium can drop a single wheel event.
        gesture = {"yDistance": -200, "gestureSourceType": "mouse"}
        mouse.send("Input.synthesizeScrollGesture", middle | gesture)
        host.page.wait_for_function("scrollY >= 200")


def test_a_swipe_on_the_map_scrolls_the_host_and_adds_no_point(new_host):
    host = new_host(viewport={"width": 360, "height": 700}, has_touch=True)
    host.open(host.build_iframe(), build_spacer(2000))
    expect(host.lab.locator(".map canvas")).to_be_visible()
    touch = host.page.context.new_cdp_session(host.page)
    touch.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": 180, "y": 320}]}
    )
    for y in range(300, 100, -20):
        touch.send(
            "Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [{"x": 180, "y": y}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    host.page.wait_for_function("scrollY > 100")
    expect(host.lab.get_by_role("button", name="Undo")).to_be_disabled()


def test_off_screen_labs_start_neither_python_nor_autoplay_until_they_are_seen(new_host):
    host = new_host()
    host.open(
        build_spacer(2000),
        host.build_iframe(autoplay=1, speed=4),
        build_spacer(2000),
        host.build_iframe(),
    )
    first, second = (host.page.frame_locator("iframe").nth(i) for i in range(2))
    for lab in (first, second):
        expect(lab.locator("[data-figure=round]")).to_have_text("100")
    assert host.page.workers == []

    host.page.locator("iframe").first.scroll_into_view_if_needed()
    expect(first.get_by_role("button", name="Pause")).to_be_visible(timeout=TIMEOUT_MS)
    assert int(first.locator("[data-figure=round]").inner_text()) < 50
    assert len(host.page.workers) == 1
    expect(second.locator("html")).to_have_attribute("data-engine", "loading")


@pytest.mark.slow
def test_the_example_course_page_holds_three_labs_and_drives_the_last(page, site_url):
    page.goto(site_url + "course/")
    expect(page.locator("iframe")).to_have_count(3)
    page.get_by_role("button", name="0.3", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text(
        "At rate 0.3, test MSE is lowest in round", timeout=TIMEOUT_MS
    )
    for frame in page.frames[1:]:
        frame.frame_element().scroll_into_view_if_needed()
        expect(frame.locator("html[data-run=done]")).to_be_attached(timeout=TIMEOUT_MS)
        expect(frame.locator(".notice")).to_have_count(0)


def test_a_frame_with_an_opaque_origin_names_the_missing_permission(new_host, site_url):
    def allow_any_origin(route):  # as GitHub Pages does, so that the page's script can load
        response = route.fetch()
        route.fulfill(response=response, headers=response.headers | CORS_HEADER)

    host = new_host()
    host.page.route(f"{site_url}**", allow_any_origin)
    host.open(host.build_iframe(sandbox="allow-scripts"))
    expect(host.lab.get_by_role("alert")).to_contain_text("allow-same-origin")
    assert "allow-same-origin" in host.set_settings(trees=3)["message"]
    host.page.unroute_all(behavior="wait")
    # Playwright's own script for blocking service workers throws in such a frame.
    host.page.problems[:] = [line for line in host.page.problems if "serviceWorker" not in line]
