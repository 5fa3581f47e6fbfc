"""AdaBoost: each learner is fitted with more weight on the rows that earlier ones got wrong."""

import math
from collections.abc import Generator

import numpy as np

from boosting_lab.ensembles.methods.spec import MethodSpec, create_constant_model
from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.rounds import AdaBoostRound, Member
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.ensembles.weak_fit import WeakFit, fit_weak_learner
from boosting_lab.utils.arrays import Floats, find_max

MIN_SAMPLE_WEIGHT = float(np.finfo(np.float64).eps)  # so that no weight underflows to 0
ERROR_TOLERANCE = 1e-12  # an error within rounding of chance counts as chance
MAX_ATTEMPTS = 10

STOP_AT_CHANCE = (
    "The next learner was no better than chance on the weighted rows, so AdaBoost stopped."
)
STOP_AT_HALF_LOSS = "The next learner's average loss reached one half, so AdaBoost stopped."
STOP_AT_ZERO_ERROR = "The last learner got every training row right, so it decides alone."

Rounds = Generator[AdaBoostRound, None, str | None]  # returns the reason for stopping early


def adaboost(data: TrainingData) -> Rounds:
    """Discrete AdaBoost. With more than two classes it is SAMME."""
    n_classes = max(2, data.n_classes)
    chance = 1 - 1 / n_classes
    weights = normalise_weights(data, data.weights)
    total_vote = 0.0

    for _ in range(data.params.n_rounds):
        # Fit a weak learner, and add up the weight of the rows that it gets wrong.
        fit, wrong, error = fit_weak_classifier(data, weights, chance)
        if error >= chance - ERROR_TOLERANCE:
            return STOP_AT_CHANCE

        # The lower its error, the larger its vote.
        if error > 0:
            alpha = 0.5 * (math.log((1 - error) / error) + math.log(n_classes - 1))
            alpha *= data.params.learning_rate
        else:
            alpha = compute_deciding_vote(total_vote)
        total_vote += alpha

        # Wrong rows grow by exp(alpha) and right rows shrink by exp(-alpha).
        new_weights = update_weights(data, weights, alpha * (2 * wrong - 1))

        yield create_round(fit, weights, new_weights, wrong, error, alpha)
        if error == 0:
            return STOP_AT_ZERO_ERROR
        weights = new_weights
    return None


def adaboost_r2(data: TrainingData) -> Rounds:
    """AdaBoost.R2, for regression. The model predicts the weighted median of its learners."""
    weights = normalise_weights(data, data.weights)
    total_vote = 0.0

    for _ in range(data.params.n_rounds):
        # A row's loss is its absolute error over the largest one. The error is their average.
        fit = fit_weak_learner(data, weights)
        losses = compute_relative_losses(data, fit.predictions)
        error = float((weights * losses).sum())
        if error >= 0.5 - ERROR_TOLERANCE:
            if not total_vote:  # a median needs at least one learner
                yield create_round(fit, weights, weights, losses, error, alpha=1.0)
            return STOP_AT_HALF_LOSS

        if error > 0:
            alpha = data.params.learning_rate * math.log((1 - error) / error)
        else:
            alpha = compute_deciding_vote(total_vote)
        total_vote += alpha

        # The better a row was predicted, the more its weight shrinks.
        new_weights = update_weights(data, weights, -alpha * (1 - losses))

        yield create_round(fit, weights, new_weights, losses, error, alpha)
        if error == 0:
            return STOP_AT_ZERO_ERROR
        weights = new_weights
    return None


def fit_weak_classifier(
    data: TrainingData, weights: Floats, chance: float
) -> tuple[WeakFit, Floats, float]:
    """A learner, 1 for each row that it misclassifies, and its weighted error.

    A learner on a random sample can fail by chance, so it gets up to MAX_ATTEMPTS samples.
    """
    is_random = (
        data.params.resample or data.has_random_splits or data.params.weak_learner == "forest"
    )
    for _ in range(MAX_ATTEMPTS if is_random else 1):
        fit = fit_weak_learner(data, weights)
        wrong = (fit.predictions != data.y).astype(np.float64)
        error = float((weights * wrong).sum())
        if error < chance - ERROR_TOLERANCE:
            break
    return fit, wrong, error


def compute_relative_losses(data: TrainingData, predictions: Floats) -> Floats:
    """AdaBoost.R2's loss for each row, from 0 to 1."""
    absolute_errors = abs(predictions - data.y)
    max_error = find_max(absolute_errors[data.rows])
    if max_error <= 4 * MIN_SAMPLE_WEIGHT * find_max(abs(data.y[data.rows])):  # only rounding
        return np.zeros(len(absolute_errors))
    ratios: Floats = np.minimum(absolute_errors / max_error, 1)
    if data.params.r2_loss == "exponential":
        return 1 - np.exp(-ratios)
    return ratios**2 if data.params.r2_loss == "square" else ratios


def compute_deciding_vote(total_vote: float) -> float:
    """A perfect learner's alpha is infinite. This finite one outvotes all earlier learners too."""
    return total_vote - 0.5 * math.log(MIN_SAMPLE_WEIGHT)


def update_weights(data: TrainingData, weights: Floats, exponents: Floats) -> Floats:
    """weights * exp(exponents), normalised. Shifting the exponents down prevents overflow."""
    shifted = np.minimum(exponents - find_max(exponents[data.rows]), 0)
    return normalise_weights(data, weights * np.exp(shifted))


def normalise_weights(data: TrainingData, weights: Floats) -> Floats:
    normalised: Floats = np.maximum(weights / weights.sum(), MIN_SAMPLE_WEIGHT) * data.row_mask
    return normalised


def create_round(
    fit: WeakFit, weights: Floats, new_weights: Floats, losses: Floats, error: float, alpha: float
) -> AdaBoostRound:
    member = Member((fit.learner,), alpha)
    return AdaBoostRound(member, fit.targets, weights, new_weights, losses, error, alpha, fit.draws)


def create_adaboost_model(data: TrainingData) -> Ensemble:
    if not data.n_classes:
        return create_constant_model(data, "median")
    initial_score = np.zeros(1 if data.n_classes == 2 else data.n_classes)
    return Ensemble(data.n_classes, "sum", initial_score, hard_votes=True)


ADABOOST = MethodSpec(
    name="adaboost",
    label="AdaBoost",
    title="AdaBoost",
    description="Each tree gives more weight to the points misclassified so far.",
    estimator_name="AdaBoost",
    fit_loop=adaboost,
    regression_fit_loop=adaboost_r2,
    create_model=create_adaboost_model,
    reweights_rows=True,
    default_depth=1,
    default_regression_depth=4,
    default_learning_rate=1.0,
)
