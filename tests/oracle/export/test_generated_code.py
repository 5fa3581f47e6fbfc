"""Generated programs, run as a user would run them, and against scikit-learn."""

import os
import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from boosting_lab.ensembles import METHODS
from boosting_lab.errors import InputError
from boosting_lab.export.source import build_engine_zip
from tests.engine.export.test_programs import (
    BALANCED,
    LIMIT_REQUESTS,
    LOSS_REQUESTS,
    SPECIAL_STRINGS,
    FixedDatasetSession,
    assert_reproduces_lab,
    format_lab_metrics,
    generate_program,
    make_edge_case_dataset,
    run_program,
)

pytestmark = pytest.mark.filterwarnings("error")
LARGE_HEADING = "can be far from the lab's, because"
POISSON = {"data": "diabetes", "loss": "poisson"}


@pytest.fixture
def pyplot(monkeypatch):
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield plt
    plt.close("all")


@pytest.fixture
def hide_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "matplotlib.pyplot", raising=False)


def parse_errors(lines):
    found = (re.match(r"(\S+) (?:error|MSE) ([\d.e-]+)(%?)", line) for line in lines)
    return {m[1]: float(m[2]) / (100 if m[3] else 1) for m in found if m}


def compute_both_errors(capsys, request, round, form="script"):
    run_program(generate_program(request, round, "sklearn", form))
    return parse_errors(capsys.readouterr().out.splitlines()), parse_errors(
        format_lab_metrics(request, round)
    )


def test_a_script_runs_with_only_numpy_and_the_saved_engine(tmp_path):
    request = {"data": "penguins", "method": "forest", "trees": 5}
    script = generate_program(request, 5)
    (tmp_path / "run.py").write_text(script, encoding="utf-8")
    (tmp_path / "boosting_lab.zip").write_bytes(build_engine_zip())
    numpy_only = tmp_path / "packages"
    numpy_only.mkdir()
    for directory in Path(np.__file__).parents[1].glob("numpy*"):
        (numpy_only / directory.name).symlink_to(directory)
    environment = {**os.environ, "PYTHONPATH": str(numpy_only)}
    command = [sys.executable, "-S", "-W", "error", "run.py"]
    output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert output.splitlines()[:3] == format_lab_metrics(request, 5)
    assert "Gorman" in script


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "adult", "depth": 4, "metric": "error"},
        {"data": "diabetes", "method": "adaboost"},
        {"data": "penguins", "method": "adaboost", "learner": "logistic"},
    ],
)
def test_a_real_table_is_reproduced_exactly(settings, capsys, hide_matplotlib):
    assert_reproduces_lab(capsys, {"trees": 2, **settings}, 2)


@pytest.mark.parametrize(("data", "library"), [("moons", "lab"), ("three", "sklearn")])
def test_the_plotted_curves_end_at_the_figures_on_screen(data, library, pyplot):
    request = {"data": data, "trees": 5, "depth": 1}
    run_program(generate_program(request, 5, library))
    assert len(pyplot.get_fignums()) == 2
    drawn = {line.get_label(): line.get_ydata()[-1] for line in pyplot.gca().lines}
    assert drawn == pytest.approx(parse_errors(format_lab_metrics(request, 5)), abs=1e-4)


