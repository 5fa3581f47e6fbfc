"""Model files: exact round trips, the version 1 fixture, and refusals that name their cause."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import boosting_lab as bl
from boosting_lab.errors import InputError
from boosting_lab.estimators import public
from boosting_lab.estimators.model_file import deserialize_model, serialize_model
from boosting_lab.inspection import compute_shap_values

FIXTURE = Path(__file__).with_name("version_1.model")
INDICES = np.arange(60)
X = np.array([INDICES * 7 % 23 / 4, INDICES % 5, np.array([*"abc"])[INDICES % 3]], dtype=object).T
X[:, :2] = X[:, :2].astype(float)
X[::11, 0] = np.nan
VALUES = INDICES * 7 % 23 / 8 + INDICES % 3 + 0.5
LABELS = np.array(["low", "mid", "high"])[np.digitize(VALUES, [2, 3.5])]
NEW_ROWS = np.array([*X[:8], [np.nan, np.nan, "unseen"]], dtype=object)

CASES = [
    *((name, {}) for name in public.__all__),
    ("AdaBoostClassifier", {"weak_learner": "logistic"}),
    ("AdaBoostClassifier", {"weak_learner": "forest"}),
    ("AdaBoostClassifier", {"estimator": bl.DecisionTreeClassifier(max_depth=2)}),
    ("BaggingRegressor", {"max_features": 2, "bootstrap_features": True, "oob_score": True}),
    ("DecisionTreeClassifier", {"class_weight": {"low": 2}, "ccp_alpha": np.inf}),
    ("GradientBoostingRegressor", {"loss": "poisson", "subsample": 0.5, "max_bins": 8}),
]


def fit_estimator(name, y=None, **parameters):
    parameters |= {} if name.startswith("Decision") else {"n_estimators": 3}
    default_y = LABELS if name.endswith("Classifier") else VALUES
    return getattr(bl, name)(random_state=1, **parameters).fit(X, default_y if y is None else y)


def read_entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_entries(entries, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(output := io.BytesIO(), "w", method) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return output.getvalue()


@pytest.mark.parametrize(("name", "parameters"), CASES)
def test_a_loaded_estimator_gives_identical_results(name, parameters):
    estimator = fit_estimator(name, **parameters)
    loaded = deserialize_model(content := serialize_model(estimator))
    assert repr(loaded) == repr(estimator)
    assert serialize_model(loaded) == content
    for method in ("predict", "predict_proba", "decision_function", "apply"):
        if hasattr(estimator, method):
            assert np.array_equal(*(getattr(e, method)(NEW_ROWS) for e in (estimator, loaded)))
    assert np.array_equal(loaded.feature_importances_, estimator.feature_importances_)
    if parameters.get("weak_learner") != "logistic":
        assert np.array_equal(*(compute_shap_values(e, NEW_ROWS)[0] for e in (estimator, loaded)))
    if "weak_learner" not in parameters:
        trees = [np.ravel(getattr(e, "estimators_", [e]))[-1] for e in (estimator, loaded)]
        assert bl.export_text(trees[0]) == bl.export_text(trees[1])
        assert np.array_equal(trees[0].tree_.impurity, trees[1].tree_.impurity)


@pytest.mark.parametrize(
    "y", [VALUES > 2, (VALUES > 2) * np.int64(2**40), LABELS.astype(bytes), np.ones(60, np.float32)]
)
def test_classes_keep_their_type(y):
    estimator = fit_estimator("GradientBoostingClassifier", y)
    predictions = deserialize_model(serialize_model(estimator)).predict(X)
    assert predictions.dtype == estimator.classes_.dtype
    assert np.array_equal(predictions, estimator.predict(X))


def test_the_version_1_fixture_loads():
    loaded = bl.load_model(FIXTURE)
    table = bl.read_table(b"weight,plan\n2.5kg,basic\n9.5kg,plus\n")
    assert loaded.classes_.tolist() == ["no", "yes"]
    assert loaded.decision_function(table).tolist() == [-1.6340822212015051, -0.5436820972348375]


def test_the_file_does_not_grow_with_the_training_rows():
    def measure_size(row_count):
        rows = np.arange(row_count)[:, None] / row_count
        estimator = bl.BaggingRegressor(3, max_depth=2, oob_score=True, random_state=0)
        entries = read_entries(serialize_model(estimator.fit(rows, rows[:, 0])))
        return sum(map(len, entries.values()))

    assert abs(measure_size(2000) - measure_size(100)) < 20


@pytest.mark.parametrize(
    ("name", "index", "value", "cause"),
    [
        ("left", 0, 0, "greater than its node's index"),
        ("left", 0, 2**31 - 1, "outside its tree"),
        ("left", 0, 3, "exactly one parent"),
        ("depth", 1, 10**9, "depth must be"),
        ("feature", 0, 2, "feature must be from 0 to 1"),
        ("value", 1, np.nan, "value must be finite"),
        ("threshold", -1, 0.5, "threshold must be NaN"),
        ("category_sets", 0, 7, "category_sets must hold"),
    ],
)
def test_an_invalid_node_is_refused(name, index, value, cause):
    entries = read_entries(FIXTURE.read_bytes())
    dtype = {"value": "<f8", "threshold": "<f8", "category_sets": "i1"}.get(name, "<i4")
    array = np.frombuffer(entries[f"{name}.bin"], dtype).copy()
    array[index] = value
    with pytest.raises(InputError, match=f"damaged: .*{cause}"):
        deserialize_model(write_entries(entries | {f"{name}.bin": array.tobytes()}))


def iterate_slots(node):
    for key in list(node) if isinstance(node, dict) else range(min(len(node), 1)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from iterate_slots(node[key])


def test_any_replaced_field_is_refused_or_leaves_a_model_that_predicts():
    entries = read_entries(FIXTURE.read_bytes())
    document, refusal_count = json.loads(entries["model.json"]), 0
    for parent, key in iterate_slots(document):
        original = parent[key]
        for parent[key] in ([[]], 10**30):
            try:
                model = deserialize_model(
                    write_entries(entries | {"model.json": json.dumps(document)})
                )
            except InputError:
                refusal_count += 1
            else:
                assert np.isfinite(model.model_.predict(np.zeros((2, 2)))).all()
        parent[key] = original
    assert refusal_count > 100


def test_foreign_truncated_and_newer_files_are_refused():
    content = FIXTURE.read_bytes()
    entries = read_entries(content)
    newer = json.dumps(json.loads(entries["model.json"]) | {"version": 2})
    for data, cause in [
        (b"", "it is empty"),
        (pickle.dumps({}), "it is a pickle"),
        (b"a,b\n1,2\n", "not a ZIP archive"),
        (write_entries({"sheet.xml": ""}), "no model.json"),
        (write_entries({"model.json": "[1"}), "not valid JSON"),
        (write_entries({"model.json": "{}"}), "its format is not"),
        (content[:-30], "truncated or corrupt"),
        (content[:90] + bytes(4) + content[94:], "truncated or corrupt"),
        (write_entries(entries | {"model.json": newer}), "has version 2"),
        (write_entries(entries | {"gain.bin": b""}), "gain.bin must have"),
        (write_entries({"model.json": bytes(10**6)}, zipfile.ZIP_DEFLATED), "would inflate"),
    ]:
        with pytest.raises(InputError, match=cause):
            deserialize_model(data)


def test_a_very_compressible_model_is_stored_so_that_it_loads():
    estimator = bl.GradientBoostingRegressor(1).fit([["a" * 10**6], ["b"]], [0, 1])
    assert deserialize_model(serialize_model(estimator)).predict([["b"]]) > 0.5


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    class Neighbours:
        __sklearn_clone__ = lambda self: self  # noqa: E731
        get_params = set_params = fit = lambda self, *arguments: {}
        predict = lambda self, X: np.zeros(len(X))  # noqa: E731

    def fail_to_sync(descriptor):
        raise OSError(28, "No space left on device")

    bl.save_model(fit_estimator("DecisionTreeRegressor"), path := tmp_path / "model")
    content = path.read_bytes()
    monkeypatch.setattr("os.fsync", fail_to_sync)
    for estimator, cause in [
        (bl.BaggingRegressor(Neighbours(), 2).fit([[0], [1]], [0, 1]), "is a Neighbours"),
        (Neighbours(), "own estimators"),
        (fit_estimator("BaggingRegressor"), "No space left"),
    ]:
        with pytest.raises(InputError, match=cause):
            bl.save_model(estimator, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]
