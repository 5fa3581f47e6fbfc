"""Boosting's losses against the margin or residual, with the training rows on the one in use."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import LOSSES, AdaBoostRound, GradientRound, Loss, get_votes
from boosting_lab.ensembles.losses.classification import ExponentialLoss
from boosting_lab.ensembles.losses.regression import AbsoluteLoss
from boosting_lab.inspection.rounds.adaboost_ledger import predict_learner
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.steps import format_number
from boosting_lab.utils.arrays import Floats

CURVE_POINT_COUNT = 120  # on each side of 0
MAX_PLOTTED_ROWS = 500
MIN_MARGIN_LIMIT = 3.0


@dataclass(frozen=True)
class LossSeries:
    name: str
    positions: Floats  # margins or residuals, ascending
    losses: Floats


@dataclass(frozen=True)
class LossPlot:
    x_label: str
    curves: list[LossSeries]  # the loss in use is first; empty if it is no function of the x axis
    rows: LossSeries  # named for the loss in use; evenly spaced ranks if there are many
    row_count: int
    mean_loss: float  # over all training rows, by their sample weights
    text: str


def build_margin_plot(context: RoundContext, score: Floats) -> LossPlot:
    """The plot for classes. `score` is the model's on the training rows, (n_rows, n_channels)."""
    is_adaboost = context.spec.reweights_rows
    loss_class = ExponentialLoss if is_adaboost else type(context.loss)
    score_scale = 2 if is_adaboost else 1  # AdaBoost's score is twice its votes
    margins = _compute_margins(context, score)
    positions = _list_positions(margins[context.training_indices], MIN_MARGIN_LIMIT)

    def compute_losses(loss_class: type[Loss], margins: Floats) -> Floats:
        # The margin is the score of a row of the second of two classes.
        loss = loss_class(np.ones(1, np.intp), np.ones(1), 2, context.recipe)
        return loss.compute_row_losses(score_scale * margins[:, None])

    curves = [LossSeries(loss_class.label, positions, compute_losses(loss_class, positions))]
    if score.shape[1] == 1:
        curves += [
            LossSeries(other.label, positions, compute_losses(other, positions))
            for other in LOSSES.values()
            if other.for_classification and other is not loss_class
        ]
        corners = np.array([positions[0], 0, 0, positions[-1]])
        curves.append(LossSeries("0–1", corners, np.array([1.0, 1, 0, 0])))
    text = _describe_margin(context, is_binary=score.shape[1] == 1)
    return _assemble_plot(
        context,
        "Margin",
        curves,
        loss_class.label,
        margins,
        compute_losses(loss_class, margins),
        text,
    )


def build_residual_plot(context: RoundContext, score: Floats) -> LossPlot:
    """The plot for gradient boosting of values. `score` is as in `build_margin_plot`."""
    residuals = context.dataset.train.y - context.model.apply_inverse_link(score)[:, 0]
    loss_class = type(context.loss)
    if loss_class.log_link:
        text = "This loss depends on the target too, so the rows lie on no one curve."
        losses = context.loss.compute_row_losses(score)
        return _assemble_plot(context, "Residual", [], loss_class.label, residuals, losses, text)

    positions = _list_positions(residuals[context.training_indices])
    others = [c for c in LOSSES.values() if not (c.for_classification or c.log_link)]
    curves, row_losses = [], []
    for curve_class in sorted(others, key=lambda other: other is not loss_class):
        loss = curve_class(residuals, context.sample_weights, 0, context.recipe)
        loss.compute_derivatives(np.zeros_like(score))  # sets the constants from the residuals
        constants = [f"{name} = {format_number(x)}" for name, x in loss.get_constants().items()]
        name = ", ".join([loss.label, *constants])
        curves.append(LossSeries(name, positions, _compute_residual_losses(loss, positions)))
        row_losses.append(_compute_residual_losses(loss, residuals))
    text = (
        "The residual here is y − F, after this round. The next tree is fitted to the slope of the "
        "loss at each row, so the steeper the curve, the more a row counts."
    )
    return _assemble_plot(
        context, "Residual", curves, loss_class.label, residuals, row_losses[0], text
    )


