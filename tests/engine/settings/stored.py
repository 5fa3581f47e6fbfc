"""Links and files as version 1 wrote them, with their results. Add to these; never change one."""

import base64
import json
from pathlib import Path
from urllib.parse import parse_qsl

from boosting_lab.rpc.handlers.share import CheckExperimentRequest, check_experiment
from boosting_lab.rpc.handlers.tables import OpenFileRequest, open_file
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion

FIXTURE_DIRECTORY = Path(__file__).parent / "version_1"
EXPECTED = json.loads((FIXTURE_DIRECTORY / "expected.json").read_bytes())


class Attachment(bytes):
    """Stands in for the JavaScript array that a call receives."""

    def to_bytes(self):
        return bytes(self)


def run_settings(settings, session=None):
    return run_to_completion((session or Session()).load_run(parse_settings(settings)))


def get_results(run):
    """A run's error in its first, middle and last rounds, and its last test loss."""
    rounds = [1, (run.round_count + 1) // 2, run.round_count]
    return {
        "rounds": run.round_count,
        "train": run.scores.get_curve("train")[rounds].tolist(),
        "test": run.scores.get_curve("test")[rounds].tolist(),
        "loss": float(run.scores.get_curve("test", run.scores.metrics[-1])[-1]),
    }


def run_link(fragment):
    return run_settings(dict(parse_qsl(fragment.removeprefix("#"))))


def run_experiment_file(name):
    return open_experiment(json.loads((FIXTURE_DIRECTORY / name).read_bytes()))


def open_experiment(experiment):
    """Opens a file by the steps that the page takes."""
    session = Session()
    checked = check_experiment(session, CheckExperimentRequest(experiment))
    settings = checked.settings
    if table := experiment.get("table"):
        attachment = Attachment(base64.b64decode(table["base64"]))
        options = {**checked.read_options, **table["options"]}
        run_to_completion(open_file(session, OpenFileRequest("stored", options, attachment)))
        settings = {**settings, "table": "stored"}
    return run_settings(settings, session)
