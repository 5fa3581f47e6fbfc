"""With Compare or “Is it luck?” open, the exported files hold what that panel shows."""

import csv
import struct

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.share.test_dialog import download_file
from tests.engine.rendering.test_repeated_runs import collect_reports
from tests.engine.settings.stored import run_settings

# Notes each text that is drawn on a canvas outside the document, as exported pictures are.
RECORD_EXPORTED_TEXT = """() => {
  const { prototype } = CanvasRenderingContext2D;
  window.originalFillText ??= prototype.fillText;
  window.exportedTexts = [];
  prototype.fillText = function (text, ...rest) {
    if (!this.canvas.isConnected) exportedTexts.push(text);
    originalFillText.call(this, text, ...rest);
  };
}"""


def download_columns(lab):
    text = download_file(lab, "Curves as CSV").read_text(encoding="utf-8")
    columns = zip(*csv.reader(text.splitlines()), strict=True)
    return {name: [float(cell) for cell in cells if cell] for name, *cells in columns}


def download_picture(lab, name):
    """Return the picture's width in pixels and all the text drawn on it."""
    lab.page.evaluate(RECORD_EXPORTED_TEXT)
    (width,) = struct.unpack_from(">I", download_file(lab, f"{name} as PNG").read_bytes(), 16)
    return width, "\n".join(lab.page.evaluate("exportedTexts"))


@pytest.mark.slow
def test_compare_exports_both_set_ups(lab):
    lab.open(panel="compare", method="adaboost", trees=3, versus="forest,trees_5")
    columns = download_columns(lab)
    assert columns["round"] == list(range(6))
    for number, (method, trees) in enumerate([("adaboost", 3), ("forest", 5)], 1):
        expected = run_settings({"method": method, "trees": trees}).scores.get_curve("test")
        np.testing.assert_allclose(columns[f"setup{number}_test_error"], expected)

    width, text = download_picture(lab, "Map")
    assert width == 2 * 1920
    assert f"Test error {lab.get_figure('test-2')}" in text
    assert text.count("Probability of") == 2
    assert {"1 test", "2 test"} <= set(download_picture(lab, "Curves")[1].splitlines())

    assert "test_error" in download_columns(lab.click_button("Curves"))


def test_reruns_export_their_bands_and_their_disagreement_map(lab):
    settings = {"method": "forest", "trees": 3, "points": 60}
    lab.open(panel="luck", **settings)
    expect(lab.page.locator("[data-figure=reruns]")).to_have_text("30 fresh samples")
    band = collect_reports(settings, sample_count=30)[-1].summaries[0].bands["error"]["test"]
    columns = download_columns(lab)
    for suffix, expected in [("mean", band.mean), ("p10", band.low), ("p90", band.high)]:
        np.testing.assert_allclose(columns[f"test_error_{suffix}"], expected)

    assert "Share of fits outvoted" in download_picture(lab, "Map")[1]
    assert f"mean test error {lab.get_figure('mean-1')}" in download_picture(lab, "Curves")[1]
