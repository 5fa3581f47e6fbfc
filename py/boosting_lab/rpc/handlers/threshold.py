"""The outcome of every decision threshold, sent once so that dragging only looks values up."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.inspection.evaluation import compute_roc_curve, count_by_rank
from boosting_lab.inspection.sampling import select_evenly
from boosting_lab.inspection.thresholds import (
    Calibration,
    ThresholdSweep,
    compute_bayes_threshold,
    compute_calibration,
    compute_threshold_sweep,
    find_cheapest_threshold,
)
from boosting_lab.model_selection.folds import create_folds
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.evaluation import (
    EvaluatedSample,
    predict_out_of_fold,
    resolve_positive_class,
    select_evaluated_rows,
)
from boosting_lab.runs.predictions import predict_in_steps
from boosting_lab.runs.recipe import build_problem
from boosting_lab.runs.resumable import Resumable
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.arrays import Bools, Floats

MAX_CURVE_POINTS = 600


@dataclass(frozen=True)
class ThresholdRequest:
    settings: PartialSettings  # with `positive` and the costs
    round: int


@dataclass(frozen=True)
class RankingCurves:
    """The ROC and precision-recall curves, with a point for each distinct probability."""

    false_positive_rate: Floats
    recall: Floats
    precision: Floats
    auc: float
    average_precision: float
    positive_share: float  # the precision of chance


@dataclass(frozen=True)
class ThresholdReport:
    round: int
    sample: EvaluatedSample
    row_count: int
    classes: tuple[str, ...]
    positive_class: int
    sweep: ThresholdSweep
    curves: RankingCurves | None  # None unless there are positive and negative rows
    calibration: Calibration
    bayes_threshold: float


@register_handler
def sweep_thresholds(session: Session, request: ThresholdRequest) -> Responses[ThresholdReport]:
    run, positive_class, costs = yield from _load_classifier(session, request)
    sample, rows = select_evaluated_rows(run.dataset)
    probabilities = yield from predict_in_steps(run.get_model_at(request.round), rows.X)
    yield ThresholdReport(
        round=request.round,
        sample=sample,
        row_count=len(rows),
        classes=run.dataset.classes,
        positive_class=positive_class,
        sweep=compute_threshold_sweep(probabilities, rows.y, positive_class, *costs),
        curves=_build_curves(probabilities[:, positive_class], rows.y == positive_class),
        calibration=compute_calibration(probabilities, rows.y, positive_class),
        bayes_threshold=compute_bayes_threshold(*costs),
    )


@dataclass(frozen=True)
class ThresholdSearch:
    progress: float
    threshold: float | None = None  # in the last response


@register_handler
def tune_threshold(session: Session, request: ThresholdRequest) -> Responses[ThresholdSearch]:
    """Find the cheapest threshold on out-of-fold predictions of the training rows."""
    run, positive_class, costs = yield from _load_classifier(session, request)
    folds = create_folds(build_problem(run.dataset), run.recipe.seed)
    if not folds:
        raise InputError("There are too few training rows or groups to cross-validate.")
    predictions: list[Floats] = []
    for fold in folds:
        yield ThresholdSearch(len(predictions) / len(folds))
        predictions.append((yield from predict_out_of_fold(run, request.round, fold)))
    y = run.dataset.train.y[np.concatenate([fold.validation_indices for fold in folds])]
    sweep = compute_threshold_sweep(np.concatenate(predictions), y, positive_class, *costs)
    yield ThresholdSearch(1, find_cheapest_threshold(sweep))


def _load_classifier(
    session: Session, request: ThresholdRequest
) -> Resumable[tuple[Run, int, tuple[float, float]]]:
    """The run, its positive class, and the costs of a false positive and a false negative."""
    settings = parse_settings(request.settings)
    run = yield from session.load_run(request.settings, request.round)
    if not run.dataset.classes:
        raise InputError("A decision threshold needs task=classification; got regression.")
    positive_class = resolve_positive_class(run.dataset, settings["positive"])
    return run, positive_class, (settings["fpcost"], settings["fncost"])


def _build_curves(scores: Floats, is_positive: Bools) -> RankingCurves | None:
    roc = compute_roc_curve(scores, is_positive)
    if roc is None:
        return None
    true_positives, false_positives = count_by_rank(scores, is_positive)
    precision = true_positives[1:] / (true_positives + false_positives)[1:]
    indices = select_evenly(len(true_positives), MAX_CURVE_POINTS)
    return RankingCurves(
        false_positive_rate=roc.false_positive_rate[indices],
        recall=roc.true_positive_rate[indices],
        precision=np.append(precision[0], precision)[indices],
        auc=roc.area,
        average_precision=float(np.diff(roc.true_positive_rate) @ precision),
        positive_share=float(is_positive.mean()),
    )
