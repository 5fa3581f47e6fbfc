"""compute_shap_values beside shap.TreeExplainer on the same model in scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import shap  # type: ignore[import-untyped]
from sklearn import ensemble  # type: ignore[import-untyped]

import boosting_lab
from benchmarks.harness import Options, format_ms, format_ratio, measure_runtime, print_table
from boosting_lab.inspection import compute_shap_values
from boosting_lab.utils.arrays import Floats

HEADER = ["Model", "Rows", "shap, ms", "Explainer reused, ms", "Lab, ms", "Speed-up", "If reused"]
# The estimator, its tree count and depth, the feature count, and the row counts to explain.
CASES = [
    ("GradientBoostingRegressor", 100, 1, 10, (1, 100, 10_000)),
    ("GradientBoostingRegressor", 100, 3, 10, (1, 10, 100, 10_000)),
    ("GradientBoostingRegressor", 100, 3, 100, (1, 100, 10_000)),
    ("GradientBoostingRegressor", 100, 6, 10, (1, 10, 100, 2000)),
    ("RandomForestRegressor", 20, None, 10, (1, 100)),
]


def explain_with_shap(model: Any, X: Floats) -> object:
    return shap.TreeExplainer(model).shap_values(X, check_additivity=False)


def run_benchmark(options: Options) -> None:
    def generate_rows() -> Iterator[list[object]]:
        for name, tree_count, depth, feature_count, row_counts in CASES:
            label = f"{name}, {tree_count} trees, depth {depth}, {feature_count} features"
            if not options.matches_label(label):
                continue
            rng = np.random.default_rng(options.seed)
            X = rng.normal(size=(10_000, feature_count))
            y = np.sin(X[:, :10]).sum(axis=1) + X[:, 0] * X[:, 1] + rng.normal(size=len(X))
            parameters = {"n_estimators": tree_count, "max_depth": depth, "random_state": 0}
            peer, lab = (
                getattr(package, name)(**parameters).fit(X[:1000], y[:1000])
                for package in (ensemble, boosting_lab)
            )
            explainer = shap.TreeExplainer(peer)
            for row_count in row_counts:
                calls = (
                    partial(explain_with_shap, peer, X[:row_count]),
                    partial(explainer.shap_values, X[:row_count], check_additivity=False),
                    partial(compute_shap_values, lab, X[:row_count]),
                )
                seconds = [measure_runtime(call, options.repeats)[0] for call in calls]
                ratios = [format_ratio(peer_seconds / seconds[2]) for peer_seconds in seconds[:2]]
                yield [label, f"{row_count:,}", *map(format_ms, seconds), *ratios]

    print_table("SHAP values", HEADER, generate_rows())
