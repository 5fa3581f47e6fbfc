"""The columns that an estimator was fitted on, and their encoding as the engine's numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.estimators.arrays import InputColumn, InputMatrix, convert_to_floats, is_missing
from boosting_lab.utils.arrays import Array, Floats

MAX_CATEGORIES = 1000
# Integers in text may be codes, and a few decimals may be sizes. Many are measurements.
DECIMAL_PATTERN = re.compile(r"\s*[-+]?\d*\.\d+([eE][-+]?\d+)?\s*")
MAX_DECIMAL_LABELS = 20

Categories = tuple[Any, ...]


@dataclass(frozen=True)
class Schema:
    """The columns that an estimator was fitted on.

    Attributes:
        names: The frame's column names, or None after an array.
        categories: Each column's categories, or None for a numeric column.
        ordinal_columns: The indices of columns with ordered categories, which split by rank.
    """

    names: tuple[Any, ...] | None
    categories: tuple[Categories | None, ...]
    ordinal_columns: frozenset[int] = frozenset()

    @classmethod
    def infer_from_matrix(cls, matrix: InputMatrix) -> "Schema":
        """A column is categorical if it holds text or has a categorical dtype."""
        column_count = matrix.shape[1]
        if matrix.is_numeric:
            return cls(matrix.names, (None,) * column_count)
        columns = [matrix.get_column(index) for index in range(column_count)]
        categories = map(_infer_categories, columns, matrix.names or range(column_count))
        ordinal = (index for index, column in enumerate(columns) if column.category_order)
        return cls(matrix.names, tuple(categories), frozenset(ordinal))

    @property
    def categorical_mask(self) -> list[bool]:
        """Whether each column splits by sets of categories."""
        return [
            categories is not None and index not in self.ordinal_columns
            for index, categories in enumerate(self.categories)
        ]

    def select_columns(self, indices: list[int]) -> "Schema":
        """The schema of only these columns, in this order."""
        return Schema(
            self.names and tuple(self.names[index] for index in indices),
            tuple(self.categories[index] for index in indices),
            frozenset(new for new, old in enumerate(indices) if old in self.ordinal_columns),
        )

    def encode_matrix(self, matrix: InputMatrix, estimator_name: str) -> Floats:
        """Return shape (n_rows, n_features): categories as indices, NaN if missing or unknown."""
        indices = self._match_columns(matrix.names)
        if indices is None and matrix.shape[1] != len(self.categories):
            raise InputError(
                f"X has {matrix.shape[1]} features, but {estimator_name} is expecting "
                f"{len(self.categories)} features as input."
            )
        if matrix.is_numeric and not any(self.categories):
            X = matrix.to_floats() if indices is None else matrix.to_floats().take(indices, axis=1)
        else:
            positions = range(len(self.categories))
            values = (matrix.get_column(index).values for index in indices or positions)
            columns = map(_encode_column, values, self.categories, self.names or positions)
            X = np.column_stack(list(columns))
        if np.isinf(X).any():
            raise InputError("X contains infinity. Use NaN for a missing value.")
        return X

    def _match_columns(self, names: tuple[Any, ...] | None) -> list[int] | None:
        """The index of each fitted column among `names`, or None to match by position."""
        if not self.names or not names or names == self.names:
            return None
        # Compared as text, because the name 2020 comes back from a CSV file as "2020".
        expected, actual = list(map(str, self.names)), list(map(str, names))
        absent = sorted(set(expected) - set(actual), key=expected.index)
        if absent and (_is_default_index(self.names) or _is_default_index(names)):
            return None
        if absent:
            raise InputError(f"X lacks the column {absent[0]!r}, which was present during fit.")
        for name in expected:
            if expected.count(name) > 1 or actual.count(name) > 1:
                raise InputError(
                    f"The column name {name!r} is a duplicate, so X cannot be matched by name."
                )
        return [actual.index(name) for name in expected]


def _is_default_index(names: Sequence[Any]) -> bool:
    """Whether these are the names 0, 1, 2, ... that pandas gives to an array's columns."""
    return list(names) == list(range(len(names)))


def _is_text(value: Any) -> bool:
    return isinstance(value, str | bytes)


def _infer_categories(column: InputColumn, name: object) -> Categories | None:
    if column.category_order:
        return column.category_order
    if column.values.dtype.kind not in "OUST":
        return None
    cells = column.values.tolist()
    types = {str} if isinstance(cells[0], str) else set(map(type, cells))
    if not column.declared_categorical and not any(issubclass(t, str | bytes) for t in types):
        return None
    categories = tuple(sorted((cell for cell in set(cells) if not is_missing(cell)), key=str))
    if not column.declared_categorical:
        _check_text_is_categorical(categories, name)
    if len(categories) > MAX_CATEGORIES:
        raise InputError(
            f"Column {name!r} has {len(categories):,} categories, and the limit is "
            f"{MAX_CATEGORIES:,}. Remove it, or convert it to numbers."
        )
    return categories


def _check_text_is_categorical(values: Categories, name: object) -> None:
    decimals = [v for v in values if isinstance(v, str) and DECIMAL_PATTERN.fullmatch(v)]
    if len(decimals) > max(MAX_DECIMAL_LABELS, len(values) / 2):
        raise InputError(
            f"Column {name!r} holds numbers as text, such as {decimals[0]!r}. Convert it to "
            "numbers, or give it a categorical dtype."
        )
    if not all(map(_is_text, values)):
        raise InputError(
            f"Column {name!r} mixes numbers with text such as {next(filter(_is_text, values))!r}. "
            "Use NaN for a missing number, or make every value text."
        )


def _encode_column(values: Array, categories: Categories | None, name: object) -> Floats:
    if categories is not None:
        return _encode_categories(values.tolist(), categories, name)
    if values.dtype.kind in "mMc":
        raise InputError(f"Column {name!r} has type {values.dtype}. Convert it to real numbers.")
    try:
        return convert_to_floats(values, f"Column {name!r}")
    except TypeError:  # float() rejects pandas' NA
        values = np.where(list(map(is_missing, values)), np.nan, values)
        return convert_to_floats(values, f"Column {name!r}")


def _encode_categories(cells: list[Any], categories: Categories, name: object) -> Floats:
    code_by_category = {category: float(code) for code, category in enumerate(categories)}
    codes = np.fromiter(map(code_by_category.get, cells, repeat(np.nan)), float, len(cells))
    # 1 and "1" never match, so a change of type would make every row's category unknown.
    unknown = {cells[row] for row in np.flatnonzero(np.isnan(codes)).tolist()}
    fitted_as_text = set(map(_is_text, categories)) if unknown else set()
    for cell in unknown:
        if fitted_as_text and not is_missing(cell) and _is_text(cell) not in fitted_as_text:
            actual, expected = ("text", "numbers") if _is_text(cell) else ("numbers", "text")
            raise InputError(f"Column {name!r} holds {actual}, but it held {expected} during fit.")
    return codes
