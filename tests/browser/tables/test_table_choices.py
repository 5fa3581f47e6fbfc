"""The choices of the table dialog, and what an experiment file keeps of them."""

import base64
import json

from playwright.sync_api import expect

from tests.browser.tables.test_tables import SEND, open_preview
from tests.engine.settings.stored import EXPECTED, FIXTURE_DIRECTORY

READINGS = [107 + n % 10 if n % 10 < 2 else 50 + n * 3 % 50 for n in range(80)]
SERIES = "patient,day,reading,level\n" + "".join(
    f"Secret {n}x,2024-{n // 20 + 1:02}-{n % 20 + 1:02},{reading},{n}.5\n"
    for n, reading in enumerate(READINGS)
)

# Holds back the engine's automatic restart, which the client schedules after one second.
HOLD_RESTART = """() => {
  const original = setTimeout;
  window.setTimeout = (callback, delay) => {
    if (delay !== 1000) return original(callback, delay);
    window.restartEngine = () => { window.setTimeout = original; callback(); };
  };
}"""


def save_experiment(lab):
    with lab.page.expect_download() as download:
        lab.get_button("Save experiment").click()
    return json.loads(download.value.path().read_text("utf-8"))


def get_saved_table(experiment):
    return base64.b64decode(experiment["table"]["base64"]).decode()


def test_the_first_click_applies_missing_codes_that_were_just_typed(lab):
    dialog = open_preview(lab.open(trees=5), SERIES.encode())
    dialog.get_by_text("How the file is read").click()
    dialog.get_by_label("Missing codes").press_sequentially("107, 108")
    lab.get_button("Use this table").click(delay=200)
    dialog.wait_for(state="detached")
    lab.wait_until_idle().get_button("Columns…").click()
    reading_row = open_preview(lab).locator("tbody tr").nth(2)
    expect(reading_row.locator("td").nth(1)).to_have_text("16")
    lab.click_button("Cancel")


def test_the_split_is_explained_and_can_be_overridden(lab):
    dialog = open_preview(lab.open(trees=5, panel="evaluate"), SERIES.encode())
    expect(dialog.locator("[data-split]")).to_contain_text('last ones by "day"')
    dialog.get_by_label("Test rows").select_option("random")
    expect(lab.click_button("Use this table").page.locator("[data-split]")).to_contain_text(
        "at random"
    )
    assert lab.get_link_settings()["holdout"] == "random"

    expect(open_preview(lab, SERIES.encode(), "other.csv").get_by_label("Test rows")).to_have_value(
        "auto"
    )
    lab.click_button("Cancel")


def test_a_links_column_kinds_are_applied_to_a_file_only_on_request(lab):
    lab.open(trees=5).open(data="table", task="regression", target=4, columns="cDCN", trees=5)
    dialog = open_preview(lab, SERIES.encode())
    expect(dialog.get_by_label("Kind of reading")).to_have_value("n")
    dialog.get_by_role("checkbox", name="the link’s file").check()
    expect(open_preview(lab).get_by_label("Kind of reading")).to_have_value("c")
    assert lab.click_button("Use this table").get_link_settings()["columns"] == "cDCN"


def test_an_experiment_omits_left_out_columns_unless_asked_and_keeps_its_figures(lab):
    open_preview(lab.open(trees=5), SERIES.encode())
    expected = lab.click_button("Use this table").get_figure("test")
    lab.click_button("Share")
    experiment = save_experiment(lab)
    assert get_saved_table(experiment).splitlines()[:2] == [
        "day,reading,level",
        "2024-01-01,107,0.5",
    ]
    lab.page.get_by_label("Include 1 left-out column").check()
    assert get_saved_table(save_experiment(lab)) == SERIES

    lab.click_button("Close").open(data="spiral", trees=3)
    lab.page.evaluate(SEND, ["drop", json.dumps(experiment), "saved.json"])
    expect(lab.page.locator(".table-target")).to_contain_text("level")
    assert lab.wait_until_idle().get_figure("test") == expected


def test_the_whole_table_can_be_saved_when_the_engine_has_stopped(lab):
    open_preview(lab.open(trees=5), SERIES.encode())
    lab.click_button("Use this table").click_button("Share")
    page = lab.page
    page.evaluate(HOLD_RESTART)
    page.workers[0].evaluate("setTimeout(() => { throw new Error('out of memory') })")
    expect(page.get_by_label("Python has stopped")).to_be_checked()
    assert get_saved_table(save_experiment(lab)) == SERIES
    page.evaluate("restartEngine()")
    lab.click_button("Close")


def test_version_1_experiments_and_links_keep_their_split_and_labels(lab):
    text = (FIXTURE_DIRECTORY / "label-case.json").read_text("utf-8")
    expected = f"{EXPECTED['files']['label-case.json']['test'][-1]:.1%}"
    lab.open(trees=3).page.evaluate(SEND, ["drop", text, "saved.json"])
    expect(lab.page.locator(".table-target")).to_contain_text("label")
    assert lab.wait_until_idle().get_figure("test") == expected

    lab.open(v=1, data="table", target=3, columns="NCC", trees=12)
    dialog = open_preview(lab, get_saved_table(json.loads(text)).encode())
    expect(dialog.get_by_label("Test rows")).to_have_value("random")
    assert lab.click_button("Use this table").get_figure("test") == expected
