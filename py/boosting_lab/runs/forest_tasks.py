"""Other workers grow some of a forest's later trees, while its run fits and draws in order."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from boosting_lab.ensembles import Fit, Member, Problem, Recipe
from boosting_lab.ensembles.training import GrowerCache
from boosting_lab.runs.run import Run
from boosting_lab.utils.arrays import Keys
from boosting_lab.utils.tasks import MIN_MEASURED_SECONDS, Task, TaskBatch

TASK_SECONDS = 0.1
LOOKAHEAD_TASK_COUNT = 6  # far enough for a result to arrive before the run needs it

T = TypeVar("T")


def offer_later_rounds(run: Run, slices: Iterator[T]) -> Iterator[T]:
    """Yield from `slices`, which advances `run`: an averaging method's, past its first round."""
    assert run.fit
    batch = ForestBatch(run, run.fit)
    run.fit.data.take_grown_members = batch.take_members
    try:
        with batch.offer_tasks():
            for item in slices:
                batch.withdraw_started_tasks()
                yield item
    finally:
        run.fit.data.take_grown_members = None


class RoundGrower:
    def __init__(self, problem: Problem, recipe: Recipe) -> None:
        self.problem, self.recipe = problem, recipe
        self._cache: GrowerCache = {}

    def __call__(self, rounds: range) -> Task[list[Member]]:
        recipe = replace(self.recipe, n_rounds=len(rounds))
        fit = Fit(self.problem, recipe, grower_cache=self._cache)
        fit.data.sampler.seek_bootstrap(None, rounds.start)
        for _ in fit:
            yield None
        return fit.model.members


class ForestBatch(TaskBatch[list[Member]]):
    """Ranges of rounds. It is never iterated: the run itself grows the trees that it lacks."""

    def __init__(self, run: Run, fit: Fit) -> None:
        self._run, round_count = run, fit.recipe.n_rounds
        batch_size = next(fit.data.iterate_batch_sizes())
        size = batch_size * max(1, round(TASK_SECONDS / (batch_size * self._get_round_seconds())))
        self._ranges = [range(round_count)[i : i + size] for i in range(0, round_count, size)]
        self._members_by_seed: dict[int | None, Member] = {}
        create_runner = partial(RoundGrower, fit.problem, fit.recipe)
        super().__init__(create_runner, self._ranges.__getitem__, list(map(len, self._ranges)))

    def estimate_remaining_seconds(self) -> float:
        if self._run.fit_seconds < MIN_MEASURED_SECONDS:
            return 0.0
        return (self._run.planned_rounds - self._run.round_count) * self._get_round_seconds()

    def claim_task(self) -> int | None:
        """The first range that the run will not reach soon, or else the last one."""
        if not (unclaimed := self.unclaimed_indices):
            return None
        first_index = self._run.round_count // len(self._ranges[0]) + LOOKAHEAD_TASK_COUNT
        index = next((index for index in unclaimed if index >= first_index), unclaimed[-1])
        unclaimed.remove(index)
        self.claimed_indices.append(index)
        return index

    def withdraw_started_tasks(self) -> None:
        unclaimed = self.unclaimed_indices
        while unclaimed and self._ranges[unclaimed[0]].start <= self._run.round_count:
            unclaimed.popleft()

    def take_members(self, seeds: Keys) -> list[Member]:
        """As `TrainingData.take_grown_members`."""
        for _, members in self.take_results():
            self._members_by_seed |= {member.seed: member for member in members}
        if not all(seed in self._members_by_seed for seed in seeds.tolist()):
            return []
        return [self._members_by_seed[seed] for seed in seeds.tolist()]

    def _get_round_seconds(self) -> float:
        return self._run.fit_seconds / self._run.round_count
