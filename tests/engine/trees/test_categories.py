from itertools import product

import numpy as np
import pytest

from boosting_lab.ensembles import Problem
from boosting_lab.trees import FitTarget, Gini, scan_feature
from tests.engine.trees.samples import fit_tree


def make_problem(class_counts, other_column=None):
    """One categorical feature, from a table of categories x classes."""
    counts = np.array(class_counts, dtype=np.intp)
    categories, y = np.divmod(np.arange(counts.size).repeat(counts.ravel()), counts.shape[1])
    columns = [categories] if other_column is None else [categories, other_column]
    is_categorical = [True, False][: len(columns)]
    return Problem(np.column_stack(columns).astype(float), y, counts.shape[1], None, is_categorical)


def compute_best_gini_gain(counts, subsets):
    def compute_purity(sums):
        return (sums**2).sum(axis=-1) / sums.sum(axis=-1)

    left, total = subsets @ counts, counts.sum(axis=0)
    return (compute_purity(left) + compute_purity(total - left) - compute_purity(total)).max()


def draw_class_counts(n_categories, seed):
    return 1 + np.floor(np.random.default_rng(seed).random((n_categories, 4)) ** 2 * 12)


def list_all_subsets(n_categories):
    return np.array(list(product([0, 1], repeat=n_categories)))[1:-1]


@pytest.mark.parametrize("n_copies", [1, 10], ids=["exhaustive", "local search"])
def test_categories_that_tie_on_the_largest_class_are_separated_by_the_others(n_copies):
    problem = make_problem([(4, 6, 0), (4, 0, 6)] * 2 * n_copies)
    predictions = fit_tree(problem, 1).predict(problem.X).argmax(axis=1)
    assert (predictions == problem.y).mean() == 0.6


@pytest.mark.parametrize("n_categories", range(3, 9))
def test_up_to_eight_categories_get_the_best_partition(n_categories):
    for seed in range(10):
        counts = draw_class_counts(n_categories, seed)
        expected = compute_best_gini_gain(counts, list_all_subsets(n_categories))
        assert fit_tree(make_problem(counts), 1).gain[0] == pytest.approx(expected)


def test_twelve_categories_nearly_always_get_the_best_partition():
    subsets, ratios = list_all_subsets(12), []
    for seed in range(30):
        counts = draw_class_counts(12, seed)
        problem = make_problem(counts)
        gain = fit_tree(problem, 1).gain[0]
        ratios.append(gain / compute_best_gini_gain(counts, subsets))
        target = FitTarget(problem.y, problem.weights, Gini(4))
        candidates = scan_feature(target, problem.weights > 0, problem.X[:, 0], True)
        assert candidates.gains.max() == pytest.approx(gain)
    assert min(ratios) > 0.95 and np.median(ratios) == pytest.approx(1)


def test_a_searched_partition_loses_a_tie_with_a_threshold():
    problem = make_problem([(4, 6, 0), (4, 0, 6)] * 2, other_column=np.arange(40) // 10 % 2)
    assert fit_tree(problem, 1).feature[0] == 1
