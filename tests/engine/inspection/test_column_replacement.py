import numpy as np
import pytest

from boosting_lab.ensembles import LOSSES, METHODS, Fit, Problem, Recipe, compute_error
from boosting_lab.inspection.column_replacement import ColumnReplacementPredictor
from boosting_lab.inspection.dependence import build_dependence_grid, predict_on_grid
from boosting_lab.inspection.permutation import compute_permutation_importances
from boosting_lab.model_selection.max_features_sweep import list_feature_counts, sweep_max_features


def make_problem(n_classes):
    """A number with missing values, a category, another number, and a constant."""
    X = np.random.default_rng(0).random((120, 4))
    X[:, 1], X[:, 3] = np.floor(X[:, 1] * 4), 7
    y = X[:, 0] + X[:, 1] % 2 + X[:, 2]
    X[::9, 0] = np.nan
    return Problem(X, y * n_classes // 3 if n_classes else y, n_classes, None, [0, 1, 0, 0])


@pytest.mark.parametrize(
    ("method", "loss", "n_classes"),
    [(method, "squared", n_classes) for method in METHODS for n_classes in (0, 2, 3)]
    + [("gradient", name, 2 * loss.for_classification) for name, loss in LOSSES.items()],
)
def test_traversing_only_the_changed_paths_equals_a_full_prediction(method, loss, n_classes):
    data = make_problem(n_classes)
    model = Fit(data, Recipe(method, loss=loss, n_rounds=6, max_features=2)).finish_rounds()
    predictor = ColumnReplacementPredictor(model, data.X)
    for feature in range(4):
        changed = data.X.copy()
        changed[:, feature] = data.X[::-1, feature]
        trials = np.array([changed[:, feature], data.X[:, feature]])
        expected = [model.predict(changed), model.predict(data.X)]
        np.testing.assert_allclose(predictor.predict(feature, trials), expected, atol=1e-12)
        grid, expected = data.X[:12, feature], []  # in no order, and with missing values
        for value in grid:
            changed[:, feature] = value
            expected.append(model.predict(changed))
        actual = list(ColumnReplacementPredictor.predict_grid(model, data.X, feature, grid))
        np.testing.assert_allclose(actual, expected, atol=1e-12)


def test_partial_dependence_averages_over_the_other_features():
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1], [1, 1]])
    model = Fit(Problem(X, 10 * X[:, 0] * X[:, 1], 0), Recipe("tree")).finish_rounds()
    means = np.mean(list(predict_on_grid(model, X, [0], [np.array([0.0, 1.0])])), axis=1)
    np.testing.assert_allclose(means, [[0], [6]], atol=1e-12)


def test_the_grid_reaches_into_a_long_tail_and_keeps_the_most_frequent_categories():
    assert build_dependence_grid(np.append(np.zeros(10_000), np.arange(50.0)), False).max() > 45
    assert build_dependence_grid(np.array([3, 0, 3, np.nan, 1, 1]), True, size=2).tolist() == [1, 3]


def test_permutation_raises_the_error_only_for_a_feature_that_the_model_uses():
    data = make_problem(2)
    model = Fit(data, Recipe(n_rounds=20)).finish_rounds()
    increases = np.array(list(compute_permutation_importances(model, data.X, data.y)))
    assert increases.shape == (4, 5)
    assert increases[1].min() > 0.1
    assert not increases[3].any()


def test_the_counts_run_from_one_feature_through_the_square_root_to_all():
    assert list_feature_counts(64) == [1, 2, 4, 8, 16, 32, 64]
    assert list_feature_counts(1) == [1]


def test_a_sweep_reports_the_forests_that_a_fit_would_give():
    data, recipe = make_problem(0), Recipe("forest", n_rounds=8, max_features=2)
    steps = list(sweep_max_features(data, recipe, [1, 2], data.X[:30], data.y[:30]))
    assert [step and step.max_features for step in steps] == [None] * 7 + [1] + [None] * 7 + [2]

    rounds = list(fit := Fit(data, recipe))
    predictions = np.array([latest.member.learners[0].predict(data.X)[:, 0] for latest in rounds])
    is_out_of_bag = np.array([latest.draws == 0 for latest in rounds])
    rows = is_out_of_bag.any(axis=0)
    residuals = (predictions * is_out_of_bag).sum(axis=0)[rows] / is_out_of_bag.sum(axis=0)[
        rows
    ] - data.y[rows]
    assert steps[-1].oob_error == pytest.approx((residuals**2).mean())
    assert steps[-1].test_error == pytest.approx(
        compute_error(fit.model.predict(data.X[:30]), data.y[:30], 0)
    )
