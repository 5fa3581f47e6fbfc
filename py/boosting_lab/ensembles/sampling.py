"""Every random draw of rows in a fit."""

import warnings
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Bools, Floats, Ints, Keys, sum_by_group

StreamState = dict[str, Any] | None  # a PCG64's state, or None before its first draw


class RowSampler:
    """Draws from the rows of positive weight. Results cover all rows, with 0 for the others.

    Args:
        weights: Sample weights, shape (n_rows,).
        seed: The seed of the random stream.
        groups: Each row's group index, for a bootstrap that draws whole groups.
        max_samples, bootstrap: As in `Hyperparameters`. With `groups`, they count groups.
        state: The `get_state` of a sampler whose stream this one continues.
    """

    def __init__(
        self,
        weights: Floats,
        seed: int,
        groups: Ints | None = None,
        max_samples: int | float | None = None,
        bootstrap: bool = True,
        state: StreamState = None,
    ) -> None:
        self._weights, self._seed, self._groups = weights, seed, groups
        self._max_samples, self._bootstrap, self._initial_state = max_samples, bootstrap, state
        self._row_mask = weights > 0
        self._rows = np.flatnonzero(self._row_mask)

    @cached_property
    def _generator(self) -> "np.random.Generator":
        # Only .random() is called: numpy may change its other streams between versions.
        return np.random.Generator(self._create_stream(self._initial_state))

    def _create_stream(self, state: StreamState) -> "np.random.PCG64":
        stream = np.random.PCG64(self._seed)
        if state:
            stream.state = state  # type: ignore[assignment]
        return stream

    @cached_property
    def _group_weights(self) -> Floats:
        """The mean weight of each group's rows, among those of positive weight."""
        assert self._groups is not None
        row_counts = np.bincount(self._groups, self._row_mask)
        totals = sum_by_group(self._groups, self._weights, len(row_counts))
        return np.asarray(totals / row_counts.clip(1))

    def get_state(self) -> StreamState:
        """The position of the random stream."""
        if "_generator" not in vars(self):
            return self._initial_state
        return dict(self._generator.bit_generator.state)

    def seek_bootstrap(self, state: StreamState, tree_count: int) -> None:
        """Move the stream to where `draw_bootstraps(tree_count)` would leave it, from `state`."""
        weights = self._weights if self._groups is None else self._group_weights
        value_count = self._count_draws(weights)  # for each tree, apart from its seed
        if not self._bootstrap:
            candidate_count = int(np.count_nonzero(weights))
            value_count = 0 if value_count == candidate_count else candidate_count
        stream = self._create_stream(state).advance(tree_count * (value_count + 1))
        self._generator = np.random.Generator(stream)

    def draw_seeds(self, tree_count: int) -> Keys:
        """A seed for each tree's draws of features and thresholds."""
        return _convert_to_seeds(self._generator.random(tree_count))

    def draw_bootstraps(self, tree_count: int) -> tuple[Ints, Keys]:
        """Draw n rows with replacement for each tree, in proportion to their weights.

        `max_samples` changes n. Without `bootstrap`, rows are drawn uniformly, each at most once.

        Returns:
            How often each row was drawn, shape (tree_count, n_rows), and each tree's seed.
        """
        draw = self._draw_with_replacement if self._bootstrap else self._draw_without_replacement
        if self._groups is None:
            return draw(self._weights, tree_count)
        draws, seeds = draw(self._group_weights, tree_count)
        return draws[:, self._groups] * self._row_mask, seeds

    def convert_to_weights(self, draws: Ints) -> Floats:
        """A tree's weights from its bootstrap. A drawn group's rows keep their relative weights."""
        if not self._bootstrap:
            return draws * self._weights
        if self._groups is None:
            return draws.astype(np.float64)
        return draws * (self._weights / np.maximum(self._group_weights, 1e-300)[self._groups])

    def draw_by_weight(self, weights: Floats) -> Ints:
        """How often each row is hit by n draws with replacement, in proportion to `weights`."""
        # Normalised running sums of exponential variates are uniform variates in sorted order,
        # which searchsorted handles much faster.
        sums = np.add.accumulate(np.log(1 - self._generator.random(len(self._rows) + 1)))
        edges = np.add.accumulate(weights)
        drawn = (edges / edges[-1]).searchsorted(sums[:-1] / sums[-1], "right")
        return np.bincount(np.minimum(drawn, self._rows[-1]), minlength=len(weights))

    def draw_subsample(self, fraction: float) -> tuple[Bools, Floats]:
        """A mask of rows drawn without replacement, and the sample weights under that mask."""
        if fraction >= 1:
            return self._row_mask, self._weights
        size = max(1, int(fraction * len(self._rows)))
        random_values = self._generator.random(len(self._rows))
        in_bag = np.zeros(len(self._weights), dtype=bool)
        in_bag[self._rows] = random_values <= np.partition(random_values, size - 1)[size - 1]
        return in_bag, self._weights * in_bag

    def _draw_with_replacement(self, weights: Floats, tree_count: int) -> tuple[Ints, Keys]:
        size, candidates = len(weights), np.flatnonzero(weights)
        random_values = self._generator.random((tree_count, self._count_draws(weights) + 1))
        seeds, random_values = _convert_to_seeds(random_values[:, 0]), random_values[:, 1:]
        if np.ptp(weights[candidates]):
            edges = weights.cumsum()
            drawn = (edges / edges[-1]).searchsorted(random_values, "right")
        else:
            drawn = (random_values * len(candidates)).astype(np.intp)
            drawn = drawn if len(candidates) == size else candidates[drawn]
        drawn += np.arange(tree_count)[:, None] * size
        draws = np.bincount(drawn.ravel(), minlength=tree_count * size)
        return draws.reshape(tree_count, size), seeds

    def _draw_without_replacement(self, weights: Floats, tree_count: int) -> tuple[Ints, Keys]:
        candidates = np.flatnonzero(weights)
        draws = np.zeros((tree_count, len(weights)), dtype=np.intp)
        if (draw_count := self._count_draws(weights)) > len(candidates):
            raise InputError(
                f"With bootstrap=False, max_samples must be at most {len(candidates)}; "
                f"got {self._max_samples}."
            )
        if draw_count == len(candidates):
            draws[:, candidates] = 1
            return draws, self.draw_seeds(tree_count)
        random_values = self._generator.random((tree_count, len(candidates) + 1))
        drawn = random_values[:, 1:].argpartition(draw_count)[:, :draw_count]
        np.put_along_axis(draws, candidates[drawn], 1, axis=1)
        return draws, _convert_to_seeds(random_values[:, 0])

    def _count_draws(self, weights: Floats) -> int:
        row_count = int(np.count_nonzero(weights))
        if self._max_samples is None or isinstance(self._max_samples, Integral):
            return int(self._max_samples or row_count)
        # As in scikit-learn, a bootstrap takes a weight of 2 to be two rows.
        # Rounded, because balanced weights can add up to just under the row count.
        total = round(float(weights.sum()), 9) if self._bootstrap else row_count
        draw_count = max(1, int(self._max_samples * total))
        if not 0.1 < total / row_count < 10:
            warnings.warn(
                f"max_samples={self._max_samples} is a fraction of the total sample weight, so it "
                f"draws {draw_count:,} rows of {row_count:,}. Pass an int to set that number.",
                stacklevel=2,
            )
        return draw_count


def _convert_to_seeds(random_values: Floats) -> Keys:
    return (random_values * 2.0**53).astype(np.uint64)
