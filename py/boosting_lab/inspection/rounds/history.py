"""Charts of one point over all rounds. Every array is indexed by round, from 0."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles import AdaBoostRound, AveragingRound, Member, Round, Scorer
from boosting_lab.inspection.rounds.point import Point, get_explained_class
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.utils.arrays import Floats


@dataclass(frozen=True)
class HistorySeries:
    label: str
    values: Floats


@dataclass(frozen=True)
class HistoryChartData:
    title: str
    unit: str
    line: HistorySeries | None
    marks: HistorySeries | None = None  # each round's own contribution
    reference: HistorySeries | None = None  # a horizontal reference line
    has_bars: bool = False  # draw `marks` as bars from zero


def build_prediction_charts(
    context: RoundContext, members: Sequence[Member], point: Point
) -> list[HistoryChartData]:
    """HistoryChartData the staged prediction and its residual. `members` covers every round."""
    model, classes, k = context.model, context.dataset.classes, get_explained_class(context, point)
    X, start = point.x[None], context.model.predict(point.x[None], rounds=0)[0, k]
    channel = 0 if len(model.initial_score) == 1 else k
    scorer = Scorer(replace(model, members=[]), X)
    staged = scorer.add_members(members)[:, 0, k]
    member_outputs = scorer.contributions[:, 0, channel]
    is_single_tree = not context.spec.is_ensemble
    predictions = np.append(start, member_outputs if is_single_tree else staged)
    unit = f"Probability of {classes[k]}" if classes else context.dataset.target
    truth = None if point.y is None else float(point.y == k) if classes else point.y
    reference = None if truth is None else HistorySeries("truth", np.array([truth]))

    if model.aggregation == "sum":
        if model.hard_votes:
            member_outputs = member_outputs / 2  # the model's score is twice the votes
        total = model.initial_score[channel] + np.append(0, member_outputs.cumsum())
        noun = "vote" if model.hard_votes else "shrunk step"
        if classes:
            unit, reference = f"{'Votes' if model.hard_votes else 'Score'} for {classes[k]}", None
        elif model.log_link:
            unit = f"ln({unit})"
            reference = HistorySeries("ln(truth)", np.log([truth])) if truth and truth > 0 else None
        marks = HistorySeries(f"each {noun}", np.append(np.nan, member_outputs))
        chart = HistoryChartData(
            "Round by round", unit, HistorySeries("running sum", total), marks, reference, True
        )
    else:
        line = HistorySeries(
            "prediction" if is_single_tree else f"running {model.aggregation}", predictions
        )
        tree_series = (
            None
            if is_single_tree
            else HistorySeries("each tree", np.append(np.nan, member_outputs))
        )
        chart = HistoryChartData(
            "Level by level" if is_single_tree else "Round by round",
            unit,
            line,
            tree_series,
            reference,
        )
    if truth is None or (point.row is not None and context.spec.reweights_rows):
        return [chart]
    symbol = "p" if classes else "exp(F)" if model.log_link else "F"
    residuals = HistorySeries(f"y − {symbol}", truth - predictions)
    zero = HistorySeries("zero", np.zeros(1))
    return [chart, HistoryChartData("Its residual", "Residual", residuals, reference=zero)]


def get_row_weight(record: Round, row: int) -> float:
    """The row's AdaBoost weight after the round, or its bootstrap draw count."""
    if isinstance(record, AdaBoostRound):
        return float(record.new_weights[row])
    assert isinstance(record, AveragingRound)
    return float(record.draws[row])


def build_weight_chart(context: RoundContext, row: int, values: list[float]) -> HistoryChartData:
    if not context.spec.reweights_rows:
        title = f"Out of bag for {values.count(0):,} of {len(values):,} trees"
        draws = HistorySeries("times drawn", np.array([np.nan, *values]))
        return HistoryChartData(title, "Draws", None, draws, has_bars=True)
    uniform_weight = 1 / len(context.training_indices)
    initial_weight = context.sample_weights[row] / context.sample_weights.sum()
    weights = HistorySeries("weight after the round", np.array([initial_weight, *values]))
    return HistoryChartData(
        "Its weight",
        "Weight",
        weights,
        reference=HistorySeries("equal weights", np.array([uniform_weight])),
    )
