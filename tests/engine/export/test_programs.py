import ast
import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.data.dataset import Dataset, Feature, Rows
from boosting_lab.ensembles import LOSSES, METHODS
from boosting_lab.errors import InputError
from boosting_lab.export.source import PACKAGE
from boosting_lab.rpc.handlers import code
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

pytestmark = pytest.mark.filterwarnings("error")

LOSS_REQUESTS = [
    {"loss": name, "data": "moons" if loss.for_classification else "diabetes", "quantile": 0.3}
    for name, loss in LOSSES.items()
]
BALANCED = {"data": "cancer", "classweight": "balanced"}
LIMIT_REQUESTS = [
    {"method": "tree", "depth": 8, "alpha": 0.01},
    {"method": "tree", "depth": 8, "maxleaves": 6, "data": "wave"},
    {"method": "tree", "depth": 8, "maxleaves": 1},
    {"method": "tree", "depth": 4, "minsplit": 30, "mingain": 0.01, "pruned": "L"},
    {"method": "tree", "depth": 8, "alpha": 0.003, "pruned": "RL", "data": "wave"},
    {"method": "adaboost", "depth": 3, "alpha": 0.02, "maxleaves": 4},
    {"data": "wave", "alpha": 0.005, "minsplit": 20},
    {"data": "wave", "mingain": 0.01, "maxleaves": 5},
    {"data": "wave", "xgboost": 1, "maxleaves": 3},
    {"stop": 1, "depth": 1, **BALANCED},
]
SAMPLE_NAMES = {"train": "Train", "validation": "Validation", "test": "Test", "oob": "Out-of-bag"}
SPECIAL_STRINGS = (
    "'); raise SystemExit #",
    '"""\nraise SystemExit\n"""',
    "{1/0} \\",
    "a\rb\N{LINE SEPARATOR}c\0",
    "10",
    "9",
)


@pytest.fixture(autouse=True)
def hide_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sys, "path", [*sys.path])


class FixedDatasetSession(Session):
    def __init__(self, dataset):
        super().__init__()
        self.fixed_dataset = dataset

    def load_dataset(self, settings, repeat=0):
        yield None
        return self.fixed_dataset


def make_edge_case_dataset():
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(6, size=90), 1e9 + random.random(90) / 3])
    y = np.where(random.random(90) < 0.7, X[:, 0] % 4, 1).astype(np.intp)
    X[::7, 0] = X[::5, 1] = np.nan
    ids = np.arange(90, dtype=np.int32)
    train, test = (Rows(X[part], y[part], ids[part]) for part in (slice(60), slice(60, 90)))
    features = (Feature(SPECIAL_STRINGS[0], SPECIAL_STRINGS), Feature(SPECIAL_STRINGS[1]))
    return Dataset(features, SPECIAL_STRINGS[2], SPECIAL_STRINGS[:4], train, test)


def generate_program(request, round, library="lab", form="script", session=None):
    program_request = code.ProgramRequest(request, round, library, form)
    *_, response = code.generate_program(session or Session(), program_request)
    return response.text


def run_program(text):
    """Runs a script or a notebook, and returns its globals."""
    namespace = {"__name__": "__main__"}
    cells = json.loads(text)["cells"] if text[0] == "{" else [{"cell_type": "code", "source": text}]
    for cell in cells:
        if cell["cell_type"] == "code":
            exec(cell["source"], namespace)
    return namespace


def format_lab_metrics(request, round, session=None):
    """The lab's figures, written as a program prints them."""
    run = run_to_completion((session or Session()).load_run(request))
    curves, round = run.scores.get_curves(), min(round, run.round_count)
    return [
        f"{name} error {error[round]:.2%}, log loss {curves['loss'][sample][round]:.5g}"
        if "loss" in curves
        else f"{name} MSE {error[round]:.5g}"
        for sample, name in SAMPLE_NAMES.items()
        if not np.isnan(error := curves["error"].get(sample, np.nan)).all()
    ]


def assert_reproduces_lab(capsys, request, round, form="script", session=None):
    text = generate_program(request, round, form=form, session=session)
    namespace = run_program(text)
    printed = [line for line in capsys.readouterr().out.splitlines() if "matplotlib" not in line]
    assert printed == format_lab_metrics(request, round, session)
    assert all(line in text for line in printed)  # the comment promises the same
    return namespace


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("method", METHODS)
def test_the_loop_shown_is_one_whole_function_of_the_running_engine(method, task):
    _, source = code.get_fit_loop(Session(), code.FitLoopRequest(method, task))
    lines = (PACKAGE.parent / source.path).read_text("utf-8").splitlines()
    assert "\n".join(lines[source.first_line - 1 :]).startswith(source.function_text.rstrip())
    (function,) = ast.parse(source.function_text).body
    r2 = "adaboost_r2" if task == "regression" else "adaboost"
    loop_names = {"tree": "single_tree", "adaboost": r2, "gradient": "gradient_boosting"}
    loop_names["extra"] = "extra_trees"
    assert function.name == loop_names.get(method, "bagging")
    assert "yield" in source.function_text


