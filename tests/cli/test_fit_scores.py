import json

import pytest

from boosting_lab.cli import main


@pytest.fixture
def arguments(tmp_path):
    rows = [
        f"{n * 37 % 101},{'fraud' if n * 37 % 101 < 15 or n == 7 else 'ok'}" for n in range(100)
    ]
    (path := tmp_path / "payments.csv").write_text("\n".join(["amount,status", *rows]))
    return ["fit", str(path), "--trees", "10", "--keep", "amount", "--target", "status"]


def test_the_report_scores_the_rare_class_with_intervals(arguments, capsys):
    assert main([*arguments, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (found, missed), _ = report["confusion"]
    recall = report["test_scores"]["recall"]
    assert report["positive_class"] == "fraud"
    assert recall["low"] < recall["value"] == pytest.approx(found / (found + missed))
    assert report["test_scores"]["error_rate"]["baseline"] == report["baseline_error"]
    assert main(arguments) == 0
    assert f"{recall['low']:.2%} to {recall['high']:.2%}" in capsys.readouterr().out


def test_there_are_no_test_scores_without_test_rows(arguments, capsys):
    assert main([*arguments, "--holdout", "none", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["test_scores"] is None
