import numpy as np
import pytest

from boosting_lab.data import prepare
from boosting_lab.data.tables import read_table
from boosting_lab.inspection.category_order import find_own_order, order_categories


@pytest.mark.parametrize(
    "expected",
    [
        ["Mon", "Tue", "Fri", "Sun"],
        ["January", "April", "May", "December"],
        ["low", "medium", "high", "very_high"],
        ["S", "M", "L", "XL"],
        ["-5", "-1.5", "2", "10"],
        ["1st", "2nd", "10th"],
        ["<18", "18-24", "25-64", "65+"],
        ["under 5 years", "5 to 9 years", "10 years", "over 10 years"],
        ["$900", "$1,000-$2,500", "$10k+"],
        ["(-inf, -2.5]", "(-2.5, 3]", "(3, inf)"],
        ["week 2", "week 10"],
    ],
    ids=str,
)
def test_labels_with_an_order_of_their_own_ignore_the_effects(expected):
    labels = sorted(expected)
    effects = -np.array([expected.index(label) for label in labels], float)
    assert [labels[code] for code in order_categories(labels, effects)] == expected


@pytest.mark.parametrize("labels", [["a", "b"], ["A23", "B5", "C7"], ["10th", "Bachelors"]])
def test_other_labels_have_no_order_of_their_own(labels):
    assert find_own_order(labels) is None


def test_unordered_labels_go_by_effect_with_unknown_effects_last():
    assert order_categories("abcd", np.array([3, np.nan, -1, 2])).tolist() == [2, 3, 0, 1]


def test_categories_with_similar_class_shares_are_adjacent():
    shares = np.array([[0.9, 0.1, 0], [0, 0.1, 0.9], [0.8, 0.2, 0], [0.1, 0.1, 0.8]])
    assert order_categories("abcd", shares).tolist() == [0, 2, 3, 1]


@pytest.mark.parametrize(
    ("header", "separator"),
    [
        ("@relation r\n@attribute d {pup, 'old dog', cub}\n@attribute y real\n@data\n", ","),
        ("d\ty\npup old\\ dog cub\tc\n\tclass\n", "\t"),
    ],
    ids=["arff", "orange"],
)
def test_a_declared_order_reaches_the_feature(header, separator):
    rows = [f"{label}{separator}{i}.5" for i, label in enumerate(["cub", "pup", "old dog"] * 4)]
    (feature,) = prepare(read_table((header + "\n".join(rows)).encode()), "y").features
    codes = order_categories(feature.categories, np.arange(3.0), feature.declared_order)
    assert [feature.categories[code] for code in codes] == ["pup", "old dog", "cub"]
