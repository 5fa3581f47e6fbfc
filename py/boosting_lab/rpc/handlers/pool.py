"""Moves tasks between the main worker and the extra workers of web/src/rpc/pool.ts.

Tasks and results cross as pickles. Only this engine writes them, and the page never stores them.
"""

import pickle
from dataclasses import dataclass
from time import perf_counter
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from boosting_lab.rpc.handler import Attachment, Responses, register_handler
from boosting_lab.runs.session import Session
from boosting_lab.utils.arrays import UInt8Array
from boosting_lab.utils.scheduling import OPEN_BATCHES
from boosting_lab.utils.tasks import Runner

HEARTBEAT_SECONDS = 0.1  # how often an extra worker can be told to drop its task

_runners: "WeakKeyDictionary[Session, Runner[Any]]" = WeakKeyDictionary()


@dataclass(frozen=True)
class ClaimTaskRequest:
    previous_batch_id: str | None  # the extra worker has this batch's runner already


@dataclass(frozen=True)
class TaskKey:
    batch_id: str
    index: int


@dataclass(frozen=True)
class ClaimedTask(TaskKey):
    payload: UInt8Array  # for `run_task`


@dataclass(frozen=True)
class TaskClaim:
    task: ClaimedTask | None


@register_handler
def claim_task(session: Session, request: ClaimTaskRequest) -> TaskClaim:
    """In the main worker: take a task of the newest batch that has an unclaimed one."""
    for batch in reversed(OPEN_BATCHES.values()):
        if (index := batch.claim_task()) is not None:
            create_runner = None if batch.id == request.previous_batch_id else batch.create_runner
            payload = _encode_pickle((create_runner, batch.get_argument(index)))
            return TaskClaim(ClaimedTask(batch.id, index, payload))
    return TaskClaim(None)


@dataclass(frozen=True)
class TaskStatus:
    is_needed: bool  # False once the task has a result, or its call is cancelled


@register_handler
def get_task_status(session: Session, request: TaskKey) -> TaskStatus:
    """In the main worker."""
    batch = OPEN_BATCHES.get(request.batch_id)
    return TaskStatus(batch is not None and request.index in batch.claimed_indices)


@dataclass(frozen=True)
class RunTaskRequest:
    attachment: Attachment  # `ClaimedTask.payload`


@dataclass(frozen=True)
class TaskResult:
    payload: UInt8Array  # for `submit_result`


@register_handler
def run_task(session: Session, request: RunTaskRequest) -> Responses[TaskResult]:
    """In an extra worker. The runner is stored before the first yield, for the next task."""
    create_runner, argument = pickle.loads(request.attachment.to_bytes())
    if create_runner:
        _runners[session] = create_runner()
    task, yield_time = _runners[session](argument), perf_counter()
    try:
        while True:
            next(task)
            if perf_counter() > yield_time + HEARTBEAT_SECONDS:
                yield None
                yield_time = perf_counter()
    except StopIteration as stop:
        yield TaskResult(_encode_pickle(stop.value))


@dataclass(frozen=True)
class SubmitResultRequest(TaskKey):
    attachment: Attachment  # `TaskResult.payload`


@register_handler
def submit_result(session: Session, request: SubmitResultRequest) -> None:
    """In the main worker."""
    if batch := OPEN_BATCHES.get(request.batch_id):
        batch.add_result(request.index, pickle.loads(request.attachment.to_bytes()))


def _encode_pickle(value: object) -> UInt8Array:
    return np.frombuffer(pickle.dumps(value), np.uint8)
