"""Limit the cost of an inspection by sampling its rows."""

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.utils.arrays import Ints

MAX_PATH_COUNT = 300_000  # trees x rows
MIN_SAMPLE_SIZE = 200


def select_evenly(row_count: int, max_count: int) -> Ints:
    """Return the indices of at most `max_count` evenly spaced rows."""
    return np.linspace(0, row_count - 1, min(row_count, max_count)).round().astype(np.intp)


def select_rows_for_model(model: Ensemble, row_count: int, max_count: int) -> Ints:
    """Like `select_evenly`, with fewer rows for a model of many trees."""
    tree_count = sum(len(member.learners) for member in model.members)
    row_limit = max(MIN_SAMPLE_SIZE, MAX_PATH_COUNT // max(1, tree_count))
    return select_evenly(row_count, min(max_count, row_limit))
