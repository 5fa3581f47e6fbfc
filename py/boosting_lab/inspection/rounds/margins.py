"""The distribution of AdaBoost's margins: above 0 is correct, and 1 is a unanimous vote."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import get_votes
from boosting_lab.inspection.rounds.formulas import build_equation
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.steps import ExplanationStep
from boosting_lab.utils.arrays import Floats, Ints

HISTOGRAM_BIN_COUNT, CDF_STEP_COUNT = 40, 400


@dataclass(frozen=True)
class MarginDistribution:
    histogram: Floats  # the fraction of rows in each equal-width bin of [-1, 1]
    cdf: Floats  # the empirical CDF at CDF_STEP_COUNT + 1 evenly spaced values in [-1, 1]
    negative_fraction: float
    minimum: float
    median: float


def summarize_margins(margins: Floats) -> MarginDistribution | None:
    if not len(margins):
        return None
    ordered = np.sort(margins.round(12))  # so that a unanimous vote is exactly 1, and a tie 0
    counts = np.histogram(ordered, np.linspace(-1, 1, HISTOGRAM_BIN_COUNT + 1))[0]
    cdf = ordered.searchsorted(np.linspace(-1, 1, CDF_STEP_COUNT + 1), "right") / len(ordered)
    negative_fraction = float((ordered < 0).mean())
    median = (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    return MarginDistribution(counts / len(ordered), cdf, negative_fraction, ordered[0], median)


def explain_margin(context: RoundContext, row: int, margin: float) -> ExplanationStep:
    train = context.dataset.train
    votes = sum_class_votes(context, train.X[row])
    true_class_votes = votes[train.y[row]]
    best_other_votes = np.delete(votes, train.y[row]).max(initial=0)
    rule = "(Σα_own - Σα_other) / Σα"
    return ExplanationStep(
        f"The margin of {context.format_row_name(row)}",
        "The votes for its own class, less those for the best other class, as a share of all "
        "votes. Each vote is weighted by its learner's α.",
        [
            build_equation(
                "margin",
                rule,
                margin,
                Σα_own=true_class_votes,
                Σα_other=best_other_votes,
                Σα=votes.sum(),
            )
        ],
    )


def sum_class_votes(context: RoundContext, x: Floats) -> Floats:
    """The sum of the alphas that vote for each class."""
    members = context.model.members
    choices = get_voted_classes(
        context.model.compute_contributions(members, x[None])[:, 0], context.model.n_classes
    )
    votes: Floats = np.bincount(choices, get_votes(members), context.model.n_classes).astype(float)
    return votes


def get_voted_classes(contributions: Floats, n_classes: int) -> Ints:
    """The class that each AdaBoost learner voted for, from what it added to one row's score."""
    if n_classes == 2:
        return (contributions[:, 0] > 0).astype(np.intp)
    return np.asarray(contributions.argmax(axis=1))
