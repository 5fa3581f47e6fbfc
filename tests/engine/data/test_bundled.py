import numpy as np
import pytest

from boosting_lab.data import bundled, prepare


@pytest.mark.parametrize(
    ("name", "features", "class_sizes"),
    [("adult", 13, [24_720, 7_841]), ("penguins", 7, [152, 68, 124]), ("cancer", 30, [357, 212])],
)
def test_a_bundled_table_has_its_published_classes(name, features, class_sizes):
    table = bundled.load(name)
    data = prepare(table, test_share=0)
    assert (len(table), table.notes) == (bundled.CATALOGUE[name].rows, ())
    assert (len(data.features), np.bincount(data.train.y).tolist()) == (features, class_sizes)


def test_the_diabetes_table_is_for_regression():
    data = prepare(bundled.load("diabetes"), test_share=0)
    assert (data.classes, data.train.X.shape) == ((), (442, 10))
    assert data.train.y.mean() == pytest.approx(152.13, abs=0.01)
