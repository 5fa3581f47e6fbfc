"""The data and models that the engine is timed on. This module also runs in the browser."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

import boosting_lab
from benchmarks.harness import measure_runtime
from boosting_lab.utils.arrays import Array

MODELS = ("DecisionTree", "Bagging", "RandomForest", "AdaBoost", "GradientBoosting")
# Trees in (bagging, a forest, boosting): fewer where scikit-learn would take many seconds.
TREE_COUNTS = {
    "300 x 2": (100, 100, 100),
    "2,000 x 2": (100, 100, 100),
    "10,000 x 10": (10, 30, 50),
    "1,000 x 200": (10, 50, 30),
    "Adult": (8, 20, 50),
    "Adult as numbers": (16, 40, 50),
    "100,000 x 20": (1, 3, 6),
}


@dataclass(frozen=True)
class BenchmarkData:
    X: Array
    y: Array
    X_test: Array
    y_test: Array

    def compute_error(self, model: Any, classify: bool) -> float:
        predictions = model.predict(self.X_test)
        errors = predictions != self.y_test if classify else (predictions - self.y_test) ** 2
        return float(errors.mean())


@dataclass(frozen=True)
class Case:
    data: str
    model: str
    classify: bool
    seed: int

    @property
    def estimator(self) -> str:
        return self.model + ("Classifier" if self.classify else "Regressor")

    @property
    def label(self) -> str:
        return f"{self.data} {self.estimator}"

    @property
    def n_trees(self) -> int:
        column = {"Bagging": 0, "RandomForest": 1}.get(self.model, 2)
        return 1 if self.model == "DecisionTree" else TREE_COUNTS[self.data][column]

    @property
    def parameters(self) -> dict[str, Any]:
        """The defaults, which are the same on both sides, but a forest that is not bagging."""
        trees = {} if self.model == "DecisionTree" else {"n_estimators": self.n_trees}
        features = {"max_features": "sqrt"} if self.model == "RandomForest" else {}
        return {"random_state": self.seed, **trees, **features}

    def create_estimator(self, **overrides: Any) -> Any:
        return getattr(boosting_lab, self.estimator)(**self.parameters | overrides)

    def load_data(self, one_hot: bool = False) -> BenchmarkData:
        if self.data.startswith("Adult"):
            encoding = "numbers" if self.data != "Adult" else "one hot" if one_hot else "text"
            return load_adult(self.classify, self.seed, encoding)
        n_rows, n_features = (int(size) for size in self.data.replace(",", "").split(" x "))
        return generate_data(n_rows, n_features, self.classify, self.seed)


def list_cases(seed: int) -> list[Case]:
    return [
        Case(data, model, classify, seed)
        for data in TREE_COUNTS
        for classify in (True, False)
        for model in MODELS
    ]


def time_fit(case: Case, repeats: int, **overrides: Any) -> tuple[float, float]:
    """Seconds for each tree that was fitted (AdaBoost may stop early), and the test error."""
    data = case.load_data()
    seconds, model = measure_runtime(
        lambda: case.create_estimator(**overrides).fit(data.X, data.y), repeats
    )
    return seconds / model.n_estimators_, data.compute_error(model, case.classify)


@lru_cache(maxsize=2)
def generate_data(n_rows: int, n_features: int, classify: bool, seed: int) -> BenchmarkData:
    """A curved, noisy signal in up to ten of some Gaussian features, with 10,000 test rows."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows + 10_000, n_features))
    y = X[:, 0] ** 2 + X[:, 1] + np.sin(2 * X[:, 2:10]).sum(axis=1) / 2
    y += random.normal(size=len(y)) / 2
    y = y > np.median(y) if classify else y
    return BenchmarkData(X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:])


@lru_cache(maxsize=3)
def load_adult(classify: bool, seed: int, encoding: str) -> BenchmarkData:
    """Income, or age for regression. Categories are text, one column each, or their indices."""
    from boosting_lab.data import bundled, prepare

    target, task = ("income", "classification") if classify else ("age", "regression")
    dataset = prepare(bundled.load("adult"), target, task, seed=seed)  # type: ignore[arg-type]

    def encode_features(X: Array) -> Array:
        columns = []
        for feature, column in zip(dataset.features, np.nan_to_num(X, nan=-1).T, strict=True):
            if feature.categories is None or encoding == "numbers":
                columns.append(column)
            elif encoding == "text":
                columns.append(np.array([*feature.categories, None])[column.astype(int)])
            else:
                columns += [column == index for index in range(len(feature.categories))]
        return np.column_stack(columns)

    return BenchmarkData(
        encode_features(dataset.train.X),
        dataset.train.y,
        encode_features(dataset.test.X),
        dataset.test.y,
    )
