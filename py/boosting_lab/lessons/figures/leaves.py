"""Figures of single leaves of the round's tree, which a student can read in its diagram."""

import math

from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import figure
from boosting_lab.lessons.figures.trees import list_trees
from boosting_lab.trees import Tree


def _find_leftmost_leaf(tree: Tree) -> int:
    node = 0
    while tree.left[node] >= 0:
        node = int(tree.left[node])
    return node


@figure("count", name="left_leaf_rows")
def count_leftmost_leaf_rows(context: FigureContext) -> float:
    trees = list_trees(context)
    return trees[-1].count[_find_leftmost_leaf(trees[-1])] if trees else math.nan


@figure("share", name="left_leaf_purity")
def get_leftmost_leaf_purity(context: FigureContext) -> float:
    trees, run = list_trees(context), context.run
    if not trees or not run.dataset.classes or run.recipe.spec.fits_residuals:
        return math.nan
    return float(trees[-1].value[_find_leftmost_leaf(trees[-1])].max())


@figure("count", name="smallest_leaf_rows")
def count_smallest_leaf_rows(context: FigureContext) -> float:
    trees = list_trees(context)
    return trees[-1].count[trees[-1].left < 0].min() if trees else math.nan
