"""An upper bound on the gain of every split inside a block of adjacent values.

For squared error and Gini. The excess of a left side is its sum minus the node's mean times its
weight. Within a node, the gain is proportional to excess^2 / (left weight * right weight).
"""

from typing import NamedTuple

import numpy as np

from boosting_lab.trees.criteria import EPSILON, Criterion, Gini, SquaredError
from boosting_lab.trees.splitting.protocol import TIE_TOLERANCE, SplitEvaluator
from boosting_lab.utils.arrays import Array, Bools, Floats


class BlockSums(NamedTuple):
    """A frontier's units, summed by node and block.

    Attributes:
        units: Shape (n_channels, n_nodes, n_groups, n_blocks). Classification has one group.
            Regression has two: the targets up to `pivot`, and those above it.
        pivot: In units of target.
    """

    units: Array
    pivot: float


def has_gain_bound(criterion: Criterion) -> bool:
    return type(criterion) in (SquaredError, Gini)


def find_promising_blocks(cumulative: Array, sums: BlockSums, evaluator: SplitEvaluator) -> Bools:
    """Whether a split in a block, or at either end of it, could be its node's best.

    Args:
        cumulative: The units up to the end of each block, restarting at each feature, shape
            (n_channels, n_nodes, n_blocks).

    Returns:
        Shape (n_nodes, n_blocks).
    """
    left = evaluator.layout.unpack_units(cumulative)
    total = [channel[..., -1:] for channel in left]
    mean = total[0] / total[1]
    excess = left[0] - mean * left[1]
    weight_product = (total[1] - left[1]) * left[1]
    weight_product += EPSILON
    max_error = 1e-6 if evaluator.layout.is_exact else 4.0  # of an excess, in units

    # The best split between two blocks is a lower bound on the node's best gain.
    gains = _sum_squares(np.maximum(abs(excess) - max_error, 0)) / weight_product
    gains = evaluator.exclude_small_leaves(gains, left, total, 0)
    lower_bound = np.maximum.reduce(gains, 1)[:, None] * (1 - 2 * TIE_TOLERANCE)

    # The excess is highest if all the rows above the mean come first in the block, and lowest if
    # they all come last. The product of the weights is lowest at one end of the block.
    max_excess = _compute_max_increase(sums, mean, evaluator)
    max_excess += max_error
    max_excess += np.maximum(_shift_to_block_starts(excess), -excess)
    min_product = np.minimum(weight_product, _shift_to_block_starts(weight_product))
    is_promising: Bools = _sum_squares(max_excess) >= lower_bound * min_product
    return is_promising


def _compute_max_increase(sums: BlockSums, mean: Floats, evaluator: SplitEvaluator) -> Floats:
    """The most that a block's rows above the mean can add to the excess."""
    unpack_units = evaluator.layout.unpack_units
    upper_sums, upper_weight, *_ = unpack_units(sums.units[:, :, -1])
    if evaluator.layout.is_classification:
        return upper_sums * (1 - mean)
    increase = upper_sums - np.minimum(mean, sums.pivot) * upper_weight
    if (mean < sums.pivot).any():  # then the lower group may have rows above the mean too
        increase += np.maximum(sums.pivot - mean, 0) * unpack_units(sums.units[:, :, 0])[1]
    return increase


def _shift_to_block_starts(end_values: Floats) -> Floats:
    """A block starts where the previous one ends. Both quantities are 0 between features."""
    flat = end_values.ravel()
    return np.concatenate([flat[-1:], flat[:-1]]).reshape(end_values.shape)


def _sum_squares(values: Floats) -> Floats:
    """Over the first axis, the outputs. Overwrites `values`."""
    values *= values
    squares: Floats = values[0] if len(values) == 1 else values.sum(axis=0)
    return squares
