"""The worker's entry point. Every call from the page is a job that runs in short slices.

A browser cannot interrupt Python, so a long handler is a generator: between its yields the worker
reads its messages and can cancel the job.
"""

import json
from collections.abc import Generator, Iterator
from dataclasses import dataclass, fields
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.rpc.handler import HANDLERS, Handler
from boosting_lab.rpc.serialization import encode_message, to_camel_case
from boosting_lab.runs.resumable import PackRequest, ensure_module_installed
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import OPEN_BATCHES

SECONDS_PER_EXTRA_WORKER = 2  # of remaining work; starting a worker takes about 1.5 s


@dataclass(frozen=True)
class Reply:
    """With every field at its default, a heartbeat from a job that is still running."""

    value: object = None
    done: bool = False
    error_message: str | None = None
    extra_worker_count: int | None = None  # how many are worth starting; None if no task is free


class Dispatcher:
    def __init__(self) -> None:
        self.session = Session()
        self._jobs: dict[int, Generator[Reply | PackRequest, None, None]] = {}

    def start_job(self, job_id: int, name: str, arguments: str, attachment: Any = None) -> None:
        """Queue the call `name`. `arguments` is its request as JSON, without the attachment."""
        self._jobs[job_id] = self._generate_replies(name, json.loads(arguments), attachment)

    def step_job(self, job_id: int) -> bytes | str | None:
        """Run one slice: an encoded reply, the name of a pack to fetch, or None at the end."""
        reply = next(self._jobs[job_id], None)
        if isinstance(reply, PackRequest):
            return reply.pack
        return None if reply is None else encode_message(reply)

    def drop_job(self, job_id: int) -> None:
        self._jobs.pop(job_id).close()

    def _generate_replies(
        self, name: str, arguments: dict[str, Any], attachment: Any
    ) -> Generator[Reply | PackRequest, None, None]:
        if attachment is not None:
            arguments["attachment"] = attachment
        yield from ensure_module_installed(_get_handler_module_name(name))
        try:
            result = call_handler(self.session, name, arguments)
            if isinstance(result, Iterator):
                for value in result:
                    if isinstance(value, PackRequest):
                        yield value
                    else:
                        yield Reply(value, extra_worker_count=_count_useful_workers())
                result = None
            yield Reply(result, done=True)
        except InputError as error:
            yield Reply(done=True, error_message=str(error))


def call_handler(session: Session, name: str, arguments: dict[str, Any]) -> object:
    """Call the handler "MODULE.function" with a request made from camelCase `arguments`."""
    # Imported on first use, so that the worker starts without the other panels' code.
    if find_spec(module_name := _get_handler_module_name(name)):
        import_module(module_name)
    if name not in HANDLERS:
        raise InputError(f"No handler is registered for the call {name!r}.")
    return HANDLERS[name](session, _build_request(HANDLERS[name], arguments))


def _count_useful_workers() -> int | None:
    counts = [
        min(task_count, int(batch.estimate_remaining_seconds() / SECONDS_PER_EXTRA_WORKER))
        for batch in OPEN_BATCHES.values()
        if (task_count := len(batch.unclaimed_indices))
    ]
    return max(counts, default=None)


def _get_handler_module_name(call_name: str) -> str:
    return f"boosting_lab.rpc.handlers.{call_name.partition('.')[0]}"


def _build_request(handler: Handler, arguments: dict[str, Any]) -> object:
    request_class = handler.__annotations__["request"]
    field_names = {to_camel_case(field.name): field.name for field in fields(request_class)}
    return request_class(**{field_names[key]: value for key, value in arguments.items()})
