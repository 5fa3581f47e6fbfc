"""Small tree learners: those that an exercise predefines, and those that its lab run uses.

They are separate from `trees/` because a student's function must be able to replace any part.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boosting_lab.utils.arrays import Floats, Ints

Split = tuple[int, float]  # rows with X[:, feature] <= threshold go left
Predictor = Callable[[Floats], NDArray[Any]]
# Takes X and targets of shape (n_rows, n_outputs). Returns None to make a leaf.
SplitFinder = Callable[[Floats, Floats], Split | None]


def gini(counts: ArrayLike) -> float:
    shares = _compute_shares(counts)
    return float(1 - shares @ shares) if len(shares) else 0.0


def entropy(counts: ArrayLike) -> float:
    shares = _compute_shares(counts)
    return float(-shares @ np.log2(shares))


def _compute_shares(counts: ArrayLike) -> Floats:
    values = np.asarray(counts, np.float64)
    shares: Floats = values[values > 0] / values.sum()
    return shares


def encode_one_hot(y: Ints) -> Floats:
    return np.eye(y.max() + 1)[y]


def score_cuts(X: Floats, targets: Floats, w: Floats | None = None) -> tuple[Floats, Floats]:
    """The fall in weighted squared error at each cut. For one-hot targets, that is Gini's.

    Returns:
        The gains (-inf between equal values) and thresholds, of shape (n_rows - 1, n_features).
    """
    w = np.ones(len(X)) if w is None else w
    order, thresholds, is_cut = _sort_features(X)
    sums, weights = (targets * w[:, None])[order].cumsum(axis=0), w[order].cumsum(axis=0)
    left_sums, left_weights = sums[:-1], weights[:-1]
    gains = (
        (left_sums**2).sum(axis=2) / left_weights
        + ((sums[-1] - left_sums) ** 2).sum(axis=2) / (weights[-1] - left_weights)
        - (sums[-1] ** 2).sum(axis=1) / weights[-1]
    )
    return np.where(is_cut, gains, -np.inf), thresholds


def _sort_features(X: Floats) -> tuple[Ints, Floats, NDArray[np.bool_]]:
    order = X.argsort(axis=0, kind="stable")
    values = X[order, np.arange(X.shape[1])]
    return order, (values[:-1] + values[1:]) / 2, values[:-1] < values[1:]


def can_split(X: Floats, targets: NDArray[Any]) -> bool:
    return bool(len(X) > 1 and (targets != targets[0]).any() and (X[0] != X).any())


def find_split(X: Floats, targets: Floats) -> Split:
    gains, thresholds = score_cuts(X, targets)
    cut, feature = divmod(int(gains.argmax()), X.shape[1])
    return feature, float(thresholds[cut, feature])


def best_split(X: ArrayLike, y: ArrayLike) -> Split | None:
    """The split with the least Gini impurity, or None if the rows are pure or identical."""
    rows, labels = np.asarray(X, np.float64), np.asarray(y, np.intp)
    return find_split(rows, encode_one_hot(labels)) if can_split(rows, labels) else None


@dataclass(frozen=True)
class Node:
    value: Floats  # the mean of its rows' targets
    branch: "tuple[Split, Node, Node] | None" = None

    def predict(self, X: Floats, max_depth: int = -1) -> Floats:
        """The value of each row's node at `max_depth`, or of its leaf by default."""
        values = np.empty((len(X), len(self.value)))
        stack = [(self, np.arange(len(X)), 0)]
        while stack:
            node, rows, depth = stack.pop()
            if node.branch is None or depth == max_depth:
                values[rows] = node.value
                continue
            (feature, threshold), left, right = node.branch
            is_left = X[:, feature][rows] <= threshold
            stack += [(left, rows[is_left], depth + 1), (right, rows[~is_left], depth + 1)]
        return values


def grow_node(X: Floats, targets: Floats, depth: int, finder: SplitFinder = find_split) -> Node:
    value = targets.sum(axis=0) / len(targets)
    split = finder(X, targets) if depth and can_split(X, targets) else None
    if split is None:
        return Node(value)
    is_left = X[:, split[0]] <= split[1]
    if is_left.all() or not is_left.any():
        return Node(value)
    left, right = (grow_node(X[s], targets[s], depth - 1, finder) for s in (is_left, ~is_left))
    return Node(value, (split, left, right))


def fit_tree(X: ArrayLike, targets: ArrayLike) -> Predictor:
    """Fit a regression tree of depth 2."""
    root = grow_node(np.asarray(X, np.float64), np.asarray(targets, np.float64)[:, None], 2)
    return lambda rows: root.predict(np.asarray(rows))[:, 0]


def fit_stump(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Predictor:
    """Fit the stump with the least weighted error, to labels of -1 and +1."""
    order, thresholds, is_cut = _sort_features(np.asarray(X, np.float64))
    if not is_cut.any():
        raise ValueError("fit_stump needs at least 2 different rows in X.")
    sums = np.multiply(w, y)[order].cumsum(axis=0)
    # The weight that is right minus the weight that is wrong, if the left side predicts +1.
    edges = 2 * sums[:-1] - sums[-1]
    cut, feature = divmod(int(np.where(is_cut, np.abs(edges), -1).argmax()), order.shape[1])
    threshold, sign = thresholds[cut, feature], 1 if edges[cut, feature] >= 0 else -1
    return lambda rows: np.where(np.asarray(rows)[:, feature] <= threshold, sign, -sign)


PREDEFINED_FUNCTIONS: dict[str, dict[str, object]] = {
    "gain": {"entropy": entropy},
    "split": {"gini": gini},
    "tree": {"best_split": best_split},
    "adaboost": {"fit_stump": fit_stump},
    "gradient": {"fit_tree": fit_tree},
}
