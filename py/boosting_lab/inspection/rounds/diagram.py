"""The text under the tree diagram: why a node is a split or a leaf."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import Logistic, predict_classes
from boosting_lab.inspection.rounds import nodes as tree_nodes
from boosting_lab.inspection.rounds.leaves import explain_leaf
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import NodeSplitSearch
from boosting_lab.inspection.rounds.steps import (
    ExplanationColumn,
    ExplanationStep,
    ExplanationTable,
)
from boosting_lab.trees import SecondOrder
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.formatting import format_count


@dataclass(frozen=True)
class NodeExplanation:
    path: str
    decisions: list[str]  # the decisions on the path to it, as text
    step: ExplanationStep


def explain_node(context: RoundContext, nodes: list[int]) -> NodeExplanation:
    """Explain the last of `nodes`, which are a path from the root."""
    tree = context.tree
    decisions = [
        f"{tree_nodes.describe_split(context, node)}: {'yes' if yes else 'no'}"
        for node, yes in tree_nodes.list_decisions(tree, nodes)
    ]
    explain = explain_leaf if tree.feature[nodes[-1]] < 0 else _explain_split
    return NodeExplanation(tree_nodes.encode_path(tree, nodes), decisions, explain(context, nodes))


def explain_logistic_learner(context: RoundContext, x: Floats | None = None) -> ExplanationStep:
    """List a logistic learner's coefficients or, given a row `x`, each term's contribution."""
    assert context.round_record
    (learner,) = context.round_record.member.learners
    assert isinstance(learner, Logistic)
    classes, features = context.dataset.classes, context.dataset.features
    names = ["intercept"] + [
        features[f].name
        if np.isnan(code)
        else str(tree_nodes.describe_category_split(features[f], [int(code)]))
        for f, code in zip(learner.source, learner.category, strict=True)
    ]
    columns, terms = [ExplanationColumn("Term", "text", names)], learner.coefficients
    text = (
        "This round's learner is logistic regression, not a tree. Each input is standardised and "
        f"multiplied by its coefficient, and the sum is a class's log-odds against {classes[0]}."
    )
    if x is not None:
        design = learner.build_design_matrix(x[None])[0]
        terms = design[:, None] * terms
        terms = np.vstack([terms, terms.sum(axis=0)])
        columns = [
            ExplanationColumn("Term", "text", [*names, "sum"]),
            ExplanationColumn("Input", "number", [*design.tolist(), ""]),
        ]
        text += f" It votes for {classes[predict_classes(learner.predict(x[None]))[0]]}."
    columns += [
        ExplanationColumn(f"For {name}", "number", cells.tolist())
        for name, cells in zip(classes[1:], terms.T, strict=True)
    ]
    return ExplanationStep(
        "A straight boundary",
        text,
        table=ExplanationTable(columns, None if x is None else len(names)),
    )


def _explain_split(context: RoundContext, nodes: list[int]) -> ExplanationStep:
    tree, node, search = context.tree, nodes[-1], NodeSplitSearch(context, nodes)
    yes, no = tree.count[tree.left[node]], tree.count[tree.left[node] + 1]
    text = f"Yes for {format_count(yes, 'row')} and no for {no:,}.{context.weighting_note}"
    if isinstance(context.fit_target.criterion, SecondOrder):
        text += " G sums the residuals, and H the loss's second derivatives."
    elif context.spec.fits_residuals:
        text += " The tree is fitted to the residuals, so Var is their variance."
    if context.spec.random_thresholds:
        text += " It was the best of one random split for each feature drawn."
    condition = tree_nodes.describe_split(context, node)
    return ExplanationStep(
        f"The tree's split: {condition}", text, [search.build_chosen_gain_equation()]
    )
