"""Figures of a run's errors and fit time. Most are read from its score curves."""

import math

from boosting_lab.data.generated import CURVES
from boosting_lab.ensembles import predict_classes
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.dataset import find_rarest_class
from boosting_lab.lessons.figures.registry import compute_mean, figure
from boosting_lab.runs.scores import CurveMetric, SampleName
from boosting_lab.runs.session import Resumable


def _get_score(
    context: FigureContext, sample: SampleName, round_index: int, metric: CurveMetric = "error"
) -> float:
    curve = context.run.scores.get_curves().get(metric, {}).get(sample)
    return math.nan if curve is None else float(curve[round_index])


@figure("count", name="round")
def get_round(context: FigureContext) -> int:
    return context.round


@figure("count", name="last_round")
def get_last_round(context: FigureContext) -> int:
    return context.run.round_count


@figure("count", name="best_round")
def get_best_round(context: FigureContext) -> int:
    return context.run.scores.find_best_round() or 0


@figure("error", name="train_error")
def get_train_error(context: FigureContext) -> float:
    return _get_score(context, "train", context.round)


@figure("error", name="test_error")
def get_test_error(context: FigureContext) -> float:
    return _get_score(context, "test", context.round)


@figure("error", name="oob_error")
def get_oob_error(context: FigureContext) -> float:
    return _get_score(context, "oob", context.round)


@figure("error", name="best_test_error")
def get_best_test_error(context: FigureContext) -> float:
    return _get_score(context, "test", get_best_round(context))


@figure("number", name="test_loss")
def get_test_loss(context: FigureContext) -> float:
    return _get_score(context, "test", context.round, "loss")


@figure("number", name="noise_floor")
def get_noise_variance(context: FigureContext) -> float:
    curve = CURVES.get(context.settings["data"])
    return curve.compute_noise_variance(context.settings["noise"]) if curve else math.nan


@figure("number", name="truth_error")
def compute_true_curve_error(context: FigureContext) -> Resumable[float]:
    curve, X = CURVES.get(context.settings["data"]), context.run.dataset.test.X
    if curve is None:
        return math.nan
    return compute_mean(((yield from context.predict(X)) - curve.true_function(X)) ** 2)


@figure("share", name="rare_recall")
def compute_rarest_class_recall(context: FigureContext) -> Resumable[float]:
    dataset = context.run.dataset
    X = dataset.test.X[dataset.test.y == find_rarest_class(dataset)]
    if not dataset.classes or not len(X):
        return math.nan
    return compute_mean(
        predict_classes((yield from context.predict(X))) == find_rarest_class(dataset)
    )


@figure("number", name="seconds")
def get_fit_seconds(context: FigureContext) -> float:
    return context.run.fit_seconds
