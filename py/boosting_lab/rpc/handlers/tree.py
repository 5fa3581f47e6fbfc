"""The Tree panel. The statistics are in inspection/rounds/."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.inspection.impurity import ImpurityPlotData
from boosting_lab.inspection.rounds import nodes
from boosting_lab.inspection.rounds.diagram import (
    NodeExplanation,
    explain_logistic_learner,
    explain_node,
)
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import (
    ChosenSplit,
    CustomSplitScore,
    FeatureGains,
    NodeSplitSearch,
)
from boosting_lab.inspection.rounds.steps import ExplanationStep
from boosting_lab.rendering.tree_diagram import TreeDiagramData, build_tree_diagram
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.inspection_inputs import (
    NO_POINTS_MESSAGE,
    EmptyInspection,
    RoundHeader,
    describe_round,
    load_round_context,
    scan_features,
)
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.utils.arrays import Ints

NO_TREE_MESSAGE = "There is no tree in round 0. Step forward to see the first."


@dataclass(frozen=True)
class TreeRequest:
    settings: PartialSettings
    round: int
    part: int = 1  # which of the round's trees, from 1


@dataclass(frozen=True)
class TreeDescription:
    header: RoundHeader
    diagram: TreeDiagramData | None = None
    coefficients: ExplanationStep | None = None  # in its place, for a logistic learner


@register_handler
def describe_tree(
    session: Session, request: TreeRequest
) -> Responses[TreeDescription | EmptyInspection]:
    run, context = yield from _load_context(session, request)
    if not context.round_record:
        reason = (run.round_count == 0 and run.stop_reason) or NO_TREE_MESSAGE
        yield EmptyInspection(reason if run.fit else NO_POINTS_MESSAGE)
        return
    header = describe_round(run, context)
    if not context.trees:
        yield TreeDescription(header, coefficients=explain_logistic_learner(context))
        return
    diagram = build_tree_diagram(
        context.tree, context.fit_target, run.dataset, run.plane, context.spec.fits_residuals
    )
    yield TreeDescription(header, diagram)


@dataclass(frozen=True)
class NodeRequest(TreeRequest):
    node: str = ""  # the path from the root, such as "LR"


@dataclass(frozen=True)
class NodeGeometry:
    """What the map draws of the selected node."""

    region: nodes.NodeRegion
    left_region: nodes.NodeRegion | None  # None unless the map shows the split's feature
    row_ids: Ints
    split: ChosenSplit | None


@dataclass(frozen=True)
class NodeDescription:
    explanation: NodeExplanation
    geometry: NodeGeometry
    impurity: ImpurityPlotData | None


@register_handler
def describe_node(session: Session, request: NodeRequest) -> Responses[NodeDescription]:
    """Separate from `describe_tree`, so that selecting a node does not resend the whole tree."""
    run, context = yield from _load_context(session, request)
    if not context.trees:
        return
    tree, dataset, map_features = context.tree, run.dataset, run.plane.codes_by_feature
    search = NodeSplitSearch(context, nodes.resolve_path(tree, request.node))
    left_region = None
    if tree.feature[search.node] in map_features:
        left_path = [*search.nodes, int(tree.left[search.node])]
        left_region = nodes.compute_region(tree, left_path, map_features)
    region = nodes.compute_region(tree, search.nodes, map_features)
    row_ids = dataset.train.ids[search.rows].astype(np.intp)
    geometry = NodeGeometry(region, left_region, row_ids, search.chosen_split)
    yield NodeDescription(explain_node(context, search.nodes), geometry, search.impurity_plot)


@dataclass(frozen=True)
class NodeGains:
    features: list[FeatureGains]
    chosen_split: ChosenSplit | None
    has_random_thresholds: bool
    gain_name: str
    note: str


@register_handler
def compute_gains(session: Session, request: NodeRequest) -> Responses[NodeGains]:
    """Separate from `describe_node`, which need not wait for a wide table's scan."""
    _, context = yield from _load_context(session, request)
    if context.trees:
        search = NodeSplitSearch(context, nodes.resolve_path(context.tree, request.node))
        features = yield from scan_features(search)
        yield NodeGains(
            features,
            search.chosen_split,
            context.spec.random_thresholds,
            search.gain_name,
            search.search_note,
        )


@dataclass(frozen=True, kw_only=True)
class CustomSplitRequest(NodeRequest):
    feature: int  # from 0
    position: float  # as in `FeatureGains.positions`


@register_handler
def score_split(session: Session, request: CustomSplitRequest) -> Responses[CustomSplitScore]:
    _, context = yield from _load_context(session, request)
    if context.trees and request.feature < len(context.dataset.features):
        search = NodeSplitSearch(context, nodes.resolve_path(context.tree, request.node))
        yield search.score_custom_split(request.feature, float(request.position))


def _load_context(session: Session, request: TreeRequest) -> Resumable[tuple[Run, RoundContext]]:
    return load_round_context(session, request.settings, request.round, request.part)
