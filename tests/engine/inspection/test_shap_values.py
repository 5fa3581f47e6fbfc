"""SHAP values against their definition, evaluated by recursion over every coalition."""

import itertools
import math

import numpy as np
import pytest

import boosting_lab as lab
from boosting_lab.ensembles import list_trees
from boosting_lab.errors import InputError
from boosting_lab.inspection import compute_shap_values
from boosting_lab.inspection.shap import by_leaf, by_level, paths
from boosting_lab.inspection.shap.columns import compute_shap_columns


@pytest.fixture(autouse=True)
def lower_row_threshold(monkeypatch):
    """So that small inputs reach both algorithms for a sum of trees."""
    monkeypatch.setattr("boosting_lab.inspection.shap.values.MAX_ROWS_BY_LEVEL", 10)


def make_problem(class_count, row_count=60):
    """Two numeric features, one with missing values, and a categorical one."""
    rng = np.random.default_rng(class_count)
    numbers, codes = rng.normal(size=(row_count, 2)), rng.integers(4, size=row_count)
    y = numbers[:, 0] * numbers[:, 1] + numbers[:, 0] + codes % 2
    numbers[::7, 0] = np.nan
    X = [[*row, "abcd"[code]] for row, code in zip(numbers.tolist(), codes, strict=True)]
    y = y.argsort().argsort() * class_count // row_count if class_count else np.exp(y / 3)
    return X, y, rng.uniform(0.2, 2, row_count)


def compute_expected_output(tree, node_values, x, known, node=0):
    feature, left = tree.feature[node], tree.left[node]
    if feature < 0:
        return node_values[node]
    if feature in known:
        child = left + tree.goes_right(np.array([node]), x[[feature]])[0]
        return compute_expected_output(tree, node_values, x, known, child)
    outputs = [
        tree.weight[child] * compute_expected_output(tree, node_values, x, known, child)
        for child in (left, left + 1)
    ]
    return sum(outputs) / tree.weight[node]


def compute_coalition_output(model, x, known):
    def encode_vote(fractions):
        votes = np.eye(model.n_classes)[(fractions + 1e-12 * np.eye(model.n_classes)[0]).argmax(-1)]
        return 2 * (votes[..., 1:] - votes[..., :1] if model.n_classes == 2 else votes)

    outputs = []
    for member in model.members:
        trees = list_trees(member)
        is_forest = len(trees) > len(member.learners)
        encode = encode_vote if model.hard_votes and not is_forest else np.asarray
        parts = [compute_expected_output(tree, encode(tree.value), x, known) for tree in trees]
        output = np.mean(parts, axis=0) if is_forest else np.concatenate(parts)
        outputs.append(encode_vote(output) if is_forest and model.hard_votes else output)
    outputs, votes = np.array(outputs), np.array([member.vote for member in model.members])
    if model.aggregation == "median":
        order = outputs[:, 0].argsort()
        return outputs[order[votes[order].cumsum().searchsorted(votes.sum() / 2)]]
    if model.aggregation == "mean":
        return outputs.mean(axis=0)
    return (model.initial_score + votes @ outputs) * model.decision_scale


def compute_brute_force_values(model, x):
    """The mean of each feature's marginal contribution over every order of the features."""
    features = range(len(x))
    outputs = {
        frozenset(known): compute_coalition_output(model, x, known)
        for size in range(len(x) + 1)
        for known in itertools.combinations(features, size)
    }
    values = np.zeros((len(x), len(model.initial_score)))
    for order in itertools.permutations(features):
        for index, feature in enumerate(order):
            before = frozenset(order[:index])
            values[feature] += outputs[before | {feature}] - outputs[before]
    return values / math.factorial(len(x)), outputs[frozenset()]


def compute_explained_output(estimator, X):
    for name in ("decision_function", "predict_proba"):
        if hasattr(estimator, name):
            return getattr(estimator, name)(X)
    return np.log(estimator.predict(X)) if estimator.model_.log_link else estimator.predict(X)


ENSEMBLE = {"n_estimators": 3, "max_depth": 3, "random_state": 0}
CASES = [
    (lab.DecisionTreeRegressor(), 0),
    (lab.DecisionTreeClassifier(class_weight={0: 5, 1: 1}), 2),
    (lab.BaggingRegressor(max_features=2, **ENSEMBLE), 0),
    (lab.RandomForestClassifier(class_weight="balanced_subsample", **ENSEMBLE), 3),
    (lab.ExtraTreesClassifier(**ENSEMBLE), 2),
    (lab.AdaBoostClassifier(**ENSEMBLE), 2),
    (lab.AdaBoostClassifier(**ENSEMBLE), 3),
    (lab.AdaBoostClassifier(weak_learner="forest", **ENSEMBLE), 2),
    (lab.AdaBoostRegressor(**ENSEMBLE), 0),
    (lab.AdaBoostRegressor(weak_learner="forest", **ENSEMBLE), 0),
    (lab.GradientBoostingRegressor(loss="poisson", subsample=0.7, **ENSEMBLE), 0),
    (lab.GradientBoostingClassifier(loss="exponential", **ENSEMBLE), 2),
    (lab.GradientBoostingClassifier(second_order=True, **ENSEMBLE), 3),
]


