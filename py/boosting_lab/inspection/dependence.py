"""Partial dependence: the mean prediction when every row is given the same value of a feature."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.inspection.column_replacement import ColumnReplacementPredictor
from boosting_lab.utils.arrays import Floats


def build_dependence_grid(values: Floats, categorical: bool, size: int = 24) -> Floats:
    """Return at most `size` of `values`, shape (n_rows,): frequent categories, or quantiles.

    The quantiles of a column that is mostly zero, like capital gains, skip its long tail. Those of
    its distinct values are then added.
    """
    present = np.sort(values[~np.isnan(values)])
    if categorical:
        counts = np.bincount(present.astype(np.intp))
        most_frequent = np.argsort(-counts, kind="stable")[:size]
        return np.sort(most_frequent[counts[most_frequent] > 0]).astype(np.float64)
    distinct = _drop_duplicates(present)
    if len(distinct) <= size:
        return distinct
    grid = _select_quantiles(present, size)
    if len(grid) > size // 2:
        return grid
    return _drop_duplicates(np.sort(np.append(grid, _select_quantiles(distinct, size - len(grid)))))


def predict_on_grid(
    model: Ensemble, X: Floats, features: Sequence[int], grids: Sequence[Floats]
) -> Iterator[Floats]:
    """For each point of a grid, the class probabilities or predicted values of all rows.

    Args:
        X: Shape (n_rows, n_features).
        features: The indices of the columns that take each point's values.
        grids: The values of each of those. The last varies fastest.

    Yields:
        Shape (n_rows, n_outputs). The mean over rows is the partial dependence at that point.
    """
    X = X.copy()
    for values in product(*grids[:-1]):
        X[:, features[:-1]] = values
        yield from ColumnReplacementPredictor.predict_grid(model, X, features[-1], grids[-1])


def _select_quantiles(sorted_values: Floats, count: int) -> Floats:
    return _drop_duplicates(
        sorted_values[(np.linspace(0.01, 0.99, count) * len(sorted_values)).astype(np.intp)]
    )


def _drop_duplicates(sorted_values: Floats) -> Floats:
    return sorted_values[np.diff(sorted_values, prepend=-np.inf) > 0]
