"""How a function becomes a call that the page can make."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, TypeVar

from boosting_lab.runs.session import PackRequest, Session
from boosting_lab.utils.typescript import TypeScriptType

ResponseT = TypeVar("ResponseT")
# A handler that takes long yields: a response, a pack to fetch first, or None to let the worker
# read its messages. The page's promise resolves to the last response.
Responses = Iterator[ResponseT | PackRequest | None]

# Link keys and their values, as the page sends them: not yet validated.
PartialSettings = Annotated[dict[str, Any], TypeScriptType("Partial<Settings>")]


class BytesProxy(Protocol):
    def to_bytes(self) -> bytes: ...


# The type of a request's field named `attachment`, which crosses as bytes and not as JSON.
Attachment = Annotated[BytesProxy, TypeScriptType("Uint8Array")]


@dataclass(frozen=True)
class EmptyRequest:
    pass


Handler = Callable[[Session, Any], object]
HandlerT = TypeVar("HandlerT", bound=Handler)
HANDLERS: dict[str, Handler] = {}


def register_handler(handler: HandlerT) -> HandlerT:
    """Offer `handler(session, request)` in handlers/MODULE.py as the call "MODULE.handler".

    `request` is annotated with a dataclass. scripts/generate_rpc_types.py writes the TypeScript
    for it and for the return type.
    """
    HANDLERS[f"{handler.__module__.rpartition('.')[2]}.{handler.__name__}"] = handler
    return handler
