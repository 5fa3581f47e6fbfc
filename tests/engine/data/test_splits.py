import datetime
import io

import numpy as np
import pytest

from boosting_lab.data import bundled, prepare, read_table
from boosting_lab.errors import InputError


def make_table(header, rows):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    return read_table(io.StringIO("\n".join(lines)))


def make_coin_flips(row_count=100):
    values = np.random.default_rng(0).random((row_count, 3)).round(3).tolist()
    return [(a, b, "yes" if flip < 0.5 else "no") for a, b, flip in values]


def make_series(day_offsets):
    start = datetime.date(2023, 1, 1)
    rows = [(start + datetime.timedelta(int(day)), day % 7, day + 0.5) for day in day_offsets]
    return make_table("date,weekday,price", rows)


def shuffle(values):
    return [values[index] for index in np.random.default_rng(1).random(len(values)).argsort()]


def get_distinct_rows(rows):
    return {(*features, label) for features, label in zip(rows.X.tolist(), rows.y, strict=True)}


@pytest.mark.parametrize("repeat", range(3))
@pytest.mark.parametrize("has_identifier", [False, True])
def test_copies_stay_on_one_side_of_the_split(has_identifier, repeat):
    rows, header = shuffle(make_coin_flips() * 3), "a,b,label"
    if has_identifier:
        rows, header = [(f"A{1000 + n}", *row) for n, row in enumerate(rows)], f"order_id,{header}"
    dataset = prepare(make_table(header, rows), repeat=repeat)
    assert dataset.split.strategy == "duplicates"
    assert "200 rows" in dataset.split.description
    assert (len(dataset.train), len(dataset.test)) == (225, 75)
    assert not get_distinct_rows(dataset.train) & get_distinct_rows(dataset.test)
    groups = dataset.train.groups
    assert np.bincount(groups).tolist() == [3] * 75
    assert all(len({*map(tuple, dataset.train.X[groups == group])}) == 1 for group in range(75))


def test_a_few_copies_among_precise_values_are_found():
    rows = make_coin_flips()
    assert prepare(make_table("a,b,label", rows + rows[:8])).split.strategy == "duplicates"


@pytest.mark.parametrize("level_count", [2, 5, 12])
def test_rows_that_coincide_in_few_values_are_ordinary(level_count):
    codes = (np.random.default_rng(2).random((600, 3)) * level_count).astype(int).tolist()
    table = make_table("a,a_name,b,c,label", [(a, f"n{a}", b, c, (a + b) % 2) for a, b, c in codes])
    dataset = prepare(table)
    assert (dataset.split.strategy, dataset.train.groups) == ("random", None)
    assert "by chance" in dataset.split.description
    assert dataset.test.ids.tolist() == prepare(table, holdout="random").test.ids.tolist()


@pytest.mark.parametrize("name", bundled.CATALOGUE)
def test_only_the_bundled_time_series_is_split_by_time(name):
    expected = "last" if bundled.CATALOGUE[name].is_time_series else "random"
    assert prepare(bundled.load(name)).split.strategy == expected


@pytest.mark.parametrize(
    "day_offsets",
    [
        range(80),
        range(79, -1, -1),
        shuffle(range(80)),
        [n * n for n in range(80)],
        [*range(40)] * 2,
    ],
    ids=["ascending", "descending", "shuffled", "irregular", "two series"],
)
def test_a_time_series_is_tested_on_its_latest_rows(day_offsets):
    dataset = prepare(make_series(day_offsets))
    assert (dataset.split.strategy, dataset.train.time_ordered) == ("last", True)
    assert '"date"' in dataset.split.description
    assert len(dataset.test) == 20
    assert [*dataset.train.y, *dataset.test.y] == sorted(day + 0.5 for day in day_offsets)


def test_a_left_out_date_still_orders_the_rows():
    dataset = prepare(make_series(range(79, -1, -1)), features=["weekday"])
    assert dataset.test.y.min() > dataset.train.y.max()


def test_dates_of_birth_and_days_of_the_month_are_not_time_series():
    birthdays = (np.random.default_rng(3).random(300) * 20_000).astype(int)
    assert not prepare(make_series(birthdays)).train.time_ordered
    days = make_table("day,y", [(n % 30 + 1, n + 0.5) for n in range(240)])
    assert prepare(days).split.strategy == "random"
    years = make_table("year,y", [(1950 + n, n + 0.5) for n in range(60)])
    assert prepare(years).split.strategy == "last"


def test_repeats_of_a_time_series_end_at_different_times_and_never_test_on_the_past():
    table = make_series(range(200))
    datasets = [prepare(table, repeat=repeat) for repeat in range(1, 9)]
    assert all(dataset.test.y.min() > dataset.train.y.max() for dataset in datasets)
    assert len({dataset.test.y.max() for dataset in datasets}) > 4


def test_the_last_rows_hold_no_copy_of_a_training_row_and_no_whole_class():
    rows = make_coin_flips(40)
    table = make_table("a,b,label", [*rows, *rows[:6], (7, 7, "maybe"), (8, 8, "maybe")])
    dataset = prepare(table, holdout="last")
    assert dataset.test.ids.tolist() == [36, 37, 38, 39, 47]


def test_a_chosen_strategy_overrides_the_detected_one():
    dataset = prepare(make_series(range(80)), holdout="random")
    assert dataset.test.y.min() < dataset.train.y.max()
    assert dataset.split.description == "Test rows are drawn at random, as chosen."
    with pytest.raises(InputError, match="holdout must be one of"):
        prepare(make_series(range(80)), holdout="first")
