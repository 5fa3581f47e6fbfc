"""Impurity-based feature importances."""

import numpy as np

from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.weak_learners import list_trees
from boosting_lab.utils.arrays import Floats


def compute_importances(model: Ensemble, n_features: int, rounds: int | None = None) -> Floats:
    """Each feature's share of the impurity decrease, shape (n_features,). Zeros with no split."""
    total = np.zeros(n_features)
    # Later gradient trees have less to explain and count less. Other trees count by their vote.
    normalises_trees = model.aggregation != "sum" or model.hard_votes
    for member in model.members[:rounds]:
        for tree in list_trees(member):
            gains = tree.gain  # 0 at a leaf, so that its feature of -1 adds nothing
            if normalises_trees:
                gains = gains * (member.vote / (gains.sum() or 1))
            np.add.at(total, tree.feature, gains)
    return total / (total.sum() or 1)
