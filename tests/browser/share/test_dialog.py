"""The Share dialog: links, the embed snippet, experiment files, pictures and CSV."""

import base64
import csv
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from boosting_lab.settings import SCHEMA, parse_settings
from boosting_lab.settings.migrations import get_legacy_read_options
from boosting_lab.settings.schema import matches_condition
from tests.engine.settings.stored import EXPECTED, FIXTURE_DIRECTORY, run_settings

# A picture's size, and how many of its pixels are near a colour or are dark, in each of some boxes.
COUNT_PIXELS_SCRIPT = """async ([base64, boxes]) => {
  const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
  await image.decode();
  const { width, height } = image;
  const ctx = new OffscreenCanvas(width, height).getContext("2d");
  ctx.drawImage(image, 0, 0);
  const counts = boxes.map(([[left, top, right, bottom], colour]) => {
    const box = [left * width, top * height, (right - left) * width, (bottom - top) * height];
    const { data } = ctx.getImageData(...box);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      count += colour.every((channel, i) => Math.abs(data[at + i] - channel) < 12);
    }
    return count;
  });
  return [width, ...counts];
}"""
INK, GREY, TEST_ORANGE, YELLOW = [29, 27, 34], [97, 94, 104], [184, 80, 10], [253, 231, 37]


@pytest.fixture(autouse=True)
def close_dialogs(lab):
    yield
    while lab.page.get_by_role("dialog").count():
        lab.page.keyboard.press("Escape")


def download_file(lab, name, include_left_out=False):
    lab.get_button("Share").click()
    if include_left_out:
        for checkbox in lab.page.get_by_role("checkbox", name="left-out column").all():
            checkbox.check()
    with lab.page.expect_download() as started:
        lab.get_button(name).click()
    lab.get_button("Close").click()
    return started.value.path()


def open_experiment(lab, content):
    lab.get_button("Share").click()
    with lab.page.expect_file_chooser() as chooser:
        lab.get_button("Open experiment…").click()
    chooser.value.set_files(
        {"name": "mine.json", "mimeType": "application/json", "buffer": content}
    )


def reopen_experiment(lab, path):
    open_experiment(lab.open(), path.read_bytes())
    expect(lab.page.get_by_role("dialog")).to_have_count(0)
    return lab.wait_until_idle()


def download_curves(lab):
    with download_file(lab, "Curves as CSV").open(newline="") as file:
        header, *rows = csv.reader(file)
    return {name: [float(row[i] or "nan") for row in rows] for i, name in enumerate(header)}


def test_copy_link_puts_the_whole_state_on_the_clipboard(lab):
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.open(data="xor", trees=5).tap(1, 1).click_button("Share").click_button("Copy link")
    expect(lab.page.get_by_text("Copied.")).to_be_visible()
    assert "edits" in lab.get_link_settings()
    assert lab.page.evaluate("navigator.clipboard.readText()") == lab.page.evaluate("location.href")


def test_where_the_clipboard_is_denied_the_link_is_selected(lab):
    lab.page.context.grant_permissions([])
    lab.page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(Error('no')) }")
    lab.open(trees=5).click_button("Share").click_button("Copy link")
    expect(lab.page.get_by_text("Copy the selected text")).to_be_visible()
    assert lab.page.evaluate("getSelection().toString()") == lab.url + "#v=2&trees=5"


def test_the_snippet_shows_on_another_site_what_its_preview_shows(lab, new_host):
    lab.open(data="circles", method="forest", trees=9).click_button("Share").click_button("Embed…")
    history_length = lab.page.evaluate("history.length")
    dialog = lab.page.get_by_role("dialog", name="Embed")
    dialog.get_by_text("Single controls").click()
    for name in ("Tree strip", "Curves", "Data", "Depth"):
        dialog.get_by_label(name, exact=True).uncheck()
    dialog.get_by_role("button", name="Dark").click()
    snippet = dialog.get_by_label("HTML for your page").input_value()

    for frame in (dialog.frame_locator("iframe"), new_host().open(snippet).lab):
        title = frame.get_by_role("heading", name="Random forest on Circles, 9 trees")
        expect(title).to_be_visible()
        expect(frame.locator("html")).to_have_attribute("data-theme", "dark")
        expect(frame.get_by_label("Trees", exact=True)).to_be_visible()
        expect(frame.get_by_label("Depth", exact=True)).to_have_count(0)
        expect(frame.locator(".strip, .curves, .thumbnails")).to_have_count(0)
    assert lab.page.evaluate("history.length") == history_length
    assert "hide" not in lab.get_link_settings()


