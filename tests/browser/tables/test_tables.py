"""Real tables, through the page."""

import csv
import io
import json
from unittest.mock import ANY
from urllib.parse import parse_qsl

import openpyxl
import pytest
from playwright.sync_api import expect

from boosting_lab.cli import main
from sitebuild.static_server import StaticServer
from sitebuild.tools import NODE_MODULES
from tests.browser.conftest import LAPTOP
from tests.browser.pages.lab_page import LabPage

MARKUP = "<img src=x>"
ROWS = [
    [n + 1, f"{n * 7 % 40},5", "?" if n == 4 else "öäü"[n % 3], "=1+1" if n * 7 % 40 > 15 else "no"]
    for n in range(60)
]
HEADER = ["Nr", "Größe", MARKUP, "gekauft"]
SEMICOLON_CSV = "\r\n".join(["Umsatz 2024", *(";".join(map(str, row)) for row in [HEADER, *ROWS])])

SEND = """([kind, text, name = "dropped.csv"]) => {
  const data = new DataTransfer();
  if (kind === "drop") data.items.add(new File([text], name));
  else data.setData("text/plain", text);
  const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, init));
}"""


def choose_file(lab, content, name="sales.csv"):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    lab.page.locator("[data-table-file]").last.set_input_files(file)


def open_preview(lab, content=None, name="sales.csv"):
    if content is not None:
        button = lab.page.get_by_role("button", name="Open a file…", include_hidden=True)
        lab.reveal(button).click()
        choose_file(lab, content, name)
    lab.page.wait_for_selector(".table-actions[aria-busy=false]")
    return lab.page.get_by_role("dialog")


def use_semicolon_file(lab, **settings):
    lab.open(trees=10, **settings)
    open_preview(lab, SEMICOLON_CSV.encode("utf-16"))
    return lab.click_button("Use this table")


def get_report(lab):
    return lab.page.locator(".report")


def test_a_messy_file_is_previewed_and_then_fitted_as_the_command_line_does(lab, tmp_path, capsys):
    lab.open(trees=10, method="forest")
    dialog = open_preview(lab, SEMICOLON_CSV.encode("utf-16"))
    for text in ("60 rows × 4 columns", "Skipped line 1", "Nr left out: row numbers", MARKUP):
        expect(dialog).to_contain_text(text)
    expect(dialog.get_by_label("Kind of Größe")).to_have_value("n")
    expect(dialog.locator("tbody tr").nth(2).locator("td").nth(1)).to_have_text("1")

    dialog.get_by_label("Predict").select_option(label=MARKUP)
    dialog.get_by_role("checkbox", name="Nr").check()
    expect(open_preview(lab)).to_contain_text("Left out 1 row")
    lab.click_button("Use this table")

    (path := tmp_path / "sales.csv").write_bytes(SEMICOLON_CSV.encode("utf-16"))
    main(
        [
            "fit",
            str(path),
            *["--target", "3", "--keep", "Nr", "--method", "forest", "--trees", "10", "--json"],
        ]
    )
    assert lab.get_figure("test") == f"{json.loads(capsys.readouterr().out)['test_error']:.1%}"
    assert lab.page.locator("img[src=x]").count() == 0
    link = "#v=2&task=classification&data=table&target=3&columns=NNCC&method=forest&trees=10"
    assert lab.get_link_settings() == {**dict(parse_qsl(link[1:])), "table": ANY}


def test_a_link_to_an_own_table_asks_for_the_file_and_keeps_its_choices(lab):
    lab.open(data="table", target=2, task="regression", columns="nNcC", trees=10)
    expect(lab.page.get_by_text("Your table is not open")).to_be_visible()
    dialog = open_preview(lab, SEMICOLON_CSV.encode())
    expect(dialog.get_by_label("Predict")).to_have_value("2")
    expect(dialog.get_by_role("checkbox", name=MARKUP)).not_to_be_checked()
    lab.click_button("Cancel")


def test_without_its_file_a_link_leaves_no_panel_waiting_and_no_dialog_behind(page, site_url):
    lab = LabPage(page, site_url).open(data="table", panel="tree")
    expect(page.locator(".panel")).to_contain_text("There is no model to explain.")
    expect(page.get_by_role("dialog")).to_be_visible()
    lab.open(trees=3)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_refused_file_leaves_the_work_as_it_was(lab):
    before = lab.open(data="penguins", trees=10).get_link_settings(), lab.get_figure("test")
    lab.get_button("Open a file…").click()
    choose_file(lab, ",".join("7" * 1001).encode())
    alert = lab.page.get_by_role("dialog").get_by_role("alert")
    expect(alert).to_contain_text("the limit is 1,000")
    lab.click_button("Close")
    assert (lab.get_link_settings(), lab.get_figure("test")) == before