def test_the_plotted_regression_line_is_the_fit(pyplot):
    namespace = run_program(
        generate_program({"data": "wave", "method": "tree"}, 2, form="notebook")
    )
    (line,) = pyplot.gca().lines
    assert set(line.get_ydata()) == set(namespace["model"].predict(namespace["X_train"]))


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "tree", "criterion": "entropy", "leaf": 5},
        {"method": "tree", "data": "wave"},
        {"method": "adaboost", "rate": 0.5, "depth": 1},
        {"method": "adaboost", "data": "three", "depth": 2},
        {"data": "blobs", "stop": 1, "rate": 0.3},
        {"data": "wave"},
        {"data": "outliers", "loss": "huber"},
        {"data": "outliers", "loss": "huber", "quantile": 0.6},
        {"data": "wave", "loss": "quantile", "quantile": 0.8, "depth": 1},
        {"data": "blobs", "loss": "exponential"},
        {"data": "wave", "xgboost": 1, "lambda": 20, "points": 200},
    ],
)
def test_scikit_learn_agrees_where_nothing_is_random(settings, capsys, hide_matplotlib):
    request = {"trees": 8, "depth": 3, **settings}
    sklearn_errors, lab_errors = compute_both_errors(
        capsys, request, 3 if "tree" in settings.values() else 8, "notebook"
    )
    assert sklearn_errors["Train"] == pytest.approx(lab_errors["Train"], rel=1e-3)
    assert sklearn_errors == pytest.approx(lab_errors, abs=0.005)


@pytest.mark.parametrize(
    ("settings", "difference"),
    [
        ({"method": "bagging"}, "random draws"),
        ({"method": "bagging", "data": "wave"}, "random draws"),
        ({"method": "forest", "data": "penguins"}, "column for each category"),
        ({"method": "forest", "data": "wave"}, "random draws"),
        ({"method": "extra"}, "random draws"),
        ({"method": "extra", "data": "wave"}, "random draws"),
        ({"method": "adaboost", "data": "wave"}, "always resamples"),
        ({"method": "adaboost", "learner": "logistic", "data": "blobs"}, "standardise"),
        ({"method": "adaboost", "learner": "forest", "depth": 3}, "random draws"),
        ({"data": "penguins", "subsample": 0.5}, "median"),
    ],
)
def test_elsewhere_it_comes_close_and_says_why(settings, difference, capsys, hide_matplotlib):
    request = {"trees": 20, **settings}
    sklearn_errors, lab_errors = compute_both_errors(capsys, request, 20)
    assert sklearn_errors == pytest.approx({k: lab_errors[k] for k in sklearn_errors}, abs=0.04)
    assert difference in get_header(request, 20)


@pytest.mark.parametrize("xgboost", [0, 1])
@pytest.mark.parametrize("settings", LOSS_REQUESTS, ids=lambda settings: settings["loss"])
def test_every_loss_runs_in_scikit_learn(settings, xgboost, capsys, hide_matplotlib):
    request = {"trees": 8, "xgboost": xgboost, **settings}
    sklearn_errors, lab_errors = compute_both_errors(capsys, request, 8)
    assert sklearn_errors == pytest.approx(lab_errors, rel=0.05, abs=0.03)


@pytest.mark.parametrize("round", [2, 8])
@pytest.mark.parametrize(
    "settings",
    [
        *LIMIT_REQUESTS,
        {"method": "tree", "depth": 2, **BALANCED},
        {"method": "adaboost", **BALANCED},
    ],
    ids=str,
)
def test_limits_and_weights_give_the_same_fit_in_both_libraries(
    settings, round, capsys, hide_matplotlib, monkeypatch
):
    monkeypatch.setattr(sys, "path", [*sys.path])
    request = {"points": 200, "trees": 8, **settings}
    assert_reproduces_lab(capsys, request, round)
    sklearn_errors, lab_errors = compute_both_errors(capsys, request, round)
    assert sklearn_errors["Train"] == pytest.approx(lab_errors["Train"], rel=1e-3)


@pytest.mark.parametrize("method", ["bagging", "forest", "extra"])
def test_class_weights_and_a_small_bootstrap_come_close(method, capsys, hide_matplotlib):
    request = {"method": method, "trees": 30, "maxsamples": 0.3, "maxleaves": 6, **BALANCED}
    sklearn_errors, lab_errors = compute_both_errors(capsys, request, 30)
    assert sklearn_errors == pytest.approx(lab_errors, abs=0.03)


