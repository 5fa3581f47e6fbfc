"""`search_grid` beside `GridSearchCV` on scikit-learn's estimators: five folds, and the refit."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from sklearn import ensemble, tree  # type: ignore[import-untyped]
from sklearn.model_selection import GridSearchCV  # type: ignore[import-untyped]

import boosting_lab
from benchmarks.cases import Case
from benchmarks.harness import (
    Options,
    format_ms,
    format_ratio,
    format_summary,
    measure_runtime,
    print_table,
)
from boosting_lab.model_selection import search_grid

MAX_ALPHA_COUNT = 100  # a longer path is thinned, which only lowers the speed-up
# Sharing saves the sum of the tree counts over the largest: 1.75 times, and 5.5 times.
TREE_COUNTS = {"3 tree counts": [50, 100, 200], "10 tree counts": list(range(10, 101, 10))}
GRIDS: dict[str, dict[str, list[Any]]] = {
    "GradientBoosting": {"learning_rate": [0.05, 0.2], "max_depth": [2, 3, 4]},
    "DecisionTree": {},  # the alphas of its pruning path
    "RandomForest": {"max_features": [2, 3, 5]},
}
HEADER = ["Data", "Estimator", "Grid", "Peer, ms", "Lab, ms", "Speed-up", "Best, peer", "Lab"]


def measure_case(case: Case, axis: str, repeats: int) -> tuple[float, list[object]]:
    data, grid = case.load_data(), GRIDS[case.model]
    estimator = getattr(boosting_lab, case.estimator)(random_state=case.seed)
    peer = getattr(ensemble if grid else tree, case.estimator)(random_state=case.seed)
    if grid:
        grid = grid | {"n_estimators": TREE_COUNTS[axis]}
    else:
        alphas = np.unique(peer.cost_complexity_pruning_path(data.X, data.y).ccp_alphas.clip(0))
        grid = {"ccp_alpha": alphas[:: -(-len(alphas) // MAX_ALPHA_COUNT)].tolist()}
        axis = f"{len(grid['ccp_alpha'])} alphas"
    # The peer takes minutes on the larger data, so it is timed once.
    peer_seconds, expected = measure_runtime(
        lambda: GridSearchCV(peer, grid).fit(data.X, data.y), 1
    )
    seconds, result = measure_runtime(lambda: search_grid(estimator, grid, data.X, data.y), repeats)
    ratio = peer_seconds / seconds
    speeds = [format_ms(peer_seconds), format_ms(seconds), format_ratio(ratio)]
    scores = [f"{search.best_score_:.3f}" for search in (expected, result)]
    return ratio, [case.data, case.estimator, axis, *speeds, *scores]


def run_benchmark(options: Options) -> None:
    ratios = []

    def generate_rows() -> Iterator[list[object]]:
        for data, model, classify in product(("300 x 10", "5,000 x 10"), GRIDS, (True, False)):
            case = Case(data, model, classify, options.seed)
            for axis in TREE_COUNTS if GRIDS[model] else ["alphas"]:
                if options.matches_label(f"{case.label} {axis}"):
                    ratio, row = measure_case(case, axis, options.repeats)
                    ratios.append(ratio)
                    yield row

    print_table("Grid search", HEADER, generate_rows())
    print(format_summary("Grid search", ratios))
