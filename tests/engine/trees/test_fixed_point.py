import numpy as np
import pytest

from boosting_lab.trees.fast_paths.dense_histograms import sum_rows, sum_slots
from boosting_lab.trees.growth import fixed_point
from boosting_lab.trees.growth.fixed_point import ChannelLayout


@pytest.fixture(autouse=True, params=[False, True], ids=["native", "WebAssembly"])
def platform(request, monkeypatch):
    monkeypatch.setattr(fixed_point, "IN_WASM", request.param)


def test_a_packed_weight_and_the_sum_above_it_are_both_exact():
    layout = ChannelLayout(1, False, is_exact=False, weight_bits=11, has_count=False)
    sums, weights = np.array([[2**50 + 1, -3, -(2**49), 2]]), np.array([1000, 1, 1046, 1])
    totals = layout.sum_by_group(np.intp([0, 1, 0, 1]), layout.pack_units(sums, weights), 2)
    assert [each.tolist() for each in layout.unpack_units(totals)] == [[[2**49 + 1, -1]], [2046, 2]]


def test_classes_that_share_a_pass_keep_their_own_sums():
    layout = ChannelLayout(4, True, is_exact=True, weight_bits=5, has_count=False)
    weights, classes = np.array([1, 2, 3, 4, 5]), np.array([0, 2, 3, 1, 2])
    units = layout.pack_units((classes == np.arange(4)[:, None]) * weights, weights)
    bins = np.intp([[0, 0, 1, 1, 1], [2, 2, 2, 2, 2]])
    sums, weight = layout.unpack_units(sum_slots(bins, units, 3, layout))
    assert sums.tolist() == [[1, 0, 1], [0, 4, 4], [2, 5, 7], [0, 3, 3]]
    assert weight.tolist() == [3, 12, 15]


def test_two_classes_share_a_pass_even_when_units_are_subtracted():
    layout = ChannelLayout(1, True, is_exact=False, weight_bits=0, has_count=False)
    units = np.array([[5, 0, -2, 0], [5, 7, -2, -1]], dtype=np.int64)
    bins, groups = np.intp([[0], [0], [0], [1]]), np.zeros(4, dtype=np.intp)
    assert sum_rows(bins, None, groups, units, (1, 2), layout).tolist() == [[[3, 0]], [[10, -1]]]
