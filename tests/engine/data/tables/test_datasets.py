import io

import numpy as np
import pytest

from boosting_lab.data import align, prepare, read_table
from boosting_lab.data.dataset import Feature
from boosting_lab.errors import InputError


def read_text(text):
    return read_table(io.StringIO(text))


def read_labels(labels):
    return read_text("x,label\n" + "".join(f"{i * i},{label}\n" for i, label in enumerate(labels)))


PETS = "size,fur,pet\n1.5,long,cat\n9,short,dog\n2,?,cat\n7,long,\n8,long,dog\n"


def test_a_data_set_codes_categories_and_leaves_out_rows_without_a_target():
    data = prepare(read_text(PETS), test_share=0)
    assert data.features == (Feature("size"), Feature("fur", ("long", "short")))
    assert (data.target, data.classes, len(data.test)) == ("pet", ("cat", "dog"), 0)
    np.testing.assert_array_equal(data.train.X, [[1.5, 0], [9, 1], [2, np.nan], [8, 0]])
    assert (data.train.y.tolist(), data.train.ids.tolist()) == ([0, 1, 0, 1], [0, 1, 2, 4])
    assert data.notes == ('Left out 1 row with no "pet": line 5.',)


def test_kinds_and_features_can_be_chosen():
    data = prepare(read_text(PETS), features=["SIZE"], kinds={"size": "categorical"})
    assert data.features == (Feature("size", ("1.5", "2", "7", "8", "9")),)


def test_numeric_classes_are_in_numeric_order_however_they_are_spelled():
    data = prepare(read_labels(["10", "2", "2.0", "-", "10"]), "label", "classification")
    assert (data.classes, len(data.train) + len(data.test)) == (("2", "10"), 4)


@pytest.mark.parametrize("seed", range(5))
def test_each_class_gives_its_share_to_the_test_rows(seed):
    data = prepare(read_labels("a" * 80 + "b" * 16 + "c" * 4), seed=seed)
    assert np.bincount(data.test.y).tolist() == [20, 4, 1]
    assert sorted([*data.train.ids, *data.test.ids]) == list(range(100))


def test_a_class_of_one_row_stays_in_training():
    table = read_labels("a" * 9 + "b")
    assert all(1 in prepare(table, test_share=0.9, seed=seed).train.y for seed in range(10))


def test_a_regression_split_covers_the_range_of_the_target():
    data = prepare(read_labels(np.arange(200) + 0.5), test_share=0.2)
    assert np.bincount((data.test.y // 20).astype(np.intp)).tolist() == [4] * 10


def test_a_seed_gives_the_same_split_on_every_platform_and_release():
    table = read_labels("ab" * 8)
    assert prepare(table, seed=1).test.ids.tolist() == [1, 6, 7, 12]
    assert prepare(table, seed=2).test.ids.tolist() != [1, 6, 7, 12]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"target": "age"}, 'no column "age". It has "size", "fur" and "pet"'),
        ({"task": "regression"}, "regression needs numbers"),
        ({"features": []}, "No column is left"),
        ({"features": ["pet"]}, "cannot also be a feature"),
        ({"test_share": 1}, "test share"),
        ({"kinds": {"size": "colour"}}, "kind"),
    ],
)
def test_an_impossible_choice_is_refused(choices, cause):
    with pytest.raises(InputError, match=cause):
        prepare(read_text(PETS), **choices)


def test_one_column_cannot_be_fitted_but_can_be_predicted_from():
    lone = read_text("x\n4\n9\n")
    assert align(lone, prepare(read_labels("abab"))).X.tolist() == [[4], [9]]
    with pytest.raises(InputError, match="Only one column"):
        prepare(lone)


def test_a_target_too_large_to_square_is_refused():
    with pytest.raises(InputError, match="larger unit"):
        prepare(read_labels([1e300, 2.5, 3]), "label", "regression")


def test_too_many_classes_are_refused():
    with pytest.raises(InputError, match="limit is 50 classes"):
        prepare(read_labels(range(7, 109, 2)), "label", "classification")


def test_a_second_file_is_matched_by_name_and_label():
    second = read_text("Pet,note,fur,size\ndog.,a,short,3\ncat.,b,curly,?\nfish,c,Long,4\n")
    aligned = align(second, prepare(read_text(PETS)))
    np.testing.assert_array_equal(aligned.X, [[3, 1], [np.nan, np.nan], [4, 0]])
    np.testing.assert_array_equal(aligned.y, [1, 0, np.nan])
    assert 'Column "fur": "curly" never seen; read as missing in 1 row.' in aligned.notes


def test_a_second_file_needs_the_features_but_not_the_target():
    data = prepare(read_text(PETS))
    assert align(read_text("size,fur\n1,long\n"), data).y is None
    with pytest.raises(InputError, match='needs: "fur"'):
        align(read_text("size,pet\n1,cat\n"), data)
    with pytest.raises(InputError, match='"size" holds text'):
        align(read_text("size,fur\nbig,long\nsmall,long\n"), data)
