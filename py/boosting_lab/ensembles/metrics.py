"""Every metric, once.

Predictions have shape (n_rows, n_outputs), or are staged: (n_rounds, n_rows, n_outputs). A metric
then has one value for each round. It is NaN where there are no rows, or none with a weight.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from boosting_lab.ensembles.links import predict_classes
from boosting_lab.utils.arrays import Array, Bools, Floats, take_columns

MIN_PROBABILITY = 1e-15  # log loss counts no probability as lower than this
IMBALANCE_RATIO = 3  # of the largest class's row count to the smallest's


def compute_row_errors(predictions: Floats, y: Array, n_classes: int) -> Array:
    """Whether each row is misclassified, or its squared error."""
    if not n_classes:
        return np.asarray((predictions[..., 0] - y) ** 2)
    return np.asarray(predict_classes(predictions) != y)


def compute_row_losses(predictions: Floats, y: Array, n_classes: int) -> Floats:
    """Each row's log loss, or its squared error."""
    if not n_classes:
        return compute_row_errors(predictions, y, n_classes)
    flat = predictions.reshape(*predictions.shape[:-2], len(y) * n_classes)
    return -np.log(
        np.maximum(take_columns(flat, np.arange(len(y)) * n_classes + y), MIN_PROBABILITY)
    )


