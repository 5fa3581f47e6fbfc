import io
import json
import os

import numpy as np
import pytest

from boosting_lab import (
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestClassifier,
    read_table,
)
from boosting_lab.cli import main
from boosting_lab.data import prepare

ROWS = [
    f"{n + 1};{n * 7 % 40},5;{'abc'[n % 3]};{'yes' if n * 7 % 40 > 15 else 'no'}" for n in range(80)
]
TEXT = "\n".join(["A title", "id;size;shop;bought", *ROWS])


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "sales.csv").write_text(TEXT)
    return str(path)


def run_fit_command(capsys, *arguments):
    assert main(["fit", *arguments, "--trees", "10", "--json"]) == 0
    captured = capsys.readouterr()
    assert captured.err == ""
    return json.loads(captured.out)


def test_json_describes_the_table_and_the_fit(file, capsys):
    report = run_fit_command(capsys, file)
    assert (report["rows"], report["task"], report["classes"]) == (
        80,
        "classification",
        ["no", "yes"],
    )
    assert report["features"] == [
        {"name": "size", "kind": "numeric"},
        {"name": "shop", "kind": "categorical"},
    ]
    assert report["left_out"] == [{"name": "id", "reason": "row numbers"}]
    assert (report["train_error"], report["baseline_error"]) == (0, 0.4)
    assert "line 1" in report["notes"][0]


def test_the_errors_are_those_of_the_estimator_on_the_same_split(file, capsys):
    options = ["--target", "shop", "--method", "forest", "--depth", "4", "--seed", "5"]
    report = run_fit_command(capsys, file, *options)
    data = prepare(read_table(file), "shop", seed=5)
    model = RandomForestClassifier(n_estimators=10, max_depth=4, max_features=1, random_state=5)
    model.fit(data.train.X, data.train.y)
    assert report["train_error"] == pytest.approx(1 - model.score(data.train.X, data.train.y))
    assert report["test_error"] == pytest.approx(1 - model.score(data.test.X, data.test.y))


def test_columns_can_be_chosen_by_name_or_number(file, capsys):
    report = run_fit_command(capsys, file, "--target", "2", "--keep", "ID", "--drop", "shop")
    assert (report["task"], report["classes"]) == ("regression", [])
    assert [feature["name"] for feature in report["features"]] == ["id", "bought"]


def test_without_test_rows_the_test_error_is_null(file, capsys):
    assert run_fit_command(capsys, file, "--split", "0")["test_error"] is None


def test_the_report_is_readable_with_a_progress_bar_only_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert main(["fit", "-", "--trees", "10"]) == 0
    captured = capsys.readouterr()
    assert captured.err.startswith("\rFitting [....")
    for line in ("80 (60 train, 20 test)", "Left out  id: row numbers", "40.00%  test, always"):
        assert line in captured.out


def test_a_large_squared_error_is_written_out(tmp_path, capsys):
    (path := tmp_path / "houses.csv").write_text("x,y\n" + "1,0\n1,4000\n2,0\n2,4000\n" * 5)
    assert main(["fit", str(path), "--task", "regression", "--split", "0", "--trees", "1"]) == 0
    assert "4,000,000  train" in capsys.readouterr().out


def test_a_column_given_the_kind_that_it_already_has_gets_its_note_once(tmp_path, capsys):
    (path := tmp_path / "post.csv").write_text("postcode,y\n" + "01067,a\n80331,b\n" * 10)
    notes = run_fit_command(capsys, str(path), "--categorical", "postcode")["notes"]
    assert sum("starts with a zero" in note for note in notes) == 1


def test_the_help_gives_the_defaults(capsys):
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    text = " ".join(capsys.readouterr().out.split())
    for default in ("gradient.", "100.", "auto.", "3, or another to suit the method."):
        assert f"Default: {default}" in text


def test_an_option_without_effect_and_a_constant_target_are_pointed_out(tmp_path, capsys):
    (path := tmp_path / "flat.csv").write_text("x,y\n3,7\n1,7\n4,7\n")
    report = run_fit_command(
        capsys, str(path), "--target", "y", "--method", "forest", "--rate", "0.5"
    )
    assert report["notes"] == [
        'The target "y" has one value, so there is nothing to learn.',
        "--rate has no effect with --method forest.",
    ]


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe in another way")
def test_a_reader_that_stops_early_causes_no_traceback(file, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr("sys.stdout", pipe)
        assert main(["fit", file, "--trees", "2"]) == 141


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--target", "price"], 'no column "price"'),
        (["--trees", "0"], "trees"),
        (["--depth", "deep"], "depth"),
        (["--method", "magic"], "invalid choice"),
        (["--task", "regression"], "needs numbers"),
        (["--encoding", "klingon"], "klingon"),
    ],
)
def test_a_refusal_names_its_cause(file, run_expecting_error, arguments, cause):
    assert cause in run_expecting_error("fit", file, *arguments)


