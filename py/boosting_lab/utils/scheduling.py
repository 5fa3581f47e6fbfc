"""Long computations are generators that yield periodically, so that the page can cancel them."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")

# Each `TaskBatch` whose tasks other workers may take, by id, oldest first. It is not in tasks.py,
# because the dispatcher reads it before the browser has that module.
OPEN_BATCHES: dict[str, Any] = {}


def run_to_completion(computation: Generator[object, None, T]) -> T:
    """Exhaust a generator and return its return value."""
    try:
        while True:
            next(computation)
    except StopIteration as stop:
        result: T = stop.value
        return result
