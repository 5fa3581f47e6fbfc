"""With real worker processes, `n_jobs` changes no bit of a result."""

import os

import joblib
import numpy as np
import pytest

import boosting_lab as lab
from boosting_lab.ensembles import training
from boosting_lab.errors import InputError
from boosting_lab.inspection import compute_shap_values
from boosting_lab.model_selection import (
    compute_leaderboard,
    cross_validate,
    leaderboard,
    search_grid,
)
from boosting_lab.utils import parallel, tasks

generator = np.random.default_rng(0)
X = generator.normal(size=(200, 4))
y = X[:, 0] * X[:, 1] + generator.normal(size=200)
X[::7, 2] = np.nan


@pytest.fixture(autouse=True)
def pools(monkeypatch):
    """Makes any work worth a pool, and lists the pools that are used."""
    monkeypatch.setattr(parallel, "MIN_TASKS_SECONDS", 0)
    monkeypatch.setattr(parallel, "MIN_STARTUP_SECONDS", 0)
    monkeypatch.setattr(training, "MAX_BATCH_CELLS", 2500)
    created, create_pool = [], joblib.Parallel

    def record_pool(*args, **kwargs):
        created.append(create_pool(*args, **kwargs))
        return created[-1]

    monkeypatch.setattr(joblib, "Parallel", record_pool)
    return created


@pytest.mark.parametrize(
    "estimator_class", [lab.BaggingRegressor, lab.RandomForestRegressor, lab.ExtraTreesRegressor]
)
def test_forest_and_its_warm_start_are_identical(estimator_class, pools):
    options = {"bootstrap": True, "oob_score": True, "random_state": 1}
    expected = estimator_class(14, **options).fit(X, y)
    assert not pools
    model = estimator_class(7, n_jobs=2, warm_start=True, **options).fit(X, y)
    model.set_params(n_estimators=14).fit(X, y)
    assert len(pools) == 2
    np.testing.assert_array_equal(model.predict(X), expected.predict(X))
    np.testing.assert_array_equal(model.oob_prediction_, expected.oob_prediction_)


@pytest.mark.parametrize("scoring", [None, lambda model, X, y: model.predict(X).sum()])
def test_search_is_identical_under_the_global_seed(scoring, pools):
    grid, results = {"max_depth": [1, 2, 3], "n_estimators": [2, 4]}, []
    for n_jobs in (None, 2):
        np.random.seed(0)
        results.append(search_grid(lab.BaggingRegressor(), grid, X, y, 2, scoring, n_jobs=n_jobs))
    assert pools
    np.testing.assert_equal(results[1].cv_results_, results[0].cv_results_)
    assert results[1].best_estimator_.get_params() == results[0].best_estimator_.get_params()
    np.testing.assert_array_equal(*(result.best_estimator_.predict(X) for result in results))


@pytest.mark.parametrize("row_count", [31, 200])
@pytest.mark.parametrize("estimator_class", [lab.RandomForestRegressor, lab.AdaBoostRegressor])
def test_shap_values_are_identical(estimator_class, row_count, pools):
    model = estimator_class(n_estimators=5, random_state=0).fit(X, y)
    expected = compute_shap_values(model, X[:row_count])
    np.testing.assert_equal(compute_shap_values(model, X[:row_count], n_jobs=2), expected)
    assert len(pools) == 1


def test_leaderboard_is_identical(monkeypatch, pools):
    monkeypatch.setattr(tasks, "MIN_MEASURED_SECONDS", 0)
    monkeypatch.setattr(leaderboard, "AVERAGING_ROUND_COUNT", 3)
    monkeypatch.setattr(leaderboard, "BOOSTING_ROUND_COUNTS", (2, 4))
    expected, actual = (
        [(row.name, row.test_scores.tolist()) for row in rows]
        for rows in (compute_leaderboard(X, y, "regression", 2, n_jobs=n) for n in (None, 2))
    )
    assert len(pools) == 1
    assert actual == expected


def test_parallel_config_sets_the_default_and_tasks_run_in_other_processes():
    with joblib.parallel_config(n_jobs=2):
        scores = cross_validate(lab.DecisionTreeRegressor(), X, y, 2, lambda *_: os.getpid())
    assert os.getpid() not in scores["test_score"]


def test_task_of_another_pool_starts_no_workers():
    assert list(parallel.map_tasks(parallel.count_workers, [(2, 100.0)] * 2, 2)) == [1, 1]


def test_error_in_a_worker_keeps_its_type_and_message():
    labels = np.arange(len(X)) % 3
    with pytest.raises(InputError, match="requires two classes"):
        cross_validate(lab.DecisionTreeClassifier(), X, labels, 2, "f1", n_jobs=2)
