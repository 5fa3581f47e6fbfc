from itertools import product

import numpy as np
import pytest

from boosting_lab.ensembles import Problem
from tests.engine.trees.samples import (
    assert_same_trees,
    find_node_rows,
    fit_tree,
    make_column,
    make_mixed_problem,
    make_smooth_data,
)


def compute_weighted_impurity(y, w, kind):
    if kind == "squared":
        return w @ (y - w @ y / w.sum()) ** 2
    shares = np.array([w[y == k].sum() for k in set(y.tolist())]) / w.sum()
    return w.sum() * (1 - shares @ shares if kind == "gini" else -shares @ np.log2(shares))


def list_all_splits(column, categorical):
    missing = np.isnan(column)
    values = np.unique(column[~missing])
    if categorical:
        subsets = product([False, True], repeat=len(values))
        sides = [np.isin(column, values[list(subset)]) for subset in subsets]
    else:
        sides = [column <= value for value in values]
    return sides + [left | missing for left in sides if missing.any()]


@pytest.mark.parametrize("weights", [None, "whole", "real"])
@pytest.mark.parametrize(
    ("kind", "n_classes", "min_samples_leaf"),
    [("squared", 0, 1), ("gini", 2, 1), ("entropy", 2, 1), ("gini", 3, 3), ("entropy", 4, 2)],
)
def test_every_split_matches_a_brute_force_search(kind, n_classes, min_samples_leaf, weights):
    problem = make_mixed_problem(n_classes, n_rows=50, seed=n_classes, weights=weights)
    criterion = "entropy" if kind == "entropy" else "gini"
    tree = fit_tree(problem, criterion=criterion, min_samples_leaf=min_samples_leaf)
    assert tree.n_nodes > 7
    for node, rows in find_node_rows(tree, problem.X).items():
        rows = rows[problem.weights[rows] > 0]
        y, w = problem.y[rows], problem.weights[rows]
        node_impurity = compute_weighted_impurity(y, w, kind)
        gains = [
            node_impurity
            - sum(compute_weighted_impurity(y[side], w[side], kind) for side in (left, ~left))
            for column, categorical in zip(problem.X[rows].T, problem.categorical, strict=True)
            for left in list_all_splits(column, categorical)
            if min_samples_leaf <= left.sum() <= len(rows) - min_samples_leaf
        ]
        assert (tree.count[node], tree.weight[node]) == (len(rows), pytest.approx(w.sum()))
        assert (tree.feature[node] >= 0) == (bool(gains) and len(set(y.tolist())) > 1)
        assert tree.gain[node] == pytest.approx(max(gains, default=0), abs=1e-9)
        outputs = y[:, None] == np.arange(n_classes) if n_classes else y[:, None]
        np.testing.assert_allclose(tree.value[node], w @ outputs / w.sum(), atol=1e-12)


def test_more_distinct_values_than_two_bytes_can_rank_are_still_sorted():
    x = np.arange(70_000.0)[::-1]
    tree = fit_tree(Problem(x[:, None], (x > 66_000) * 2.0 + (x > 69_000), 0), max_depth=2)
    assert tree.threshold[tree.feature >= 0].tolist() == [66_000.5, 69_000.5]


@pytest.fixture(params=[None, 3], ids=["any depth", "shallow"])
def depth(request):
    """Shallow trees take the small-tree fast path, which must handle the same edge cases."""
    return request.param


def test_adjacent_floats_are_separated(depth):
    X = make_column(1 + 2**-52, 1 + 2**-51)
    assert fit_tree(Problem(X, [0, 1], 2), depth).predict(X).tolist() == [[1, 0], [0, 1]]


def test_the_largest_floats_have_a_finite_midpoint(depth):
    assert fit_tree(Problem(make_column(1e308, 1.6e308), [0, 1], 2), depth).threshold[0] == 1.3e308


def test_timestamps_keep_their_precision(depth):
    tree = fit_tree(Problem(make_column(1, 2, 3, 4) + 1_700_000_000, [0, 0, 1, 1], 2), depth)
    assert (tree.n_nodes, tree.threshold[0]) == (3, 1_700_000_002.5)


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-200), (0, 1e90), (-1e15, 1)])
def test_the_offset_and_scale_of_the_target_do_not_matter(depth, offset, scale):
    y = offset + scale * np.array([0, 0, 1, 1])
    tree = fit_tree(Problem(make_column(1, 2, 3, 4), y, 0), depth)
    assert (tree.n_nodes, tree.threshold[0]) == (3, 2.5)
    assert tree.value[1:, 0].tolist() == [y[0], y[3]]


@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 1, 10)])
def test_a_constant_target_gives_one_leaf(depth, weights):
    assert fit_tree(Problem(make_column(*range(10)), [1000.1] * 10, 0, weights), depth).n_nodes == 1


@pytest.mark.parametrize("n_classes", [0, 2])
def test_a_split_of_no_gain_is_made_so_that_xor_is_solved(n_classes):
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]]), [0, 1, 1, 0]
    assert fit_tree(Problem(X, y, n_classes), 2).predict(X)[:, -1].tolist() == y


def test_a_row_of_zero_weight_is_ignored(depth):
    tree = fit_tree(Problem(make_column(1, 2, 9), [0, 999, 4], 0, [1, 0, 1]), depth)
    assert (tree.threshold[0], tree.value[:, 0].tolist()) == (5, [2, 0, 4])


