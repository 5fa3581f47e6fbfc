"""A fitted tree as a standalone SVG diagram. ElementTree escapes every name."""

from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from boosting_lab.estimators.tree_export.labels import TreeLabels, create_estimator_labels
from boosting_lab.trees import Tree
from boosting_lab.utils.formatting import format_count, truncate_text

NODE_WIDTH, NODE_HEIGHT, BAR_HEIGHT = 156, 66, 7
COLUMN_WIDTH, ROW_HEIGHT, MARGIN, LINE_HEIGHT = 168, 116, 12, 16
MAX_LINE_LENGTH = 22  # characters that fit in a node; its tooltip has the whole text
MAX_EDGE_WIDTH = 14
INK, MUTED_INK, EDGE_COLOR, PAPER = "#1f2328", "#59636e", "#d1d9e0", "#ffffff"
# Okabe and Ito's palette, which stays distinct under colour blindness.
CLASS_COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#777")

Point = tuple[float, float]


def export_svg(
    tree_estimator: Any,
    feature_names: Sequence[str] | None = None,
    *,
    class_names: Sequence[str] | None = None,
    max_depth: int | None = None,
) -> str:
    """Return a diagram of a fitted tree as an SVG document.

    A branch's width shows its number of rows, and a node's bar its class fractions.

    Args:
        tree_estimator: A fitted `DecisionTreeClassifier` or `DecisionTreeRegressor`.
        feature_names: A name for each feature. The default is the training data's own.
        class_names: A name for each of `classes_`.
        max_depth: The depth of the last level that is drawn. None draws all.
    """
    labels = create_estimator_labels(tree_estimator, feature_names, class_names, ".6g")
    return render_svg(labels, max_depth)


def render_svg(
    labels: TreeLabels, max_depth: int | None = None, class_colors: Sequence[str] = CLASS_COLORS
) -> str:
    """`export_svg` for any tree. `class_colors` repeat if there are more classes."""
    colors = [class_colors[index % len(class_colors)] for index in range(len(labels.class_names))]
    tree = labels.tree
    positions = _compute_positions(tree, max_depth)
    width = max(x for x, _ in positions.values()) + NODE_WIDTH / 2 + MARGIN
    height = max(y for _, y in positions.values()) + NODE_HEIGHT + MARGIN
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _add_element(svg, "title", f"Decision tree with {format_count(tree.n_nodes, 'node')}")
    _add_element(svg, "rect", width="100%", height="100%", fill=PAPER)
    for node in positions:
        if node:
            _draw_edge(svg, tree, node, positions)
    for node, position in positions.items():
        _draw_node(svg, labels, colors, node, position, has_children=tree.left[node] in positions)
    height = _draw_legend(svg, labels.class_names, colors, width, height)
    _set_attributes(svg, width=width, height=height, viewBox=f"0 0 {width:.8g} {height:.8g}")
    _set_attributes(svg, font_family="system-ui, sans-serif", font_size=12, fill=INK)
    return ElementTree.tostring(svg, encoding="unicode")


def _compute_positions(tree: Tree, max_depth: int | None) -> dict[int, Point]:
    """The middle of each drawn node's top edge. Each leaf has a column; a parent is centred."""
    columns: dict[int, float] = {}
    splits, stack = [], [0]
    while stack:
        node = stack.pop()
        if (left := int(tree.left[node])) < 0 or tree.depth[node] == max_depth:
            columns[node] = len(columns)
        else:
            splits.append(node)
            stack += [left + 1, left]
    for node in reversed(splits):
        left = int(tree.left[node])
        columns[node] = (columns[left] + columns[left + 1]) / 2
    return {
        node: (
            MARGIN + NODE_WIDTH / 2 + COLUMN_WIDTH * columns[node],
            MARGIN + ROW_HEIGHT * int(tree.depth[node]),
        )
        for node in sorted(columns)
    }


