"""The rows on which a run is evaluated, and the scores of its model on them."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Literal

from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.ensembles import METRICS, Fit
from boosting_lab.errors import InputError
from boosting_lab.inspection.evaluation import predict_baseline
from boosting_lab.inspection.intervals import score_predictions
from boosting_lab.model_selection.folds import Fold, select_rows
from boosting_lab.runs.predictions import predict_in_steps
from boosting_lab.runs.recipe import build_problem
from boosting_lab.runs.run import NO_POINTS_MESSAGE, Run
from boosting_lab.runs.scores import get_positive_class
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.typescript import NullableFloat

EvaluatedSample = Literal["test", "train"]


def select_evaluated_rows(dataset: Dataset) -> tuple[EvaluatedSample, Rows]:
    """The test rows or, if there are none, the training rows."""
    if not len(dataset.train):
        raise InputError(NO_POINTS_MESSAGE)
    return ("test", dataset.test) if len(dataset.test) else ("train", dataset.train)


def resolve_positive_class(dataset: Dataset, number: int) -> int:
    """The class index for a value of the setting `positive`. Out of range is the default."""
    return number - 1 if 1 <= number <= len(dataset.classes) else get_positive_class(dataset)


@dataclass(frozen=True)
class MetricScore:
    value: NullableFloat
    low: float | None  # the 95% interval; None on training rows, whose scores are biased
    high: float | None
    baseline: NullableFloat  # of the constant model


def compute_metric_scores(
    dataset: Dataset, predictions: Floats
) -> Generator[None, None, dict[str, MetricScore]]:
    """Each metric, by its key in METRICS, of predictions for the evaluated rows."""
    sample, rows = select_evaluated_rows(dataset)
    n_classes, positive_class = len(dataset.classes), get_positive_class(dataset)
    scores = yield from score_predictions(predictions, rows.y, n_classes, positive_class)
    baseline = predict_baseline(dataset.train.y, len(rows), n_classes)
    results = {}
    for key, score in scores.items():
        low, high = score.interval if score.interval and sample == "test" else (None, None)
        constant_score = (
            METRICS[key].with_positive_class(positive_class).compute_score(baseline, rows.y)
        )
        results[key] = MetricScore(score.value, low, high, float(constant_score))
    return results


def predict_out_of_fold(run: Run, round: int, fold: Fold) -> Generator[None, None, Floats]:
    """Fit the run's model, as it is at `round`, to the fold, and predict its validation rows."""
    problem, round = build_problem(run.dataset), max(1, min(round, run.round_count))
    recipe = replace(run.recipe, validation_fraction=0.0, pruned_paths=())
    fit = Fit(
        select_rows(problem, fold.train_indices),
        replace(recipe, max_depth=round) if run.is_single_tree else replace(recipe, n_rounds=round),
    )
    for _ in fit:
        yield None
    return (yield from predict_in_steps(fit.model, problem.X[fold.validation_indices]))
