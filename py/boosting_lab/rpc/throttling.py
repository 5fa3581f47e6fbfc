"""Turns a computation with many short steps into a stream of few replies."""

from collections.abc import Callable, Generator
from time import perf_counter
from typing import TypeVar

HEARTBEAT_SECONDS = 0.025
RESPONSE_SECONDS = 0.1

StateT = TypeVar("StateT")
ResponseT = TypeVar("ResponseT")


def throttle_responses(
    computation: Generator[StateT, None, StateT], build_response: Callable[[StateT], ResponseT]
) -> Generator[ResponseT | None, None, None]:
    """Yield a response at intervals and for the return value, with heartbeats in between."""
    yield_time = response_time = perf_counter()
    while True:
        try:
            state = next(computation)
        except StopIteration as stop:
            yield build_response(stop.value)
            return
        if (now := perf_counter()) > response_time + RESPONSE_SECONDS:
            yield build_response(state)
            yield_time = response_time = perf_counter()
        elif now > yield_time + HEARTBEAT_SECONDS:
            yield None
            yield_time = perf_counter()
