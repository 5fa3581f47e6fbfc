import numpy as np
import pytest

from boosting_lab.data.generated import (
    AXIS_LIMIT,
    CURVES,
    SHAPES,
    apply_edits,
    generate_dataset,
    parse_edits,
)
from boosting_lab.errors import InputError

SAMPLED = [name for name in (*SHAPES, *CURVES) if name != "blank"]


@pytest.mark.parametrize("name", SAMPLED)
def test_points_stay_within_the_axis_limits_at_maximum_noise(name):
    dataset = generate_dataset(name, 2000, noise=1, rotation=45)
    assert len(dataset.train) == 2000
    assert np.abs(dataset.train.X).max() <= AXIS_LIMIT


@pytest.mark.parametrize("name", SAMPLED)
def test_a_larger_sample_extends_a_smaller_one(name):
    small, large = generate_dataset(name, 50, 0.3).train, generate_dataset(name, 80, 0.3).train
    assert np.array_equal(small.X, large.X[:50])
    assert np.array_equal(small.y, large.y[:50])


def test_test_points_other_seeds_and_repeats_share_no_points_with_the_sample():
    sample = generate_dataset("moons", 300, 0.3)
    others = [
        sample.test,
        generate_dataset("moons", 300, 0.3, seed=2).train,
        generate_dataset("moons", 300, 0.3, repeat=1).train,
    ]
    for other in others:
        assert not set(map(tuple, sample.train.X)) & set(map(tuple, other.X))


def test_xor_without_noise_is_the_sign_of_the_product():
    rows = generate_dataset("xor", 400, noise=0).train
    assert np.array_equal(rows.y, rows.X.prod(axis=1) < 0)


def test_a_quarter_turn_swaps_the_axes():
    original, rotated = (generate_dataset("spiral", 100, 0.1, angle).train.X for angle in (0, 90))
    assert np.allclose(rotated, original[:, ::-1] * [-1, 1], atol=2e-5)


def test_noisy_blobs_flip_two_fifths_of_the_noise_in_labels():
    rows = generate_dataset("blobs", 5000, noise=0.25).train
    assert np.mean(rows.y != np.arange(5000) % 2) == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize("name", CURVES)
def test_points_scatter_about_a_curve_by_its_stated_variance(name):
    rows, curve = generate_dataset(name, 5000, noise=0.5).train, CURVES[name]
    residuals = rows.y - curve.true_function(rows.X[:, 0])
    assert np.mean(residuals**2) == pytest.approx(curve.compute_noise_variance(0.5), rel=0.12)


def generate_edited_dataset(text, name="moons", points=4):
    task = "regression" if name in CURVES else "classification"
    return apply_edits(generate_dataset(name, points, 0.2), parse_edits(text, task))


def test_edits_add_move_and_erase_training_points_and_leave_the_test_points():
    original, changed = (
        generate_edited_dataset(""),
        generate_edited_dataset("5000_1_2_1~2~0_-0.5_0.25_0"),
    )
    assert changed.train.ids.tolist() == [0, 1, 3, 5000]
    assert changed.train.X[[0, 3]].tolist() == [[-0.5, 0.25], [1, 2]]
    assert changed.train.y.tolist() == [0, 1, 1, 1]
    assert np.array_equal(changed.test.X, original.test.X)


def test_an_edit_of_an_id_beyond_the_sample_is_ignored():
    assert generate_edited_dataset("9_1_1_0").train.ids.tolist() == [0, 1, 2, 3]


def test_a_regression_edit_sets_x_and_y():
    rows = generate_edited_dataset("5000_1.5_-4.25", "wave").train
    assert (rows.X[-1, 0], rows.y[-1]) == (1.5, -4.25)


def test_a_point_of_class_c_gives_the_blank_sheet_three_classes():
    assert generate_edited_dataset("5000_0_0_1", "blank").classes == ("A", "B")
    assert generate_edited_dataset("5000_0_0_2", "blank").classes == ("A", "B", "C")


@pytest.mark.parametrize("text", ["x", "1_2", "1_0_0", "1_0_0_3", "1_9_0_1", "1_nan_0_1", "1~~2"])
def test_a_malformed_edit_is_refused(text):
    with pytest.raises(InputError):
        parse_edits(text, "classification")
