import json

import numpy as np
import pytest

from boosting_lab.data import align, prepare, read_table
from boosting_lab.data.schema import TableSchema
from boosting_lab.errors import InputError


def make_table(prices):
    rows = (f"{index * 7 % 5}.5,{price}" for index, price in enumerate(prices))
    return read_table("\n".join(["x,price", *rows]).encode())


def transform_prices(prices, **options):
    return prepare(make_table(prices), holdout="none", **options)


@pytest.mark.parametrize(
    ("prices", "name", "function"),
    [([1, 10, 1e-9, 3], "log(price)", np.log), ([0, 10, 1e-9, 3], "log(1 + price)", np.log1p)],
)
def test_a_logarithm_is_named_and_inverted(prices, name, function):
    dataset = transform_prices(prices, transform="log")
    assert (dataset.target, dataset.classes) == (name, ())
    np.testing.assert_allclose(dataset.train.y, function(prices), rtol=1e-12)
    np.testing.assert_allclose(
        dataset.target_transform.invert_predictions(dataset.train.y), prices, rtol=1e-10
    )


@pytest.mark.parametrize(
    ("prices", "cutoff", "label", "expected"),
    [
        ([5, 6, 7, "?", 8], 7, "over 7", [0, 0, 0, 1]),
        ([5, 6, 7, 8], None, "over 6", [0, 0, 1, 1]),
        ([5, 8, 8, 8], None, "over 5", [0, 1, 1, 1]),
    ],
)
def test_a_cut_gives_two_classes(prices, cutoff, label, expected):
    dataset = transform_prices(prices, transform="cut", cutoff=cutoff)
    assert (dataset.classes[1], dataset.train.y.tolist()) == (label, expected)


def test_the_schema_carries_the_transform_to_a_second_file():
    dataset = transform_prices([5, 6, 7, 8], transform="cut")
    stored = json.loads(json.dumps(dataset.schema.to_dict()))
    assert TableSchema.from_dict(stored) == dataset.schema
    assert align(make_table([100, 6, 6.5]), dataset).y.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("prices", "options", "message"),
    [
        ([3, -2, 0, -7], {"transform": "log"}, '"price" cannot be logged: .* 2 rows, down to -7'),
        (["a", "b", "a"], {"transform": "log"}, '"price" holds categories'),
        ([1, 2, 4], {"transform": "cut", "cutoff": 4}, "leaves one class: .* from 1 to 4"),
        ([1, 2, 4], {"transform": "cut", "cutoff": np.nan}, "finite"),
        ([1, 2, 4], {"transform": "cut", "task": "regression"}, "is for classification"),
        ([1, 2, 4], {"cutoff": 2}, "only with transform cut"),
    ],
)
def test_a_bad_transform_is_refused_with_its_cause(prices, options, message):
    with pytest.raises(InputError, match=message):
        transform_prices(prices, target="price", **options)
