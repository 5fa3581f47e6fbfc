"""The type of a computation that yields to the worker's event loop."""

import sys
from collections.abc import Generator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TypeVar


@dataclass(frozen=True)
class PackRequest:
    """Yielded to have the worker fetch a pack of files before the computation resumes."""

    pack: str


T = TypeVar("T")
# Use as `result = yield from computation`.
Resumable = Generator[PackRequest | None, None, T]


def ensure_module_installed(module_name: str) -> Generator[PackRequest, None, None]:
    """Request the "features" pack if the module is absent, as it can be in the browser."""
    if module_name not in sys.modules and find_spec(module_name) is None:
        yield PackRequest("features")
