"""Breiman's proximity of two rows: the share of trees in which they reach the same leaf."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from boosting_lab.ensembles import Ensemble, list_trees
from boosting_lab.errors import InputError
from boosting_lab.inspection.shap.values import encode_rows
from boosting_lab.trees import TreePredictor
from boosting_lab.utils.arrays import Floats, make_slices
from boosting_lab.utils.scheduling import run_to_completion

if TYPE_CHECKING:
    from boosting_lab.estimators.base import Estimator

MAX_BATCH_PATHS = 100_000  # trees x rows traversed at a time
MAX_BATCH_PAIRS = 4_000_000  # trees x pairs of rows compared between two yields
MIN_EIGENVALUE = 1e-9  # a smaller one is rounding error, and its axis has no extent


def compute_proximities(estimator: "Estimator", X: Any, Y: Any = None) -> Floats:
    """Return the share of trees in which each row of X shares a leaf with each row of Y.

    Args:
        estimator: A fitted estimator of this package whose learners are trees.
        X: Rows in any form that `estimator.predict` takes.
        Y: Other rows. The default is X.

    Returns:
        Shape (len(X), len(Y)).
    """
    rows = encode_rows(estimator, X)
    other_rows = rows if Y is None else encode_rows(estimator, Y)
    return run_to_completion(compute_model_proximities(estimator.model_, rows, other_rows))


def embed_proximities(proximities: Any) -> Floats:
    """Return two coordinates for each row, by classical multidimensional scaling.

    Args:
        proximities: A symmetric matrix. 1 - proximity is taken as the squared distance.
    """
    matrix = np.asarray(proximities, dtype=np.float64)
    if matrix.ndim != 2 or not matrix.size or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"proximities must be a square matrix; got shape {matrix.shape}.")
    if not np.allclose(matrix, matrix.T):
        raise InputError("proximities must be symmetric, with no missing values.")
    return fit_embedding(matrix).project_rows(matrix)


def compute_model_proximities(
    model: Ensemble, X: Floats, Y: Floats
) -> Generator[None, None, Floats]:
    """`compute_proximities` for encoded rows, yielding periodically."""
    trees = [tree for member in model.members for tree in list_trees(member)]
    if not trees:
        raise InputError("Proximities count shared leaves, and this model has no trees.")
    counts = np.zeros((len(X), len(Y)), dtype=np.int32)
    batch_size = min(MAX_BATCH_PATHS // (len(X) + len(Y) + 1), MAX_BATCH_PAIRS // (counts.size + 1))
    for batch in make_slices(len(trees), batch_size):
        predictor = TreePredictor(trees[batch])
        leaves = predictor.apply(X)
        other_leaves = leaves if Y is X else predictor.apply(Y)
        for x_leaves, y_leaves in zip(leaves, other_leaves, strict=True):
            counts += x_leaves[:, None] == y_leaves
        yield
    return counts / len(trees)


@dataclass(frozen=True)
class ProximityEmbedding:
    """Classical scaling of some reference rows, which also positions other rows (Gower, 1968)."""

    mean_proximities: Floats  # of each reference row, shape (n_references,)
    projection: Floats  # shape (n_references, 2)
    variance_shares: Floats  # of the two axes

    def project_rows(self, proximities: Floats) -> Floats:
        """Coordinates from proximities to the reference rows, shape (n_rows, n_references)."""
        return (proximities - self.mean_proximities) @ self.projection


def fit_embedding(proximities: Floats) -> ProximityEmbedding:
    means = proximities.mean(axis=0)
    gram_matrix = (proximities - means - means[:, None] + means.mean()) / 2
    eigenvalues, eigenvectors = np.linalg.eigh(gram_matrix)
    projection, shares = np.zeros((len(means), 2)), np.zeros(2)
    for axis, eigenvalue in enumerate(eigenvalues[::-1][:2]):
        if eigenvalue > MIN_EIGENVALUE:
            vector = eigenvectors[:, -1 - axis]
            # The sign is arbitrary. This choice rarely flips when a tree is added.
            sign = -1 if vector[np.argmax(abs(vector) > abs(vector).mean() / 2)] > 0 else 1
            projection[:, axis] = sign * vector / (2 * np.sqrt(eigenvalue))
            shares[axis] = eigenvalue / gram_matrix.trace()
    return ProximityEmbedding(means, projection, shares)
