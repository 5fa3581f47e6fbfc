"""The leaderboard and its baselines against scikit-learn."""

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from boosting_lab.ensembles import Problem, logistic
from boosting_lab.model_selection import compute_leaderboard, leaderboard
from boosting_lab.model_selection.linear import iterate_linear_fit


@pytest.fixture(autouse=True)
def use_few_rounds(monkeypatch):
    monkeypatch.setattr(leaderboard, "BOOSTING_ROUND_COUNTS", (2, 4))
    monkeypatch.setattr(leaderboard, "AVERAGING_ROUND_COUNT", 3)


def make_data(n_classes):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(90, 3)) * [1, 100, 1]
    X[:, 2] = generator.integers(3, size=90)
    y = X[:, 0] + X[:, 1] / 100 + (X[:, 2] == 1) + generator.normal(size=90)
    return X, y.argsort().argsort() * n_classes // 90 if n_classes else y


def create_linear_estimator(n_classes):
    return LogisticRegression(tol=1e-10, max_iter=1000) if n_classes else Ridge()


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_the_linear_model_matches_the_pipeline(n_classes):
    X, y = make_data(n_classes)
    X[::7, 0] = np.nan
    *_, model = iterate_linear_fit(Problem(X, y, n_classes, categorical=[False, False, True]))
    pipeline = make_pipeline(
        make_column_transformer((OneHotEncoder(), [2]), remainder="passthrough"),
        StandardScaler(),
        SimpleImputer(),
        create_linear_estimator(n_classes),
    ).fit(X, y)
    expected = pipeline.predict_proba(X) if n_classes else pipeline.predict(X)[:, None]
    np.testing.assert_allclose(model.predict(X), expected, atol=1e-5)


@pytest.mark.parametrize(("n_classes", "scoring"), [(0, None), (2, "f1"), (3, "neg_log_loss")])
def test_every_row_has_its_estimators_cross_validated_scores(n_classes, scoring):
    X, y = make_data(n_classes)
    y = y + 1  # the positive label is then the first class
    task = "classification" if n_classes else "regression"
    rows = compute_leaderboard(X, y, task, cv=2, scoring=scoring)
    baselines = {
        "constant": DummyClassifier() if n_classes else DummyRegressor(),
        "linear": make_pipeline(StandardScaler(), create_linear_estimator(n_classes)),
    }
    assert len(rows) == 8
    assert rows[0].mean_test_score == max(row.mean_test_score for row in rows)
    for row in rows:
        estimator = baselines.get(row.name, row.estimator)
        expected = cross_val_score(estimator, X, y, cv=2, scoring=scoring)
        np.testing.assert_allclose(row.test_scores, expected, atol=1e-5, err_msg=row.name)


def test_a_linear_model_that_is_too_large_is_last_and_the_rest_are_scored(monkeypatch):
    monkeypatch.setattr(logistic, "MAX_COEFFICIENTS", 2)
    *others, last = compute_leaderboard(*make_data(0), "regression", cv=2)
    assert last.name == "linear"
    assert np.isnan(last.mean_test_score)
    assert np.isfinite([row.mean_test_score for row in others]).all()
