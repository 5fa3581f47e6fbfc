from dataclasses import replace
from weakref import WeakSet, ref

import numpy as np
import pytest

from boosting_lab.data.generated import generate_dataset
from boosting_lab.ensembles import METHODS
from boosting_lab.errors import InputError
from boosting_lab.runs import memory
from boosting_lab.runs import round_cache as round_cache_module
from boosting_lab.runs import run as run_module
from boosting_lab.runs.run import Run
from boosting_lab.settings import parse_settings


def create_run(data="moons", **overrides):
    settings = parse_settings({"data": data, "trees": 12, **overrides})
    return Run(settings, generate_dataset(data, 80, 0.4))


def compute_expected_error(predictions, y, classify):
    return np.mean(predictions.argmax(1) != y if classify else (predictions[:, 0] - y) ** 2)


@pytest.mark.parametrize("data", ["moons", "three", "wave"])
@pytest.mark.parametrize("method", METHODS)
def test_curves_equal_the_error_of_each_rounds_model(method, data):
    run = create_run(data, method=method)
    while not run.is_done:
        run.advance_fit(seconds=0)  # a round at a time, so that slices must join up
    for sample, rows in (("train", run.dataset.train), ("test", run.dataset.test)):
        expected = [
            compute_expected_error(
                run.get_model_at(t).predict(rows.X).round(10), rows.y, data != "wave"
            )
            for t in range(run.round_count + 1)
        ]
        assert run.scores.get_curve(sample) == pytest.approx(expected, abs=1e-8)


def test_out_of_bag_error_uses_only_trees_that_did_not_sample_the_row():
    run = create_run("wave", method="bagging", trees=4).finish_fit()
    X, y = run.dataset.train.X, run.dataset.train.y
    is_out_of_bag = np.array([run.round_cache.get_round(t).draws == 0 for t in range(1, 5)])
    predictions = np.array([member.learners[0].predict(X)[:, 0] for member in run.members])
    scored = is_out_of_bag.any(axis=0)
    means = (predictions * is_out_of_bag).sum(axis=0)[scored] / is_out_of_bag.sum(axis=0)[scored]
    assert run.scores.get_curve("oob")[4] == pytest.approx(np.mean((means - y[scored]) ** 2))


def test_a_single_trees_rounds_are_the_trees_of_each_depth():
    deep, shallow = (create_run(method="tree", depth=depth).finish_fit() for depth in (5, 2))
    assert deep.scores.get_curve("test")[:3].tolist() == shallow.scores.get_curve("test").tolist()


def test_test_rows_do_not_affect_early_stopping():
    original = create_run(stop=1, rate=1, trees=100).finish_fit()
    test = original.dataset.test
    flipped = Run(original.settings, replace(original.dataset, test=replace(test, y=1 - test.y)))
    assert flipped.finish_fit().best_round == original.best_round < original.round_count < 100
    assert original.best_round == 1 + original.scores.get_curve("validation", "loss")[1:].argmin()


def test_uncached_rounds_are_replayed(monkeypatch):
    cached = create_run(method="adaboost").finish_fit()
    monkeypatch.setattr(round_cache_module, "MAX_CACHED_CELLS", 0)
    replayed = create_run(method="adaboost").finish_fit()
    for t in (7, 9, 9, 2, 12):
        assert np.array_equal(
            replayed.round_cache.get_round(t).weights, cached.round_cache.get_round(t).weights
        )


def test_an_empty_data_set_has_no_rounds_and_a_stop_reason():
    run = create_run("blank").finish_fit()
    assert (run.round_count, run.best_round) == (0, 0)
    assert "no training points" in run.stop_reason


def test_only_one_run_at_a_time_may_be_large(monkeypatch):
    monkeypatch.setattr(memory, "_accounts", WeakSet())
    monkeypatch.setattr(memory, "MAX_SMALL_RUN_BYTES", 100)
    older, newer = create_run(), create_run()
    for run in (older, newer, older):
        run.advance_fit(seconds=0)
    with pytest.raises(InputError, match="more memory"):
        newer.finish_fit()
    del older, run
    assert newer.finish_fit().round_count == 12


def test_rounds_are_evicted_above_the_threshold_and_replayed(monkeypatch):
    reference = create_run(method="adaboost").finish_fit()
    table_bytes = run_module.TABLE_COPY_COUNT * reference.X.nbytes
    monkeypatch.setattr(
        run_module, "EVICTION_THRESHOLD_BYTES", table_bytes + reference.memory.used_bytes // 2
    )
    evicting = create_run(method="adaboost")
    first = ref(evicting.advance_fit(seconds=0).rounds[0])
    evicting.advance_fit(seconds=0)
    assert first() is not None
    while not evicting.is_done:
        evicting.advance_fit(seconds=0)
    assert first() is None
    for t in (1, 8, 12):
        assert np.array_equal(
            evicting.round_cache.get_round(t).weights, reference.round_cache.get_round(t).weights
        )


def test_running_median_outputs_count_towards_the_memory_limit():
    run = create_run("wave", method="adaboost").finish_fit()
    assert run.memory.used_bytes > run.round_count * len(run.X) * 8 > 0
