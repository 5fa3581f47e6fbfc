"""`n_jobs=2` beside one process. Run it on an idle machine with at least two cores."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import boosting_lab as lab
from benchmarks.harness import Options, format_ms, format_ratio, print_table
from boosting_lab.inspection import compute_shap_values
from boosting_lab.model_selection import compute_leaderboard, search_grid

HEADER = ["Work", "1 job, ms", "2 jobs, ms", "Speed-up", "CPU of the caller, ms", "Identical"]
GRID = {"learning_rate": [0.05, 0.2], "max_depth": [3, 4], "n_estimators": [50, 100]}


def create_cases(seed: int) -> dict[str, Callable[[int], Any]]:
    """Functions of `n_jobs`. Each returns an estimator or its numbers."""
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(20_000, 10))
    y = X[:, 0] * X[:, 1] + X[:, 2] + generator.normal(size=len(X))
    forest = lab.RandomForestRegressor(30, max_depth=10, random_state=seed).fit(X[:3000], y[:3000])

    def create_fit(estimator_class: Any, tree_count: int, target: Any) -> Callable[[int], Any]:
        return lambda n: estimator_class(tree_count, random_state=seed, n_jobs=n).fit(X, target)

    return {
        "Forest, 200 trees, starting the workers": create_fit(
            lab.RandomForestClassifier, 200, y > 0
        ),
        "Extra Trees, 100 trees": create_fit(lab.ExtraTreesClassifier, 100, y > 0),
        "Bagging, 40 trees": create_fit(lab.BaggingRegressor, 40, y),
        "`search_grid`, 5,000 rows": lambda n: search_grid(
            lab.GradientBoostingRegressor(random_state=seed), GRID, X[:5000], y[:5000], n_jobs=n
        ).cv_results_["mean_test_score"],
        "Leaderboard, 500 rows": lambda n: [
            row.test_scores for row in compute_leaderboard(X[:500], y[:500], "regression", n_jobs=n)
        ],
        "SHAP, 2,000 rows": lambda n: compute_shap_values(forest, X[:2000], n_jobs=n)[0],
    }


def measure_case(function: Callable[[int], Any], n_jobs: int) -> tuple[float, float, Any]:
    """The elapsed seconds, this process's CPU seconds, and the numbers to compare."""
    start, cpu_start = time.perf_counter(), time.process_time()
    result = function(n_jobs)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    return seconds, cpu_seconds, getattr(result, "feature_importances_", result)


def run_benchmark(options: Options) -> None:
    def generate_rows() -> Iterator[list[object]]:
        for name, function in create_cases(options.seed).items():
            if options.matches_label(name):
                serial_seconds, _, expected = measure_case(function, 1)
                seconds, cpu_seconds, result = measure_case(function, 2)
                times = map(format_ms, (serial_seconds, seconds))
                ratio = format_ratio(serial_seconds / seconds)
                verdict = "yes" if np.array_equal(result, expected) else "no"
                yield [name, *times, ratio, format_ms(cpu_seconds), verdict]

    print_table("Two jobs, on 20,000 x 10 unless stated", HEADER, generate_rows())
