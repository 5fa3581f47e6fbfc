"""The Code panel shows the real source, and what it saves runs and prints the page's figures."""

import inspect
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from boosting_lab.ensembles.methods.adaboost import adaboost_r2
from tests.engine.export.test_programs import run_program

HIDE_MATPLOTLIB = "import runpy, sys; sys.modules['matplotlib'] = None; "


def download_file(lab, button, directory):
    with lab.page.expect_download() as started:
        lab.get_button(button).click()
    path = directory / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_the_loop_is_the_engines_own_text_with_its_keywords_marked(lab):
    lab.open(panel="code", method="adaboost", data="wave", trees=2)
    listing = lab.page.get_by_role("region", name="The loop")
    expect(listing).to_contain_text("adaboost_r2")
    assert listing.text_content() == inspect.getsource(adaboost_r2)
    assert listing.locator(".python-keyword").first.inner_text() == "def"


def test_the_saved_script_and_engine_print_the_figures_on_screen(lab, tmp_path):
    lab.open(method="forest", trees=9, round=7, edits="5000_-1_2_1")
    shown = [float(lab.get_figure(name).strip("%")) for name in ("train", "test", "oob")]
    lab.click_button("Code").click_button("This run")
    expect(lab.page.get_by_role("region", name="The script")).to_contain_text("n_estimators=7")
    script = download_file(lab, "Save script", tmp_path)
    assert download_file(lab, "Save engine", tmp_path).name == "boosting_lab.zip"
    program = f"{HIDE_MATPLOTLIB}runpy.run_path({script.name!r}, run_name='__main__'); "
    program += "print(sys.modules['boosting_lab'].__file__)"
    output = subprocess.check_output([sys.executable, "-Ic", program], cwd=tmp_path, text=True)
    printed = [float(text) for text in re.findall(r"error ([\d.]+)%", output)]
    assert printed == pytest.approx(shown, abs=0.051)
    assert output.splitlines()[-1].startswith("boosting_lab.zip")


@pytest.mark.slow
def test_the_scikit_learn_notebook_of_a_table_runs(lab, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    shown = lab.open(data="diabetes", trees=3, depth=2).get_figure("train")
    lab.click_button("Code").click_button("In scikit-learn")
    notebook = download_file(lab, "Save notebook", tmp_path)
    assert notebook.name == "gradient_diabetes_sklearn.ipynb"
    run_program(notebook.read_text(encoding="utf-8"))
    printed = re.match(r"Train MSE (\S+)", capsys.readouterr().out)[1]
    assert float(printed) == pytest.approx(float(shown.replace(",", "")), abs=0.6)


def test_with_no_points_there_is_nothing_to_save(lab):
    lab.open(panel="code", code="lab", data="blank")
    expect(lab.page.locator(".panel .error-message")).to_contain_text("no training points")
    expect(lab.get_button("Save script")).to_be_disabled()
