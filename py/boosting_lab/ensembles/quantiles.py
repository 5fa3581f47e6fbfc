"""Weighted quantiles."""

import numpy as np

from boosting_lab.utils.arrays import Floats, Ints


def compute_group_quantiles(
    values: Floats, weights: Floats, groups: Ints, group_count: int, q: float
) -> Floats:
    """For each group, the lowest value with a fraction q of its weight at or below it.

    Args:
        values: Shape (n_rows,), as are `weights` and `groups`.
        groups: Each row's group, from 0 to group_count - 1.

    Returns:
        Shape (group_count,), with 0 for a group of no weight.
    """
    order = values.argsort()
    order = order[groups.astype(np.min_scalar_type(group_count))[order].argsort(kind="stable")]
    totals = np.bincount(groups, weights, group_count)
    nonempty = totals > 0
    # Each group's weights are scaled to sum to 1, so group k ends where the running sum is k + 1.
    cumulative = (weights / np.where(nonempty, totals, 1)[groups])[order].cumsum()
    positions = cumulative.searchsorted(np.arange(nonempty.sum()) + max(q - 1e-10, 1e-10))
    quantiles = np.zeros(group_count)
    quantiles[nonempty] = values[order[positions]]
    return quantiles


def compute_quantile(values: Floats, weights: Floats, q: float) -> float:
    """The lowest value with a fraction q of the weight at or below it."""
    return float(compute_group_quantiles(values, weights, np.zeros(len(values), np.intp), 1, q)[0])
