"""Independent tasks that run here in short steps, and that other workers may take meanwhile."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any, Generic, TypeVar

from boosting_lab.utils.scheduling import OPEN_BATCHES

MIN_MEASURED_SECONDS = 0.25  # a shorter measurement is mostly imports and other one-off costs
MAX_UNFINISHED_PROGRESS = 0.999

ResultT = TypeVar("ResultT")
# Yields the fraction of the task that is done, or None if that is unknown.
Task = Generator[float | None, None, ResultT]
Runner = Callable[[Any], Task[ResultT]]


class TaskBatch(Generic[ResultT]):
    """Iterating runs the tasks, and yields the new (index, result) pairs after each step.

    The iteration never waits for another worker. Once every task is claimed, it repeats those that
    have no result yet, and the first result counts. So a worker that is slow or fails, or a task
    that raises an exception there, needs no handling.

    Args:
        create_runner: Picklable, and called once in each worker. It returns the function that runs
            a task, whose result must depend only on its argument.
        get_argument: The picklable argument of the task with this index.
        costs: Each task's relative duration, above 0.
    """

    def __init__(
        self,
        create_runner: Callable[[], Runner[ResultT]],
        get_argument: Callable[[int], object],
        costs: Sequence[float],
    ) -> None:
        self.create_runner, self.get_argument = create_runner, get_argument
        self.id = os.urandom(8).hex()  # unique across restarts of the engine
        self.unclaimed_indices = deque(range(len(costs)))
        self.claimed_indices: list[int] = []  # without a result, in the order of their claims
        self._costs, self._total_cost, self._done_cost = costs, sum(costs), 0.0
        self._new_results: list[tuple[int, ResultT]] = []
        self._progress = self._local_cost = self._local_seconds = 0.0

    @property
    def progress(self) -> float:
        """From 0 to 1. It never falls."""
        return self._progress if self.unclaimed_indices or self.claimed_indices else 1.0

    def estimate_remaining_seconds(self) -> float:
        """For one worker, at the speed measured here. 0 until that is known."""
        if self._local_seconds < MIN_MEASURED_SECONDS or not self._local_cost:
            return 0.0
        return (1 - self.progress) * self._total_cost * self._local_seconds / self._local_cost

    def claim_task(self) -> int | None:
        """The index of the first task that no worker has claimed, if there is one."""
        if not self.unclaimed_indices:
            return None
        self.claimed_indices.append(self.unclaimed_indices.popleft())
        return self.claimed_indices[-1]

    def add_result(self, index: int, result: ResultT) -> None:
        """Record a claimed task's result, unless it has one already."""
        if index in self.claimed_indices:
            self.claimed_indices.remove(index)
            self._done_cost += self._costs[index]
            self._new_results.append((index, result))

    def take_results(self) -> list[tuple[int, ResultT]]:
        """The (index, result) pairs that were added since the last call."""
        results, self._new_results = self._new_results, []
        return results

    @contextmanager
    def offer_tasks(self) -> Iterator[None]:
        """Inside this context, other workers can find the batch."""
        OPEN_BATCHES[self.id] = self
        try:
            yield
        finally:
            del OPEN_BATCHES[self.id]

    def __iter__(self) -> Iterator[list[tuple[int, ResultT]]]:
        runner = self.create_runner()
        with self.offer_tasks():
            while self.claim_task() is not None or self.claimed_indices:
                for running_cost in self._run_task(runner, self.claimed_indices[-1]):
                    progress = (self._done_cost + running_cost) / self._total_cost
                    self._progress = max(self._progress, min(progress, MAX_UNFINISHED_PROGRESS))
                    yield self.take_results()
        if results := self.take_results():
            yield results

    def iterate_in_order(self) -> Iterator[ResultT | None]:
        """Yield each result once all earlier ones are yielded, and None after other steps."""
        waiting_results: dict[int, ResultT] = {}
        next_index = 0
        for results in self:
            waiting_results.update(results)
            if next_index not in waiting_results:
                yield None
            while next_index in waiting_results:
                yield waiting_results.pop(next_index)
                next_index += 1

    def _run_task(self, runner: Runner[ResultT], index: int) -> Iterator[float]:
        """Step the task until it has a result. Yield the part of its cost that is in progress."""
        task, earlier_cost, fraction = runner(self.get_argument(index)), self._local_cost, 0.0
        while index in self.claimed_indices:
            start_time = perf_counter()
            try:
                fraction = next(task) or fraction
            except StopIteration as stop:
                fraction = 1.0
                self.add_result(index, stop.value)
            self._local_seconds += perf_counter() - start_time
            self._local_cost = earlier_cost + fraction * self._costs[index]
            yield fraction * self._costs[index] * (index in self.claimed_indices)
