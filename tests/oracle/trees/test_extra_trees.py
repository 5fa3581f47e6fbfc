import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

from boosting_lab.ensembles import Problem
from boosting_lab.trees import TreePredictor
from tests.engine.trees.samples import grow_random_trees, make_smooth_data


@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize(("max_features", "min_samples_leaf"), [(1, 1), (4, 1), (2, 5)])
def test_random_trees_match_scikit_learn_within_sampling_error(
    n_classes, max_features, min_samples_leaf
):
    X, y = make_smooth_data(n_classes, n_rows=150, n_features=4)
    X_test, _ = make_smooth_data(n_classes, n_rows=100, n_features=4, seed=1)
    settings = {"max_features": max_features, "min_samples_leaf": min_samples_leaf}
    trees = grow_random_trees(Problem(X, y, n_classes), range(200), **settings)
    estimator = ExtraTreesClassifier if n_classes else ExtraTreesRegressor
    expected = [e.tree_ for e in estimator(200, random_state=0, **settings).fit(X, y).estimators_]

    def compute_statistics(predictions, node_counts):
        samples = np.column_stack([predictions, node_counts])
        return samples.mean(axis=0), samples.var(axis=0) / len(samples)

    mean, variance = compute_statistics(
        TreePredictor(trees).predict(X_test)[:, :, -1], [tree.n_nodes for tree in trees]
    )
    expected_mean, expected_variance = compute_statistics(
        [tree.predict(X_test.astype(np.float32))[:, -1] for tree in expected],
        [tree.node_count for tree in expected],
    )
    assert (abs(mean - expected_mean) <= 4.5 * np.sqrt(variance + expected_variance)).all()
