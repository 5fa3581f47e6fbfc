"""Rules that end boosting before `n_rounds`."""

import math

import numpy as np

from boosting_lab.ensembles.losses import get_loss_class
from boosting_lab.ensembles.metrics import compute_error, compute_loss
from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.problem import Problem
from boosting_lab.ensembles.recipe import Recipe
from boosting_lab.ensembles.scorer import Scorer
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.utils.arrays import Bools, Floats, Ints


def choose_validation_rows(problem: Problem, recipe: Recipe) -> Bools | None:
    """The rows to hold out, or None without early stopping. Every class keeps a training row."""
    if not (recipe.validation_fraction and recipe.spec.is_boosting):
        return None
    rows = np.flatnonzero(problem.weights)
    mask = np.zeros(len(problem.y), dtype=bool)
    if problem.time_ordered:
        mask[_take_fraction(rows[::-1], recipe.validation_fraction)] = True
    else:
        if problem.groups is not None:  # the first row of each group stands for all of it
            rows = rows[np.unique(problem.groups[rows], return_index=True)[1]]
        random_values = np.random.Generator(np.random.PCG64([recipe.seed, 1])).random(len(rows))
        rows = rows[random_values.argsort(kind="stable")]
        for stratum in [rows[problem.y[rows] == k] for k in range(problem.n_classes)] or [rows]:
            mask[_take_fraction(stratum, recipe.validation_fraction)] = True
        if problem.groups is not None:
            mask = np.bincount(problem.groups, mask)[problem.groups] > 0
    if problem.n_classes:
        mask &= np.bincount(problem.y, problem.weights * ~mask)[problem.y] > 0
    return mask if mask.any() else None


def _take_fraction(rows: Ints, fraction: float) -> Ints:
    """The first rows, rounded up, but never all of them."""
    return rows[: min(math.ceil(fraction * len(rows) - 1e-9), len(rows) - 1)]


class ValidationRule:
    """Stops after `patience` rounds that do not improve on the best validation loss."""

    def __init__(self, problem: Problem, recipe: Recipe, model: Ensemble, mask: Bools) -> None:
        self.losses: list[float] = []  # one for each round
        self.best_round = 0
        self._recipe, self._model = recipe, model
        self._scorer = Scorer(model, problem.X[mask])
        self._y, self._weights = problem.y[mask], problem.weights[mask]

    def check_latest_round(self) -> str | None:
        """Score the model's newest member. Returns the reason to stop, if there is one."""
        loss = self._compute_loss(self._scorer.add_members(self._model.members[-1:])[0])
        if not self.losses or loss < self.losses[self.best_round - 1] * (1 - 1e-9):
            self.best_round = len(self.losses) + 1
        self.losses.append(loss)
        if len(self.losses) - self.best_round < self._recipe.patience:
            return None
        return (
            f"Round {self.best_round} did best on the validation rows, and the next "
            f"{self._recipe.patience} did no better, so boosting stopped."
        )

    def _compute_loss(self, predictions: Floats) -> float:
        y, weights, n_classes = self._y, self._weights, self._model.n_classes
        loss_class = get_loss_class(self._recipe.loss, classify=n_classes > 0)
        if self._recipe.spec.fits_residuals and loss_class.validates_on_itself:
            loss = loss_class(y, weights, n_classes, self._recipe)
            return float(np.average(loss.compute_row_losses(self._scorer.total), weights=weights))
        # AdaBoost's probabilities become overconfident long before its error rate rises.
        compute_metric = compute_error if self._model.hard_votes else compute_loss
        return float(compute_metric(predictions, y, n_classes, weights))


class AccuracyRule:
    """Stops once the training accuracy reaches `target_accuracy`."""

    def __init__(self, data: TrainingData, model: Ensemble, target_accuracy: float) -> None:
        self._data, self._model, self._target = data, model, target_accuracy
        self._scorer = Scorer(model, data.X)

    def check_latest_round(self) -> str | None:
        """Score the model's newest member. Returns the reason to stop, if there is one."""
        data, predictions = self._data, self._scorer.add_members(self._model.members[-1:])[0]
        accuracy = 1 - compute_error(predictions, data.y, data.n_classes, data.weights)
        if accuracy < self._target - 1e-12:
            return None
        return f"Training accuracy reached the target of {self._target * 100:g}%."
