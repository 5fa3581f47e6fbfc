import zlib
from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.ensembles import Fit, Problem, Recipe, compute_loss, training
from boosting_lab.errors import InputError
from boosting_lab.trees import TreePredictor
from tests.engine.trees.samples import (
    assert_same_trees,
    fit_trees,
    make_column,
    make_mixed_problem,
    make_smooth_data,
)

RECIPES = {
    "tree": Recipe("tree", max_depth=None, criterion="entropy"),
    "bagging": Recipe("bagging", 10, None, seed=1),
    "forest": Recipe("forest", 10, None, max_features=2, seed=2),
    "adaboost": Recipe("adaboost", 10, 2, learning_rate=1),
    "resampled": Recipe("adaboost", 10, 3, resample=True, seed=3),
    "gradient": Recipe("gradient", 10, 4, subsample=0.6, seed=4),
    "second order": Recipe("gradient", 10, second_order=True, max_bins=32, validation_fraction=0.2),
}
parametrize_recipes = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)

# Stored links depend on these trees, so they must not change in any release or runtime.
EXPECTED_CHECKSUMS = {
    "tree": [2345367195, 1609938024, 2573288866],
    "bagging": [1925149309, 1860515517, 1820471010],
    "forest": [3479136729, 594013338, 3419050814],
    "adaboost": [3633193236, 1473768171, 4142984542],
    "resampled": [1610349926, 1351874460, 3291702864],
    "gradient": [2774285448, 3510549042, 3220122742],
    "second order": [88281964, 2817567310, 3560705566],
}


def compute_checksums(recipe):
    checksums = []
    for problem in (make_mixed_problem(0), make_mixed_problem(3), Problem(*make_smooth_data(2), 2)):
        predictor = TreePredictor(fit_trees(problem, recipe))
        thresholds = np.nan_to_num(predictor.threshold, nan=0)
        node_table = np.array(
            [predictor.feature, thresholds, predictor.missing_left, predictor.count], dtype="<f8"
        )
        checksums.append(zlib.crc32(node_table.tobytes() + predictor.category_sets.tobytes()))
    return checksums


@pytest.mark.parametrize("name", RECIPES)
def test_a_seed_gives_the_same_trees_everywhere(name):
    assert compute_checksums(RECIPES[name]) == EXPECTED_CHECKSUMS[name]


@parametrize_recipes
@pytest.mark.parametrize("n_classes", [0, 2])
def test_a_round_depends_neither_on_later_rounds_nor_on_its_batch(monkeypatch, recipe, n_classes):
    problem = make_mixed_problem(n_classes, weights="real")
    trees = fit_trees(problem, recipe, interactive=False)
    monkeypatch.setattr(training, "INTERACTIVE_BATCH_CELLS", 1)
    rounds = Fit(problem, replace(recipe, n_rounds=3))
    assert_same_trees([latest.member.learners[0] for latest in rounds], trees[:3])


@parametrize_recipes
def test_rows_of_zero_weight_are_ignored(recipe):
    problem = make_mixed_problem(2, weights="whole")
    mask = problem.weights > 0
    reduced_problem = Problem(
        problem.X[mask], problem.y[mask], 2, problem.weights[mask], problem.categorical
    )
    assert_same_trees(fit_trees(problem, recipe), fit_trees(reduced_problem, recipe))


@parametrize_recipes
@pytest.mark.parametrize("n_rows", [1, 4])
@pytest.mark.parametrize(("n_classes", "expected"), [(0, [1]), (2, [0, 1]), (3, [0, 1, 0])])
def test_one_class_or_one_row_gives_a_constant_model(recipe, n_rows, n_classes, expected):
    model = Fit(
        Problem(make_column(*range(n_rows)), [1] * n_rows, n_classes), recipe
    ).finish_rounds()
    np.testing.assert_allclose(model.predict(make_column(-9, 9)), [expected] * 2, atol=1e-9)