def _draw_edge(
    svg: ElementTree.Element, tree: Tree, node: int, positions: dict[int, Point]
) -> None:
    parent = int(tree.parent[node])
    (x, y), (parent_x, parent_y) = positions[node], positions[parent]
    top = parent_y + NODE_HEIGHT
    middle = (top + y) / 2
    path = f"M{parent_x} {top}C{parent_x} {middle} {x} {middle} {x} {y}"
    width = round(max(1, MAX_EDGE_WIDTH * int(tree.count[node]) / int(tree.count[0])), 1)
    _add_element(svg, "path", d=path, fill="none", stroke=EDGE_COLOR, stroke_width=width)
    is_left = node == tree.left[parent]
    offset, anchor = (-12, "end") if is_left else (12, "start")
    answer = "yes" if is_left else "no"
    _add_element(svg, "text", answer, x=x + offset, y=y - 5, text_anchor=anchor, fill=MUTED_INK)


def _draw_node(
    svg: ElementTree.Element,
    labels: TreeLabels,
    colors: list[str],
    node: int,
    position: Point,
    has_children: bool,
) -> None:
    tree, (x, y) = labels.tree, position
    rows = format_count(int(tree.count[node]), "row")
    if labels.class_names:
        index = labels.get_class_index(node)
        prediction, detail = labels.class_names[index], f"p = {tree.value[node, index]:.2f}"
    else:
        prediction, detail = labels.format_value(tree.value[node, 0], None), ""
    if has_children:
        condition = labels.describe_branches(node)[0]
        condition = "≤" + condition[2:] if condition.startswith("<=") else condition
        lines = [labels.get_feature_name(node), condition, rows]
    else:
        is_leaf = tree.left[node] < 0
        lines = [
            prediction,
            f"{rows}, {detail}" if detail else rows,
            "" if is_leaf else "splits further …",
        ]

    group = _add_element(svg, "g", text_anchor="middle")
    _add_element(group, "title", "\n".join(filter(None, lines)))
    left = x - NODE_WIDTH / 2
    fill = PAPER if has_children else "#f6f8fa"
    _add_element(
        group,
        "rect",
        x=left,
        y=y,
        width=NODE_WIDTH,
        height=NODE_HEIGHT,
        fill=fill,
        stroke=MUTED_INK,
    )
    styles: list[dict[str, Any]] = [{"font_weight": 600}, {}, {"fill": MUTED_INK}]
    for number, (line, style) in enumerate(zip(lines, styles, strict=True), start=1):
        if line:
            text = truncate_text(line, MAX_LINE_LENGTH)
            _add_element(group, "text", text, x=x, y=y + 2 + number * LINE_HEIGHT, **style)
    for index, fraction in enumerate(tree.value[node].tolist() if labels.class_names else []):
        if width := round(fraction * NODE_WIDTH, 2):
            top, color = y + NODE_HEIGHT - BAR_HEIGHT, colors[index]
            _add_element(group, "rect", x=left, y=top, width=width, height=BAR_HEIGHT, fill=color)
            left += width


def _draw_legend(
    svg: ElementTree.Element, names: list[str], colors: list[str], width: float, top: float
) -> float:
    """Returns the height of the diagram with its legend."""
    column_count = int(width // COLUMN_WIDTH)
    for index, name in enumerate(names):
        row, column = divmod(index, column_count)
        x, y = MARGIN + column * COLUMN_WIDTH, top + row * LINE_HEIGHT
        _add_element(svg, "rect", x=x, y=y, width=10, height=10, fill=colors[index])
        _add_element(svg, "text", truncate_text(name, MAX_LINE_LENGTH), x=x + 15, y=y + 9)
    return top + (-(-len(names) // column_count) * LINE_HEIGHT + MARGIN / 2 if names else 0)


def _add_element(
    parent: ElementTree.Element, tag: str, text: str | None = None, **attributes: Any
) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    element.text = text
    _set_attributes(element, **attributes)
    return element


def _set_attributes(element: ElementTree.Element, **attributes: Any) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.8g}")
