"""`fit --save` and `predict`: one output row for each input row, from a model file alone."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn.tree

import boosting_lab as bl
from boosting_lab.cli import main

ROWS = [f"{n * 7 % 83},{['red', '=blue'][n % 2]},{n * 7 % 83 + n % 2 * 40}.5" for n in range(80)]
NEW_TEXT = "colour,size\n=blue,3\n,\ngreen,20\nred,\nred,29\n"


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text("\n".join(["size,colour,price", *ROWS]))
    (tmp_path / "new.csv").write_text(NEW_TEXT)


@pytest.fixture
def run_command(capsys):
    def run_command(command):
        assert main(command.split()) == 0
        return capsys.readouterr()

    return run_command


def parse_rows(printed):
    return list(csv.DictReader(io.StringIO(printed.out)))


@pytest.mark.parametrize("options", ["--transform log", "--cutoff 30", "--holdout order"])
def test_a_saved_model_predicts_as_the_fit_did(run_command, options):
    direct = run_command(f"fit train.csv --trees 5 {options} --save model --predict new.csv")
    printed = run_command("predict model new.csv")
    assert printed.out == direct.out
    assert [row["colour"] for row in parse_rows(printed)] == ["'=blue", "", "green", "red", "red"]
    assert '"green" never seen' in printed.err
    expected = "again on all 80 rows" if "order" in options else "on the 60 training rows"
    assert expected in direct.err
    assert "on the 80 rows with a target" in run_command("predict model train.csv").err


def test_the_chosen_model_is_saved_and_its_shap_values_add_up(run_command):
    printed = run_command("fit train.csv --method tree --cv 3 --grid depth=1,3 --save model --json")
    assert json.loads(printed.out)["saved"]["path"] == "model"
    assert bl.load_model("model").get_depth() == 3
    for row in parse_rows(run_command("predict model new.csv --shap")):
        total = sum(float(row[f"shap_{name}"]) for name in ("base", "size", "colour"))
        assert total == pytest.approx(float(row["predicted price"]))


def test_models_of_tables_frames_and_arrays_predict_a_file(run_command):
    frame = pd.read_csv("train.csv")
    X, y = frame[["colour", "size"]], (frame["price"] > 30) * 1
    for inputs in (X, X.to_numpy(), bl.read_table("train.csv").x(["colour", "size"])):
        model = bl.AdaBoostClassifier(sklearn.tree.DecisionTreeClassifier(max_depth=2), 3)
        bl.save_model(model.fit(inputs, y), "model")
        rows = parse_rows(run_command("predict model new.csv"))
        np.testing.assert_allclose(
            [float(row["probability of 1"]) for row in rows],
            model.predict_proba(pd.read_csv("new.csv").to_numpy())[:, 1],
            atol=1e-6,
        )


def test_bad_paths_are_refused_and_lose_nothing(run_expecting_error):
    assert "overwrite" in run_expecting_error("fit", "train.csv", "--save", "./train.csv")
    assert "directory" in run_expecting_error("fit", "train.csv", "--save", "absent/model")
    assert "not a Boosting Lab model" in run_expecting_error("predict", "train.csv", "new.csv")


def test_a_closed_pipe_ends_the_command_silently(run_command):
    run_command("fit train.csv --trees 2 --save model")
    read_end, write_end = os.pipe()
    os.close(read_end)
    result = subprocess.run(
        [sys.executable, "-m", "boosting_lab.cli", "predict", "model", "new.csv"],
        stdout=write_end,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(Path(bl.__file__).parents[1])},
    )
    os.close(write_end)
    assert (result.returncode, result.stderr) == (141, b"")
