"""scikit-learn's meta-estimators. test_oldest_sklearn.py runs these again on release 1.5."""

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import is_classifier, is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingRegressor, VotingClassifier
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.feature_selection import RFE
from sklearn.inspection import partial_dependence
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import boosting_lab as lab

X = np.random.default_rng(0).normal(size=(120, 3))
VALUES = X[:, 0] + 0.3 * X[:, 1]
LABELS = (VALUES > 0).astype(int)


@pytest.mark.parametrize(
    "name", [n for n in lab.__all__ if n.endswith(("Classifier", "Regressor"))]
)
def test_estimator_type_is_recognised(name):
    model = getattr(lab, name)()
    expected = name.endswith("Classifier")
    assert (is_classifier(model), is_regressor(model)) == (expected, not expected)


def test_cross_validation_stratifies_rows_sorted_by_class():
    y = np.repeat([0, 1, 2], 10)
    assert cross_val_score(lab.DecisionTreeClassifier(), y[:, None], y, cv=3).tolist() == [1, 1, 1]


def test_grid_search_tunes_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), lab.GradientBoostingClassifier(max_depth=1))
    grid = {"gradientboostingclassifier__n_estimators": [1, 40]}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=3).fit(X, LABELS)
    assert search.best_estimator_[-1].n_estimators_ == 40 and search.best_score_ > 0.9


def test_wrappers_accept_the_estimators():
    tree, forest = lab.DecisionTreeClassifier(), lab.RandomForestClassifier(10, random_state=0)
    voting = VotingClassifier([("tree", tree), ("forest", forest)], voting="soft")
    for model in (voting, CalibratedClassifierCV(forest, cv=2)):
        assert model.fit(X, LABELS).score(X, LABELS) > 0.9
    regressor = lab.DecisionTreeRegressor()
    assert StackingRegressor([("tree", regressor)], cv=2).fit(X, VALUES).score(X, VALUES) > 0.9
    with_missing_value = np.where(np.eye(120, 3), np.nan, X)
    selection = RFE(regressor, n_features_to_select=1).fit(with_missing_value, VALUES)
    assert selection.support_.tolist() == [True, False, False]
    (curve,) = partial_dependence(forest.fit(X, LABELS), X, [0], grid_resolution=2)["average"]
    assert curve[0] < 0.3 < 0.7 < curve[1]


def test_metadata_routing_passes_requested_weights():
    weights, folds = np.exp(X[:, 2]), KFold(2)
    model = lab.DecisionTreeRegressor(max_depth=2)
    expected = [
        model.fit(X[train], VALUES[train], weights[train]).score(
            X[test], VALUES[test], weights[test]
        )
        for train, test in folds.split(X)
    ]
    with config_context(enable_metadata_routing=True):
        with pytest.raises(UnsetMetadataPassedError):
            cross_validate(model, X, VALUES, cv=folds, params={"sample_weight": weights})
        model.set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        results = cross_validate(model, X, VALUES, cv=folds, params={"sample_weight": weights})
        pipeline = make_pipeline(StandardScaler(), model).fit(X, VALUES)
        assert pipeline.score(X, VALUES) > 0.7
    assert results["test_score"].tolist() == expected
