import pickle

import numpy as np
import pytest

from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.errors import InputError
from boosting_lab.trees import compute_pruning_path, prune_by_alpha
from tests.engine.trees.samples import (
    assert_same_trees,
    find_node_rows,
    fit_trees,
    grow_tree,
    make_column,
    make_mixed_problem,
)
from tests.engine.trees.sklearn_oracle import (
    assert_same_leaves,
    fit_both_trees,
    for_each_criterion,
    make_weighted_problem,
)


@for_each_criterion
@pytest.mark.parametrize("max_depth", [2, None])
def test_impurities_and_path_match_scikit_learn(criterion, max_depth):
    problem = make_weighted_problem(criterion)
    tree, estimator = fit_both_trees(problem, criterion, max_depth=max_depth)
    expected_impurities = np.sort(estimator.tree_.impurity)
    np.testing.assert_allclose(np.sort(tree.impurity), expected_impurities, atol=1e-9)
    path = compute_pruning_path(tree)
    expected = estimator.cost_complexity_pruning_path(problem.X, problem.y, problem.weights)
    np.testing.assert_allclose(path.ccp_alphas, expected.ccp_alphas, rtol=0, atol=1e-9)
    np.testing.assert_allclose(path.impurities, expected.impurities, rtol=0, atol=1e-9)


@for_each_criterion
@pytest.mark.parametrize("ccp_alpha", [0.002, 0.01, 0.05, 9])
def test_pruned_tree_matches_scikit_learn(criterion, ccp_alpha):
    problem = make_weighted_problem(criterion)
    assert_same_leaves(*fit_both_trees(problem, criterion, ccp_alpha=ccp_alpha), problem.X)


def test_path_describes_the_tree_pruned_at_each_alpha():
    problem = make_mixed_problem(0, n_rows=80, weights="real")
    tree = grow_tree(problem)
    path = compute_pruning_path(tree)
    for index, alpha in enumerate(path.ccp_alphas):
        pruned = prune_by_alpha(tree, alpha)
        assert pruned.n_leaves == path.n_leaves[index] == (path.node_alphas > alpha).sum() + 1
        errors = (pruned.predict(problem.X)[:, 0] - problem.y) ** 2
        assert path.impurities[index] == pytest.approx(np.average(errors, weights=problem.weights))


def test_xor_is_pruned_in_one_step():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=float)
    path = compute_pruning_path(grow_tree(Problem(X, np.array([0, 1, 1, 0]), 2)))
    assert path.ccp_alphas == pytest.approx([0, 0.5 / 3])
    assert (path.impurities.tolist(), path.n_leaves.tolist()) == ([0, 0.5], [4, 1])


def test_single_leaf_has_a_path_of_one_tree():
    tree = grow_tree(Problem(make_column(1, 1), np.array([0.0, 2.0]), 0))
    path = compute_pruning_path(tree)
    assert (path.ccp_alphas.tolist(), path.impurities.tolist()) == ([0], [1])


def test_prune_nodes_removes_descendants():
    tree = grow_tree(make_mixed_problem(3))
    pruned = tree.prune_nodes([1, 2, tree.left[1]])
    assert_same_trees([pruned], [tree.prune_to_depth(1)])
    assert pruned.parent.tolist() == [-1, 0, 0]
    np.testing.assert_array_equal(pruned.impurity, tree.impurity[:3])
    assert_same_trees([tree.prune_nodes([])], [tree])


def test_impurity_is_precise_for_targets_with_a_large_offset():
    problem = make_mixed_problem(0)
    y = problem.y + 1e7
    tree = grow_tree(Problem(problem.X, y, 0), max_depth=3)
    for node, rows in find_node_rows(tree, problem.X).items():
        assert tree.impurity[node] == pytest.approx(y[rows].var(), rel=1e-5)


def test_boosted_classification_tree_keeps_its_impurity_in_a_pickle():
    problem = make_weighted_problem("gini")
    tree = pickle.loads(pickle.dumps(fit_trees(problem, Recipe("adaboost", 2, max_depth=2))[0]))
    np.testing.assert_allclose(tree.impurity, grow_tree(problem, max_depth=2).impurity)


def test_version_1_tree_can_be_pruned_but_has_no_path():
    tree = grow_tree(make_mixed_problem(2))
    expected = prune_by_alpha(tree, 0.01)
    del tree.leaf_cost
    loaded = pickle.loads(pickle.dumps(tree))
    assert loaded.impurity is None
    assert_same_trees([prune_by_alpha(loaded, 0.01)], [expected])
    with pytest.raises(InputError, match="requires node impurities"):
        compute_pruning_path(loaded)
