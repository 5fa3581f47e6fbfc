"""What a leaf predicts, and why it is not split."""

import numpy as np

from boosting_lab.ensembles import predict_classes
from boosting_lab.inspection.rounds.formulas import Equation, build_equation
from boosting_lab.inspection.rounds.nodes import encode_path, resolve_path
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import NodeSplitSearch
from boosting_lab.inspection.rounds.steps import ExplanationStep, format_number
from boosting_lab.trees import SecondOrder
from boosting_lab.trees.growth.limits import DECREASE_TOLERANCE
from boosting_lab.utils.formatting import format_count


def describe_leaf_output(context: RoundContext, leaf: int) -> str:
    value, classes = context.tree.value[leaf], context.dataset.classes
    if context.spec.fits_residuals:
        return f"a step of {format_number(value[0])}"
    if not classes:
        return format_number(value[0])
    share = f"{value.max():.0%} of its {'draws' if context.is_resampled else 'rows'}"
    if (context.spec.reweights_rows or context.has_class_weights) and not context.is_resampled:
        share = f"a weighted share of {value.max():.0%}"
    return f"{classes[predict_classes(value)]}, with {share}"


def explain_leaf(context: RoundContext, nodes: list[int]) -> ExplanationStep:
    search = NodeSplitSearch(context, nodes)
    reason, equations = _find_structural_reason(search), list[Equation]()
    if not reason:
        reason, equations = _find_gain_reason(search)
    return ExplanationStep(
        f"A leaf of {format_count(len(search.rows), 'row')}",
        f"It gives {describe_leaf_output(context, search.node)}. {reason}",
        equations,
    )


def _find_structural_reason(search: NodeSplitSearch) -> str | None:
    """The reason, if it does not depend on the gains of the leaf's candidate splits."""
    context, recipe = search.context, search.context.recipe
    path, final_tree = encode_path(context.tree, search.nodes), context.final_tree
    if final_tree and final_tree.left[resolve_path(final_tree, path)[-1]] >= 0:
        return "The tree has grown no deeper yet."
    if not np.ptp(context.fit_target.targets[search.rows]):
        return "All its rows have the same target."
    if len(path) == recipe.max_depth:
        return "It lies at the depth limit."
    if len(search.rows) < recipe.min_samples_split:
        if recipe.min_samples_split == len(context.dataset.train) + 1:
            return "The tree is limited to one leaf."
        return f"A node needs {recipe.min_samples_split:,} rows to be split."
    if path in recipe.pruned_paths:
        return "It is pruned by hand."
    return None


def _find_gain_reason(search: NodeSplitSearch) -> tuple[str, list[Equation]]:
    context, recipe = search.context, search.context.recipe
    causes = []
    # Pruning can hide that growth reached the cap.
    is_pruned = bool(recipe.ccp_alpha or recipe.pruned_paths)
    leaf_count = (context.final_tree or context.tree).n_leaves
    if recipe.max_leaf_nodes and (leaf_count == recipe.max_leaf_nodes or is_pruned):
        causes.append(f"other splits reached the cap of {recipe.max_leaf_nodes:,} leaves first")
    if recipe.ccp_alpha:
        causes.append(f"its branch was pruned at alpha {format_number(recipe.ccp_alpha)}")

    equations = []
    has_limits = bool(causes or recipe.min_impurity_decrease)
    best_gain = _find_best_gain(search) if has_limits else None
    minimum = f"the minimum gain of {format_number(recipe.min_impurity_decrease)}"
    if best_gain is None or isinstance(context.fit_target.criterion, SecondOrder):
        if recipe.min_impurity_decrease:
            causes.append(f"the split that it found was below {minimum}")
        causes.append(_describe_failed_search(context))
    elif recipe.min_impurity_decrease:
        share = search.gain_divisor / context.fit_target.weights.sum()
        if share * best_gain + DECREASE_TOLERANCE < recipe.min_impurity_decrease:
            causes = [f"its best gain, times its share of the tree's weight, is below {minimum}"]
            equations = [
                build_equation(
                    "decrease", "share * gain", share * best_gain, share=share, gain=best_gain
                )
            ]
    text = ", or ".join(causes) or _describe_failed_search(context)
    return f"{text[0].upper()}{text[1:]}.", equations


def _find_best_gain(search: NodeSplitSearch) -> float | None:
    """The gain of the split that the tree found at the leaf. None if unknown or if it has none."""
    context = search.context
    if context.spec.random_thresholds:
        return None
    drawn = context.tree.get_drawn_features(search.node)
    features = range(len(context.dataset.features)) if drawn is None else drawn.tolist()
    gains = [search.compute_feature_gains(f).best_gain for f in features]
    return max((gain for gain in gains if gain > 0), default=None)


def _describe_failed_search(context: RoundContext) -> str:
    if isinstance(context.fit_target.criterion, SecondOrder):
        return "no split that it may make gains enough"
    if context.spec.random_thresholds:
        return "no random threshold split its rows within the limits set"
    return "no split of its rows is within the limits set"
