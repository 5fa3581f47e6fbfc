"""The Similar rows panel: a row's nearest neighbours by proximity, and a map of the rows."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from boosting_lab.ensembles import compute_importances
from boosting_lab.inspection.proximity import (
    ProximityEmbedding,
    compute_model_proximities,
    fit_embedding,
)
from boosting_lab.inspection.rounds.nodes import format_feature_value
from boosting_lab.inspection.sampling import select_evenly
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.rpc.handlers.picked_row import PickedRow, resolve_picked_row
from boosting_lab.runs.inspection_inputs import NO_POINTS_MESSAGE, EmptyInspection
from boosting_lab.runs.session import Session
from boosting_lab.utils.arrays import Floats, Int32Array

NEIGHBOUR_COUNT = 8
MAX_LISTED_FEATURES = 12
MAX_EMBEDDED_ROWS = 300

NO_TREES_MESSAGE = "There are no trees yet. Step forward to add some."


@dataclass(frozen=True)
class ProximityRequest:
    settings: PartialSettings
    round: int
    point: str


@dataclass(frozen=True)
class SimilarRow:
    row: PickedRow
    proximity: float
    values: list[str]  # of the listed features
    coordinates: Floats  # in the embedding


@dataclass(frozen=True)
class ProximityReport:
    round: int
    features: list[str]  # the most important first
    picked: SimilarRow
    neighbours: list[SimilarRow]  # of all training rows, the closest first
    ids: Int32Array  # of the embedded training rows
    targets: Floats
    x: Floats
    y: Floats
    variance_shares: Floats


@register_handler
def find_similar_rows(
    session: Session, request: ProximityRequest
) -> Responses[ProximityReport | EmptyInspection]:
    run = yield from session.load_run(request.settings, request.round)
    model, train, features = (
        run.get_model_at(request.round),
        run.dataset.train,
        run.dataset.features,
    )
    if not model.members:
        yield EmptyInspection(NO_TREES_MESSAGE if run.fit else NO_POINTS_MESSAGE)
        return
    point, picked_row = resolve_picked_row(run, request.point)
    (proximities,) = yield from compute_model_proximities(model, point.x[None], train.X)
    if point.row is not None:
        proximities[point.row] = 0
    nearest = (-proximities).argsort(kind="stable")[:NEIGHBOUR_COUNT]
    nearest = nearest[proximities[nearest] > 0]

    sample = select_evenly(len(train), MAX_EMBEDDED_ROWS)
    X = np.concatenate([point.x[None], train.X[nearest], train.X[sample]])
    matrix = yield from compute_model_proximities(model, X, train.X[sample])
    listed_count = 1 + len(nearest)
    embedding = _fit_cached_embedding(matrix[listed_count:].tobytes(), len(sample))
    coordinates = embedding.project_rows(matrix)

    columns = (-compute_importances(model, len(features))).argsort(kind="stable")
    columns = columns[:MAX_LISTED_FEATURES]
    rows = [picked_row, *(resolve_picked_row(run, f"train_{i}")[1] for i in train.ids[nearest])]
    picked, *neighbours = (
        SimilarRow(row, proximity, [format_feature_value(features[i], x[i]) for i in columns], xy)
        for row, proximity, x, xy in zip(
            rows, [1.0, *proximities[nearest]], X, coordinates, strict=False
        )
    )
    yield ProximityReport(
        round=request.round,
        features=[features[i].name for i in columns],
        picked=picked,
        neighbours=neighbours,
        ids=train.ids[sample],
        targets=train.y[sample].astype(np.float64),
        x=coordinates[listed_count:, 0],
        y=coordinates[listed_count:, 1],
        variance_shares=embedding.variance_shares,
    )


@lru_cache(maxsize=1)
def _fit_cached_embedding(matrix: bytes, row_count: int) -> ProximityEmbedding:
    """Picking another row leaves the matrix unchanged, and its eigenvectors take the longest."""
    return fit_embedding(np.frombuffer(matrix).reshape(row_count, row_count))
