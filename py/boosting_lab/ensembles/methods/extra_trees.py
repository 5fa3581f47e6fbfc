"""Extra Trees: a forest whose randomness is in the thresholds, and not in the rows."""

from collections.abc import Iterator

import numpy as np

from boosting_lab.ensembles.methods.bagging import bagging
from boosting_lab.ensembles.methods.spec import MethodSpec
from boosting_lab.ensembles.rounds import AveragingRound
from boosting_lab.ensembles.training import TrainingData


def extra_trees(data: TrainingData) -> Iterator[AveragingRound]:
    """Average extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).

    Each split draws max_features features and one random threshold for each, and keeps the best.
    """
    if data.params.bootstrap or data.params.max_samples:
        yield from bagging(data)
        return

    # By default there is no bootstrap: every tree sees every row once.
    target = data.create_target(data.weights)
    draws = data.row_mask.astype(np.intp)

    # No tree depends on another, so a batch of them can grow at once.
    for tree_count in data.iterate_batch_sizes():
        seeds = data.sampler.draw_seeds(tree_count)

        # Every tree gets an equal vote.
        for member in data.grow_members(target, seeds):
            yield AveragingRound(member, (target,), draws)


EXTRA_TREES = MethodSpec(
    name="extra",
    label="Extra Trees",
    title="Extra Trees",
    description="A forest of trees with random thresholds, each grown on all the points.",
    estimator_name="ExtraTrees",
    fit_loop=extra_trees,
    averages_trees=True,
    samples_features=True,
    random_thresholds=True,
    default_depth=8,
)
