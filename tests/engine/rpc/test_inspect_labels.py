"""The inspectors' names, figures and caveats describe what is on screen."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from boosting_lab.data import read_table
from boosting_lab.inspection.rounds.dates import format_date
from boosting_lab.rendering.snapshot_builder import SnapshotBuilder
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion
from tests.engine.rpc.test_inspect import InspectClient

SPOT = "spot_2.3_0.89"
SPOT_X = np.array([[2.3, 0.89]])
DAYS = [datetime(2024, 3, 1) + timedelta(days=offset) for offset in range(40)]
# The class changes between 14 and 15 March.
DATE_CSV = "day,late\n" + "".join(f"{day:%Y-%m-%d},{'ny'[day > DAYS[13]]}\n" for day in DAYS)


@pytest.mark.parametrize(("part", "class_index"), [(None, 2), (1, 0), (2, 1), (99, 2)])
def test_the_path_the_sum_and_the_chart_are_about_one_class(part, class_index):
    client = InspectClient(method="gradient", data="three", points=300)
    assert client.run.model.predict(SPOT_X).argmax() == 2
    reply, name = (
        client.call("point.explain_point", round=3, point=SPOT, part=part),
        "ABC"[class_index],
    )
    assert (reply.header.part, reply.class_index) == (class_index + 1, class_index)
    assert reply.path.title == f"Its path through the tree for {name}"
    assert f"score for {name}" in reply.aggregation.text
    expected_score = client.run.model.compute_score(SPOT_X)[0, class_index]
    assert reply.aggregation.equations[0].result == pytest.approx(expected_score)
    chart = client.call("point.get_history", point=SPOT, class_index=class_index).charts[0]
    assert chart.line.values[-1] == pytest.approx(expected_score)


@pytest.mark.parametrize("data", ["moons", "three", "wave"])
@pytest.mark.parametrize("method", ["forest", "adaboost", "gradient"])
def test_a_point_under_one_tree_alone_gets_that_trees_output(method, data):
    client = InspectClient(method=method, data=data, depth=2)
    member = client.run.members[1]
    reply = client.call(
        "point.explain_point", round=2, point=client.get_point_key(7), part=1, alone=True
    )
    output, expected = reply.member, member.learners[0].predict(client.train.X[7:8])[0]
    assert reply.prediction is reply.aggregation is None
    assert output.alpha == (member.vote if method == "adaboost" else None)
    if method == "gradient":
        assert (output.step, output.shrunk_step) == pytest.approx((expected[0], 0.1 * expected[0]))
    elif data == "wave":
        assert output.value == expected[0]
    else:
        assert output.predicted_class == expected.argmax()
        assert output.probability == (expected.max() if method == "forest" else None)


@pytest.mark.parametrize("method", ["forest", "adaboost"])
def test_one_tree_alone_is_scored_without_the_others(method):
    client = InspectClient(method=method, noise=0.5)
    tree, dataset = client.run.members[2].learners[0], client.run.dataset
    scores = client.call("point.score_member", round=3)
    for sample, rows in [("train", dataset.train), ("test", dataset.test)]:
        assert getattr(scores, sample) == pytest.approx(
            np.mean(tree.predict(rows.X).argmax(1) != rows.y)
        )
    assert scores.test != client.run.scores.get_curve("test")[3]


@pytest.mark.parametrize(
    ("settings", "expected_unit"),
    [
        ({"method": "adaboost"}, "its AdaBoost weight"),
        ({"method": "adaboost", "resample": 1}, "the times that it was drawn"),
        ({"method": "bagging"}, "the times that it was drawn"),
        ({"method": "tree"}, None),
        ({"method": "extra"}, None),
    ],
)
def test_weighted_shares_say_how_they_are_weighted(settings, expected_unit):
    client = InspectClient(**settings)
    tree_split = client.call("tree.describe_node", round=3).explanation.step
    for step in (
        tree_split,
        client.call("tree.score_split", round=3, feature=0, position=0.5).step,
    ):
        assert ("weighted" in step.text) == bool(expected_unit)
        assert not expected_unit or f"counts by {expected_unit}." in step.text


def test_an_adaboost_leaf_calls_its_share_weighted():
    assert (
        "weighted share"
        in InspectClient(method="adaboost")
        .call("point.explain_point", round=2, point=SPOT)
        .path.text
    )


@pytest.mark.parametrize(("rate", "is_halved"), [(0.1, False), (2, False), (3, True)])
def test_runs_report_halved_steps(rate, is_halved):
    # With squared loss, a step raises the loss exactly when the rate is above 2.
    request = {"method": "gradient", "data": "wave", "rate": rate, "trees": 4, "points": 60}
    settings = parse_settings(request)
    *_, snapshot = SnapshotBuilder(
        Run(settings, run_to_completion(Session().load_dataset(settings)))
    ).iterate_snapshots()
    assert snapshot.result.halved_round_count == 4 * is_halved


def test_an_added_point_is_named_by_the_order_in_which_it_was_added():
    client = InspectClient(method="bagging", points=20, edits="5000_0_0_0~5001_1_1_1")
    assert client.call("point.explain_point", round=1, point="train_5001").name == "Added point 2"
    assert client.call("point.explain_point", round=1, point="train_1").name == "Training row 2"
    reply = client.call("ledger.explain_round", round=1, point="train_5001")
    assert reply.example.name == "added point 2"
    assert reply.steps[1].text.startswith("Added point 2 lands")
    cells = client.call("ledger.list_rows", round=1, sort="-row").table.columns[0].cells
    assert cells[:3] == ["added 2", "added 1", 20]


def test_formatting_inverts_the_table_readers_encoding_of_dates():
    texts = ["1969-12-31", "2023-01-01", "2024-02-29", "2024-12-31 23:59", "2025-07-04 00:01"]
    texts += [f"{day:%Y-%m-%d}" for day in DAYS]
    table = read_table(("day,y\n" + "".join(f"{text},1\n" for text in texts)).encode())
    assert [format_date(year) for year in table.columns[0].values] == texts


def test_dates_are_shown_as_dates_on_axes_and_in_thresholds_and_values(monkeypatch):
    monkeypatch.setattr(InspectClient, "session", Session())
    InspectClient.session.tables["table:dates"] = read_table(DATE_CSV.encode())
    client = InspectClient(
        method="bagging", data="table", table="dates", columns="DC", target=2, depth=1
    )
    assert client.run.plane.x.is_date
    assert client.call("tree.compute_gains", round=1).features[0].is_date
    assert (
        client.call("tree.describe_tree", round=1).diagram.comparisons[0].startswith("≤ 2024-03-1")
    )
    custom_split = client.call("tree.score_split", round=1, feature=0, position=2024 + 73.5 / 366)
    assert custom_split.step.title == "Your split: day ≤ 2024-03-14 12:00"
    expected_text = f"{DAYS[client.train.ids[3]]:%Y-%m-%d}"
    reply = client.call("point.explain_point", round=1, point=client.get_point_key(3))
    assert reply.values == reply.path.table.columns[1].cells == [expected_text]
    columns = client.get_columns(round=1, sample_only=True)
    assert columns["feature1"].tolist() == [f"{DAYS[row - 1]:%Y-%m-%d}" for row in columns["row"]]
