"""Convert between an estimator's parameters and a Recipe."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from boosting_lab.ensembles import LOSSES, METHODS, MethodSpec, Recipe, get_loss_class
from boosting_lab.errors import InputError

NON_RECIPE_PARAMETERS = ("estimator", "splitter", "oob_score", "warm_start", "n_jobs", "verbose")


def create_recipe(
    parameters: dict[str, Any],
    tree_parameters: dict[str, Any],
    spec: MethodSpec,
    shape: tuple[int, ...],
    classes: list[Any],
) -> Recipe:
    """The recipe for parameters that have passed `validate_parameters`.

    Args:
        tree_parameters: From `get_tree_parameters`.
        shape: That of X.
        classes: The sorted labels; empty for regression.
    """
    row_count, feature_count = shape
    fields = {
        name: value for name, value in parameters.items() if name not in NON_RECIPE_PARAMETERS
    }
    fields["class_weight"] = _convert_class_weight(parameters.get("class_weight"), classes)
    if "bootstrap_features" in parameters:  # bagging's max_features applies to a whole tree
        subspace_size = count_features(parameters["max_features"], feature_count)
        if subspace_size and subspace_size < feature_count:
            fields["max_tree_features"] = feature_count = subspace_size
    fields |= _convert_tree_parameters(tree_parameters, row_count, feature_count, classes)
    fields["n_rounds"] = fields.pop("n_estimators", 1)
    fields["seed"] = get_seed(fields.pop("random_state"))
    fields["quantile"] = fields.pop("alpha", Recipe.quantile)
    if loss_name := fields.pop("loss", None):
        if spec.reweights_rows:
            fields["r2_loss"] = loss_name
        else:
            fields["loss"] = next(k for k, v in LOSSES.items() if v.sklearn_name == loss_name)
    if patience := fields.pop("n_iter_no_change", None):
        fields["patience"] = patience
    else:
        fields["validation_fraction"] = 0.0
    return Recipe(spec.name, **fields)


def get_equivalent_estimator(
    recipe: Recipe, classify: bool, classes: Sequence[Any] | None = None
) -> tuple[str, dict[str, Any]]:
    """The class name and keyword arguments of the estimator that fits the same model.

    Args:
        classes: The labels in y, as keys of `class_weight`. The default is their indices.

    Raises:
        InputError: If the arguments would have to include an `estimator`.
    """
    spec, method = recipe.spec, METHODS[recipe.method]
    _check_has_literal_arguments(recipe)
    arguments: dict[str, Any] = {"n_estimators": recipe.n_rounds} if spec.is_ensemble else {}
    arguments["max_depth"] = recipe.max_depth

    def add_if_changed(*names: str) -> None:
        for name in names:
            if getattr(recipe, name) != getattr(Recipe, name):
                arguments[name] = getattr(recipe, name)

    add_if_changed("min_samples_leaf", "max_bins", "min_samples_split", "max_leaf_nodes")
    add_if_changed("min_weight_fraction_leaf", "min_impurity_decrease", "ccp_alpha")
    if classify and isinstance(weights := recipe.class_weight, tuple):
        arguments["class_weight"] = dict(zip(classes or range(len(weights)), weights, strict=True))
    elif classify and recipe.class_weight:
        arguments["class_weight"] = recipe.class_weight if spec.averages_trees else "balanced"
    if spec.random_thresholds != method.random_thresholds:
        arguments["splitter"] = "random"
    if spec.bootstraps != method.bootstraps:
        arguments["bootstrap"] = spec.bootstraps
    if spec.averages_trees:
        add_if_changed("max_samples", "bootstrap_features")
        if recipe.max_tree_features:
            arguments["max_features"] = recipe.max_tree_features
    if classify and not spec.fits_residuals:
        add_if_changed("criterion")
    if spec.samples_features:
        arguments["max_features"] = recipe.max_features
    if spec.is_boosting:
        arguments["learning_rate"] = recipe.learning_rate
    if spec.reweights_rows:
        arguments["resample"] = recipe.resample
        add_if_changed("weak_learner", *["target_accuracy"] * classify)
        if not classify:
            arguments["loss"] = recipe.r2_loss
    if spec.fits_residuals:
        add_if_changed("subsample", "newton", "second_order")
        loss_class = get_loss_class(recipe.loss, classify)
        if not classify or loss_class is not get_loss_class(Recipe.loss, classify):
            arguments["loss"] = loss_class.sklearn_name
        if loss_class.uses_quantile:
            arguments["alpha"] = recipe.quantile
        if recipe.second_order:
            arguments.update(reg_lambda=recipe.reg_lambda, gamma=recipe.gamma)
    if spec.is_boosting and recipe.validation_fraction:
        arguments["validation_fraction"] = recipe.validation_fraction
        arguments["n_iter_no_change"] = recipe.patience
    if spec.is_ensemble or spec.samples_features or spec.random_thresholds:
        arguments["random_state"] = recipe.seed
    return spec.estimator_name + ("Classifier" if classify else "Regressor"), arguments


def _check_has_literal_arguments(recipe: Recipe) -> None:
    spec, method = recipe.spec, METHODS[recipe.method]
    takes_estimator = spec.reweights_rows or (spec.averages_trees and not method.samples_features)
    conflicts = {
        "fit_learner": recipe.fit_learner,
        "tree_class_weight": recipe.tree_class_weight,
        "random_thresholds": spec.is_ensemble
        and spec.random_thresholds != method.random_thresholds,
        "samples_features": takes_estimator and spec.samples_features,
        "max_tree_features": method.samples_features
        and (recipe.max_tree_features or recipe.bootstrap_features),
        "max_samples": method.samples_features and recipe.max_samples and not spec.bootstraps,
    }
    for name, has_conflict in conflicts.items():
        if has_conflict:
            raise InputError(
                f"{spec.estimator_name} has no argument for {name}={getattr(recipe, name)!r} "
                "with these settings."
            )


def _convert_tree_parameters(
    parameters: dict[str, Any], row_count: int, feature_count: int, classes: list[Any]
) -> dict[str, Any]:
    fields = dict(parameters)
    is_entropy = fields.get("criterion") in ("entropy", "log_loss")
    fields["criterion"] = "entropy" if is_entropy else "gini"
    fields["max_features"] = count_features(fields.get("max_features"), feature_count)
    fields["samples_features"] = fields["max_features"] is not None
    fields["random_thresholds"] = fields.pop("splitter", "best") == "random"
    fields["tree_class_weight"] = _convert_class_weight(fields.pop("class_weight", None), classes)
    if fields["min_samples_leaf"] < 1:
        fields["min_samples_leaf"] = math.ceil(fields["min_samples_leaf"] * row_count)
    if not isinstance(fields["min_samples_split"], Integral):
        fields["min_samples_split"] = max(2, math.ceil(fields["min_samples_split"] * row_count))
    return fields


def _convert_class_weight(class_weight: Any, classes: list[Any]) -> Any:
    if not isinstance(class_weight, dict):
        return class_weight
    # A label may be absent from one fold of y, but then every other label must have a weight.
    unknown = [label for label in class_weight if label not in classes]
    if unknown and any(label not in class_weight for label in classes):
        raise InputError(f"class_weight names {unknown[0]!r}, but y's classes are {classes}.")
    return tuple(float(class_weight.get(label, 1)) for label in classes)


def get_seed(random_state: Any) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int((random_state or np.random).random() * 2**53)


def count_features(max_features: Any, feature_count: int) -> int | None:
    if max_features is None:
        return None
    if isinstance(max_features, Integral):
        return min(int(max_features), feature_count)
    if isinstance(max_features, str):
        return max(1, int((math.sqrt if max_features == "sqrt" else math.log2)(feature_count)))
    return max(1, int(max_features * feature_count))
