"""Staged predictions for fixed rows, updated as members are added."""

from collections.abc import Sequence

import numpy as np

from boosting_lab.ensembles.median import RunningMedian
from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.rounds import Member, get_votes
from boosting_lab.utils.arrays import Array, Bools, Floats


class Scorer:
    """The model's predictions for X, of shape (n_rows, n_features), round by round.

    Attributes:
        total: The sum of the contributions so far, with the initial score of a summed model.
        contributions: Those of the members added last, shape (n_members, n_rows, n_channels).
    """

    def __init__(self, model: Ensemble, X: Floats) -> None:
        self.model, self.X = model, X
        self.total = np.tile(model.initial_score * (model.aggregation == "sum"), (len(X), 1))
        self.contributions = np.empty((0, *self.total.shape))
        self.member_count = 0
        self._median = RunningMedian(len(X))

    def add_members(self, members: Sequence[Member]) -> Floats:
        """The prediction after each of these members, shape (n_members, n_rows, n_outputs)."""
        if not members:
            return self.model.apply_inverse_link(np.empty((0, *self.total.shape)))
        self.contributions = self.model.compute_contributions(members, self.X)
        first_count = self.member_count + 1
        self.member_count += len(members)
        if self.model.aggregation == "median":
            medians = self._median.add_members(self.contributions[:, :, 0], get_votes(members))
            return medians[:, :, None]
        totals = compute_running_sums(self.total, self.contributions)
        self.total = totals[-1].copy()
        if self.model.aggregation == "mean":
            totals /= np.arange(first_count, self.member_count + 1)[:, None, None]
        return self.model.apply_inverse_link(totals)


class OutOfBag:
    """Each training row's prediction by only those trees that never drew it."""

    def __init__(self, row_count: int, n_classes: int) -> None:
        self._total = np.zeros((row_count, max(1, n_classes)))
        self._tree_counts = np.zeros(row_count)

    def add_rounds(self, contributions: Floats, draws: Sequence[Array]) -> tuple[Floats, Bools]:
        """Add trees to the running means.

        Args:
            contributions: Their outputs on the training rows: (n_rounds, n_rows, n_outputs).
            draws: How often each round drew each row.

        Returns:
            The predictions after each round, and a mask of shape (n_rounds, n_rows) of the rows
            that have one. Pass the mask to a metric as its weights.
        """
        is_out_of_bag = np.array(draws) == 0
        totals = compute_running_sums(self._total, contributions * is_out_of_bag[:, :, None])
        tree_counts = compute_running_sums(self._tree_counts, is_out_of_bag.astype(np.float64))
        self._total, self._tree_counts = totals[-1].copy(), tree_counts[-1]
        totals /= np.maximum(tree_counts, 1)[:, :, None]
        return totals, tree_counts > 0


def compute_running_sums(initial: Floats, terms: Floats) -> Floats:
    """initial + terms.cumsum(axis=0), which numpy computes more slowly along a first axis."""
    sums = np.empty(terms.shape)
    for term, total in zip(terms, sums, strict=True):
        initial = np.add(initial, term, out=total)
    return sums
