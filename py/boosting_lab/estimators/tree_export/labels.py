"""Describe a fitted tree's splits and leaves in the user's own names."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from boosting_lab.ensembles import list_trees, predict_classes
from boosting_lab.errors import InputError
from boosting_lab.estimators.base import Estimator
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Bools, Ints

# Formats a value of the feature with this index, or of the target if the index is None.
ValueFormatter = Callable[[float, int | None], str]


class TreeLabels:
    """A tree with its names. `categories` and `has_missing_values` have an item per feature."""

    def __init__(
        self,
        tree: Tree,
        feature_names: Sequence[Any],
        class_names: Sequence[Any],
        categories: Sequence[Sequence[Any] | None],
        has_missing_values: Bools | None,
        format_value: ValueFormatter,
    ) -> None:
        self.tree, self.format_value = tree, format_value
        self.class_names = list(map(_format_name, class_names))
        self._feature_names = list(map(_format_name, feature_names))
        self._categories, self._has_missing_values = categories, has_missing_values

    def get_feature_name(self, node: int) -> str:
        return self._feature_names[int(self.tree.feature[node])]

    def get_class_index(self, node: int) -> int:
        return int(predict_classes(self.tree.value[node]))

    def describe_branches(self, node: int) -> tuple[str, str]:
        """The conditions on a split's feature that lead left and right, such as "<= 2.45"."""
        tree = self.tree
        feature, threshold = int(tree.feature[node]), float(tree.threshold[node])
        categories = self._categories[feature]
        if threshold == np.inf:
            return "is not missing", "is missing"
        if np.isnan(threshold):
            sides = tree.get_left_categories(node), tree.get_right_categories(node)
            branches = [_describe_set(indices, categories or ()) for indices in sides]
        else:  # ordered categories split by rank
            limit = (
                _format_name(categories[int(threshold)])
                if categories
                else self.format_value(threshold, feature)
            )
            branches = [f"<= {limit}", f">  {limit}"]
        missing_side = 0 if tree.missing_left[node] else 1
        if not branches[missing_side]:
            branches[missing_side] = "is missing"
        elif self._has_missing_values is not None and self._has_missing_values[feature]:
            branches[missing_side] += " or missing"
        return branches[0], branches[1]


def create_estimator_labels(
    estimator: Any,
    feature_names: Sequence[str] | None,
    class_names: Sequence[str] | None,
    number_format: str,
) -> TreeLabels:
    """The arguments are those of `export_text`, and a format specification such as ".2f"."""
    if not isinstance(estimator, Estimator) or estimator._spec.is_ensemble:
        raise InputError(
            "tree_estimator must be a DecisionTreeClassifier or DecisionTreeRegressor of "
            f"boosting_lab; got {type(estimator).__name__}. An ensemble's are in estimators_."
        )
    estimator._check_fitted()
    (tree,) = list_trees(estimator.model_.members[0])
    classes = getattr(estimator, "classes_", [])
    return TreeLabels(
        tree,
        _choose_names("feature_names", feature_names, _get_feature_names(estimator)),
        _choose_names("class_names", class_names, classes) if len(classes) else [],
        estimator.schema_.categories,
        estimator._features_with_missing_values,
        lambda value, _: format(value, number_format),
    )


def _describe_set(indices: Ints | None, categories: Sequence[Any]) -> str:
    names = [_format_name(categories[index]) for index in ([] if indices is None else indices)]
    return f"in {{{', '.join(names)}}}" if names else ""


def _get_feature_names(estimator: Estimator) -> Sequence[Any]:
    if table_schema := getattr(estimator, "table_schema_", None):
        return [column.name for column in table_schema.features]
    feature_count = len(estimator.schema_.categories)
    return estimator.schema_.names or [f"feature_{index}" for index in range(feature_count)]


def _choose_names(
    parameter: str, names: Sequence[str] | None, defaults: Sequence[Any]
) -> Sequence[Any]:
    if names is not None and len(names) != len(defaults):
        raise InputError(f"{parameter} must hold {len(defaults)} names; got {len(names)}.")
    return defaults if names is None else names


def _format_name(name: object) -> str:
    """A line break would forge a rule, and XML has no control characters."""
    return "".join(character if character.isprintable() else " " for character in str(name))
