"""The tree diagram, through the real page."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from boosting_lab.inspection.rounds.nodes import encode_path, get_decision_path
from tests.browser.inspect.test_inspect import FOUR_POINTS, fit_run
from tests.browser.pages.lab_page import LabPage
from tests.browser.pages.touch import scroll_to_point, swipe

DEEP_TREE = {"method": "tree", "data": "spiral", "noise": 1, "points": 1000, "depth": 14}
READ_PICTURE_SCRIPT = "canvas => canvas.toDataURL()"


def open_diagram(lab, **settings):
    lab.open(panel="curves", **settings)  # unmounts the diagram, which resets its zoom
    return lab.open(panel="tree", **settings).page.get_by_role("application", name="Tree diagram")


def get_scale(diagram):
    return float(diagram.get_attribute("data-scale"))


def pinch(page, centre, start_distance, end_distance):
    """Move two fingers from `start_distance` to `end_distance` on either side of `centre`."""
    session, (x, y) = page.context.new_cdp_session(page), centre
    for distance in range(start_distance, end_distance + 1, 10):
        points = [{"x": x + side * distance, "y": y} for side in (-1, 1)]
        event_type = "touchStart" if distance == start_distance else "touchMove"
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


def test_a_node_and_its_region_mark_each_other(lab):
    diagram = open_diagram(lab, **FOUR_POINTS)
    positions = [lab.to_canvas_position(-2, 2), lab.to_canvas_position(2, 2)]
    left, right = lab.read_pixels(positions)
    left_leaf = {"x": diagram.bounding_box()["width"] / 2 - 45, "y": 120}
    diagram.hover(position=left_leaf)
    marked, faded = lab.wait_until_idle().read_pixels(positions)
    assert marked == left
    assert faded != right

    lab.map.hover(position=dict(zip("xy", positions[1], strict=True)))
    expect(diagram).to_have_attribute("data-hovered", "R")
    expect(lab.page.locator(".tree-diagram-caption")).to_have_text("Leaf: 2 rows, 100% class B.")

    diagram.click(position=left_leaf)
    lab.page.mouse.move(0, 0)
    expect(lab.page.locator(".panel")).to_contain_text("A leaf of 2 rows")
    assert lab.wait_until_idle().read_pixels(positions)[1] != right
    assert lab.get_link_settings()["node"] == "L"


def test_a_tree_of_depth_14_is_walked_collapsed_and_zoomed_by_keyboard(lab):
    run = fit_run(**DEEP_TREE)
    tree, X = run.members[-1].learners[0], run.dataset.train.X
    path = encode_path(tree, get_decision_path(tree, X[tree.depth[tree.apply(X)].argmax()]))
    diagram = open_diagram(lab, **DEEP_TREE)
    for side in path:
        diagram.press("ArrowLeft" if side == "L" else "ArrowRight")
    expect(diagram).to_have_attribute("data-selected", path)
    expect(lab.page.locator(".tree-diagram [aria-live]")).to_have_text(
        re.compile(r"Depth 14, (yes|no) to x. ≤ .+ Leaf: ")
    )
    expect(lab.page.locator(".tree-path li")).to_have_count(14)
    assert get_scale(diagram) == 1

    lab.click_button("Whole tree")
    expect(diagram).to_have_attribute("data-node-count", str(tree.n_nodes))
    overview_scale = get_scale(diagram)
    diagram.press("+")
    assert overview_scale < get_scale(diagram) < 1
    diagram.press("Home")
    diagram.press("c")
    expect(diagram).to_have_attribute("data-node-count", "1")


def test_a_finger_scrolls_past_a_fitted_tree_and_pans_a_zoomed_one(new_page, site_url):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    diagram = open_diagram(LabPage(page, site_url), method="tree", depth=3, points=60)
    start = scroll_to_point(diagram)
    top = diagram.bounding_box()["y"]
    swipe(page, start, (0, -60))
    assert diagram.bounding_box()["y"] < top - 30

    start = scroll_to_point(diagram)
    pinch(page, start, 40, 120)
    assert get_scale(diagram) > 2
    picture = diagram.locator("canvas").evaluate(READ_PICTURE_SCRIPT)
    swipe(page, start, (0, -60))
    assert diagram.bounding_box()["y"] == top
    assert diagram.locator("canvas").evaluate(READ_PICTURE_SCRIPT) != picture


def test_the_tree_is_saved_as_rules_svg_and_png(lab):
    open_diagram(lab, **FOUR_POINTS)
    lab.click_button("Export")
    files = []
    for name in ("Rules as text", "Diagram as SVG", "Diagram as PNG"):
        with lab.page.expect_download() as download:
            lab.get_button(name).click()
        files.append(download.value.path().read_bytes())
    rules, svg, png = files
    assert rules.decode() == "|--- x₁ <= 0\n|   |--- class: A\n|--- x₁ >  0\n|   |--- class: B\n"
    expect(lab.page.get_by_role("textbox", name="Rules")).to_have_value(rules.decode())
    assert "≤ 0" in ElementTree.fromstring(svg).itertext()
    assert png.startswith(b"\x89PNG")
    lab.click_button("Close")
