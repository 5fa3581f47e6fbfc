"""What is drawn and written on the page is what the engine computes."""

import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from boosting_lab.data.generated import generate_dataset
from boosting_lab.runs.plane import build_plane
from boosting_lab.runs.run import Run
from boosting_lab.settings import SCHEMA, parse_settings

METHODS = {option.value: option.label for option in SCHEMA["method"].options}
PRINT_VIRIDIS = """import { interpolateViridis } from "d3-scale-chromatic";
for (let i = 0; i < 256; i++) console.log(interpolateViridis(i / 255).slice(1));"""
FIT_BLUE = [44, 79, 179]


def fit_engine_run(**raw_settings):
    settings = parse_settings(raw_settings)
    dataset = generate_dataset(settings["data"], settings["points"], settings["noise"])
    return Run(settings, dataset).finish_fit()


@cache
def load_viridis_table():
    command = ["node", "--input-type=module", "--eval", PRINT_VIRIDIS]
    shades = subprocess.check_output(command, cwd=Path(__file__).parents[3] / "web", text=True)
    return np.array(list(bytes.fromhex(shades))).reshape(256, 3)


def get_viridis_colours(p):
    return load_viridis_table()[np.round(255 * p).astype(int)]


def find_uncovered_pixels(lab, run, predict):
    """Pixel centres that no point or boundary line covers, and their coordinates."""
    left, top, width, height = lab.get_map_frame()
    cells = np.stack(np.meshgrid(np.arange(9, width - 9, 17), np.arange(9, height - 9, 17)), -1)
    cells = cells.reshape(-1, 2) + 0.5
    X = (cells / [width, height] - 0.5) * [6, -6]
    uncovered = np.linalg.norm(X[:, None] - run.dataset.train.X, axis=2).min(axis=1) > 0.3
    offsets = np.stack(np.meshgrid(*[np.arange(-3, 4) * 6 / width] * 2), -1).reshape(-1, 2)
    for offset in offsets:
        uncovered &= predict(X + offset).argmax(1) == predict(X).argmax(1)
    assert uncovered.sum() > 100
    return cells[uncovered] + [left, top], X[uncovered]


def assert_map_shows(lab, run, predict):
    positions, X = find_uncovered_pixels(lab, run, predict)
    assert (
        np.abs(lab.read_pixels(positions) - get_viridis_colours(predict(X)[:, 1])).max() <= 3
    )  # one shade


@pytest.mark.parametrize("method", METHODS)
def test_the_map_and_figures_of_a_classifier_are_the_engines(lab, method):
    lab.open(trees=20, points=120, method="tree" if method == "gradient" else "gradient")
    lab.page.get_by_role("group", name="Method").get_by_text(METHODS[method], exact=True).click()
    lab.wait_until_idle()
    run = fit_engine_run(method=method, trees=20, points=120)
    for round_index in (run.round_count, run.round_count - 1):
        assert lab.get_figure("round") == str(round_index)
        for sample, curve in run.scores.get_curves()["error"].items():
            assert float(lab.get_figure(sample)[:-1]) == pytest.approx(
                100 * curve[round_index], abs=0.051
            )
        assert_map_shows(lab, run, run.get_model_at(round_index).predict)
        lab.click_button("Step back")


@pytest.mark.parametrize("method", METHODS)
def test_the_step_function_and_figures_of_a_regressor_are_the_engines(lab, method):
    settings = {"data": "wave", "method": method, "trees": 8, "depth": 3, "points": 60}
    lab.open(**settings)
    run = fit_engine_run(**settings)
    for sample, curve in run.scores.get_curves()["error"].items():
        assert float(lab.get_figure(sample)) == pytest.approx(curve[-1], rel=0.006)
    x, model = np.linspace(-2.9, 2.9, 80)[:, None], run.get_model_at(run.round_count)
    y = model.predict(x)[:, 0]
    is_flat = (model.predict(x - 0.02)[:, 0] == y) & (model.predict(x + 0.02)[:, 0] == y)
    reach = (3, build_plane(run.settings, run.dataset).y.high)
    positions = [
        lab.to_canvas_position(*point, reach)
        for point in zip(x[is_flat, 0], y[is_flat], strict=True)
    ]
    assert len(positions) > 30
    assert np.abs(np.subtract(lab.read_pixels(positions), FIT_BLUE)).max() <= 2


