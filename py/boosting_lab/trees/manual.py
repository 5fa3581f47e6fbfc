"""Building a tree from given splits, with the statistics that the grower would record."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.trees.criteria import SquaredError
from boosting_lab.trees.feature_scan import compute_impurity, compute_split_gain
from boosting_lab.trees.parameters import FitTarget
from boosting_lab.trees.tree import Tree
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints, sum_by_group


@dataclass(frozen=True)
class ManualSplit:
    """One split. It has a threshold if its feature is numeric, and categories if not.

    Attributes:
        path: The sides taken from the root, such as "LR". The root's path is "".
        feature: A column index of X.
        threshold: x <= threshold goes left.
        categories: The category indices that go left. The feature's other categories go right.
        missing_left: The side for missing values. None chooses as CART does: the side with the
            larger gain, or the heavier child if the node has no missing value.
    """

    path: str
    feature: int
    threshold: float | None = None
    categories: tuple[int, ...] | None = None
    missing_left: bool | None = None


def build_tree(
    X: Floats, target: FitTarget, splits: Sequence[ManualSplit], is_categorical: Bools | None = None
) -> tuple[Tree, Ints]:
    """The tree that has exactly `splits`, and each row's leaf (the root if its weight is 0).

    A node without rows predicts its parent's value.

    Args:
        X: Shape (n_rows, n_features), with NaN for a missing value.
        target: The targets and weights of one tree.
        splits: In any order. The nodes are numbered as in `list_node_paths`.
        is_categorical: Whether each column holds category indices. None if no column does.
    """
    if is_categorical is None:
        is_categorical = np.zeros(X.shape[1], dtype=bool)
    paths = list_node_paths(splits)
    for each in splits:
        _validate_split(each, is_categorical)
    splits_by_path = {split.path: split for split in splits}
    ordered = {node: splits_by_path[p] for node, p in enumerate(paths) if p in splits_by_path}

    n_nodes = len(paths)
    feature, left = np.full((2, n_nodes), -1, dtype=np.intp)
    threshold, missing_left = np.full(n_nodes, np.nan), np.zeros(n_nodes, dtype=bool)
    node_rows = [np.flatnonzero(target.weights > 0)]
    for node, split in ordered.items():
        rows = node_rows[node]
        is_left, missing_left[node] = _route_rows(split, X[:, split.feature][rows], target, rows)
        feature[node], left[node] = split.feature, len(node_rows)
        threshold[node] = np.nan if split.threshold is None else split.threshold
        node_rows += [rows.compress(is_left), rows.compress(~is_left)]

    leaves, leaf_impurity = np.zeros(len(X), np.intp), np.zeros(n_nodes)
    for node in np.flatnonzero(left < 0).tolist():
        leaves[node_rows[node]] = node
        leaf_impurity[node] = compute_impurity(target, node_rows[node])
    weight, value, gain = _compute_node_statistics(target, leaves, left)
    tree = Tree(
        feature,
        threshold,
        left,
        missing_left,
        value=value,
        weight=weight,
        count=np.array([len(rows) for rows in node_rows], dtype=np.intp),
        gain=gain,
        depth=np.array([len(path) for path in paths], dtype=np.intp),
        category_sets=_build_category_sets(X, list(ordered.values())),
        leaf_cost=weight * leaf_impurity,
    )
    return tree, leaves


def _compute_node_statistics(
    target: FitTarget, leaves: Ints, left: Ints
) -> tuple[Floats, Floats, Floats]:
    """`Tree.weight`, `Tree.value` and `Tree.gain`, from one pass over the rows."""
    criterion, parents = target.criterion, np.flatnonzero(left >= 0)
    # A large offset in regression targets would cost the gains their precision.
    offset = target.targets[target.weights.argmax()] if type(criterion) is SquaredError else 0
    outputs = criterion.encode_targets(target.targets) - offset
    channels = [target.weights, *(outputs * target.weights)]
    totals: Floats = np.array([sum_by_group(leaves, channel, len(left)) for channel in channels])
    for node in parents[::-1]:
        totals[:, node] = totals[:, left[node]] + totals[:, left[node] + 1]
    weight, sums = totals[0], totals[1:]

    sources = np.arange(len(left))  # the nearest ancestor that has rows
    for node in parents:
        children = slice(left[node], left[node] + 2)
        sources[children] = np.where(weight[children] > 0, sources[children], sources[node])
    value = criterion.compute_value(weight[sources], sums[:, sources]).T + offset

    gain = np.zeros(len(left))
    parents = parents[(weight[left[parents]] > 0) & (weight[left[parents] + 1] > 0)]
    gain[parents] = criterion.compute_gain(
        weight[left[parents]], sums[:, left[parents]], weight[parents], sums[:, parents]
    )
    return weight, value, gain


def list_node_paths(splits: Sequence[ManualSplit]) -> list[str]:
    """The path of each node of the tree that `splits` describe: level by level, left to right."""
    split_paths = {split.path for split in splits}
    if len(split_paths) < len(splits):
        raise InputError("Two splits have the same path; a node can have only one split.")
    paths = [""]
    for path in paths:  # breadth first: the list grows during the loop
        if path in split_paths:
            paths += [path + "L", path + "R"]
    if unreachable := split_paths.difference(paths):
        raise InputError(
            f"No node has the path {min(unreachable)!r}. "
            'A path consists of "L" and "R", and each of its prefixes must be a split.'
        )
    return paths


def _validate_split(split: ManualSplit, is_categorical: Bools) -> None:
    subject = f"The split at path {split.path!r} has feature={split.feature}"
    if not 0 <= split.feature < len(is_categorical):
        raise InputError(f"{subject}; expected an index from 0 to {len(is_categorical) - 1}.")
    if is_categorical[split.feature]:
        if split.threshold is not None or split.categories is None:
            raise InputError(
                f"{subject}, which is categorical; expected category indices and no threshold."
            )
    elif split.categories is not None or split.threshold is None or np.isnan(split.threshold):
        raise InputError(f"{subject}, which is numeric; expected a threshold and no categories.")


def _route_rows(
    split: ManualSplit, values: Floats, target: FitTarget, rows: Ints
) -> tuple[Bools, bool]:
    """Whether each of a node's `rows` goes left, and whether missing values do."""
    if split.threshold is None:
        is_left = np.isin(values, split.categories or ())
    else:
        is_left = values <= split.threshold
    is_missing, weights = np.isnan(values), target.weights[rows]
    if split.missing_left is not None:
        missing_left = split.missing_left
    elif is_missing.any():
        right_gain = compute_split_gain(target, rows, is_left)
        missing_left = compute_split_gain(target, rows, is_left | is_missing) > right_gain
    else:
        missing_left = bool((weights * is_left).sum() > (weights * ~is_left).sum())
    return is_left | (is_missing & missing_left), missing_left


def _build_category_sets(X: Floats, splits: list[ManualSplit]) -> Array:
    """`Tree.category_sets`, from the splits in order of node."""
    splits = [split for split in splits if split.categories is not None]
    features = {split.feature for split in splits}
    counts = {f: int(np.fmax.reduce(X[:, f], initial=-1)) + 1 for f in features}
    sets = np.full((len(splits), max(counts.values(), default=0)), -1, dtype=np.int8)
    for sides, split in zip(sets, splits, strict=True):
        categories = range(counts[split.feature])
        sides[: len(categories)] = [index in (split.categories or ()) for index in categories]
    return sets
