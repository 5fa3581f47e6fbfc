import numpy as np
import pytest

from boosting_lab.ensembles import Problem
from boosting_lab.trees import FitTarget, GrowthParameters, SquaredError, TreeGrower, grower
from boosting_lab.trees.growth.limits import apply_gain_limits
from tests.engine.trees.samples import (
    assert_same_trees,
    create_grower,
    create_target,
    grow_tree,
    make_column,
    make_edge_case_problem,
    make_mixed_problem,
    make_smooth_data,
)
from tests.engine.trees.sklearn_oracle import (
    assert_same_leaves,
    fit_both_trees,
    for_each_criterion,
    make_weighted_problem,
)


@for_each_criterion
@pytest.mark.parametrize(
    "parameters",
    [
        {"min_samples_split": 25},
        {"min_samples_split": 200, "max_depth": 3},
        {"min_impurity_decrease": 0.004},
        {"min_weight_fraction_leaf": 0.04},
        {"min_weight_fraction_leaf": 0.03, "min_samples_leaf": 9},
        {"max_leaf_nodes": 2},
        {"max_leaf_nodes": 13},
        {"max_leaf_nodes": 5, "max_depth": 3},
        {"max_leaf_nodes": 20, "min_impurity_decrease": 0.008, "ccp_alpha": 0.012},
    ],
    ids=str,
)
def test_limits_match_scikit_learn(criterion, parameters):
    problem = make_weighted_problem(criterion)
    tree, expected = fit_both_trees(problem, criterion, **parameters)
    assert 1 < tree.n_leaves < grow_tree(problem, max_depth=parameters.get("max_depth")).n_leaves
    assert_same_leaves(tree, expected, problem.X)


def test_leaf_exactly_at_the_weight_limit_is_allowed():
    problem = Problem(make_column(*range(30)), np.array([9.0] + [0.0] * 29), 0)
    assert grow_tree(problem, min_weight_fraction_leaf=0.1).count.tolist() == [30, 3, 27]


@pytest.mark.parametrize("seed", [0, 1])
def test_weight_limit_holds_in_rescaled_nodes(seed):
    problem = make_edge_case_problem("outlier", seed)
    tree = grow_tree(problem, min_weight_fraction_leaf=0.02)
    assert tree.n_leaves > 10
    assert tree.weight.min() >= 0.02 * tree.weight[0]


@pytest.mark.parametrize("n_classes", [0, 2, 5])
def test_weight_limit_gives_the_same_tree_without_fast_paths(n_classes):
    X, y = make_smooth_data(n_classes, n_rows=8000, n_features=4)
    X[:, 1] = np.floor(X[:, 1] * 3)
    problem, parameters = Problem(X, y, n_classes), GrowthParameters(min_weight_fraction_leaf=0.07)
    fast = create_grower(problem)
    expected = TreeGrower(fast.matrix, False).grow_trees(create_target(problem), parameters)
    assert_same_trees(fast.grow_trees(create_target(problem), parameters), expected)


@pytest.mark.parametrize("splitter", ["best", "random"])
def test_limits_apply_to_each_tree_of_a_batch(splitter):
    problem, seeds = make_mixed_problem(0), np.arange(4, dtype=np.uint64)
    weights = np.floor(np.random.default_rng(0).random((4, 200)) * [[2], [3], [5], [9]])
    target, tree_grower = FitTarget(problem.y, weights, SquaredError()), create_grower(problem)
    shared = {"max_features": 2, "splitter": splitter, "min_weight_fraction_leaf": 0.02}
    parameters = GrowthParameters(**shared, max_leaf_nodes=9, min_impurity_decrease=0.002)
    unlimited = tree_grower.grow_trees(target, GrowthParameters(**shared), seeds)
    assert all(tree.weight.min() >= 0.02 * tree.weight[0] for tree in unlimited)
    trees = tree_grower.grow_trees(target, parameters, seeds)
    assert_same_trees(trees, [apply_gain_limits(tree, parameters) for tree in unlimited])


def test_max_leaf_nodes_stops_growth_early(monkeypatch):
    monkeypatch.setattr(grower, "apply_gain_limits", lambda tree, _: tree)
    assert grow_tree(make_mixed_problem(0, n_rows=2000), max_leaf_nodes=8).n_leaves < 32


@pytest.mark.parametrize(
    "parameters", [{"max_leaf_nodes": 6}, {"max_features": 1}, {"splitter": "random"}], ids=str
)
def test_grow_and_apply_returns_the_leaves_of_a_seeded_tree(parameters):
    problem = make_mixed_problem(3, weights="whole")
    (tree,), (leaves,) = create_grower(problem).grow_and_apply(
        create_target(problem), GrowthParameters(**parameters), np.array([7], dtype=np.uint64)
    )
    np.testing.assert_array_equal(leaves, tree.apply(problem.X))
