from weakref import WeakSet

import numpy as np
import pytest

from boosting_lab.data.generated import generate_dataset
from boosting_lab.ensembles import Fit, Problem, Recipe
from boosting_lab.errors import InputError
from boosting_lab.runs import memory
from boosting_lab.runs import session as session_module
from boosting_lab.runs.memory import MemoryAccount, check_fit_memory, estimate_model_bytes
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion


def measure_model_bytes(problem, recipe):
    account = MemoryAccount()
    account.add_members(Fit(problem, recipe).finish_rounds().members)
    return account.used_bytes


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(memory, "_accounts", WeakSet())
    monkeypatch.setattr(memory, "MAX_SMALL_RUN_BYTES", 50_000)
    monkeypatch.setattr(memory, "MAX_RUN_BYTES", 300_000)


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe("forest", 40, 20, max_features=1),
        Recipe("gradient", 80, 20, learning_rate=0.02),
        Recipe("adaboost", 60, 5, learning_rate=1),
    ],
    ids=lambda recipe: recipe.method,
)
def test_estimate_is_close_to_the_fitted_size(recipe):
    rows = generate_dataset("moons", 400, 1.0).train
    problem = Problem(rows.X, rows.y, 2)
    estimate = run_to_completion(estimate_model_bytes(problem, recipe))
    assert estimate == pytest.approx(measure_model_bytes(problem, recipe), rel=0.25)


def test_oversized_fit_is_refused_before_its_run_is_created(small_limits, monkeypatch):
    monkeypatch.setattr(session_module, "Run", None)
    settings = parse_settings({"method": "forest", "trees": 1000, "depth": 20})
    with pytest.raises(InputError, match="1,000 rounds at depth 20 would need"):
        run_to_completion(Session().start_run(settings))


def test_second_large_run_is_refused_while_the_first_is_still_small(small_limits):
    session, settings = Session(), {"method": "forest", "trees": 15, "depth": 20, "noise": 1}
    second = session.start_run(parse_settings({**settings, "seed": 1}))
    next(second)  # its pilot fit has begun
    first = run_to_completion(session.start_run(parse_settings(settings)))
    first.memory.is_reserved = True
    with pytest.raises(InputError, match="beside the other set-up"):
        run_to_completion(second)
    first.memory.is_reserved = False  # cancelled
    run_to_completion(session.start_run(parse_settings({**settings, "seed": 1})))


def test_large_ensemble_drops_its_leaf_costs_and_keeps_its_scores(monkeypatch):
    settings = parse_settings({"method": "bagging", "trees": 3})
    expected = run_to_completion(Session().start_run(settings)).finish_fit()
    monkeypatch.setattr("boosting_lab.runs.run.EVICTION_THRESHOLD_BYTES", 0)
    run = run_to_completion(Session().start_run(settings)).finish_fit()
    assert expected.members[0].learners[0].leaf_cost is not None
    assert run.members[0].learners[0].leaf_cost is None
    np.testing.assert_array_equal(run.totals, expected.totals)


def test_deep_trees_that_stay_small_are_not_refused(small_limits):
    settings = parse_settings({"data": "xor", "noise": 0, "method": "bagging", "depth": 20})
    assert run_to_completion(Session().start_run(settings)).finish_fit().round_count == 100


def test_category_sets_count_towards_the_limit():
    codes = np.arange(500.0)[:, None]
    problem = Problem(codes, np.sin(codes[:, 0]), 0, categorical=[True])
    split_count = 499
    assert measure_model_bytes(problem, Recipe("tree", max_depth=None)) > split_count * 500


def test_too_many_rows_times_classes_are_refused():
    problem = Problem(np.arange(50.0)[:, None], np.arange(50), 50)
    with pytest.raises(InputError, match="250,000 rows for 50 classes"):
        run_to_completion(check_fit_memory(problem, Recipe("gradient"), 250_000))
