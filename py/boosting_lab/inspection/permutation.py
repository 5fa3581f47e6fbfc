"""Permutation importance: how much worse a model gets when one column is predictions."""

from collections.abc import Iterator

import numpy as np

from boosting_lab.ensembles import Ensemble, compute_error
from boosting_lab.inspection.column_replacement import ColumnReplacementPredictor
from boosting_lab.utils.arrays import Array, Floats

MAX_PERMUTED_ROWS = 5_000  # the page and the command line sample this many test rows at most


def compute_permutation_importances(
    model: Ensemble, X: Floats, y: Array, repeats: int = 5, seed: int = 0
) -> Iterator[Floats]:
    """For each feature in turn, the rise in error rate or MSE in each of several permutations.

    Args:
        X: Held-out rows, shape (n_rows, n_features).
        y: Their targets, shape (n_rows,).
        repeats: The number of permutations, and the length of each yielded array.
    """
    predictor = ColumnReplacementPredictor(model, X)
    base_error = compute_error(predictor.predictions, y, model.n_classes)
    permutations = np.random.default_rng(seed).random((repeats, len(X))).argsort(axis=1)
    for feature in range(X.shape[1]):
        predictions = predictor.predict(feature, X[:, feature].take(permutations))
        yield compute_error(predictions, y, model.n_classes) - base_error
