"""Scores with intervals, decision thresholds and calibration for a fitted estimator."""

import math
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.estimators.arrays import convert_to_floats
from boosting_lab.inspection.intervals import Score, score_predictions
from boosting_lab.inspection.thresholds import (
    Calibration,
    ThresholdSweep,
    compute_calibration,
    compute_threshold_sweep,
)
from boosting_lab.utils.arrays import Array, Floats
from boosting_lab.utils.scheduling import run_to_completion


def compute_scores(
    estimator: Any, X: Any, y: Any, *, pos_label: Any = None, random_state: int = 0
) -> dict[str, Score]:
    """Every metric of the estimator's task on held-out rows, each with a 95% interval.

    Args:
        pos_label: The class of precision, recall and F1, if there are two. None is the second.
        random_state: The seed of the bootstrap.
    """
    predictions, targets = _predict_rows(estimator, X, y)
    if not hasattr(estimator, "classes_"):
        return run_to_completion(score_predictions(predictions, targets, 0, seed=random_state))
    n_classes, positive_class = predictions.shape[1], _find_positive_class(estimator, pos_label)
    return run_to_completion(
        score_predictions(predictions, targets, n_classes, positive_class, random_state)
    )


def sweep_thresholds(
    estimator: Any, X: Any, y: Any, *, pos_label: Any = None, fp_cost: float = 1, fn_cost: float = 1
) -> ThresholdSweep:
    """The errors and their cost at each threshold on the probability of `pos_label`."""
    if not (0 < fp_cost < math.inf and 0 < fn_cost < math.inf):
        raise InputError(f"fp_cost and fn_cost must be positive; got {fp_cost} and {fn_cost}.")
    probabilities, targets = _predict_rows(estimator, X, y)
    positive_class = _find_positive_class(estimator, pos_label)
    return compute_threshold_sweep(probabilities, targets, positive_class, fp_cost, fn_cost)


def compute_calibration_curve(
    estimator: Any, X: Any, y: Any, *, pos_label: Any = None
) -> Calibration:
    """The observed share of `pos_label` against its predicted probability, in ten bins."""
    probabilities, targets = _predict_rows(estimator, X, y)
    return compute_calibration(probabilities, targets, _find_positive_class(estimator, pos_label))


def _predict_rows(estimator: Any, X: Any, y: Any) -> tuple[Floats, Array]:
    """Predictions of shape (n_rows, n_outputs), and `y` as class indices or numbers."""
    is_classifier = hasattr(estimator, "classes_")
    predictions = estimator.predict_proba(X) if is_classifier else estimator.predict(X)[:, None]
    targets = np.asarray(y)
    if targets.shape != predictions.shape[:1] or not len(targets):
        raise InputError(
            f"y must have one value for each of X's {len(predictions)} rows, and at least one; "
            f"got shape {targets.shape}."
        )
    if not is_classifier:
        targets = convert_to_floats(targets, "A regressor's y")
        if not np.isfinite(targets).all():
            raise InputError("y must not contain NaN or infinity.")
        return predictions, targets
    # A class without training rows gets a column of its own, with probability 0.
    indices = {label: index for index, label in enumerate(estimator.classes_.tolist())}
    codes = np.array([indices.setdefault(label, len(indices)) for label in targets.tolist()])
    if codes.min() >= predictions.shape[1]:
        raise InputError(f"y has none of the estimator's classes, {estimator.classes_.tolist()}.")
    padding = np.zeros((len(codes), max(2, len(indices)) - predictions.shape[1]))
    return np.hstack([predictions, padding]), codes


def _find_positive_class(estimator: Any, pos_label: Any) -> int:
    if not hasattr(estimator, "classes_"):
        raise InputError(f"estimator must be a classifier; got {type(estimator).__name__}.")
    labels: list[Any] = estimator.classes_.tolist()
    if pos_label is not None and pos_label not in labels:
        raise InputError(f"pos_label must be one of {labels}; got {pos_label!r}.")
    return 1 if pos_label is None else labels.index(pos_label)
