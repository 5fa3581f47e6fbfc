"""Estimators that commit e935887 pickled must load and predict the same in every release."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

FIXTURES = Path(__file__).parent / "version_1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["estimators"])
def test_version_1_pickle_gives_stored_results(name):
    model = pickle.loads((FIXTURES / "estimators.pickle").read_bytes())[name]
    expected, rows = EXPECTED["estimators"][name], pd.DataFrame(EXPECTED["rows"])
    method = "predict_proba" if hasattr(model, "predict_proba") else "predict"
    *_, last_stage = getattr(model, f"staged_{method}")(rows)
    for outputs in (getattr(model, method)(rows), last_stage):
        np.testing.assert_allclose(outputs, expected["outputs"], atol=1e-12)
    np.testing.assert_allclose(model.feature_importances_, expected["importances"], atol=1e-12)
    assert repr(model) == repr(clone(model)) == expected["repr"]


def test_version_1_pickle_gives_access_to_its_trees():
    models = pickle.loads((FIXTURES / "estimators.pickle").read_bytes())
    rows, forest = pd.DataFrame(EXPECTED["rows"]), models["forest_regressor"]
    outputs = [tree.predict(rows) for tree in forest.estimators_]
    np.testing.assert_allclose(np.mean(outputs, axis=0), forest.predict(rows))
    tree = models["tree_classifier"]
    assert (tree.tree_.children_left[tree.apply(rows)] == -1).all()
    assert tree._repr_svg_().count("<g ") == tree.tree_.node_count
