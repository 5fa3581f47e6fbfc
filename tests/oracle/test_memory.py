"""The worker's heap grows in large steps, which hide a small leak. tracemalloc does not."""

import gc
import json
import tracemalloc
from itertools import cycle, islice

import pytest

from boosting_lab.rpc.dispatch import Dispatcher

# Depths between these two would spend the test filling the grower's bounded cache of tree shapes.
SET_UPS = [
    {"method": method, "data": data, "depth": depth, "trees": 4, "points": 100}
    for method in ("tree", "bagging", "forest", "adaboost", "gradient")
    for data, depth in (("moons", 2), ("wave", 8))
]


def measure_retained_bytes(jobs, seeds):
    for seed, set_up in zip(seeds, cycle(SET_UPS)):
        jobs.start_job(seed, "run.stream_run", json.dumps({"settings": {**set_up, "seed": seed}}))
        steps = seed % 3 or None  # most are cancelled midway
        list(islice(iter(lambda job=seed: jobs.step_job(job), None), steps))
        jobs.drop_job(seed)
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


@pytest.mark.slow
def test_finished_and_cancelled_runs_leave_nothing_behind():
    jobs = Dispatcher()
    measure_retained_bytes(jobs, range(10))  # imports and caches
    tracemalloc.start()
    try:
        early, late = (
            measure_retained_bytes(jobs, range(10, 30)),
            measure_retained_bytes(jobs, range(30, 90)),
        )
    finally:
        tracemalloc.stop()
    assert late - early < 100_000
