import numpy as np
import pytest

from boosting_lab.ensembles import Fit, Problem, Recipe, Scorer, compute_error, compute_margins
from boosting_lab.ensembles.methods import adaboost
from boosting_lab.errors import InputError
from tests.engine.trees.samples import make_column, make_mixed_problem, make_smooth_data


def run_adaboost(problem, n_rounds=50, max_depth=1, learning_rate=1, **parameters):
    fit = Fit(
        problem, Recipe("adaboost", n_rounds, max_depth, learning_rate=learning_rate, **parameters)
    )
    return fit, list(fit)


def make_problem(n_classes):
    return Problem(*make_smooth_data(n_classes), n_classes)


def test_the_first_round_on_five_rows_matches_the_hand_worked_one():
    _, (first,) = run_adaboost(Problem(make_column(1, 1, 1, 0, 0), [1, 0, 1, 1, 0], 2), 1)
    assert (first.error, first.alpha) == pytest.approx((0.4, 0.202733), abs=1e-6)
    updated = first.weights * np.exp(np.where(first.wrong, first.alpha, -first.alpha))
    assert updated == pytest.approx(np.where(first.wrong, 0.244949, 0.163299), abs=1e-6)
    assert updated.sum() == pytest.approx(0.979796, abs=1e-6)
    assert first.new_weights == pytest.approx(np.where(first.wrong, 1 / 4, 1 / 6))


def test_stumps_on_xor_stop_with_uniform_probabilities_and_a_stop_reason():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])
    fit, rounds = run_adaboost(Problem(X, [0, 1, 1, 0], 2))
    assert (rounds, fit.stop_reason) == ([], adaboost.STOP_AT_CHANCE)
    assert (fit.model.predict(X) == 0.5).all()


def test_a_later_tree_with_zero_error_outvotes_the_rest():
    X, y = make_column(1, 2, 3, 4, 5, 6), np.array([0, 1, 0, 0, 0, 1])
    fit, rounds = run_adaboost(Problem(X, y, 2), max_depth=2)
    assert len(rounds) > 1 and fit.stop_reason == adaboost.STOP_AT_ZERO_ERROR
    assert rounds[-1].alpha > sum(earlier.alpha for earlier in rounds[:-1])
    assert fit.model.predict(X)[:, 1] == pytest.approx(y)


@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize("rate", [3, 1000])
def test_rounds_stay_finite_at_a_high_learning_rate(n_classes, rate):
    X = make_column(1, 2, 3, 4, 5, 6)
    fit, rounds = run_adaboost(Problem(X, [0, 0, 1, 0, 1, 1], n_classes), 500, learning_rate=rate)
    assert np.isfinite(
        [[latest.alpha, latest.error, *latest.new_weights] for latest in rounds]
    ).all()
    assert np.isfinite(fit.model.predict(X)).all()


def test_probabilities_are_the_sigmoid_of_twice_the_vote():
    problem = make_problem(2)
    fit, rounds = run_adaboost(problem, 10)
    signed_predictions = [
        np.where(latest.wrong, 1 - problem.y, problem.y) * 2 - 1 for latest in rounds
    ]
    vote = np.array([latest.alpha for latest in rounds]) @ np.array(signed_predictions)
    assert fit.model.predict(problem.X)[:, 1] == pytest.approx(1 / (1 + np.exp(-2 * vote)))
    total = sum(latest.alpha for latest in rounds)
    assert compute_margins(fit.model, problem.X, problem.y) == pytest.approx(
        vote * (2 * problem.y - 1) / total
    )


@pytest.mark.parametrize("n_classes", [2, 3])
def test_after_reweighting_the_last_learner_is_no_better_than_chance(n_classes):
    for latest in run_adaboost(make_problem(n_classes), 10)[1]:
        assert latest.new_weights[latest.wrong].sum() == pytest.approx(1 - 1 / n_classes)


