"""Intervals, thresholds and calibration, against scikit-learn, SciPy and simulation."""

import numpy as np
import pytest
from scipy.special import expit, logit, softmax
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix, f1_score

from boosting_lab import DecisionTreeRegressor, RandomForestClassifier
from boosting_lab.errors import InputError
from boosting_lab.inspection import compute_calibration_curve, compute_scores, sweep_thresholds
from boosting_lab.inspection.intervals import score_predictions
from boosting_lab.utils.scheduling import run_to_completion


@pytest.fixture(scope="module")
def fitted():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 2))
    y = np.where(X[:, 0] + rng.normal(size=400) > 0.8, "rare", "usual")
    model = RandomForestClassifier(n_estimators=5, max_depth=3, random_state=0)
    return model.fit(X[:200], y[:200]), X[200:], y[200:]


def test_scores_have_wilson_and_delong_intervals(fitted):
    model, X, y = fitted
    scores, predicted = compute_scores(model, X, y, pos_label="rare"), model.predict(X)
    assert scores["f1"].value == pytest.approx(f1_score(y, predicted, pos_label="rare"))
    found = predicted[y == "rare"] == "rare"
    wilson = binomtest(int(found.sum()), len(found)).proportion_ci(method="wilson")
    assert scores["recall"].interval == pytest.approx(tuple(wilson))

    probability = model.predict_proba(X)[:, 0]
    wins = (1 + np.sign(probability[y == "rare", None] - probability[y != "rare"])) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    radius = 1.959964 * np.sqrt(variance) / (wins.mean() * (1 - wins.mean()))
    expected = expit(logit(wins.mean()) + np.array([-radius, radius]))
    assert scores["auc"].interval == pytest.approx(expected)


def test_the_sweep_and_calibration_match_sklearn(fitted):
    model, X, y = fitted
    probability, actual = model.predict_proba(X)[:, 1], y == "usual"
    sweep = sweep_thresholds(model, X, y, fp_cost=4)
    for index in (333, 777):
        _, fp, fn, tp = confusion_matrix(actual, probability > index / 1000).ravel()
        assert (sweep.true_positives[index], sweep.cost[index]) == (tp, 4 * fp + fn)
    calibration = compute_calibration_curve(model, X, y)
    shares, means = calibration_curve(actual, probability, n_bins=10)
    assert calibration.positive_share == pytest.approx(shares)
    assert calibration.mean_probability == pytest.approx(means)


def test_bad_input_names_the_cause(fitted):
    model, X, y = fitted
    regressor = DecisionTreeRegressor(max_depth=1).fit(X, X[:, 0])
    for message, call in {
        "pos_label must be one of": lambda: compute_scores(model, X, y, pos_label=1),
        "one value for each": lambda: compute_scores(model, X, y[1:]),
        "none of the estimator's classes": lambda: compute_scores(model, X, y == "rare"),
        "must be positive": lambda: sweep_thresholds(model, X, y, fn_cost=0),
        "must be a classifier": lambda: sweep_thresholds(regressor, X, X[:, 0]),
    }.items():
        with pytest.raises(InputError, match=message):
            call()


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_intervals_cover_the_population_score_about_95_times_in_100(n_classes):
    rng = np.random.default_rng(1)

    def score_sample(row_count):
        if n_classes:
            predictions = softmax(rng.normal(np.arange(n_classes), 1.5, (row_count, n_classes)), 1)
            y = (rng.random((row_count, 1)) > predictions.cumsum(axis=1)).sum(axis=1)
        else:
            predictions = rng.normal(size=(row_count, 1))
            y = rng.normal(predictions[:, 0])
        return run_to_completion(score_predictions(predictions, y, n_classes))

    population, samples = score_sample(30_000), [score_sample(120) for _ in range(100)]
    for key, truth in population.items():
        intervals = np.array([sample[key].interval for sample in samples])
        assert ((intervals[:, 0] <= truth.value) & (truth.value <= intervals[:, 1])).sum() >= 88, (
            key
        )
        spread = np.std([sample[key].value for sample in samples])
        assert np.diff(intervals).mean() == pytest.approx(2 * 1.96 * spread, rel=0.25), key
