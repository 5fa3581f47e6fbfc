import numpy as np
import pytest
from sklearn import tree as sklearn_tree

import boosting_lab as lab
from tests.engine.trees.samples import make_smooth_data


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("has_missing_values", [False, True])
@pytest.mark.parametrize(
    ("n_classes", "criterion"),
    [(0, "squared_error"), (2, "gini"), (2, "entropy"), (4, "gini"), (4, "entropy")],
)
def test_a_tree_has_the_same_leaves(n_classes, criterion, has_missing_values, seed):
    # Random weights and leaves of some size keep splits from tying.
    X, y = make_smooth_data(n_classes, n_rows=3000, n_features=4, seed=seed)
    random = np.random.default_rng(seed + 100)
    weights = random.random(3000) * (random.random(3000) > 0.1)
    if has_missing_values:
        X[:, ::3][random.random((3000, 2)) < 0.1] = np.nan
    name = "DecisionTreeClassifier" if n_classes else "DecisionTreeRegressor"
    settings = {"criterion": criterion, "max_depth": 6, "min_samples_leaf": 5}
    ours, theirs = (
        getattr(package, name)(**settings).fit(X, y, weights) for package in (lab, sklearn_tree)
    )
    method = "predict_proba" if n_classes else "predict"
    X = X[weights > 0]
    np.testing.assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-9)
    root = theirs.tree_
    assert (ours.tree_.feature[0], ours.tree_.threshold[0]) == (root.feature[0], root.threshold[0])
    weighted_impurity = root.weighted_n_node_samples * root.impurity
    gain = (
        weighted_impurity[0]
        - weighted_impurity[root.children_left[0]]
        - weighted_impurity[root.children_right[0]]
    )
    assert ours.tree_.gain[0] == pytest.approx(gain)


def test_a_full_tree_on_one_feature_is_the_same_everywhere():
    X, y = make_smooth_data(0, n_rows=500, n_features=1)
    grid, _ = make_smooth_data(0, n_rows=5000, n_features=1, seed=1)
    ours, theirs = (package.DecisionTreeRegressor().fit(X, y) for package in (lab, sklearn_tree))
    np.testing.assert_allclose(ours.predict(grid), theirs.predict(grid), atol=1e-9)
