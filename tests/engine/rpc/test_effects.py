import numpy as np
import pytest

from boosting_lab.errors import InputError
from boosting_lab.rendering.boxes import Boxes
from boosting_lab.rendering.grid_scorer import rasterize_boxes
from boosting_lab.settings import parse_settings
from tests.engine.rpc.test_inspect import InspectClient


def find_feature(client, name):
    return [feature.name for feature in client.run.dataset.features].index(name)


def test_ice_curves_are_the_rows_predictions_and_average_to_the_dependence():
    client = InspectClient()
    report = client.call("effects.compute_dependence", round=2, feature=2)
    X = client.train.X[[7] * len(report.axes[0].grid)]
    X[:, 1] = report.axes[0].grid
    assert report.curves[7] == pytest.approx(client.run.get_model_at(2).predict(X)[:, 1])
    assert np.mean(report.curves, axis=0) == pytest.approx(report.means[1])


def test_two_features_vary_together_and_categories_keep_their_order_in_every_round():
    client = InspectClient(data="penguins", method="forest")
    island = find_feature(client, "island")
    arguments = {"feature": island + 1, "second_feature": 2, "class_number": 2}
    first, last = (client.call("effects.compute_dependence", round=r, **arguments) for r in (0, 3))
    assert first.axes[0].labels == last.axes[0].labels
    assert last.axes[0].labels[-1] == "Dream"  # the only island with Chinstrap penguins
    X = client.train.X.copy()
    X[:, island], X[:, 1] = last.axes[0].grid[2], last.axes[1].grid[5]
    expected = client.run.model.predict(X)[:, 1].mean()
    assert last.means[1].reshape(3, -1)[2, 5] == pytest.approx(expected)


def test_edits_change_the_prediction_the_waterfall_and_the_slice():
    client = InspectClient(data="penguins", x=2, y=3)
    point, island = client.get_point_key(0), find_feature(client, "island")
    arguments = {"point": point, "round": 3, "edits": f"{point}~{island + 1}_1~4_225~5_"}
    row = client.train.X[0].copy()
    row[[island, 3, 4]] = 1, 225, np.nan
    model, response = client.run.model, client.call("whatif.predict_row", **arguments)
    expected = model.predict(np.array([row, client.train.X[0]]))[:, response.class_index]
    assert [response.value, response.original_value] == pytest.approx(expected)
    assert response.value != response.original_value
    assert response.waterfall.prediction == pytest.approx(response.value)

    drawing, plane = client.call("whatif.slice_map", **arguments), client.run.plane
    boxes = Boxes(np.array([len(drawing.boxes)]), drawing.boxes, drawing.box_values)
    X = plane.slice_through(row).build_grid_rows(
        plane.x.compute_cell_centres(7), plane.y.compute_cell_centres(7)
    )
    scores = model.initial_score + rasterize_boxes(boxes, np.array([0]), 1, (7, 7))[0]
    assert scores == pytest.approx(model.compute_score(X), abs=1e-6)


def test_edits_of_another_row_are_ignored():
    client = InspectClient()
    response = client.call("whatif.predict_row", point="train_1", round=3, edits="train_2~1_9~2_9")
    assert response.value == response.original_value


@pytest.mark.parametrize(("edit", "message"), [("99_1", "only 7"), ("1_7", "indices end at 2")])
def test_an_edit_that_does_not_fit_the_table_is_refused(edit, message):
    client = InspectClient(data="penguins")
    point = client.get_point_key(0)
    with pytest.raises(InputError, match=message):
        client.call("whatif.predict_row", point=point, round=3, edits=f"{point}~{edit}")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("whatif.describe_row", {"point": "train3"}),
        ("point.locate_row", {"point": "train_x"}),
        ("point.explain_point", {"point": "spot_1", "round": 3}),
        ("whatif.predict_row", {"point": "train_1", "round": 3, "edits": "train_1~x"}),
    ],
)
def test_a_malformed_link_value_is_refused(name, arguments):
    with pytest.raises(InputError, match="must look like"):
        InspectClient().call(name, **arguments)


def test_the_setting_cannot_hold_a_label():
    with pytest.raises(InputError, match="must look like"):
        parse_settings({"whatif": "train_1~1_female"})


def test_a_spot_names_a_category_by_its_code_whatever_the_order_of_the_axis():
    client = InspectClient(data="penguins", x=1, y=2)
    assert client.run.plane.x.codes != (0, 1, 2)
    names = [
        client.call("point.explain_point", round=1, point=f"spot_{code}.2_40").values[0]
        for code in range(3)
    ]
    assert names == ["Biscoe", "Dream", "Torgersen"]
