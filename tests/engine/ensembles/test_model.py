import numpy as np
import pytest

from boosting_lab.ensembles import (
    Fit,
    OutOfBag,
    Problem,
    Recipe,
    Scorer,
    compute_error,
    compute_importances,
    compute_loss,
    sigmoid,
    softmax,
)
from boosting_lab.ensembles.median import RunningMedian, compute_weighted_median
from tests.engine.trees.samples import make_mixed_problem, make_smooth_data

parametrize_methods = pytest.mark.parametrize("method", ["bagging", "adaboost", "gradient"])
parametrize_tasks = pytest.mark.parametrize("n_classes", [0, 2, 3])


@parametrize_methods
@parametrize_tasks
def test_staged_predictions_are_the_models_at_each_round(method, n_classes):
    model, X = (
        Fit(make_mixed_problem(n_classes), Recipe(method, 7)).finish_rounds(),
        make_mixed_problem(0, seed=1).X,
    )
    scorer = Scorer(model, X)
    staged = np.concatenate(
        [scorer.add_members(model.members[a:b]) for a, b in [(0, 1), (1, 1), (1, 7)]]
    )
    model.freeze_members()
    np.testing.assert_allclose(staged, [model.predict(X, k) for k in range(1, 8)], atol=1e-12)


@parametrize_methods
@pytest.mark.parametrize("n_classes", [2, 3])
def test_summed_leaf_contributions_give_the_probabilities(method, n_classes):
    model, X = (
        Fit(make_mixed_problem(n_classes), Recipe(method, 5)).finish_rounds(),
        make_mixed_problem(0, seed=1).X,
    )
    predictor, node_values = model.compute_node_contributions(model.members)
    total = node_values[predictor.apply(X)].sum(axis=0)
    np.testing.assert_allclose(total, sum(model.compute_contribution(m, X) for m in model.members))
    if method == "bagging":
        expected = total / 5
    else:
        expected = (sigmoid if n_classes == 2 else softmax)(model.initial_score + total)
    np.testing.assert_allclose(model.predict(X)[:, -1], expected[:, -1])


def test_the_weighted_median_is_the_lowest_value_with_half_the_votes():
    values = np.array([[3.0, 1], [1, 2], [2, 3]])
    assert compute_weighted_median(values, np.array([2.0, 1, 1])).tolist() == [2, 1]
    assert compute_weighted_median(values, np.array([2.1, 1, 1])).tolist() == [3, 1]


@pytest.mark.parametrize("drift", [-0.02, 0, 0.02])
@pytest.mark.parametrize("ties", [False, True])
def test_the_running_median_equals_a_full_sort(drift, ties):
    generator = np.random.default_rng(0)
    values = generator.random((150, 30)) * 3 + drift * np.arange(150)[:, None]
    values, votes = values.round() if ties else values, 1 / (generator.random(150) + 0.02)
    running_median = RunningMedian(30)
    actual = [
        running_median.add_members(values[k : k + 7], votes[k : k + 7]) for k in range(0, 150, 7)
    ]
    expected = [compute_weighted_median(values[:k], votes[:k]) for k in range(1, 151)]
    np.testing.assert_array_equal(np.concatenate(actual), expected)


def test_error_and_loss_match_those_worked_by_hand():
    staged, y = np.array([[[0.5, 0.5], [0.8, 0.2]], [[0.9, 0.1], [0.4, 0.6]]]), np.array([0, 1])
    assert compute_error(staged, y, 2).tolist() == [0.5, 0]
    assert compute_error(staged, y, 2, np.array([1, 3])).tolist() == [0.75, 0]
    assert compute_loss(staged, y, 2) == pytest.approx(-np.log([0.5 * 0.2, 0.9 * 0.6]) / 2)
    assert compute_error(np.array([[1.0], [4]]), np.array([2.0, 1]), 0) == 5
    assert np.isnan(compute_error(staged[:, :0], y[:0], 2)).all()


@parametrize_tasks
def test_out_of_bag_error_uses_only_the_trees_that_never_drew_a_row(n_classes):
    problem = make_mixed_problem(n_classes, n_rows=40)
    fit = Fit(problem, Recipe("forest", 6, max_features=1))
    draws = np.array([latest.draws for latest in fit])
    contributions = fit.model.compute_contributions(fit.model.members, problem.X)
    out_of_bag = OutOfBag(40, n_classes)
    out_of_bag.add_rounds(contributions[:2], draws[:2])
    staged, has_prediction = out_of_bag.add_rounds(contributions[2:], draws[2:])
    for k, actual in enumerate(
        compute_error(staged, problem.y, n_classes, has_prediction), start=3
    ):
        rows = np.flatnonzero((draws[:k] == 0).any(axis=0))
        means = np.array([contributions[:k, row][draws[:k, row] == 0].mean(axis=0) for row in rows])
        assert actual == pytest.approx(compute_error(means, problem.y[rows], n_classes))


@parametrize_methods
def test_importances_sum_to_one_and_are_low_for_a_noise_feature(method):
    actual = compute_importances(
        Fit(Problem(*make_smooth_data(0), 0), Recipe(method, 10)).finish_rounds(), 3
    )
    assert actual.sum() == pytest.approx(1) and actual[1] < 0.05