def test_a_table_can_be_dropped_pasted_or_a_workbook(lab):
    lab.open(trees=10)
    for kind, text, shape in (
        ("drop", SEMICOLON_CSV, "60 rows"),
        ("paste", "a\tb\n1\t2\n3\t5\n", "2 rows"),
    ):
        lab.page.evaluate(SEND, [kind, text])
        expect(open_preview(lab)).to_contain_text(shape)
        lab.click_button("Cancel")
    book = openpyxl.Workbook()
    for row in [HEADER, *ROWS[:9]]:
        book.active.append(row[:3])
    book.save(saved := io.BytesIO())
    expect(open_preview(lab, saved.getvalue(), "sales.xlsx")).to_contain_text("9 rows × 3 columns")
    lab.click_button("Cancel")


def test_a_wrong_guess_at_the_encoding_or_the_missing_code_can_be_put_right(lab):
    lab.open(trees=10)
    dialog = open_preview(lab, "año;y\n1;a\nñ;b\nñ;a\n5;b\n".encode("cp1252"))
    dialog.get_by_text("How the file is read").click()
    dialog.get_by_label("Encoding").select_option(label="Western (1252)")
    expect(dialog.get_by_label("Kind of año")).to_have_value("c")
    dialog.get_by_label("Missing codes").fill("ñ")
    dialog.get_by_label("Missing codes").press("Enter")
    expect(dialog.get_by_label("Kind of año")).to_have_value("n")
    lab.click_button("Cancel")


def test_on_a_phone_a_focused_field_is_not_under_the_dialogs_buttons(lab):
    page = lab.open(trees=10).page
    page.set_viewport_size({"width": 390, "height": 600})
    try:
        dialog = open_preview(lab, SEMICOLON_CSV.encode())
        dialog.get_by_text("How the file is read").click()
        field = dialog.get_by_label("Missing codes")
        field.evaluate("(field) => field.scrollIntoView({ block: 'end' })")
        box, buttons = field.bounding_box(), dialog.locator(".table-actions").bounding_box()
        assert box["y"] + box["height"] <= buttons["y"]
        lab.click_button("Cancel")
    finally:
        page.set_viewport_size(LAPTOP)


def test_an_own_table_is_still_there_after_a_visit_to_a_bundled_one(lab):
    before = use_semicolon_file(lab).get_figure("test")
    picker = lab.page.get_by_label("Real table")
    own = picker.input_value()
    picker.select_option(label="Diabetes")
    expect(lab.wait_until_idle().page.locator(".table-target")).to_contain_text("progression")
    picker.select_option(own)
    assert lab.wait_until_idle().get_figure("test") == before


def test_an_own_table_outlives_a_restart_of_the_engine(lab):
    before = use_semicolon_file(lab).get_figure("train")
    with lab.page.expect_worker():
        lab.page.workers[0].evaluate("setTimeout(() => { throw new Error('out of memory') })")
    lab.click_button("Bagging").click_button("Gradient")
    assert lab.get_figure("train") == before
    expect(lab.page.get_by_text("Your table is not open")).to_have_count(0)


def test_a_saved_experiment_holds_the_table_and_opens_when_dropped(lab):
    before = use_semicolon_file(lab).get_figure("train")
    lab.get_button("Share").click()
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Save").first.click()
    lab.click_button("Close").open(data="spiral", trees=3)
    lab.page.evaluate(SEND, ["drop", download.value.path().read_text("utf-8"), "saved.json"])
    expect(lab.page.locator(".table-target")).to_contain_text("gekauft")
    assert lab.wait_until_idle().get_figure("train") == before


@pytest.mark.slow
def test_tables_that_were_never_opened_open_offline(site, new_page):
    with StaticServer(site) as host:
        page = new_page(service_workers="allow", origins=[host.origin])
        lab = LabPage(page, host.url).open(trees=3)
        page.wait_for_selector("[data-offline=ready]", state="attached")
        host.stop()
        expect(get_report(lab.open(data="cancer", trees=3, panel="evaluate"))).to_contain_text(
            "benign"
        )
        expect(open_preview(lab, SEMICOLON_CSV.encode("utf-16"))).to_contain_text("60 rows")


