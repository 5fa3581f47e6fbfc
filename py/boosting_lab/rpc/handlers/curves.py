"""Score a finished run by another metric, without fitting it again."""

from dataclasses import dataclass

from boosting_lab.ensembles import Scorer
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.run import MAX_SLICE_CELLS
from boosting_lab.runs.scores import CurveMetric, SampleName
from boosting_lab.runs.session import Session
from boosting_lab.utils.arrays import Floats


@dataclass(frozen=True)
class CurvesRequest:
    settings: PartialSettings
    metric: CurveMetric


@dataclass(frozen=True)
class MetricCurves:
    curves: dict[SampleName, Floats]
    best_test_round: int | None


@register_handler
def compute_curves(session: Session, request: CurvesRequest) -> Responses[MetricCurves]:
    run = yield from session.load_run(request.settings)
    scores = run.create_score_history(request.metric)
    X = run.X[: len(run.dataset.train) + len(run.dataset.test)]
    scorer = Scorer(run.model, X)
    step = max(1, MAX_SLICE_CELLS // (len(X) * max(1, len(run.dataset.classes)) or 1))
    for start in range(0, run.round_count, step):
        members, rounds = run.members[start : start + step], []
        if run.recipe.spec.bootstraps:  # only the out-of-bag curve reads the rounds
            for index in range(start, start + len(members)):
                rounds.append((yield from run.round_cache.load_round(index + 1)))
        scores.add_rounds(rounds, *run.predict_members(scorer, members))
        yield None
    (metric,) = scores.metrics
    yield MetricCurves(scores.get_curves()[metric], scores.find_best_round(metric))
