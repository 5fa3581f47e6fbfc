"""SHAP values against the shap package, and proximities against scikit-learn's `apply`."""

import numpy as np
import pytest
import shap
import sklearn.ensemble
import sklearn.tree
from sklearn.decomposition import KernelPCA

import boosting_lab as lab
from boosting_lab.ensembles import list_trees
from boosting_lab.inspection import compute_proximities, compute_shap_values, embed_proximities

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 12)).astype(np.float32).astype(np.float64)  # as scikit-learn stores it
Y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3:].sum(axis=1) / 3
WEIGHTS = RNG.uniform(0.5, 2, len(X))
# Large leaves, so that no two splits tie and both packages grow the same trees.
SHALLOW = {"max_depth": 3, "min_samples_leaf": 25, "random_state": 0}
FOREST = {"n_estimators": 3, "bootstrap": False, "max_features": None, **SHALLOW}
BOOSTING = {"n_estimators": 10, **SHALLOW}


def make_target(class_count):
    return Y.argsort().argsort() * class_count // len(Y) if class_count else Y


def fit_pair(name, parameters, class_count):
    package = sklearn.tree if name.startswith("DecisionTree") else sklearn.ensemble
    y = make_target(class_count)
    return [getattr(p, name)(**parameters).fit(X, y, WEIGHTS) for p in (lab, package)]


@pytest.mark.parametrize(
    ("name", "parameters", "class_count"),
    [
        ("DecisionTreeRegressor", SHALLOW, 0),
        ("DecisionTreeClassifier", {"class_weight": "balanced", **SHALLOW}, 2),
        ("RandomForestClassifier", FOREST, 3),
        ("GradientBoostingRegressor", BOOSTING, 0),
        ("GradientBoostingClassifier", BOOSTING, 2),
    ],
)
def test_shapes_units_and_values_match_the_same_model_in_sklearn(name, parameters, class_count):
    estimator, peer = fit_pair(name, parameters, class_count)
    explainer = shap.TreeExplainer(peer)
    expected = explainer.shap_values(X)
    values, base_value = compute_shap_values(estimator, X)
    np.testing.assert_allclose(values, expected, rtol=0, atol=1e-9, strict=True)
    np.testing.assert_allclose(base_value, np.squeeze(explainer.expected_value), rtol=0, atol=1e-9)


def convert_tree(tree, scale):
    return {
        "children_left": tree.left,
        "children_right": tree.right,
        "children_default": np.where(tree.missing_left, tree.left, tree.right),
        "features": tree.feature,
        "thresholds": np.nan_to_num(tree.threshold, posinf=np.inf),
        "values": tree.value * scale,
        "node_sample_weight": tree.weight,
    }


@pytest.mark.parametrize(
    ("estimator", "class_count", "scale"),
    [
        (lab.RandomForestClassifier(n_estimators=4, random_state=0), 3, 1 / 4),
        (lab.ExtraTreesRegressor(n_estimators=2, random_state=0), 0, 1 / 2),
        (lab.BaggingRegressor(n_estimators=4, max_features=5, random_state=0), 0, 1 / 4),
        (lab.GradientBoostingRegressor(n_estimators=10, max_depth=6), 0, 0.1),
    ],
)
def test_deep_trees_with_missing_values_match_shap(estimator, class_count, scale):
    rows = np.where(np.random.default_rng(1).random(X.shape) < 0.1, np.nan, X)
    estimator.fit(rows, make_target(class_count), WEIGHTS)
    trees = [convert_tree(list_trees(member)[0], scale) for member in estimator.model_.members]
    expected = shap.TreeExplainer({"trees": trees}).shap_values(rows[:150])
    for row_count in (10, 150):  # one for each algorithm
        values = compute_shap_values(estimator, rows[:row_count])[0]
        np.testing.assert_allclose(values, expected[:row_count], rtol=0, atol=1e-9, strict=True)


def test_proximities_match_the_leaves_of_sklearn():
    estimator, peer = fit_pair("GradientBoostingRegressor", BOOSTING, 0)
    leaves = peer.apply(X[:80])
    expected = (leaves[:, None] == leaves).mean(axis=2)
    np.testing.assert_allclose(compute_proximities(estimator, X[:80]), expected)
    np.testing.assert_allclose(compute_proximities(estimator, X[:5], X[:80]), expected[:5])
    # Classical scaling of 1 - proximity is kernel PCA of proximity / 2.
    expected_coordinates = KernelPCA(2, kernel="precomputed").fit_transform(expected / 2)
    coordinates = embed_proximities(expected)
    signs = np.sign((coordinates * expected_coordinates).sum(axis=0))
    np.testing.assert_allclose(coordinates * signs, expected_coordinates, atol=1e-9)
