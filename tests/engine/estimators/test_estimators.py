import pickle

import numpy as np
import pytest

import boosting_lab as lab
from boosting_lab.ensembles import Fit, Problem, Recipe
from boosting_lab.errors import InputError
from boosting_lab.estimators.conversion import get_equivalent_estimator
from tests.engine.trees.samples import make_column, make_smooth_data

ESTIMATORS = [
    getattr(lab, name) for name in lab.__all__ if name.endswith(("Classifier", "Regressor"))
]
CLASSIFIERS = [
    estimator_class
    for estimator_class in ESTIMATORS
    if estimator_class.__name__.endswith("Classifier")
]


@pytest.mark.parametrize("n_classes", [0, 3])
@pytest.mark.parametrize(
    "recipe",
    [
        Recipe("tree", max_depth=5, criterion="entropy", min_samples_leaf=3),
        Recipe("bagging", 4, None, max_bins=8, seed=1),
        Recipe("forest", 4, 6, max_features=2, seed=2),
        Recipe("forest", 4, 6),
        Recipe("tree", max_depth=None, ccp_alpha=0.01, min_samples_split=9, class_weight=(1, 2, 5)),
        Recipe("tree", max_features=1, samples_features=True, random_thresholds=True, seed=6),
        Recipe("bagging", 4, bootstrap=False, max_samples=50, max_tree_features=2),
        Recipe("forest", 4, max_samples=0.5, max_leaf_nodes=5, class_weight="balanced_subsample"),
        Recipe("extra", 4, bootstrap=True, max_features=2, min_weight_fraction_leaf=0.1),
        Recipe("gradient", 4, min_impurity_decrease=0.01, class_weight=(3, 1, 1)),
        Recipe("adaboost", 4, 2, r2_loss="square", target_accuracy=0.7),
        Recipe("adaboost", 4, 2, resample=True, weak_learner="forest", seed=3),
        Recipe("gradient", 4, subsample=0.5, loss="huber", newton=False, seed=4),
        Recipe("gradient", 4, second_order=True, reg_lambda=5, gamma=2),
        Recipe("gradient", 20, learning_rate=1, validation_fraction=0.3, patience=2, seed=5),
    ],
    ids=lambda recipe: recipe.method,
)
def test_the_equivalent_estimator_fits_the_same_model_as_its_recipe(recipe, n_classes):
    X, y = make_smooth_data(n_classes)
    name, arguments = get_equivalent_estimator(recipe, n_classes > 0)
    model = getattr(lab, name)(**arguments).fit(X, y)
    actual = model.predict_proba(X) if n_classes else model.predict(X)[:, None]
    np.testing.assert_array_equal(
        actual, Fit(Problem(X, y, n_classes), recipe).finish_rounds().predict(X)
    )


@pytest.mark.parametrize("estimator_class", ESTIMATORS)
def test_the_last_stage_is_the_prediction_and_survives_pickling(estimator_class):
    X, y = make_smooth_data(2, n_rows=40)
    model = estimator_class(random_state=0).fit(X, y)
    stages = list(model.staged_predict(X))
    assert len(stages) == model.n_estimators_ and model.score(X, y) > 0.8
    np.testing.assert_allclose(stages[-1], model.predict(X), atol=1e-12)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))


@pytest.mark.parametrize("estimator_class", CLASSIFIERS)
def test_one_class_gives_a_constant_model(estimator_class):
    model = estimator_class().fit(make_column(1, 2, 3, 4), ["a"] * 4)
    assert model.predict(make_column(9)).tolist() == ["a"]
    assert model.predict_proba(make_column(9)).tolist() == [[1]]


def test_a_row_never_out_of_bag_is_left_out_of_the_score():
    model = lab.BaggingRegressor(1, oob_score=True, random_state=0).fit(
        make_column(1, 2, 3, 4), [10] * 4
    )
    has_no_prediction = np.isnan(model.oob_prediction_)
    assert (
        0 < has_no_prediction.sum() < 4 and (model.oob_prediction_[~has_no_prediction] == 10).all()
    )
    assert model.oob_score_ == 1


