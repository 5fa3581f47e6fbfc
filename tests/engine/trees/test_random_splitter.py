import zlib

import numpy as np
import pytest

from boosting_lab.ensembles import Problem
from boosting_lab.trees import TreePredictor
from boosting_lab.trees.splitting import protocol
from tests.engine.trees.samples import (
    assert_same_trees,
    create_grower,
    find_node_rows,
    grow_random_trees,
    make_column,
    make_mixed_problem,
    make_smooth_data,
)


def test_thresholds_are_uniform_between_the_extremes_and_not_over_the_ranks():
    problem = Problem(make_column(2, 2.1, 2.2, 2.3, 12), [0, 1, 2, 3, 4], 0)
    thresholds = [
        tree.threshold[0] for tree in grow_random_trees(problem, range(2000), max_depth=1)
    ]
    counts = np.bincount(np.floor(thresholds).astype(np.intp))
    assert counts[:2].sum() == 0 and len(counts) == 12
    assert abs(counts[2:] - 200).max() < 54  # four standard deviations


def test_the_best_of_the_drawn_splits_wins():
    X = np.column_stack([np.arange(8) % 2, np.arange(8) // 4, np.ones(8)])
    trees = grow_random_trees(Problem(X, X[:, 1] * 5 + X[:, 0], 0), range(20), max_depth=1)
    assert {tree.feature[0] for tree in trees} == {1}


def test_drawing_continues_past_constant_features():
    X, y = make_smooth_data(0, n_rows=40, n_features=1)
    X = np.column_stack([np.ones((40, 5)), X])
    for tree in grow_random_trees(Problem(X, y, 0), range(5), max_features=2):
        np.testing.assert_allclose(tree.predict(X)[:, 0], y)


def test_missing_values_go_to_a_random_side():
    problem = Problem(make_column(1, 2, np.nan), [0, 1, 1], 2)
    trees = grow_random_trees(problem, range(400), max_depth=1)
    assert 160 < sum(tree.missing_left[0] for tree in trees) < 240
    assert all(tree.count[1] == 1 + tree.missing_left[0] for tree in trees)


def test_one_value_is_separated_from_missing_values():
    problem = Problem(make_column(3, 3, np.nan), [0, 0, 1], 2)
    for tree in grow_random_trees(problem, range(8)):
        assert tree.predict(problem.X)[:, 1].tolist() == [0, 0, 1]


def test_every_partition_of_the_categories_is_drawn():
    problem = Problem(make_column(0, 1, 3, 4), [0, 1, 2, 3], 0, categorical=[True])
    trees = grow_random_trees(problem, range(400), max_depth=1)
    assert len({tuple(tree.get_left_categories(0)) for tree in trees}) == 2**4 - 2


@pytest.mark.parametrize("values", [(1 + 2**-52, 1 + 2**-51), (-1.7e308, 1.7e308), (0, 5e-324)])
def test_extreme_values_are_separated(values):
    problem = Problem(make_column(*values), [0, 1], 2)
    for tree in grow_random_trees(problem, range(20)):
        assert tree.predict(problem.X)[:, 1].tolist() == [0, 1]


@pytest.mark.parametrize("weights", [None, "whole", "real"])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(("max_features", "min_samples_leaf"), [(None, 1), (1, 1), (2, 4)])
def test_prediction_routes_the_training_rows_as_growth_did(
    n_classes, weights, max_features, min_samples_leaf
):
    problem = make_mixed_problem(n_classes, n_rows=80, weights=weights)
    settings = {"max_features": max_features, "min_samples_leaf": min_samples_leaf}
    for tree in grow_random_trees(problem, range(2), **settings):
        assert tree.count.min() >= min_samples_leaf
        for node, rows in find_node_rows(tree, problem.X).items():
            rows = rows[problem.weights[rows] > 0]
            assert tree.count[node] == len(rows)
            if min_samples_leaf == 1:
                assert (tree.feature[node] < 0) == (len(set(problem.y[rows].tolist())) == 1)


@pytest.mark.parametrize("n_classes", [0, 3])
@pytest.mark.parametrize("max_features", [None, 2])
def test_a_tree_depends_only_on_its_seed(monkeypatch, n_classes, max_features):
    problem = make_mixed_problem(n_classes, n_rows=80, weights="real")
    expected = grow_random_trees(problem, range(3), max_features=max_features)
    monkeypatch.setattr(protocol, "MAX_CHUNK_SIZE", 1)
    grower = create_grower(problem, max_bins=4)
    trees = grow_random_trees(problem, [0], grower, max_features=max_features)
    trees += grow_random_trees(problem, [1, 2], grower, max_features=max_features)
    assert_same_trees(trees, expected)


def test_a_seed_gives_the_same_trees_on_every_platform():
    nodes = TreePredictor(grow_random_trees(make_mixed_problem(3), range(5), max_features=2))
    thresholds = np.nan_to_num(nodes.threshold, nan=0)
    fields = np.array([nodes.feature, thresholds, nodes.missing_left, nodes.count], dtype="<f8")
    assert zlib.crc32(fields.tobytes() + nodes.category_sets.tobytes()) == 529374515


def test_seeds_are_required():
    with pytest.raises(ValueError, match="seeds=None"):
        grow_random_trees(make_mixed_problem(0), None)
