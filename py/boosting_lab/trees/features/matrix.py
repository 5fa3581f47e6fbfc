"""The encoded features of a training set."""

import math
from functools import cached_property

import numpy as np

from boosting_lab.trees.features.encoding import encode_categorical, encode_numeric
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints, compute_starts, take_columns

_HALF, _INFINITY = np.array(0.5), np.array(np.inf)  # ufuncs convert a Python float on every call


class FeatureMatrix:
    """X with every value replaced by a code. See `encoding.py`.

    Args:
        X: Shape (n_rows, n_features), with NaN for a missing value.
        is_categorical: Whether each column holds category indices, shape (n_features,).
        max_bins: The most codes for the values of a numeric feature, or None for no limit.
        is_present: The rows that determine the encoding, shape (n_rows,). The others are encoded
            as missing, and must have zero weight in every tree.

    Attributes:
        codes: Shape (n_features, n_rows).
        code_counts: The number of codes of each feature, including its `missing_codes` entry.
        is_plain: Whether each feature is numeric and has no missing values.
        has_ties: Whether any two rows share a code, for each feature.
        n_category_codes: The largest code count of a categorical feature, or 0.
        row_orders: For each plain feature of high cardinality, the rows in order of value.
    """

    def __init__(
        self, X: Floats, is_categorical: Bools, max_bins: int | None, is_present: Bools
    ) -> None:
        self.X, self.is_categorical = X, is_categorical
        self.max_bins, self.is_present = max_bins, is_present
        self.n_rows, self.n_features = X.shape
        n_present = int(np.count_nonzero(is_present))
        encodings, missing_flags = [], []
        for column, categorical in zip(X.T, is_categorical, strict=True):  # one by one, for memory
            values = column.copy() if n_present == len(X) else np.where(is_present, column, np.nan)
            encoding = (
                encode_categorical(values) if categorical else encode_numeric(values, max_bins)
            )
            missing_flags.append(encoding.n_missing > len(X) - n_present)
            if missing_flags[-1] or len(encoding.min_values) <= 5 * math.sqrt(len(X)):
                encoding.row_order = None
            encodings.append(encoding)

        self.code_counts: Ints = np.array([len(each.min_values) for each in encodings], np.intp)
        self.missing_codes, counts = self.code_counts - 1, self.code_counts.tolist()
        self.min_code_count: int = min(counts)
        self.max_code_count: int = max(counts)
        self.codes: Array = np.array(
            [each.codes for each in encodings], dtype=np.min_scalar_type(self.max_code_count)
        )
        self.row_orders = {
            feature: each.row_order
            for feature, each in enumerate(encodings)
            if each.row_order is not None
        }
        self._code_offsets = compute_starts(self.code_counts)
        self._min_values = self._max_values = np.concatenate([e.min_values for e in encodings])
        if max_bins is not None:
            self._max_values = np.concatenate([each.max_values for each in encodings])

        has_missing = np.array(missing_flags)
        self.is_plain: Bools = ~(has_missing | is_categorical)
        self.has_ties: Bools = is_categorical | (self.missing_codes < n_present)
        self.has_any_ties, self.is_all_plain = bool(self.has_ties.any()), bool(self.is_plain.all())
        self.has_missing_numbers = bool((has_missing & ~is_categorical).any())
        self.n_category_codes = int(self.code_counts[is_categorical].max(initial=0))

    @cached_property
    def values(self) -> Floats:
        """X in the layout of `codes`, shape (n_features, n_rows)."""
        return np.ascontiguousarray(self.X.T)

    def compute_thresholds(self, features: Ints, left_codes: Ints, right_codes: Ints) -> Floats:
        """The threshold between each left and right code of a feature. The arguments broadcast."""
        offsets = self._code_offsets[features]
        return compute_midpoints(
            self._max_values[offsets + left_codes], self._min_values[offsets + right_codes]
        )

    def find_varying_features(self, nodes: Ints, rows: Ints, n_nodes: int) -> Bools:
        """Whether a feature has several codes in a node, shape (n_nodes, n_features).

        Args:
            nodes: The node of each of `rows`. Both have shape (n_entries,).
        """
        first_rows = np.empty(n_nodes, dtype=np.intp)
        first_rows[nodes] = rows
        differences = take_columns(self.packed_codes, rows)
        differences ^= take_columns(self.packed_codes, take_columns(first_rows, nodes))
        combined = np.zeros((len(differences), n_nodes), dtype=np.uint64)
        for node_words, entry_words in zip(combined, differences, strict=True):
            np.bitwise_or.at(node_words, nodes, entry_words)
        return np.asarray(combined.T.copy().view(self.codes.dtype)[:, : self.n_features] != 0)

    @cached_property
    def packed_codes(self) -> Array:
        """Each row's codes in 64-bit words, to compare several at once: (n_words, n_rows)."""
        padded = np.pad(self.codes.T, [(0, 0), (0, -self.n_features % (8 // self.codes.itemsize))])
        return np.ascontiguousarray(padded).view(np.uint64).T.copy()


def compute_midpoints(lower: Floats, upper: Floats) -> Floats:
    """Thresholds between neighboring values. If `upper` is NaN, the threshold is infinity."""
    midpoints = lower * _HALF + upper * _HALF
    # Between adjacent floats the midpoint can round up to the value that must go right.
    np.putmask(midpoints, midpoints == upper, lower)
    return np.asarray(np.fmin(midpoints, _INFINITY))
