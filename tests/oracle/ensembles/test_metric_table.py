"""Every metric equals the scikit-learn scorer that it names."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from boosting_lab.ensembles.metrics import METRICS


class IdentityClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, n_classes):
        self.classes_ = np.arange(n_classes)

    def predict_proba(self, X):
        return X

    def predict(self, X):
        return X.argmax(axis=1)


class IdentityRegressor(RegressorMixin, BaseEstimator):
    def predict(self, X):
        return X[:, 0]


CASES = [
    (name, n_classes)
    for name, metric in METRICS.items()
    for n_classes in ((2, 4) if metric.for_classification else (0,))
]


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("name", "n_classes"), CASES)
def test_staged_metric_equals_its_scorer(name, n_classes, is_weighted):
    rng, metric = np.random.default_rng(0), METRICS[name]
    if n_classes:
        votes = rng.integers(1, 5, (2, 60, n_classes))  # few distinct values, so scores tie
        staged, y = votes / votes.sum(axis=-1, keepdims=True), rng.integers(n_classes, size=60)
    else:
        staged, y = rng.normal(size=(2, 60, 1)), rng.normal(size=60)
    weights = rng.integers(0, 4, (2, 60)) / 3 if is_weighted else None
    estimator = IdentityClassifier(n_classes) if n_classes else IdentityRegressor()
    scorer = metrics.get_scorer(metric.get_scoring(n_classes))
    expected = [
        scorer(estimator, staged[stage], y, sample_weight=weights[stage] if is_weighted else None)
        for stage in range(2)
    ]
    assert metric.to_sklearn_score(metric.compute_score(staged, y, weights)) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("name", ["precision", "recall", "f1"])
def test_positive_class_and_absent_classes_follow_sklearn(name):
    score, y = getattr(metrics, f"{name}_score"), np.array([0, 0, 0, 1, 1])
    predicted = np.array([0, 1, 1, 1, 0])
    actual = METRICS[name].with_positive_class(0).compute_score(np.eye(2)[predicted], y)
    assert actual == pytest.approx(score(y, predicted, pos_label=0))
    predicted = np.array([0, 0, 2, 2, 0])  # 1 is never predicted, 2 never occurs, 3 is neither
    actual = METRICS[name].compute_score(np.eye(4)[predicted], y)
    assert actual == pytest.approx(score(y, predicted, average="macro", zero_division=0))
