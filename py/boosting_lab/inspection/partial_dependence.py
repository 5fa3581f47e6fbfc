"""Partial dependence and ICE curves of a fitted estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.inspection.category_order import order_categories
from boosting_lab.inspection.dependence import predict_on_grid
from boosting_lab.inspection.shap.values import encode_rows
from boosting_lab.utils.arrays import Array, Floats

if TYPE_CHECKING:
    from boosting_lab.estimators.base import Estimator

FeatureKey = int | str


@dataclass(frozen=True)
class PartialDependence:
    """The shapes are scikit-learn's: n_outputs is 1, unless there are three or more classes.

    Attributes:
        grid_values: Each feature's values.
        average: Shape (n_outputs, len(grid_values[0]), ...).
        individual: The ICE curves, shape (n_outputs, n_rows, len(grid_values[0]), ...). None
            for kind="average".
    """

    grid_values: list[Array]
    average: Floats
    individual: Floats | None


def compute_partial_dependence(
    estimator: "Estimator",
    X: Any,
    features: FeatureKey | Sequence[FeatureKey],
    *,
    kind: Literal["average", "individual", "both"] = "average",
    grid_resolution: int = 100,
    percentiles: tuple[float, float] = (0.05, 0.95),
    custom_values: Mapping[FeatureKey, Any] | None = None,
) -> PartialDependence:
    """The probability or predicted value when every row of X is given each point of a grid.

    Args:
        features: One or two features, each an index or a column name.
        kind: "individual" and "both" also return each row's curve.
        grid_resolution: The number of equally spaced values between `percentiles`. A feature
            with fewer distinct values takes those. Categories are all taken, in their own order
            if they have one, and else by ascending effect.
        custom_values: A grid to use instead, by the feature's key in `features`.
    """
    rows = encode_rows(estimator, X)
    keys = [features] if isinstance(features, int | np.integer | str) else list(features)
    schema, custom_values = estimator.schema_, custom_values or {}
    indices = [_find_feature(estimator, key) for key in keys]
    if len(indices) not in (1, 2) or len(set(indices)) < len(indices):
        raise InputError(f"features must be one feature or two different ones; got {features!r}.")
    if kind not in ("average", "individual", "both"):
        raise InputError(f"kind must be 'average', 'individual' or 'both'; got {kind!r}.")
    if grid_resolution < 2:
        raise InputError(f"grid_resolution must be at least 2; got {grid_resolution}.")
    if not 0 <= percentiles[0] < percentiles[1] <= 1:
        raise InputError(f"percentiles must increase within [0, 1]; got {percentiles}.")
    if unknown_keys := [key for key in custom_values if key not in keys]:
        raise InputError(f"custom_values has the key {unknown_keys[0]!r}, which features lacks.")

    grids = []
    for key, index in zip(keys, indices, strict=True):
        categories, column = schema.categories[index], rows[:, index]
        if key in custom_values:
            grids.append(_encode_grid(custom_values[key], categories))
        else:
            max_count = len(categories) + 1 if categories else grid_resolution
            grids.append(_build_grid(column[~np.isnan(column)], max_count, percentiles))
        if not len(grids[-1]):
            raise InputError(f"The feature {key!r} has no values to make a grid of.")

    outputs = slice(1 if estimator.model_.n_classes == 2 else 0, None)
    points = (p[:, outputs] for p in predict_on_grid(estimator.model_, rows, indices, grids))
    if kind == "average":  # one mean at a time, so that memory does not grow with the row count
        points = (predictions.mean(axis=0, keepdims=True) for predictions in points)
    values = np.stack(list(points), axis=-1).swapaxes(0, 1)
    values = values.reshape(*values.shape[:2], *map(len, grids))

    grid_values: list[Array] = list(grids)
    for position, (key, index) in enumerate(zip(keys, indices, strict=True)):
        if categories := schema.categories[index]:
            labels = np.array(categories, dtype=object)[grids[position].astype(np.intp)]
            if key not in custom_values and index not in schema.ordinal_columns:
                by_category = np.moveaxis(values, 2 + position, 0)
                effects = by_category.reshape(len(labels), len(values), -1).mean(axis=2)
                order = order_categories(list(map(str, labels)), effects)
                labels, values = labels[order], values.take(order, axis=2 + position)
            grid_values[position] = labels
    return PartialDependence(
        grid_values, values.mean(axis=1), None if kind == "average" else values
    )


def _find_feature(estimator: "Estimator", key: FeatureKey) -> int:
    feature_count, names = len(estimator.schema_.categories), estimator.schema_.names or ()
    if table_schema := getattr(estimator, "table_schema_", None):
        names = tuple(column.name for column in table_schema.features)
    if isinstance(key, int | np.integer) and 0 <= key < feature_count:
        return int(key)
    if isinstance(key, str) and key in names:
        return names.index(key)
    raise InputError(
        f"features must be column names or indices below {feature_count}; got {key!r}."
    )


def _build_grid(values: Floats, resolution: int, percentiles: tuple[float, float]) -> Floats:
    distinct = np.unique(values)
    if len(distinct) < resolution:
        return distinct
    # Cunnane's plotting positions, which scikit-learn uses through scipy's mquantiles.
    positions = (np.arange(len(values)) + 0.6) / (len(values) + 0.2)
    low, high = np.interp(percentiles, positions, np.sort(values))
    return np.unique(np.linspace(low, high, resolution))


def _encode_grid(values: Any, categories: tuple[Any, ...] | None) -> Floats:
    if not categories:
        return np.asarray(values, np.float64).ravel()
    if unknown := [value for value in values if value not in categories]:
        raise InputError(f"custom_values has {unknown[0]!r}, which is not a fitted category.")
    return np.array([categories.index(value) for value in values], np.float64)
