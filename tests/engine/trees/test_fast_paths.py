"""Each test shows that a fast path ran, and that the trees equal the reference splitter's."""

import pickle
from functools import partialmethod
from itertools import islice

import numpy as np
import pytest

from boosting_lab.ensembles import Fit, Problem, Recipe
from boosting_lab.trees import Tree, TreeGrower
from boosting_lab.trees.fast_paths import (
    block_search,
    dense_histograms,
    direct_scan,
    duplicate_rows,
    histogram_subtraction,
    sampled_histograms,
)
from boosting_lab.trees.fast_paths.small_trees import grower as small_trees
from boosting_lab.trees.fast_paths.small_trees import lazy_tree
from boosting_lab.trees.growth import fixed_point
from boosting_lab.trees.splitting import protocol
from tests.engine.trees.samples import (
    EDGE_CASES,
    assert_same_trees,
    fit_tree,
    fit_trees,
    make_edge_case_problem,
    make_mixed_problem,
    make_smooth_data,
)

TREE = Recipe("tree", max_depth=None, min_samples_leaf=2)
BAGGING = Recipe("bagging", 3, max_depth=None)
FOREST = Recipe("forest", 3, max_depth=None, max_features=2)
ADABOOST = Recipe("adaboost", 3, max_depth=3, min_samples_leaf=7)
GRADIENT = Recipe("gradient", 3, max_depth=4, subsample=0.7)
SECOND_ORDER = Recipe("gradient", 3, max_depth=4, max_bins=16, second_order=True)

for_each_weighting = pytest.mark.parametrize("weights", [None, "whole", "real"])


def for_each_recipe(*recipes):
    return pytest.mark.parametrize("recipe", recipes, ids=lambda recipe: recipe.method)


@pytest.fixture
def record_results(monkeypatch):
    """Replace a function with one that appends each result other than None to a list."""

    def install(owner, name):
        results, function = [], getattr(owner, name)

        def record(*arguments):
            if (result := function(*arguments)) is not None:
                results.append(result)
            return result

        monkeypatch.setattr(owner, name, record)
        return results

    return install


@pytest.fixture(autouse=True)
def lower_size_thresholds(monkeypatch):
    """Let the fast paths for large tables run on small ones."""
    monkeypatch.setattr(histogram_subtraction, "MIN_COUNTED_SIZE", 0)
    monkeypatch.setattr(sampled_histograms, "MIN_COUNTED_SIZE", 0)


@pytest.fixture
def block_histograms(monkeypatch, record_results):
    monkeypatch.setattr(small_trees, "MAX_SMALL_TREE_SIZE", 0)
    monkeypatch.setattr(block_search, "MIN_SEARCH_SIZE", 0)
    monkeypatch.setattr(block_search, "MIN_ENTRIES_PER_BLOCK", 0)
    return record_results(block_search.BlockSearchFinder, "_build_histograms")


def assert_matches_reference(problem, recipe):
    trees = fit_trees(problem, recipe)
    with pytest.MonkeyPatch.context() as patch:
        initialize = partialmethod(TreeGrower.__init__, use_fast_paths=False)
        patch.setattr(TreeGrower, "__init__", initialize)
        expected_trees = fit_trees(problem, recipe)
    assert_same_trees(trees, expected_trees)
    for tree, expected in zip(trees, expected_trees, strict=True):
        assert tree.gain == pytest.approx(expected.gain)


def make_tied_problem(is_weighted):
    """Repeated rows, splits of zero gain, and an outlier that forces nodes to be rescaled."""
    random = np.random.default_rng(0)
    X = np.floor(random.random((600, 4)) ** 2 * [2, 3, 5, 60])
    y = np.floor(random.random(600) * 3)
    y[0] = 1e15
    weights = random.random(600) if is_weighted else None
    return Problem(X, y, 0, weights, [False, True, False, False])


def make_one_hot_problem(n_classes, weights):
    """36 one-hot columns, one inverted and one with missing values, and two numeric columns."""
    random = np.random.default_rng(0)
    categories = np.floor(random.random((500, 3)) ** 2 * 12)
    one_hot = (categories[:, :, None] == np.arange(12)).reshape(500, -1)
    X = np.column_stack([one_hot, np.floor(random.random((500, 2)) * [6, 60])])
    X[:, 5] = 1 - X[:, 5]
    X[random.random(500) < 0.1, 7] = np.nan
    y = categories[:, 0] % 3 + X[:, -1] / 30 + 2 * random.random(500)
    y = np.floor(y % (n_classes or 9))
    y[0] = 0 if n_classes else 1e15  # forces nodes to be rescaled
    values = random.random(500)
    weights = {None: None, "whole": np.floor(values * 4), "real": values}[weights]
    return Problem(X, y, n_classes, weights)


