"""The By hand panel. The tree is built in runs/manual_tree.py and edited in manual_edits.py."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.inspection.impurity import ImpurityPlotData, build_impurity_plot
from boosting_lab.rendering.tree_diagram import TreeDiagramData, build_tree_diagram
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs import manual_edits
from boosting_lab.runs.manual_tree import ManualTree, TreeScore, score_tree
from boosting_lab.runs.resumable import Resumable
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.settings.manual import format_splits
from boosting_lab.trees import scan_feature
from boosting_lab.utils.arrays import Floats, Int32Array, Ints

MAX_CURVE_POINTS = 600
MAX_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class ManualTreeRequest:
    settings: PartialSettings  # the fit settings, and `splits`


@dataclass(frozen=True, kw_only=True)
class ManualNodeRequest(ManualTreeRequest):
    node: str  # the path from the root, such as "LR"


@dataclass(frozen=True, kw_only=True)
class ManualFeatureRequest(ManualNodeRequest):
    feature: int  # from 0


def _load_manual_tree(
    session: Session, request: ManualTreeRequest
) -> Resumable[tuple[Run, ManualTree]]:
    run = yield from session.load_run(request.settings, rounds=0)
    return run, ManualTree(parse_settings(request.settings), run.dataset)


@dataclass(frozen=True)
class ManualNode:
    row_count: int
    impurity: float
    value: list[float]  # class fractions, or the mean
    gain: float  # the impurity, less the children's weighted mean impurity; 0 at a leaf
    missing_left: bool
    reference_left: bool  # whether the map's reference row goes left


@dataclass(frozen=True)
class ManualTreeDescription:
    nodes: dict[str, ManualNode]  # by path
    score: TreeScore
    criterion: str
    impurity: ImpurityPlotData | None  # of the requested node
    diagram: TreeDiagramData | None


@dataclass(frozen=True, kw_only=True)
class ManualDescriptionRequest(ManualNodeRequest):
    includes_diagram: bool


@register_handler
def describe_tree(
    session: Session, request: ManualDescriptionRequest
) -> Responses[ManualTreeDescription]:
    run, manual = yield from _load_manual_tree(session, request)
    tree = manual.tree
    assert tree.impurity is not None
    reference_left = tree.goes_left(np.arange(tree.n_nodes), run.plane.reference_row[tree.feature])
    nodes = {
        path: ManualNode(
            int(tree.count[node]),
            float(tree.impurity[node]),
            tree.value[node].tolist(),
            float(tree.gain[node] / (tree.weight[node] or 1)),
            bool(tree.missing_left[node]),
            bool(reference_left[node]),
        )
        for node, path in enumerate(manual.paths)
    }
    rows = manual.get_rows(request.node)
    goes_left = manual.route_rows(manual.paths.index(request.node), rows)
    yield ManualTreeDescription(
        nodes,
        score_tree(tree, run.dataset, manual.leaves),
        manual.target.criterion.name,
        build_impurity_plot(manual.target, rows, goes_left, run.dataset.classes),
        build_tree_diagram(tree, manual.target, run.dataset, run.plane)
        if request.includes_diagram
        else None,
    )


@dataclass(frozen=True, kw_only=True)
class GreedyTreeRequest(ManualTreeRequest):
    leaf_count: int


@register_handler
def score_greedy_tree(session: Session, request: GreedyTreeRequest) -> Responses[TreeScore]:
    """Separate from `describe_tree`, so that moving a split does not refit CART."""
    run, manual = yield from _load_manual_tree(session, request)
    yield score_tree(manual.grow_greedy_tree(request.leaf_count), run.dataset)


@dataclass(frozen=True)
class ManualFeatureScan:
    """One feature in one node. It does not depend on that node's own split."""

    feature: int
    is_date: bool
    categories: tuple[str, ...] | None
    category_counts: Ints | None
    missing_count: int
    low: float | None  # the range of the feature in the node; None if it has no value there
    high: float | None
    thresholds: Floats  # the gain curve, which includes its maximum. Empty for categories.
    gains: Floats
    row_ids: Int32Array  # of all rows in the node
    sample_values: Floats  # the feature and the target of evenly spaced rows of the node
    sample_targets: Floats


@register_handler
def scan_node(session: Session, request: ManualFeatureRequest) -> Responses[ManualFeatureScan]:
    run, manual = yield from _load_manual_tree(session, request)
    train, feature = run.dataset.train, run.dataset.features[request.feature]
    rows, column = manual.get_rows(request.node), train.X[:, request.feature]
    values = column[rows][~np.isnan(column[rows])]
    thresholds, gains, category_counts = np.empty(0), np.empty(0), None
    if feature.categories is not None:
        category_counts = np.bincount(values.astype(np.intp), minlength=len(feature.categories))
    elif len(values):
        scan = scan_feature(manual.target, rows, column)
        is_finite = np.isfinite(scan.thresholds)
        thresholds = scan.thresholds[is_finite]
        gains = scan.gains[is_finite] / manual.target.weights[rows].sum()
    if len(gains) > MAX_CURVE_POINTS:
        kept = np.union1d(_space_indices(len(gains), MAX_CURVE_POINTS), [gains.argmax()])
        thresholds, gains = thresholds[kept], gains[kept]
    sample = rows[_space_indices(len(rows), MAX_SAMPLE_ROWS)]
    yield ManualFeatureScan(
        request.feature,
        feature.is_date,
        feature.categories,
        category_counts,
        len(rows) - len(values),
        float(values.min()) if len(values) else None,
        float(values.max()) if len(values) else None,
        thresholds,
        gains,
        train.ids[rows],
        column[sample],
        train.y[sample].astype(np.float64),
    )


def _space_indices(length: int, max_count: int) -> Ints:
    return np.linspace(0, length - 1, min(length, max_count)).round().astype(np.intp)


@register_handler
def apply_best_split(session: Session, request: ManualNodeRequest) -> Responses[str]:
    """Like the two handlers below, it replies with the new value of `splits`."""
    _, manual = yield from _load_manual_tree(session, request)
    yield format_splits(manual_edits.apply_best_split(manual, request.node))


@register_handler
def apply_initial_split(session: Session, request: ManualFeatureRequest) -> Responses[str]:
    _, manual = yield from _load_manual_tree(session, request)
    yield format_splits(manual_edits.apply_initial_split(manual, request.node, request.feature))


@register_handler
def complete_tree(session: Session, request: ManualTreeRequest) -> Responses[str]:
    run, manual = yield from _load_manual_tree(session, request)
    splits = yield from manual_edits.complete_with_cart(manual, run.recipe)
    yield format_splits(splits)