def test_three_classes_are_shaded_in_the_predicted_class_colour(lab):
    lab.open(data="three", trees=20, points=120)
    run = fit_engine_run(data="three", trees=20, points=120)
    positions, X = find_uncovered_pixels(lab, run, run.model.predict)
    tints = 250 - np.array(lab.read_pixels(positions))
    colours = 250 - np.array([[0, 114, 178], [230, 159, 0], [204, 121, 167]])
    similarity = tints @ colours.T / np.linalg.norm(colours, axis=1)
    assert np.array_equal(similarity.argmax(1), run.model.predict(X).argmax(1))


def test_the_boundary_is_a_dark_line_at_the_threshold(lab):
    lab.open(data="blank", method="tree", edits="5000_-1_2_0~5001_2_2_1")
    x, y = lab.to_canvas_position(0.5, -1)
    left, line, right = lab.read_pixels([(x - 4, y), (round(x), y), (x + 4, y)])
    assert (left, line, right) == ([68, 1, 84], [22, 20, 28], [253, 231, 37])


def test_a_tree_in_the_strip_is_drawn_on_the_map_when_hovered_or_selected(lab):
    lab.open(method="bagging", trees=6, points=120)
    run = fit_engine_run(method="bagging", trees=6, points=120)
    lab.get_button("tree 3").hover()
    expect(lab.page.get_by_role("heading", name="tree 3 alone")).to_be_visible()
    assert_map_shows(lab, run, run.members[2].learners[0].predict)
    lab.get_button("tree 5").click()
    lab.page.mouse.move(0, 0)
    assert_map_shows(lab, run, run.members[4].learners[0].predict)
    lab.click_button("Show all")
    assert_map_shows(lab, run, run.model.predict)


def test_each_adaboost_tree_is_captioned_with_its_vote_and_error(lab):
    lab.open(method="adaboost", trees=3)
    second = fit_engine_run(method="adaboost", trees=3).round_cache.get_round(2)
    caption = f"α {second.alpha:.2f} e {second.error:.2f}"
    expect(lab.page.locator(".card").nth(1)).to_contain_text(caption)


def test_the_strip_scrolls_to_any_round(lab):
    lab.open(trees=300, depth=1)
    expect(lab.get_button("tree 300")).to_be_in_viewport()
    lab.page.locator(".strip-scroller").evaluate("strip => strip.scrollTo(4100, 0)")
    expect(lab.get_button("tree 44")).to_be_in_viewport()


def test_early_stopping_opens_on_the_round_it_kept_and_says_why(lab):
    lab.open(stop=1, rate=1)
    run = fit_engine_run(stop=1, rate=1)
    assert lab.get_figure("round") == str(run.best_round) != str(run.round_count)
    expect(lab.page.get_by_text(run.stop_reason)).to_be_visible()


@pytest.mark.parametrize("method", METHODS)
def test_the_main_controls_fit_a_laptop_screen(lab, method):
    lab.open(method=method, trees=2)
    expect(lab.page.get_by_text("More settings")).to_be_in_viewport(ratio=1)


def test_only_the_settings_that_apply_are_offered(lab):
    rate, features = (
        lab.page.get_by_label(n, exact=True) for n in ("Learning rate", "Features per split")
    )
    lab.open(method="forest")
    assert (rate.count(), features.count()) == (0, 1)
    lab.open(method="adaboost")
    assert (rate.count(), features.count()) == (1, 0)
