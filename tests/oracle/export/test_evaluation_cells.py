"""A generated program prints the selected metric, and the errors at the selected threshold."""

import sys

import pytest

from tests.engine.export.test_programs import generate_program, run_program


@pytest.mark.parametrize("library", ["lab", "sklearn"])
@pytest.mark.parametrize(
    "choices",
    [
        {"metric": "f1", "threshold": 0.15, "fncost": 2.5},
        {"metric": "auc", "data": "three", "threshold": 0.4, "positive": 1},
        {"metric": "precision", "data": "three"},
        {"metric": "balanced_accuracy"},
        *({"metric": metric, "data": "wave"} for metric in ("rmse", "mae", "r2")),
    ],
    ids=str,
)
def test_the_printed_figures_are_those_of_the_lab(capsys, monkeypatch, library, choices):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sys, "path", [*sys.path])
    text = generate_program({"method": "tree", "depth": 2, **choices}, 2, library)
    run_program(text)
    printed = capsys.readouterr().out.splitlines()
    lines = [line for line in printed if "on the test rows" in line or "False positives" in line]
    assert len(lines) == 1 + ("threshold" in choices)
    assert all(f"# - {line}\n" in text for line in lines)  # the comments hold the lab's figures
