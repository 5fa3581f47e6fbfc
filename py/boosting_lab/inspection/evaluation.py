"""The confusion matrix and ROC curve of a classifier, and the scores of a constant model."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import compute_error, predict_classes
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints


def compute_confusion_matrix(probabilities: Floats, y: Ints) -> Ints:
    """Counts of rows, with the actual class down and the predicted class across.

    Args:
        probabilities: Shape (n_rows, n_classes).
        y: Class indices, shape (n_rows,).
    """
    n_classes = probabilities.shape[1]
    return np.bincount(
        y * n_classes + predict_classes(probabilities), minlength=n_classes * n_classes
    ).reshape(n_classes, n_classes)


@dataclass(frozen=True)
class RocCurve:
    false_positive_rate: Floats
    true_positive_rate: Floats
    area: float


def count_by_rank(scores: Floats, positive: Bools) -> tuple[Ints, Ints]:
    """The true and false positives, from 0, as a threshold falls past each distinct score."""
    order = np.argsort(-scores)
    # Rows with equal scores cross the threshold together, which draws a diagonal step.
    last_of_tie = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    true_positives = np.append(0, positive[order].cumsum()[last_of_tie])
    return true_positives, np.append(0, last_of_tie + 1) - true_positives


def compute_roc_curve(scores: Floats, positive: Bools) -> RocCurve | None:
    """Lower the threshold past each distinct score. Both arrays have shape (n_rows,).

    Returns:
        The curve, or None unless there are both positive and negative rows.
    """
    if positive.all() or not positive.any():
        return None
    true_positives, false_positives = count_by_rank(scores, positive)
    fpr, tpr = false_positives / false_positives[-1], true_positives / true_positives[-1]
    return RocCurve(fpr, tpr, float(np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2))


def predict_baseline(train_y: Array, row_count: int, n_classes: int) -> Floats:
    """The training rows' class shares, or their mean, for each of `row_count` rows."""
    totals = np.bincount(train_y, minlength=n_classes) if n_classes else np.array([train_y.mean()])
    return np.tile(totals / len(train_y) if n_classes else totals, (row_count, 1))


def compute_baseline_error(train_y: Array, test_y: Array, n_classes: int) -> float:
    """The test error of always predicting the training rows' most frequent class, or mean."""
    baseline = predict_baseline(train_y, len(test_y), n_classes)
    return float(compute_error(baseline, test_y, n_classes))
