"""The hand-built tree of the setting `splits`, and its comparison with greedy CART."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.ensembles import compute_error
from boosting_lab.ensembles.class_weights import compute_class_factors
from boosting_lab.errors import InputError
from boosting_lab.runs.run import NO_POINTS_MESSAGE
from boosting_lab.settings import Settings
from boosting_lab.settings.manual import parse_splits
from boosting_lab.trees import (
    Criterion,
    Entropy,
    FeatureMatrix,
    FitTarget,
    Gini,
    GrowthParameters,
    ManualSplit,
    SquaredError,
    Tree,
    TreeGrower,
    build_tree,
    list_node_paths,
)
from boosting_lab.utils.arrays import Bools, Ints
from boosting_lab.utils.formatting import format_count


@dataclass(frozen=True)
class TreeScore:
    """The errors are error rates, or MSEs for regression. NaN if there are no test rows."""

    leaf_count: int
    train_error: float
    test_error: float


class ManualTree:
    """The tree of parsed `settings` on `dataset`. Raises InputError if its splits do not apply.

    Attributes:
        leaves: The leaf of each training row.
        paths: The path of each node of `tree`.
    """

    def __init__(self, settings: Settings, dataset: Dataset) -> None:
        train = dataset.train
        if not len(train):
            raise InputError(NO_POINTS_MESSAGE)
        self.dataset = dataset
        self.splits = parse_splits(settings["splits"])
        for split in self.splits:
            _check_applicability(split, dataset)
        criterion: Criterion = SquaredError()
        if n_classes := len(dataset.classes):
            criterion = (Entropy if settings["criterion"] == "entropy" else Gini)(n_classes)
        weights = np.ones(len(train))
        if n_classes and settings["classweight"] == "balanced":
            weights = compute_class_factors("balanced", train.y, n_classes, weights)
        self.target = FitTarget(train.y, weights, criterion)
        self.is_categorical = np.array([f.categories is not None for f in dataset.features])
        self.tree, self.leaves = build_tree(train.X, self.target, self.splits, self.is_categorical)
        self.paths = list_node_paths(self.splits)

    def get_rows(self, path: str) -> Ints:
        """The indices of the training rows that reach the node at `path`."""
        if path not in self.paths:
            raise InputError(f"The hand-built tree has no node at path {path[:40]!r}.")
        rows, node = np.arange(len(self.dataset.train)), 0
        for side in path:
            rows = rows[self.route_rows(node, rows) == (side == "L")]
            node = int(self.tree.left[node]) + (side == "R")
        return rows

    def route_rows(self, node: int, rows: Ints) -> Bools:
        """Whether each of the training `rows` goes left at `node`. All True at a leaf."""
        values = self.dataset.train.X[rows, self.tree.feature[node]]
        return self.tree.goes_left(np.full(len(rows), node, np.intp), values)

    def grow_cart(self, rows: Ints, parameters: GrowthParameters) -> Tree:
        """CART on the training `rows`. Like the user, it may choose any threshold: no binning."""
        target = self.target
        matrix = FeatureMatrix(
            self.dataset.train.X[rows], self.is_categorical, None, np.ones(len(rows), dtype=bool)
        )
        subset = FitTarget(target.targets[rows], target.weights[rows], target.criterion)
        return TreeGrower(matrix).grow_trees(subset, parameters)[0]

    def grow_greedy_tree(self, leaf_count: int) -> Tree:
        """Best-first CART with at most `leaf_count` leaves, and no other limit."""
        if leaf_count == 1:
            return self.tree.prune_to_depth(0)
        return self.grow_cart(self.get_rows(""), GrowthParameters(max_leaf_nodes=leaf_count))


def score_tree(tree: Tree, dataset: Dataset, train_leaves: Ints | None = None) -> TreeScore:
    """`train_leaves`, the leaf of each training row, saves routing those rows again."""

    def compute_sample_error(rows: Rows, leaves: Ints | None = None) -> float:
        if not len(rows):
            return np.nan
        predictions = tree.predict(rows.X) if leaves is None else tree.value.take(leaves, axis=0)
        return float(compute_error(predictions, rows.y, len(dataset.classes)))

    train_error = compute_sample_error(dataset.train, train_leaves)
    return TreeScore(tree.n_leaves, train_error, compute_sample_error(dataset.test))


def _check_applicability(split: ManualSplit, dataset: Dataset) -> None:
    subject = (
        f"The hand-built tree does not fit this data set: it splits feature {split.feature + 1}"
    )
    if split.feature >= len(dataset.features):
        count = format_count(len(dataset.features), "feature")
        raise InputError(f"{subject}, and the data set has {count}.")
    feature = dataset.features[split.feature]
    subject += f" (“{feature.name}”)"
    if feature.categories is None:
        if split.categories is not None:
            raise InputError(f"{subject} by category, and that feature is numeric.")
    elif split.categories is None:
        raise InputError(f"{subject} at a threshold, and that feature is categorical.")
    elif (index := max(split.categories, default=-1)) >= len(feature.categories):
        raise InputError(
            f"{subject} on category index {index}, "
            f"and the last index is {len(feature.categories) - 1}."
        )
