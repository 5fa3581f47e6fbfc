"""The diagram's arrays, against each node's own rows, and the exports of the same tree."""

from xml.etree import ElementTree

import numpy as np
import pytest

from boosting_lab import DecisionTreeClassifier, export_text
from boosting_lab.data import read_table
from boosting_lab.inspection.rounds import nodes
from boosting_lab.runs.inspection_inputs import load_round_context
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion
from tests.engine.rpc.test_inspect import InspectClient

# The class is "b" above x = 2.5 and where x is missing.
MISSING_CSV = "x,y\n" + "1,a\n2,a\n3,b\n5,b\n,b\n" * 12
CONFIGURATIONS = [
    {"method": "tree", "data": "spiral"},
    {"method": "extra", "data": "wave"},
    {"method": "forest", "data": "penguins", "x": 1},
    {"method": "adaboost", "data": "three", "depth": 3},
    {"method": "gradient", "data": "penguins", "task": "regression", "target": 6, "subsample": 0.6},
    {"method": "bagging", "data": "adult", "depth": 5},
]


def load_diagram(configuration):
    """The run, the context of round 3, its diagram, and each node's path from the root."""
    client = InspectClient(**configuration)
    run, context = run_to_completion(load_round_context(client.session, client.request, 3))
    paths = [[0]]
    for node, parent in list(enumerate(context.tree.parent.tolist()))[1:]:
        paths.append([*paths[parent], node])
    return run, context, client.call("tree.describe_tree", round=3).diagram, paths


def open_table(monkeypatch, text, **settings):
    monkeypatch.setattr(InspectClient, "session", Session())
    InspectClient.session.tables["table:test"] = read_table(text.encode())
    return InspectClient(method="tree", data="table", table="test", target=2, **settings)


@pytest.mark.parametrize("configuration", CONFIGURATIONS, ids=str)
def test_histograms_hold_each_nodes_rows_on_the_correct_side(configuration):
    _, context, diagram, paths = load_diagram(configuration)
    tree, X, target = context.tree, context.dataset.train.X, context.fit_target
    histograms = diagram.histograms
    for node, path in enumerate(paths):
        rows = nodes.get_node_rows(tree, path, X, target)
        cells = slice(*histograms.offsets[node : node + 2])
        columns, weights = histograms.cell_column[cells], histograms.cell_weight[cells]
        assert weights.sum() == pytest.approx(tree.weight[node], rel=1e-5)
        if diagram.predicted_class is None:
            expected_mean = np.average(target.targets[rows], weights=target.weights[rows])
            assert histograms.target_mean[node] == pytest.approx(expected_mean, abs=1e-9)
        else:
            totals = np.bincount(histograms.cell_target[cells], weights, tree.value.shape[1])
            assert totals / totals.sum() == pytest.approx(tree.value[node], abs=1e-5)
        if tree.left[node] < 0:
            continue
        is_missing = columns == histograms.column_count[node]
        assert is_missing.any() == np.isnan(X[rows, tree.feature[node]]).any()
        is_left = columns < histograms.left_column_count[node]
        is_left |= is_missing & tree.missing_left[node]
        assert weights[is_left].sum() == pytest.approx(tree.weight[tree.left[node]], rel=1e-5)
        assert diagram.comparisons[node] == nodes.describe_split(context, node).comparison
        if (left_categories := tree.get_left_categories(node)) is not None:
            left_columns = histograms.column_categories[node] or left_categories.tolist()
            assert left_columns[: len(left_categories)] == left_categories.tolist()


@pytest.mark.parametrize("configuration", CONFIGURATIONS, ids=str)
def test_regions_equal_those_computed_one_node_at_a_time(configuration):
    run, context, diagram, paths = load_diagram(configuration)
    tree, plane = context.tree, run.plane
    for node, path in enumerate(paths):
        expected = nodes.compute_region(tree, path, plane.codes_by_feature)
        assert diagram.regions.is_exact[node] == expected.is_exact
        for axis, limits in zip(diagram.regions.axes, expected.intervals, strict=True):
            assert axis.limits[slice(*axis.offsets[node : node + 2])].tolist() == limits.tolist()
    grid = plane.build_grid_rows(plane.x.compute_cell_centres(9), plane.y.compute_cell_centres(9))
    assert diagram.regions.is_on_map[tree.apply(grid)].all()
    assert diagram.regions.is_on_map.all() == diagram.regions.is_exact.all()


def test_a_hand_worked_histogram_with_missing_values(monkeypatch):
    client = open_table(monkeypatch, MISSING_CSV, columns="NC")
    histograms = client.call("tree.describe_tree", round=1).diagram.histograms
    # 1.5 of the range of 4 is left of the threshold: 7.5 of 20 columns, rounded to 8.
    assert (histograms.low[0], histograms.high[0], histograms.left_column_count[0]) == (1, 5, 8)
    assert histograms.cell_column[:5].tolist() == [0, 5, 10, 19, 20]
    assert histograms.cell_target[:5].tolist() == [0, 0, 1, 1, 1]


def test_a_second_order_tree_plots_residuals_not_their_ratio_to_the_hessian():
    _, context, diagram, _ = load_diagram({"method": "gradient", "xgboost": 1})
    residuals = context.round_record.residuals
    assert diagram.histograms.target_high == pytest.approx(residuals.max())
    assert diagram.histograms.target_mean[0] == pytest.approx(residuals.mean())


def test_the_rules_are_those_of_export_text():
    client = InspectClient(method="tree", depth=3)
    rules = client.call("tree_export.export_tree", round=3, part=1, format="text").text
    estimator = DecisionTreeClassifier(max_depth=3).fit(client.train.X, client.train.y)
    expected = export_text(estimator, ["x₁", "x₂"], class_names=["A", "B"], decimals=9)
    assert rules.splitlines() == [line.rstrip("0") for line in expected.splitlines()]


def test_names_stay_text_in_the_svg(monkeypatch):
    text = MISSING_CSV.replace("x,y", "<script>&,y").replace(",b", ",</text>")
    client = open_table(monkeypatch, text, columns="NC")
    reply = client.call(
        "tree_export.export_tree", round=1, part=1, format="svg", class_colours=["red", "blue"]
    )
    elements = list(ElementTree.fromstring(reply.text).iter())
    assert {"<script>&", "</text>", "≤ 2.5"} <= {element.text for element in elements}
    assert {"red", "blue"} <= {element.get("fill") for element in elements}
