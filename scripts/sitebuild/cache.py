"""A cache of directories, each named by a hash of its inputs."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from .tools import ROOT, compute_digest

CACHE = Path(os.environ.get("BOOSTING_LAB_CACHE", ROOT / ".cache")).resolve() / "build"
MAX_IDLE_SECONDS = 30 * 24 * 3600


def get_or_build(
    name: str, inputs: Iterable[bytes | Path], build: Callable[[Path], object]
) -> Path:
    """The directory that `build` fills. `build` runs only on a cache miss for `inputs`."""
    key = compute_digest(
        *(part.read_bytes() if isinstance(part, Path) else part for part in inputs)
    )
    directory = CACHE / f"{name}-{key}"
    if not directory.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        # Built elsewhere and renamed atomically, so no concurrent build reads a partial entry.
        with tempfile.TemporaryDirectory(dir=CACHE) as temporary_directory:
            staging = Path(temporary_directory) / name
            staging.mkdir()
            build(staging)
            try:
                staging.rename(directory)
            except OSError:
                if not directory.exists():  # if it does, another build finished first
                    raise
    os.utime(directory)
    return directory


def evict_stale_entries() -> None:
    for directory in CACHE.glob("*-*"):
        if time.time() - directory.stat().st_mtime > MAX_IDLE_SECONDS:
            shutil.rmtree(directory, ignore_errors=True)
