"""Seeded data for the engine's tests. It is drawn with Generator.random, which never changes."""

import numpy as np

from boosting_lab.ensembles import Fit, Problem, Recipe
from boosting_lab.trees import (
    FeatureMatrix,
    FitTarget,
    Gini,
    GrowthParameters,
    SquaredError,
    TreeGrower,
)


def make_column(*values):
    return np.array(values, dtype=float)[:, None]


def make_smooth_data(n_classes, n_rows=200, n_features=3, seed=0):
    """Features that float32 holds exactly, and a noisy target."""
    random = np.random.default_rng(seed)
    X = (random.random((n_rows, n_features)) * 4 - 2).astype(np.float32).astype(float)
    y = X[:, 0] * X[:, 0] + X[:, -1] + 2 * random.random(n_rows)
    return X, (y.argsort().argsort() * n_classes // n_rows if n_classes else y)


def make_mixed_problem(n_classes, n_rows=200, seed=0, weights=None):
    """A continuous column, one with ties, and a numeric and a categorical with NaNs."""
    random = np.random.default_rng(seed)
    X = random.random((n_rows, 4))
    X[:, 1], X[:, 3] = np.floor(X[:, 1] * 7), np.floor(X[:, 3] * 5)
    y = X[:, 0] + X[:, 1] / 7 + X[:, 2] + X[:, 3] % 2 + random.random(n_rows)
    X[:, 2:][random.random((n_rows, 2)) < 0.15] = np.nan
    y = y.argsort().argsort() * n_classes // n_rows if n_classes else y
    random_values = random.random(n_rows)
    weights = {None: None, "whole": np.floor(random_values * 4), "real": random_values}[weights]
    return Problem(X, y, n_classes, weights, [False, False, False, True])


EDGE_CASES = ["noise", "mirrored", "spike", "heavy tails", "outlier", "steps"]


def make_edge_case_problem(kind, seed):
    random = np.random.default_rng(seed)
    X, noise = random.random((400, 3)), random.random(400)
    X[:, 1] = np.maximum(np.floor(X[:, 1] * 300), 100)  # ties, and one value that fills many blocks
    X[:, 2] = -X[:, 0] if kind == "mirrored" else X[:, 2]
    targets = {
        "noise": noise,
        "mirrored": np.floor(noise * 3),
        "spike": noise + 9 * (abs(X[:, 2] - 0.5) < 0.01),
        "heavy tails": 1 / (noise - 0.5),
        "outlier": noise + 1e15 * (noise == noise.max()),
        "steps": np.floor(X[:, 0] * 4) + np.floor(X[:, 1] / 100),
    }
    return Problem(X, targets[kind], 0, random.random(400) ** 12 if seed % 2 else None)


def fit_trees(problem, recipe, **options):
    members = Fit(problem, recipe, **options).finish_rounds().members
    return [tree for member in members for tree in member.learners]


def fit_tree(problem, max_depth=None, **settings):
    return fit_trees(problem, Recipe("tree", max_depth=max_depth, **settings))[0]


def create_grower(problem, max_bins=None):
    return TreeGrower(FeatureMatrix(problem.X, problem.categorical, max_bins, problem.weights > 0))


def grow_random_trees(problem, seeds, grower=None, **settings):
    """One tree for each seed, by the random splitter."""
    criterion = Gini(problem.n_classes) if problem.n_classes else SquaredError()
    return (grower or create_grower(problem)).grow_trees(
        FitTarget(problem.y, problem.weights, criterion),
        GrowthParameters(splitter="random", **settings),
        None if seeds is None else np.array(seeds, dtype=np.uint64),
    )


def find_node_rows(tree, X):
    """The rows that pass through each node."""
    rows = {0: np.arange(len(X))}
    for node in np.flatnonzero(tree.feature >= 0):
        left = tree.goes_left(node, X[rows[node], tree.feature[node]])
        rows[tree.left[node]], rows[tree.right[node]] = rows[node][left], rows[node][~left]
    return rows


def assert_same_trees(trees, expected_trees):
    assert len(trees) == len(expected_trees)
    for tree, expected in zip(trees, expected_trees, strict=True):
        for name in ("feature", "threshold", "left", "missing_left", "count", "depth"):
            np.testing.assert_array_equal(getattr(tree, name), getattr(expected, name), name)
        np.testing.assert_array_equal(tree.category_sets, expected.category_sets)
        np.testing.assert_allclose(tree.value, expected.value, atol=1e-10)


def create_target(problem, criterion=None):
    default = Gini(problem.n_classes) if problem.n_classes else SquaredError()
    return FitTarget(problem.y, problem.weights, criterion or default)


def grow_tree(problem, criterion=None, **parameters):
    target = create_target(problem, criterion)
    return create_grower(problem).grow_trees(target, GrowthParameters(**parameters))[0]
