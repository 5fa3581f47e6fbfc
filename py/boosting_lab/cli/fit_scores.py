"""The part of the `fit` report that lists every test metric with its interval."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from boosting_lab.ensembles import METRICS
from boosting_lab.runs.evaluation import compute_metric_scores
from boosting_lab.runs.run import Run
from boosting_lab.utils.formatting import truncate_text
from boosting_lab.utils.scheduling import run_to_completion


def build_score_report(run: Run) -> dict[str, Any]:
    """The report's keys `test_scores` and `positive_class`."""
    dataset, test_scores = run.dataset, None
    if len(dataset.test):
        predictions = run.get_model_at(run.best_round).predict(dataset.test.X)
        scores = run_to_completion(compute_metric_scores(dataset, predictions))
        test_scores = {
            key: {
                field: value if value is not None and math.isfinite(value) else None
                for field, value in asdict(score).items()
            }
            for key, score in scores.items()
        }
    is_binary = len(dataset.classes) == 2
    return {
        "test_scores": test_scores,
        "positive_class": dataset.classes[run.scores.positive_class] if is_binary else None,
    }


def format_score_lines(
    report: dict[str, Any], format_number: Callable[[float], str]
) -> Iterator[str]:
    if not report["test_scores"]:
        return
    rows = [("Test scores", "score", "95% interval", "baseline")]
    for key, score in report["test_scores"].items():
        format_value = "{:.2%}".format if METRICS[key].is_percentage else format_number
        value, low, high, baseline = ("-" if v is None else format_value(v) for v in score.values())
        interval = "-" if score["low"] is None else f"{low} to {high}"
        rows.append((f"  {METRICS[key].label}", value, interval, baseline))
    label_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    yield ""
    for label, *cells in rows:
        yield "  ".join([label.ljust(label_width), *map(str.rjust, cells, widths)])
    if report["positive_class"] is not None:
        yield f"  Precision, recall and F1 are of {truncate_text(report['positive_class'], 40)}."
    elif report["classes"]:
        yield "  AUC, precision, recall and F1 are means over the classes."
