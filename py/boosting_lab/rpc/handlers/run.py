"""Fit the page's settings, and stream the rounds."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from boosting_lab.ensembles import METHODS
from boosting_lab.rendering.snapshot_builder import SnapshotBuilder
from boosting_lab.rendering.snapshots import Snapshot
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.rpc.serialization import encode_message
from boosting_lab.runs.run import Run
from boosting_lab.runs.scores import CurveMetric
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings

MIN_POOL_SECONDS = 0.5
WARM_UP_PASSES = 3
WARM_UP_TREES = 30


@dataclass(frozen=True)
class StreamRunRequest:
    settings: PartialSettings
    metric: CurveMetric | Literal["auto"] = "error"  # scored besides the error and the loss


@register_handler
def stream_run(session: Session, request: StreamRunRequest) -> Responses[Snapshot]:
    run = yield from session.start_run(parse_settings(request.settings))
    run.add_metric(request.metric)
    run.is_streaming = run.memory.is_reserved = True
    try:
        snapshots = SnapshotBuilder(run).iterate_snapshots()
        yield next(snapshots)
        if _can_use_pool(run):
            from boosting_lab.runs.forest_tasks import offer_later_rounds

            snapshots = offer_later_rounds(run, snapshots)
        yield from snapshots
    finally:
        run.is_streaming = run.memory.is_reserved = False


def _can_use_pool(run: Run) -> bool:
    """The code is in the "features" pack, and a fit does not wait for that download."""
    if run.is_done or not run.recipe.spec.averages_trees:
        return False
    total_seconds = run.fit_seconds * run.planned_rounds / run.round_count
    return total_seconds > MIN_POOL_SECONDS and bool(find_spec("boosting_lab.runs.forest_tasks"))


@dataclass(frozen=True)
class WarmUpRequest:
    method: str  # the one on screen, which goes first


@register_handler
def warm_up(session: Session, request: WarmUpRequest) -> Responses[bool]:
    """Fit and discard small models, so that the browser optimises the code that they run."""
    for seed in range(WARM_UP_PASSES):
        for method in (request.method, *METHODS):
            settings = {"method": method, "seed": seed, "trees": WARM_UP_TREES}
            # Not in `session`, where it would evict the displayed run.
            for snapshot in stream_run(Session(), StreamRunRequest(settings)):
                encode_message(snapshot)
                yield None
    yield True
