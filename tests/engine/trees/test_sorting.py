import numpy as np
import pytest

from boosting_lab.trees.features import sorting


@pytest.fixture(autouse=True, params=[False, True], ids=["radix", "packed"])
def sort_method(request, monkeypatch):
    monkeypatch.setattr(sorting, "has_simd_sort", lambda: request.param)
    monkeypatch.setattr(sorting, "MIN_CUSTOM_SORT_SIZE", 0)


def test_floats_are_sorted_with_nan_last():
    random = np.random.default_rng(0)
    edges = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 5e-324, -5e-324, 1.7e308, -1.7e308]
    neighbors = 1 + np.arange(50) * 2.0**-52
    values = np.concatenate([edges * 3, neighbors, -neighbors, random.random(100) - 0.5])
    values = values[random.random(len(values)).argsort()]
    np.testing.assert_array_equal(values[sorting.argsort_floats(values)], np.sort(values))


@pytest.mark.parametrize(
    ("n_nodes", "n_codes"), [(1, 5), (7, 300), (300, 4095), (70_000, 70_000), (2**30, 2**30)]
)
def test_entries_are_sorted_by_node_and_then_by_code(n_nodes, n_codes):
    random = np.random.default_rng(0)
    node = (random.random(20) * n_nodes).astype(np.intp).repeat(10)
    codes = (random.random((2, 200)) * n_codes).astype(np.min_scalar_type(n_codes))
    expected = [sorted(range(200), key=lambda i, own=own: (node[i], own[i])) for own in codes]
    assert sorting.argsort_by_node_and_code(node, n_nodes, codes, n_codes).tolist() == expected