def test_a_bootstrap_draws_n_rows_and_omits_about_37_percent():
    draws = np.array(
        [latest.draws for latest in Fit(make_mixed_problem(2), Recipe("bagging", 50, 1))]
    )
    assert (draws.sum(axis=1) == 200).all()
    assert (draws == 0).mean() == pytest.approx(np.exp(-1), abs=0.01)


def test_a_bootstrap_draws_rows_in_proportion_to_their_weights():
    problem = Problem(*make_smooth_data(0), 0, [1, 3] * 100)
    draws = np.array([latest.draws for latest in Fit(problem, Recipe("bagging", 50, 1))])
    assert draws[:, 1::2].mean() == pytest.approx(1.5, abs=0.03)


def test_early_stopping_yields_the_rounds_past_the_best_but_keeps_the_best():
    problem = Problem(*make_smooth_data(2), 2)
    fit = Fit(
        problem, Recipe("gradient", 200, learning_rate=0.5, validation_fraction=0.25, patience=5)
    )
    rounds = list(fit)
    assert len(rounds) == fit.best_round + 5 == np.argmin(fit.validation_losses) + 6
    assert f"Round {fit.best_round} did best" in fit.stop_reason
    assert np.bincount(problem.y[fit.validation_mask]).tolist() == [25, 25]
    assert not any(latest.in_bag[fit.validation_mask].any() for latest in rounds)
    predictions = fit.finish_rounds().predict(problem.X[fit.validation_mask])
    assert compute_loss(predictions, problem.y[fit.validation_mask], 2) == pytest.approx(
        min(fit.validation_losses)
    )


@pytest.mark.parametrize("method", ["adaboost", "gradient"])
def test_validation_rows_do_not_affect_the_trees(method):
    X, y = make_smooth_data(0)
    recipe = Recipe(method, 5, validation_fraction=0.3, max_bins=20)
    first = Fit(Problem(X, y, 0), recipe)
    validation_mask = first.validation_mask
    second = Fit(Problem(X + 0.3 * validation_mask[:, None], y + 50 * validation_mask, 0), recipe)
    assert_same_trees(*([latest.member.learners[0] for latest in fit] for fit in (first, second)))


def test_the_only_row_of_a_class_stays_in_training():
    problem = Problem(make_column(*range(20)), [0] * 19 + [1], 2)
    for seed in range(10):
        validation_mask = Fit(problem, Recipe(validation_fraction=0.5, seed=seed)).validation_mask
        assert validation_mask.any() and not validation_mask[19]


@pytest.mark.parametrize(
    ("X", "y", "weights", "cause"),
    [
        (make_column(), [], None, "at least 1 row"),
        (make_column(1, 2), [1], None, "X has 2 rows but y"),
        (make_column(1, np.inf), [1, 2], None, "X contains infinity"),
        (make_column(1, 2), [1, np.nan], None, "y contains NaN"),
        (make_column(1, 2), [1, 1e200], None, "too large"),
        (make_column(1, 2), [1, 2], [1], "sample_weight has shape"),
        (make_column(1, 2), [1, 2], [1, -1], "not negative"),
        (make_column(1, 2), [1, 2], [0, 0], "weight is zero"),
    ],
)
def test_an_invalid_problem_is_rejected_with_its_cause(X, y, weights, cause):
    with pytest.raises(InputError, match=cause):
        Problem(X, y, 0, weights)


def test_a_fit_restores_the_numpy_buffer_size():
    before = np.getbufsize()
    next(Fit(Problem(*make_smooth_data(0), 0), Recipe("gradient", 2)))
    assert np.getbufsize() == before == 8192


@pytest.mark.parametrize("field", ["method", "loss", "criterion", "weak_learner", "r2_loss"])
def test_recipe_refuses_an_unknown_choice_by_name(field):
    with pytest.raises(InputError, match=f"{field} must be one of .*; got 'gradient_boosting'"):
        Recipe(**{field: "gradient_boosting"})
