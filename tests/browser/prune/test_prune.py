"""The Prune panel: the slider, cross-validation and pruning by hand."""

import numpy as np
import pytest
from playwright.sync_api import expect

from boosting_lab.runs.pruning import compute_pruning_curve
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

SETTINGS = {"method": "tree", "depth": 20, "noise": 0.4}


def compute_curve():
    run = run_to_completion(Session().load_run(SETTINGS))
    return compute_pruning_curve(run.settings, run.dataset)


def get_slider(lab):
    return lab.page.get_by_role("slider", name="Pruning strength")


def read_map(lab):
    coordinates = np.linspace(-2.9, 2.9, 30)
    return lab.read_pixels(lab.to_canvas_position(x, y) for x in coordinates for y in coordinates)


def test_from_an_ensemble_to_the_one_standard_error_tree(lab):
    curve = compute_curve()
    index = curve.validation.one_se_index
    lab.open(panel="prune", noise=0.4).click_button("Switch to a single tree")
    lab.click_button("Grow the tree fully")
    assert lab.get_figure("leaves") == str(curve.leaf_counts[0])
    get_slider(lab).press("ArrowRight")
    assert lab.wait_until_idle().get_figure("leaves") == str(curve.leaf_counts[1])
    lab.click_button("Use the one-standard-error tree")
    assert lab.get_figure("leaves") == str(curve.leaf_counts[index])
    assert lab.get_figure("validation") == f"{curve.validation.errors[index]:.1%}"
    assert float(lab.get_link_settings()["alpha"]) == curve.alphas[index]


@pytest.mark.slow
def test_a_drag_shows_the_refitted_tree_without_the_engine(lab):
    lab.open(**SETTINGS, panel="prune")
    unpruned_pixels, box, mouse = read_map(lab), get_slider(lab).bounding_box(), lab.page.mouse
    with lab.hold_replies():
        mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
        mouse.down()
        mouse.move(box["x"] + 0.6 * box["width"], box["y"] + box["height"] / 2, steps=5)
        pixels, test_error = read_map(lab), lab.get_figure("test")
        assert "alpha" not in lab.get_link_settings()
        mouse.up()
    assert pixels != unpruned_pixels
    lab.open(**SETTINGS, alpha=lab.wait_until_idle().get_link_settings()["alpha"])
    assert (read_map(lab), lab.get_figure("test")) == (pixels, test_error)


def test_pruning_by_hand_is_linked_undoable_and_shown_in_other_panels(lab):
    lab.open(**SETTINGS, panel="prune")
    leaf_count = lab.get_figure("leaves")
    diagram = lab.page.locator(".prune-panel").get_by_role("application")
    diagram.press("ArrowLeft")
    diagram.press("Enter")
    assert lab.wait_until_idle().get_link_settings()["pruned"] == "L"
    assert int(lab.get_figure("leaves")) < int(leaf_count)
    errors = lab.get_figure("train"), lab.get_figure("test")
    assert lab.click_button("Undo").get_figure("leaves") == leaf_count
    lab.open(**SETTINGS, pruned="L")
    assert (lab.get_figure("train"), lab.get_figure("test")) == errors
    expect(lab.page.get_by_text("This tree is pruned by hand.")).to_be_visible()
