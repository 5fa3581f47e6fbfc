"""`n_jobs`: run independent tasks in joblib's worker processes, when that saves time."""

import math
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from numbers import Integral
from typing import Any, TypeVar

from boosting_lab.utils.scheduling import OPEN_BATCHES, run_to_completion
from boosting_lab.utils.tasks import Runner, TaskBatch

T = TypeVar("T")
Step = TypeVar("Step")

MIN_TASKS_SECONDS = 0.15  # less work than this does not repay pickling, even to running workers
MIN_STARTUP_SECONDS = 1.5  # the work that repays starting the workers, which import numpy
IDLE_TIMEOUT_SECONDS = 300  # joblib ends workers that are idle for this long


@dataclass
class _Demand:
    """The work since the last long pause. A loop of medium fits also repays the start-up."""

    seconds: float = 0.0
    last_time: float = -math.inf

    def add_work(self, seconds: float) -> float:
        now = time.monotonic()
        if now - self.last_time > IDLE_TIMEOUT_SECONDS:
            self.seconds = 0.0
        self.seconds, self.last_time = self.seconds + seconds, now
        return self.seconds


_demand = _Demand()


def is_parallel(n_jobs: int | None) -> bool:
    """Whether `n_jobs` may mean several workers. If not, a caller need not estimate its work.

    Raises:
        ValueError: If `n_jobs` is invalid.
    """
    if n_jobs is None:  # 1, except inside joblib.parallel_config(n_jobs=...)
        joblib = sys.modules.get("joblib")
        return joblib is not None and joblib.effective_n_jobs(None) > 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a whole number other than 0, or None; got {n_jobs!r}.")
    return n_jobs != 1 and sys.platform != "emscripten"


def count_workers(n_jobs: int | None, serial_seconds: float) -> int:
    """How many workers to use for tasks that would take about `serial_seconds` in one process.

    Args:
        n_jobs: As in scikit-learn: -1 is every core, and -2 all but one.
    """
    if not is_parallel(n_jobs) or serial_seconds < MIN_TASKS_SECONDS:
        return 1
    if _demand.add_work(serial_seconds) < MIN_STARTUP_SECONDS:
        return 1
    joblib = import_module("joblib")
    backend, _ = joblib.parallel.get_active_backend()
    # Inside another pool's task joblib would use threads, which only contend for the GIL.
    return 1 if backend.nesting_level else int(joblib.effective_n_jobs(n_jobs))


def map_tasks(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], worker_count: int
) -> Iterator[T]:
    """Yield `function(*task)` for each task, in order. An error or Ctrl+C ends the workers."""
    if worker_count == 1 or len(tasks) < 2:
        return (function(*task) for task in tasks)
    joblib = import_module("joblib")
    # max_nbytes=None: arrays are pickled, so that a task gets ordinary, writable ones.
    pool = joblib.Parallel(worker_count, return_as="generator", max_nbytes=None)
    results: Iterator[T] = pool(joblib.delayed(function)(*task) for task in tasks)
    return results


def split_range(length: int, part_count: int, step: int = 1) -> list[range]:
    """At most `part_count` similar ranges that cover range(length), from multiples of `step`."""
    step_count = math.ceil(length / step)
    starts = sorted({step * (step_count * part // part_count) for part in range(part_count)})
    return [range(a, b) for a, b in zip(starts, [*starts[1:], length], strict=True)]


def distribute_tasks(
    computation: Generator[Step, None, T], n_jobs: int | None
) -> Generator[Step, None, T]:
    """`computation`, with each `TaskBatch` handed to workers once it proves long enough."""
    if not is_parallel(n_jobs):
        return (yield from computation)
    considered_seconds: dict[str, float] = {}  # by batch: the estimate that was last too low
    while True:
        try:
            yield next(computation)
        except StopIteration as stop:
            result: T = stop.value
            return result
        for batch in list(OPEN_BATCHES.values()):
            seconds = batch.estimate_remaining_seconds()
            if batch.unclaimed_indices and seconds > 2 * considered_seconds.get(batch.id, 0):
                considered_seconds[batch.id] = seconds
                if (worker_count := count_workers(n_jobs, seconds)) > 1:
                    yield from _finish_batch(batch, worker_count, computation)


def _finish_batch(
    batch: TaskBatch[Any], worker_count: int, computation: Iterator[Step]
) -> Iterator[Step]:
    while batch.claim_task() is not None:
        pass
    indices = list(batch.claimed_indices)  # with the task that this process has begun
    tasks = [(batch.create_runner, batch.get_argument(index)) for index in indices]
    for index, result in zip(indices, map_tasks(_run_task, tasks, worker_count), strict=True):
        batch.add_result(index, result)
        if len(batch.claimed_indices) > 1:  # a step reports progress, and must not be the last
            yield next(computation)


def _run_task(create_runner: Callable[[], Runner[T]], argument: object) -> T:
    return run_to_completion(create_runner()(argument))
