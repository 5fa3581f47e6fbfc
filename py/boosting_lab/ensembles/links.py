"""Functions from a model's scores to its predictions."""

import numpy as np

from boosting_lab.utils.arrays import Floats, Ints

# Arrays, because numpy converts a Python number again on every call.
_ONE = np.array(1.0)
_MAX_EXPONENT = np.array(700.0)  # exp(710) overflows
_MAX_SUMMABLE_EXPONENT = np.array(300.0)  # its exp can still be weighted, squared and summed


def sigmoid(scores: Floats) -> Floats:
    """1 / (1 + exp(-scores)), elementwise."""
    probabilities: Floats = np.reciprocal(_ONE + np.exp(np.minimum(-scores, _MAX_EXPONENT)))
    return probabilities


def softmax(scores: Floats) -> Floats:
    """exp(scores), normalised over the last axis."""
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def safe_exp(scores: Floats) -> Floats:
    """exp(scores), capped so that it does not overflow."""
    values: Floats = np.exp(np.minimum(scores, _MAX_SUMMABLE_EXPONENT))
    return values


def predict_classes(probabilities: Floats) -> Ints:
    """The most probable class along the last axis. The first wins a tie, to within rounding."""
    if probabilities.shape[-1] == 2:
        return (probabilities[..., 1] > 0.5 + 5e-13).astype(np.intp)
    highest = probabilities.max(axis=-1, keepdims=True)
    classes: Ints = (probabilities >= highest - 1e-12).argmax(axis=-1)
    return classes
