"""Figures of the hand-built tree, and of greedy CART with the same number of leaves."""

import math
from collections.abc import Callable
from functools import partial

from boosting_lab.data.dataset import Dataset
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import Style, figure
from boosting_lab.runs.manual_tree import ManualTree, score_tree
from boosting_lab.trees import Tree

TreeMetric = Callable[[Tree, Dataset], float]

_METRICS: dict[str, tuple[Style, TreeMetric]] = {
    "leaves": ("count", lambda tree, dataset: tree.n_leaves),
    "train_error": ("error", lambda tree, dataset: score_tree(tree, dataset).train_error),
    "test_error": ("error", lambda tree, dataset: score_tree(tree, dataset).test_error),
    "root_gain": ("number", lambda tree, dataset: tree.gain[0] / tree.weight[0]),
}


def _compute_tree_figure(is_greedy: bool, metric: TreeMetric, context: FigureContext) -> float:
    dataset = context.run.dataset
    if not len(dataset.train):
        return math.nan
    manual = ManualTree(context.settings, dataset)
    tree = manual.grow_greedy_tree(manual.tree.n_leaves) if is_greedy else manual.tree
    return metric(tree, dataset)


for suffix, (style, metric) in _METRICS.items():
    figure(style, name=f"manual_{suffix}")(partial(_compute_tree_figure, False, metric))
    figure(style, name=f"greedy_{suffix}")(partial(_compute_tree_figure, True, metric))
