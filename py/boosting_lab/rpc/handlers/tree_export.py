"""The inspected tree as text rules and as SVG, by the code of `export_text` and `export_svg`."""

from dataclasses import dataclass, field
from typing import Literal

from boosting_lab.estimators.tree_export.text import format_rules
from boosting_lab.rendering.tree_diagram.labels import create_dataset_labels
from boosting_lab.rpc.handler import PartialSettings, Responses, register_handler
from boosting_lab.runs.inspection_inputs import load_round_context
from boosting_lab.runs.resumable import PackRequest
from boosting_lab.runs.session import Session


@dataclass(frozen=True)
class TreeExportRequest:
    settings: PartialSettings
    round: int
    part: int  # which of the round's trees, from 1
    format: Literal["text", "svg"]
    class_colours: list[str] = field(default_factory=list)  # the map's, for the SVG


@dataclass(frozen=True)
class ExportedTree:
    text: str


@register_handler
def export_tree(session: Session, request: TreeExportRequest) -> Responses[ExportedTree]:
    _, context = yield from load_round_context(
        session, request.settings, request.round, request.part
    )
    if not context.trees:
        return
    labels = create_dataset_labels(context.tree, context.dataset, context.spec.fits_residuals)
    if request.format == "text":
        yield ExportedTree(format_rules(labels))
        return
    yield PackRequest("reader")  # it holds the `xml` package
    from boosting_lab.estimators.tree_export.svg import CLASS_COLORS, render_svg

    yield ExportedTree(render_svg(labels, class_colors=request.class_colours or CLASS_COLORS))
