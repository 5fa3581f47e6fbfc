import numpy as np
import pytest

from boosting_lab.ensembles import Problem
from boosting_lab.errors import InputError
from boosting_lab.trees import ManualSplit, build_tree
from tests.engine.trees.samples import create_target, grow_tree, make_column, make_mixed_problem


def list_splits(tree):
    paths, splits = {0: ""}, []
    for node in np.flatnonzero(tree.left >= 0):
        paths[tree.left[node]], paths[tree.right[node]] = paths[node] + "L", paths[node] + "R"
        if (categories := tree.get_left_categories(node)) is None:
            splits.append(ManualSplit(paths[node], tree.feature[node], tree.threshold[node]))
        else:
            splits.append(ManualSplit(paths[node], tree.feature[node], None, tuple(categories)))
    return splits


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("weights", ["whole", "real"])
def test_splits_of_a_grown_tree_rebuild_it(n_classes, weights):
    problem = make_mixed_problem(n_classes, weights=weights)
    expected = grow_tree(problem, max_depth=3)
    splits = list_splits(expected)[::-1]
    tree, _ = build_tree(problem.X, create_target(problem), splits, problem.categorical)
    assert len(tree.category_sets)
    for name in ("feature", "threshold", "left", "missing_left", "depth", "count"):
        np.testing.assert_array_equal(getattr(tree, name), getattr(expected, name), name)
    for name in ("value", "weight", "gain", "impurity"):
        np.testing.assert_allclose(getattr(tree, name), getattr(expected, name), atol=1e-9)
    X = problem.X[problem.weights > 0]
    np.testing.assert_array_equal(tree.apply(X), expected.apply(X))


def test_node_without_rows_predicts_the_value_of_its_parent():
    problem = Problem(make_column(1, 2), np.array([2.0, 4.0]), 0)
    splits = [ManualSplit("", 0, 5), ManualSplit("R", 0, 7)]
    tree, _ = build_tree(problem.X, create_target(problem), splits)
    assert tree.predict(make_column(0, 6, 8)).tolist() == [[3], [3], [3]]
    assert (tree.count.tolist(), tree.impurity.tolist()) == ([2, 2, 0, 0, 0], [1, 1, 0, 0, 0])


def test_missing_left_overrides_the_better_side():
    problem = Problem(make_column(1, 2, np.nan), np.array([0, 1, 1]), 2)
    split = ManualSplit("", 0, 1.5, missing_left=True)
    assert build_tree(problem.X, create_target(problem), [split])[0].count.tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        ([ManualSplit("L", 0, 1)], "No node has the path 'L'"),
        ([ManualSplit("", 0, 1), ManualSplit("", 1, 1)], "same path"),
        ([ManualSplit("", 4, 1)], "feature=4; expected an index from 0 to 3"),
        ([ManualSplit("", 0, np.nan)], "numeric; expected a threshold"),
        ([ManualSplit("", 3, 1)], "categorical; expected category indices"),
    ],
)
def test_invalid_splits_are_rejected(splits, message):
    problem = make_mixed_problem(2)
    with pytest.raises(InputError, match=message):
        build_tree(problem.X, create_target(problem), splits, problem.categorical)
