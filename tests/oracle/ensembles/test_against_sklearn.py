"""Boosting is compared round by round, on training rows: tied splits differ only elsewhere."""

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import boosting_lab as lab
from boosting_lab.ensembles import Fit, Problem, Recipe, logistic
from tests.engine.trees.samples import make_smooth_data


def make_weights(y, weighted):
    return np.random.default_rng(7).random(len(y)) + 0.1 if weighted else None


def compute_distance(first, second, X):
    outputs = [getattr(model, "predict_proba", model.predict)(X) for model in (first, second)]
    return np.mean((outputs[0] - outputs[1]) ** 2)


def assert_same_stages(actual, expected, method, X):
    stages = [list(getattr(model, method)(X)) for model in (actual, expected)]
    np.testing.assert_allclose(*stages, atol=1e-9, rtol=0)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(("depth", "rate"), [(1, 1), (2, 0.5), (3, 1)])
def test_adaboost_has_the_same_errors_and_half_the_vote(n_classes, depth, rate):
    X, y = make_smooth_data(n_classes, n_rows=500)
    weights = make_weights(y, True)
    actual = lab.AdaBoostClassifier(40, max_depth=depth, learning_rate=rate).fit(X, y, weights)
    learner = DecisionTreeClassifier(max_depth=depth)
    expected = ensemble.AdaBoostClassifier(
        learner, n_estimators=40, learning_rate=rate, random_state=0
    )
    expected.fit(X, y, weights)
    np.testing.assert_allclose(actual.estimator_errors_, expected.estimator_errors_, atol=1e-9)
    np.testing.assert_allclose(
        2 * actual.estimator_weights_, expected.estimator_weights_, atol=1e-9
    )
    assert_same_stages(actual, expected, "staged_predict", X)
    np.testing.assert_allclose(
        actual.feature_importances_, expected.feature_importances_, atol=0.01
    )


class ReplayedDraws(np.random.RandomState):
    def __init__(self, rounds):
        super().__init__(0)
        self.rounds = iter(rounds)

    def choice(self, rows, **_):
        return rows.repeat(next(self.rounds).draws)


@pytest.mark.parametrize("loss", ["linear", "square", "exponential"])
def test_adaboost_r2_is_the_same_given_the_same_draws(loss):
    X, y = make_smooth_data(0, n_rows=400, n_features=1)
    parameters = {"n_estimators": 20, "learning_rate": 0.3, "loss": loss}
    actual = lab.AdaBoostRegressor(**parameters, random_state=0).fit(X, y)
    recipe = Recipe("adaboost", 20, learning_rate=0.3, resample=True, r2_loss=loss)
    draws = ReplayedDraws(Fit(Problem(X, y, 0), recipe))
    learner = DecisionTreeRegressor(max_depth=3)
    expected = ensemble.AdaBoostRegressor(learner, **parameters, random_state=draws).fit(X, y)
    np.testing.assert_allclose(actual.estimator_errors_, expected.estimator_errors_, atol=1e-9)
    np.testing.assert_allclose(actual.estimator_weights_, expected.estimator_weights_, atol=1e-9)
    assert_same_stages(actual, expected, "staged_predict", X)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_gradient_boosting_has_the_same_probabilities(n_classes, weighted):
    X, y = make_smooth_data(n_classes, n_rows=600)
    actual, expected = (
        library.GradientBoostingClassifier(n_estimators=30, min_samples_leaf=5, random_state=0).fit(
            X, y, make_weights(y, weighted)
        )
        for library in (lab, ensemble)
    )
    assert_same_stages(actual, expected, "staged_predict_proba", X)


