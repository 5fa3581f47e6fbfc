import sys

import numpy as np
import pytest

from boosting_lab.rpc.handlers import code, tuning
from boosting_lab.runs.session import Session

SMALL = {"points": 60, "trees": 3, "folds": 2, "tuned": 1, "sweep": "depth", "values": "1,3"}


@pytest.fixture(autouse=True)
def hide_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sys, "path", [*sys.path])


def run_program(settings, library="lab"):
    *_, response = code.generate_program(
        Session(), code.ProgramRequest(settings, 3, library, "script")
    )
    namespace = {"__name__": "program"}
    exec(response.text.replace("\n\n\n# The data", "\n    return locals()\n# The data"), namespace)
    return namespace["main"]()


def get_last_response(handler, settings):
    return [r for r in handler(Session(), tuning.TuningRequest(settings)) if r is not None][-1]


@pytest.mark.parametrize(
    "changes",
    [
        {"stop": 1, "patience": 1, "metric": "loss"},
        {"data": "wave", "tune": "grid", "sweep2": "rate", "values2": "0.1,1", "metric": "r2"},
        {"data": "penguins", "method": "forest", "metric": "auc"},
    ],
)
def test_program_gives_the_panels_scores(changes):
    settings = SMALL | changes
    page, program = get_last_response(tuning.stream_scores, settings), run_program(settings)
    np.testing.assert_allclose(list(program["scores"].values()), page.fold_scores, rtol=1e-9)
    names = list(program["scores"])
    assert program["best"] == names[page.summary.best_index]
    assert program["one_se"] == names[page.summary.one_se_index]


def test_program_gives_the_nested_score():
    settings = SMALL | {"data": "wave", "nested": 1}
    page = get_last_response(tuning.stream_nested_scores, settings)
    assert np.mean(run_program(settings)["nested_scores"]) == pytest.approx(page.summary.means[0])


def test_program_prints_the_learning_curve(capsys):
    settings = SMALL | {"data": "wave", "tune": "learning"}
    page = get_last_response(tuning.stream_scores, settings)
    run_program(settings)
    output = capsys.readouterr().out
    for row_count, mean in zip(page.row_counts, page.summary.means, strict=True):
        assert f"\n{row_count} rows: MSE {mean:.5g} +/-" in output
