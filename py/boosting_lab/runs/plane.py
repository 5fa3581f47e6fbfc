"""What the map shows: one or two features vary, and the score is averaged over the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.data.dataset import Dataset, Feature, Rows
from boosting_lab.data.generated import AXIS_LIMIT, is_generated
from boosting_lab.settings import Settings
from boosting_lab.utils.arrays import Floats, Ints, make_slices

MAX_BACKGROUND_ROWS = 1000
# A weak learner that is not a tree is evaluated for every pair of a cell and a background row.
MAX_BRUTE_FORCE_BACKGROUND_ROWS = 50
MAX_BATCH_VALUES = 500_000  # rows x features built at a time


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    categories: tuple[str, ...] | None = None  # in axis order: label i is centred on i
    is_date: bool = False  # values are fractional years
    codes: tuple[int, ...] | None = None  # for a feature: the code of each of `categories`

    def to_values(self, coordinates: Floats) -> Floats:
        """The feature values at these axis coordinates, which are whole on a categorical axis."""
        if not self.codes:
            return coordinates
        return np.array(self.codes, np.float64)[np.rint(coordinates).astype(np.intp)]

    def to_coordinates(self, values: Floats) -> Floats:
        """The axis coordinates of these feature values. NaN stays NaN."""
        if not self.codes:
            return values
        positions = np.append(np.argsort(self.codes), np.nan)
        return positions[np.where(np.isnan(values), -1, values).astype(np.intp)]

    def compute_cell_centres(self, cell_count: int) -> Floats:
        """The centres of `cell_count` equal-width cells, or one centre per category."""
        cell_count = len(self.categories) if self.categories else cell_count
        return self.low + (np.arange(cell_count) + 0.5) * ((self.high - self.low) / cell_count)


@dataclass(frozen=True)
class Plane:
    features: tuple[int, ...]  # the x feature, then the y feature if there is one
    x: Axis
    y: Axis  # with one feature: the target in regression, or a jitter axis in classification
    target: Axis
    reference_row: Floats  # the median or mode of each feature: the row of a spot on the map
    background_rows: Floats  # the rows to average over, shape (n_rows, n_features)

    @property
    def has_hidden_features(self) -> bool:
        return len(self.reference_row) > len(self.features)

    @property
    def feature_axes(self) -> list[tuple[int, Axis]]:
        return list(zip(self.features, (self.x, self.y), strict=False))

    @property
    def codes_by_feature(self) -> dict[int, tuple[int, ...] | None]:
        return {feature: axis.codes for feature, axis in self.feature_axes}

    def slice_through(self, row: Floats) -> "Plane":
        """The same axes, with the hidden features held at the values of `row`."""
        return replace(self, reference_row=row, background_rows=row[None])

    def build_grid_rows(self, x_values: Floats, y_values: Floats) -> Floats:
        """`reference_row` at each point of a grid, from the bottom left, with x varying fastest."""
        X = np.tile(self.reference_row, (len(y_values), len(x_values), 1))
        coordinates = x_values, y_values[:, None]
        for (feature, axis), values in zip(self.feature_axes, coordinates, strict=False):
            X[:, :, feature] = axis.to_values(values)
        return X.reshape(-1, len(self.reference_row))

    def average_on_grid(
        self, compute_score: Callable[[Floats], Floats], x_values: Floats, y_values: Floats
    ) -> Floats:
        """The mean of any score over `background_rows` at each point of a grid, by brute force.

        Returns:
            Shape (n_points, n_channels), in the order of `build_grid_rows`.
        """
        grid_rows, features = self.build_grid_rows(x_values, y_values), list(self.features)
        background = self.background_rows
        means = []
        for cells in make_slices(len(grid_rows), max(1, MAX_BATCH_VALUES // background.size)):
            X = background[:, None].repeat(len(grid_rows[cells]), axis=1)
            X[:, :, features] = grid_rows[cells, features]
            scores = compute_score(X.reshape(-1, X.shape[2]))
            means.append(scores.reshape(*X.shape[:2], -1).mean(axis=0))
        return np.concatenate(means)

    def project_values(self, X: Floats) -> list[Floats]:
        """The coordinates of the rows of X along each feature's axis."""
        return [axis.to_coordinates(X[:, feature]) for feature, axis in self.feature_axes]

    def project_rows(self, rows: Rows, indices: Ints) -> tuple[Floats, Floats]:
        """The map coordinates of the rows at `indices`, with jitter on a categorical axis."""
        ids, coordinates = rows.ids[indices], self.project_values(rows.X[indices])
        jitter = [0.8 * (ids * step % 1 - 0.5) for step in (0.7548776662, 0.5698402910)]
        x = coordinates[0] + jitter[0] * bool(self.x.categories)
        if len(self.features) == 2:
            return x, coordinates[1] + jitter[1] * bool(self.y.categories)
        return x, jitter[1] if self.target.categories else rows.y[indices]


def build_plane(settings: Settings, dataset: Dataset) -> Plane:
    if is_generated(settings["data"]):
        return _build_generated_plane(dataset)
    # Imported lazily: it arrives with the table reader, after start-up.
    from boosting_lab.inspection import map_features

    X, y = dataset.train.X, dataset.train.y
    features = map_features.select_axis_features(dataset, settings["x"], settings["y"])
    axes = [_build_axis(dataset.features[f], X[:, f]) for f in features]
    for index, feature in enumerate(features):
        if labels := axes[index].categories:
            codes = tuple(map_features.order_axis_categories(dataset, feature).tolist())
            ordered_labels = tuple(labels[code] for code in codes)
            axes[index] = replace(axes[index], categories=ordered_labels, codes=codes)
    target_feature = Feature(
        dataset.target, dataset.classes or None, is_date=dataset.is_target_date
    )
    target = _build_axis(target_feature, y)
    axes.append(Axis("", -0.5, 0.5, ("",)) if dataset.classes else target)
    reference_row = map_features.compute_typical_row(dataset)
    is_tree = settings["learner"] == "tree"
    max_count = MAX_BACKGROUND_ROWS if is_tree else MAX_BRUTE_FORCE_BACKGROUND_ROWS
    row_count = max_count if X.shape[1] > len(features) else 1
    background_rows = X[map_features.select_stratified_rows(y, row_count)]
    return Plane(features, axes[0], axes[1], target, reference_row, background_rows)


def _build_generated_plane(dataset: Dataset) -> Plane:
    axes = [Axis(feature.name, -AXIS_LIMIT, AXIS_LIMIT) for feature in dataset.features]
    if dataset.classes:
        target = _build_axis(Feature(dataset.target, dataset.classes), dataset.train.y)
        return Plane((0, 1), axes[0], axes[1], target, np.zeros(2), np.zeros((1, 2)))
    # Round up to a multiple of 0.5, so that the axis stays fixed while points are dragged.
    max_target = np.abs(np.concatenate([dataset.train.y, dataset.test.y])).max()
    limit = max(2.0, float(np.ceil(2 * max_target)) / 2)
    target = Axis(dataset.target, -limit, limit)
    return Plane((0,), axes[0], target, target, np.zeros(1), np.zeros((1, 1)))


def _build_axis(feature: Feature, values: Floats) -> Axis:
    if feature.categories:
        return Axis(feature.name, -0.5, len(feature.categories) - 0.5, feature.categories)
    valid_values = values[~np.isnan(values)]
    low, high = (
        (float(valid_values.min()), float(valid_values.max())) if len(valid_values) else (0.0, 0.0)
    )
    margin = 0.03 * (high - low) or max(0.5, 0.01 * abs(low))
    return Axis(feature.name, low - margin, high + margin, is_date=feature.is_date)
