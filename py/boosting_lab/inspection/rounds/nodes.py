"""Node lookup, the rows and region of a node, and text for its split.

A node is named by its path from the root, such as "LR": L for yes and R for no.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from boosting_lab.data.dataset import Dataset, Feature
from boosting_lab.inspection.rounds.dates import format_date
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.steps import format_number
from boosting_lab.trees import FitTarget, Tree
from boosting_lab.utils.arrays import Bools, Floats, Ints

MAX_NAMED_CATEGORIES = 40  # per split


@dataclass(frozen=True)
class SplitCondition:
    feature: str
    comparison: str

    def __str__(self) -> str:
        return f"{self.feature} {self.comparison}"


@dataclass(frozen=True)
class NodeRegion:
    """A node's region on the map: the limits of its intervals along each axis."""

    intervals: list[Floats]
    is_exact: bool  # False if it also depends on features that the map does not show


def resolve_path(tree: Tree, path: str) -> list[int]:
    """The nodes from the root along a path, as far as the tree goes."""
    nodes = [0]
    for decision in path:
        if tree.feature[nodes[-1]] >= 0:
            nodes.append(int(tree.left[nodes[-1]]) + (decision == "R"))
    return nodes


def get_decision_path(tree: Tree, x: Floats) -> list[int]:
    """The nodes that one row passes, from the root to its leaf."""
    nodes = [0]
    while tree.feature[nodes[-1]] >= 0:
        left = goes_left(tree, nodes[-1], x[None, tree.feature[nodes[-1]]])[0]
        nodes.append(int(tree.left[nodes[-1]]) + (not left))
    return nodes


def list_decisions(tree: Tree, nodes: Sequence[int]) -> list[tuple[int, bool]]:
    """Each split node on the path, and whether the path takes its left child."""
    return [(node, bool(child == tree.left[node])) for node, child in pairwise(nodes)]


def encode_path(tree: Tree, nodes: Sequence[int]) -> str:
    return "".join("L" if yes else "R" for _, yes in list_decisions(tree, nodes))


def goes_left(tree: Tree, node: int, values: Floats) -> Bools:
    return tree.goes_left(np.full(len(values), node, np.intp), values)


def get_node_rows(tree: Tree, nodes: Sequence[int], X: Floats, fit_target: FitTarget) -> Ints:
    """The indices of the rows with positive weight that reach `nodes[-1]`."""
    rows = np.flatnonzero(fit_target.weights > 0)
    for node, yes in list_decisions(tree, nodes):
        rows = rows[goes_left(tree, node, X[rows, tree.feature[node]]) == yes]
    return rows


def compute_region(
    tree: Tree, nodes: Sequence[int], map_features: Mapping[int, Sequence[int] | None]
) -> NodeRegion:
    """`map_features` has each axis's feature, with its category codes in axis order or None."""
    decisions = list_decisions(tree, nodes)
    intervals = [
        _compute_intervals(
            tree,
            [decision for decision in decisions if tree.feature[decision[0]] == f],
            codes,
        )
        for f, codes in map_features.items()
    ]
    return NodeRegion(intervals, all(tree.feature[node] in map_features for node, _ in decisions))


def _compute_intervals(
    tree: Tree, decisions: list[tuple[int, bool]], axis_codes: Sequence[int] | None
) -> Floats:
    if not axis_codes:
        low = max((tree.threshold[node] for node, yes in decisions if not yes), default=-np.inf)
        high = min((tree.threshold[node] for node, yes in decisions if yes), default=np.inf)
        return np.array([low, high] if low < high else [])
    codes = np.array(axis_codes, np.float64)
    inside = np.ones(len(codes), dtype=bool)
    for node, yes in decisions:
        inside &= goes_left(tree, node, codes) == yes
    return np.asarray(np.flatnonzero(np.diff(inside, prepend=False, append=False)) - 0.5)


def has_missing_values(context: RoundContext, node: int) -> bool:
    """Whether any training row at `node` has a missing value in its split feature."""
    tree, X = context.tree, context.dataset.train.X
    missing_rows = X[np.isnan(X[:, tree.feature[node]]) & (context.fit_target.weights > 0)]
    if not len(missing_rows):
        return False
    node_indices = np.zeros(len(missing_rows), np.intp)
    for _ in range(tree.depth[node]):
        feature = tree.feature[node_indices]
        no = ~tree.goes_left(node_indices, missing_rows[np.arange(len(missing_rows)), feature])
        node_indices = np.where(feature < 0, node_indices, tree.left[node_indices] + no)
    return bool((node_indices == node).any())


def describe_split(context: RoundContext, node: int, digits: int = 3) -> SplitCondition:
    missing = bool(context.tree.missing_left[node]) and has_missing_values(context, node)
    return describe_tree_split(context.tree, context.dataset, node, missing, digits)


def describe_tree_split(
    tree: Tree, dataset: Dataset, node: int, has_missing: bool, digits: int = 3
) -> SplitCondition:
    """The condition that leads left. It names missing values only if the node `has_missing`."""
    feature = dataset.features[tree.feature[node]]
    missing = has_missing and bool(tree.missing_left[node])
    categories = tree.get_left_categories(node)
    if categories is None:
        return describe_threshold_split(feature, float(tree.threshold[node]), missing, digits)
    return describe_category_split(feature, [*categories.tolist(), *[-1] * missing])


def describe_threshold_split(
    feature: Feature, threshold: float, missing: bool, digits: int = 3
) -> SplitCondition:
    if np.isinf(threshold):
        return SplitCondition(feature.name, "is known")
    return SplitCondition(
        feature.name,
        f"≤ {format_feature_value(feature, threshold, digits)}{' or missing' if missing else ''}",
    )


def describe_category_split(feature: Feature, codes: Sequence[int]) -> SplitCondition:
    ordered = sorted(codes, key=lambda code: (code < 0, code))
    *leading_names, last = get_category_names(feature, ordered) or ["missing"]
    if len(leading_names) > MAX_NAMED_CATEGORIES:
        last = f"one of {len(leading_names) + 1 - MAX_NAMED_CATEGORIES} more"
        leading_names = leading_names[:MAX_NAMED_CATEGORIES]
    return SplitCondition(
        feature.name, f"is {', '.join(leading_names)} or {last}" if leading_names else f"is {last}"
    )


def get_category_names(feature: Feature, codes: Sequence[int]) -> list[str]:
    names = (*(feature.categories or ()), "missing")  # so that code -1 is "missing"
    return [names[code] for code in codes]


def format_feature_value(feature: Feature, value: float, digits: int = 3) -> str:
    if np.isnan(value):
        return "missing"
    if feature.is_date:
        return format_date(value, with_seconds=digits > 3)
    return feature.categories[int(value)] if feature.categories else format_number(value, digits)
