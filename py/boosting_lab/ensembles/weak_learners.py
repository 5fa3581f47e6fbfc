"""A small forest, which AdaBoost can fit in place of one tree."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles.rounds import Member
from boosting_lab.trees import Tree, TreePredictor
from boosting_lab.utils.arrays import Floats

FOREST_SIZE = 5


@dataclass(eq=False)
class SmallForest:
    trees: tuple[Tree, ...]

    def predict(self, X: Floats) -> Floats:
        """The mean of the trees' outputs, shape (n_rows, n_outputs)."""
        mean: Floats = TreePredictor(self.trees).predict(X).mean(axis=0)
        return mean


def list_trees(member: Member) -> list[Tree]:
    """A member's trees: one, one for each class, a small forest's, or none."""
    first = member.learners[0]
    learners = first.trees if isinstance(first, SmallForest) else member.learners
    return [learner for learner in learners if isinstance(learner, Tree)]


def pad_category_sets(tree: Tree, category_count: int) -> None:
    """Mark further categories as unseen. The trees of one model need sets of one width."""
    if (extra_count := category_count - tree.category_sets.shape[1]) > 0:
        padding = ((0, 0), (0, extra_count))
        tree.category_sets = np.pad(tree.category_sets, padding, constant_values=-1)