def test_a_saved_experiment_reopens_as_it_was(lab):
    lab.open(data="circles", method="adaboost", trees=20, depth=2, round=7, test=1).tap(0, 2.5)
    before = lab.get_link_settings(), lab.map.evaluate("canvas => canvas.toDataURL()")
    saved = download_file(lab, "Save experiment")
    assert json.loads(saved.read_bytes())["settings"]["rate"] == 1  # defaults are written out
    reopen_experiment(lab, saved)
    assert (lab.get_link_settings(), lab.map.evaluate("canvas => canvas.toDataURL()")) == before


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_version_one_files_give_their_stored_results_and_save_again_whole(lab, name):
    figures = download_curves(reopen_experiment(lab, FIXTURE_DIRECTORY / name))
    _, train, test, *_ = figures.values()
    expected = EXPECTED["files"][name]
    assert len(test) == expected["rounds"] + 1
    assert [train[-1], test[-1]] == pytest.approx([expected["train"][-1], expected["test"][-1]])

    stored = json.loads((FIXTURE_DIRECTORY / name).read_bytes())
    saved = json.loads(download_file(lab, "Save experiment", include_left_out=True).read_bytes())
    settings = parse_settings(stored["settings"])
    for key, value in stored["settings"].items():
        if matches_condition(SCHEMA[key].when, settings):
            assert saved["settings"][key] == value, key
    if table := stored.get("table"):
        # The new file spells out the read options that were version 1's defaults.
        table["options"] = get_legacy_read_options(settings, 1) | table["options"]
    assert saved.get("table") == table


VALID_EXPERIMENT = {"format": "boosting-lab-experiment", "version": 1, "settings": {"trees": 3}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(VALID_EXPERIMENT)[:-9], "cut short"),
        ("null", "not a Boosting Lab experiment"),
        (json.dumps({**VALID_EXPERIMENT, "version": 3}), "newer Boosting Lab"),
        (
            json.dumps({**VALID_EXPERIMENT, "settings": {"data": "table"}, "table": {"name": 1}}),
            "damaged",
        ),
    ],
)
def test_a_bad_file_says_why_and_loses_nothing(lab, content, cause):
    before = lab.open(trees=5, edits="5000_1_1_0").get_link_settings()
    open_experiment(lab, content.encode())
    expect(lab.page.get_by_role("dialog").get_by_role("alert")).to_contain_text(cause)
    assert lab.get_link_settings() == before


def test_the_csv_has_every_curve_of_the_engine_in_full(lab):
    settings = {"method": "bagging", "trees": 8}
    figures = download_curves(lab.open(round=2, **settings))
    assert figures.pop("round") == list(range(9))
    assert len(figures) == 6
    scores = run_settings(settings).scores
    for sample in ("train", "test", "oob"):
        np.testing.assert_allclose(figures[f"{sample}_error"], scores.get_curve(sample))
        np.testing.assert_allclose(figures[f"{sample}_log_loss"], scores.get_curve(sample, "loss"))


@pytest.mark.parametrize(("name", "colour"), [("Map", YELLOW), ("Curves", TEST_ORANGE)])
def test_a_picture_is_slide_sized_and_has_a_title_axes_and_a_legend(lab, name, colour):
    png = base64.b64encode(download_file(lab.open(), f"{name} as PNG").read_bytes()).decode()
    boxes = [
        [[0.2, 0.2, 0.8, 0.8], colour],  # the plot
        [[0, 0, 1, 0.06], INK],  # the title
        [[0, 0.3, 0.05, 0.7], INK],  # the name of the y axis
        [[0, 0.93, 0.4, 1], GREY],  # the legend
    ]
    width, *counts = lab.page.evaluate(COUNT_PIXELS_SCRIPT, [png, boxes])
    assert width >= 1920
    assert min(counts) > 100
