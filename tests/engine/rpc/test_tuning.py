"""The Validate and Leaderboard panels, and Compare's linear model."""

from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.ensembles import METHODS, Fit
from boosting_lab.errors import InputError
from boosting_lab.model_selection import leaderboard
from boosting_lab.model_selection.cross_validation import cross_validate_recipes
from boosting_lab.model_selection.folds import select_rows
from boosting_lab.model_selection.linear import iterate_linear_fit
from boosting_lab.rendering.linear_map import build_linear_round
from boosting_lab.rendering.snapshot_builder import compute_grid_centres
from boosting_lab.rpc.dispatch import call_handler
from boosting_lab.runs.plane import build_plane
from boosting_lab.runs.recipe import build_problem, build_recipe
from boosting_lab.runs.session import PackRequest, Session
from boosting_lab.runs.tuning import plan_tuning
from boosting_lab.settings import SCHEMA, parse_settings
from boosting_lab.settings.tuning import TUNABLE_KEYS
from boosting_lab.utils.scheduling import run_to_completion

SMALL = {"points": 40, "trees": 3, "folds": 2}


def cross_validate_plan(plan):
    """Run the whole search. The summary's indices are into `plan.candidates`."""
    search = cross_validate_recipes(
        plan.problem, plan.recipes, plan.folds, plan.metric, train_scores=False
    )
    return plan.summarize_scores(run_to_completion(search).validation)


def list_responses(name, **settings):
    responses = call_handler(Session(), name, {"settings": settings})
    return [response for response in responses if not isinstance(response, PackRequest | None)]


def load_data(**settings):
    parsed = parse_settings(settings)
    return parsed, run_to_completion(Session().load_dataset(parsed))


def score_separately(plan, recipe):
    problem, scores = plan.problem, []
    for fold in plan.folds:
        model = Fit(select_rows(problem, fold.train_indices), recipe).finish_rounds()
        rows = fold.validation_indices
        scores.append(
            float(plan.metric.compute_score(model.predict(problem.X[rows]), problem.y[rows]))
        )
    return scores


@pytest.mark.parametrize("key", TUNABLE_KEYS)
def test_every_setting_has_default_values_that_change_the_recipe(key):
    conditions = {name: values[0] for name, values in SCHEMA[key].when.items()}
    data = "wave" if key == "quantile" else "moons"
    plan = plan_tuning(*load_data(**SMALL, **conditions, data=data, sweep=key))
    assert plan.axes[0].key == key
    assert len(set(plan.recipes)) > 1


def test_a_cell_has_the_scores_of_the_settings_that_it_adopts():
    search = {**SMALL, "tune": "grid", "sweep2": "depth", "values": "3,1", "values2": "1 2"}
    plan = plan_tuning(*load_data(**search, metric="loss"))
    assert plan.candidates[1] == {"trees": 1, "depth": 2}
    scores = list_responses("tuning.stream_scores", **search, metric="loss")[-1]
    for changes, fold_scores in zip(plan.candidates, scores.fold_scores, strict=True):
        recipe = build_recipe(*load_data(**{**SMALL, **changes}))
        assert fold_scores == pytest.approx(score_separately(plan, recipe))


def test_the_test_rows_take_no_part():
    settings, dataset = load_data(**SMALL, method="tree")
    flipped = replace(dataset, test=replace(dataset.test, y=1 - dataset.test.y))
    first, second = (cross_validate_plan(plan_tuning(settings, d)) for d in (dataset, flipped))
    assert first.means.tolist() == second.means.tolist()


def test_the_key_ignores_only_the_varied_setting():
    def get_key(**settings):
        return list_responses("tuning.describe_plan", sweep="depth", **settings)[-1].key

    assert get_key(depth=1) == get_key(depth=5)
    changes = ({}, {"rate": 0.5}, {"seed": 9}, {"folds": 3}, {"metric": "auc"}, {"values": "1"})
    assert len({get_key(**change) for change in changes}) == len(changes)


