import numpy as np
import pytest

from boosting_lab.ensembles import Fit, Recipe
from boosting_lab.trees import (
    Entropy,
    FitTarget,
    Gini,
    SecondOrder,
    SquaredError,
    compute_impurity,
    compute_split_gain,
    scan_feature,
)
from tests.engine.trees.samples import find_node_rows, make_mixed_problem

ROWS = np.arange(4)


@pytest.mark.parametrize(
    ("criterion", "impurity", "gains"),
    [
        (Gini(2), 0.5, [2 / 3, 2, 2 / 3]),
        (Entropy(2), 1, [4 - 3 * 0.9182958, 4, 4 - 3 * 0.9182958]),
        (SquaredError(), 0.25, [1 / 3, 1, 1 / 3]),
        (SecondOrder(1.0), -0.2, [1 - 0.8, 4 / 3 - 0.8, 1 / 4 + 1 / 2 - 0.8]),
    ],
)
def test_gains_match_those_worked_by_hand(criterion, impurity, gains):
    target = FitTarget(np.array([0, 0, 1, 1]), np.ones(4), criterion)
    result = scan_feature(target, ROWS, np.array([1.0, 2, 3, 5]))
    assert result.thresholds.tolist() == [1.5, 2.5, 4]
    assert result.gains == pytest.approx(gains)
    assert compute_impurity(target, ROWS) == pytest.approx(impurity)
    assert compute_split_gain(target, ROWS, ROWS < 2) == pytest.approx(gains[1])
    assert compute_split_gain(target, ROWS, ROWS < 0) == 0


def test_a_constant_feature_has_no_candidates():
    assert (
        len(scan_feature(FitTarget(ROWS, np.ones(4), SquaredError()), ROWS, np.ones(4)).gains) == 0
    )


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "recipe",
    [
        Recipe("bagging", 2, criterion="entropy", min_samples_leaf=4),
        Recipe("adaboost", 2),
        Recipe("gradient", 2, subsample=0.8),
        Recipe("gradient", 2, second_order=True),
    ],
    ids=lambda recipe: recipe.method,
)
def test_the_best_of_a_scan_is_the_split_that_was_made(recipe, n_classes):
    problem = make_mixed_problem(n_classes, weights="real")
    last = list(Fit(problem, recipe))[-1]
    tree, target = last.member.learners[-1], last.goals[-1]
    assert tree.n_nodes > 3
    for node, rows in find_node_rows(tree, problem.X).items():
        if tree.feature[node] >= 0:
            columns = zip(problem.X.T, problem.categorical, strict=True)
            scans = [
                scan_feature(target, rows, *column, recipe.min_samples_leaf) for column in columns
            ]
            best = [result.gains.max(initial=-1) for result in scans]
            assert [max(best), best[tree.feature[node]]] == pytest.approx([tree.gain[node]] * 2)
