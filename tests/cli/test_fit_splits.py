import json
import math

import pytest

from boosting_lab.cli import main

ROWS = [f"shop {n % 8},{'ab'[n < 10]},{n * 7 % 40}.5,{n * 11 % 80 + 1}.25" for n in range(80)]


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text("\n".join(["shop,part,size,price", *ROWS]))
    (tmp_path / "test.csv").write_text("\n".join(["shop,part,size,price", *ROWS[:7]]))
    return "train.csv"


def get_report(capsys, file, options):
    assert main(["fit", file, *options.split(), "--trees", "3", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("options", "strategy", "test_row_count", "left_out"),
    [
        ("--holdout group --split-by shop", "group", 20, ["shop"]),
        ("--holdout group --split-by 1 --keep shop", "group", 20, []),
        ("--split-by part --test-value b", "marked", 10, ["part"]),
        ("--holdout last --split-by size --split 0.5", "last", 40, []),
        ("--test-file test.csv", "file", 7, []),
        ("--holdout none", "none", 0, []),
    ],
)
def test_options_select_the_test_rows(file, capsys, options, strategy, test_row_count, left_out):
    report = get_report(capsys, file, options)
    assert (report["split"]["strategy"], report["test_rows"]) == (strategy, test_row_count)
    assert report["left_out"] == [{"name": name, "reason": "splits the rows"} for name in left_out]


def test_the_report_gives_the_units_of_the_target(file, capsys):
    report = get_report(capsys, file, "--transform log")
    assert (report["target"], report["left_out"]) == ("log(price)", [])
    assert get_report(capsys, file, "--cutoff 30")["classes"] == ["at most 30", "over 30"]


def test_a_logged_target_is_also_predicted_in_its_own_units(file, capsys):
    assert main(["fit", file, "--transform", "log", "--trees", "3", "--predict", "test.csv"]) == 0
    header, first_row, *_ = (line.split(",") for line in capsys.readouterr().out.splitlines())
    assert header[-2:] == ["predicted log(price)", "predicted price"]
    assert float(first_row[-1]) == pytest.approx(math.exp(float(first_row[-2])))


def test_a_leak_is_reported(tmp_path, capsys):
    rows = [f"{n * 7 % 11},{'xy'[n % 2]},{n}.5,{'ab'[n % 2]}" for n in range(60)]
    (path := tmp_path / "leak.csv").write_text("\n".join(["size,code,age,label", *rows]))
    assert main(["fit", str(path), "--trees", "2"]) == 0
    [line] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Leak?")]
    assert '"code" alone predicts' in line


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--holdout group", "needs --split-by"),
        ("--split-by shop", "--split-by needs --holdout"),
        ("--holdout none --split 0.5", "--split does not apply to --holdout none"),
        ("--test-file absent.csv", "Test file: "),
    ],
)
def test_conflicting_options_are_refused(file, run_expecting_error, options, message):
    assert message in run_expecting_error("fit", file, *options.split())
