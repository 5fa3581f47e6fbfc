"""Figures of one AdaBoost round: its mistakes, its vote and the updated sample weights."""

import math
from collections.abc import Callable
from functools import wraps

from boosting_lab.ensembles import AdaBoostRound
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.dataset import find_flipped_rows
from boosting_lab.lessons.figures.registry import compute_mean, figure


def _require_adaboost_round(
    compute: Callable[[AdaBoostRound, FigureContext], float],
) -> Callable[[FigureContext], float]:
    @wraps(compute)
    def compute_or_nan(context: FigureContext) -> float:
        boosting_round = context.run.round_cache.get_round(context.round) if context.round else None
        return (
            compute(boosting_round, context)
            if isinstance(boosting_round, AdaBoostRound)
            else math.nan
        )

    return compute_or_nan


@figure("count", name="mistakes")
@_require_adaboost_round
def count_mistakes(boosting_round: AdaBoostRound, context: FigureContext) -> float:
    return int(boosting_round.wrong.sum())


@figure("number", name="weighted_error")
@_require_adaboost_round
def get_weighted_error(boosting_round: AdaBoostRound, context: FigureContext) -> float:
    return boosting_round.error


@figure("number", name="alpha")
@_require_adaboost_round
def get_alpha(boosting_round: AdaBoostRound, context: FigureContext) -> float:
    return boosting_round.alpha


@figure("number", name="wrong_weight")
@_require_adaboost_round
def compute_wrong_row_weight(boosting_round: AdaBoostRound, context: FigureContext) -> float:
    return compute_mean(boosting_round.new_weights[boosting_round.wrong])


@figure("number", name="right_weight")
@_require_adaboost_round
def compute_right_row_weight(boosting_round: AdaBoostRound, context: FigureContext) -> float:
    return compute_mean(boosting_round.new_weights[~boosting_round.wrong])


@figure("share", name="flipped_weight")
@_require_adaboost_round
def compute_flipped_weight(boosting_round: AdaBoostRound, context: FigureContext) -> float:
    return float(boosting_round.new_weights[find_flipped_rows(context)].sum())


@figure("count", name="mistakes_mended")
@_require_adaboost_round
def count_corrected_mistakes(boosting_round: AdaBoostRound, context: FigureContext) -> float:
    previous = context.run.round_cache.get_round(context.round - 1) if context.round > 1 else None
    return (
        int((previous.wrong & ~boosting_round.wrong).sum())
        if isinstance(previous, AdaBoostRound)
        else 0
    )
