import math

import numpy as np
import pytest

from boosting_lab.lessons.evaluator import compute_figure
from boosting_lab.lessons.figures import FIGURES, MARKS, FigureContext
from boosting_lab.lessons.figures.regions import find_island_cells
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion


def make_context(spot=(0, 0), **settings):
    return FigureContext(Session(), parse_settings(settings), spot, on_screen=True)


def compute_figures(context, names):
    return [run_to_completion(compute_figure(context, name)) for name in names.split()]


def encode_added_points(*points):
    return "~".join(f"{5000 + i}_{x}_{y}_{label}" for i, (x, y, label) in enumerate(points))


def test_islands_are_the_cells_cut_off_from_the_largest_region_of_their_class():
    class_rows = ["0000011", "0110011", "0100001", "0000101", "1111111", "0011111"]
    islands = ["0000000", "0110000", "0100000", "0000000", "0000000", "1100000"]
    classes, expected = (
        np.array([list(map(int, row)) for row in p]) for p in (class_rows, islands)
    )
    assert (find_island_cells(classes) == expected).all()


def test_adaboost_figures_match_the_five_rows_worked_by_hand():
    rows = encode_added_points((1, 0, 1), (1, 0, 0), (1, 0, 1), (0, 0, 1), (0, 0, 0))
    context = make_context(data="blank", edits=rows, method="adaboost", trees=1)
    names = "mistakes weighted_error alpha wrong_weight right_weight split_threshold added"
    assert compute_figures(context, names) == pytest.approx(
        [2, 0.4, 0.202733, 1 / 4, 1 / 6, 0.5, 5], abs=1e-6
    )
    assert compute_figures(context, "sheet_error sheet_alpha") == compute_figures(
        context, "weighted_error alpha"
    )


def test_map_figures_match_hand_computed_areas():
    # The first two points give a split at x = 0, and the third a split at x = 2.25.
    edits = encode_added_points((-1.5, 0, 0), (1.5, 0, 1), (3, 0, 0))
    context = make_context((1, 1), data="blank", edits=edits, method="tree")
    names = "islands spot_won added_to_tip leaves map_changed"
    assert compute_figures(context, names) == [1 / 8, 1, 2, 3, 1]


@pytest.mark.parametrize(("rotation", "expected"), [(0, 0.175), (-35, 0), (55, 0.5), (145, 1)])
def test_wrong_area_is_measured_against_the_bisector_of_the_blobs(rotation, expected):
    # The model predicts B for x > 0. The ideal boundary is x + 0.7 y = 0 before rotation, which
    # differs on two triangles of area 3 * 2.1 / 2 in a map of area 36.
    edits = "0~1~" + encode_added_points((-1, 0, 0), (1, 0, 1))
    context = make_context(data="blobs", points=2, rotation=rotation, edits=edits, method="tree")
    assert compute_figures(context, "wrong_area") == [pytest.approx(expected, abs=0.005)]


def test_flipped_labels_differ_from_the_alternating_labels_of_the_blobs():
    blobs = make_context(data="blobs", method="tree", depth=20)
    count, learnt = compute_figures(blobs, "flipped flipped_learnt")
    train = blobs.run.dataset.train
    assert count == learnt == (train.y != train.ids % 2).sum() > 10


@pytest.mark.parametrize("method", ["forest", "extra"])
def test_disagreement_and_mean_tree_error_match_a_count_over_the_trees(method):
    forest = make_context(method=method, trees=4, noise=0.6)
    measured = compute_figures(forest, "disagreement lone_tree_error")
    test = forest.run.dataset.test
    votes = [member.learners[0].predict(test.X).argmax(axis=1) for member in forest.run.members]
    pairs = [a != b for i, a in enumerate(votes) for b in votes[:i]]
    assert measured == pytest.approx([np.mean(pairs), np.mean(np.array(votes) != test.y)])


def test_the_maps_features_have_all_of_a_stumps_importance_or_none():
    stump = {"data": "cancer", "method": "tree", "depth": 1}
    first = make_context(**stump)
    run_to_completion(first.fit())
    split = int(first.run.members[0].learners[0].feature[0]) + 1
    assert split > 2
    assert compute_figures(make_context(**stump, x=1, y=split), "map_importance") == [1]
    assert compute_figures(make_context(**stump, x=1, y=2), "map_importance") == [0]


