"""The exponential, quantile and Poisson losses against scikit-learn, round by round."""

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.metrics import mean_pinball_loss, r2_score

import boosting_lab as lab
from boosting_lab.ensembles import LOSSES, Recipe, compute_r2_score
from boosting_lab.errors import InputError

GENERATOR = np.random.default_rng(0)
X = GENERATOR.integers(0, 200, (500, 3)) / 64  # exact in float32, and fewer than 255 bins
VALUES = np.sin(2 * X[:, 0]) + X[:, 1] + GENERATOR.normal(0, 0.5, 500)
LABELS = (VALUES > 1.5).astype(int)
COUNTS = GENERATOR.poisson(np.exp(X[:, 0] - 0.3 * X[:, 2])).astype(float)
WEIGHTS = GENERATOR.random(500) + 0.1


def fit_both(name, y, weights, **parameters):
    return [
        getattr(library, name)(n_estimators=25, random_state=0, **parameters).fit(X, y, weights)
        for library in (lab, ensemble)
    ]


def assert_same_stages(models, method, tolerance=1e-9):
    stages = [list(getattr(model, method)(X)) for model in models]
    np.testing.assert_allclose(*stages, atol=tolerance, rtol=tolerance)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
def test_exponential_loss_matches(weights):
    models = fit_both(
        "GradientBoostingClassifier", LABELS, weights, loss="exponential", min_samples_leaf=5
    )
    assert_same_stages(models, "staged_predict_proba")
    np.testing.assert_allclose(*(model.decision_function(X) for model in models), atol=1e-9)


@pytest.mark.parametrize("loss", ["quantile", "huber"])
@pytest.mark.parametrize("alpha", [0.13, 0.9])
def test_weighted_quantile_and_huber_losses_match(loss, alpha):
    models = fit_both(
        "GradientBoostingRegressor", VALUES, WEIGHTS, loss=loss, alpha=alpha, max_depth=1
    )
    assert_same_stages(models, "staged_predict")


def test_unweighted_quantile_loss_matches():
    models = fit_both("GradientBoostingRegressor", VALUES, None, loss="quantile", max_depth=1)
    first_stages = [next(model.staged_predict(X)) for model in models]
    np.testing.assert_allclose(*first_stages, atol=1e-9)
    # Residuals take two values, so later splits tie, and the libraries break ties differently.
    losses = [mean_pinball_loss(VALUES, model.predict(X), alpha=0.9) for model in models]
    assert losses[0] == pytest.approx(losses[1], rel=0.01)


def test_quantile_loss_stops_early_on_its_own_loss():
    model = lab.GradientBoostingRegressor(loss="quantile", n_iter_no_change=5, random_state=0)
    assert model.fit(X, VALUES).n_estimators_ > 10
    assert np.mean(model.predict(X) >= VALUES) == pytest.approx(0.9, abs=0.04)


def test_poisson_loss_matches_histogram_boosting():
    shared = {"loss": "poisson", "max_depth": 3, "min_samples_leaf": 5}
    actual = lab.GradientBoostingRegressor(25, second_order=True, reg_lambda=0, **shared)
    expected = ensemble.HistGradientBoostingRegressor(max_iter=25, **shared)
    # scikit-learn keeps its gradients in float32.
    assert_same_stages([m.fit(X, COUNTS) for m in (actual, expected)], "staged_predict", 1e-5)


@pytest.mark.parametrize("name", LOSSES)
def test_derivatives_match_finite_differences(name):
    loss_class = LOSSES[name]
    y, n_classes = (LABELS, 2) if loss_class.for_classification else (COUNTS, 0)
    loss = loss_class(y, WEIGHTS, n_classes, Recipe())
    score, step = np.random.default_rng(1).normal(size=(500, 1)), 1e-6
    residuals, hessians = loss.compute_derivatives(score)
    slopes = loss.compute_row_losses(score + step) - loss.compute_row_losses(score - step)
    np.testing.assert_allclose(-residuals[:, 0], slopes / (2 * step), atol=1e-5)
    if hessians is not None:
        shifted_residuals, _ = loss.compute_derivatives(score + step)
        np.testing.assert_allclose(hessians, (residuals - shifted_residuals) / step, atol=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("parameters", [{}, {"newton": False}, {"subsample": 0.3}], ids=str)
def test_exponential_scores_stay_finite_at_a_high_learning_rate(parameters):
    parameters = {"learning_rate": 3, "max_depth": 6, "random_state": 0, **parameters}
    regressor = lab.GradientBoostingRegressor(30, loss="poisson", **parameters)
    classifier = lab.GradientBoostingClassifier(30, loss="exponential", **parameters)
    assert np.isfinite(regressor.fit(X, 1000 * COUNTS).predict(X)).all()
    assert np.isfinite(classifier.fit(X, LABELS).decision_function(X)).all()


def test_unsuitable_targets_are_refused():
    with pytest.raises(InputError, match="Poisson loss needs targets of at least 0"):
        lab.GradientBoostingRegressor(loss="poisson").fit(X, VALUES - 1)
    with pytest.raises(InputError, match="needs 2 classes; got 3"):
        lab.GradientBoostingClassifier(loss="exponential").fit(X, np.arange(500) % 3)


@pytest.mark.parametrize(
    ("y", "predictions"), [([1, 2, 4], [1, 3, 3]), ([2, 2], [2, 2]), ([2, 2], [2, 3])]
)
def test_r2_score_matches_on_constant_targets_too(y, predictions):
    actual = compute_r2_score(np.array(predictions, float)[:, None], np.array(y, float))
    assert actual == pytest.approx(r2_score(y, predictions))
