from urllib.parse import parse_qsl

import numpy as np
import pytest

from boosting_lab.data.generated import generate_dataset
from boosting_lab.errors import InputError
from boosting_lab.runs.run import Run
from boosting_lab.settings import format_link, get_fit_settings, parse_settings
from boosting_lab.settings.comparison import get_comparison_settings
from boosting_lab.trees.pruning import compute_pruning_path

DATASET = generate_dataset("moons", 120, 0.4)


def fit_tree(dataset=DATASET, **overrides):
    settings = parse_settings({"method": "tree", "depth": 20, **overrides})
    return Run(settings, dataset).finish_fit().members[-1].learners[0]


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_a_link_selects_every_tree_of_a_pruning_path(scale):
    dataset = generate_dataset("wave", 30, 0.4)
    dataset.train.y[:] *= scale
    path = compute_pruning_path(fit_tree(dataset, data="wave"))
    assert len(path.ccp_alphas) > 10
    for alpha, leaf_count in dict(
        zip(path.ccp_alphas.tolist(), path.n_leaves, strict=True)
    ).items():
        link = format_link(parse_settings({"data": "wave", "method": "tree", "alpha": alpha}))
        pairs = dict(parse_qsl(link[1:]))
        assert fit_tree(dataset, **pairs).n_leaves == leaf_count


@pytest.mark.parametrize("value", ["inf", "nan", "-1e-9"])
def test_alpha_must_be_finite_and_not_negative(value):
    with pytest.raises(InputError, match="“alpha” must be a number of at least 0"):
        parse_settings({"alpha": value})


@pytest.mark.parametrize("leaf_count", [1, 2, 7])
def test_the_leaf_cap_is_reached(leaf_count):
    assert fit_tree(maxleaves=leaf_count).n_leaves == leaf_count


def test_every_split_meets_the_minimum_rows_and_gain():
    tree = fit_tree(minsplit=20, mingain=0.01)
    is_split = tree.left >= 0
    assert tree.count[is_split].min() >= 20
    assert tree.gain[is_split].min() / tree.weight[0] >= 0.01


def test_balanced_classes_have_equal_shares_at_the_root():
    dataset = generate_dataset("moons", 120, 0.4)
    dataset.train.y[:] = np.arange(len(dataset.train)) < 10
    assert fit_tree(dataset, classweight="balanced").value[0] == pytest.approx([0.5, 0.5])


def test_the_bootstrap_size_is_a_share_of_the_rows():
    run = Run(parse_settings({"method": "forest", "trees": 1, "maxsamples": 0.25}), DATASET)
    assert run.advance_fit().rounds[0].draws.sum() == len(DATASET.train) // 4


@pytest.mark.parametrize(
    ("key", "overrides"),
    [
        ("maxsamples", {"method": "extra"}),
        ("alpha", {"xgboost": 1}),
        ("mingain", {"xgboost": 1}),
        ("maxleaves", {"method": "adaboost", "learner": "logistic"}),
        ("classweight", {"data": "wave"}),
    ],
)
def test_a_setting_is_dropped_where_it_means_nothing(key, overrides):
    assert key not in get_fit_settings(parse_settings(overrides))


def test_versus_holds_an_alpha_with_an_exponent():
    settings = get_comparison_settings(parse_settings({"versus": "tree,alpha_1e-07,maxleaves_4"}))
    assert (settings["alpha"], settings["maxleaves"]) == (1e-7, 4)