@for_each_recipe(TREE, BAGGING, FOREST, ADABOOST)
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("decimals", [2, 9], ids=["ties", "distinct"])
def test_direct_scan_matches_the_reference(record_results, recipe, n_classes, decimals):
    scans = record_results(direct_scan, "scan_entries")
    X, y = make_smooth_data(n_classes)
    assert_matches_reference(Problem(X.round(decimals), y, n_classes), recipe)
    assert scans


@for_each_recipe(TREE, BAGGING, ADABOOST, GRADIENT, SECOND_ORDER)
@pytest.mark.parametrize("n_classes", [0, 2, 3, 6])
def test_histogram_subtraction_matches_the_reference(record_results, recipe, n_classes):
    levels = record_results(histogram_subtraction.HistogramCache, "create_next_level")
    assert_matches_reference(make_mixed_problem(n_classes), recipe)
    assert levels


@for_each_recipe(TREE, BAGGING)
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("bins_per_entry", [1, 6], ids=["features drop out", "all features"])
def test_histogram_subtraction_follows_rescaled_nodes(
    monkeypatch, record_results, recipe, is_weighted, bins_per_entry
):
    monkeypatch.setattr(histogram_subtraction, "BINS_PER_ENTRY", bins_per_entry)
    levels = record_results(histogram_subtraction.HistogramCache, "create_next_level")
    assert_matches_reference(make_tied_problem(is_weighted), recipe)
    assert len(levels) > 3


@for_each_recipe(TREE, BAGGING, GRADIENT)
@for_each_weighting
@pytest.mark.parametrize("n_classes", [0, 2, 5])
def test_sparse_one_hot_bins_match_the_reference(record_results, recipe, n_classes, weights):
    levels = record_results(histogram_subtraction, "count_level")
    assert_matches_reference(make_one_hot_problem(n_classes, weights), recipe)
    assert levels[0].table.bins.shape == (500, 3 + 1 + 2)  # categories, a missing value, numbers


@for_each_weighting
@pytest.mark.parametrize("n_classes", [0, 2, 3, 6])
def test_sampled_histograms_match_the_reference(record_results, n_classes, weights):
    searches = record_results(sampled_histograms, "find_best_splits")
    assert_matches_reference(make_mixed_problem(n_classes, weights=weights), FOREST)
    assert searches


@for_each_recipe(TREE, FOREST)
def test_histograms_offer_no_split_if_every_feature_is_constant(recipe):
    trees = fit_trees(Problem(np.ones((40, 3)), np.arange(40) % 2, 2), recipe)
    assert {tree.n_nodes for tree in trees} == {1}


def test_a_tree_keeps_growing_once_its_only_counted_feature_is_constant():
    x = np.arange(2000.0)
    X, y = np.column_stack([x % 2, x]), x % 2 * 10_000 + x
    np.testing.assert_array_equal(fit_tree(Problem(X, y, 0)).predict(X)[:, 0], y)


@for_each_recipe(TREE, BAGGING, ADABOOST, GRADIENT)
@for_each_weighting
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_block_search_matches_the_reference(block_histograms, recipe, n_classes, weights):
    assert_matches_reference(make_mixed_problem(n_classes, n_rows=300, weights=weights), recipe)
    assert block_histograms


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", EDGE_CASES)
def test_gain_bounds_hold_for_extreme_targets(block_histograms, kind, seed):
    recipe = Recipe("tree", max_depth=6, min_samples_leaf=1 if seed < 4 else 40)
    assert_matches_reference(make_edge_case_problem(kind, seed), recipe)
    assert block_histograms


@pytest.mark.parametrize("n_classes", [0, 2])
def test_block_search_skips_most_thresholds(block_histograms, n_classes):
    X, y = make_smooth_data(n_classes, n_rows=3000, n_features=5)
    fit_tree(Problem(X, y, n_classes), max_depth=2)
    assert len(block_histograms) == 2
    assert max(len(histograms.codes) for histograms in block_histograms) < X.size / 8