def test_trees_without_out_of_bag_rows_are_skipped():
    model = lab.RandomForestClassifier(20, oob_score=True, random_state=0).fit(
        make_column(1, 2), [0, 1]
    )
    assert model.oob_score_ == 0  # a tree that omits one row has only seen the other class
    assert np.isnan(lab.BaggingRegressor(oob_score=True).fit(make_column(1), [1]).oob_score_)


def test_adaboost_reports_alphas_errors_and_margins():
    X, y = make_column(1, 1, 1, 0, 0), ["yes", "no", "yes", "yes", "no"]
    model = lab.AdaBoostClassifier(1).fit(X, y)
    assert (*model.estimator_errors_, *model.estimator_weights_) == pytest.approx(
        (0.4, 0.202733), abs=1e-6
    )
    assert model.margins(X, y) == pytest.approx([1, -1, 1, -1, 1])


def test_text_columns_are_categories_and_none_is_missing():
    X = [[1.5, "red"], [None, "green"], [2, "blue"], [3, None], [4, "red"], [0, "green"]]
    model = lab.DecisionTreeClassifier().fit(X, [0, 1, 0, 1, 0, 1])
    assert model.tree_.n_nodes == 3
    assert model.schema_.categories == (None, ("blue", "green", "red"))
    assert model.predict([[9, "blue"], [9, "mauve"], [np.nan, "green"]]).tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("model", "X", "y", "cause"),
    [
        (
            lab.BaggingRegressor(0),
            make_column(1),
            [1],
            "n_estimators must be a whole number of at least 1",
        ),
        (lab.BaggingRegressor(max_depth=2.5), make_column(1), [1], "max_depth must be"),
        (lab.RandomForestRegressor(max_features="half"), make_column(1), [1], "got 'half'"),
        (
            lab.GradientBoostingRegressor(learning_rate=np.nan),
            make_column(1),
            [1],
            "learning_rate must",
        ),
        (lab.GradientBoostingRegressor(loss="linear"), make_column(1), [1], "'squared_error' or"),
        (lab.AdaBoostRegressor(weak_learner="logistic"), make_column(1), [1], "'tree' or 'forest'"),
        (lab.BaggingRegressor(), [[f"{i}.5"] for i in range(30)], range(30), "numbers as text"),
        (lab.BaggingRegressor(), [1, 2], [1, 2], "Reshape your data"),
        (lab.BaggingRegressor(), [[1, 2], [3]], [1, 2], "differ in length"),
        (lab.BaggingRegressor(), [[1], ["?"]], [1, 2], "mixes numbers with text such as '\\?'"),
        (lab.BaggingRegressor(), [[str(i)] for i in range(1001)], range(1001), "1,001 categories"),
        (lab.BaggingRegressor(), make_column(1, 2), ["a", "b"], "y must hold numbers"),
        (lab.BaggingClassifier(), make_column(1, 2), [0.5, 1], "y is continuous"),
        (lab.BaggingClassifier(), make_column(1, 2), ["a", None], "y has missing values"),
        (lab.BaggingClassifier(), make_column(1, 2), ["a", np.nan], "y has missing values"),
        (lab.BaggingClassifier(), make_column(1, 2), [1], "y needs shape"),
    ],
)
def test_invalid_input_is_rejected_with_its_cause(model, X, y, cause):
    with pytest.raises(InputError, match=cause):
        model.fit(X, y)


def test_a_failed_fit_keeps_the_earlier_one():
    model = lab.DecisionTreeClassifier().fit(make_column(1, 2), ["a", "b"])
    with pytest.raises(InputError):
        model.fit([[1, 2], [3, 4]], ["c", "d"], sample_weight=[0, 0])
    assert model.predict(make_column(1, 2)).tolist() == ["a", "b"]


def test_predicting_before_fitting_or_on_other_columns_is_refused():
    with pytest.raises(ValueError, match="not fitted yet"):
        lab.BaggingRegressor().predict(make_column(1))
    with pytest.raises(InputError, match="X has 2 features"):
        lab.BaggingRegressor().fit(make_column(1), [1]).predict([[1, 2]])


def test_numbers_are_refused_in_a_column_fitted_as_text():
    model = lab.DecisionTreeClassifier().fit([["1"], ["2"]], [0, 1])
    with pytest.raises(InputError, match="held text during fit"):
        model.predict([[1], [2]])