def test_the_folds_mark_each_point_once():
    plan = list_responses("tuning.describe_plan", points=40, folds=3)[-1]
    assert sorted(np.concatenate([fold.validation_points for fold in plan.folds])) == [*range(40)]
    assert [fold.validation_start for fold in plan.folds] == [0, 14, 27]
    assert not plan.is_expensive


def test_a_setting_of_another_method_falls_back_without_its_values():
    (axis,) = plan_tuning(*load_data(method="tree", sweep="rate", values="0.5")).axes
    assert (axis.key, axis.values[:2]) == ("depth", (1, 2))


def test_a_loss_that_cannot_fit_the_target_is_left_out():
    (axis,) = plan_tuning(*load_data(data="wave", sweep="loss")).axes
    assert "squared" in axis.values
    assert "poisson" not in axis.values


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sweep": "depth", "values": "1,99"}, "“depth” must be a whole number from 1 to 20"),
        ({"values": ","}, "List 1 to 30 values"),
        ({"sweep": "seed"}, "must be a method's setting"),
        ({"data": "blank"}, "point"),
    ],
)
def test_invalid_requests_name_the_cause(settings, message):
    with pytest.raises(InputError, match=message):
        list_responses("tuning.describe_plan", **settings)


def test_the_learning_curve_ends_at_the_cross_validated_score():
    curve = list_responses("tuning.stream_scores", **SMALL, tune="learning")[-1]
    plan = plan_tuning(*load_data(**SMALL, tune="learning"))
    assert curve.row_counts[-1] == 20
    assert curve.fold_scores[-1] == pytest.approx(score_separately(plan, plan.recipes[0]))


def test_nested_scores_of_one_candidate_are_its_plain_scores():
    plain, nested = (
        list_responses(name, **SMALL, values="2", metric="loss")[-1]
        for name in ("tuning.stream_scores", "tuning.stream_nested_scores")
    )
    assert nested.summary.means == pytest.approx(plain.summary.means)


@pytest.mark.parametrize("data", ["moons", "wave"])
def test_a_leaderboard_row_has_the_scores_of_the_settings_that_it_adopts(data, monkeypatch):
    monkeypatch.setattr(leaderboard, "BOOSTING_ROUND_COUNTS", (2, 4))
    monkeypatch.setattr(leaderboard, "AVERAGING_ROUND_COUNT", 3)
    shared = {"data": data, "points": 40, "folds": 2}
    rows = list_responses("leaderboard.stream_rows", **shared, method="forest", leaf=9)[-1].rows
    assert {row.name for row in rows} == {"constant", "linear", *METHODS}
    assert [row.mean for row in rows] == sorted(row.mean for row in rows)
    plan = plan_tuning(*load_data(**shared))
    for row in rows:
        if row.settings:
            recipe = build_recipe(*load_data(**shared, **row.settings))
            assert row.fold_scores == pytest.approx(score_separately(plan, recipe))


def test_beyond_the_training_range_a_tree_is_flat_and_the_line_is_not():
    *snapshots, linear = list_responses(
        "compare.stream_linear_fit", data="wave", method="tree", beyond=True
    )
    axis = snapshots[0].header.x
    is_beyond = axis.compute_cell_centres(600) > linear.training_ranges[0][1]
    assert is_beyond.sum() >= 150
    assert np.ptp(snapshots[-1].batch.ensemble_grid[-1, is_beyond]) == 0
    steps = np.diff(linear.round.ensemble_grid.ravel()[is_beyond])
    assert steps == pytest.approx(steps[0], rel=0.01)
    assert steps[0] != 0


def test_the_linear_map_is_the_average_over_the_hidden_features():
    settings, dataset = load_data(data="diabetes")
    *_, model = iterate_linear_fit(build_problem(dataset))
    plane = build_plane(settings, dataset)
    x_values, y_values = compute_grid_centres(plane)
    grid = build_linear_round(model, plane, dataset.train.X).ensemble_grid
    expected = plane.average_on_grid(model.predict, x_values, y_values[-1:])
    assert grid[-len(x_values) :] == pytest.approx(expected, rel=1e-5)
