import numpy as np
import pytest

from boosting_lab.errors import InputError
from boosting_lab.rendering import grid_scorer
from boosting_lab.rendering.boxes import MAX_BOX_COORDINATE, Boxes
from boosting_lab.rpc.dispatch import call_handler
from boosting_lab.runs.session import PackRequest, Session


def list_responses(name, **settings):
    responses = call_handler(Session(), name, {"settings": {"method": "tree", **settings}})
    return [response for response in responses if not isinstance(response, PackRequest | None)]


def rasterize_boxes(boxes, values):
    """The sum of the boxes' values at a grid of positions."""
    x, y = np.meshgrid(*[np.linspace(0.5, MAX_BOX_COORDINATE - 0.25, 53)] * 2)
    x, y = x.reshape(-1, 1) + 1e-3, y.reshape(-1, 1) + 1e-3
    is_inside = (boxes[:, 0] < x) & (x < boxes[:, 1]) & (boxes[:, 2] < y) & (y < boxes[:, 3])
    return is_inside @ values


@pytest.mark.parametrize(
    "settings",
    [{}, {"data": "penguins", "x": 1}, {"task": "regression"}, {"data": "diabetes"}],
)
def test_the_path_gives_the_map_and_errors_of_a_refit(settings):
    path = list_responses("prune.stream_path", **settings)[0]
    alpha, left, leaf_map = path.curve.alphas[-4], path.diagram.left, path.leaf_map
    representatives = np.arange(len(left))
    for node in np.flatnonzero((left >= 0) & (path.node_alphas <= alpha)):
        representatives[left[node] : left[node] + 2] = representatives[node]
    values = leaf_map.node_values[representatives]

    batch = list_responses("run.stream_run", **settings, alpha=alpha)[-1].batch
    if leaf_map.boxes is None:
        assert values[leaf_map.region_leaves, 0].tolist() == batch.ensemble_grid[-1].tolist()
    else:
        box_values = values[leaf_map.region_leaves] * leaf_map.region_shares[:, None]
        if batch.boxes is None:
            boxes = Boxes(np.array([len(box_values)]), leaf_map.boxes, box_values)
            actual = grid_scorer.rasterize_boxes(boxes, np.array([0]), 1, (48, 48)).ravel()
            assert actual == pytest.approx(batch.ensemble_grid[-1], rel=1e-5)
        else:
            start = batch.box_ends[-2] if batch.round_count > 1 else 0
            expected = rasterize_boxes(batch.boxes[start:], batch.box_values[start:])
            assert rasterize_boxes(leaf_map.boxes, box_values) == pytest.approx(expected, abs=1e-6)
    leaves, curves = np.unique(representatives[left < 0]), batch.curves["error"]
    assert path.node_train_errors[leaves].sum() == pytest.approx(curves["train"][-1])
    assert path.node_test_errors[leaves].sum() == pytest.approx(curves["test"][-1])


def test_the_folds_arrive_one_at_a_time_after_the_path():
    path, *updates = list_responses("prune.stream_path")
    assert [len(update.fold_errors) for update in updates] == [1, 2, 3, 4, path.fold_count]
    assert [update.validation is None for update in updates] == [True] * 4 + [False]


@pytest.mark.parametrize(("depth", "expected"), [(2, True), (20, False)])
def test_the_path_reports_a_depth_limit_that_stopped_the_tree(depth, expected):
    assert list_responses("prune.stream_path", depth=depth)[0].is_depth_limited is expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"method": "forest"}, "requires a single tree"), ({"data": "blank"}, "no training points")],
)
def test_settings_without_a_single_tree_are_rejected(settings, message):
    with pytest.raises(InputError, match=message):
        list_responses("prune.stream_path", **settings)
