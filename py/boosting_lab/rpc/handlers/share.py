"""Validate a saved experiment before the page opens it."""

from dataclasses import dataclass
from typing import Any

from boosting_lab.rpc.handler import PartialSettings, register_handler
from boosting_lab.runs.session import Session
from boosting_lab.settings.experiment import read_experiment, remove_defaults
from boosting_lab.settings.migrations import get_legacy_read_options
from boosting_lab.settings.tables import ReadOptions


@dataclass(frozen=True)
class CheckExperimentRequest:
    experiment: dict[str, Any]  # the file's JSON, not yet validated


@dataclass(frozen=True)
class CheckedExperiment:
    settings: PartialSettings
    read_options: ReadOptions  # defaults for the options that its table does not give


@register_handler
def check_experiment(session: Session, request: CheckExperimentRequest) -> CheckedExperiment:
    settings = read_experiment(request.experiment)
    read_options = get_legacy_read_options(settings, request.experiment["version"])
    return CheckedExperiment(dict(remove_defaults(settings)), read_options)
