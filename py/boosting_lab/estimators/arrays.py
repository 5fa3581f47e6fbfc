"""Convert X, y and sample weights to numpy, without importing a data frame library."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.estimators.sklearn_protocol import get_sklearn_class
from boosting_lab.utils.arrays import Array, Floats


@dataclass(frozen=True)
class InputColumn:
    """One column of X."""

    values: Array  # shape (n_rows,)
    declared_categorical: bool = False  # whether the frame gives it a categorical dtype
    category_order: tuple[Any, ...] | None = None  # the categories of an ordered dtype


class InputMatrix:
    """X as a 2-D array, a sparse matrix, a list of rows, or a pandas, polars or pyarrow frame.

    Attributes:
        names: The frame's column names, or None for an array.
        shape: (n_rows, n_columns).
        is_numeric: Whether every column has a numpy numeric dtype.
    """

    def __init__(self, X: Any) -> None:
        if hasattr(X, "toarray"):  # a sparse matrix
            X = X.toarray()
        is_frame = hasattr(X, "columns") and len(getattr(X, "shape", ())) == 2
        is_frame = is_frame and not hasattr(X, "xy")  # a Table is refused by the conversion
        # pyarrow's `columns` holds the data, and `column_names` the names.
        self.names = tuple(getattr(X, "column_names", X.columns)) if is_frame else None
        self._source = X if is_frame else _convert_to_array(X, "X")
        self.shape: tuple[int, ...] = self._source.shape
        _check_shape(self.shape)
        dtypes = getattr(X, "dtypes", [None]) if is_frame else [self._source.dtype]
        self.is_numeric = all(isinstance(t, np.dtype) and t.kind in "biuf" for t in dtypes)

    def to_floats(self) -> Floats:
        """All columns of a numeric matrix, shape (n_rows, n_columns)."""
        return np.ascontiguousarray(self._source, dtype=np.float64)

    def get_column(self, index: int) -> InputColumn:
        source = self._source
        if self.names is None:
            return InputColumn(source[:, index])
        series = source.iloc[:, index] if hasattr(source, "iloc") else source[self.names[index]]
        dtype = getattr(series, "dtype", None)
        dtype_name = type(dtype).__name__
        if dtype_name not in ("CategoricalDtype", "Categorical", "Enum"):
            return InputColumn(np.asarray(series))
        is_ordered = dtype_name == "Enum" or getattr(dtype, "ordered", False)
        order = tuple(series.dtype.categories) if is_ordered else None
        return InputColumn(np.fromiter(series.to_list(), object), True, order)


def convert_target(y: Any, row_count: int) -> Array:
    """Validate y and return it with shape (row_count,)."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    target = _convert_to_array(y, "y")
    if target.shape[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected."
        category = get_sklearn_class("DataConversionWarning", UserWarning)
        warnings.warn(message, category, stacklevel=3)
        target = target[:, 0]
    if target.shape != (row_count,):
        raise InputError(
            f"X has {row_count} rows, so y needs shape ({row_count},); got {target.shape}."
        )
    if target.dtype == object and any(map(is_missing, target)):
        raise InputError("y has missing values (None or NaN). Remove those rows.")
    if target.dtype.kind == "f" and not np.isfinite(target).all():
        raise InputError("y contains NaN or infinity. Remove those rows.")
    return target


def convert_to_floats(values: Any, description: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except ValueError as error:
        raise InputError(f"{description} must hold numbers: {error}.") from None


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _convert_to_array(values: Any, name: str) -> Array:
    if type(values).__name__ == "MaskedArray" and values.mask.any():  # asarray drops the mask
        values = values.astype(float if values.dtype.kind in "biuf" else object).filled(np.nan)
    try:
        array = np.asarray(values)
    except InputError:  # a Table's own message says what to pass instead
        raise
    except ValueError:
        raise InputError(f"The rows of {name} differ in length.") from None
    if array.dtype.kind == "c":
        raise InputError(f"Complex data not supported, but {name} is complex.")
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.asarray(values, dtype=object)  # numpy would convert numbers and NaN to text too
    return array


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(
            f"X must have rows and columns; got shape {shape}. Reshape your data with "
            "X.reshape(-1, 1) for one feature or X.reshape(1, -1) for one row."
        )
    for size, axis_name in zip(shape, ("sample", "feature"), strict=True):
        if not size:
            raise InputError(
                f"X has 0 {axis_name}(s) (shape={shape}) while a minimum of 1 is required."
            )
