"""The pool's calls, with simulated extra workers that finish in a random order."""

import json
import random
from types import SimpleNamespace

import pytest

from boosting_lab.errors import InputError
from boosting_lab.model_selection import leaderboard
from boosting_lab.rendering.repeated_runs import fitter
from boosting_lab.rpc.dispatch import Dispatcher, call_handler
from boosting_lab.rpc.handlers import pool, shap
from boosting_lab.rpc.handlers import run as run_handlers
from boosting_lab.rpc.serialization import encode_message
from boosting_lab.runs import forest_tasks
from boosting_lab.runs.session import PackRequest, Session
from boosting_lab.utils import tasks
from boosting_lab.utils.scheduling import OPEN_BATCHES, run_to_completion
from boosting_lab.utils.tasks import TaskBatch

SMALL = {"points": 40, "trees": 3, "depth": 2, "folds": 2}
GRID = {**SMALL, "tune": "grid", "values": "1,3", "sweep2": "depth", "values2": "1,2"}
FOREST = {**SMALL, "method": "forest"}
CALLS = {
    "grid": ("tuning.stream_scores", {"settings": GRID}),
    "learning curve": ("tuning.stream_scores", {"settings": {**FOREST, "tune": "learning"}}),
    "nested": ("tuning.stream_nested_scores", {"settings": GRID}),
    "leaderboard": ("leaderboard.stream_rows", {"settings": {**SMALL, "metric": "auc"}}),
    "reruns of a curve": (
        "repeated_runs.rerun_configurations",
        {"configurations": [{**s, "data": "wave"} for s in (SMALL, FOREST)], "sampleCount": 4},
    ),
    "reruns of a table": (
        "repeated_runs.rerun_configurations",
        {"configurations": [{"data": "penguins", "trees": 1, "depth": 1}], "sampleCount": 4},
    ),
    "shap": ("shap.summarize_rows", {"settings": SMALL, "round": 3, "classNumber": 0}),
}


@pytest.fixture(autouse=True)
def use_small_tasks(monkeypatch):
    monkeypatch.setattr(leaderboard, "BOOSTING_ROUND_COUNTS", (1, 2))
    monkeypatch.setattr(leaderboard, "AVERAGING_ROUND_COUNT", 2)
    monkeypatch.setattr(shap, "BATCH_COST", 1)
    monkeypatch.setattr("boosting_lab.rpc.throttling.HEARTBEAT_SECONDS", -1)


def attach(payload):
    return SimpleNamespace(to_bytes=payload.tobytes)


class SimulatedWorker:
    def __init__(self):
        self.session, self.batch_id, self.submission = Session(), None, None

    def run_next_task(self, main):
        if task := pool.claim_task(main, pool.ClaimTaskRequest(self.batch_id)).task:
            *_, result = pool.run_task(self.session, pool.RunTaskRequest(attach(task.payload)))
            self.batch_id = task.batch_id
            self.submission = pool.SubmitResultRequest(
                task.batch_id, task.index, attach(result.payload)
            )


def run_call(name, request, worker_count, submit_probability=0.5, main=None):
    """The encoded last response, and how many results of extra workers were used."""
    main, generator, used_count = main or Session(), random.Random(worker_count), 0
    workers = [SimulatedWorker() for _ in range(worker_count)]
    for response in call_handler(main, name, request):
        if not isinstance(response, PackRequest | None):
            last_response = response
        for worker in generator.sample(workers, worker_count):
            if not worker.submission:
                worker.run_next_task(main)
            if worker.submission and generator.random() < submit_probability:
                used_count += pool.get_task_status(main, worker.submission).is_needed
                pool.submit_result(main, worker.submission)
                worker.submission = None
    return encode_message(last_response), used_count