def write_table(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return str(path)


def test_copies_of_coin_flips_are_not_predictable(tmp_path, capsys):
    values = np.random.default_rng(0).random((200, 3)).round(3).tolist()
    rows = [(a, b, "yes" if flip < 0.5 else "no") for a, b, flip in values] * 3
    file = write_table(tmp_path / "copies.csv", "a,b,label", rows)
    model = ["--method", "bagging", "--depth", "20"]
    report = run_fit_command(capsys, file, *model)
    assert (report["split"]["strategy"], report["duplicate_rows"]) == ("duplicates", 400)
    assert report["test_error"] > 0.35
    assert run_fit_command(capsys, file, *model, "--holdout", "random")["test_error"] < 0.15


def test_the_importance_shown_first_is_measured_on_test_rows(tmp_path, capsys):
    values = np.random.default_rng(0).random((600, 3)).tolist()
    rows = [(round(x, 2), f"s{int(250 * s)}", "yes" if x + e > 1 else "no") for x, s, e in values]
    file = write_table(tmp_path / "shops.csv", "x,shop,label", rows)
    report = run_fit_command(capsys, file)
    assert report["importances"]["shop"] > report["importances"]["x"]  # the bias of impurity
    rises = report["permutation_importances"]
    assert list(rises) == ["x", "shop"]
    assert abs(rises["shop"]) < 0.05 < rises["x"]
    assert main(["fit", file, "--trees", "10"]) == 0
    bars = [line for line in capsys.readouterr().out.splitlines() if "####" in line]
    assert bars[0].endswith("  x")


@pytest.mark.parametrize(
    ("options", "estimator"),
    [
        (["--method", "extra"], ExtraTreesRegressor(max_features=1)),
        (["--loss", "poisson"], GradientBoostingRegressor(loss="poisson")),
        (
            ["--loss", "quantile", "--quantile", "0.2"],
            GradientBoostingRegressor(loss="quantile", alpha=0.2),
        ),
    ],
)
def test_method_and_loss_options_give_the_error_of_the_estimator(file, capsys, options, estimator):
    common = ["--target", "size", "--task", "regression", "--drop", "shop", "--drop", "bought"]
    report = run_fit_command(
        capsys, file, *common, "--keep", "id", "--depth", "3", "--seed", "5", *options
    )
    dataset = prepare(read_table(file), "size", "regression", features=["id"], seed=5)
    estimator.set_params(n_estimators=10, max_depth=3, random_state=5)
    predictions = estimator.fit(dataset.train.X, dataset.train.y).predict(dataset.test.X)
    assert report["test_error"] == pytest.approx(np.mean((predictions - dataset.test.y) ** 2))


def test_a_loss_must_suit_the_task_and_an_unused_quantile_is_reported(file, capsys):
    report = run_fit_command(capsys, file, "--loss", "exponential", "--quantile", "0.3")
    assert report["settings"]["loss"] == "exponential"
    assert "--quantile has no effect with --loss exponential." in report["notes"]
    assert main(["fit", file, "--loss", "poisson"]) == 2
    assert "--loss poisson does not apply to classification" in capsys.readouterr().err


def test_limits_and_weights_reach_the_fit_and_the_report(tmp_path, capsys):
    generator = np.random.default_rng(0)
    lines = [
        f"{a:.3f},{b:.3f},{'yes' if a + c > 1 else 'no'}"
        for a, b, c in generator.normal(size=(200, 3))
    ]
    (path := tmp_path / "skewed.csv").write_text("\n".join(["a,b,label", *lines]))
    arguments = [str(path), "--method", "forest"]
    baseline = run_fit_command(capsys, *arguments)
    options = {"minsplit": 40, "maxleaves": 3, "mingain": 0.02, "alpha": 0.02}
    for key, value in (options | {"maxsamples": 0.3, "classweight": "balanced"}).items():
        report = run_fit_command(capsys, *arguments, f"--{key}", str(value))
        assert report["settings"] == {**baseline["settings"], key: value}
        assert report["importances"] != baseline["importances"]