@pytest.mark.parametrize("outlier", [0, -1])
def test_an_outlier_target_does_not_hide_small_differences(depth, outlier):
    y = np.array([0, 0, 0, 1, 1, 1, 1.0]) * 1e-6
    y[outlier] = 1e18
    X = make_column(*range(7))
    tree = fit_tree(Problem(X, y, 0), depth)
    assert tree.n_nodes == 5
    np.testing.assert_allclose(tree.predict(X)[:, 0], y, rtol=1e-12)


@pytest.mark.parametrize("n_classes", [0, 2])
def test_light_rows_are_split_by_their_own_weights_beside_heavy_ones(n_classes):
    weights = [1e20, 1e20, 1e-20, 1e-20, 9e-20, 1e-20]
    X = np.column_stack([[0, 1, 2, 2, 2, 2], [0, 0, 1, 2, 3, 4]]).astype(float)
    y = [0, 1, 0, 0, 1, 0]
    tree = fit_tree(Problem(X, y, n_classes, weights))
    np.testing.assert_allclose(tree.predict(X)[:, -1], y)
    (light,) = np.flatnonzero((tree.count == 4) & (tree.weight < 1))
    assert tree.threshold[light] == 2.5


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_the_weights_does_not_matter(scale):
    X, y = make_smooth_data(0, n_rows=40)
    weights = np.linspace(1, 2, 40)
    trees = [fit_tree(Problem(X, y, 0, weights * factor)) for factor in (1, scale)]
    assert_same_trees(trees[:1], trees[1:])
    assert np.isfinite(trees[1].gain).all() and trees[1].gain[0] > 0


def test_missing_values_go_to_the_side_of_higher_gain():
    tree = fit_tree(Problem(make_column(1, 2, 8, 9, np.nan), [3, 3, 7, 7, 3], 0))
    assert (tree.threshold[0], tree.missing_left[0]) == (5, True)
    assert tree.value[1:, 0].tolist() == [3, 7]


def test_a_split_can_separate_missing_from_present_values():
    tree = fit_tree(Problem(make_column(1, 2, np.nan, np.nan), [0, 0, 1, 1], 2))
    assert tree.predict(make_column(-5, 1e300, np.nan))[:, 1].tolist() == [0, 0, 1]


@pytest.mark.parametrize(("weights", "expected"), [([1, 1, 1], 0), ([1, 1, 5], 1)])
def test_an_unseen_missing_value_goes_to_the_heavier_child(depth, weights, expected):
    tree = fit_tree(Problem(make_column(1, 2, 3), [0, 0, 1], 0, weights), depth)
    assert tree.predict(make_column(np.nan))[0, 0] == expected


def test_a_wholly_missing_column_is_never_used():
    X = np.column_stack([np.full(4, np.nan), np.full(4, np.nan), [1, 2, 3, 4]])
    tree = fit_tree(Problem(X, [0, 0, 1, 1], 2, categorical=[False, True, False]))
    assert tree.feature.tolist() == [2, -1, -1]


def test_one_split_can_send_any_set_of_categories_left():
    X = make_column(0, 1, 2, 3, 5, 5)
    tree = fit_tree(Problem(X, [0, 1, 0, 1, 1, 1], 2, categorical=[True]))
    assert (tree.get_left_categories(0).tolist(), tree.get_right_categories(0).tolist()) == (
        [0, 2],
        [1, 3, 5],
    )
    assert tree.get_left_categories(1) is None
    assert tree.predict(make_column(2, 4, 6, 99, -1, np.nan))[:, 1].tolist() == [0, 1, 1, 1, 1, 1]


def test_an_unseen_category_follows_the_missing_ones():
    tree = fit_tree(
        Problem(make_column(0, 0, 0, 1, np.nan), [0, 0, 0, 1, 1], 2, categorical=[True])
    )
    assert tree.predict(make_column(0, 7, np.nan))[:, 1].tolist() == [0, 1, 1]


def test_bins_hold_equal_numbers_of_rows_and_limit_the_thresholds():
    x = np.arange(100.0) ** 2
    tree = fit_tree(Problem(x[:, None], x, 0), max_bins=4)
    expected = [(x[edge - 1] + x[edge]) / 2 for edge in (25, 50, 75)]
    assert sorted(tree.threshold[tree.feature >= 0]) == expected


def test_a_value_that_fills_most_of_a_column_leaves_the_bins_to_the_others():
    x = np.concatenate([np.zeros(900), np.arange(1.0, 101)])
    tree = fit_tree(Problem(x[:, None], x, 0), max_bins=11)
    assert sorted(tree.count[tree.feature < 0]) == [10] * 10 + [900]


def test_enough_bins_change_nothing():
    assert_same_trees(
        [fit_tree(make_mixed_problem(2), max_bins=200)], [fit_tree(make_mixed_problem(2))]
    )


def test_a_tie_goes_to_the_first_feature_and_the_lowest_threshold(depth):
    X = np.column_stack([[1, 2, 3, 4]] * 2).astype(float)
    tree = fit_tree(Problem(X, [0.1, 0.7, 0.7, 0.1], 0), depth)
    assert (tree.feature[0], tree.threshold[0]) == (0, 1.5)
