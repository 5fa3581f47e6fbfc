import json

import numpy as np
import pytest

from boosting_lab import DecisionTreeRegressor
from boosting_lab.cli import main

TREE = ("--target", "y", "--method", "tree")
X = np.arange(80) * 7 % 40 + np.arange(80) / 100
Y = (X > 20) * 5 + np.sin(np.arange(80))


@pytest.fixture
def file(tmp_path):
    rows = "".join(f"{x!r},{y!r}\n" for x, y in zip(X.tolist(), Y.tolist(), strict=True))
    (path := tmp_path / "steps.csv").write_text(f"x,y\n{rows}")
    return str(path)


def read_report(capsys, file, *arguments):
    assert main(["fit", file, *TREE, "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def test_folds_follow_the_split_and_leave_out_the_test_rows(file, capsys):
    report = read_report(capsys, file, "--holdout", "order", "--cv", "2", "--depth", "2")["cv"]
    for index, end in enumerate((20, 40)):  # of 60 training rows
        tree = DecisionTreeRegressor(max_depth=2).fit(X[:end, None], Y[:end])
        rows = slice(end, end + 20)
        errors = tree.predict(X[rows, None]) - Y[rows]
        assert report["scores"][index] == pytest.approx(np.mean(errors**2))
        baseline = np.mean((Y[:end].mean() - Y[rows]) ** 2)
        assert report["baseline"]["scores"][index] == pytest.approx(baseline)
    assert report["std"] == pytest.approx(np.std(report["scores"], ddof=1))


def test_grid_fits_the_best_candidate(file, capsys):
    report = read_report(capsys, file, "--grid", "depth=9,1", "--grid", "leaf=1,2", "--nested")
    best = min(report["cv"]["grid"], key=lambda row: row["mean"])
    assert report["settings"]["depth"] == best["settings"]["depth"] == 1
    assert report["cv"]["mean"] == best["mean"]
    assert len(report["cv"]["nested"]["scores"]) == 5
    assert report["test_error"] == read_report(capsys, file, "--depth", "1")["test_error"]


def test_text_marks_the_choice(file, capsys):
    assert main(["fit", file, *TREE, "--grid", "depth=1,9", "--one-se"]) == 0
    output = capsys.readouterr().out
    assert "depth 1  <- best; simplest within one standard error; fitted" in output
    assert "MSE on 5 folds" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cv", "1"], "at least 2"),
        (["--cv", "2", "--metric", "auc"], "does not apply to regression"),
        (["--nested"], "needs --grid"),
        (["--grid", "seed=1,2"], "like depth=2,3,4"),
        (["--grid", "depth=2,deep"], "deep"),
        (["--grid", "depth=2", "--depth", "3"], "conflicts"),
        (["--grid", "rate=0.1,0.3"], "no effect with this --method"),
    ],
)
def test_invalid_options_are_refused(file, capsys, arguments, message):
    assert main(["fit", file, *TREE, *arguments]) == 2
    assert message in capsys.readouterr().err
