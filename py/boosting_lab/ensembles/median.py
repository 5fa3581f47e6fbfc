"""The weighted median that AdaBoost.R2 predicts with."""

import numpy as np

from boosting_lab.utils.arrays import Floats, Ints

HALF_SHARE = 0.5 - 1e-12  # half of the votes, to within rounding
WINDOW_SIZE, WINDOW_SLACK = 24, 8
MIN_BLOCK_MEMBERS = 32


def compute_weighted_median(values: Floats, votes: Floats) -> Floats:
    """For each column of members x rows, the lowest value with half the votes at or below it."""
    by_row = np.ascontiguousarray(values.T)
    order = by_row.argsort(axis=1)
    middle = (votes[order].cumsum(axis=1) >= votes.sum() * HALF_SHARE).argmax(axis=1)
    rows = np.arange(len(order))
    return np.asarray(by_row[rows, order[rows, middle]])


class RunningMedian:
    """The weighted median after each new member, without sorting all of them every time.

    One more member moves a median only a little. So each row keeps a short sorted window of the
    values around its own, and sorts everything again only once the median leaves the window.
    """

    def __init__(self, n_rows: int) -> None:
        # Every value so far, in blocks of rows x members. One array would be copied as it grew.
        self.history = [np.empty((n_rows, 0))]
        self.votes: list[float] = []
        self.window = np.array([[-np.inf], [np.inf]]).repeat(n_rows, axis=1)  # positions x rows
        self.cumulative = np.zeros((2, n_rows))  # the votes up to and including each position
        # The window is valid for cumulative votes between these two bounds.
        self.valid_from, self.valid_to = np.zeros(n_rows), np.zeros(n_rows)

    def add_members(self, values: Floats, votes: Floats) -> Floats:
        """The median after each member. It and `values` have shape (n_members, n_rows)."""
        is_short = self.history[-1].shape[1] < MIN_BLOCK_MEMBERS
        parts = [self.history.pop(), values.T] if is_short else [values.T]
        self.history.append(np.ascontiguousarray(np.concatenate(parts, axis=1)))
        medians, rows = np.empty(values.shape), np.arange(values.shape[1])
        for median, value, vote in zip(medians, values, votes.tolist(), strict=True):
            self._insert_value(value, vote)
            half = sum(self.votes) * HALF_SHARE
            if len(stale_rows := ((half <= self.valid_from) | (half > self.valid_to)).nonzero()[0]):
                self._rebuild_windows(stale_rows, half)
            middle = (
                (self.cumulative < half).view(np.uint8).sum(axis=0, dtype=np.uint8).astype(np.intp)
            )
            median[:] = self.window[middle, rows]
            if len(self.window) == WINDOW_SIZE + WINDOW_SLACK:
                self._trim_windows(middle)
        return medians

    def _insert_value(self, value: Floats, vote: float) -> None:
        """A value beyond either end of the window is stored as a copy of that end."""
        old, old_cumulative = self.window, self.cumulative
        self.votes.append(vote)
        self.valid_from += vote * (value < old[0])
        self.valid_to += vote * (value <= old[-1])
        value = np.minimum(value, old[-1])
        self.window, self.cumulative = (np.empty((len(old) + 1, len(value))) for _ in range(2))
        self.window[0] = old[0]
        np.maximum(old, value, out=self.window[1:])
        np.minimum(self.window[1:-1], old[1:], out=self.window[1:-1])
        self.cumulative[0] = old_cumulative[0]
        np.add(old_cumulative, vote, out=self.cumulative[1:])
        self.cumulative[1:-1] = np.where(
            old[1:] <= value, old_cumulative[1:], self.cumulative[1:-1]
        )

    def _trim_windows(self, middle: Ints) -> None:
        n_rows = len(middle)
        first = (middle - WINDOW_SIZE // 2).clip(0, WINDOW_SLACK) * n_rows + np.arange(n_rows)
        indices = first + np.arange(WINDOW_SIZE)[:, None] * n_rows
        dropped = self.cumulative.ravel()[first - n_rows] * (first >= n_rows)
        self.window, self.cumulative = (
            self.window.ravel()[indices],
            self.cumulative.ravel()[indices],
        )
        self.valid_from = np.maximum(self.valid_from, dropped)
        self.valid_to = np.minimum(self.valid_to, self.cumulative[-1])

    def _rebuild_windows(self, rows: Ints, half: float) -> None:
        size, count = len(self.window), len(self.votes)
        values = np.concatenate([block[rows] for block in self.history], axis=1)[:, :count]
        order = values.argsort(axis=1)
        cumulative = np.array(self.votes)[order].cumsum(axis=1)
        middle = (cumulative >= half).argmax(axis=1)
        ranks = middle + np.arange(-1 - size // 2, size - size // 2)[:, None]
        indices = np.arange(len(rows)), ranks.clip(0, count - 1)
        cumulative = cumulative[indices] * (ranks >= 0)
        self.window[:, rows], self.cumulative[:, rows] = (
            values[indices[0], order[indices]][1:],
            cumulative[1:],
        )
        self.valid_from[rows], self.valid_to[rows] = cumulative[0], cumulative[-1]