def compute_error_rate(predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
    return _average_rows(compute_row_errors(predictions, y, predictions.shape[-1]), weights)


def compute_log_loss(predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
    return _average_rows(compute_row_losses(predictions, y, predictions.shape[-1]), weights)


def compute_mse(predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
    return _average_rows(compute_row_errors(predictions, y, 0), weights)


def compute_r2_score(predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
    """1 - MSE / variance. For a constant y it is 1 if the MSE is 0, else 0, as in scikit-learn."""
    mse = compute_mse(predictions, y, weights)
    variance = _average_rows((y - _average_rows(y, weights)[..., None]) ** 2, weights)
    return np.where(variance == 0, mse == 0, 1 - mse / np.where(variance == 0, 1, variance))


def compute_rmse(predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
    return np.sqrt(compute_mse(predictions, y, weights))


def compute_mae(predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
    return _average_rows(np.abs(predictions[..., 0] - y), weights)


def compute_auc(predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
    """The area under the ROC curve. With more classes, the mean of each against the rest.

    A class without rows is left out of the mean. NaN unless two classes have rows.
    """
    n_classes = predictions.shape[-1]
    classes = [1] if n_classes == 2 else range(n_classes)
    areas = np.stack([_compute_area(predictions[..., k], y == k, weights) for k in classes], -1)
    return _average_rows(np.nan_to_num(areas), ~np.isnan(areas))


def compute_balanced_accuracy(
    predictions: Floats, y: Array, weights: Array | None = None
) -> Floats:
    """The mean recall of the classes that have rows."""
    correct, actual, _ = _count_by_class(predictions, y, weights)
    return _average_rows(correct / np.where(actual > 0, actual, 1), actual > 0)


def compute_f_score(
    predictions: Floats,
    y: Array,
    weights: Array | None = None,
    positive_class: int = 1,
    *,
    recall_weight: float,
) -> Floats:
    """The weighted harmonic mean of precision and recall; 0 where its denominator is 0.

    Args:
        positive_class: The class that is scored, of two. With more, the score is the mean over
            the classes that occur or are predicted.
        recall_weight: 0 gives the precision, 1 the recall and 0.5 the F1 score.
    """
    correct, actual, predicted = _count_by_class(predictions, y, weights)
    denominator = recall_weight * actual + (1 - recall_weight) * predicted
    scores = correct / np.where(denominator > 0, denominator, 1)
    if predictions.shape[-1] == 2:
        return np.where(actual.any(axis=-1), scores[..., positive_class], np.nan)
    return _average_rows(scores, actual + predicted > 0)


@dataclass(frozen=True)
class Metric:
    label: str
    for_classification: bool
    greater_is_better: bool
    scoring: str  # scikit-learn's scorer; see `get_scoring` and `to_sklearn_score`
    function: Callable[..., Floats]
    is_percentage: bool = False
    positive_class: int | None = None  # of two; None if the metric treats the classes alike

    def compute_score(self, predictions: Floats, y: Array, weights: Array | None = None) -> Floats:
        if self.positive_class is None:
            return self.function(predictions, y, weights)
        return self.function(predictions, y, weights, self.positive_class)

    def with_positive_class(self, positive_class: int) -> "Metric":
        return self if self.positive_class is None else replace(self, positive_class=positive_class)

    def get_scoring(self, n_classes: int) -> str:
        """The name of the scikit-learn scorer that averages over the classes as `compute` does."""
        if n_classes > 2 and self.positive_class is not None:
            return f"{self.scoring}_macro"
        return "roc_auc_ovr" if n_classes > 2 and self.scoring == "roc_auc" else self.scoring

    def to_sklearn_score(self, values: Floats) -> Floats:
        """Convert values of this metric to those of its scorer, for which greater is better."""
        if self.greater_is_better:
            return values
        return 1 - values if self.scoring == "accuracy" else -values


def _define_f_score(label: str, recall_weight: float) -> Metric:
    function = partial(compute_f_score, recall_weight=recall_weight)
    return Metric(label, True, True, label.lower(), function, is_percentage=True, positive_class=1)


METRICS = {
    "error_rate": Metric("Error rate", True, False, "accuracy", compute_error_rate, True),
    "log_loss": Metric("Log loss", True, False, "neg_log_loss", compute_log_loss),
    "auc": Metric("AUC", True, True, "roc_auc", compute_auc),
    "precision": _define_f_score("Precision", recall_weight=0),
    "recall": _define_f_score("Recall", recall_weight=1),
    "f1": _define_f_score("F1", recall_weight=0.5),
    "balanced_accuracy": Metric(
        "Balanced accuracy", True, True, "balanced_accuracy", compute_balanced_accuracy, True
    ),
    "mse": Metric("MSE", False, False, "neg_mean_squared_error", compute_mse),
    "rmse": Metric("RMSE", False, False, "neg_root_mean_squared_error", compute_rmse),
    "mae": Metric("MAE", False, False, "neg_mean_absolute_error", compute_mae),
    "r2": Metric("R²", False, True, "r2", compute_r2_score),
}


def select_default_metric(y: Array, n_classes: int) -> tuple[str, int]:
    """A data set's default key of METRICS and its positive class, from its training targets.

    Imbalanced classes get the balanced accuracy, because the error rate hides a rare class, and
    the rarest class is positive. Otherwise the positive class is 1, as in scikit-learn.
    """
    if not n_classes:
        return "mse", 1
    counts = np.bincount(y, minlength=n_classes)
    rarest = int(np.where(counts > 0, counts, len(y) + 1).argmin())
    if counts.max() >= IMBALANCE_RATIO * counts[rarest] > 0:
        return "balanced_accuracy", rarest
    return "error_rate", 1


def compute_error(
    predictions: Floats, y: Array, n_classes: int, weights: Array | None = None
) -> Floats:
    """The task's main metric: the error rate, or the MSE if `n_classes` is 0."""
    return METRICS["error_rate" if n_classes else "mse"].compute_score(predictions, y, weights)


def compute_loss(
    predictions: Floats, y: Array, n_classes: int, weights: Array | None = None
) -> Floats:
    """The task's smooth metric: the log loss, or the MSE if `n_classes` is 0."""
    return METRICS["log_loss" if n_classes else "mse"].compute_score(predictions, y, weights)


def _average_rows(values: Array, weights: Array | None) -> Floats:
    if weights is None:
        return np.asarray(values.sum(axis=-1) / (values.shape[-1] or np.nan))
    total = weights.sum(axis=-1)
    return np.asarray((values * weights).sum(axis=-1) / np.where(total > 0, total, np.nan))


def _count_by_class(
    predictions: Floats, y: Array, weights: Array | None
) -> tuple[Floats, Floats, Floats]:
    """The weight of each class's correct, actual and predicted rows, shape (..., n_classes)."""
    n_classes, predicted = predictions.shape[-1], predict_classes(predictions)
    stages = predicted.shape[:-1]
    stage_count = int(np.prod(stages))
    offsets = n_classes * np.arange(stage_count).reshape(*stages, 1)
    row_weights = np.broadcast_to(1.0 if weights is None else weights, predicted.shape)

    def count_rows(classes: Array, weights: Array) -> Floats:
        counts = np.bincount((offsets + classes).ravel(), weights.ravel(), stage_count * n_classes)
        return counts.reshape(*stages, n_classes).astype(float)

    return (
        count_rows(y, row_weights * (predicted == y)),
        count_rows(y, row_weights),
        count_rows(predicted, row_weights),
    )


def _compute_area(scores: Floats, is_positive: Bools, weights: Array | None) -> Floats:
    """The chance that a positive row outscores a negative one. A tie counts as a half."""
    order = np.argsort(scores, axis=-1)
    row_weights = np.broadcast_to(1.0 if weights is None else weights, scores.shape)
    row_weights = np.take_along_axis(row_weights, order, -1).astype(float)
    positives, negatives = row_weights * is_positive[order], row_weights * ~is_positive[order]
    steps = np.diff(np.take_along_axis(scores, order, -1), prepend=-np.inf, append=np.inf) != 0

    def sum_before_tie(values: Floats, starts_tie: Bools) -> Floats:
        return np.maximum.accumulate((values.cumsum(axis=-1) - values) * starts_tie, axis=-1)

    lower = sum_before_tie(negatives, steps[..., :-1])
    higher = sum_before_tie(negatives[..., ::-1], steps[..., :0:-1])[..., ::-1]
    total = negatives.sum(axis=-1)
    return 0.5 + _average_rows(lower - higher, positives) / np.where(total > 0, 2 * total, np.nan)