def test_a_bootstrap_of_two_rows_causes_no_warning(hide_matplotlib):
    request = {"method": "bagging", "points": 40, "trees": 3, "maxsamples": 0.05}
    model = run_program(generate_program(request, 3, "sklearn", "notebook"))["model"]
    assert len(model.estimators_samples_[0]) == 2


def test_poisson_loss_with_second_order_gain_matches_histogram_boosting(capsys, hide_matplotlib):
    # With under 255 training rows, scikit-learn's bins lose nothing.
    request = {**POISSON, "xgboost": 1, "lambda": 30, "split": 0.5, "trees": 8}
    sklearn_errors, lab_errors = compute_both_errors(capsys, request, 8)
    assert sklearn_errors["Train"] == pytest.approx(lab_errors["Train"], rel=1e-4)


def get_header(request, round, session=None):
    script = generate_program(request, round, "sklearn", session=session)
    return " ".join(script.partition("import")[0].replace("#", " ").split())


def test_a_tie_that_decides_the_result_is_reported_with_its_effect(capsys, hide_matplotlib):
    request = {"data": "xor", "noise": 0, "method": "adaboost", "depth": 3}
    large, _, small = get_header(request, 100).partition("It also differs")
    assert LARGE_HEADING in large
    assert "test error would be 43.40%, not 0.40%" in large
    assert "Learner 3 fits every training row" in small
    run_program(generate_program(request, 100, "sklearn"))
    output = capsys.readouterr().out
    assert "Test error 43.40%" in output
    assert "far from the lab's test error of 0.40%" in output


def test_an_outvoted_perfect_learner_is_reported_with_scikit_learns_error(capsys, hide_matplotlib):
    request = {"data": "xor", "noise": 0, "method": "adaboost", "depth": 3, "seed": 5}
    sklearn_errors, lab_errors = compute_both_errors(capsys, request, 100)
    effect = f"would be {sklearn_errors['Test']:.2%}, not {lab_errors['Test']:.2%}"
    assert f"By that rule the lab's test error {effect}" in get_header(request, 100)


@pytest.mark.parametrize(
    ("difference", "settings", "control_settings"),
    [
        ("halved", {"data": "wave", "rate": 3}, {"data": "wave", "rate": 1}),
        ("gamma", {"xgboost": 1, "gamma": 2}, {"xgboost": 1}),
        ("subsample", {"xgboost": 1, "subsample": 0.5}, {"xgboost": 1}),
        ("no min_samples_split", {"xgboost": 1, "minsplit": 9}, {"minsplit": 9}),
        ("had that off", {"newton": 0}, {"newton": 0, "data": "wave"}),
        ("16 bins", {"bins": "16"}, {"bins": "16", "points": 10}),
        ("out-of-bag", {"method": "forest", "trees": 5}, {"method": "forest"}),
        ("out-of-bag", {"method": "forest", "trees": 5}, {"method": "extra", "trees": 5}),
        ("gradient alone", POISSON, {**POISSON, "xgboost": 1}),
        ("cannot subsample", {**POISSON, "subsample": 0.5}, {"data": "wave", "subsample": 0.5}),
        ("no lambda", {"loss": "exponential", "xgboost": 1}, {"loss": "exponential"}),
        ("two values", {"data": "wave", "loss": "quantile"}, {"data": "wave", "loss": "huber"}),
    ],
)
def test_a_difference_is_listed_only_if_it_applies(difference, settings, control_settings):
    assert difference in get_header({"trees": 30, **settings}, 30)
    assert difference not in get_header({"trees": 30, **control_settings}, 30)


