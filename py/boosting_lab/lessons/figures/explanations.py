"""Figures of SHAP values, feature importances and residuals."""

import math

import numpy as np

from boosting_lab.ensembles import compute_importances
from boosting_lab.inspection.permutation import MAX_PERMUTED_ROWS, compute_permutation_importances
from boosting_lab.inspection.sampling import select_evenly, select_rows_for_model
from boosting_lab.inspection.shap.values import compute_model_shap, find_refusal
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import compute_mean, figure
from boosting_lab.runs.session import Resumable
from boosting_lab.utils.arrays import Bools, Floats

MAX_SHAP_ROWS = 1000


def _compute_shap(context: FigureContext) -> Resumable[tuple[Floats, Floats] | None]:
    """Return training rows' values, and each row's score minus the base value and their sum."""
    model, X = context.run.get_model_at(context.round), context.run.dataset.train.X
    if not (len(X) and model.members) or find_refusal(model):
        return None
    X = X[select_evenly(len(X), MAX_SHAP_ROWS)]
    values, base_values = yield from compute_model_shap(model, X)
    return values, model.compute_score(X) - base_values - values.sum(axis=1)


@figure("number", name="shap_remainder")
def compute_largest_shap_remainder(context: FigureContext) -> Resumable[float]:
    result = yield from _compute_shap(context)
    return float(abs(result[1]).max()) if result else math.nan


@figure("count", name="zero_shap_features")
def count_zero_shap_features(context: FigureContext) -> Resumable[float]:
    result = yield from _compute_shap(context)
    return float((~result[0].any(axis=(0, 2))).sum()) if result else math.nan


@figure("share", name="top_shap_share")
def compute_top_shap_share(context: FigureContext) -> Resumable[float]:
    result = yield from _compute_shap(context)
    if not (result and result[0].any()):
        return math.nan
    magnitudes = abs(result[0]).sum(axis=(0, 2))
    return float(magnitudes.max() / magnitudes.sum())


def _find_unhelpful_features(context: FigureContext) -> Resumable[Bools | None]:
    """Whether permuting each feature fails to raise the test error, as Evaluate measures it."""
    model, test = context.run.get_model_at(context.round), context.run.dataset.test
    if not len(test):
        return None
    rows, increases = select_rows_for_model(model, len(test), MAX_PERMUTED_ROWS), []
    for increase in compute_permutation_importances(
        model, test.X[rows], test.y[rows], seed=context.run.recipe.seed
    ):
        increases.append(increase.mean())
        yield None
    return np.array(increases) <= 0


@figure("count", name="unhelpful_features")
def count_unhelpful_features(context: FigureContext) -> Resumable[float]:
    is_unhelpful = yield from _find_unhelpful_features(context)
    return math.nan if is_unhelpful is None else float(is_unhelpful.sum())


@figure("share", name="unhelpful_importance")
def compute_unhelpful_importance(context: FigureContext) -> Resumable[float]:
    if (is_unhelpful := (yield from _find_unhelpful_features(context))) is None:
        return math.nan
    shares = compute_importances(context.run.get_model_at(context.round), len(is_unhelpful))
    return min(1.0, float(shares[is_unhelpful].sum()))


@figure("share", name="underpredicted")
def compute_underpredicted_share(context: FigureContext) -> Resumable[float]:
    dataset = context.run.dataset
    if dataset.classes or not len(dataset.test):
        return math.nan
    return compute_mean((yield from context.predict(dataset.test.X))[:, 0] < dataset.test.y)