def build_relative_loss_plot(context: RoundContext) -> LossPlot:
    """The plot for AdaBoost.R2 with its linear loss, which scores the round's learner alone."""
    record, y = context.round_record, context.dataset.train.y
    assert isinstance(record, AdaBoostRound)
    residuals = y - predict_learner(context, np.arange(len(y)))
    positions = _list_positions(residuals[context.training_indices])
    max_error = abs(residuals[context.training_indices]).max() or 1
    loss = AbsoluteLoss(y, context.sample_weights, 0, context.recipe)
    curve = LossSeries("Linear", positions, _compute_residual_losses(loss, positions) / max_error)
    text = (
        "AdaBoost.R2 scores this round's learner alone. A row's loss is its absolute residual, as "
        "a share of the largest one. The higher the loss, the more of its weight a row keeps."
    )
    return _assemble_plot(
        context, "The learner's residual", [curve], curve.name, residuals, record.losses, text
    )


def get_gradient_scores(context: RoundContext) -> Floats:
    """The training rows' scores after the round, shape (n_rows, n_channels)."""
    if isinstance(context.round_record, GradientRound):
        return context.round_record.new_score
    return context.model.compute_score(context.dataset.train.X, rounds=0)


def _compute_margins(context: RoundContext, score: Floats) -> Floats:
    """Each row's own class against all the others: in votes for AdaBoost, or else in log odds."""
    y, is_adaboost = context.dataset.train.y, context.spec.reweights_rows
    if score.shape[1] == 1:
        return np.asarray(score[:, 0] * (2 * y - 1) / (2 if is_adaboost else 1))
    is_own = y[:, None] == np.arange(score.shape[1])
    if is_adaboost:
        return np.asarray(score[is_own] - get_votes(context.model.members).sum())
    return np.asarray(score[is_own] - np.logaddexp.reduce(np.where(is_own, -np.inf, score), axis=1))


def _describe_margin(context: RoundContext, is_binary: bool) -> str:
    if context.spec.reweights_rows:
        text = (
            "The margin here is the sum of α for a row's own class, less the sum against it. Each "
            "round multiplies a row's weight by the same factor as its loss, then normalises."
        )
    else:
        text = (
            "The margin is the log-odds of a row's own class, after this round. The next tree is "
            "fitted to the slope of the loss at each row."
        )
    if is_binary:
        return f"{text} Below 0 a row is misclassified."
    return f"{text} With more than two classes, a row below 0 can still be right."


def _list_positions(values: Floats, min_limit: float = 0) -> Floats:
    """Points that span `values` symmetrically. They include 0, where some losses have a corner."""
    limit = max(min_limit, 1.05 * abs(values).max()) or 1
    return np.linspace(-limit, limit, 2 * CURVE_POINT_COUNT + 1)


def _compute_residual_losses(loss: Loss, residuals: Floats) -> Floats:
    """The loss at these residuals, under the constants that `loss` has."""
    loss = copy(loss)
    loss.y = residuals[:, None]
    return loss.compute_row_losses(np.zeros_like(loss.y))


def _assemble_plot(
    context: RoundContext,
    x_label: str,
    curves: list[LossSeries],
    loss_name: str,
    positions: Floats,
    losses: Floats,
    text: str,
) -> LossPlot:
    rows = context.training_indices
    mean_loss = float(np.average(losses[rows], weights=context.sample_weights[rows]))
    ranks = np.linspace(0, len(rows) - 1, min(len(rows), MAX_PLOTTED_ROWS)).round().astype(np.intp)
    plotted = rows[positions[rows].argsort()[ranks]]
    if context.has_class_weights:
        text += " The mean counts each row by its class's weight."
    series = LossSeries(loss_name, positions[plotted], losses[plotted])
    return LossPlot(x_label, curves, series, len(rows), mean_loss, text)
