"""What one round of a fit yields. Per-row arrays cover all of the problem's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from boosting_lab.trees import FitTarget
from boosting_lab.utils.arrays import Bools, Floats, Ints


class Learner(Protocol):
    def predict(self, X: Floats) -> Floats:
        """Class probabilities or one value for each row, shape (n_rows, n_outputs)."""


class LearnerFactory(Protocol):
    def __call__(self, X: Floats, target: FitTarget, seed: int, features: Ints | None) -> Learner:
        """Fit a learner to these columns of X, or to all. It predicts from all of X."""


@dataclass(eq=False)
class Member:
    """What the model keeps of a round."""

    learners: tuple[Learner, ...]  # one, or one tree per class in multi-class gradient boosting
    vote: float  # 1 for averaging, alpha for AdaBoost, the learning rate for gradient boosting
    step_halved: bool = False  # whether a leaf value was halved to prevent an overshoot
    seed: int | None = None  # of an averaged tree's random draws
    features: Ints | None = None  # those drawn for the whole tree, with `max_tree_features`


def get_votes(members: Sequence[Member]) -> Floats:
    return np.array([member.vote for member in members])


@dataclass(eq=False)
class Round:
    member: Member
    goals: tuple[FitTarget, ...]  # what each learner, or each tree of a small forest, was fitted to


@dataclass(eq=False)
class AveragingRound(Round):
    draws: Ints  # how often each row was drawn; 0 is out of bag


@dataclass(eq=False)
class AdaBoostRound(Round):
    weights: Floats  # before the round; they sum to 1
    new_weights: Floats  # after it, normalised
    losses: Floats  # 1 for a wrong row and 0 for a right one; between them for regression
    error: float
    alpha: float
    draws: Ints | None  # when resampling

    @property
    def wrong(self) -> Bools:
        return self.losses > 0


@dataclass(eq=False)
class GradientRound(Round):
    """Scores, residuals and hessians have shape (n_rows, n_channels): a channel for each tree."""

    score: Floats  # before the round
    new_score: Floats
    residuals: Floats  # the negative gradient of the loss
    hessians: Floats | None  # None for a loss that takes no Newton step
    in_bag: Bools
