import numpy as np
import pytest

from boosting_lab.trees.features.encoding import MIN_COUNTED_ROWS, encode_numeric


@pytest.mark.parametrize(
    ("last_value", "is_counted"), [(7, True), (0.5, False), (np.nan, False), (1e300, False)]
)
def test_small_integers_are_counted_and_other_columns_are_sorted(last_value, is_counted):
    column = np.append(np.arange(MIN_COUNTED_ROWS) * 3 % 30 - 9.0, last_value)
    encoding = encode_numeric(column, None)
    assert (encoding.row_order is None) == is_counted
    np.testing.assert_array_equal(encoding.codes, np.unique(column, return_inverse=True)[1])
    np.testing.assert_array_equal(encoding.min_values[encoding.codes], column)


def test_max_bins_applies_to_small_integers():
    assert encode_numeric(np.arange(MIN_COUNTED_ROWS) % 5.0, 4).codes.max() == 3
