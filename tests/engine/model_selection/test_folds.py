import numpy as np
import pytest

from boosting_lab.ensembles import Problem
from boosting_lab.errors import InputError
from boosting_lab.model_selection.folds import create_folds


def make_problem(y, n_classes=2, **options):
    return Problem(np.zeros((len(y), 1)), y, n_classes, **options)


def list_validation_rows(folds):
    return [fold.validation_indices.tolist() for fold in folds]


def test_folds_partition_the_rows_and_each_class_evenly():
    y = np.repeat([0, 1, 2], [83, 12, 6])
    folds = create_folds(make_problem(y, 3), seed=0)
    assert sorted(np.concatenate(list_validation_rows(folds))) == list(range(101))
    for fold in folds:
        assert sorted([*fold.train_indices, *fold.validation_indices]) == list(range(101))
    counts = np.array([np.bincount(y[fold.validation_indices]) for fold in folds])
    assert np.ptp(counts, axis=0).max() == np.ptp(counts.sum(axis=1)) == 1


def test_regression_folds_share_each_decile_evenly():
    y = np.random.default_rng(0).permutation(100)
    for fold in create_folds(make_problem(y**2.0, 0), seed=0):
        assert np.bincount(y[fold.validation_indices] // 10).tolist() == [2] * 10


@pytest.mark.parametrize("n_classes", [0, 2])
def test_the_seed_determines_the_folds(n_classes):
    problem = make_problem(np.arange(20) % (n_classes or 20), n_classes)
    first, repeated, other = (list_validation_rows(create_folds(problem, s)) for s in (1, 1, 2))
    assert first == repeated != other


@pytest.mark.parametrize("time_ordered", [False, True])
def test_no_group_is_in_both_parts_of_a_fold(time_ordered):
    groups = np.random.default_rng(0).integers(80, size=120)
    folds = create_folds(make_problem(groups % 2, groups=groups, time_ordered=time_ordered), 0)
    assert len(folds) == 5
    for fold in folds:
        assert not set(groups[fold.train_indices]) & set(groups[fold.validation_indices])


@pytest.mark.parametrize("row_count", [6, 47, 60])
def test_time_series_folds_equal_scikit_learns(row_count):
    splitter = pytest.importorskip("sklearn.model_selection").TimeSeriesSplit(5)
    folds = create_folds(make_problem(np.arange(row_count), 0, time_ordered=True), seed=0)
    for fold, (train, validation) in zip(folds, splitter.split(range(row_count)), strict=True):
        assert fold.train_indices.tolist() == train.tolist()
        assert fold.validation_indices.tolist() == validation.tolist()


@pytest.mark.parametrize(
    ("row_count", "time_ordered", "expected_count"),
    [(1, False, 0), (2, False, 2), (4, False, 4), (2, True, 0), (4, True, 3)],
)
def test_few_rows_give_fewer_folds(row_count, time_ordered, expected_count):
    problem = make_problem(np.arange(row_count) % 2, time_ordered=time_ordered)
    assert len(create_folds(problem, seed=0)) == expected_count


def test_a_fold_count_below_two_is_rejected():
    with pytest.raises(InputError, match="fold_count must be at least 2; got 1"):
        create_folds(make_problem([0, 1]), seed=0, fold_count=1)
