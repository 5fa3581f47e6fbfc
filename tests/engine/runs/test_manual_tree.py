"""The hand-built tree: its link value, its scores, and the edits that CART makes."""

from types import SimpleNamespace

import numpy as np
import pytest

from boosting_lab.data.dataset import Dataset, Feature, Rows
from boosting_lab.ensembles import Recipe
from boosting_lab.errors import InputError
from boosting_lab.runs import manual_edits
from boosting_lab.runs.manual_tree import ManualTree, score_tree
from boosting_lab.runs.session import Session
from boosting_lab.settings import check_settings, parse_settings
from boosting_lab.settings.manual import MAX_SPLITS, format_splits, parse_splits
from boosting_lab.trees import GrowthParameters
from boosting_lab.utils.scheduling import run_to_completion


def race_greedy_tree(settings, dataset):
    manual = ManualTree(settings, dataset)
    greedy_tree = manual.grow_greedy_tree(manual.tree.n_leaves)
    return SimpleNamespace(
        manual=score_tree(manual.tree, dataset, manual.leaves),
        greedy=score_tree(greedy_tree, dataset),
    )


def load_problem(**raw_settings):
    settings = parse_settings({"method": "tree", **raw_settings})
    return settings, run_to_completion(Session().load_dataset(settings))


def make_table(n_classes, row_count=240):
    """A numeric, a categorical and a date feature, the first two with missing values."""
    random = np.random.default_rng(0)
    X = np.column_stack(
        [
            random.normal(size=row_count),
            random.integers(6, size=row_count),
            2020 + random.random(row_count),
        ]
    )
    y = X[:, 0] + X[:, 1] % 3 + X[:, 2] + random.normal(size=row_count)
    y = (y.astype(np.intp) % n_classes) if n_classes else y
    X[:, :2][random.random((row_count, 2)) < 0.15] = np.nan
    ids = np.arange(row_count, dtype=np.int32)
    train, test = (Rows(X[part], y[part], ids[part]) for part in (slice(160), slice(160, None)))
    features = (Feature("size"), Feature("kind", tuple("abcdef")), Feature("day", is_date=True))
    return Dataset(features, "y", tuple("pqr"[:n_classes]), train, test)


def build_manual_tree(dataset, splits=""):
    return ManualTree(parse_settings({"method": "tree", "splits": splits}), dataset)


@pytest.mark.parametrize("text", ["", "1_0~L2_-0.25~R2_1e-07", "3_c0.4_L~L1_inf_R~R3_c~LL1_1e30"])
def test_splits_round_trip(text):
    assert format_splits(parse_splits(text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1_0~L2_", "has “L2_”"),
        ("0_1", "has “0_1”"),
        ("1_nan", "has “1_nan”"),
        ("1_0~LL1_0", "“LL1_0”, whose parent node has no split"),
        ("1_0~2_0", "more than one split"),
        ("~".join("L" * depth + "1_0" for depth in range(21)), "deeper than 20"),
        ("~".join(["1_0"] * 256), "the limit is 255"),
    ],
)
def test_invalid_value_names_its_cause(text, cause):
    settings, error_messages = check_settings({"splits": text})
    assert cause in error_messages["splits"]
    assert settings["splits"] == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4_0", "feature 4, and the data set has 3 features"),
        ("1_c0", "“size”.*is numeric"),
        ("2_0.5", "“kind”.*is categorical"),
        ("2_c1.6", "index 6, and the last index is 5"),
    ],
)
def test_inapplicable_value_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        build_manual_tree(make_table(2), text)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_manual_tree_beats_greedy_cart_on_xor(seed):
    race = race_greedy_tree(*load_problem(data="xor", seed=seed, splits="1_0~L2_0~R2_0"))
    assert race.manual.leaf_count == race.greedy.leaf_count == 4
    assert race.manual.train_error < race.greedy.train_error
    assert race.manual.test_error < race.greedy.test_error


def test_scores_match_direct_counts():
    settings, dataset = load_problem(splits="2_0")
    race = race_greedy_tree(settings, dataset)
    for rows, error in (
        (dataset.train, race.manual.train_error),
        (dataset.test, race.manual.test_error),
    ):
        mismatch = np.mean((rows.X[:, 1] <= 0) != rows.y)
        assert error == pytest.approx(min(mismatch, 1 - mismatch))


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_best_root_split_ties_with_greedy_cart(n_classes):
    dataset = make_table(n_classes)
    splits = format_splits(manual_edits.apply_best_split(build_manual_tree(dataset), ""))
    race = race_greedy_tree(parse_settings({"splits": splits}), dataset)
    assert race.manual.train_error == pytest.approx(race.greedy.train_error)
    assert race.manual.test_error == pytest.approx(race.greedy.test_error)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_completing_an_empty_tree_gives_cart(n_classes):
    dataset = make_table(n_classes)
    empty = build_manual_tree(dataset)
    splits = run_to_completion(
        manual_edits.complete_with_cart(empty, Recipe("tree", max_depth=5, min_samples_leaf=2))
    )
    actual = build_manual_tree(dataset, format_splits(splits)).tree
    expected = empty.grow_cart(empty.get_rows(""), GrowthParameters(5, 2))
    X = np.concatenate([dataset.train.X, dataset.test.X])
    np.testing.assert_allclose(actual.predict(X), expected.predict(X), atol=1e-6)


@pytest.mark.parametrize(
    "limits",
    [{}, {"maxleaves": 5}, {"mingain": 0.01}, {"minsplit": 40}, {"classweight": "balanced"}],
)
def test_completion_follows_the_settings_of_the_run(limits):
    raw_settings = {"method": "tree", "data": "penguins", "depth": 4, **limits}
    run = run_to_completion(Session().load_run(raw_settings))
    empty = ManualTree(run.settings, run.dataset)
    splits = format_splits(run_to_completion(manual_edits.complete_with_cart(empty, run.recipe)))
    actual = ManualTree({**run.settings, "splits": splits}, run.dataset).tree
    expected, X = run.members[-1].learners[0], run.dataset.train.X
    np.testing.assert_allclose(actual.predict(X), expected.predict(X), atol=1e-9)


def test_completion_keeps_manual_splits_and_respects_limits():
    _, dataset = load_problem(data="wave", points=1000)
    manual = build_manual_tree(dataset, "1_0.5~R1_99")  # its last leaf has no rows
    splits = run_to_completion(
        manual_edits.complete_with_cart(manual, Recipe("tree", max_depth=20))
    )
    assert len(splits) == MAX_SPLITS
    assert set(manual.splits) < set(parse_splits(format_splits(splits)))
    with pytest.raises(InputError, match="such as depth 1"):
        run_to_completion(manual_edits.complete_with_cart(manual, Recipe("tree", max_depth=1)))


def test_best_split_of_an_empty_node_is_refused():
    with pytest.raises(InputError, match="No training row reaches"):
        manual_edits.apply_best_split(build_manual_tree(make_table(2), "3_0"), "L")


@pytest.mark.parametrize("feature", range(3))
def test_initial_split_has_rows_on_both_sides(feature):
    dataset = make_table(2)
    splits = manual_edits.apply_initial_split(build_manual_tree(dataset), "", feature)
    assert build_manual_tree(dataset, format_splits(splits)).tree.count.all()
