import math
from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.data.generated import CURVES, generate_dataset
from boosting_lab.ensembles import METHODS, predict_classes
from boosting_lab.errors import InputError
from boosting_lab.rendering.repeated_runs import grid
from boosting_lab.rendering.repeated_runs.fitter import RerunFitter
from boosting_lab.rendering.repeated_runs.reruns import RerunAccumulator
from boosting_lab.rendering.repeated_runs.samples import draw_sample
from boosting_lab.rpc.handlers.repeated_runs import RerunReport, RerunRequest, rerun_configurations
from boosting_lab.runs.plane import build_plane
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion

NINE_POINTS = "~".join(f"{5000 + i}_{i / 4 - 1}_{i % 3}_{int(i > 4)}" for i in range(9))


def collect_reports(*requests, sample_count=3):
    responses = rerun_configurations(Session(), RerunRequest(list(requests), sample_count))
    return [response for response in responses if isinstance(response, RerunReport)]


def fit_reference(request, repeat):
    settings = parse_settings(request)
    dataset = generate_dataset(
        settings["data"], settings["points"], settings["noise"], repeat=repeat
    )
    return Run({**settings, "seed": 1 + repeat * 2**31}, dataset).finish_fit()


@pytest.mark.parametrize("data", ["moons", "wave"])
@pytest.mark.parametrize("method", METHODS)
def test_the_bands_are_those_of_separate_runs_on_fresh_samples(method, data):
    request = {"data": data, "method": method, "trees": 4, "depth": 2, "points": 60}
    first, *_, last = collect_reports(request)
    assert (first.completed_count, last.completed_count, last.total_count) == (1, 3, 3)
    errors = [fit_reference(request, repeat).scores.get_curve("test")[-1] for repeat in (1, 2, 3)]
    result = last.summaries[0].bands["error"]["test"]
    assert result.mean[-1] == pytest.approx(np.mean(errors))
    assert min(errors) <= result.low[-1] < result.high[-1] <= max(errors)
    assert last.summaries[0].dispersion[-1].any()
    assert math.isnan(last.summaries[0].error_correlation) == (not METHODS[method].averages_trees)


@pytest.mark.parametrize("data", ["moons", "three"])
@pytest.mark.parametrize("method", METHODS)
def test_a_map_equals_the_model_prediction_at_each_mapped_round(method, data, monkeypatch):
    monkeypatch.setattr(grid, "MEMBER_BATCH_SIZE", 4)
    request = {"data": data, "method": method, "trees": 11, "depth": 3, "points": 61}
    run = fit_reference({**request, "stop": 1, "patience": 2, "rate": 1}, repeat=1)
    cells, map_rounds = grid.Grid(build_plane(run.settings, run.dataset)), grid.list_map_rounds(run)
    expected = [
        predict_classes(run.get_model_at(min(round, run.best_round)).predict(cells.X))
        for round in map_rounds
    ]
    assert np.array_equal(run_to_completion(cells.predict_at_rounds(run, map_rounds)), expected)


def test_the_shorter_configuration_is_padded_with_its_final_score():
    tree, boosted = {"method": "tree", "depth": 2}, {"trees": 8, "depth": 4, "rate": 0.5}
    report = collect_reports(tree, boosted)[-1]
    curve = report.summaries[0].bands["error"]["test"].mean
    assert len(curve) == 9
    assert set(curve[2:]) == {curve[2]}
    results = [
        [fit_reference(request, repeat).scores.get_curve("test")[-1] for request in (tree, boosted)]
        for repeat in (1, 2, 3)
    ]
    assert (
        report.paired_comparisons["error"].second_win_counts[-1]
        == sum(b < a for a, b in results)
        > 0
    )


def test_a_configuration_ties_with_itself_on_every_sample():
    forest = {"method": "forest", "trees": 3}
    result = collect_reports(forest, forest)[-1].paired_comparisons["loss"]
    assert not result.first_win_counts.any()
    assert not result.second_win_counts.any()


@pytest.mark.parametrize("data", ["wave", "outliers"])
def test_bias_variance_and_noise_add_up_to_the_test_error_measured_apart(data):
    summary = collect_reports({"data": data, "method": "tree", "points": 100}, sample_count=20)[
        -1
    ].summaries[0]
    terms = summary.decomposition
    total = terms.bias_squared + terms.variance + terms.noise
    assert total == pytest.approx(summary.bands["error"]["test"].mean, rel=0.07)
    assert terms.bias_squared[1] > 3 * terms.bias_squared[6]
    assert terms.variance[6] > 3 * terms.variance[0]