def test_a_margin_is_positive_exactly_where_a_three_class_prediction_is_correct():
    problem = make_problem(3)
    model = run_adaboost(problem, 10, 2)[0].model
    margins = compute_margins(model, problem.X, problem.y)
    assert ((margins > 0) == (model.predict(problem.X).argmax(axis=1) == problem.y)).all()
    assert -1 <= margins.min() < 0 < margins.max() <= 1


def test_resampling_draws_n_rows_by_weight_and_fits_to_those():
    _, rounds = run_adaboost(make_problem(2), 30, resample=True)
    for latest in rounds:
        assert latest.draws.sum() == 200
        assert latest.member.learners[0].count[0] == np.count_nonzero(latest.draws)
        assert latest.error == pytest.approx(latest.weights[latest.wrong].sum())
    draw_counts, summed_weights = (
        sum(getattr(latest, name) for latest in rounds) for name in ("draws", "weights")
    )
    assert (
        0.7 < np.mean((draw_counts - 200 * summed_weights) ** 2 / (200 * summed_weights)) < 1.3
    )  # Poisson's variance


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("learner", ["logistic", "forest"])
def test_other_weak_learners_accept_missing_values_and_categories(learner, n_classes):
    problem = make_mixed_problem(n_classes)
    fit, rounds = run_adaboost(problem, 20, 2, weak_learner=learner)
    staged = Scorer(fit.model, problem.X).add_members(fit.model.members)
    errors = compute_error(staged, problem.y, n_classes)
    assert len(rounds) > 1 and errors[0] == pytest.approx(rounds[0].error)
    assert errors[-1] < run_adaboost(problem, 1, 2)[1][0].error  # that of one plain tree
    assert len(rounds[0].goals) == (5 if learner == "forest" else 1)


def test_logistic_regression_separates_an_oblique_boundary():
    X, _ = make_smooth_data(0, n_features=2)
    X = X[abs(X.sum(axis=1)) > 0.3]
    X_with_constant = np.column_stack([X * [1e200, 1e-200], np.full(len(X), 0.1)])
    fit, rounds = run_adaboost(
        Problem(X_with_constant, X.sum(axis=1) > 0, 2), weak_learner="logistic"
    )
    assert (len(rounds), fit.stop_reason) == (1, adaboost.STOP_AT_ZERO_ERROR)


def test_logistic_regression_is_refused_for_a_regression():
    with pytest.raises(InputError, match="cannot boost a regression"):
        run_adaboost(make_problem(0), weak_learner="logistic")


def test_boosting_stops_on_the_first_round_that_reaches_the_target_accuracy():
    problem = make_problem(2)
    fit, _ = run_adaboost(problem, 200, target_accuracy=0.9)
    errors = compute_error(
        Scorer(fit.model, problem.X).add_members(fit.model.members), problem.y, 2
    )
    assert errors[-1] <= 0.1 < errors[:-1].min()
    assert fit.stop_reason == "Training accuracy reached the target of 90%."


def test_r2_follows_druckers_formulas():
    # The stump predicts 1, 1, 1 and 10, 10, 10, 10; the absolute errors are 1, 0, 1 and 0.
    _, (first,) = run_adaboost(Problem(make_column(*range(7)), [0, 1, 2, 10, 10, 10, 10], 0), 1)
    assert first.losses == pytest.approx([1, 0, 1, 0, 0, 0, 0])
    assert (first.error, first.alpha) == pytest.approx((2 / 7, np.log(2.5)))
    assert first.new_weights == pytest.approx([0.25, 0.1, 0.25, 0.1, 0.1, 0.1, 0.1])


def test_r2_keeps_a_first_learner_whose_loss_reaches_one_half():
    fit, rounds = run_adaboost(Problem(make_column(1, 1, 2, 2), [0, 2, 10, 12], 0))
    assert (len(rounds), fit.stop_reason) == (1, adaboost.STOP_AT_HALF_LOSS)
    assert fit.model.predict(make_column(1, 2))[:, 0] == pytest.approx([1, 11])
