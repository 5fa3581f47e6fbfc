"""Generated data sets, bundled tables and the table reader."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boosting_lab.data.tables import Table, align, find_leaks, prepare, read_table, write_csv

__all__ = ["Table", "align", "find_leaks", "prepare", "read_table", "write_csv"]


def __getattr__(name: str) -> object:
    # The lab starts on generated data, and should not wait for the reader to be imported.
    if name in __all__:
        return getattr(import_module("boosting_lab.data.tables"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
