"""The metric selector and the Threshold panel."""

import numpy as np
from playwright.sync_api import expect

from boosting_lab.ensembles import METRICS
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

SETTINGS = {"data": "three", "method": "forest", "trees": 8, "depth": 3}


def predict_test_rows():
    run = run_to_completion(Session().load_run(SETTINGS))
    return run.model.predict(run.dataset.test.X), run.dataset.test.y


def read_canvases(lab):
    """The map, the histogram, and the ROC and precision-recall curves."""
    canvases = lab.page.locator(".map canvas, .threshold canvas")
    return canvases.evaluate_all("all => all.slice(0, 4).map((canvas) => canvas.toDataURL())")


def test_a_metric_is_scored_when_selected_and_restored_from_the_link(lab):
    expected = f"{METRICS['f1'].compute_score(*predict_test_rows()):.1%}"
    lab.open(**SETTINGS).page.get_by_label("Metric", exact=True).select_option("f1")
    assert lab.wait_until_idle().get_figure("test") == expected
    link_settings = lab.get_link_settings()
    assert lab.open(trees=2).open(**link_settings).get_figure("test") == expected
    assert (
        lab.open_panel("Evaluate").page.locator("[data-metric=f1] td").first.inner_text()
        == expected
    )


def test_the_threshold_moves_every_view_without_the_engine(lab):
    probabilities, y = predict_test_rows()
    lab.open(**SETTINGS, panel="threshold", positive=3, fncost=4)
    before, histogram = read_canvases(lab), lab.page.locator(".threshold canvas").first
    with lab.hold_replies():
        histogram.click(position={"x": 110, "y": 40})
        lab.page.get_by_role("slider", name="Threshold slider").press("ArrowLeft")
        threshold = float(lab.get_link_settings()["threshold"])
        predicted, actual = probabilities[:, 2] > threshold + 1e-12, y == 2
        tn, fp, fn, tp = np.bincount(2 * actual + predicted)
        expect(lab.page.locator(".confusion td")).to_have_text(list(map(str, (tn, fp, fn, tp))))
        assert 0.1 < threshold < 0.3
        assert lab.get_figure("cost") == str(fp + 4 * fn)
        assert all(old != new for old, new in zip(before, read_canvases(lab), strict=True))
    assert lab.click_button("If calibrated: 0.2").get_link_settings()["threshold"] == "0.2"
    lab.click_button("Cross-validate")
    expect(
        lab.get_button(f"Cross-validated: {lab.get_link_settings()['threshold']}")
    ).to_be_visible()
