import numpy as np
import pytest

from boosting_lab.inspection.impurity import build_class_plot, build_impurity_plot
from boosting_lab.trees import (
    Entropy,
    FitTarget,
    Gini,
    SecondOrder,
    SquaredError,
    compute_split_gain,
)

ROWS = np.arange(40)


def create_target(criterion, seed):
    generator = np.random.default_rng(seed)
    n_classes = getattr(criterion, "n_classes", 0)
    y = generator.integers(n_classes, size=40) if n_classes else generator.normal(size=40)
    return FitTarget(y, generator.random(40), criterion), generator.random(40) < y / 4 + 0.2


def test_two_classes_match_values_worked_by_hand():
    plot = build_class_plot(np.array([[4.0, 4], [3, 0], [1, 4]]), ["A", "B"], Gini(2))
    assert (plot.node.position, plot.node.impurity) == (0.5, 0.5)
    assert [child.position for child in plot.children] == [0, 0.8]
    assert (plot.children_impurity, plot.gain) == pytest.approx((0.2, 0.3))
    assert plot.positions[[0, 20, -1]] == pytest.approx([0, 0.25, 1])
    assert {curve.name: curve.values[20] for curve in plot.curves} == pytest.approx(
        {"Gini": 0.375, "Entropy": 0.811278, "Error rate": 0.25}
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", [Gini(2), Entropy(2), Gini(3), Entropy(5), SquaredError()])
def test_points_are_on_their_curves_and_the_gap_to_the_chord_is_the_gain(criterion, seed):
    target, goes_left = create_target(criterion, seed)
    classes = "ABCDE"[: getattr(criterion, "n_classes", 0)]
    plot = build_impurity_plot(target, ROWS, goes_left, classes)
    assert plot.gain == pytest.approx(
        compute_split_gain(target, ROWS, goes_left) / target.weights.sum()
    )
    curves = plot.curves[:1] * 3 if classes else plot.curves
    for point, curve in zip([plot.node, *plot.children], curves, strict=True):
        expected = np.interp(point.position, plot.positions, curve.values)
        assert point.impurity == pytest.approx(expected, abs=0.005)
    chord = sorted((child.position, child.impurity) for child in plot.children)
    assert np.interp(plot.node.position, *np.transpose(chord)) == pytest.approx(
        plot.children_impurity
    )


@pytest.mark.parametrize("counts", [[5], [5, 0], [0, 5], [0, 5, 0], [1, 2, 3]])
def test_a_leaf_is_on_a_curve_that_spans_every_share(counts):
    plot = build_class_plot(np.array([counts], float), "ABC"[: len(counts)], Gini(len(counts)))
    assert (plot.children, plot.gain) == ([], 0)
    assert plot.positions[[0, -1]] == pytest.approx([0, 1])
    expected = np.interp(plot.node.position, plot.positions, plot.curves[0].values)
    assert plot.node.impurity == pytest.approx(expected, abs=0.001)


def test_a_split_with_an_empty_side_is_plotted_as_a_leaf():
    target, _ = create_target(Gini(2), 0)
    assert build_impurity_plot(target, ROWS, ROWS >= 0, "AB").children == []


def test_there_is_no_plot_without_rows_or_without_an_impurity():
    assert build_impurity_plot(create_target(Gini(2), 0)[0], ROWS[:0], None, "AB") is None
    assert build_impurity_plot(create_target(SecondOrder(), 0)[0], ROWS, None, "") is None
