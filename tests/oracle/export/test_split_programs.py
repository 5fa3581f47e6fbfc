"""Generated programs for each split and target transform."""

import pytest

from tests.engine.export.test_programs import assert_reproduces_lab, hide_matplotlib  # noqa: F401
from tests.oracle.export.test_generated_code import compute_both_errors


@pytest.mark.parametrize(
    "choices",
    [
        {"holdout": "last", "splitby": 1, "transform": "log", "stop": 1},
        {"holdout": "order", "transform": "cut", "cutoff": "100", "task": "classification"},
        {"holdout": "marked", "splitby": 2, "testvalue": 1},
        {"holdout": "none"},
        {"holdout": "group", "splitby": 1, "stop": 1},
    ],
)
def test_both_programs_give_the_figures_of_the_lab(capsys, choices):
    request = {"data": "diabetes", "trees": 4, "depth": 2, **choices}
    assert_reproduces_lab(capsys, request, 4)
    actual, expected = compute_both_errors(capsys, request, 4)
    assert actual == pytest.approx(expected, rel=0.01)


def test_a_forest_draws_whole_groups(capsys):
    request = {"data": "diabetes", "method": "forest", "trees": 4, "holdout": "group", "splitby": 1}
    assert_reproduces_lab(capsys, request, 4)
