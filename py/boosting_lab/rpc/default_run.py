"""The default run, precomputed by the build so that the page can draw before Python starts."""

from boosting_lab.rpc.handlers.run import StreamRunRequest, stream_run
from boosting_lab.rpc.serialization import encode_message
from boosting_lab.runs.session import Session
from boosting_lab.settings import get_fit_settings, parse_settings


def encode_default_run() -> bytes:
    settings = get_fit_settings(parse_settings({}))
    snapshots = list(stream_run(Session(), StreamRunRequest(dict(settings))))
    return encode_message({"settings": settings, "snapshots": snapshots})
