"""The page and CPython read each other's model files, and give the same predictions."""

from playwright.sync_api import expect

from boosting_lab.cli import main
from tests.browser.tables.test_table_flow import TRAINING_TEXT, download_predictions
from tests.browser.tables.test_tables import choose_file


def test_the_page_and_the_command_line_exchange_model_files(lab, tmp_path, capsys):
    def predict_in_shell(model_path, table_path):
        capsys.readouterr()
        assert main(["predict", str(model_path), str(table_path)]) == 0
        return capsys.readouterr().out.splitlines()

    (orders := tmp_path / "orders.csv").write_text(TRAINING_TEXT, newline="")
    model = tmp_path / "orders.model"
    assert main(["fit", str(orders), "--method", "forest", "--save", str(model)]) == 0
    lab.open(v=2, panel="evaluate", report="predict", trees=5)
    model_input = lab.page.locator("[data-model-file]")
    model_input.set_input_files(model)
    card = lab.page.get_by_role("region", name="The opened model")
    expect(card).to_contain_text("price, visits")
    model_input.set_input_files(orders)
    expect(lab.page.locator(".error-message")).to_contain_text("not a Boosting Lab model file")
    choose_file(lab, orders.read_bytes(), "new.csv")
    assert download_predictions(lab) == predict_in_shell(model, orders)

    lab.click_button("Close the model")
    lab.page.locator(".report-prompt").get_by_role("button", name="penguins").click()
    with lab.wait_until_idle().page.expect_download() as download:
        lab.get_button("Save the model").dblclick()
    (penguins := tmp_path / "penguins.csv").write_text(
        "island,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g,sex,year\n"
        "Dream,49,18,195,3700,male,2008\nElsewhere,,15,215,5000,,2009\n"
    )
    choose_file(lab, penguins.read_bytes(), "new.csv")
    assert download_predictions(lab) == predict_in_shell(download.value.path(), penguins)
