"""Reading a 10 MB CSV beside pandas; importances and partial dependence beside scikit-learn."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
from sklearn import inspection  # type: ignore[import-untyped]

from benchmarks.cases import BenchmarkData, Case
from benchmarks.fit import create_sklearn_estimator
from benchmarks.harness import Options, format_ms, format_ratio, measure_runtime, print_table
from boosting_lab.data import bundled, read_table
from boosting_lab.inspection import compute_partial_dependence
from boosting_lab.inspection.dependence import build_dependence_grid
from boosting_lab.inspection.permutation import compute_permutation_importances

SIZE = 10_000_000
EXPLAINED_ROWS = 2_000


def run_benchmark(options: Options) -> None:
    header = ["File", "pandas, ms", "Lab, ms", "Lab / peer", "Numbers agree"]
    print_table("Reading a 10 MB CSV", header, measure_reading(options))
    header = ["Fitted on", "Estimator", "Call", "scikit-learn, ms", "Lab, ms", "Lab / peer"]
    print_table(f"Explaining {EXPLAINED_ROWS:,} rows", header, measure_explanations(options))


def generate_files(seed: int) -> Iterator[tuple[str, Any, dict[str, str]]]:
    """A name, a frame to be written, and the dialect to write it in. pandas is told the dialect."""
    random = np.random.default_rng(seed)
    exact = pd.DataFrame(random.normal(size=(75_000, 20))).add_prefix("x")
    short = exact.round(4)
    with_missing = short.mask(random.random(short.shape) < 0.02)
    census = pd.DataFrame({c.name: c.cells.tolist() for c in bundled.load("adult").columns})
    times_and_ids = {
        "id": [f"u{n}" for n in short.index],
        "time": pd.date_range("2020", periods=len(short), freq="h"),
    }
    yield "numbers with 4 decimals", short, {}
    yield "numbers with 17 digits", exact, {}
    yield (
        "two-digit integers",
        pd.DataFrame(random.integers(10, 99, (170_000, 20))).add_prefix("x"),
        {},
    )
    yield "semicolons, decimal commas, missing values", with_missing, {"sep": ";", "decimal": ","}
    yield "census income", pd.concat([census] * 4), {}
    yield "numbers, identifiers and times", short.iloc[:, :15].assign(**times_and_ids), {}


def measure_reading(options: Options) -> Iterator[list[object]]:
    for name, frame, dialect in generate_files(options.seed):
        if not options.matches_label(f"reading {name}"):
            continue
        data = frame.to_csv(index=False, **dialect).encode()
        data = data[: data.rindex(b"\n", 0, SIZE) + 1]
        peer, expected = measure_runtime(partial(read_with_pandas, data, dialect), options.repeats)
        lab, table = measure_runtime(partial(read_table, data), options.repeats)
        numbers = expected.select_dtypes("number")
        values = np.column_stack([table[column].values for column in numbers])
        agree = np.allclose(values, numbers, rtol=1e-9, equal_nan=True)
        yield [
            name,
            format_ms(peer),
            format_ms(lab),
            format_ratio(lab / peer),
            "yes" if agree else "NO",
        ]


def read_with_pandas(data: bytes, dialect: dict[str, Any]) -> Any:
    return pd.read_csv(io.BytesIO(data), **dialect)


def measure_explanations(options: Options) -> Iterator[list[object]]:
    for size in ("2,000 x 2", "10,000 x 10", "1,000 x 200"):
        for model in ("RandomForest", "GradientBoosting"):
            case = Case(size, model, True, options.seed)
            if not options.matches_label(f"explaining {case.label}"):
                continue
            data = case.load_data()
            fitted = [
                model.fit(data.X, data.y)
                for model in (create_sklearn_estimator(case), case.create_estimator())
            ]
            for name, pair in build_call_pairs(data, *fitted).items():
                peer, lab = (measure_runtime(call, options.repeats)[0] for call in pair)
                yield [
                    size,
                    case.estimator,
                    name,
                    format_ms(peer),
                    format_ms(lab),
                    format_ratio(lab / peer),
                ]


def build_call_pairs(
    data: BenchmarkData, peer: Any, lab: Any
) -> dict[str, list[Callable[[], object]]]:
    X, y = data.X_test[:EXPLAINED_ROWS], data.y_test[:EXPLAINED_ROWS].astype(np.intp)
    grid = build_dependence_grid(X[:, 0], categorical=False)
    peer_dependence = partial(inspection.partial_dependence, peer, X, [0], custom_values={0: grid})

    def compute_lab_dependence() -> object:
        return compute_partial_dependence(lab, X, 0, custom_values={0: grid})

    pairs: dict[str, list[Callable[[], object]]] = {
        "impurity importance": [
            lambda: peer.feature_importances_,
            lambda: lab.feature_importances_,
        ],
        "permutation importance": [
            lambda: inspection.permutation_importance(peer, X, y, n_repeats=5),
            lambda: list(compute_permutation_importances(lab.model_, X, y, repeats=5)),
        ],
        "partial dependence": [partial(peer_dependence, method="brute"), compute_lab_dependence],
    }
    if hasattr(peer, "staged_predict"):
        # Its default for boosting reads no rows: it estimates the log odds from the leaves' sizes.
        shortcut = partial(peer_dependence, method="recursion")
        pairs["partial dependence, against its row-free estimate"] = [
            shortcut,
            compute_lab_dependence,
        ]
    return pairs
