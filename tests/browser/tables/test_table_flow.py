"""Open a messy file, fit, reload and predict a second file, as the command line does."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from boosting_lab.cli import main
from tests.browser.tables.test_tables import choose_file, open_preview

TRAINING_ROWS = [
    f"A{n:03};{1 + n % 5}.{200 + n},50;{-999 if n % 20 == 7 else n % 9};"
    + (["Yes", "yes"] if n % 5 > 1 else ["No", "no"])[n % 4 == 0]
    for n in range(80)
]
TRAINING_TEXT = "\r\n".join(["Orders, 2024", "order;price;visits;bought", *TRAINING_ROWS])


def make_workbook():
    workbook = openpyxl.Workbook()
    workbook.active.append(["remark", "author"])
    workbook.active.append(["See the next sheet", "sales"])
    sheet = workbook.create_sheet("June")
    for row in (["visits", "price"], [3, "3.500"], [None, None], [-999, 1250]):
        sheet.append(row)
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def download_predictions(lab):
    with lab.page.expect_download() as download:
        lab.get_button("Download the predictions").click()
    return download.value.path().read_text("utf-8-sig").splitlines()


@pytest.mark.slow
def test_predictions_survive_a_reload_and_equal_those_of_the_command_line(lab, tmp_path, capsys):
    (training_path := tmp_path / "orders.csv").write_text(TRAINING_TEXT, newline="")
    (new_path := tmp_path / "new.xlsx").write_bytes(make_workbook())
    options = ["--trees", "20", "--predict", str(new_path), "--predict-sheet", "June"]
    assert main(["fit", str(training_path), *options]) == 0
    expected = capsys.readouterr().out.splitlines()
    labels = [line.split(",")[2] for line in expected]
    assert (len(labels), labels[1], labels[3]) == (4, "Yes", "No")

    open_preview(lab.open(trees=20), training_path.read_bytes())
    test_error = lab.click_button("Use this table").get_figure("test")
    lab.page.reload()
    assert lab.wait_until_idle().get_figure("test") == test_error

    lab.click_button("Evaluate").click_button("Predict")
    choose_file(lab, new_path.read_bytes(), "new.xlsx")
    lab.page.get_by_label("Sheet", exact=True).select_option("June")
    assert download_predictions(lab) == expected

    lab.click_button("Scores").click_button("Curves").click_button("Evaluate").click_button(
        "Predict"
    )
    expect(lab.page.locator("[data-predicted]")).to_contain_text("3 rows")
    lab.get_link_settings()
    lab.page.reload()
    assert download_predictions(lab) == expected
    expect(lab.page.get_by_label("Sheet", exact=True)).to_have_value("June")
