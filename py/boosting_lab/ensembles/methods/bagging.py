"""Bagging and the random forest."""

from collections.abc import Iterator
from dataclasses import replace

from boosting_lab.ensembles.methods.spec import MethodSpec
from boosting_lab.ensembles.rounds import AveragingRound
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.trees import FitTarget


def bagging(data: TrainingData) -> Iterator[AveragingRound]:
    """Average trees that each saw their own bootstrap sample of the rows.

    A random forest also lets each split choose among only max_features features, drawn anew.
    """
    # No tree depends on another, so a batch of them can grow at once.
    for tree_count in data.iterate_batch_sizes():
        # Draw n rows with replacement. A row drawn twice counts double.
        draws, seeds = data.sampler.draw_bootstraps(tree_count)
        targets = data.create_target(data.sampler.convert_to_weights(draws))

        # Every tree gets an equal vote.
        for t, member in enumerate(data.grow_members(targets, seeds)):
            target = FitTarget(data.y, targets.weights[t], data.criterion)
            yield AveragingRound(member, (target,), draws[t])


BAGGING = MethodSpec(
    name="bagging",
    label="Bagging",
    title="Bagging",
    description="Averages trees grown on resampled points.",
    estimator_name="Bagging",
    fit_loop=bagging,
    averages_trees=True,
    bootstraps=True,
    default_depth=8,
)

RANDOM_FOREST = replace(
    BAGGING,
    name="forest",
    label="Forest",
    title="Random forest",
    description="Bagging, with random features at each split.",
    estimator_name="RandomForest",
    samples_features=True,
)
