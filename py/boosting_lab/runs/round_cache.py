"""A cache of each round's per-row arrays, such as weights and residuals, for the inspectors."""

from collections.abc import Callable, Generator, Iterator

import numpy as np

from boosting_lab.ensembles import AveragingRound, Round
from boosting_lab.utils.arrays import Array
from boosting_lab.utils.scheduling import run_to_completion

MAX_CACHED_CELLS = 2_500_000  # rounds x rows x trees per round
MAX_CACHED_DRAWS = 30_000_000  # rounds x rows of bootstrap counts, at 1 byte each


class RoundCache:
    """Caches the first rounds and the last. Fits are deterministic, so `refit` replays the rest."""

    def __init__(self, n_rows: int, refit: Callable[[], Iterator[Round]]) -> None:
        self.bootstrap_counts: list[
            Array
        ] = []  # each round's bootstrap counts, up to MAX_CACHED_DRAWS
        self._n_rows, self._refit = n_rows, refit
        self._round_count, self._max_cells = 0, MAX_CACHED_CELLS
        self._cached_rounds: list[Round] = []
        self._last_round: Round | None = None
        self._replay: tuple[int, Round, Iterator[Round]] | None = None

    def add_rounds(self, rounds: list[Round]) -> None:
        free_slots = self._max_cells // (self._n_rows * len(rounds[0].goals)) - self._round_count
        self._cached_rounds += rounds[: max(0, free_slots)]
        self._round_count += len(rounds)
        self._last_round = rounds[-1]
        if self._round_count * self._n_rows <= MAX_CACHED_DRAWS:
            self.bootstrap_counts += [
                r.draws.astype(np.uint8) for r in rounds if isinstance(r, AveragingRound)
            ]

    def evict_rounds(self) -> None:
        """Evict all rounds but the last, and stop caching new ones."""
        self._cached_rounds, self._max_cells = [], 0

    def load_round(self, round: int) -> Generator[None, None, Round]:
        """Return the round with this 1-based index. Use with `yield from`."""
        if round <= len(self._cached_rounds):
            return self._cached_rounds[round - 1]
        if round == self._round_count and self._last_round:
            return self._last_round
        # Resume the last replay if possible. Take ownership, so that two jobs never share it.
        replay, self._replay = self._replay, None
        if replay is None or replay[0] > round:
            rounds = self._refit()
            replay = 1, next(rounds), rounds
        replay_position, current_round, rounds = replay
        for _ in range(round - replay_position):
            yield None
            current_round = next(rounds)
        self._replay = round, current_round, rounds
        return current_round

    def get_round(self, round: int) -> Round:
        """The blocking form of `load_round`."""
        return run_to_completion(self.load_round(round))