def test_a_second_file_is_predicted_and_its_text_stays_text(lab):
    use_semicolon_file(lab).click_button("Evaluate").click_button("Predict")
    choose_file(lab, b"x,y\n1,2\n")
    expect(lab.page.locator(".evaluate .error-message")).to_contain_text("Größe")
    choose_file(lab, f"{MARKUP},Größe\nnew,39.5\nö,0.5\n".encode(), "new.csv")
    with lab.page.expect_download() as download:
        lab.get_button("Download the predictions").click()
    expect(lab.page.locator(".table-notes")).to_contain_text('"new" never seen')
    rows = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert download.value.suggested_filename == "new-predicted.csv"
    assert [row[2] for row in rows] == ["predicted gekauft", "'=1+1", "no"]


def test_the_confusion_matrix_follows_the_round_and_agrees_with_the_curves(lab):
    for round in (1, 10):
        error = lab.open(data="penguins", method="adaboost", trees=10, round=round).get_figure(
            "test"
        )
        cells = get_report(lab.click_button("Evaluate")).locator("td.incorrect").all_inner_texts()
        assert f"{sum(map(int, cells)) / 86:.1%}" == error


def test_an_important_feature_leads_to_its_effect(lab):
    lab.open(data="diabetes", trees=10, panel="evaluate", report="importance")
    expect(get_report(lab)).not_to_contain_text("…")
    lab.click_button("body mass index")
    expect(get_report(lab).get_by_role("img", name="As body mass index rises")).to_be_visible()


def test_a_sweep_can_be_cancelled_and_its_best_forest_used(lab):
    lab.open(data="adult", method="tree", depth=2, panel="evaluate", report="sweep")
    with lab.hold_replies():
        lab.get_button("Grow a forest for each count").click()
        lab.wait_for_held_reply()
        lab.click_button("Cancel")
    expect(lab.get_button("Grow a forest for each count")).to_be_visible()
    lab.open(data="penguins", trees=5, panel="evaluate", report="sweep")
    lab.page.get_by_role("button", name="Use the best out of bag").click()
    expect(lab.wait_until_idle().page.locator(".stage-header")).to_contain_text(
        "forest", ignore_case=True
    )


def test_all_of_census_income_opens_with_its_credit_and_says_that_it_is_binned(lab):
    lab.open(data="adult", trees=2)
    expect(lab.page.locator(".panel")).to_contain_text("255 bins")
    lab.get_button("Columns…").click()
    for text in ("32,561 rows × 14 columns", "Kohavi", "CC BY 4.0"):
        expect(open_preview(lab)).to_contain_text(text)
    lab.click_button("Cancel")


@pytest.mark.slow
@pytest.mark.parametrize(("theme", "width"), [("light", 1366), ("dark", 360)])
def test_every_table_view_passes_axe_and_fits_the_screen(lab, theme, width):
    page = lab.page
    page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    page.set_viewport_size({**LAPTOP, "width": width})

    def check(part):
        run = "(part) => axe.run(part, { preload: false }).then((result) => result.violations)"
        assert page.evaluate(run, part) == []
        assert page.locator(part).evaluate("(part) => part.scrollWidth <= part.clientWidth")
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    for name in ("scores", "importance", "dependence", "sweep", "predict"):
        lab.open(data="penguins", trees=3, panel="evaluate", report=name, theme=theme)
        check(".evaluate")
    lab.open_settings()
    check(".controls")
    lab.click_button("Open a file…")
    check("dialog")
    page.evaluate(SEND, ["drop", SEMICOLON_CSV])
    open_preview(lab).get_by_text("How the file is read").click()
    check("dialog")
    lab.click_button("Cancel")
    page.set_viewport_size(LAPTOP)


def test_the_map_says_how_many_rows_it_draws_when_some_have_missing_values(lab):
    rows = "".join(f"{'' if n < 20 else n % 7},{n % 9},{'ab'[n % 2]}\n" for n in range(40))
    lab.open(trees=2, split=0.5)
    open_preview(lab, f"age,fare,label\n{rows}".encode())
    lab.click_button("Use this table")
    expect(lab.page.get_by_text("11 of 20 training rows are drawn.")).to_be_visible()
