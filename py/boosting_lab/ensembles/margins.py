"""AdaBoost's margins: the true class's share of the vote minus the largest other share."""

from collections.abc import Sequence

import numpy as np

from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.rounds import Member, get_votes
from boosting_lab.utils.arrays import Floats, Ints


def compute_margins(model: Ensemble, X: Floats, y: Ints, rounds: int | None = None) -> Floats:
    """Each row's margin after `rounds` members, from -1 to 1, shape (n_rows,)."""
    return convert_to_margins(model.compute_score(X, rounds), model.members[:rounds], y)


def convert_to_margins(score: Floats, members: Sequence[Member], y: Ints) -> Floats:
    """The margins for the score, of shape (n_rows, n_channels), that these members give."""
    score = score / (2 * get_votes(members).sum() or 1)
    if score.shape[1] == 1:
        return np.asarray(score[:, 0] * (2 * y - 1))
    is_true_class = y[:, None] == np.arange(score.shape[1])
    return np.asarray(score[is_true_class] - np.where(is_true_class, 0, score).max(axis=1))
