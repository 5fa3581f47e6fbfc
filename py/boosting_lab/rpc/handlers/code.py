"""The engine's source, and programs that reproduce the run on screen."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from boosting_lab.ensembles import Recipe
from boosting_lab.export import lab_program, sklearn_program
from boosting_lab.export.data import build_data_cell
from boosting_lab.export.program import format_notebook, format_script
from boosting_lab.export.source import FunctionSource, build_engine_zip, get_function_source
from boosting_lab.export.tie_sensitivity import compute_reversed_tie_error
from boosting_lab.export.tuning import add_tuning
from boosting_lab.rpc.handler import EmptyRequest, PartialSettings, Responses, register_handler
from boosting_lab.runs.evaluation_program import add_evaluation_cells
from boosting_lab.runs.program_spec import build_program_spec
from boosting_lab.runs.session import PackRequest, Session
from boosting_lab.runs.tuning_spec import build_tuning_spec
from boosting_lab.settings import parse_settings
from boosting_lab.utils.arrays import UInt8Array

LIBRARIES = {"lab": lab_program, "sklearn": sklearn_program}
PREVIEW_ROWS = 3


@dataclass(frozen=True)
class FitLoopRequest:
    method: str
    task: Literal["classification", "regression"]


@dataclass(frozen=True)
class ProgramRequest:
    settings: PartialSettings
    round: int
    library: Literal["lab", "sklearn"]
    format: Literal["preview", "script", "notebook"]  # a preview is a script with PREVIEW_ROWS rows


@dataclass(frozen=True)
class ProgramResponse:
    text: str


@dataclass(frozen=True)
class EngineArchive:
    zip_bytes: UInt8Array


@register_handler
def get_fit_loop(session: Session, request: FitLoopRequest) -> Responses[FunctionSource]:
    yield PackRequest("source")
    method = Recipe(method=request.method).spec
    yield get_function_source(method.get_fit_loop(classify=request.task == "classification"))


@register_handler
def generate_program(session: Session, request: ProgramRequest) -> Responses[ProgramResponse]:
    run = yield from session.load_run(request.settings, rounds=max(request.round, 1))
    spec = build_program_spec(run, request.round)
    if request.library == "sklearn":
        spec = replace(spec, reversed_tie_error=(yield from compute_reversed_tie_error(spec)))
    data = yield from build_data_cell(
        spec,
        max_rows=PREVIEW_ROWS if request.format == "preview" else None,
        groups=spec.bootstrap_groups if request.library == "lab" else None,
    )
    program = LIBRARIES[request.library].build_program(spec, data)
    settings, uses_sklearn = parse_settings(request.settings), request.library == "sklearn"
    program = yield from add_evaluation_cells(
        program, spec, run, request.round, settings, uses_sklearn
    )
    if settings["tuned"]:
        tuning = build_tuning_spec(settings, run)
        program = add_tuning(program, spec, tuning, uses_sklearn, request.format == "preview")
    format_program = format_notebook if request.format == "notebook" else format_script
    yield ProgramResponse(format_program(program))


@register_handler
def build_engine_archive(session: Session, request: EmptyRequest) -> Responses[EngineArchive]:
    yield PackRequest("source")
    yield EngineArchive(np.frombuffer(build_engine_zip(), np.uint8))
