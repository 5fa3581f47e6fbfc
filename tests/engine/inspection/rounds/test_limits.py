"""The explanations under growth limits, pruning, class weights and a smaller bootstrap."""

from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.data.generated import generate_dataset
from boosting_lab.inspection.rounds import ledger
from boosting_lab.inspection.rounds.history import build_weight_chart
from boosting_lab.inspection.rounds.leaves import explain_leaf
from boosting_lab.inspection.rounds.nodes import get_decision_path
from boosting_lab.runs.inspection_inputs import build_round_context
from boosting_lab.runs.run import Run
from boosting_lab.settings import parse_settings

MOONS = generate_dataset("moons", 120, 0.6)
SKEWED = replace(MOONS, train=replace(MOONS.train, y=(np.arange(120) < 30).astype(np.intp)))


def fit_run(dataset=MOONS, **overrides):
    settings = parse_settings({"method": "tree", "depth": 20, **overrides})
    return Run(settings, dataset).finish_fit()


def get_context(run, number=None):
    number = run.round_count if number is None else number
    return build_round_context(run, number, run.round_cache.get_round(number) if number else None)


def explain_impure_leaves(context):
    paths = {tuple(get_decision_path(context.tree, x)) for x in context.dataset.train.X}
    steps = [explain_leaf(context, list(path)) for path in paths]
    return [step for step in steps if "same target" not in step.text]


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"depth": 2}, "It lies at the depth limit."),
        ({"minsplit": 30}, "A node needs 30 rows to be split."),
        ({"maxleaves": 1}, "The tree is limited to one leaf."),
        ({"maxleaves": 4}, "Other splits reached the cap of 4 leaves first."),
        ({"alpha": 0.02}, "Its branch was pruned at alpha 0.02."),
        ({"mingain": 0.02}, "is below the minimum gain of 0.02."),
        ({"mingain": 0.02, "maxleaves": 100}, "is below the minimum gain of 0.02."),
        ({"mingain": 0.02, "method": "forest", "trees": 2}, "is below the minimum gain of 0.02."),
        ({"pruned": "L"}, "It is pruned by hand."),
    ],
)
def test_every_impure_leaf_names_the_limit_that_made_it(overrides, expected):
    steps = explain_impure_leaves(get_context(fit_run(**overrides)))
    assert {step.text[-len(expected) :] for step in steps} == {expected}


def test_the_decrease_shown_is_the_largest_minimum_gain_that_splits_the_leaf():
    (step,) = explain_impure_leaves(get_context(fit_run(mingain=0.9)))
    decrease = step.equations[0].result
    assert fit_run(mingain=decrease * 0.999).final_tree.n_leaves > 1
    assert fit_run(mingain=decrease * 1.001).final_tree.n_leaves == 1


def test_during_playback_only_a_leaf_that_is_split_later_is_said_to_be_unfinished():
    steps = explain_impure_leaves(get_context(fit_run(maxleaves=3), 1))
    assert sorted("no deeper yet" in step.text for step in steps) == [False, True]


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, "no leaf could be split further."),
        ({"maxleaves": 2}, "depth 1: it reached the cap of 2 leaves."),
        ({"mingain": 0.9}, "depth 0: no leaf could be split further within the limits set."),
        ({"alpha": 0.9}, "After pruning, the tree ends at depth 0."),
    ],
)
def test_a_shallow_tree_says_why_it_ends(overrides, expected):
    assert fit_run(**overrides).stop_reason.endswith(expected)


@pytest.mark.parametrize("class_weight", ["none", "balanced"])
@pytest.mark.parametrize("groups", [None, np.arange(120) // 2], ids=["rows", "groups"])
def test_the_expected_out_of_bag_share_is_the_mean_over_many_trees(groups, class_weight):
    dataset = replace(SKEWED, train=replace(SKEWED.train, groups=groups))
    run = fit_run(
        dataset, method="bagging", trees=300, depth=1, maxsamples=0.5, classweight=class_weight
    )
    step = ledger.build_round_steps(get_context(run), 0, [])[0]
    shares = [(run.round_cache.get_round(t).draws == 0).mean() for t in range(1, 301)]
    assert step.text.startswith("60 draws" if groups is None else "30 draws")
    assert step.equations[1].result == pytest.approx(np.mean(shares), abs=0.005)


def test_adaboost_starts_from_the_weights_that_the_ledger_shows():
    run = fit_run(SKEWED, method="adaboost", depth=1, trees=1, classweight="balanced")
    context, weights = get_context(run, 0), run.round_cache.get_round(1).weights
    assert weights[[0, -1]] == pytest.approx([1 / 60, 1 / 180])
    assert ledger.list_row_fields(context)[-1].get_values(np.arange(120)) == pytest.approx(weights)
    assert ledger.build_initial_step(context).table.columns[2].cells == pytest.approx(
        [1 / 180, 1 / 60]
    )
    assert build_weight_chart(context, 0, []).line.values[0] == pytest.approx(1 / 60)


def test_a_weighted_leaf_counts_its_rows_and_not_its_weight():
    context = get_context(fit_run(SKEWED, depth=1, classweight="balanced"))
    row_count = context.tree.count[context.tree.apply(SKEWED.train.X)[0]]
    assert f"a leaf of {row_count} rows" in ledger.build_round_steps(context, 0, [])[-1].text
