"""Helpers for the tests of load_grid."""

import io

from boosting_lab.data.tables.loading import load_grid
from boosting_lab.utils.scheduling import run_to_completion


def load(content, **options):
    source = io.StringIO(content) if isinstance(content, str) else content
    return run_to_completion(load_grid(source, **options))


def get_rows(grid):
    return [list(row) for row in zip(*(cells.tolist() for cells in grid.columns), strict=True)]


def join_notes(grid):
    return " ".join(note.text for note in grid.notes)
