"""What ten times the rows, columns or trees cost, from 5,000 x 5 and 10 trees of depth up to 10."""

import tracemalloc
from collections.abc import Iterator

from benchmarks.cases import MODELS, Case, generate_data
from benchmarks.harness import Options, format_ratio, measure_runtime, print_table

SCALED_SIZES = {"rows": (50_000, 5, 10), "columns": (5_000, 50, 10), "trees": (5_000, 5, 100)}
HEADER = [
    "Estimator",
    *(f"10x {dimension}: {cost}" for dimension in SCALED_SIZES for cost in ("time", "memory")),
]


def measure_costs(
    case: Case, n_rows: int, n_features: int, n_trees: int, repeats: int
) -> list[float]:
    """Seconds to fit, and the peak bytes that fitting allocates."""
    data = generate_data(n_rows, n_features, case.classify, case.seed)
    depth = {"max_depth": 10} if case.model in ("Bagging", "RandomForest") else {}
    model = case.create_estimator(n_estimators=n_trees, **depth)
    seconds, _ = measure_runtime(lambda: model.fit(data.X, data.y), repeats)
    tracemalloc.start()
    model.fit(data.X, data.y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [seconds, peak]


def run_benchmark(options: Options) -> None:
    def generate_rows() -> Iterator[list[object]]:
        for model in MODELS[1:]:
            for classify in (True, False):
                case = Case("300 x 2", model, classify, options.seed)
                if options.matches_label(case.estimator):
                    base = measure_costs(case, 5_000, 5, 10, options.repeats)
                    row: list[object] = [case.estimator]
                    for sizes in SCALED_SIZES.values():
                        scaled = measure_costs(case, *sizes, options.repeats)
                        row += [
                            format_ratio(large / small)
                            for large, small in zip(scaled, base, strict=True)
                        ]
                    yield row

    print_table("Scaling", HEADER, generate_rows())
