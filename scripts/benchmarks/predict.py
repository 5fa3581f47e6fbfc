"""predict and staged_predict beside scikit-learn, on 100,000 rows and on one."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.cases import list_cases
from benchmarks.fit import create_sklearn_estimator
from benchmarks.harness import Options, format_ms, format_ratio, measure_runtime, print_table
from boosting_lab.utils.arrays import Array

HEADER = ["Fitted on", "Estimator", "Call", "scikit-learn, ms", "Lab, ms", "Lab / peer"]
CALLS: dict[str, Callable[[Any, Array], object]] = {
    "predict, 100,000 rows": lambda model, X: model.predict(X),
    "predict, one row": lambda model, X: model.predict(X[:1]),
    "staged_predict, 20,000 rows": lambda model, X: deque(model.staged_predict(X[:20_000]), 0),
}


def time_call(name: str, model: Any, X: Array, repeats: int) -> float:
    return measure_runtime(lambda: CALLS[name](model, X), repeats)[0]


def run_benchmark(options: Options) -> None:
    def generate_rows() -> Iterator[list[object]]:
        for case in list_cases(options.seed):
            if case.data not in ("2,000 x 2", "10,000 x 10") or not options.matches_label(
                case.label
            ):
                continue
            data = case.load_data()
            X = np.random.default_rng(options.seed).normal(size=(100_000, data.X.shape[1]))
            models = [
                model.fit(data.X, data.y)
                for model in (create_sklearn_estimator(case), case.create_estimator())
            ]
            for name in CALLS:
                if hasattr(models[0], name.split(",")[0]):
                    peer, lab = (time_call(name, model, X, options.repeats) for model in models)
                    yield [
                        case.data,
                        case.estimator,
                        name,
                        format_ms(peer),
                        format_ms(lab),
                        format_ratio(lab / peer),
                    ]

    print_table("Predicting", HEADER, generate_rows())
