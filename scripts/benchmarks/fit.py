"""Exact fits beside native scikit-learn: the lab in CPython, and inside Chromium."""

import json
import statistics
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any

from sklearn import ensemble, tree  # type: ignore[import-untyped]

from benchmarks.browser_python import start_browser_python
from benchmarks.cases import Case, list_cases, time_fit
from benchmarks.chart import write_chart
from benchmarks.harness import (
    Options,
    format_ms,
    format_ratio,
    format_summary,
    measure_runtime,
    print_table,
)

HEADER = [
    *("Data", "Estimator", "Trees", "scikit-learn, ms", "CPython, ms", "Speed-up"),
    *("Chromium, ms", "Speed-up", "Test error, peer", "Lab"),
]
NOTE = """Both sides grow the number of trees shown, which is smaller for the larger cases. Where
AdaBoost stops early, its time is scaled to that number. On Adult we split on the categories and
scikit-learn gets them one-hot encoded; on "Adult as numbers" both get category indices. The error
is a rate or an MSE.
"""


def create_sklearn_estimator(case: Case) -> Any:
    module = tree if case.model == "DecisionTree" else ensemble
    return getattr(module, case.estimator)(**case.parameters)


def time_peer_fit(case: Case, repeats: int) -> tuple[float, float]:
    data = case.load_data(one_hot=True)
    seconds, model = measure_runtime(
        lambda: create_sklearn_estimator(case).fit(data.X, data.y), repeats
    )
    return seconds / len(getattr(model, "estimators_", [model])), data.compute_error(
        model, case.classify
    )


def time_in_browser(run: Callable[[str], str], case: Case, repeats: int, **overrides: Any) -> float:
    call = f"time_fit({case!r}, {repeats}, **{overrides!r})"
    return float(json.loads(run(f"from benchmarks.cases import *\nstr({call}[0])")))


def run_benchmark(options: Options) -> None:
    ratios: dict[str, list[float]] = {}
    speedups: dict[str, dict[Case, float]] = {}  # by runtime
    errors: dict[str, float] = {}  # lab / peer

    def generate_rows(browser: Callable[[str], str] | None) -> Iterator[list[object]]:
        for case in list_cases(options.seed):
            if not options.matches_label(case.label):
                continue
            peer, peer_error = time_peer_fit(case, options.repeats)
            native, error = time_fit(case, options.repeats)
            errors[case.label] = error / peer_error
            seconds = {"CPython": native}
            if browser:
                seconds["Chromium"] = time_in_browser(browser, case, options.repeats)
            row: list[object] = [
                case.data,
                case.estimator,
                case.n_trees,
                format_ms(peer * case.n_trees),
            ]
            for runtime, lab_seconds in seconds.items():
                kind = "One tree" if case.model == "DecisionTree" else "Ensembles"
                ratios.setdefault(f"{kind} in {runtime}", []).append(peer / lab_seconds)
                speedups.setdefault(runtime, {})[case] = peer / lab_seconds
                row += [format_ms(lab_seconds * case.n_trees), format_ratio(peer / lab_seconds)]
            yield [*row, *["", ""] * (not browser), f"{peer_error:.4g}", f"{error:.4g}"]

    with start_browser_python() if options.browser else nullcontext() as browser:
        print_table("Fitting", HEADER, generate_rows(browser))
    print(
        NOTE, *(format_summary(label, values) for label, values in sorted(ratios.items())), sep="\n"
    )
    if options.chart_path:
        write_chart(speedups, options.chart_path)
    if errors:
        worst = max(errors, key=lambda label: errors[label])
        mean = statistics.geometric_mean(errors.values())
        print(f"Test error, lab / peer: geometric mean {mean:.3f},", end=" ")
        print(f"highest {errors[worst]:.3f} ({worst}).\n")
        if errors[worst] > 1.2:  # more than different random draws would explain
            sys.exit("A fit is less accurate than scikit-learn's, so its speed means little.")
