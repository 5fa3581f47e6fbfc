"""The best partition of a node's categories in two, when there are more than two classes.

No single order of the categories then has the best partition as a prefix. A few categories are
searched exhaustively, and more by a local search.

Throughout, `sums` has shape (n_channels, n_sets, n_categories). A set is the categories of one
feature in one node. Channels are additive, and only `compute_gains` knows what they hold.
"""

from collections.abc import Callable

import numpy as np

from boosting_lab.utils.arrays import Array, Bools, Floats

MAX_EXHAUSTIVE_CATEGORIES = 8  # 127 partitions
MAX_LOCAL_MOVES = 8
# The result must beat the best prefix, and any other feature, by more than the tolerance for ties.
PARTITION_DISCOUNT = 1 - 1e-9
_TIE_FACTOR = 1 - 1e-10

# (left sums, total sums) -> gains of shape (n_sets, n_candidates), negative for a forbidden split.
GainFunction = Callable[[Array, Array], Floats]


def find_better_partitions(
    sums: Array, class_fractions: Floats, compute_gains: GainFunction
) -> tuple[Bools, Bools]:
    """Look for a partition that beats every prefix of the categories in their given order.

    Args:
        sums: Shape (n_channels, n_sets, n_categories). A set may be padded with zeros.
        class_fractions: Of each category, shape (n_classes, n_sets, n_categories).
        compute_gains: Scores candidate splits.

    Returns:
        Whether one was found, shape (n_sets,), and its left side, shape (n_sets, n_categories).
    """
    total = sums.sum(axis=2, keepdims=True)
    if sums.shape[2] <= MAX_EXHAUSTIVE_CATEGORIES:
        gain, is_left = _search_all_partitions(sums, total, compute_gains)
    else:
        gain, is_left = _search_class_orders(sums, total, class_fractions, compute_gains)
        gain = _move_single_categories(sums, total, gain, is_left, compute_gains)
    prefix_gain = compute_gains(sums.cumsum(axis=2)[..., :-1], total).max(axis=1)
    return (gain >= 0) & (gain * PARTITION_DISCOUNT > prefix_gain), is_left


def _search_all_partitions(
    sums: Array, total: Array, compute_gains: GainFunction
) -> tuple[Floats, Bools]:
    """Bit i of a subset's index says whether category i is in it. The last always goes right."""
    n_categories = sums.shape[2]
    left = np.zeros_like(total)
    for category in range(n_categories - 1):
        left = np.concatenate([left, left + sums[:, :, category, None]], axis=2)
    gain, index = _select_first_best(compute_gains(left[..., 1:], total))
    return gain, ((index[:, None] + 1) >> np.arange(n_categories)) % 2 == 1


def _search_class_orders(
    sums: Array, total: Array, class_fractions: Floats, compute_gains: GainFunction
) -> tuple[Floats, Bools]:
    """The best prefix over one order for each class: by the categories' fraction of that class."""
    best_gain, is_left = np.full(sums.shape[1], -1.0), np.zeros(sums.shape[1:], dtype=bool)
    for fractions in class_fractions:
        order = fractions.argsort(axis=1, kind="stable")
        left = np.take_along_axis(sums, order[None], axis=2).cumsum(axis=2)
        gain, last_left = _select_first_best(compute_gains(left[..., :-1], total))
        improves = gain * _TIE_FACTOR > best_gain
        best_gain[improves] = gain[improves]
        is_left[improves] = order[improves].argsort(axis=1) <= last_left[improves, None]
    return best_gain, is_left


def _move_single_categories(
    sums: Array, total: Array, gain: Floats, is_left: Bools, compute_gains: GainFunction
) -> Floats:
    """Hill climbing: move the category that raises the gain most. Updates `is_left` in place."""
    for _ in range(MAX_LOCAL_MOVES):
        left = (sums * is_left).sum(axis=2, keepdims=True)
        moved = left + np.where(is_left, -sums, sums)
        new_gain, category = _select_first_best(compute_gains(moved, total))
        improves = (new_gain >= 0) & (new_gain * _TIE_FACTOR > gain)
        if not improves.any():
            break
        is_left[improves, category[improves]] ^= True
        gain = np.where(improves, new_gain, gain)
    return gain


def _select_first_best(gains: Floats) -> tuple[Floats, Array]:
    """Each row's highest gain, and the first column that ties with it."""
    best = gains.max(axis=1)
    return best, (gains >= best[:, None] * _TIE_FACTOR).argmax(axis=1)