@pytest.mark.parametrize(
    ("data", "form"), [("moons", "script"), ("three", "notebook"), ("wave", "script")]
)
@pytest.mark.parametrize("method", METHODS)
def test_a_program_prints_the_figures_of_the_round_on_screen(method, data, form, capsys):
    assert_reproduces_lab(
        capsys, {"data": data, "method": method, "points": 80, "trees": 8, "depth": 4}, 3, form
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"stop": 1, "subsample": 0.5, "newton": 0, "leaf": 3, "edits": "2~5000_1_1_2"},
        {"xgboost": 1, "lambda": 3, "gamma": 0.2, "bins": "16"},
        {"data": "outliers", "loss": "huber", "stop": 1},
        {"method": "adaboost", "resample": 1, "criterion": "entropy", "stop": 1},
        {"method": "adaboost", "learner": "logistic", "data": "xor"},
        {"method": "adaboost", "learner": "forest", "goal": 0.99, "stop": 1},
        {"method": "forest", "features": 2, "seed": 9},
        {"method": "extra", "features": 2, "seed": 9},
        *LIMIT_REQUESTS,
        *({"method": method, **BALANCED} for method in METHODS),
        {"method": "adaboost", "stop": 1, **BALANCED},
        {"method": "forest", "maxsamples": 0.4, "maxleaves": 5, "minsplit": 9},
        {"method": "bagging", "maxsamples": 0.5, "alpha": 0.02, **BALANCED},
        *LOSS_REQUESTS,
        {"data": "diabetes", "loss": "poisson", "xgboost": 1, "stop": 1},
    ],
)
def test_every_setting_reaches_the_program(settings, capsys):
    assert_reproduces_lab(capsys, {"points": 80, "trees": 6, **settings}, 2)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("edits", ["5000_0_0_1", "5000_0_0_0~5001_1_1_2~5002_2_0_0"])
def test_a_blank_data_set_with_classes_missing_and_no_test_points_is_reproduced(
    method, edits, capsys
):
    assert_reproduces_lab(
        capsys, {"data": "blank", "method": method, "trees": 3, "edits": edits}, 1
    )


def test_a_run_with_no_rounds_is_reproduced_and_one_with_no_points_is_refused(capsys):
    xor = "5000_0_0_0~5001_1_1_0~5002_0_1_1~5003_1_0_1"
    assert_reproduces_lab(capsys, {"data": "blank", "method": "adaboost", "edits": xor}, 0)
    with pytest.raises(InputError, match="no training points"):
        generate_program({"data": "blank"}, 0)


@pytest.mark.parametrize("form", ["script", "notebook"])
@pytest.mark.parametrize("method", ["forest", "gradient"])
def test_names_and_labels_stay_text(method, form, capsys):
    request = {"data": "table", "method": method, "trees": 4}
    namespace = assert_reproduces_lab(
        capsys, request, 4, form, FixedDatasetSession(make_edge_case_dataset())
    )
    assert (namespace["FEATURES"], namespace["TARGET"]) == (
        list(SPECIAL_STRINGS[:2]),
        SPECIAL_STRINGS[2],
    )
    assert (namespace["CLASSES"], namespace["CATEGORIES"]) == (
        list(SPECIAL_STRINGS[:4]),
        {0: list(SPECIAL_STRINGS)},
    )


@pytest.mark.parametrize("form", ["script", "notebook"])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("class_count", [4, 5], ids=["all classes", "an absent class"])
def test_grouped_rows_are_reproduced(class_count, method, form, capsys):
    dataset = make_edge_case_dataset()
    train = replace(dataset.train, groups=np.arange(60) // 3 * 2)
    session = FixedDatasetSession(
        replace(dataset, train=train, classes=SPECIAL_STRINGS[:class_count])
    )
    request = {"data": "table", "method": method, "trees": 4, "depth": 4}
    namespace = assert_reproduces_lab(capsys, request, 4, form, session)
    assert ("GROUPS" in namespace) == METHODS[method].bootstraps


def test_the_data_round_trips_exactly():
    dataset = make_edge_case_dataset()
    y = np.resize([1e-7, -2.0, 1e22, 0.1 + 0.2, 100.0], 60)
    dataset = replace(dataset, classes=(), train=replace(dataset.train, y=y))
    request = {"data": "table", "task": "regression", "trees": 1}
    namespace = run_program(
        generate_program(request, 1, form="notebook", session=FixedDatasetSession(dataset))
    )
    X, target = namespace["parse_rows"](namespace["TRAIN"])
    assert np.array_equal(X, dataset.train.X, equal_nan=True)
    assert np.array_equal(target, y)


def test_a_preview_is_the_script_without_most_of_its_rows():
    preview, script = (
        generate_program({"trees": 2}, 2, form=form) for form in ("preview", "script")
    )
    assert script.startswith(preview.partition("... 297 more")[0])
    assert len(preview) < len(script) / 3
    assert "pip install" not in script