def test_copied_rows_are_listed_as_biasing_the_out_of_bag_score():
    dataset = make_edge_case_dataset()
    dataset = replace(dataset, train=replace(dataset.train, groups=np.arange(60) // 2))
    request = {"data": "table", "method": "forest", "trees": 30}
    assert "optimistic" in get_header(request, 30, FixedDatasetSession(dataset))
    assert "copies of a row together" in get_header(request, 30, FixedDatasetSession(dataset))
    extra_trees = {**request, "method": "extra"}
    assert "copies" not in get_header(extra_trees, 30, FixedDatasetSession(dataset))
    assert "optimistic" not in get_header({**request, "data": "moons"}, 30)


def test_float32_rounding_is_listed_only_if_it_merges_values():
    session = FixedDatasetSession(make_edge_case_dataset())
    assert "32 bits" in get_header({"data": "table", "trees": 1}, 1, session)
    assert "32 bits" not in get_header({"trees": 1}, 1)


@pytest.mark.parametrize("seed", range(30))
def test_errors_are_near_the_labs_unless_the_header_says_otherwise(seed, capsys, hide_matplotlib):
    rng = random.Random(seed)
    options = {"noise": [0, 0.8], "depth": [1, 2, 5], "rate": [1, 3], "points": [30, 150]}
    options |= {"leaf": [10], "xgboost": [1], "stop": [1], "loss": ["huber"], "bins": ["16"]}
    request = {key: rng.choice(values) for key, values in options.items() if rng.random() < 0.3}
    request |= {"data": rng.choice(["moons", "xor", "three", "wave"]), "seed": seed, "trees": 10}
    request["method"] = rng.choice(["tree", "adaboost", "gradient", "gradient"])
    sklearn_errors, lab_errors = compute_both_errors(capsys, request, 10)
    tolerance = 0.25 * max(lab_errors.values()) if request["data"] == "wave" else 0.05
    is_near = sklearn_errors == pytest.approx(lab_errors, abs=tolerance)
    assert is_near or LARGE_HEADING in get_header(request, 10)


@pytest.mark.parametrize(("library", "form"), [("lab", "script"), ("sklearn", "notebook")])
@pytest.mark.parametrize(
    ("settings", "plot_count"),
    [
        ({"method": "tree", "data": "three"}, 1),
        ({"method": "bagging", "data": "wave"}, 1),
        ({"method": "forest"}, 1),
        ({"method": "adaboost", "data": "cancer", "learner": "logistic"}, 1),
        ({"method": "gradient", "xgboost": 1, "stop": 1}, 2),
    ],
)
def test_plots_render_without_warnings(settings, plot_count, library, form, pyplot):
    run_program(generate_program({"trees": 3, **settings}, 3, library, form))
    assert len(pyplot.get_fignums()) >= plot_count
    for number in pyplot.get_fignums():
        pyplot.figure(number).canvas.draw()


@pytest.mark.parametrize("method", METHODS)
def test_special_names_and_missing_values_suit_scikit_learn_too(method, capsys, hide_matplotlib):
    request = {"data": "table", "method": method, "trees": 3}
    namespace = run_program(
        generate_program(
            request, 3, "sklearn", session=FixedDatasetSession(make_edge_case_dataset())
        )
    )
    assert namespace["CATEGORIES"] == {0: list(SPECIAL_STRINGS)}
    assert parse_errors(capsys.readouterr().out.splitlines())["Train"] < 0.5


def test_bagging_on_two_points_leaves_out_the_score_that_would_fail(capsys, hide_matplotlib):
    sklearn_errors, lab_errors = compute_both_errors(
        capsys, {"method": "bagging", "points": 2, "trees": 9}, 9
    )
    assert set(lab_errors) - set(sklearn_errors) == {"Out-of-bag"}


def test_a_first_learner_no_better_than_chance_is_refused_before_scikit_learn_would():
    edits = "5000_0_0_0~5001_1_1_0~5002_0_1_1~5003_1_0_1"
    with pytest.raises(InputError, match="no better than chance"):
        generate_program({"data": "blank", "method": "adaboost", "edits": edits}, 1, "sklearn")


def test_one_class_is_refused_before_scikit_learn_would():
    with pytest.raises(InputError, match="two classes"):
        generate_program({"data": "blank", "edits": "5000_0_0_1"}, 1, "sklearn")
