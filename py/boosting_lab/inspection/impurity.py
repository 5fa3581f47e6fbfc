"""The impurity plot: a node and its two children on the curve of their impurity measure.

The node's class shares, or its mean, are the weighted mean of its children's. Their weighted mean
impurity is therefore on the chord between them, directly below the node, and the gap is the gain.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boosting_lab.trees import Entropy, FitTarget, Gini, SecondOrder
from boosting_lab.utils.arrays import Bools, Floats, Ints

CURVE_POINT_COUNT = 81
SHARE_TOLERANCE = 1e-9  # class shares that differ by less are equal


@dataclass(frozen=True)
class ImpurityCurve:
    name: str
    values: Floats  # at each of the plot's `positions`


@dataclass(frozen=True)
class ImpurityPoint:
    position: float  # a class's share, or the mean target
    impurity: float
    weight_share: float  # of the node's weight


@dataclass(frozen=True)
class ImpurityPlotData:
    x_label: str
    is_class_share: bool
    measure: str  # the name of the impurity that the points have
    positions: Floats
    curves: list[ImpurityCurve]  # the node is on the first
    node: ImpurityPoint
    children: list[ImpurityPoint]  # yes and no, or none at a leaf
    children_impurity: float  # their weighted mean; the node's own at a leaf
    gain: float
    note: str


def build_impurity_plot(
    fit_target: FitTarget, rows: Ints, goes_left: Bools | None, classes: Sequence[str]
) -> ImpurityPlotData | None:
    """The plot of one node. None if it has no weight, or for XGBoost's gain, which is no impurity.

    Args:
        rows: The indices of the node's rows.
        goes_left: For each of `rows`, whether it goes to the yes child. None at a leaf.
        classes: The class names. They are ignored for a tree that is fitted to values.
    """
    criterion = fit_target.criterion
    targets, weights = fit_target.targets[rows], fit_target.weights[rows]
    if isinstance(criterion, SecondOrder) or not weights.any():
        return None
    node_weights = [weights]
    if goes_left is not None and weights[goes_left].any() and weights[~goes_left].any():
        node_weights += [weights * goes_left, weights * ~goes_left]
    if isinstance(criterion, Gini):
        class_weights = np.array([np.bincount(targets, w, len(classes)) for w in node_weights])
        return build_class_plot(class_weights.astype(np.float64), classes, criterion)
    return _build_variance_plot(targets, np.array(node_weights))


def build_class_plot(
    class_weights: Floats, classes: Sequence[str], criterion: Gini
) -> ImpurityPlotData:
    """The plot for class counts or weights.

    Args:
        class_weights: Of the node, then of its children if any: shape (1 or 3, n_classes). Each
            row has a positive sum.
    """
    totals = class_weights.sum(axis=1)
    shares = class_weights / totals[:, None]
    axis_class, line = _trace_share_line(shares)
    measures = {"Gini": Gini(len(classes)), "Entropy": Entropy(len(classes))}
    measure = "Entropy" if isinstance(criterion, Entropy) else "Gini"
    curves = [
        ImpurityCurve(name, _compute_impurities(measures[name], line))
        for name in sorted(measures, key=lambda name: name != measure)
    ]
    curves.append(ImpurityCurve("Error rate", 1 - line.max(axis=1)))
    points = _list_points(shares[:, axis_class], _compute_impurities(criterion, shares), totals)
    note = ""
    if len(classes) > 2:
        path = "the node and its children" if len(points) > 1 else "the node"
        note = (
            f"With {len(classes)} classes, one share does not fix the impurity. The curves follow "
            f"a straight line of class mixes through {path}."
        )
    label = f"Share of class {classes[axis_class]}"
    return _assemble_plot(label, True, measure, line[:, axis_class], curves, points, note)


def _trace_share_line(shares: Floats) -> tuple[int, Floats]:
    """The class on the x axis, and class shares along a line through every row of `shares`.

    The line ends where a share reaches 0. With two classes it is the whole range from 0 to 1.
    """
    node, n_classes = shares[0], shares.shape[1]
    direction = shares[-2] - shares[-1] if len(shares) > 1 else np.zeros(n_classes)
    axis_class = int(abs(direction).round(12).argmax())
    if abs(direction[axis_class]) < SHARE_TOLERANCE:
        # Vary the largest class, and keep the others in proportion.
        axis_class = int(node.argmax())
        is_other = np.arange(n_classes) != axis_class
        others = node * is_other if node[is_other].any() else is_other * 1.0
        direction = ~is_other - others / (others.sum() or 1)
    if n_classes == 2:
        axis_class = 1
    direction = direction / direction[axis_class]
    is_rising, is_falling = direction > SHARE_TOLERANCE, direction < -SHARE_TOLERANCE
    low = (-node[is_rising] / direction[is_rising]).max()
    high = (-node[is_falling] / direction[is_falling]).min(initial=1 - node[axis_class])
    steps = np.linspace(low, high, CURVE_POINT_COUNT)
    return axis_class, (node + steps[:, None] * direction).clip(0, 1)


def _compute_impurities(criterion: Gini, shares: Floats) -> Floats:
    """The impurity of each row of `shares`, shape (n_rows, n_classes)."""
    sums = shares.T[1:] if criterion.n_classes == 2 else shares.T
    return criterion.compute_cost(np.ones(len(shares)), sums)


def _build_variance_plot(targets: Floats, node_weights: Floats) -> ImpurityPlotData:
    """Each node's mean squared error against the value predicted. Its minimum is the variance."""
    totals = node_weights.sum(axis=1)
    deviations = targets - (offset := targets[node_weights[0].argmax()])  # 0 if all are equal
    means = node_weights @ deviations / totals
    variances = (node_weights * (deviations - means[:, None]) ** 2).sum(axis=1) / totals
    radius = max(np.sqrt(variances[0]), 1.2 * abs(means - means[0]).max()) or abs(offset) or 1
    positions = means[0] + np.linspace(-radius, radius, CURVE_POINT_COUNT)
    curves = [
        ImpurityCurve(name, variance + (positions - mean) ** 2)
        for name, mean, variance in zip(("Node", "Yes", "No"), means, variances, strict=False)
    ]
    note = "A curve is the mean squared error of one prediction. Its minimum is the variance."
    points = _list_points(offset + means, variances, totals)
    return _assemble_plot("Prediction", False, "Variance", offset + positions, curves, points, note)


def _list_points(positions: Floats, impurities: Floats, totals: Floats) -> list[ImpurityPoint]:
    columns = np.array([positions, impurities, totals / totals[0]])
    return [ImpurityPoint(*values) for values in columns.T.tolist()]


def _assemble_plot(
    x_label: str,
    is_class_share: bool,
    measure: str,
    positions: Floats,
    curves: list[ImpurityCurve],
    points: list[ImpurityPoint],
    note: str,
) -> ImpurityPlotData:
    node, *children = points
    mean = sum(point.weight_share * point.impurity for point in children or [node])
    gain = node.impurity - mean if mean < node.impurity * (1 - 1e-13) else 0.0
    return ImpurityPlotData(
        x_label, is_class_share, measure, positions, curves, node, children, mean, gain, note
    )
