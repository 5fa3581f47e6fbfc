import numpy as np
import pytest

from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.model_selection.folds import create_folds
from boosting_lab.model_selection.pruning_curve import (
    PrunableTree,
    iterate_fold_errors,
    summarize_folds,
)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_fold_errors_equal_scikit_learns_on_the_same_folds(n_classes):
    sklearn_tree = pytest.importorskip("sklearn.tree")
    model_selection = pytest.importorskip("sklearn.model_selection")
    # One float32 feature, so that no tie between features or rounding separates the trees.
    generator = np.random.default_rng(0)
    X = generator.random((300, 1), np.float32)
    y = np.sin(9 * X[:, 0]) + generator.normal(0, 0.5, 300)
    y = np.digitize(y, [0, 0.7][: n_classes - 1]) if n_classes else y
    problem = Problem(X, y, n_classes)
    recipe = Recipe(method="tree", max_depth=5, min_samples_leaf=3)
    alphas, folds = PrunableTree(problem, recipe).list_alphas(), create_folds(problem, seed=0)
    errors = list(iterate_fold_errors(problem, recipe, folds, alphas))

    name = "DecisionTreeClassifier" if n_classes else "DecisionTreeRegressor"
    _, scores = model_selection.validation_curve(
        getattr(sklearn_tree, name)(max_depth=5, min_samples_leaf=3),
        X,
        y,
        param_name="ccp_alpha",
        param_range=alphas,
        cv=[(fold.train_indices, fold.validation_indices) for fold in folds],
        scoring="accuracy" if n_classes else "neg_mean_squared_error",
    )
    assert len(alphas) > 5
    np.testing.assert_allclose(errors, bool(n_classes) - scores.T, rtol=1e-9, atol=1e-12)


def test_the_one_standard_error_rule_on_two_folds():
    # With two folds, the standard error is half of their difference.
    result = summarize_folds([np.array([5, 1, 2, 1, 4, 9.0]), np.array([5, 3, 2, 5, 4, 9.0])])
    assert result.errors.tolist() == [5, 2, 2, 3, 4, 9]
    assert result.standard_errors == pytest.approx([0, 1, 0, 2, 0, 0])
    assert (result.best_index, result.one_se_index) == (2, 2)
    result = summarize_folds([np.array([1, 3, 3.1]), np.array([3, 3, 3.1])])
    assert (result.best_index, result.one_se_index) == (0, 1)


def test_only_an_alpha_of_zero_keeps_a_split_without_gain():
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    prunable = PrunableTree(Problem(X, [0, 1, 1, 0], 2), Recipe(method="tree", max_depth=1))
    assert prunable.count_leaves(prunable.list_alphas()).tolist() == [2, 1]
