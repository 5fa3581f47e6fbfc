from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.ensembles import METRICS, Fit, Problem, Recipe
from boosting_lab.errors import InputError
from boosting_lab.model_selection.cross_validation import cross_validate_recipes
from boosting_lab.model_selection.folds import create_folds, select_rows
from boosting_lab.model_selection.learning_curve import compute_learning_curve
from boosting_lab.model_selection.nested import cross_validate_nested
from boosting_lab.model_selection.selection import order_by_simplicity, summarize_scores
from boosting_lab.model_selection.shared_fits import plan_fits
from boosting_lab.utils.scheduling import run_to_completion

MSE = METRICS["mse"]
TREES = [Recipe("tree", max_depth=d, ccp_alpha=a) for d in (2, None, 4) for a in (0.02, 0, 0.005)]


def create_problem(n_classes=0, row_count=60):
    generator = np.random.default_rng(n_classes)
    X = generator.normal(size=(row_count, 3))
    y = X[:, 0] + generator.normal(size=row_count)
    return Problem(X, np.digitize(y, [0, 1][: n_classes - 1]) if n_classes else y, n_classes)


def vary_rounds(**fields):
    return [Recipe(n_rounds=count, **fields) for count in (3, 8, 1)]


def score_separately(problem, recipe, fold, metric):
    model = Fit(select_rows(problem, fold.train_indices), recipe).finish_rounds()
    parts = fold.train_indices, fold.validation_indices
    return [
        metric.compute_score(model.predict(problem.X[rows]), problem.y[rows], None)
        for rows in parts
    ]


@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize(
    ("recipes", "fit_count"),
    [
        (TREES, 1),
        ([replace(r, samples_features=True, max_features=1) for r in TREES[:6]], 1),
        ([replace(r, max_leaf_nodes=4) for r in TREES[:6]], 2),
        (vary_rounds(method="forest", max_features=2) + vary_rounds(method="adaboost"), 2),
        (vary_rounds(subsample=0.7, validation_fraction=0.3, patience=2, learning_rate=0.9), 1),
    ],
)
def test_shared_fits_score_as_separate_fits(n_classes, recipes, fit_count):
    problem, metric = create_problem(n_classes), METRICS["log_loss" if n_classes else "mse"]
    folds = create_folds(problem, 0, 2)
    scores = run_to_completion(cross_validate_recipes(problem, recipes, folds, metric))
    expected = np.array([score_separately(problem, r, folds[1], metric) for r in recipes])
    np.testing.assert_allclose(scores.train[:, 1], expected[:, 0], atol=1e-12)
    np.testing.assert_allclose(scores.validation[:, 1], expected[:, 1], atol=1e-12)
    assert len(plan_fits(recipes)) == fit_count


def test_scores_stream_with_rising_progress():
    problem = create_problem()
    steps = cross_validate_recipes(problem, vary_rounds(), create_folds(problem, 0, 2), MSE, False)
    states = [(step.progress, int(step.is_done.sum())) for step in steps]
    assert states == sorted(states)
    assert {count for _, count in states} == {0, 3, 6}
    assert states[-1][0] == 1


def test_one_standard_error_rule_skips_missing_scores():
    scores = np.array([[np.nan, np.nan], [0.6, np.nan], [0.7, 0.8], [0.7, 0.9]])
    summary = summarize_scores(scores, greater_is_better=True)
    assert (summary.best_index, summary.one_se_index) == (3, 2)
    np.testing.assert_allclose(summary.standard_errors, [np.nan, np.nan, 0.05, 0.1])
    assert summarize_scores(scores, greater_is_better=False).one_se_index == 1
    assert order_by_simplicity(TREES)[:3] == [0, 6, 3]


def test_nested_choice_ignores_the_outer_fold():
    problem = create_problem()
    folds = create_folds(problem, 0, 2)

    def run_nested(create_inner_folds=lambda inner: create_folds(inner, 0, 2)):
        steps = cross_validate_nested(problem, TREES, folds, MSE, create_inner_folds)
        return run_to_completion(steps)

    result = run_nested()
    expected = score_separately(problem, TREES[result.chosen_indices[0]], folds[0], MSE)[1]
    assert result.scores[0] == pytest.approx(expected)
    problem.y[folds[0].validation_indices] *= -1
    assert run_nested().inner_scores[0] == result.inner_scores[0]
    with pytest.raises(InputError, match="30 training rows of fold 1"):
        run_nested(lambda inner: [])


def test_learning_curve_ends_at_cross_validation():
    problem, metric, recipe = create_problem(3), METRICS["log_loss"], Recipe(n_rounds=2)
    folds = create_folds(problem, 0, 2)
    steps = compute_learning_curve(problem, recipe, folds, metric, (0.01, 0.02, 0.5, 1))
    curve = run_to_completion(steps)
    assert curve.row_counts.tolist() == [1, 15, 30]
    expected = [score_separately(problem, recipe, fold, metric)[1] for fold in folds]
    np.testing.assert_allclose(curve.scores.validation[-1], expected)