@pytest.mark.parametrize("case", CALLS)
def test_results_are_identical_for_any_worker_count(case, monkeypatch):
    expected, _ = run_call(*CALLS[case], worker_count=0)
    monkeypatch.setattr(fitter, "SLICE_SECONDS", 0)  # as on a slower worker
    for worker_count in (1, 3):
        actual, used_count = run_call(*CALLS[case], worker_count)
        assert used_count
        assert actual == expected
    assert not OPEN_BATCHES


def test_tasks_of_workers_that_never_answer_are_repeated():
    assert run_call(*CALLS["grid"], 3, submit_probability=0) == run_call(*CALLS["grid"], 0)


@pytest.mark.parametrize("method", ["forest", "bagging", "extra"])
def test_a_forest_is_identical_for_any_worker_count(method, monkeypatch):
    monkeypatch.setattr(run_handlers, "MIN_POOL_SECONDS", 0)
    monkeypatch.setattr(forest_tasks, "TASK_SECONDS", 0)
    monkeypatch.setattr(forest_tasks, "LOOKAHEAD_TASK_COUNT", 3)
    monkeypatch.setattr("boosting_lab.ensembles.training.INTERACTIVE_BATCH_CELLS", 500)
    monkeypatch.setattr("boosting_lab.runs.run.MAX_SLICE_CELLS", 2500)  # 2 rounds; a batch has 3
    request = {"settings": {**SMALL, "method": method, "trees": 20, "depth": 4}}
    outputs, received = [], []

    def record_result(batch, index, members):
        received.extend(members)
        TaskBatch.add_result(batch, index, members)

    monkeypatch.setattr(forest_tasks.ForestBatch, "add_result", record_result)
    for worker_count in (0, 1, 3):
        main = Session()
        run_call("run.stream_run", request, worker_count, main=main)
        run = run_to_completion(main.load_run(request["settings"]))
        trees = [(m.seed, m.learners[0].threshold, m.learners[0].value) for m in run.members]
        outputs.append(encode_message([trees, run.totals, run.scores.get_curve("test", "loss")]))
        assert any(member in received for member in run.members) == bool(worker_count)
    assert outputs[0] == outputs[1] == outputs[2]


def test_cancelling_a_call_withdraws_its_tasks():
    dispatcher, worker = Dispatcher(), SimulatedWorker()
    dispatcher.start_job(1, "tuning.stream_nested_scores", json.dumps({"settings": GRID}))
    while not worker.submission:
        dispatcher.step_job(1)
        worker.run_next_task(dispatcher.session)
    assert pool.get_task_status(dispatcher.session, worker.submission).is_needed
    dispatcher.drop_job(1)
    assert not pool.get_task_status(dispatcher.session, worker.submission).is_needed
    assert not OPEN_BATCHES


def square_in_two_steps(value):
    yield 0.5
    if value < 0:
        raise InputError("value must not be negative.")
    return value**2


def create_batch(values):
    return TaskBatch(lambda: square_in_two_steps, values.__getitem__, [1] * len(values))


def test_results_are_yielded_once_and_in_order():
    batch = create_batch([1, 2, 3])
    results = batch.iterate_in_order()
    assert next(results) is None
    assert (batch.claim_task(), batch.claim_task(), batch.claim_task()) == (1, 2, None)
    batch.add_result(2, 9)
    batch.add_result(2, -1)
    assert [result for result in results if result] == [1, 4, 9]
    assert batch.progress == 1


def test_an_error_in_a_claimed_task_is_raised_by_the_main_worker():
    batch = create_batch([-1, 2])
    assert batch.claim_task() == 0
    with pytest.raises(InputError, match="negative"):
        list(batch)
    assert not OPEN_BATCHES


def test_remaining_time_is_extrapolated_from_the_steps_so_far(monkeypatch):
    clock = iter(range(100))
    monkeypatch.setattr(tasks, "perf_counter", lambda: 0.2 * next(clock))
    batch = create_batch([1] * 10)
    steps = iter(batch)
    next(steps)
    assert batch.estimate_remaining_seconds() == 0
    next(steps)
    assert batch.estimate_remaining_seconds() == pytest.approx(9 * 0.4)
    steps.close()
