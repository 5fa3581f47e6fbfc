"""Explains one point's prediction: its decision path and how the members are aggregated."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.data.dataset import Feature
from boosting_lab.ensembles import get_votes, predict_classes
from boosting_lab.inspection.rounds import nodes as tree_nodes
from boosting_lab.inspection.rounds.formulas import (
    build_equation,
    build_expanded_equation,
    format_sum,
)
from boosting_lab.inspection.rounds.gradient_ledger import (
    build_log_link_equation,
    build_probability_equation,
)
from boosting_lab.inspection.rounds.leaves import describe_leaf_output
from boosting_lab.inspection.rounds.margins import sum_class_votes
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.steps import (
    ExplanationColumn,
    ExplanationStep,
    ExplanationTable,
)
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.formatting import format_count

MEDIAN_NEIGHBOUR_COUNT = 2  # learners listed on each side of a weighted median


@dataclass(frozen=True)
class Point:
    name: str
    x: Floats
    y: float | None = None  # None for a position that is not a row
    row: int | None = None  # its index, if it is a training row
    requested_class: int | None = None  # the class to explain, if there are more than two


def get_explained_class(context: RoundContext, point: Point) -> int:
    """Class 1 of two. Of more: the requested, else the true, else the predicted class."""
    classes = context.dataset.classes
    if len(classes) <= 2:
        return max(0, len(classes) - 1)
    if point.requested_class is not None:
        return min(point.requested_class, len(classes) - 1)
    return int(
        predict_classes(context.model.predict(point.x[None]))[0] if point.y is None else point.y
    )


def explain_path(context: RoundContext, x: Floats, nodes: list[int]) -> ExplanationStep:
    tree, dataset = context.tree, context.dataset
    questions, values, answers = [], [], []
    for node, yes in tree_nodes.list_decisions(tree, nodes):
        feature, value = dataset.features[tree.feature[node]], x[tree.feature[node]]
        digits = _count_distinguishing_digits(feature, value, tree.threshold[node])
        questions.append(str(tree_nodes.describe_split(context, node, digits)))
        values.append(tree_nodes.format_feature_value(feature, value, digits))
        answers.append(
            ("yes" if yes else "no") + " (by default)" * _is_unseen_value(context, node, value)
        )
    columns = [
        ExplanationColumn("Question", "text", questions),
        ExplanationColumn("Here", "text", values),
        ExplanationColumn("Answer", "text", answers),
    ]
    tree_name = "the tree" if not context.spec.is_ensemble else f"tree {context.number}"
    if context.parts:
        is_class_tree = context.spec.fits_residuals
        tree_name = (
            f"the tree for {dataset.classes[context.part]}" if is_class_tree else "this tree"
        )
    return ExplanationStep(
        f"Its path through {tree_name}",
        f"It ends in a leaf of {format_count(tree.count[nodes[-1]], 'row')} "
        f"(highlighted on the map), which gives {describe_leaf_output(context, nodes[-1])}.",
        table=ExplanationTable(columns) if questions else None,
    )


def explain_prediction(context: RoundContext, point: Point) -> ExplanationStep:
    """Explain how the members' outputs are aggregated into the prediction."""
    model = context.model
    if not model.members:
        return ExplanationStep("Before any tree", "The model predicts the same everywhere.")
    if model.hard_votes:
        return _explain_vote(context, point)
    parts = model.compute_contributions(model.members, point.x[None])[:, 0]
    if model.aggregation == "median":
        return _explain_median(context, point, parts[:, 0])
    return (_explain_sum if model.aggregation == "sum" else _explain_mean)(context, point, parts)


def _count_distinguishing_digits(feature: Feature, value: float, threshold: float) -> int:
    """The fewest digits, from 3, that show on which side of `threshold` the value lies."""
    if feature.categories or not np.isfinite(value + threshold):
        return 3
    for digits in range(3, 9):
        if tree_nodes.format_feature_value(
            feature, value, digits
        ) != tree_nodes.format_feature_value(feature, threshold, digits):
            return digits
    return 3


def _is_unseen_value(context: RoundContext, node: int, value: float) -> bool:
    """Whether `value` is a category or NaN that `node` did not see in training."""
    sides = context.tree.get_left_categories(node), context.tree.get_right_categories(node)
    if np.isnan(value):
        return not tree_nodes.has_missing_values(context, node)
    return all(side is not None and value not in side for side in sides)


