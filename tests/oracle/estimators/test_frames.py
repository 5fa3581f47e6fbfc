"""Data frames as input: columns are matched by name, and categories by value."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import accuracy_score

from boosting_lab import DecisionTreeClassifier, DecisionTreeRegressor
from boosting_lab.errors import InputError

LABELS = [0, 0, 1, 1]
ASCENDING, DESCENDING = [1, 2, 3, 4], [9, 8, 2, 1]
SIZES = ["XS", "S", "M", "L", "XL"]


def predict_labels(train_frame, test_frame, labels=LABELS):
    return DecisionTreeClassifier().fit(train_frame, labels).predict(test_frame).tolist()


@pytest.fixture
def mixed_frame():
    return pd.DataFrame(
        {
            "size": [1.5, np.nan, 3, 4, 5, 6],
            "count": pd.array([1, 2, None, 4, 5, 6], dtype="Int64"),
            "flag": pd.array([True, False, None, True, True, False], dtype="boolean"),
            "colour": ["red", "green", None, "red", "blue", "green"],
            "word": pd.array(["a", None, "b", "a", "a", "b"], dtype="string"),
            "grade": pd.Categorical([10, 20, 30, 10, 20, 30]),
        }
    )


def test_frame_keeps_names_missing_values_and_categories(mixed_frame):
    y = pd.Series(list("nynnyn"), dtype="category")
    model = DecisionTreeClassifier().fit(mixed_frame, y)
    assert model.feature_names_in_.tolist() == list(mixed_frame)
    expected = (None, None, None, ("blue", "green", "red"), ("a", "b"), (10, 20, 30))
    assert model.schema_.categories == expected
    assert model.feature_importances_[-1] == 1  # only a set of grades separates y in one split
    assert model.predict(mixed_frame).tolist() == y.tolist()


def test_columns_match_by_name_and_categories_by_value(mixed_frame):
    model = DecisionTreeRegressor().fit(mixed_frame, [0, 1, 0, 0, 1, 0])
    reordered = mixed_frame.iloc[[4, 5], ::-1]
    other = reordered.assign(grade=pd.Categorical([20, 30], [30, 20]), extra=1)
    assert model.predict(other).tolist() == [1, 0]
    with pytest.raises(InputError, match="lacks the column 'size'"):
        model.predict(mixed_frame.drop(columns="size"))


@pytest.mark.parametrize("train_library", [pd, pl])
@pytest.mark.parametrize("test_library", [pd, pl])
def test_reordered_columns_match_by_name_across_libraries(train_library, test_library):
    train_frame = train_library.DataFrame({"age": ASCENDING, "stock": DESCENDING})
    test_frame = test_library.DataFrame({"stock": DESCENDING, "id": list("abcd"), "age": ASCENDING})
    assert predict_labels(train_frame, test_frame) == LABELS


def test_polars_nulls_and_categories():
    frame = pl.DataFrame(
        {
            "count": [1, None, 1, 1],
            "flag": [True, None, True, True],
            "shop": pl.Series(["b", None, "a", "c"], dtype=pl.Categorical),
        }
    )
    model = DecisionTreeClassifier().fit(frame, pl.Series(LABELS))
    assert model.schema_.categories == (None, None, ("a", "b", "c"))
    assert model.predict(frame).tolist() == LABELS


@pytest.mark.parametrize("names", [[2020, 2021], [0, 1]])
def test_integer_column_names_match_by_name(names):
    frame = pd.DataFrame(zip(ASCENDING, DESCENDING, strict=True), columns=names)
    reordered = frame[names[::-1]]
    assert predict_labels(frame, reordered) == LABELS
    assert predict_labels(frame, reordered.rename(columns=str)) == LABELS


def test_frame_without_names_matches_by_position():
    named = pd.DataFrame({"age": ASCENDING, "stock": DESCENDING})
    unnamed = pd.DataFrame(named.to_numpy())
    assert predict_labels(named, unnamed) == predict_labels(unnamed, named) == LABELS


def test_duplicate_column_name_is_refused_when_position_is_ambiguous():
    frame = pd.DataFrame(zip(ASCENDING, DESCENDING, strict=True), columns=["age", "age"])
    assert predict_labels(frame, frame) == LABELS
    with pytest.raises(InputError, match="'age' is a duplicate"):
        predict_labels(frame, frame.assign(extra=0))


def test_categories_that_change_type_are_refused_by_name():
    frame = pd.DataFrame({"shop": [1, 1, 2, 2]})
    with pytest.raises(InputError, match="'shop' holds text, but it held numbers"):
        predict_labels(frame.astype("category"), frame.astype(str))
    with pytest.raises(InputError, match="'shop' holds numbers, but it held text"):
        predict_labels(frame.astype(str), frame.astype(float).astype("category"))
    assert predict_labels(frame.astype("category"), frame.astype(float)) == LABELS


@pytest.mark.parametrize(
    "make_frame",
    [
        lambda sizes: pd.DataFrame({"size": pd.Categorical(sizes, SIZES, ordered=True)}),
        lambda sizes: pl.DataFrame({"size": pl.Series(sizes, dtype=pl.Enum(SIZES))}),
    ],
    ids=["pandas", "polars"],
)
def test_unobserved_ordered_category_follows_declared_order(make_frame):
    train_frame = make_frame(["S", "S", "M", "L"])
    assert predict_labels(train_frame, make_frame(["XS", "XL"]), [0, 0, 0, 1]) == [0, 1]


def test_object_dtype_labels_are_accepted_by_sklearn_metrics():
    frame = pd.DataFrame({"age": ASCENDING})
    model = DecisionTreeClassifier().fit(frame, pd.Series(LABELS, dtype=object))
    assert accuracy_score(LABELS, model.predict(frame)) == 1


def test_dates_are_refused_by_name(mixed_frame):
    with pytest.raises(InputError, match="'day' has type datetime"):
        DecisionTreeRegressor().fit(mixed_frame.assign(day=pd.Timestamp("2020-01-01")), range(6))


def test_masked_values_are_missing():
    X = np.ma.masked_equal([[1], [2], [8], [9], [999]], 999)
    tree = DecisionTreeRegressor().fit(X, [3, 3, 7, 7, 3]).tree_
    assert (tree.n_nodes, tree.missing_left[0]) == (3, True)
