"""A second file of test rows, a logged target and a leak, through the page."""

import json

import pytest
from playwright.sync_api import expect

from boosting_lab.cli import main
from tests.browser.tables.test_table_choices import get_saved_table, save_experiment
from tests.browser.tables.test_tables import SEND, open_preview

HEADER = "name,size,tax,price\n"
ROWS = [f"Secret {n}x,{n * 7 % 40}.5,{n * 11 % 97 + 1}.2,{n * 11 % 97 + 1}0\n" for n in range(97)]
TRAIN, TEST = HEADER + "".join(ROWS[:80]), HEADER + "".join(ROWS[80:])


@pytest.mark.slow
def test_a_second_file_survives_a_reload_and_an_experiment(lab, tmp_path, capsys):
    (tmp_path / "train.csv").write_text(TRAIN)
    (tmp_path / "test.csv").write_text(TEST)
    options = ["--test-file", str(tmp_path / "test.csv"), "--transform", "log", "--drop", "tax"]
    main(["fit", str(tmp_path / "train.csv"), *options, "--trees", "5", "--json"])
    expected = f"{json.loads(capsys.readouterr().out)['test_error']:.3g}"

    dialog = open_preview(lab.open(trees=5), TRAIN.encode())
    dialog.get_by_label("Transform").select_option("log")
    dialog.get_by_label("Test rows").select_option("file")
    expect(dialog.locator(".table-actions")).to_contain_text("needs that file")
    dialog.locator("[data-test-file] input").set_input_files(tmp_path / "test.csv")
    expect(dialog.locator("[data-split]")).to_contain_text("second file")
    lab.click_button("Use this table").page.get_by_role("button", name="Drop tax").click()
    expect(lab.page.locator(".table-leaks")).to_have_count(0)
    assert lab.wait_until_idle().get_figure("test") == expected

    lab.page.reload()
    assert lab.wait_until_idle().get_figure("test") == expected

    experiment = save_experiment(lab.click_button("Share"))
    assert get_saved_table({"table": experiment["table"]["test"]}).startswith("size,price\n")
    assert "testfile" not in experiment["settings"]
    lab.click_button("Close").open(data="spiral", trees=3)
    lab.page.evaluate(SEND, ["drop", json.dumps(experiment), "saved.json"])
    expect(lab.page.locator(".table-target")).to_contain_text("log(price)")
    assert lab.wait_until_idle().get_figure("test") == expected
