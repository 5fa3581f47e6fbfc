"""One decision tree."""

from collections.abc import Iterator

import numpy as np

from boosting_lab.ensembles.methods.spec import MethodSpec
from boosting_lab.ensembles.rounds import AveragingRound, Member
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.trees.pruning import prune_by_paths


def single_tree(data: TrainingData) -> Iterator[AveragingRound]:
    """CART: split each node where impurity falls most, until it is pure or a limit is met."""
    target = data.create_target(data.weights)
    seeds = np.array([data.params.seed % 2**64], np.uint64) if data.has_random_splits else None
    (tree,) = data.grow_trees(target, seeds)
    tree = prune_by_paths(tree, data.params.pruned_paths)
    yield AveragingRound(Member((tree,), vote=1.0), (target,), data.row_mask.astype(np.intp))


SINGLE_TREE = MethodSpec(
    name="tree",
    label="Tree",
    title="Decision tree",
    description="One tree, grown a level at a time.",
    estimator_name="DecisionTree",
    fit_loop=single_tree,
    default_depth=6,
)
