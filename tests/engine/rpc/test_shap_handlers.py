"""The SHAP and Similar rows panels' handlers."""

import numpy as np
import pytest

from boosting_lab.data.dataset import Feature
from boosting_lab.inspection.shap import derivation
from boosting_lab.inspection.shap.summary import summarize_features
from boosting_lab.rpc.handlers.proximity import ProximityRequest, find_similar_rows
from boosting_lab.rpc.handlers.shap import (
    ShapRequest,
    ShapRowRequest,
    explain_picked_row,
    summarize_rows,
)
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

SESSION = Session()


def call_handler(handler, request):
    return [response for response in handler(SESSION, request) if response is not None][-1]


def explain_row(settings, point="", round=4, class_number=0, feature_number=0):
    request = ShapRowRequest({"trees": 4, **settings}, round, class_number, point, feature_number)
    return call_handler(explain_picked_row, request)


@pytest.mark.parametrize("max_listed_features", [0, 10])
@pytest.mark.parametrize(
    "settings",
    [
        {"data": "penguins", "method": "gradient"},
        {"data": "penguins", "method": "forest", "depth": 4},
        {"data": "diabetes", "method": "adaboost", "depth": 2},
    ],
    ids=str,
)
def test_derivation_leads_from_the_base_value_to_the_waterfall_value(
    settings, max_listed_features, monkeypatch
):
    monkeypatch.setattr(derivation, "MAX_LISTED_FEATURES", max_listed_features)
    report = explain_row(settings, feature_number=3)
    waterfall, terms = report.waterfall, report.derivation.terms
    assert (terms[0].features is None) == (max_listed_features == 0)
    assert waterfall.values[2] != 0
    assert report.derivation.total == pytest.approx(waterfall.values[2], abs=1e-10)
    assert terms[0].output_without == pytest.approx(waterfall.base_value)
    assert terms[-1].output_with == pytest.approx(waterfall.output)
    assert sum(1 / term.weight_denominator for term in terms) == pytest.approx(1)


@pytest.mark.parametrize("method", ["forest", "gradient", "adaboost"])
def test_round_zero_is_the_base_value(method):
    report = explain_row({"method": method, "points": 40}, "spot_0_1", round=0)
    assert report.waterfall.values.tolist() == [0, 0]
    assert report.waterfall.base_value == report.waterfall.output
    assert report.derivation.terms[0].output_with == report.waterfall.output


def test_logistic_learners_give_the_cause():
    report = explain_row({"method": "adaboost", "learner": "logistic", "points": 40})
    assert "not trees" in report.empty_message


def test_summary_has_the_values_of_each_waterfall():
    settings = {"data": "three", "trees": 4, "points": 60}
    summary = call_handler(summarize_rows, ShapRequest(settings, 4, 2))
    assert sorted(summary.ids) == list(range(60))
    waterfall = explain_row(settings, f"train_{summary.ids[40]}", class_number=2).waterfall
    assert summary.unit == waterfall.unit
    for feature in summary.features:
        assert feature.shap_values[40] == pytest.approx(waterfall.values[feature.index], rel=1e-6)


def test_summary_orders_categories_by_effect_and_finds_the_interacting_feature():
    X = np.random.default_rng(0).normal(size=(200, 4))
    X[:, 3] = np.arange(200) % 2
    values = np.column_stack([9 * X[:, 0] * X[:, 2], 3 * X[:, 1], X[:, 2], -0.1 * X[:, 3]])
    features = (*map(Feature, "abc"), Feature("d", ("cat", "dog")))
    first, *_, last = summarize_features(features, X, values)
    assert (first.name, first.partner) == ("a", 2)
    assert (last.categories, last.inputs[:2].tolist()) == (["dog", "cat"], [1, 0])


def test_neighbours_are_the_other_rows_with_the_most_shared_leaves():
    settings = {"method": "forest", "trees": 6, "points": 60}
    report = call_handler(find_similar_rows, ProximityRequest(settings, 6, "train_3"))
    run = run_to_completion(SESSION.load_run(settings))
    leaves = np.array([member.learners[0].apply(run.dataset.train.X) for member in run.members])
    expected = (leaves == leaves[:, [3]]).mean(axis=0)
    rows = [int(neighbour.row.point.removeprefix("train_")) for neighbour in report.neighbours]
    proximities = [neighbour.proximity for neighbour in report.neighbours]
    assert 3 not in rows
    assert proximities == expected[rows].tolist() == sorted(np.delete(expected, 3))[::-1][:8]
    np.testing.assert_allclose(report.picked.coordinates, [report.x[3], report.y[3]])
