"""Fitting the same tree with scikit-learn, on data whose best splits have no ties."""

import numpy as np
import pytest

from boosting_lab.ensembles import Problem
from boosting_lab.trees import Entropy, Gini, SquaredError
from tests.engine.trees.samples import grow_tree, make_smooth_data

sklearn_tree = pytest.importorskip("sklearn.tree")

CRITERIA = {"squared_error": SquaredError(), "gini": Gini(2), "entropy": Entropy(3)}
for_each_criterion = pytest.mark.parametrize("criterion", CRITERIA)


def make_weighted_problem(criterion, n_rows=300):
    n_classes = getattr(CRITERIA[criterion], "n_classes", 0)
    X, y = make_smooth_data(n_classes, n_rows)
    # These weights sum exactly. With others, rounding makes scikit-learn split some pure nodes.
    weights = np.ceil(np.random.default_rng(1).random(n_rows) * 2**20) / 2**20 + 0.125
    return Problem(X, y, n_classes, weights)


def fit_both_trees(problem, criterion, **parameters):
    estimator_class = (
        sklearn_tree.DecisionTreeClassifier
        if problem.n_classes
        else sklearn_tree.DecisionTreeRegressor
    )
    expected = estimator_class(criterion=criterion, random_state=0, **parameters)
    expected.fit(problem.X, problem.y, problem.weights)
    return grow_tree(problem, CRITERIA[criterion], **parameters), expected


def assert_same_leaves(tree, expected, X):
    """Node numbers differ, so each row's leaf is compared."""
    assert tree.n_leaves == expected.get_n_leaves()
    leaves, expected_leaves = tree.apply(X), expected.apply(X)
    for actual, expected_values in [
        (tree.count, expected.tree_.n_node_samples),
        (tree.value, expected.tree_.value[:, 0]),
        (tree.impurity, expected.tree_.impurity),
    ]:
        np.testing.assert_allclose(actual[leaves], expected_values[expected_leaves], atol=1e-9)
