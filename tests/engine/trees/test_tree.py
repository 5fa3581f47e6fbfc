import numpy as np
import pytest

from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.trees import TreePredictor
from boosting_lab.trees.random_draws import draw_features
from tests.engine.trees.samples import (
    assert_same_trees,
    find_node_rows,
    fit_tree,
    fit_trees,
    make_mixed_problem,
    make_smooth_data,
)


@pytest.mark.parametrize("depth", [0, 1, 3, 50])
def test_a_pruned_tree_is_the_tree_grown_to_that_depth(depth):
    assert_same_trees(
        [fit_tree(make_mixed_problem(3)).prune_to_depth(depth)],
        [fit_tree(make_mixed_problem(3), depth)],
    )


@pytest.mark.parametrize(("depth", "n_rows"), [(3, 1003), (None, 3001), (3, 1), (3, 0)])
def test_the_predictor_matches_the_routing_rule(depth, n_rows):
    trees = fit_trees(make_mixed_problem(0), Recipe("bagging", 12, depth))
    X = make_mixed_problem(0, n_rows=3001, seed=1).X[:n_rows]
    X[::7, 3], X[::11, 0] = 9, np.nan  # a new category, and missing values where there were none
    predictor = TreePredictor(trees)
    leaves = predictor.apply(X)
    for tree, root, tree_leaves in zip(trees, predictor.roots, leaves, strict=True):
        expected = np.full(n_rows, -1)
        for node, rows in find_node_rows(tree, X).items():
            expected[rows] = node
        np.testing.assert_array_equal(tree_leaves - root, expected)
        assert [tree.apply(row[None])[0] for row in X[:30]] == expected[:30].tolist()
    np.testing.assert_allclose(
        predictor.sum_leaf_values(X, predictor.value), predictor.value[leaves].sum(axis=0)
    )


def test_a_forest_splits_on_the_best_drawn_feature():
    X, y = make_smooth_data(0, n_features=6)
    seen = set()
    for tree in fit_trees(Problem(X, y, 0), Recipe("forest", 5, 3, max_features=2)):
        for node in np.flatnonzero(tree.feature >= 0):
            drawn = tree.get_drawn_features(node).tolist()
            assert len(drawn) == 2 and tree.feature[node] in drawn
            seen.add(tuple(drawn))
        if 0 in tree.get_drawn_features(0) and 5 not in tree.get_drawn_features(0):
            assert tree.feature[0] == 0  # the others are noise
    assert len(seen) > 10


def test_drawing_continues_past_constant_features():
    X, y = make_smooth_data(2, n_rows=60, n_features=1)
    problem = Problem(np.column_stack([np.ones((60, 7)), X]), y, 2)
    trees = fit_trees(problem, Recipe("forest", 6, None, max_features=2))
    assert all(set(tree.value[tree.feature < 0].ravel()) == {0, 1} for tree in trees)
    assert all(7 in tree.get_drawn_features(0) for tree in trees)
    assert max(len(tree.get_drawn_features(0)) for tree in trees) > 2


def test_every_ordered_draw_of_features_is_about_as_likely():
    first, second = draw_features(np.arange(20_000, dtype=np.uint64), 5, 2)
    counts = np.bincount(first * 5 + second, minlength=25).reshape(5, 5)
    assert not counts.diagonal().any()
    assert abs(counts[~np.eye(5, dtype=bool)] - 1000).max() < 130  # four standard deviations


def test_bagging_shares_ties_among_equal_features():
    X, y = make_smooth_data(0, n_features=1)
    trees = fit_trees(Problem(X.repeat(2, axis=1), y, 0), Recipe("bagging", 10, 5))
    features = TreePredictor(trees).feature
    assert 0.4 < features[features >= 0].mean() < 0.6
