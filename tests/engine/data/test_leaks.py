from dataclasses import replace

import numpy as np
import pytest

from boosting_lab.data import bundled, find_leaks, prepare
from boosting_lab.data.dataset import Dataset, Feature, Rows

ROW_COUNT = 600


def list_leaks(y, groups=None, time_ordered=False, **columns):
    """Columns whose names start with "category" are categorical."""
    features = [Feature(name, ("",) if name.startswith("category") else None) for name in columns]
    X = np.column_stack(list(columns.values())).astype(float)
    rows = Rows(X, y, np.arange(len(y)), groups, time_ordered)
    dataset = Dataset(tuple(features), "y", ("a", "b") if y.dtype.kind == "i" else (), rows, rows)
    return sorted(leak.feature for leak in find_leaks(dataset))


def draw_values(seed, count=ROW_COUNT):
    return np.random.default_rng(seed).random(count)


def test_recodings_and_missingness_leak_but_identifiers_do_not():
    y = (draw_values(0) < 0.4).astype(int)
    ids = draw_values(1).argsort()
    assert list_leaks(
        y,
        id=ids,
        category_id=ids,
        category_outcome=2 * (ids % 3) + y,
        refund=np.where(y, draw_values(2), np.nan),
        noisy_copy=y ^ (draw_values(3) < 0.005),
        strong=y ^ (draw_values(4) < 0.07),
    ) == ["category_outcome", "noisy_copy", "refund"]


def test_a_rare_class_is_not_predicted_by_a_constant():
    y = (draw_values(0, 20_000) < 0.002).astype(int)
    assert list_leaks(y, constant=y * 0, noise=draw_values(1, 20_000), copy=y) == ["copy"]


def test_a_function_of_a_skewed_target_leaks():
    y = np.exp(10 * draw_values(0))
    strong = np.log(y) + 3 * draw_values(1)
    assert list_leaks(y, with_tax=1.2 * y, inverse=1 / y, strong=strong) == ["inverse", "with_tax"]


@pytest.mark.parametrize("is_declared", [True, False])
def test_copies_or_groups_do_not_make_a_feature_leak(is_declared):
    groups = np.arange(ROW_COUNT) // 10
    y = (draw_values(0) < 0.5).astype(int)[groups]
    assert list_leaks(y, groups if is_declared else None, age=draw_values(1)[groups]) == []


def test_the_time_axis_of_a_trend_does_not_leak():
    days = np.arange(ROW_COUNT)
    y = days + 9 * draw_values(0)
    assert list_leaks(y, time_ordered=True, day=days, doubled=2 * y) == ["doubled"]


@pytest.mark.parametrize("name", ["penguins", "cancer", "diabetes", "sales"])
def test_strong_features_of_bundled_tables_do_not_leak(name):
    assert find_leaks(prepare(bundled.load(name))) == []


def test_the_test_rows_are_not_read():
    dataset = prepare(bundled.load("diabetes"))
    dataset.train.X[:, 0] = dataset.train.y
    assert [leak.feature for leak in find_leaks(replace(dataset, test=None))] == ["age"]
