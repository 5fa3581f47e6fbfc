"""A range of trees, grown apart, equals that range of the whole ensemble."""

from dataclasses import fields, replace

import numpy as np
import pytest

from boosting_lab import RandomForestRegressor
from boosting_lab.ensembles import Fit, Problem, Recipe
from boosting_lab.ensembles.parallel import grow_round_range
from boosting_lab.errors import InputError
from boosting_lab.trees.nodes import Nodes
from boosting_lab.utils import parallel

generator = np.random.default_rng(0)
X, y = generator.random((40, 3)), generator.random(40)
WEIGHTS = generator.integers(0, 3, 40)


@pytest.mark.parametrize("groups", [None, np.arange(40) // 3])
@pytest.mark.parametrize(
    "recipe",
    [
        Recipe("forest", max_features=1),
        Recipe("bagging", max_samples=0.5),
        Recipe("bagging", bootstrap=False, max_samples=5, max_tree_features=2),
        Recipe("extra"),
    ],
)
def test_round_range_matches_whole_fit(recipe, groups):
    problem = Problem(X, y, 0, WEIGHTS, groups=groups)
    recipe = replace(recipe, n_rounds=6, max_depth=3)
    expected = Fit(problem, recipe).finish_rounds().members[3:5]
    members = grow_round_range(problem, recipe, range(3, 5))
    for member, expected_member in zip(members, expected, strict=True):
        assert member.seed == expected_member.seed
        for field in fields(Nodes):
            arrays = (getattr(each.learners[0], field.name) for each in (member, expected_member))
            np.testing.assert_array_equal(*arrays)


def test_split_range_starts_at_multiples_of_step():
    assert parallel.split_range(25, 2, step=4) == [range(12), range(12, 25)]
    assert parallel.split_range(2, 8) == [range(1), range(1, 2)]
    assert parallel.split_range(0, 2) == [range(0)]


def test_small_fit_does_not_import_joblib(monkeypatch):
    monkeypatch.setattr(parallel, "import_module", pytest.fail)
    assert RandomForestRegressor(5, n_jobs=-1).fit(X, y).n_estimators_ == 5


def test_webassembly_uses_one_worker(monkeypatch):
    monkeypatch.setattr(parallel.sys, "platform", "emscripten")
    assert parallel.count_workers(-1, serial_seconds=100) == 1


def test_zero_jobs_is_refused():
    with pytest.raises(InputError, match="n_jobs"):
        RandomForestRegressor(n_jobs=0).fit(X, y)
