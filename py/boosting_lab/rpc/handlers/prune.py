"""The Prune panel. The statistics are in model_selection/pruning_curve.py."""

from dataclasses import dataclass

from boosting_lab.model_selection.pruning_curve import CrossValidation, summarize_folds
from boosting_lab.rendering.leaf_map import LeafMap, build_leaf_map
from boosting_lab.rendering.tree_diagram import TreeDiagramData, build_tree_diagram
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.plane import build_plane
from boosting_lab.runs.pruning import PruningAnalysis, PruningCurve
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.arrays import Floats


@dataclass(frozen=True)
class PruningRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class PruningPathData:
    """The unpruned tree, with all that the page needs to draw any of its subtrees.

    Attributes:
        node_alphas: A node is a split at any alpha below its element.
        node_train_errors, node_test_errors: A subtree's error is the sum over its leaves.
        is_depth_limited: Whether a leaf at the maximum depth is impure.
    """

    curve: PruningCurve
    diagram: TreeDiagramData
    leaf_map: LeafMap
    node_alphas: Floats
    node_train_errors: Floats
    node_test_errors: Floats
    is_depth_limited: bool
    fold_count: int


@dataclass(frozen=True)
class FoldProgress:
    fold_errors: list[Floats]  # for each finished fold, its error at each alpha
    validation: CrossValidation | None  # after the last fold


@register_handler
def stream_path(
    session: Session, request: PruningRequest
) -> Responses[PruningPathData | FoldProgress]:
    """The path first, and then the progress after each fold."""
    settings = parse_settings(request.settings)
    dataset = yield from session.load_dataset(settings)
    analysis = PruningAnalysis(settings, dataset)
    yield None
    prunable, plane = analysis.prunable, build_plane(settings, dataset)
    tree = prunable.tree
    train_errors, test_errors = (
        prunable.sum_node_errors(rows.X, rows.y) / (len(rows) or float("nan"))
        for rows in (dataset.train, dataset.test)
    )
    yield PruningPathData(
        analysis.curve,
        build_tree_diagram(tree, prunable.round.goals[0], dataset, plane),
        build_leaf_map(tree, settings, dataset, plane),
        prunable.node_alphas,
        train_errors,
        test_errors,
        is_depth_limited=bool(train_errors[tree.depth == settings["depth"]].any()),
        fold_count=len(analysis.folds),
    )
    fold_errors: list[Floats] = []
    for errors in analysis.fold_errors:
        fold_errors = [*fold_errors, errors]
        is_last = len(fold_errors) == len(analysis.folds)
        yield FoldProgress(fold_errors, summarize_folds(fold_errors) if is_last else None)
