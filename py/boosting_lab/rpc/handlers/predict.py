"""Save and open model files, and predict a second file with the run on screen or with one."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.model_file import deserialize_model, serialize_model
from boosting_lab.rpc.handler import Attachment, PartialSettings, Responses, register_handler
from boosting_lab.runs.resumable import PackRequest
from boosting_lab.runs.session import Session
from boosting_lab.runs.tables.final_model import build_final_estimator, requires_refit
from boosting_lab.runs.tables.predictions import (
    PredictionSummary,
    find_table_schema,
    get_target_name,
    list_class_names,
    predict_table,
    read_table_for,
)
from boosting_lab.utils.arrays import UInt8Array


@dataclass(frozen=True)
class ModelRequest:
    settings: PartialSettings
    round: int


@dataclass(frozen=True)
class SavedModel:
    content: UInt8Array
    training_summary: str


@register_handler
def save_model(session: Session, request: ModelRequest) -> Responses[SavedModel]:
    run = yield from session.load_run(request.settings, request.round)
    if not run.get_model_at(request.round).members:
        raise InputError("The model has no trees at round 0. Go to a later round, and save again.")
    estimator = yield from build_final_estimator(run, request.round)
    content = np.frombuffer(serialize_model(estimator), np.uint8)
    yield SavedModel(content, vars(estimator)["training_summary_"])


@dataclass(frozen=True)
class DescribeModelRequest:
    attachment: Attachment


@dataclass(frozen=True)
class ModelDescription:
    method: str
    round_count: int
    target: str
    classes: list[str]
    features: list[str]  # empty if the model has no column names
    feature_count: int
    training_summary: str | None


@register_handler
def describe_model(session: Session, request: DescribeModelRequest) -> Responses[ModelDescription]:
    yield PackRequest("reader")  # it holds the code pages that a table schema may name
    estimator = deserialize_model(request.attachment.to_bytes())
    schema = find_table_schema(estimator)
    yield ModelDescription(
        method=estimator._spec.title,
        round_count=len(estimator.model_.members),
        target=get_target_name(schema),
        classes=list_class_names(estimator),
        features=[feature.name for feature in schema.features] if schema else [],
        feature_count=len(estimator.schema_.categories),
        training_summary=vars(estimator).get("training_summary_"),
    )


@dataclass(frozen=True)
class PredictFileRequest(ModelRequest):
    attachment: Attachment
    sheet: str | None = None


@dataclass(frozen=True)
class PredictedFile:
    sheets: tuple[str, ...]  # sent first, so that another can be chosen if this one is refused
    summary: PredictionSummary | None = None
    csv: UInt8Array | None = None


@register_handler
def predict_file(session: Session, request: PredictFileRequest) -> Responses[PredictedFile]:
    run = yield from session.load_run(request.settings, request.round)
    if run.dataset.schema is None:
        raise InputError("Only a model of a table can predict a file.")
    yield PackRequest("reader")
    estimator = yield from build_final_estimator(run, request.round)
    notes = [vars(estimator)["training_summary_"]] * requires_refit(run)
    yield from _predict_table(estimator, request.attachment.to_bytes(), request.sheet, notes)


@dataclass(frozen=True)
class PredictWithModelRequest:
    attachment: Attachment  # the model file, then the table: a new worker needs no earlier call
    model_size: int  # bytes
    sheet: str | None = None


@register_handler
def predict_with_model(
    session: Session, request: PredictWithModelRequest
) -> Responses[PredictedFile]:
    yield PackRequest("reader")
    content = request.attachment.to_bytes()
    estimator = deserialize_model(content[: request.model_size])
    yield from _predict_table(estimator, content[request.model_size :], request.sheet, [])


def _predict_table(
    estimator: Estimator, content: bytes, sheet: str | None, notes: list[str]
) -> Responses[PredictedFile]:
    table = yield from read_table_for(estimator, content, sheet)
    yield PredictedFile(table.sheets)
    summary, csv = yield from predict_table(estimator, table)
    encoded = csv.encode("utf-8-sig", errors="replace")  # Excel needs the byte order mark
    summary = replace(summary, notes=notes + summary.notes)
    yield PredictedFile(table.sheets, summary, np.frombuffer(encoded, np.uint8))
