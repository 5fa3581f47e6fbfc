"""The part of a session that runs/tables reads and writes."""

from typing import Any

from boosting_lab.data.dataset import Dataset


class TableCache:
    """The open tables by key, and the latest data set built from one, with its cache key."""

    def __init__(self) -> None:
        self.tables: dict[str, Any] = {}
        # Kept as bytes: how a file of test rows is read depends on the choices for its table.
        self.test_files: dict[str, bytes] = {}
        self.cached_dataset: tuple[object, Dataset] | None = None
