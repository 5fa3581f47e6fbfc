"""A fitted tree as indented rules, in scikit-learn's format."""

from collections.abc import Sequence
from typing import Any

from boosting_lab.estimators.tree_export.labels import TreeLabels, create_estimator_labels


def export_text(
    tree_estimator: Any,
    feature_names: Sequence[str] | None = None,
    *,
    class_names: Sequence[str] | None = None,
    max_depth: int | None = 10,
    spacing: int = 3,
    decimals: int = 2,
    show_weights: bool = False,
) -> str:
    """Return the rules of a fitted tree, one line for each branch and leaf.

    Args:
        tree_estimator: A fitted `DecisionTreeClassifier` or `DecisionTreeRegressor`.
        feature_names: A name for each feature. The default is the training data's own.
        class_names: A name for each of `classes_`.
        max_depth: Splits deeper than this are summarised. None shows all.
        spacing: The width of each level's indentation.
        decimals: The decimal places of each number.
        show_weights: Whether a classifier's leaf shows the weight of each class.
    """
    labels = create_estimator_labels(tree_estimator, feature_names, class_names, f".{decimals}f")
    return format_rules(labels, max_depth, spacing, show_weights)


def format_rules(
    labels: TreeLabels, max_depth: int | None = None, spacing: int = 3, show_weights: bool = False
) -> str:
    """`export_text` for any tree."""
    tree = labels.tree

    def describe_leaf(node: int) -> str:
        if not labels.class_names:
            return f"value: [{labels.format_value(tree.value[node, 0], None)}]"
        weights = ", ".join(
            labels.format_value(w, None) for w in tree.value[node] * tree.weight[node]
        )
        prefix = f"weights: [{weights}] " if show_weights else ""
        return f"{prefix}class: {labels.class_names[labels.get_class_index(node)]}"

    def format_line(depth: int, text: str) -> str:
        return f"{('|' + ' ' * spacing) * depth}|{'-' * spacing} {text}\n"

    heights = [1] * tree.n_nodes  # the number of levels in each node's subtree
    for node, parent in reversed(list(enumerate(tree.parent.tolist()))[1:]):
        heights[parent] = max(heights[parent], heights[node] + 1)

    # A stack, because a tree can be deeper than Python's recursion limit.
    lines, stack = [], [(0, "")]
    while stack:
        node, condition_line = stack.pop()
        depth, left = int(tree.depth[node]), int(tree.left[node])
        lines.append(condition_line)
        if left < 0:
            lines.append(format_line(depth, describe_leaf(node)))
        elif max_depth is not None and depth > max_depth:
            lines.append(format_line(depth, f"truncated branch of depth {heights[node]}"))
        else:
            name, conditions = labels.get_feature_name(node), labels.describe_branches(node)
            for side in (1, 0):
                stack.append((left + side, format_line(depth, f"{name} {conditions[side]}")))
    return "".join(lines)
