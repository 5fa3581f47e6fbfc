import numpy as np
import pytest

from boosting_lab.data import prepare, read_table
from boosting_lab.ensembles import Recipe
from boosting_lab.ensembles.early_stopping import choose_validation_rows
from boosting_lab.errors import InputError
from boosting_lab.model_selection.folds import create_dataset_folds
from boosting_lab.runs.recipe import build_problem

ROW_COUNT = 60
INDICES = np.arange(ROW_COUNT)


def make_table(**columns):
    columns = {"x": INDICES * 37 % 61 + 0.5, **columns}
    columns.setdefault("label", np.where(INDICES % 2, "a", "b"))
    rows = zip(*columns.values(), strict=True)
    return read_table("\n".join(",".join(map(str, row)) for row in [columns, *rows]).encode())


def list_inner_splits(dataset):
    """Return the table rows on both sides of each fold, and of early stopping's split."""
    problem, ids = build_problem(dataset), dataset.train.ids
    mask = choose_validation_rows(problem, Recipe("gradient", validation_fraction=0.2))
    folds = create_dataset_folds(dataset)
    assert len(folds) == 5
    return [(ids[~mask], ids[mask])] + [
        (ids[train], ids[validation]) for train, validation in folds
    ]


@pytest.mark.parametrize("seed", range(3))
def test_no_split_divides_a_group(seed):
    shops = INDICES**2 % 23
    table = make_table(shop=[f"shop {n}" for n in shops])
    dataset = prepare(table, holdout="group", split_by="shop", seed=seed)
    assert [feature.name for feature in dataset.features] == ["x"]
    assert len(dataset.train) + len(dataset.test) == ROW_COUNT
    assert len(set(shops[dataset.test.ids])) == 3  # of 12
    for first, second in [(dataset.train.ids, dataset.test.ids), *list_inner_splits(dataset)]:
        assert not set(shops[first]) & set(shops[second])


@pytest.mark.parametrize("seed", range(8))
def test_few_groups_leave_test_rows_and_every_class_in_training(seed):
    table = make_table(shop=INDICES % 3, label=["rare", *"ab" * 29, "a"])
    dataset = prepare(table, holdout="group", split_by="shop", seed=seed)
    assert (len(dataset.test), set(dataset.train.y)) == (20, {0, 1, 2})


def test_no_split_trains_on_a_later_value_of_the_chosen_column():
    visits = INDICES * 7 % ROW_COUNT
    dataset = prepare(make_table(visit=visits), holdout="last", split_by="visit")
    assert visits[dataset.test.ids].tolist() == list(range(45, 60))
    for earlier, later in list_inner_splits(dataset):
        assert visits[earlier].max() < visits[later].min()


def test_file_order_ignores_a_time_column():
    table = make_table(date=[f"{2020 - n}-01-01" for n in INDICES])
    assert prepare(table, holdout="order").test.ids.tolist() == list(range(45, 60))
    assert sorted(prepare(table, holdout="last").test.ids) == list(range(15))


@pytest.mark.parametrize(
    ("name", "train_mark", "test_mark", "options"),
    [
        ("set", "Train", "Test", {}),
        ("test", 0, 1, {}),
        ("is_train", 1, 0, {}),
        ("part", "training", "other", {"split_by": "part"}),
        ("fold", 1, 2, {"split_by": "fold", "test_value": 2}),
    ],
)
def test_a_marker_selects_the_test_rows_and_is_no_feature(name, train_mark, test_mark, options):
    table = make_table(**{name: np.where(INDICES < 40, test_mark, train_mark)})
    dataset = prepare(table, holdout="marked", **options)
    assert dataset.test.ids.tolist() == list(range(40))
    assert [feature.name for feature in dataset.features] == ["x"]


def test_without_test_rows_the_folds_still_follow_time():
    dataset = prepare(make_table(date=[f"{2020 - n}-01-01" for n in INDICES]), holdout="none")
    assert (len(dataset.train), len(dataset.test)) == (ROW_COUNT, 0)
    for earlier, later in list_inner_splits(dataset):
        assert earlier.min() > later.max()  # the file runs backwards


@pytest.mark.parametrize("read", [bytes, read_table])
def test_a_second_file_is_read_like_the_first(read):
    dataset = prepare(make_table(), test_table=read(b"LABEL,x\nb.,1.5\nnew,2\n,3\na,4\n"))
    assert (len(dataset.train), dataset.split.strategy) == (ROW_COUNT, "file")
    assert (dataset.test.X.tolist(), dataset.test.y.tolist()) == ([[1.5], [4]], [1, 0])
    assert 'Test file: Left out 2 rows whose "label" is missing or unseen.' in dataset.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holdout": "group"}, "needs a column"),
        ({"holdout": "group", "split_by": "same"}, '"same" has one value'),
        ({"holdout": "group", "split_by": "side"}, "each has all the rows of some class"),
        ({"holdout": "group", "split_by": "label"}, "cannot be split by the target"),
        ({"holdout": "last", "split_by": "side"}, '"side" holds categories'),
        ({"holdout": "random", "split_by": "side"}, "split_by needs holdout"),
        ({"holdout": "marked"}, "No column was found"),
        ({"holdout": "marked", "split_by": "x"}, '"x" has 60 different values'),
        ({"holdout": "marked", "split_by": "side"}, 'has "left" and "right". Choose'),
        ({"holdout": "marked", "split_by": "side", "test_value": "up"}, 'no value "up"'),
        ({"holdout": "marked", "split_by": "same"}, "leaves no training rows"),
        ({"holdout": "file"}, "needs that file"),
        ({"test_table": b"side,label\nleft,a\n"}, 'Test file: .* needs: "x"'),
        ({"test_table": b"x,side\n1,left\n"}, 'no row has a usable target "label"'),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(options, message):
    table = make_table(same=["test"] * ROW_COUNT, side=np.where(INDICES % 2, "left", "right"))
    with pytest.raises(InputError, match=message):
        prepare(table, **options)
