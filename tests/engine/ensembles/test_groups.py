"""Copies of a row, and rows in time order, must not leak into the rows that score a model."""

import numpy as np
import pytest

from boosting_lab import BaggingRegressor, RandomForestClassifier
from boosting_lab.ensembles import Fit, Problem, Recipe
from boosting_lab.errors import InputError

GENERATOR = np.random.default_rng(0)
GROUPS = np.tile(np.arange(100), 3)
X = GENERATOR.random((100, 3))[GROUPS]
COIN_FLIPS = (GENERATOR.random(100) < 0.5)[GROUPS]


def test_out_of_bag_score_of_copied_coin_flips_is_near_chance():
    model = RandomForestClassifier(30, oob_score=True, random_state=0)
    assert model.fit(X, COIN_FLIPS).oob_score_ > 0.9
    assert model.fit(X, COIN_FLIPS, groups=GROUPS).oob_score_ == pytest.approx(0.5, abs=0.12)


def test_rows_of_a_drawn_group_keep_their_relative_weights():
    model = BaggingRegressor(3).fit([[0]] * 4, [0, 10, 0, 10], [9, 1, 9, 1], groups=list("aabb"))
    assert model.predict([[0]]) == pytest.approx([1])


def test_missing_group_label_is_rejected():
    with pytest.raises(InputError, match="groups must hold labels of one type"):
        BaggingRegressor().fit([[0], [1]], [0, 1], groups=["a", None])


def test_validation_split_takes_whole_groups():
    problem = Problem(X, COIN_FLIPS, 2, groups=GROUPS)
    mask = Fit(problem, Recipe(validation_fraction=0.2)).validation_mask
    assert set(np.bincount(GROUPS, mask).tolist()) == {0, 3}
    assert mask.mean() == pytest.approx(0.2, abs=0.02)


def test_time_series_validates_on_its_last_rows_but_keeps_every_class():
    y = [0, 1] * 4 + [2, 1]
    problem = Problem(np.arange(10.0)[:, None], y, 3, time_ordered=True)
    mask = Fit(problem, Recipe(validation_fraction=0.3)).validation_mask
    assert np.flatnonzero(mask).tolist() == [7, 9]  # row 8 is the only one of its class
