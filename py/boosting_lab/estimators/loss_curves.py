"""Gradient boosting's loss after each round, on the rows in and out of its sample."""

import numpy as np

from boosting_lab.ensembles import GradientRound
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.utils.arrays import Floats

MAX_PENDING_SCORES = 8000  # on few rows, many rounds share one set of numpy calls


class LossCurves:
    """Collects each round's in-bag loss, its out-of-bag loss, and the decrease of the latter.

    The last two are 0 without subsampling.

    Args:
        previous: The curves of the rounds before a warm start, shape (n_rounds, 3).
    """

    def __init__(self, data: TrainingData, previous: Floats | None) -> None:
        self._data = data
        self._batches = [np.empty((0, 3)) if previous is None else previous]
        self._pending: list[GradientRound] = []
        self._latest_oob_loss = 0.0 if previous is None else previous[-1, 1]

    def add_round(self, latest: GradientRound) -> None:
        self._pending.append(latest)
        is_full = len(self._pending) * latest.new_score.size >= MAX_PENDING_SCORES
        if is_full or self._data.loss.get_constants():  # the next round may change them
            self._score_pending_rounds()

    def get_curves(self) -> Floats:
        """The curves, shape (n_rounds, 3)."""
        if self._pending:
            self._score_pending_rounds()
        return np.concatenate(self._batches)

    def _score_pending_rounds(self) -> None:
        rounds, loss, weights = self._pending, self._data.loss, self._data.weights
        scores = [latest.new_score for latest in rounds]
        losses = loss.compute_row_losses(np.array(scores) if len(scores) > 1 else scores[0][None])
        batch = np.zeros((len(rounds), 3))
        if self._data.params.subsample >= 1:
            batch[:, 0] = self._average_losses(losses, weights)
        else:
            in_bag = np.array([latest.in_bag for latest in rounds])
            batch[:, 0] = self._average_losses(losses, weights * in_bag)
            batch[:, 1] = self._average_losses(losses, weights * ~in_bag)
            initial = self._latest_oob_loss or self._average_losses(
                loss.compute_row_losses(rounds[0].score), weights * ~in_bag[0]
            )
            batch[:, 2] = -np.diff(batch[:, 1], prepend=initial)
            self._latest_oob_loss = batch[-1, 1]
        self._batches.append(batch)
        self._pending = []

    def _average_losses(self, losses: Floats, weights: Floats) -> Floats:
        totals = np.einsum("...i,...i", losses, weights) * self._data.loss.train_score_scale
        return np.asarray(totals / np.maximum(weights.sum(axis=-1), 1e-300))
