"""A data set's names for a tree, as the exporters of text and SVG take them."""

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.estimators.tree_export.labels import TreeLabels
from boosting_lab.inspection.rounds.dates import format_date
from boosting_lab.trees import Tree


def create_dataset_labels(tree: Tree, dataset: Dataset, fits_residuals: bool) -> TreeLabels:
    def format_value(value: float, feature: int | None) -> str:
        if feature is None:
            is_date = dataset.is_target_date and not fits_residuals
        else:
            is_date = dataset.features[feature].is_date
        if is_date:
            return format_date(value, with_seconds=True)
        # A rounded threshold would send some rows the wrong way.
        return f"{value:.6g}" if feature is None else f"{value:.14g}"

    return TreeLabels(
        tree,
        feature_names=[feature.name for feature in dataset.features],
        class_names=[] if fits_residuals else dataset.classes,
        categories=[feature.categories for feature in dataset.features],
        has_missing_values=np.asarray(np.isnan(dataset.train.X).any(axis=0)),
        format_value=format_value,
    )
