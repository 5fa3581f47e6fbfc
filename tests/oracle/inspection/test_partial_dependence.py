import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence

import boosting_lab as lab
from boosting_lab.errors import InputError
from boosting_lab.inspection import compute_partial_dependence

X = np.random.default_rng(0).normal(size=(150, 3))
X[:, 2] = X[:, 2].round()
SIGNAL = X[:, 0] * X[:, 2] + 0.5 * X[:, 1] ** 2


@pytest.mark.parametrize("features", [[1], [0, 2]])
@pytest.mark.parametrize(
    ("estimator", "y"),
    [
        (lab.GradientBoostingClassifier(n_estimators=8), SIGNAL > 0.5),
        (lab.RandomForestClassifier(n_estimators=4), np.digitize(SIGNAL, [0, 1])),
        (lab.AdaBoostRegressor(n_estimators=5), SIGNAL),
    ],
    ids=["binary", "multiclass", "median"],
)
def test_grids_averages_and_ice_curves_are_scikit_learns(estimator, y, features):
    estimator.fit(X, y)
    options = {"kind": "both", "grid_resolution": 9}
    expected = partial_dependence(estimator, X, features, method="brute", **options)
    actual = compute_partial_dependence(estimator, X, features, **options)
    for grid, expected_grid in zip(actual.grid_values, expected.grid_values, strict=True):
        np.testing.assert_allclose(grid, expected_grid, atol=1e-12)
    np.testing.assert_allclose(actual.individual, expected.individual, atol=1e-12, strict=True)
    average = compute_partial_dependence(estimator, X, features, grid_resolution=9).average
    np.testing.assert_allclose(average, expected.average, atol=1e-12, strict=True)


@pytest.fixture(scope="module")
def fitted_frame():
    grades = ["z", "a", "m"] * 4
    towns = ["Bath", "Ayr", "Cork", "Ayr"] * 3
    frame = pd.DataFrame({"grade": pd.Categorical(grades, ["z", "a", "m"], True), "town": towns})
    y = frame["town"].map({"Bath": 1, "Cork": 2, "Ayr": 3}) - frame["grade"].cat.codes
    return lab.DecisionTreeRegressor().fit(frame, y), frame


def test_categories_are_in_their_own_order_or_else_by_effect(fitted_frame):
    result = compute_partial_dependence(*fitted_frame, ["grade", "town"])
    assert list(map(list, result.grid_values)) == [["z", "a", "m"], ["Bath", "Cork", "Ayr"]]
    assert result.average[0] == pytest.approx(np.array([[1, 2, 3], [0, 1, 2], [-1, 0, 1]]))


@pytest.mark.parametrize(
    ("features", "options", "message"),
    [
        ("city", {}, "got 'city'"),
        (["town", 1], {}, "two different"),
        ("town", {"kind": "ice"}, "kind must be"),
        ("town", {"custom_values": {"town": ["Rome"]}}, "not a fitted category"),
    ],
)
def test_invalid_arguments_are_named(fitted_frame, features, options, message):
    with pytest.raises(InputError, match=message):
        compute_partial_dependence(*fitted_frame, features, **options)


def test_the_columns_of_a_table_can_be_named():
    rows, y = lab.read_table(b"a,b,y\n1.5,u,1.5\n2.5,v,2.5\n3.5,u,0.5\n0.5,v,3.5\n").xy()
    result = compute_partial_dependence(lab.DecisionTreeRegressor().fit(rows, y), rows, "b")
    assert result.grid_values[0].tolist() == ["u", "v"]
