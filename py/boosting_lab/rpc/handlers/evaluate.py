"""Evaluate the run on screen on its test rows."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from boosting_lab.data.dataset import SplitSummary
from boosting_lab.ensembles import compute_importances
from boosting_lab.inspection.evaluation import (
    RocCurve,
    compute_confusion_matrix,
    compute_roc_curve,
)
from boosting_lab.inspection.permutation import MAX_PERMUTED_ROWS, compute_permutation_importances
from boosting_lab.inspection.sampling import select_evenly, select_rows_for_model
from boosting_lab.model_selection.max_features_sweep import (
    ForestErrors,
    list_feature_counts,
    sweep_max_features,
)
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.evaluation import (
    EvaluatedSample,
    MetricScore,
    compute_metric_scores,
    select_evaluated_rows,
)
from boosting_lab.runs.predictions import predict_in_steps
from boosting_lab.runs.recipe import build_problem, build_recipe
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.arrays import Floats, Ints

MAX_CHART_POINTS = 1_500
MAX_SWEEP_TREES = 100


@dataclass(frozen=True)
class EvaluationRequest:
    settings: PartialSettings
    round: int


@dataclass(frozen=True)
class ClassificationScores:
    task: Literal["classification"]
    classes: tuple[str, ...]
    confusion: Ints  # shape (n_classes, n_classes), flattened in transit
    roc_curves: list[RocCurve | None]  # each class against the rest


@dataclass(frozen=True)
class RegressionScores:
    task: Literal["regression"]
    is_target_date: bool
    actual: Floats  # at most MAX_CHART_POINTS test rows
    predicted: Floats


@dataclass(frozen=True)
class ScoreReport:
    round: int
    sample: EvaluatedSample
    row_count: int
    scores: dict[str, MetricScore]  # by key of METRICS
    split: SplitSummary | None
    details: ClassificationScores | RegressionScores


@register_handler
def compute_scores(session: Session, request: EvaluationRequest) -> Responses[ScoreReport]:
    run = yield from session.load_run(request.settings, request.round)
    dataset = run.dataset
    sample, test = select_evaluated_rows(dataset)
    classes = dataset.classes
    predictions = yield from predict_in_steps(run.get_model_at(request.round), test.X)
    details: ClassificationScores | RegressionScores
    if classes:
        curves = [compute_roc_curve(predictions[:, k], test.y == k) for k in range(len(classes))]
        details = ClassificationScores(
            task="classification",
            classes=classes,
            confusion=compute_confusion_matrix(predictions, test.y),
            roc_curves=[curve and _downsample_curve(curve) for curve in curves],
        )
    else:
        rows = select_evenly(len(test), MAX_CHART_POINTS)
        details = RegressionScores(
            task="regression",
            is_target_date=dataset.is_target_date,
            actual=test.y[rows],
            predicted=predictions[rows, 0],
        )
    scores = yield from compute_metric_scores(dataset, predictions)
    yield ScoreReport(
        round=request.round,
        sample=sample,
        row_count=len(test),
        scores=scores,
        split=dataset.split,
        details=details,
    )


@dataclass(frozen=True)
class ImportanceReport:
    round: int
    row_count: int  # evaluated rows that are permuted
    features: list[str]
    impurity: Floats
    permutation_mean: Floats  # the rise in test error, for the features that are finished
    permutation_std: Floats


@register_handler
def compute_importance(session: Session, request: EvaluationRequest) -> Responses[ImportanceReport]:
    run = yield from session.load_run(request.settings, request.round)
    model, test = run.get_model_at(request.round), select_evaluated_rows(run.dataset)[1]
    names = [feature.name for feature in run.dataset.features]
    rows = select_rows_for_model(model, len(test), MAX_PERMUTED_ROWS)
    impurity = compute_importances(model, len(names))
    report = ImportanceReport(request.round, len(rows), names, impurity, np.empty(0), np.empty(0))
    yield report
    increases, report_interval = [], len(names) // 25 + 1
    for increase in compute_permutation_importances(
        model, test.X[rows], test.y[rows], seed=run.recipe.seed
    ):
        increases.append(increase)
        if len(increases) == len(names) or len(increases) % report_interval == 0:
            mean, std = np.mean(increases, axis=1), np.std(increases, axis=1)
            yield replace(report, permutation_mean=mean, permutation_std=std)
        else:
            yield None


@dataclass(frozen=True)
class SweepRequest:
    settings: PartialSettings  # of a method that samples features


@dataclass(frozen=True)
class SweepReport:
    tree_count: int
    max_depth: int | None
    default_feature_count: int  # the features per split that "auto" gives
    feature_counts: list[int]
    forests: list[ForestErrors]
    progress: float


@register_handler
def sweep_feature_counts(session: Session, request: SweepRequest) -> Responses[SweepReport]:
    settings = parse_settings({**request.settings, "features": 0})
    dataset = yield from session.load_dataset(settings)
    recipe = build_recipe(settings, dataset)
    recipe = replace(recipe, n_rounds=min(recipe.n_rounds, MAX_SWEEP_TREES))
    default_count = recipe.max_features or len(dataset.features)
    counts = sorted({*list_feature_counts(len(dataset.features)), default_count})
    test = select_evaluated_rows(dataset)[1]
    report = SweepReport(recipe.n_rounds, recipe.max_depth, default_count, counts, [], 0)
    steps = sweep_max_features(build_problem(dataset), recipe, counts, test.X, test.y)
    for tree_count, errors in enumerate(steps, 1):
        report = replace(
            report,
            forests=[*report.forests, errors] if errors else report.forests,
            progress=tree_count / (len(counts) * recipe.n_rounds),
        )
        yield report if errors or tree_count % 10 == 1 else None


def _downsample_curve(curve: RocCurve) -> RocCurve:
    indices = select_evenly(len(curve.true_positive_rate), MAX_CHART_POINTS)
    return RocCurve(
        curve.false_positive_rate[indices], curve.true_positive_rate[indices], curve.area
    )