@pytest.mark.parametrize("round_index", [0, 3])
def test_predictions_under_a_log_link_are_in_the_targets_units(round_index):
    context = make_context(data="diabetes", loss="poisson", trees=5, round=round_index)
    test = run_to_completion(context.fit()).run.dataset.test
    errors = run_to_completion(context.predict(test.X)).ravel() - test.y.ravel()
    assert compute_figures(context, "test_error") == pytest.approx([np.mean(errors**2)])


def test_the_test_loss_figure_is_log_loss_under_the_exponential_loss():
    context = make_context(data="moons", loss="exponential", trees=5)
    test = run_to_completion(context.fit()).run.dataset.test
    probabilities = run_to_completion(context.predict(test.X))
    expected = -np.log(probabilities[np.arange(len(test)), test.y.astype(int)]).mean()
    assert compute_figures(context, "test_loss") == pytest.approx([expected])


def test_leaf_figures_match_a_stump_on_five_points():
    # The best split is at x = 0.5: the left leaf holds A, A and B, and the right one B and B.
    rows = encode_added_points((0, 0, 0), (0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 1))
    context = make_context(data="blank", edits=rows, method="tree", depth=1)
    names = "left_leaf_rows left_leaf_purity smallest_leaf_rows"
    assert compute_figures(context, names) == pytest.approx([3, 2 / 3, 2])


def test_manual_figures_follow_the_splits_on_four_points():
    # Along x the classes are A, A, B, B. A split at 0.5 leaves Gini 4/9 on three of the four rows.
    rows = encode_added_points((0, 0, 0), (1, 0, 0), (2, 0, 1), (3, 0, 1))
    names = "manual_leaves manual_train_error manual_root_gain greedy_train_error greedy_root_gain"
    for splits, expected in [("", [1, 0.5, 0, 0.5, 0]), ("1_0.5", [2, 0.25, 1 / 6, 0, 0.5])]:
        context = make_context(data="blank", edits=rows, method="tree", splits=splits)
        assert compute_figures(context, names) == pytest.approx(expected)


def test_pruning_figures_ignore_the_current_alpha_and_do_not_apply_to_an_ensemble():
    names = "cv_best_leaves cv_best_error one_se_leaves one_se_cv_error one_se_test_error"
    whole, pruned = (
        compute_figures(make_context(data="blobs", method="tree", depth=20, alpha=alpha), names)
        for alpha in (0, 0.05)
    )
    assert whole == pruned
    assert whole[2] <= whole[0]
    assert np.isnan(compute_figures(make_context(method="forest", trees=2), names)).all()


def test_extra_trees_have_no_out_of_bag_error():
    assert math.isnan(*compute_figures(make_context(method="extra", trees=3), "oob_error"))


@pytest.mark.parametrize("loss", ["squared", "quantile"])
def test_truth_error_equals_test_error_at_zero_noise(loss):
    wave = make_context(loss=loss, data="wave", noise=0, trees=5, round=3)
    truth, test, floor = compute_figures(wave, "truth_error test_error noise_floor")
    assert (truth, floor) == (pytest.approx(test, rel=1e-3), 0)


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "blank"},
        {"data": "blank", "edits": "5000_0_0_2", "method": "forest", "trees": 2},
        {"data": "three", "points": 9, "trees": 2, "round": 0},
        {"data": "xor", "points": 9, "method": "adaboost", "learner": "logistic", "trees": 2},
        {"data": "steps", "points": 9, "method": "adaboost", "trees": 2, "edits": "1_0_0"},
        {"data": "wave", "points": 9, "method": "bagging", "trees": 2},
        {"data": "moons", "points": 9, "method": "extra", "trees": 2},
        {"data": "moons", "points": 9, "loss": "exponential", "trees": 2},
        {"data": "wave", "points": 9, "loss": "quantile", "trees": 2},
        {"data": "diabetes", "loss": "poisson", "trees": 2},
    ],
)
def test_every_figure_and_mark_has_a_value_for_any_run(settings):
    context = make_context(**settings)
    for name, figure in FIGURES.items():
        (value,) = compute_figures(context, name)
        assert isinstance(value, str if figure.style == "word" else float), name
        assert figure.style != "share" or math.isnan(value) or 0 <= value <= 1, name
    for mark in MARKS.values():
        overlay = run_to_completion(mark(context))
        assert overlay is None or overlay.centers.size % 2 == 0