def _build_class_table(context: RoundContext, point: Point, **figures: Floats) -> ExplanationTable:
    p = context.model.predict(point.x[None])[0]
    columns = [
        ExplanationColumn(label, "number", cells.tolist()) for label, cells in figures.items()
    ]
    first, last = (
        ExplanationColumn("Class", "class", range(len(p))),
        ExplanationColumn("Probability", "number", p.tolist()),
    )
    return ExplanationTable([first, *columns, last], int(predict_classes(p)))


def _explain_mean(context: RoundContext, point: Point, parts: Floats) -> ExplanationStep:
    classes, k, n = context.dataset.classes, get_explained_class(context, point), len(parts)
    if not context.spec.is_ensemble:
        table = _build_class_table(context, point) if classes else None
        return ExplanationStep(
            "The prediction", "One tree decides alone, so its leaf is the answer.", (), table
        )
    result, numbers = (
        context.model.predict(point.x[None])[0, k],
        f"({format_sum(parts[:, k])}) / {n}",
    )
    mean = build_expanded_equation("p" if classes else "F", "Σh / T", result, numbers)
    if not classes:
        return ExplanationStep(
            "The mean of the trees", "Each of the T trees gives a value h.", [mean]
        )
    text = f"Each of the T trees gives a probability h of {classes[k]}. The model takes their mean."
    votes = np.bincount(predict_classes(parts), minlength=len(classes)).astype(np.float64)
    return ExplanationStep(
        "The votes", text, [mean], _build_class_table(context, point, Trees=votes)
    )


def _explain_sum(context: RoundContext, point: Point, parts: Floats) -> ExplanationStep:
    model, classes, k = context.model, context.dataset.classes, get_explained_class(context, point)
    channel, rate = k if len(classes) > 2 else 0, context.recipe.learning_rate
    scores = model.compute_score(point.x[None])[0]
    numbers = f"{model.initial_score[channel]} + {rate} * ({format_sum(parts[:, channel] / rate)})"
    equations = [build_expanded_equation("F", "F_0 + η * Σγ", scores[channel], numbers)]
    text = "Each tree adds its leaf's step γ, shrunk by the learning rate η, to the starting score."
    if classes:
        text += f" This is the score for {classes[k]}."
        equations.append(build_probability_equation(context, scores, k))
    elif model.log_link:
        text += " The score is the logarithm of the prediction ŷ."
        equations.append(build_log_link_equation(context, scores))
    table = _build_class_table(context, point, Score=scores) if len(classes) > 2 else None
    return ExplanationStep("The running sum", text, equations, table)


def _explain_vote(context: RoundContext, point: Point) -> ExplanationStep:
    classes, k = context.dataset.classes, get_explained_class(context, point)
    votes, p = sum_class_votes(context, point.x), context.model.predict(point.x[None])[0, k]
    text = "Votes are weighted: each learner puts its whole α on one class."
    if len(classes) == 2:
        vote_difference = votes[1] - votes[0]
        text += f" F is the lead of {classes[1]}, and p its probability."
        equations = [
            build_equation(
                "F", "Σα_for - Σα_against", vote_difference, Σα_for=votes[1], Σα_against=votes[0]
            ),
            build_equation("p", "1 / (1 + exp(-2 * F))", p, F=vote_difference),
        ]
    else:
        text += f" V is a class's total, and p the probability of {classes[k]}."
        numbers = f"exp(2 * {votes[k]}) / ({format_sum(votes, 'exp(2 * {})')})"
        equations = [build_expanded_equation("p", "exp(2 * V) / Σ(exp(2 * V_class))", p, numbers)]
    return ExplanationStep(
        "The votes",
        text,
        equations,
        _build_class_table(context, point, **{"Weighted votes": votes}),
    )


def _explain_median(context: RoundContext, point: Point, values: Floats) -> ExplanationStep:
    votes, order = get_votes(context.model.members), values.argsort(kind="stable")
    cumulative_votes, total = votes[order].cumsum(), votes.sum()
    middle = int((cumulative_votes >= total * (0.5 - 1e-12)).argmax())
    window = slice(max(0, middle - MEDIAN_NEIGHBOUR_COUNT), middle + MEDIAN_NEIGHBOUR_COUNT + 1)
    columns = [
        ExplanationColumn("Round", "number", (order[window] + 1).tolist()),
        ExplanationColumn("Prediction", "number", values[order[window]].tolist()),
        ExplanationColumn("Vote α", "number", votes[order[window]].tolist()),
        ExplanationColumn("Votes so far", "number", cumulative_votes[window].tolist()),
    ]
    return ExplanationStep(
        "The weighted median",
        "Sort the learners by prediction, and sum their votes. The one that passes half decides.",
        [build_equation("half", "Σα / 2", total / 2, Σα=total)],
        ExplanationTable(columns, middle - window.start),
    )
