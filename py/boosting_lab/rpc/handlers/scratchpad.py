"""The trusted side of the scratchpad. The user's code runs in exercises/scratchpad.py."""

from dataclasses import dataclass

from boosting_lab.data.dataset import Rows
from boosting_lab.ensembles import compute_error
from boosting_lab.errors import InputError
from boosting_lab.exercises.runner_data import decode_plain_data, encode_plain_data
from boosting_lab.rendering.model_frames import MapGrid, ModelFrame, parse_predictions
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.plane import build_plane
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import parse_settings


@dataclass(frozen=True)
class ScratchpadInputRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class ScratchpadInput:
    input: str


@dataclass(frozen=True)
class ShownModelRequest:
    settings: PartialSettings
    result: str  # from the sandbox, and so untrusted


@dataclass(frozen=True)
class ShownModel:
    frame: ModelFrame
    train_error: float | None
    test_error: float | None


@register_handler
def build_input(session: Session, request: ScratchpadInputRequest) -> Responses[ScratchpadInput]:
    grid = yield from _load_grid(session, request.settings)
    dataset = grid.dataset
    variables = {
        "X": dataset.train.X,
        "y": dataset.train.y,
        "X_test": dataset.test.X,
        "y_test": dataset.test.y,
        "feature_names": [feature.name for feature in dataset.features],
        "class_names": dataset.classes,
        "grid": grid.rows,
    }
    yield ScratchpadInput(encode_plain_data(variables))


@register_handler
def draw_model(session: Session, request: ShownModelRequest) -> Responses[ShownModel]:
    predictions = decode_plain_data(request.result)
    if not isinstance(predictions, dict) or predictions.keys() != {"grid", "X", "X_test"}:
        raise InputError("The code returned malformed data.")
    grid = yield from _load_grid(session, request.settings)
    dataset = grid.dataset
    yield ShownModel(
        grid.build_frame(predictions["grid"], predictions["X"]),
        _score_predictions(predictions["X"], dataset.train, len(dataset.classes)),
        _score_predictions(predictions["X_test"], dataset.test, len(dataset.classes)),
    )


def _load_grid(session: Session, request: PartialSettings) -> Resumable[MapGrid]:
    settings = parse_settings(request)
    dataset = yield from session.load_dataset(settings)
    return MapGrid(settings, dataset, build_plane(settings, dataset))


def _score_predictions(values: object, rows: Rows, class_count: int) -> float | None:
    if not len(rows):
        return None
    predictions = parse_predictions(values, len(rows), class_count)
    return float(compute_error(predictions, rows.y, class_count))