@pytest.mark.parametrize(
    ("loss", "weighted"),
    [
        ("squared_error", False),
        ("squared_error", True),
        ("absolute_error", True),
        ("huber", False),
        ("huber", True),
    ],
)
def test_gradient_boosting_has_the_same_predictions(loss, weighted):
    X, y = make_smooth_data(0, n_rows=600)
    # Deeper trees on the signs of residuals meet pure nodes, which scikit-learn's rounding splits.
    depth = 1 if loss == "absolute_error" else 3
    actual, expected = (
        library.GradientBoostingRegressor(
            n_estimators=30, loss=loss, max_depth=depth, random_state=0
        ).fit(X, y, make_weights(y, weighted))
        for library in (lab, ensemble)
    )
    assert_same_stages(actual, expected, "staged_predict", X)
    np.testing.assert_allclose(
        actual.feature_importances_, expected.feature_importances_, atol=0.01
    )


@pytest.mark.parametrize("task", ["Classifier", "Regressor"])
@pytest.mark.parametrize("max_features", [2, None])
def test_extra_trees_differ_from_sklearn_no_more_than_two_seeds_do(task, max_features):
    X, y = make_smooth_data(3 * (task == "Classifier"), n_rows=1300, n_features=5)
    weights = make_weights(y[:300], True)
    actual, expected, reseeded = (
        getattr(library, f"ExtraTrees{task}")(
            150, max_features=max_features, min_samples_leaf=2, random_state=seed
        ).fit(X[:300], y[:300], weights)
        for seed, library in enumerate([lab, ensemble, ensemble])
    )
    distance = compute_distance(actual, expected, X[300:])
    assert distance < 1.5 * compute_distance(reseeded, expected, X[300:])
    np.testing.assert_allclose(
        actual.feature_importances_, expected.feature_importances_, atol=0.03
    )


@pytest.mark.parametrize("name", ["RandomForestClassifier", "RandomForestRegressor"])
@pytest.mark.parametrize("max_features", [2, None])
def test_a_forest_differs_from_sklearn_no_more_than_two_seeds_do(name, max_features):
    X, y = make_smooth_data(2 * name.endswith("Classifier"), n_rows=1300, n_features=5)
    actual, expected, reseeded = (
        getattr(library, name)(
            150, max_features=max_features, oob_score=True, random_state=seed
        ).fit(X[:300], y[:300])
        for seed, library in enumerate([lab, ensemble, ensemble])
    )
    distance = compute_distance(actual, expected, X[300:])
    assert distance < 1.5 * compute_distance(reseeded, expected, X[300:])
    assert actual.oob_score_ == pytest.approx(expected.oob_score_, abs=0.025)
    np.testing.assert_allclose(
        actual.feature_importances_, expected.feature_importances_, atol=0.03
    )


def test_the_logistic_weak_learner_is_ridge_logistic_regression():
    X, y = make_smooth_data(2)
    weights = make_weights(y, True)
    actual = logistic.fit_logistic(X, y, weights, 2, np.zeros(3, dtype=bool))
    expected = LogisticRegression(
        C=1 / logistic.RIDGE_PENALTY, fit_intercept=False, tol=1e-12, solver="newton-cholesky"
    )
    expected.fit(actual.build_design_matrix(X), y, weights / weights.sum())
    np.testing.assert_allclose(
        actual.predict(X), expected.predict_proba(actual.build_design_matrix(X)), atol=1e-6
    )


def test_errors_on_nested_spheres_match_the_textbook():
    """Elements of Statistical Learning, section 10.1. The ranges are scikit-learn's, five seeds."""
    X = np.random.default_rng(0).normal(size=(12_000, 10))
    y = (X**2).sum(axis=1) > 9.34
    for model, low, high, digits in [
        (lab.DecisionTreeClassifier(max_depth=1), 0.45, 0.47, 2),
        (lab.AdaBoostClassifier(400), 0.10, 0.12, 2),
        (lab.GradientBoostingClassifier(400, max_depth=1, learning_rate=1), 0.049, 0.058, 3),
    ]:
        error = 1 - model.fit(X[:2000], y[:2000]).score(X[2000:], y[2000:])
        assert low <= round(error, digits) <= high
