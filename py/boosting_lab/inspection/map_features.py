"""What a table's map takes from the training rows: its features and their categories' order."""

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import Fit, Problem, Recipe, compute_importances
from boosting_lab.inspection.category_order import compute_target_means, order_categories
from boosting_lab.utils.arrays import Floats, Ints

AXIS_SELECTION_ROW_COUNT = 1000


def order_axis_categories(dataset: Dataset, feature_index: int) -> Ints:
    """A feature's category codes in axis order.

    Their effect is the mean target, which is the same for every round and every model.
    """
    feature, train = dataset.features[feature_index], dataset.train
    labels = feature.categories or ()
    means = compute_target_means(
        train.X[:, feature_index], train.y, len(labels), len(dataset.classes)
    )
    return order_categories(labels, means, feature.declared_order)


def select_stratified_rows(y: Floats, max_count: int) -> Ints:
    """The indices of at most `max_count` rows, at evenly spaced quantiles of the target."""
    count = min(len(y), max_count)
    ranks = (np.arange(count) + 0.5) * (len(y) / count)
    return y.argsort(kind="stable")[ranks.astype(np.intp)]


def compute_typical_row(dataset: Dataset) -> Floats:
    """Each feature's median, or its most frequent category."""
    columns = zip(dataset.train.X.T, dataset.features, strict=True)
    return np.array([_compute_typical_value(x, bool(feature.categories)) for x, feature in columns])


def _compute_typical_value(values: Floats, categorical: bool) -> float:
    valid_values = values[~np.isnan(values)]
    if not len(valid_values):
        return np.nan
    return float(
        np.bincount(valid_values.astype(np.intp)).argmax()
        if categorical
        else np.median(valid_values)
    )


def select_axis_features(dataset: Dataset, x_number: int, y_number: int) -> tuple[int, ...]:
    """The features that the 1-based numbers name, or else the top-ranked ones."""
    n_features = len(dataset.features)
    x_index, y_index = (n - 1 if n <= n_features else -1 for n in (x_number, y_number))
    if n_features == 1:
        return (0,)
    y_index = -1 if y_index == x_index else y_index
    if min(x_index, y_index) >= 0:
        return x_index, y_index
    unused_features = (f for f in _rank_features(dataset) if f not in (x_index, y_index))
    x_index = x_index if x_index >= 0 else next(unused_features)
    y_index = y_index if y_index >= 0 else next(unused_features)
    return x_index, y_index


def _rank_features(dataset: Dataset) -> list[int]:
    """Feature indices: the most important continuous one first, then by scaled importance."""
    stride = max(1, len(dataset.train) // AXIS_SELECTION_ROW_COUNT)
    X, y = dataset.train.X[::stride], dataset.train.y[::stride]
    categorical = np.array([bool(feature.categories) for feature in dataset.features])
    recipe = Recipe(method="gradient", n_rounds=4, learning_rate=0.5, max_bins=32)
    if len(dataset.classes) > 2:
        recipe = Recipe(method="tree", max_depth=4, max_bins=32)
    model = Fit(Problem(X, y, len(dataset.classes), None, categorical), recipe).finish_rounds()
    has_dominant_value = [
        np.unique(column, return_counts=True)[1].max() > 0.4 * len(X) for column in X.T
    ]
    importance = compute_importances(model, X.shape[1]) + 1e-9
    is_continuous = ~categorical & ~np.array(has_dominant_value)
    priority = importance * np.where(is_continuous, 1, np.where(categorical, 0.3, 0.1))
    priority[(importance * is_continuous).argmax()] += is_continuous.any()
    return [int(feature) for feature in np.argsort(-priority, kind="stable")]
