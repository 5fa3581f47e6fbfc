"""Binned gradient boosting beside LightGBM, with 100 trees of depth 3 and 255 bins."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import lightgbm

from benchmarks.cases import Case, time_fit
from benchmarks.harness import Options, format_ms, format_ratio, measure_runtime, print_table

N_TREES = 100
HEADER = ["Data", "Estimator", "LightGBM, ms", "Lab, ms", "Lab / peer", "Error, peer", "Lab"]


def time_peer_fit(case: Case, repeats: int) -> tuple[float, float]:
    data = replace(case, data=case.data.replace("Adult", "Adult as numbers")).load_data()
    first_row = case.load_data().X[0]
    categorical = [index for index, cell in enumerate(first_row) if not isinstance(cell, float)]
    model: Any = lightgbm.LGBMClassifier if case.classify else lightgbm.LGBMRegressor
    model = model(n_estimators=N_TREES, max_depth=3, num_leaves=8, n_jobs=1, verbose=-1)
    seconds, _ = measure_runtime(
        lambda: model.fit(data.X, data.y, categorical_feature=categorical), repeats
    )
    return seconds, data.compute_error(model, case.classify)


def run_benchmark(options: Options) -> None:
    def generate_rows() -> Iterator[list[object]]:
        for data in ("10,000 x 10", "Adult", "100,000 x 20"):
            for classify in (True, False):
                case = Case(data, "GradientBoosting", classify, options.seed)
                if options.matches_label(case.label):
                    peer, peer_error = time_peer_fit(case, options.repeats)
                    seconds_per_tree, error = time_fit(
                        case, options.repeats, n_estimators=N_TREES, max_bins=255
                    )
                    speeds = [
                        format_ms(peer),
                        format_ms(seconds_per_tree * N_TREES),
                        format_ratio(seconds_per_tree * N_TREES / peer),
                    ]
                    yield [data, case.estimator, *speeds, f"{peer_error:.4g}", f"{error:.4g}"]

    print_table("Binned gradient boosting", HEADER, generate_rows())