def test_block_search_continues_after_the_last_tree_of_a_batch_is_complete(block_histograms):
    X, y = make_smooth_data(2, n_rows=400)
    y[X[:, 1] > 1.5] = 2  # one split separates this class
    assert_matches_reference(Problem(X, y, 3), Recipe("gradient", 1, max_depth=3))
    assert len(block_histograms) == 3


@for_each_recipe(TREE, BAGGING, FOREST, GRADIENT)
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        [(protocol, "MAX_CHUNK_SIZE", 1), (dense_histograms, "CHUNK_SIZE", 500)],
        [(fixed_point, "MAX_WEIGHT_BITS", 0)],
        [(fixed_point, "IN_WASM", not fixed_point.IN_WASM)],
    ],
    ids=["small chunks", "unpacked weights", "other platform"],
)
def test_memory_layout_changes_no_tree(monkeypatch, block_histograms, recipe, n_classes, settings):
    problem = make_mixed_problem(n_classes)
    expected = fit_trees(problem, recipe)
    for setting in settings:
        monkeypatch.setattr(*setting)
    assert_same_trees(fit_trees(problem, recipe), expected)


@for_each_recipe(
    Recipe("adaboost", 8, max_depth=1, learning_rate=1, criterion="entropy"),
    Recipe("adaboost", 8, max_depth=3, resample=True),
    Recipe("gradient", 8, max_depth=5, subsample=0.5),
)
@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize("decimals", [1, 9], ids=["ties", "distinct"])
def test_small_trees_match_the_reference(record_results, recipe, n_classes, decimals):
    trees = record_results(small_trees.SmallTreeGrower, "grow_tree")
    X, y = make_smooth_data(n_classes, n_rows=80, n_features=2)
    assert_matches_reference(Problem(X.round(decimals), y, n_classes), recipe)
    assert trees


def test_a_small_multiclass_tree_matches_the_reference(record_results):
    trees = record_results(small_trees.SmallTreeGrower, "grow_tree")
    assert_matches_reference(Problem(*make_smooth_data(3), 3), Recipe("adaboost", 8, max_depth=3))
    assert trees


def test_lazy_trees_are_the_same_whenever_they_are_first_read(monkeypatch):
    problem, recipe = Problem(*make_smooth_data(2), 2), Recipe("gradient", 12, max_depth=3)
    expected = fit_trees(problem, recipe)
    assert isinstance(expected[0], lazy_tree.LazyTree)
    for latest, tree in zip(Fit(problem, recipe), expected, strict=True):
        assert_same_trees(latest.member.learners, [tree])
    monkeypatch.setattr(lazy_tree, "MAX_PENDING_TREES", 5)
    assert_same_trees(fit_trees(problem, recipe), expected)


@pytest.mark.parametrize("n_rounds", [2, 9], ids=["pending", "complete"])
def test_a_lazy_tree_is_pickled_as_a_plain_tree_without_training_rows(n_rounds):
    X, y = make_smooth_data(0)
    fit = Fit(Problem(X, y, 0), Recipe("gradient", 3, max_depth=2))
    list(islice(fit, n_rounds))
    pickled = pickle.dumps(fit.model)
    assert X[0, 0].tobytes() not in pickled
    model = pickle.loads(pickled)
    assert type(model.members[0].learners[0]) is Tree
    assert (model.predict(X) == fit.model.predict(X)).all()


def test_small_trees_of_one_topology_share_no_arrays():
    edited, other = (fit_tree(Problem(*make_smooth_data(0), 0), max_depth=2) for _ in range(2))
    edited.left[1], edited.depth[1] = -1, 9
    assert (other.left[1], other.depth[1]) == (3, 1)


@for_each_recipe(
    Recipe("tree", max_depth=None), BAGGING, FOREST, Recipe("extra", 3, max_depth=None)
)
@pytest.mark.parametrize("n_classes", [0, 2])
def test_merged_duplicate_rows_match_the_reference(monkeypatch, record_results, recipe, n_classes):
    monkeypatch.setattr(duplicate_rows, "MIN_MERGED_ROWS", 0)
    roots = record_results(duplicate_rows.DuplicateRowMerger, "merge_entries")
    problem = make_tied_problem(is_weighted=False)
    if n_classes:
        problem = Problem(problem.X, (problem.y == 1) * 1, 2, None, problem.categorical)
    assert_matches_reference(problem, recipe)
    assert roots[0].n_entries < len(roots[0].sample.flat_indices)
