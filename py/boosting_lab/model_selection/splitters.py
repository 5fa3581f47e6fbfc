"""The `cv` argument of the public functions, with scikit-learn's meaning."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.estimators.arrays import InputMatrix, convert_target
from boosting_lab.model_selection.folds import Fold
from boosting_lab.utils.arrays import Array, Ints


def resolve_folds(cv: Any, X: Any, y: Any, groups: Any, classify: bool) -> list[Fold]:
    """The folds of a count, of a splitter, or of (train, test) pairs of indices or masks."""
    row_count = InputMatrix(X).shape[0]
    target = convert_target(y, row_count)
    pairs: Iterable[Any]
    if hasattr(cv, "split") and not isinstance(cv, str):
        pairs = cv.split(X, y, groups)
    elif groups is not None:
        raise InputError("groups requires a splitter as cv, such as scikit-learn's GroupKFold.")
    elif cv is None or isinstance(cv, Integral):
        count = 5 if cv is None else int(cv)
        if not 2 <= count <= row_count:
            raise InputError(f"cv must be from 2 to the number of rows, {row_count}; got {cv}.")
        labels = _assign_folds(target if classify else np.zeros(row_count), count)
        pairs = ((labels != index, labels == index) for index in range(count))
    elif isinstance(cv, Iterable) and not isinstance(cv, str):
        pairs = cv
    else:
        raise InputError(f"cv must be a count, a splitter or (train, test) pairs; got {cv!r}.")
    rows = np.arange(row_count)
    try:
        folds = [Fold(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in pairs]
    except IndexError as error:
        raise InputError(f"cv must give row indices of X: {error}.") from None
    if not folds or not all(f.train_indices.size and f.validation_indices.size for f in folds):
        raise InputError("cv must give at least one fold, each with training and test rows.")
    return folds


def take_rows(values: Any, indices: Ints) -> Any:
    """Some rows of X or y, in a container of the same kind."""
    if values is None:
        return None
    if hasattr(values, "iloc"):
        return values.iloc[indices]
    if isinstance(values, list | tuple | range):
        return [values[index] for index in indices.tolist()]
    if hasattr(values, "tocsr"):
        return (values if values.format == "csc" else values.tocsr())[indices]
    if type(values).__module__.startswith("pyarrow"):
        return values.take(indices)
    return values[indices]


def _assign_folds(labels: Array, fold_count: int) -> Ints:
    """Each row's fold in an unshuffled `StratifiedKFold`. With one label it is a `KFold`."""
    codes: dict[Any, int] = {}  # in order of first appearance
    classes = np.array([codes.setdefault(label, len(codes)) for label in labels.tolist()])
    if (largest := np.bincount(classes).max()) < fold_count:
        raise InputError(f"cv={fold_count} exceeds the {largest} rows of y's largest class.")
    # Round-robin over the sorted classes gives each fold its share, which it takes as one block.
    order, round_robin = classes.argsort(kind="stable"), np.arange(len(classes)) % fold_count
    folds = np.empty(len(classes), np.intp)
    folds[order] = round_robin[np.lexsort((round_robin, classes[order]))]
    return folds
