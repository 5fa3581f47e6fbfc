import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn import model_selection as peer
from sklearn.neighbors import KNeighborsClassifier

import boosting_lab as lab
from boosting_lab import model_selection
from boosting_lab.model_selection.splitters import resolve_folds

COUNTS = {"n_estimators": [2, 6, 1]}
PRUNING = {"max_depth": [2, None, 4], "ccp_alpha": [0.02, 0.0]}
CASES = [
    ("DecisionTree", {}, PRUNING),
    ("DecisionTree", {"max_features": 1}, PRUNING),
    ("DecisionTree", {"splitter": "random", "min_samples_leaf": 0.05}, PRUNING),
    ("DecisionTree", {"max_leaf_nodes": 5}, PRUNING),
    ("DecisionTree", {"min_impurity_decrease": 0.01, "max_bins": 8}, PRUNING),
    ("RandomForest", {"max_depth": 3}, [COUNTS, {"n_estimators": [2], "max_samples": [1, 1.0]}]),
    ("ExtraTrees", {"max_depth": 3, "random_state": np.random.RandomState(1)}, COUNTS),
    ("Bagging", {"max_features": 0.7, "max_depth": 2}, COUNTS),
    ("AdaBoost", {"resample": True}, COUNTS),
    ("AdaBoost", {"max_depth": 20}, COUNTS),  # stops at a perfect learner
    ("GradientBoosting", {"subsample": 0.7, "max_features": 2}, COUNTS),
    ("GradientBoosting", {"n_iter_no_change": 1, "learning_rate": 1.0}, COUNTS),
]


def create_data(class_count, seed=0):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(61, 3)).round(1)
    y = X[:, 0] + generator.normal(size=len(X))
    return X, np.digitize(y, [0, 1][: class_count - 1]) + 1 if class_count else y


def assert_same_search(estimator, grid, X, y, cv=2, scoring=None):
    expected = peer.GridSearchCV(estimator, grid, cv=cv, scoring=scoring).fit(X, y)
    actual = model_selection.search_grid(estimator, grid, X, y, cv, scoring)
    assert actual.cv_results_["params"] == expected.cv_results_["params"]
    for key in ("split1_test_score", "mean_test_score", "std_test_score"):
        np.testing.assert_allclose(actual.cv_results_[key], expected.cv_results_[key], atol=1e-12)
    assert actual.best_params_ == expected.best_params_
    assert actual.best_score_ == pytest.approx(expected.best_score_)
    np.testing.assert_array_equal(actual.best_estimator_.predict(X), expected.predict(X))


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("seed", range(len(CASES)))
def test_scores_equal_grid_search_cv(seed, classify):
    name, parameters, grid = CASES[seed]
    estimator_class = getattr(lab, name + ("Classifier" if classify else "Regressor"))
    X, y = create_data(classify * (2 + seed % 2), seed)
    estimator = estimator_class(**{"random_state": seed} | parameters)
    assert_same_search(estimator, grid, X, y, scoring="neg_log_loss" if classify else None)


@pytest.mark.parametrize(
    ("class_count", "scoring"),
    [
        *((2, name) for name in (None, "roc_auc", "f1", "precision", "recall_macro")),
        *((3, name) for name in ("roc_auc_ovr", "f1_macro", "balanced_accuracy", "f1_weighted")),
        *((0, f"neg_{name}_error") for name in ("root_mean_squared", "mean_absolute")),
        (2, metrics.make_scorer(metrics.fbeta_score, beta=2)),
        (0, lambda fitted, X, y: fitted.score(X, y) - fitted.get_n_leaves()),
    ],
)
def test_scoring_has_scikit_learns_meaning(class_count, scoring):
    tree = lab.DecisionTreeClassifier() if class_count else lab.DecisionTreeRegressor()
    assert_same_search(tree, {"max_depth": [1, 3]}, *create_data(class_count), scoring=scoring)


def test_auc_ranks_by_decision_function_where_probabilities_saturate():
    estimator = lab.AdaBoostClassifier(learning_rate=4.0, random_state=0)
    assert_same_search(estimator, {"n_estimators": [3, 12]}, *create_data(2), scoring="roc_auc")


def test_external_and_nested_estimators():
    learners = [KNeighborsClassifier(3), lab.DecisionTreeClassifier(max_depth=2)]
    grid = [
        {"estimator": learners, "n_estimators": [1, 2]},
        {"estimator": learners[1:], "estimator__max_depth": [1], "n_estimators": [2]},
    ]
    assert_same_search(lab.BaggingClassifier(random_state=0), grid, *create_data(2))
    assert learners[1].max_depth == 2


def test_frame_with_a_category_and_a_class_in_only_one_fold():
    X, y = create_data(2)
    frame = pd.DataFrame({"size": X[:, 0], "kind": np.where(X[:, 1] > 0, "b", "c")})
    frame.index, labels = frame.index[::-1], pd.Series(np.where(y == 1, "no", "yes"))
    frame.iloc[0], labels[1] = (np.nan, "a"), "maybe"
    tree = lab.DecisionTreeClassifier(class_weight="balanced")
    assert_same_search(tree, PRUNING, frame, labels, peer.KFold(2), "f1_macro")


@pytest.mark.parametrize("seed", range(5))
def test_a_count_gives_scikit_learns_folds(seed):
    X, y = create_data(3, seed)
    for classify in (True, False):
        expected = peer.check_cv(2 + seed, y, classifier=classify).split(X, y)
        folds = resolve_folds(2 + seed, X, y, None, classify)
        assert [f.validation_indices.tolist() for f in folds] == [t.tolist() for _, t in expected]


def test_curves_and_nested_scores_equal_scikit_learns():
    (X, y), tree = create_data(0), lab.DecisionTreeRegressor(max_depth=2)
    options = {"cv": peer.GroupKFold(2), "groups": np.arange(len(y)) // 4}
    expected = peer.cross_validate(tree, X, y, return_train_score=True, **options)
    for key, scores in model_selection.cross_validate(tree, X, y, **options).items():
        np.testing.assert_allclose(scores, expected[key])

    options = {"param_name": "max_depth", "param_range": [1, 3], "cv": 2}
    actual = model_selection.compute_validation_curve(tree, X, y, **options)
    np.testing.assert_allclose(actual, peer.validation_curve(tree, X, y, **options))

    options = {"train_sizes": [0.4, 1.0], "cv": 2, "shuffle": True, "random_state": 3}
    actual = model_selection.compute_learning_curve(tree, X, y, **options)
    for pair in zip(actual, peer.learning_curve(tree, X, y, **options), strict=True):
        np.testing.assert_allclose(*pair)

    grid = {"max_depth": [1, 3]}
    nested = model_selection.cross_validate_search(tree, grid, X, y, 2, inner_cv=3)
    expected = peer.cross_val_score(peer.GridSearchCV(tree, grid, cv=3), X, y, cv=2)
    np.testing.assert_allclose(nested["test_score"], expected)
