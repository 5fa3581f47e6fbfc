import numpy as np
import pytest
from sklearn import inspection, metrics

from boosting_lab import GradientBoostingClassifier
from boosting_lab.inspection.evaluation import compute_roc_curve
from boosting_lab.inspection.permutation import compute_permutation_importances

X = np.random.default_rng(0).normal(size=(400, 3))
y = (X[:, 0] + 0.5 * X[:, 1] ** 2 > 0.5).astype(np.intp)


@pytest.fixture(scope="module")
def fitted():
    return GradientBoostingClassifier(n_estimators=20).fit(X, y)


def test_the_roc_curve_is_scikit_learns():
    scores = X[:, 0].round(1)
    across, up, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    roc = compute_roc_curve(scores, y == 1)
    np.testing.assert_allclose([roc.false_positive_rate, roc.true_positive_rate], [across, up])
    assert roc.area == pytest.approx(metrics.roc_auc_score(y, scores))


def test_permutation_importance_is_scikit_learns_within_sampling_error(fitted):
    theirs = inspection.permutation_importance(fitted, X, y, n_repeats=30, random_state=0)
    ours = np.mean(list(compute_permutation_importances(fitted.model_, X, y, repeats=30)), axis=1)
    np.testing.assert_allclose(ours, theirs.importances_mean, atol=0.015)
