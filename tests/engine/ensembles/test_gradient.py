import numpy as np
import pytest

from boosting_lab.ensembles import Fit, Problem, Recipe, Scorer, compute_loss
from tests.engine.trees.samples import make_column, make_mixed_problem, make_smooth_data


def compute_training_losses(problem, recipe):
    model = Fit(problem, recipe).finish_rounds()
    staged = Scorer(model, problem.X).add_members(model.members)
    return compute_loss(
        np.concatenate([[model.predict(problem.X, 0)], staged]), problem.y, problem.n_classes
    )


@pytest.mark.parametrize(
    ("parameters", "steps"),
    [
        ({}, [-4 / 3, 4 / 3]),
        ({"newton": False}, [-1 / 4, 1 / 4]),
        ({"second_order": True}, [-0.5 / (3 / 8 + 1), 0.5 / (3 / 8 + 1)]),
    ],
)
def test_the_first_leaves_match_those_worked_by_hand(parameters, steps):
    problem = Problem(make_column(1, 1, 2, 2), [0, 0, 0, 1], 2)
    (first,) = Fit(problem, Recipe("gradient", 1, 1, **parameters))
    assert first.score == pytest.approx(np.log(1 / 3))
    assert first.residuals[:, 0] == pytest.approx([-0.25, -0.25, -0.25, 0.75])
    assert first.hessians == pytest.approx(3 / 16)
    assert first.member.learners[0].value[1:, 0] == pytest.approx(steps)
    assert (first.new_score - first.score)[::2, 0] == pytest.approx(np.multiply(steps, 0.1))


def test_a_newton_step_is_halved_only_if_it_overshoots():
    problem = Problem(make_column(*[0] * 18, 1, 1), [0] * 19 + [1], 2)
    recipe = Recipe("gradient", 30, learning_rate=1)
    model = Fit(problem, recipe).finish_rounds()
    assert model.predict(make_column(1))[0, 1] == pytest.approx(0.5)
    assert (np.diff(compute_training_losses(problem, recipe)) <= 1e-12).all()
    full_step, overshooting_step = -1 / 0.95, 0.9 / (2 * 0.05 * 0.95)
    assert model.members[0].learners[0].value[1:, 0] == pytest.approx(
        [full_step, overshooting_step / 2]
    )


@pytest.mark.parametrize("n_classes", [0, 2, 3, 6])
@pytest.mark.parametrize("rate", [0.5, 1, 5])
@pytest.mark.parametrize("parameters", [{}, {"second_order": True, "reg_lambda": 0}], ids=str)
def test_the_training_loss_never_rises(n_classes, rate, parameters):
    problem = make_mixed_problem(n_classes, n_rows=60)
    losses = compute_training_losses(
        problem, Recipe("gradient", 15, 2, learning_rate=rate, **parameters)
    )
    assert (np.diff(losses) <= 1e-10).all() and losses[-1] < losses[0] / 2


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "parameters", [{"max_bins": 8}, {"second_order": True, "gamma": 1}], ids=str
)
def test_the_scores_of_a_round_are_the_models_for_rows_in_and_out_of_the_bag(n_classes, parameters):
    problem = make_mixed_problem(n_classes)
    fit = Fit(problem, Recipe("gradient", 4, subsample=0.3, **parameters))
    for latest in fit:
        assert latest.in_bag.sum() == latest.member.learners[0].count[0] == 60
        np.testing.assert_allclose(latest.new_score, fit.model.compute_score(problem.X), atol=1e-12)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_subsampled_newton_steps_do_not_diverge(n_classes):
    X, y = make_smooth_data(n_classes, n_features=2)
    recipe = Recipe("gradient", 100, learning_rate=1, subsample=0.3)
    score_changes = [
        abs(latest.new_score - latest.score).max()
        for latest in Fit(Problem(X, y, n_classes), recipe)
    ]
    assert 50 < max(score_changes) <= 100


@pytest.mark.parametrize("loss_name", ["absolute", "huber"])
def test_a_robust_loss_is_insensitive_to_outliers(loss_name):
    X, clean_y = make_smooth_data(0)
    y = clean_y + 200 * (np.arange(200) % 25 == 0)
    median_errors = {
        name: np.median(
            abs(
                Fit(Problem(X, y, 0), Recipe("gradient", 40, loss=name))
                .finish_rounds()
                .predict(X)[:, 0]
                - clean_y
            )
        )
        for name in ("squared", loss_name)
    }
    assert median_errors[loss_name] < median_errors["squared"] / 4


def test_gamma_prunes_a_low_gain_split_unless_a_descendant_reaches_gamma():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])

    def count_nodes(gamma):
        recipe = Recipe("gradient", 1, 2, second_order=True, reg_lambda=0, gamma=gamma)
        return next(Fit(Problem(X, [0, 10, 11, 0], 0), recipe)).member.learners[0].n_nodes

    # The root gains 0.25, and its children 50 and 60.5.
    assert [count_nodes(gamma) for gamma in (0, 1, 55, 61)] == [7, 7, 5, 1]
