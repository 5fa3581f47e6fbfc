import io
import sys

import numpy as np
import pytest

from boosting_lab import DecisionTreeClassifier, GradientBoostingRegressor, read_table
from boosting_lab.errors import InputError
from boosting_lab.model_selection import search_grid, shared_fits

X = np.arange(24.0)[:, None]
LABELS = ["a", "b", "c"] * 8


def test_tree_counts_come_from_one_fit_without_a_seed(monkeypatch):
    recipes, fit_class = [], shared_fits.Fit

    def record_fit(problem, recipe, *arguments, **options):
        recipes.append(recipe)
        return fit_class(problem, recipe, *arguments, **options)

    monkeypatch.setattr(shared_fits, "Fit", record_fit)
    estimator = GradientBoostingRegressor()
    result = search_grid(estimator, {"n_estimators": [1, 4, 2]}, X, X[:, 0], cv=3)
    assert [recipe.n_rounds for recipe in recipes] == [4, 4, 4]
    assert result.cv_results_["rank_test_score"].tolist() == [3, 1, 2]
    assert result.best_estimator_.n_estimators_ == 4
    assert not hasattr(estimator, "model_")


def test_table_arrays_keep_their_schema():
    text = "colour,size,label\n" + "red,1,yes\nblue,1,no\nred,2,yes\nblue,3,no\n" * 4
    features, target = read_table(io.BytesIO(text.encode())).xy("label")
    result = search_grid(DecisionTreeClassifier(), {"max_depth": [1]}, features, target, cv=2)
    assert result.best_score_ == 1
    assert result.best_estimator_.table_schema_.target.name == "label"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"param_grid": {"max_depth": 3}}, "max_depth must be a non-empty list"),
        ({"param_grid": {"depth": [3]}}, "no parameter 'depth'"),
        ({"param_grid": {"max_depth": [2, -1]}}, "max_depth must be .* got -1"),
        ({"param_grid": []}, "param_grid must be a dict"),
        ({"estimator": DecisionTreeClassifier}, "must be an instance"),
        ({"cv": 1}, "cv must be from 2"),
        ({"cv": 9}, "8 rows of y's largest class"),
        ({"cv": 0.2}, "cv must be a count"),
        ({"cv": [([0, 1], [24])]}, "row indices of X"),
        ({"groups": LABELS}, "groups requires a splitter"),
        ({"scoring": "acuracy"}, "one of accuracy"),
        ({"scoring": "f1"}, "Use 'f1_macro'"),
        ({"y": LABELS[1:]}, "X has 24 rows"),
    ],
)
def test_invalid_arguments_are_named(arguments, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.metrics", None)
    defaults = {"estimator": DecisionTreeClassifier(), "param_grid": {}, "X": X, "y": LABELS}
    with pytest.raises(InputError, match=message):
        search_grid(**defaults | arguments)
