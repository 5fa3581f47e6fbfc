"""Predict many rows in short steps, so that the page can cancel."""

from collections.abc import Generator

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.utils.arrays import Floats

SCORES_PER_STEP = 500_000  # members x rows x outputs


def predict_in_steps(model: Ensemble, X: Floats) -> Generator[None, None, Floats]:
    """`model.predict(X)` in batches of rows, with a yield after each."""
    step = max(200, SCORES_PER_STEP // max(1, len(model.members) * len(model.initial_score)))
    parts = []
    for start in range(0, len(X), step):
        parts.append(model.predict(X[start : start + step]))
        yield None
    return np.concatenate(parts)
