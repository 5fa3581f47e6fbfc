from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.errors import InputError
from boosting_lab.runs.pruning import compute_pruning_curve
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion


def fit_tree(**settings):
    return run_to_completion(Session().load_run({"method": "tree", "points": 100, **settings}))


def get_tree(run):
    return run.members[-1].learners[0]


@pytest.mark.parametrize(
    "settings",
    [
        {"depth": 20, "noise": 0.4},
        {"task": "regression", "depth": 4},
        {"data": "penguins", "classweight": "balanced", "criterion": "entropy"},
        {"maxleaves": 9, "mingain": 0.002, "noise": 0.4},
    ],
)
def test_each_alpha_fits_the_subtree_that_the_curve_describes(settings):
    run = fit_tree(**settings)
    curve = compute_pruning_curve(run.settings, run.dataset)
    assert (np.diff(curve.leaf_counts) < 0).all()
    assert curve.leaf_counts[0] > 4 and curve.leaf_counts[-1] == 1
    for index, alpha in enumerate(curve.alphas):
        pruned_run = fit_tree(**settings, alpha=alpha)
        assert curve.find_index(alpha) == curve.find_index(curve.min_alphas[index]) == index
        assert get_tree(pruned_run).n_leaves == curve.leaf_counts[index]
        assert pruned_run.scores.get_curve("train")[-1] == pytest.approx(curve.train_errors[index])
        assert pruned_run.scores.get_curve("test")[-1] == pytest.approx(curve.test_errors[index])


def test_cross_validation_ignores_the_test_rows_and_the_current_pruning():
    run = fit_tree(noise=0.4)
    test = run.dataset.test
    expected = compute_pruning_curve(run.settings, run.dataset)
    actual = compute_pruning_curve(
        {**run.settings, "alpha": 0.05, "pruned": "L"},
        replace(run.dataset, test=replace(test, y=1 - test.y)),
    )
    assert actual.test_errors == pytest.approx(1 - expected.test_errors)
    assert actual.validation.errors.tolist() == expected.validation.errors.tolist()


def test_pruning_by_hand_reaches_the_run():
    assert get_tree(fit_tree(depth=2, noise=0.4)).n_leaves == 4
    tree = get_tree(fit_tree(depth=2, noise=0.4, pruned="R,LLLL"))
    assert tree.left.tolist() == [1, 3, -1, -1, -1]
    assert get_tree(fit_tree(pruned="root")).n_leaves == 1


@pytest.mark.parametrize("text", ["L,", "LX", "rootL", "l"])
def test_a_malformed_path_is_rejected(text):
    with pytest.raises(InputError, match="“pruned” must list paths like LR,RRL"):
        parse_settings({"method": "tree", "pruned": text})