@pytest.mark.parametrize(("estimator", "class_count"), CASES, ids=repr)
def test_values_equal_brute_force_and_add_up_to_the_output(estimator, class_count):
    X, y, weights = make_problem(class_count)
    estimator.fit(X, y, weights)
    X[1][2] = "unseen"
    values, base_value = compute_shap_values(estimator, X)
    expected_outputs = compute_explained_output(estimator, X)
    np.testing.assert_allclose(values.sum(axis=1) + base_value, expected_outputs, atol=1e-12)
    # Few rows take another algorithm.
    np.testing.assert_allclose(compute_shap_values(estimator, X[:9])[0], values[:9], atol=1e-12)
    for row, x in enumerate(estimator._encode_features(X[:2])):
        expected, expected_base = compute_brute_force_values(estimator.model_, x)
        np.testing.assert_allclose(values[row], expected.squeeze(), atol=1e-12)
        np.testing.assert_allclose(base_value, expected_base.squeeze(), atol=1e-12)


def test_conjunction_of_two_features_has_hand_computed_values():
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    values, base_value = compute_shap_values(lab.DecisionTreeRegressor().fit(X, [0, 0, 0, 8]), X)
    assert base_value == 2
    np.testing.assert_allclose(values, [[-1, -1], [-3, 1], [1, -3], [3, 3]])


@pytest.mark.parametrize("row_count", [3, 60])
def test_batch_sizes_do_not_change_the_values(row_count, monkeypatch):
    X, y, _ = make_problem(3)
    estimator = lab.GradientBoostingClassifier(**ENSEMBLE).fit(X, y)
    expected, expected_base = compute_shap_values(estimator, X[:row_count])
    for module, name, size in [
        (paths, "MAX_BATCH_NODES", 20),
        (by_leaf, "MAX_BLOCK_EDGES", 20),
        (by_leaf, "CHUNK_SIZE", 500),
        (by_leaf, "MAX_TABLE_SLOTS", 0),
        (by_level, "MAX_BATCH_NODES", 20),
        (by_level, "CHUNK_SIZE", 1),
        (by_level, "MAX_TABLE_SIZE", 1),
    ]:
        monkeypatch.setattr(module, name, size)
    values, base_value = compute_shap_values(estimator, X[:row_count])
    np.testing.assert_allclose(values, expected, atol=1e-12)
    np.testing.assert_allclose(base_value, expected_base, atol=1e-12)


@pytest.mark.parametrize("row_count", [3, 11])
def test_path_with_seventy_features_adds_up(row_count):
    X = np.eye(71)[:, :70]
    estimator = lab.DecisionTreeRegressor().fit(X, np.append(1.2 ** -np.arange(70), 0))
    assert estimator.get_depth() > 64
    values, base_value = compute_shap_values(estimator, X[-row_count:])
    expected = estimator.predict(X[-row_count:])
    np.testing.assert_allclose(values.sum(axis=1) + base_value, expected, atol=1e-12)


@pytest.mark.parametrize("estimator", [lab.DecisionTreeRegressor(), lab.AdaBoostRegressor()])
def test_model_without_splits_has_zero_values(estimator):
    values, base_value = compute_shap_values(estimator.fit([[1], [2]], [5, 5]), [[1], [3]])
    assert (values.tolist(), base_value) == ([[0], [0]], 5)


def test_unsupported_models_are_refused_with_the_cause():
    X = np.random.default_rng(0).normal(size=(80, 20))
    logistic = lab.AdaBoostClassifier(n_estimators=1, weak_learner="logistic")
    with pytest.raises(InputError, match="not trees"):
        compute_shap_values(logistic.fit(X, X[:, 0] > 0), X)
    median = lab.AdaBoostRegressor(n_estimators=3, max_depth=6, random_state=0)
    with pytest.raises(InputError, match=r"weighted median.*limit is 14"):
        compute_shap_values(median.fit(X, X.sum(axis=1)), X)
    with pytest.raises(InputError, match=r"got builtins\.str"):
        compute_shap_values("forest", X)


@pytest.mark.parametrize("class_count", [2, 3])
def test_columns_add_up_to_the_explained_probability(class_count):
    X, y, _ = make_problem(class_count)
    estimator = lab.RandomForestClassifier(**ENSEMBLE).fit(X, y)
    columns = compute_shap_columns(estimator, X, ["a", "base", "c"])
    assert list(columns) == ["shap_base_", "shap_a", "shap_base", "shap_c"]
    probabilities = estimator.predict_proba(X)
    expected = probabilities[:, 1] if class_count == 2 else probabilities.max(axis=1)
    np.testing.assert_allclose(sum(columns.values()), expected, atol=1e-12)
