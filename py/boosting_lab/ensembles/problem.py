"""The training data of one fit."""

import numpy as np
from numpy.typing import ArrayLike

from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints

MAX_TARGET = 1e100
MAX_SAMPLE_WEIGHT = 1e15


class Problem:
    """Validated training rows.

    Args:
        X: Features, shape (n_rows, n_features). NaN is a missing value, and a category is its
            index.
        y: Class indices or regression targets, shape (n_rows,).
        n_classes: The number of classes, or 0 for regression.
        weights: Sample weights, shape (n_rows,). The default is 1 for every row.
        categorical: Whether each feature holds categories, shape (n_features,).
        groups: A group label for each row, shape (n_rows,). A bootstrap or a validation split
            takes a group whole, so that no row is scored by a model that saw its copy.
        time_ordered: Whether the rows are a time series, oldest first. Early stopping then
            validates on the last rows.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        n_classes: int,
        weights: ArrayLike | None = None,
        categorical: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        time_ordered: bool = False,
    ) -> None:
        self.X: Floats = np.ascontiguousarray(X, dtype=np.float64)
        self.y: Array = np.asarray(y, dtype=np.intp if n_classes else np.float64)
        self.n_classes = n_classes
        n_rows, n_features = self.X.shape
        self.weights: Floats = np.asarray(np.ones(n_rows) if weights is None else weights, float)
        self.categorical: Bools = np.asarray(
            np.zeros(n_features) if categorical is None else categorical, dtype=bool
        )
        self.groups: Ints | None = None  # indices from 0, with none unused
        if groups is not None:
            try:
                self.groups = np.unique(np.asarray(groups), return_inverse=True)[1]
            except TypeError:
                raise InputError("groups must hold labels of one type, none missing.") from None
        self.time_ordered = time_ordered
        self._validate_rows()
        # The split search multiplies weights together, and the products must stay finite.
        if not 1 / MAX_SAMPLE_WEIGHT < self.weights.max() < MAX_SAMPLE_WEIGHT:
            self.weights = self.weights / self.weights.max()

    def _validate_rows(self) -> None:
        X, y, weights = self.X, self.y, self.weights
        if not X.size:
            raise InputError(f"X must have at least 1 row and 1 feature; got shape {X.shape}.")
        for name, values in (("y", y), ("sample_weight", weights), ("groups", self.groups)):
            if values is not None and values.shape != (len(X),):
                raise InputError(f"X has {len(X)} rows but {name} has shape {values.shape}.")
        if np.isinf(X).any():
            raise InputError("X contains infinity. Use NaN for a missing value.")
        if not np.isfinite(y).all():
            raise InputError("y contains NaN or infinity. Remove those rows.")
        if not (np.isfinite(weights).all() and weights.min() >= 0):
            raise InputError("sample_weight must be finite and not negative.")
        if not weights.any():
            raise InputError("Every sample weight is zero; at least one must be positive.")
        if abs(y).max() > MAX_TARGET:
            raise InputError(f"y is too large to square: scale it to within {MAX_TARGET:g}.")
