"""Measures the claims of the guide's figures. The settings repeat those in learn/guide/*.tsx."""

import numpy as np
import pytest

from boosting_lab.lessons.evaluator import compute_figure
from boosting_lab.lessons.figures import FigureContext
from boosting_lab.lessons.figures.regions import GRID, GRID_SIZE
from boosting_lab.runs.pruning import compute_pruning_curve
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion

DEEP_TREE = {"data": "blobs", "points": 150, "method": "tree", "depth": 14}
MOONS = {"data": "moons", "points": 150, "noise": 0.35, "trees": 100}


def fit_example(**settings):
    context = FigureContext(Session(), parse_settings(settings), (0, 0), on_screen=False)
    return run_to_completion(context.fit())


def compute_test_error(context):
    return run_to_completion(compute_figure(context, "test_error"))


def compute_roughness(context):
    """Return the sum of squared probability differences between adjacent grid cells."""
    probabilities = run_to_completion(context.predict(GRID))[:, 1].reshape(GRID_SIZE, GRID_SIZE)
    return sum((np.diff(probabilities, axis=axis) ** 2).sum() for axis in (0, 1))


def test_extra_trees_are_smoother_than_a_forest_and_usually_more_accurate_on_the_moons():
    seeds, win_count = range(1, 11), 0
    for seed in seeds:
        extra, forest = (fit_example(**MOONS, method=m, seed=seed) for m in ("extra", "forest"))
        assert compute_roughness(extra) < compute_roughness(forest)
        win_count += compute_test_error(extra) < compute_test_error(forest)
    assert len(seeds) / 2 < win_count < len(seeds)


@pytest.mark.parametrize("quantile", [0.1, 0.9])
def test_the_quantile_is_the_share_of_training_points_below_the_model(quantile):
    context = fit_example(data="wave", noise=0.5, loss="quantile", quantile=quantile)
    train = context.run.dataset.train
    predictions = run_to_completion(context.predict(train.X))
    assert np.mean(train.y.ravel() < predictions.ravel()) == pytest.approx(quantile, abs=0.03)


def test_the_out_of_bag_error_starts_above_the_test_error_and_ends_near_it():
    scores = fit_example(data="circles", noise=0.35, method="forest", trees=100, seed=2).run.scores
    excess = scores.get_curve("oob") - scores.get_curve("test")
    assert excess[1:6].mean() > 0.02 > abs(excess[-1])


def test_a_tenth_of_the_learning_rate_has_a_later_and_lower_minimum():
    fast, slow = (
        fit_example(data="chirp", noise=0.6, trees=150, rate=rate).run.scores.get_curve("test")
        for rate in (0.5, 0.05)
    )
    assert 7 < slow.argmin() / fast.argmin() < 15
    assert slow.min() < fast.min() < fast[-1]


def test_the_deep_tree_fits_every_point_and_a_small_subtree_has_a_lower_test_error():
    context = fit_example(**DEEP_TREE)
    curve = compute_pruning_curve(context.settings, context.run.dataset)
    assert curve.train_errors[0] == 0 < curve.train_errors[1]
    assert (np.diff(curve.train_errors) >= 0).all()
    assert curve.leaf_counts[curve.test_errors.argmin()] < curve.leaf_counts[0] / 2
    assert curve.test_errors.min() < curve.test_errors[0]


def test_bigger_leaves_raise_a_forests_training_error_but_not_its_test_error():
    small, large = (
        fit_example(data="blobs", method="forest", trees=400, depth=14, leaf=leaf).run.scores
        for leaf in (1, 20)
    )
    assert small.get_curve("train")[-1] < 0.01 < 0.1 < large.get_curve("train")[-1]
    assert large.get_curve("test")[-1] <= small.get_curve("test")[-1]


def test_a_forests_test_error_is_level_from_400_to_1000_trees():
    scores = fit_example(data="blobs", method="forest", trees=1000, depth=14).run.scores
    assert np.ptp(scores.get_curve("test")[400:]) < 0.015


def test_early_stopping_ends_the_noisy_fit_within_a_third_of_its_rounds():
    context = fit_example(data="chirp", noise=0.6, trees=150, rate=0.5, stop=True)
    assert context.run.round_count < 50
