"""Parameters, methods and attributes that have scikit-learn's name must have its meaning."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, tree
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder

import boosting_lab as lab
from boosting_lab.errors import InputError
from tests.engine.trees.samples import make_smooth_data

X, VALUES = make_smooth_data(0, n_rows=300)
LABELS = np.digitize(VALUES, [1.5, 4])
# No splits tie, and sums are exact, so that scikit-learn splits no pure node on rounding noise.
WEIGHTS = np.random.default_rng(1).integers(512, 1536, 300) / 1024
TARGETS = {"Classifier": LABELS, "Regressor": VALUES}
parametrize_tasks = pytest.mark.parametrize("task", TARGETS)


def fit_both(name, y, **parameters):
    libraries = lab, tree if name.startswith("Decision") else ensemble
    return [
        getattr(library, name)(random_state=0, **parameters).fit(X, y, WEIGHTS)
        for library in libraries
    ]


def assert_same(models, get_value):
    np.testing.assert_allclose(*map(get_value, models), atol=1e-9, rtol=0)


def predict_outputs(model):
    return getattr(model, "predict_proba", model.predict)(X)


def list_nodes_depth_first(nodes, node=0):
    if (left := nodes.children_left[node]) < 0:
        return [node]
    children = left, nodes.children_right[node]
    return [node, *(index for child in children for index in list_nodes_depth_first(nodes, child))]


@parametrize_tasks
@pytest.mark.parametrize(
    "parameters",
    [
        {"ccp_alpha": 0.01},
        {"max_leaf_nodes": 9},
        {"min_samples_split": 40},
        {"min_samples_split": 0.2},
        {"min_impurity_decrease": 0.01},
        {"min_weight_fraction_leaf": 0.07},
    ],
    ids=str,
)
def test_tree_limits_give_the_same_nodes(task, parameters):
    models = fit_both(f"DecisionTree{task}", TARGETS[task], **parameters)
    assert_same(models, predict_outputs)
    assert_same(models, lambda m: [m.get_depth(), m.get_n_leaves(), m.tree_.node_count])

    def tabulate_nodes(model):
        nodes = model.tree_
        columns = [nodes.impurity, nodes.n_node_samples, nodes.weighted_n_node_samples]
        table = np.vstack([*columns, model.decision_path(X).toarray()])
        return table[:, list_nodes_depth_first(nodes)]

    assert_same(models, tabulate_nodes)
    assert_same(models, lambda model: model.tree_.impurity[model.apply(X)])


@parametrize_tasks
def test_pruning_path_matches(task):
    models = fit_both(f"DecisionTree{task}", TARGETS[task], min_samples_leaf=5, ccp_alpha=0.1)
    paths = [model.cost_complexity_pruning_path(X, TARGETS[task], WEIGHTS) for model in models]
    assert_same(paths, lambda path: [path.ccp_alphas, path.impurities])
    assert_same(paths, pd.DataFrame)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3, 2: 0.5}], ids=str)
@pytest.mark.parametrize("name", ["DecisionTreeClassifier", "RandomForestClassifier"])
def test_class_weight_matches(name, class_weight):
    forest = {"n_estimators": 2, "bootstrap": False, "max_features": None}
    parameters = forest if "Forest" in name else {}
    models = fit_both(name, LABELS, max_depth=3, class_weight=class_weight, **parameters)
    assert_same(models, predict_outputs)


def test_balanced_subsample_balances_every_root():
    models = fit_both(
        "RandomForestClassifier", LABELS, n_estimators=3, class_weight="balanced_subsample"
    )
    assert_same(models, lambda m: [member.tree_.value[0].ravel() for member in m.estimators_])


@pytest.mark.parametrize(
    "name", ["BaggingRegressor", "RandomForestRegressor", "ExtraTreesRegressor"]
)
@pytest.mark.parametrize("max_samples", [None, 40, 0.25])
def test_estimators_samples_are_the_rows_of_each_tree(name, max_samples):
    parameters = {"n_estimators": 3, "bootstrap": True, "max_samples": max_samples}
    models = [getattr(library, name)(**parameters).fit(X, VALUES) for library in (lab, ensemble)]
    assert_same(models, lambda model: list(map(len, model.estimators_samples_)))
    for member, rows in zip(models[0].estimators_, models[0].estimators_samples_, strict=True):
        assert member.tree_.value[0, 0] == pytest.approx(VALUES[rows].mean())


def test_a_float_max_samples_is_a_fraction_of_the_total_weight():
    models = fit_both("RandomForestRegressor", VALUES, n_estimators=2, max_samples=0.9)
    assert_same(models, lambda model: list(map(len, model.estimators_samples_)))
    with pytest.warns(UserWarning, match="draws 1 rows of 300"):
        models[0].fit(X, VALUES, WEIGHTS / WEIGHTS.sum())


def test_bagging_draws_rows_without_replacement_and_features_for_each_tree():
    frame = pd.DataFrame(X).assign(shop=np.array(list("abc"))[LABELS]).rename(columns=str)
    for library, features in ((lab, frame), (ensemble, frame.assign(shop=LABELS))):
        model = library.BaggingRegressor(bootstrap=False, max_samples=50, max_features=0.5)
        model.fit(features, VALUES)
        assert {len(set(rows)) for rows in model.estimators_samples_} == {50}
        assert {len(set(columns)) for columns in model.estimators_features_} == {2}
        pairs = zip(model.estimators_, model.estimators_features_, strict=True)
        outputs = [member.predict(features.to_numpy()[:, columns]) for member, columns in pairs]
        np.testing.assert_allclose(np.mean(outputs, axis=0), model.predict(features))


@pytest.mark.parametrize("parameters", [{"max_features": 1}, {"splitter": "random"}], ids=str)
def test_random_trees_have_the_same_mean_training_score(parameters):
    scores = [
        [
            library.DecisionTreeRegressor(max_depth=3, random_state=seed, **parameters)
            .fit(X, VALUES)
            .score(X, VALUES)
            for seed in range(100)
        ]
        for library in (lab, tree)
    ]
    assert np.mean(scores[0]) == pytest.approx(np.mean(scores[1]), abs=0.06)
    assert np.std(scores[0]) == pytest.approx(np.std(scores[1]), rel=0.4)


@pytest.mark.parametrize(
    ("task", "y", "loss"),
    [
        ("Classifier", LABELS, "log_loss"),
        ("Classifier", LABELS > 0, "log_loss"),
        ("Classifier", LABELS > 0, "exponential"),
        ("Regressor", VALUES, "squared_error"),
        ("Regressor", VALUES, "huber"),
    ],
)
def test_gradient_boosting_attributes_match(task, y, loss):
    parameters = {"n_estimators": 8, "loss": loss, "max_leaf_nodes": 4, "min_samples_leaf": 10}
    models = fit_both(f"GradientBoosting{task}", y, **parameters)
    assert_same(models, lambda model: model.train_score_)
    assert_same(models, lambda model: [*model.apply(X).shape, *model.estimators_.shape])
    assert_same(models, lambda model: model.estimators_[3, -1].predict(X))
    if task == "Classifier":
        assert_same(models, lambda model: model.predict_log_proba(X))
        assert_same(models, lambda m: [np.ravel(s) for s in m.staged_decision_function(X)])


def test_subsampled_gradient_boosting_has_similar_loss_curves():
    models = fit_both(
        "GradientBoostingRegressor", VALUES, n_estimators=40, subsample=0.5, max_features=2
    )
    for name in ("train_score_", "oob_scores_", "oob_improvement_"):
        actual, expected = (getattr(model, name).sum() for model in models)
        assert actual == pytest.approx(expected, rel=0.2), name


@pytest.mark.filterwarnings("ignore:.*friedman_mse")
def test_friedman_mse_matches():
    models = fit_both("DecisionTreeRegressor", VALUES, criterion="friedman_mse", max_depth=3)
    assert_same(models, predict_outputs)


@pytest.mark.parametrize("library", [lab, tree])
def test_adaboost_takes_a_tree_as_its_first_argument(library):
    parameters = {"max_leaf_nodes": 3, "class_weight": {1: 0.7}, "criterion": "entropy"}
    models = [
        lab.AdaBoostClassifier(library.DecisionTreeClassifier(**parameters), n_estimators=6),
        ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(**parameters), n_estimators=6),
    ]
    assert_same(models, lambda model: model.fit(X, LABELS, WEIGHTS).estimator_errors_)
    assert_same(models, lambda model: [member.predict(X) for member in model.estimators_])


@pytest.mark.parametrize("library", [lab, tree])
def test_grid_search_sets_nested_parameters(library):
    model = lab.BaggingRegressor(estimator=library.DecisionTreeRegressor(), random_state=0)
    search = GridSearchCV(model, {"estimator__max_depth": [1, 4]}, cv=2).fit(X, VALUES)
    assert {member.get_depth() for member in search.best_estimator_.estimators_} == {4}
    assert model.get_params()["estimator__max_depth"] is None


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lab.BaggingRegressor(KNeighborsClassifier()), "estimator must be a regressor"),
        (lab.BaggingClassifier(tree.DecisionTreeRegressor()), "estimator must be a classifier"),
        (lab.AdaBoostClassifier(KNeighborsClassifier()), "takes no sample_weight"),
        (
            lab.BaggingClassifier(tree.DecisionTreeClassifier(), max_depth=2),
            "max_depth=2 conflicts",
        ),
        (lab.BaggingRegressor(tree.DecisionTreeRegressor(criterion="poisson")), "got 'poisson'"),
        (lab.ExtraTreesClassifier(oob_score=True), "oob_score=True requires bootstrap=True"),
        (lab.BaggingClassifier(bootstrap=False, max_samples=301), "at most 300"),
        (lab.DecisionTreeClassifier(class_weight={"1": 2}), "class_weight names '1'"),
    ],
)
def test_unsupported_parameters_are_rejected(model, cause):
    with pytest.raises(InputError, match=cause):
        model.fit(X, LABELS)


def test_adaboost_boosts_any_classifier():
    models = fit_both("AdaBoostClassifier", LABELS, estimator=GaussianNB(), n_estimators=4)
    assert_same(models, lambda model: model.estimator_errors_)
    assert_same(models, lambda model: model.predict(X))


def test_bagging_averages_any_classifier_over_its_samples():
    y = np.array(list("abc"))[LABELS]
    model = lab.BaggingClassifier(KNeighborsClassifier(), 3, max_features=2).fit(X, y)
    samples = zip(model.estimators_samples_, model.estimators_features_, strict=True)
    outputs = [
        KNeighborsClassifier().fit(X[rows][:, columns], y[rows]).predict_proba(X[:, columns])
        for rows, columns in samples
    ]
    np.testing.assert_allclose(model.predict_proba(X), np.mean(outputs, axis=0))
    assert len(model) == 3 and not hasattr(model, "feature_importances_")


def test_grid_search_compares_ensembles_as_pipeline_steps():
    steps = [lab.RandomForestRegressor(2, max_depth=1), lab.BaggingRegressor(5)]
    search = GridSearchCV(Pipeline([("model", steps[0])]), {"model": steps}, cv=2)
    assert len(search.fit(X, VALUES).best_estimator_["model"]) == 5


def test_oob_score_takes_a_metric():
    def compute_f1(y, predictions):
        return f1_score(y, predictions, average="macro")

    model = lab.RandomForestClassifier(40, oob_score=compute_f1, random_state=0).fit(X, LABELS)
    assert model.oob_score_ == compute_f1(LABELS, model.oob_decision_function_.argmax(axis=1))


def test_one_hot_pipeline_passes_a_sparse_matrix():
    codes = np.floor(X * 2)
    pipelines = [
        make_pipeline(OneHotEncoder(), library.DecisionTreeRegressor(max_depth=3)).fit(
            codes, VALUES
        )
        for library in (lab, tree)
    ]
    assert hasattr(pipelines[0][0].transform(codes), "toarray")
    assert_same(pipelines, lambda pipeline: pipeline.predict(codes))
    rows = pipelines[0][0].transform(codes).astype(np.float32)
    assert_same(pipelines, lambda p: p[1].tree_.n_node_samples[p[1].tree_.apply(rows)])


@parametrize_tasks
@pytest.mark.parametrize(
    "options", [{}, {"max_depth": 1, "show_weights": True, "decimals": 4, "spacing": 2}], ids=str
)
def test_export_text_matches(task, options):
    actual, expected = fit_both(
        f"DecisionTree{task}", TARGETS[task], max_depth=4, min_samples_leaf=10
    )
    options = {"feature_names": ["a", "b", "c"], **options}
    assert lab.export_text(actual, **options) == tree.export_text(expected, **options)