@pytest.mark.parametrize("method", ["bagging", "extra"])
def test_rho_predicts_how_much_variance_averaging_removes(method):
    request = {"data": "wave", "method": method, "trees": 10, "points": 60}
    summary = collect_reports(request, sample_count=20)[-1].summaries[0]
    rho, variance = summary.sampling_correlation, summary.decomposition.variance
    assert variance[10] / variance[1] == pytest.approx(rho + (1 - rho) / 10, rel=0.15)


def test_added_points_are_in_every_fresh_sample_and_the_report_says_so():
    request = {"points": 20, "trees": 1, "edits": "5000_1_2_1"}
    samples = [
        run_to_completion(draw_sample(Session(), parse_settings(request), k)) for k in (1, 2)
    ]
    assert [sample.train.X[-1].tolist() for sample in samples] == [[1, 2], [1, 2]]
    assert not np.array_equal(samples[0].train.X, samples[1].train.X)
    assert "stay put" in collect_reports(request)[-1].sampling_description


def test_blank_sheet_points_get_a_new_split_in_each_rerun():
    request = {"data": "blank", "method": "forest", "trees": 3, "edits": NINE_POINTS}
    one, *others = (
        run_to_completion(draw_sample(Session(), parse_settings(request), k)) for k in (1, 2, 3)
    )
    assert sorted([*one.train.ids, *one.test.ids]) == list(range(5000, 5009))
    assert len(one.test) == 2
    assert any(set(one.test.ids) != set(other.test.ids) for other in others)
    report = collect_reports(request)[-1]
    assert not report.is_independent
    assert math.isnan(report.summaries[0].sampling_correlation)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [({"data": "blank"}, "at least 8"), ({"points": 2, "edits": "0~1"}, "erased")],
)
def test_too_few_points_are_refused_with_the_cause(request_, cause):
    with pytest.raises(InputError, match=cause):
        collect_reports(request_)


def test_one_rerun_has_no_spread_and_no_variance_estimate():
    request = {"data": "wave", "method": "extra", "trees": 3}
    (report,) = collect_reports(request, sample_count=1)
    (summary,) = report.summaries
    band = summary.bands["error"]["test"]
    assert band.low.tolist() == band.mean.tolist() == band.high.tolist()
    assert summary.decomposition is None
    assert math.isnan(summary.sampling_correlation)


@pytest.mark.parametrize(("rate", "expected_count"), [(0.1, 0), (2, 0), (3, 2)])
def test_reruns_with_halved_steps_are_counted(rate, expected_count):
    # With squared loss, a step raises the loss exactly when the rate is above 2.
    request = {"data": "wave", "rate": rate, "trees": 4, "points": 60}
    report = collect_reports(request, sample_count=2)[-1]
    assert report.summaries[0].halved_rerun_count == expected_count


def test_under_a_log_link_the_error_is_decomposed_in_the_units_of_the_target():
    settings = parse_settings({"data": "wave", "loss": "poisson", "trees": 10, "rate": 0.3})
    offset = 10  # makes every target positive
    datasets = [generate_dataset("wave", 100, settings["noise"], repeat=k) for k in range(1, 11)]
    cells = grid.Grid(build_plane(settings, datasets[0]))
    accumulator = RerunAccumulator(RerunFitter(settings, datasets[0], cells, last_round=10))
    accumulator.bias_variance.truth = CURVES["wave"].true_function(cells.X[:, 0]) + offset
    for repeat, dataset in enumerate(datasets, 1):
        train, test = (replace(rows, y=rows.y + offset) for rows in (dataset.train, dataset.test))
        task = accumulator.fitter.fit_sample(replace(dataset, train=train, test=test), repeat)
        accumulator.add_rerun(run_to_completion(task))
    summary = accumulator.build_summary()
    terms = summary.decomposition
    total = terms.bias_squared + terms.variance + terms.noise
    assert total == pytest.approx(summary.bands["error"]["test"].mean, rel=0.07)


def test_a_poisson_map_of_a_table_is_in_the_units_of_the_target():
    requests = [{"data": "diabetes", "trees": 5, "loss": loss} for loss in ("squared", "poisson")]
    squared, poisson = collect_reports(*requests)[-1].summaries
    assert poisson.dispersion[0] == pytest.approx(squared.dispersion[0], rel=1e-4)
    assert poisson.dispersion[-1].mean() == pytest.approx(squared.dispersion[-1].mean(), rel=0.5)
    assert math.isnan(poisson.error_correlation)
