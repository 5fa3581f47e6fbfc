"""The handlers for curves, scores and decision thresholds."""

from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.ensembles.metrics import select_default_metric
from boosting_lab.errors import InputError
from boosting_lab.rpc.handlers import curves, evaluate, threshold
from boosting_lab.rpc.handlers.run import StreamRunRequest, stream_run
from boosting_lab.runs.scores import select_metric
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion

SMALL = {"trees": 4, "depth": 2, "points": 60, "noise": 0.8}


def get_last_response(responses):
    return [response for response in responses if response is not None][-1]


@pytest.mark.parametrize(
    ("settings", "metric", "samples"),
    [
        ({"method": "forest"}, "auc", {"train", "test", "oob"}),
        ({"method": "tree", "data": "three"}, "f1", {"train", "test"}),
        ({"data": "wave", "stop": 1}, "r2", {"train", "test", "validation"}),
        ({"data": "wave", "method": "adaboost"}, "mae", {"train", "test"}),
    ],
)
def test_streamed_rescored_and_reported_metrics_agree(settings, metric, samples):
    settings, session = {**SMALL, **settings}, Session()
    list(stream_run(session, StreamRunRequest(settings, metric)))
    streamed = run_to_completion(session.load_run(settings)).scores.get_curves()[metric]
    rescored = get_last_response(
        curves.compute_curves(Session(), curves.CurvesRequest(settings, metric))
    )
    assert set(streamed) == set(rescored.curves) == samples
    for sample in samples:
        assert rescored.curves[sample] == pytest.approx(streamed[sample], nan_ok=True)
    best = np.min if metric == "mae" else np.max
    assert streamed["test"][rescored.best_test_round] == pytest.approx(best(streamed["test"][1:]))
    report = evaluate.compute_scores(session, evaluate.EvaluationRequest(settings, 2))
    score = get_last_response(report).scores[metric]
    assert score.low < score.value == pytest.approx(streamed["test"][2])
    assert score.value < score.high


def test_a_default_run_scores_only_the_error_and_the_loss():
    *_, snapshot = stream_run(Session(), StreamRunRequest(SMALL))
    assert list(snapshot.batch.curves) == ["error", "loss"]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([10, 4], ("error_rate", 1)),
        ([3, 9], ("balanced_accuracy", 0)),
        ([9, 0, 2], ("balanced_accuracy", 2)),
        ([0, 0], ("error_rate", 1)),
    ],
)
def test_the_default_metric_shows_a_rare_class(counts, expected):
    y = np.repeat(np.arange(len(counts)), counts)
    assert select_default_metric(y, len(counts)) == expected


@pytest.mark.parametrize(("version", "expected"), [(1, "error"), (2, "balanced_accuracy")])
def test_only_a_current_link_opens_an_imbalanced_table_on_another_metric(version, expected):
    settings = parse_settings({"v": version, "data": "cancer"})
    dataset = run_to_completion(Session().load_dataset(settings))
    train = replace(dataset.train, y=(np.arange(len(dataset.train)) % 10 == 0).astype(np.intp))
    assert select_metric(settings["metric"], replace(dataset, train=train))[0] == expected


@pytest.mark.parametrize("positive", [1, 2])
def test_a_threshold_of_a_half_gives_the_confusion_matrix_despite_ties(positive):
    settings, session = {**SMALL, "method": "bagging", "depth": 12}, Session()
    scores = evaluate.compute_scores(session, evaluate.EvaluationRequest(settings, 2))
    confusion, k = get_last_response(scores).details.confusion, positive - 1
    request = threshold.ThresholdRequest({**settings, "positive": positive, "fncost": 3}, 2)
    report = get_last_response(threshold.sweep_thresholds(session, request))
    sweep = report.sweep
    predicted_counts = sweep.true_positives + sweep.false_positives
    assert predicted_counts[499] > predicted_counts[501]  # two trees can tie
    assert sweep.true_positives[500] == confusion[k, k]
    assert sweep.cost[500] == confusion[1 - k, k] + 3 * confusion[k, 1 - k]
    assert report.bayes_threshold == 0.25


def test_the_tuned_threshold_follows_the_costs_and_ignores_the_test_rows():
    def tune(fn_cost, has_test_rows=True):
        session, settings = Session(), {**SMALL, "fncost": fn_cost}
        run = run_to_completion(session.load_run(settings))
        if not has_test_rows:
            run.dataset = replace(run.dataset, test=None)
        request = threshold.ThresholdRequest(settings, 4)
        return get_last_response(threshold.tune_threshold(session, request)).threshold

    assert tune(20) == tune(20, has_test_rows=False) < tune(0.1)


def test_without_test_rows_the_training_rows_are_scored_without_intervals():
    settings, session = {"data": "penguins", "holdout": "none", "trees": 2}, Session()
    request = evaluate.EvaluationRequest(settings, 2)
    report = get_last_response(evaluate.compute_scores(session, request))
    assert (report.sample, report.row_count) == ("train", 344)
    assert all(score.low is None for score in report.scores.values())
    assert get_last_response(evaluate.compute_importance(session, request)).row_count == 344


@pytest.mark.parametrize(
    ("settings", "message"), [({"data": "blank"}, "no training points"), ({"data": "wave"}, "task")]
)
def test_a_threshold_needs_a_fitted_classifier(settings, message):
    with pytest.raises(InputError, match=message):
        list(threshold.sweep_thresholds(Session(), threshold.ThresholdRequest(settings, 0)))
