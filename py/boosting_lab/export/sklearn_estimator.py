"""The scikit-learn estimator that is closest to a run, chosen by the method's capabilities."""

import math
from dataclasses import dataclass

from boosting_lab.ensembles import Recipe
from boosting_lab.ensembles.logistic import RIDGE_PENALTY
from boosting_lab.ensembles.weak_learners import FOREST_SIZE
from boosting_lab.errors import InputError
from boosting_lab.export.spec import ProgramSpec

MODULES = {"DecisionTree": "tree", "LogisticRegression": "linear_model"}  # the rest: ensemble

# The values of `loss` that each of scikit-learn's two gradient boosting families accepts.
SHARED_LOSSES = {"log_loss", "squared_error", "absolute_error", "quantile"}
EXACT_LOSSES = SHARED_LOSSES | {"exponential", "huber"}
HISTOGRAM_LOSSES = SHARED_LOSSES | {"gamma", "poisson"}

# Recipe fields that scikit-learn's trees have under the same name.
HISTOGRAM_TREE_PARAMETERS = ("min_samples_leaf", "max_leaf_nodes")
TREE_PARAMETERS = (
    *HISTOGRAM_TREE_PARAMETERS,
    *("criterion", "min_samples_split", "min_impurity_decrease", "ccp_alpha"),
)


@dataclass(frozen=True)
class EstimatorCall:
    family: str
    suffix: str
    arguments: dict[str, object]

    @property
    def name(self) -> str:
        return self.family + self.suffix

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{k}={v!r}' for k, v in self.arguments.items())})"

    def list_imports(self) -> list[str]:
        inner = self.arguments.get("estimator")
        import_line = f"from sklearn.{MODULES.get(self.family, 'ensemble')} import {self.name}"
        return [import_line, *(inner.list_imports() if isinstance(inner, EstimatorCall) else [])]


def uses_histogram_boosting(spec: ProgramSpec) -> bool:
    """Whether HistGradientBoosting is closest: it has the second-order gain, and other losses."""
    loss_name = spec.loss_class.sklearn_name
    if not spec.recipe.spec.fits_residuals or loss_name not in HISTOGRAM_LOSSES:
        return False
    return spec.recipe.second_order or loss_name not in EXACT_LOSSES


def build_estimator_call(spec: ProgramSpec) -> EstimatorCall:
    """Raises InputError if scikit-learn does not have the run's loss."""
    recipe, method = spec.recipe, spec.recipe.spec
    family, suffix = method.estimator_name, "Classifier" if spec.classify else "Regressor"
    tree: dict[str, object] = {"max_depth": recipe.max_depth}
    for name in HISTOGRAM_TREE_PARAMETERS if uses_histogram_boosting(spec) else TREE_PARAMETERS:
        if getattr(recipe, name) != getattr(Recipe, name):
            tree[name] = getattr(recipe, name)

    arguments: dict[str, object] = {"n_estimators": recipe.n_rounds} if method.is_ensemble else {}
    if uses_histogram_boosting(spec):
        family, arguments = f"Hist{family}", tree | _build_histogram_arguments(spec)
    elif method.fits_residuals:
        arguments |= tree | ({"subsample": recipe.subsample} if recipe.subsample < 1 else {})
    elif method.samples_features:
        # As a fraction, since one-hot encoding changes the number of columns.
        fraction = (recipe.max_features or math.inf) / len(spec.dataset.features)
        max_features = min(1.0, round(fraction, 3)) if spec.categorical else recipe.max_features
        arguments |= tree | {"max_features": max_features}
    elif method.is_ensemble:
        arguments = {"estimator": _build_learner_call(spec, suffix, tree), **arguments}
    else:
        arguments = tree

    if method.is_boosting:
        arguments["learning_rate"] = recipe.learning_rate
    if method.fits_residuals:
        arguments |= _build_loss_arguments(spec)
    if recipe.class_weight and (method.samples_features or not method.is_ensemble):
        arguments["class_weight"] = recipe.class_weight  # the others take sample weights
    if method.bootstraps and recipe.max_samples:
        arguments["max_samples"] = spec.draw_count  # a small fraction would cause a warning
    if method.bootstraps:
        arguments["oob_score"] = "oob" in spec.metrics
    return EstimatorCall(family, suffix, {**arguments, "random_state": recipe.seed})


def _build_learner_call(spec: ProgramSpec, suffix: str, tree: dict[str, object]) -> EstimatorCall:
    if spec.recipe.weak_learner == "logistic":
        return EstimatorCall("LogisticRegression", "", {"C": 1 / RIDGE_PENALTY, "max_iter": 1000})
    if spec.recipe.weak_learner == "forest":
        forest = {"n_estimators": FOREST_SIZE, **tree, "max_features": "sqrt"}
        return EstimatorCall("RandomForest", suffix, forest)
    return EstimatorCall("DecisionTree", suffix, tree)


def _build_histogram_arguments(spec: ProgramSpec) -> dict[str, object]:
    recipe = spec.recipe
    return {
        "max_iter": recipe.n_rounds,
        "min_samples_leaf": recipe.min_samples_leaf,
        "max_leaf_nodes": recipe.max_leaf_nodes,
        "l2_regularization": recipe.reg_lambda if recipe.second_order else 0.0,
        "early_stopping": False,
        **({"max_bins": recipe.max_bins} if recipe.max_bins else {}),
    }


def _build_loss_arguments(spec: ProgramSpec) -> dict[str, object]:
    loss = spec.loss_class
    if loss.sklearn_name not in EXACT_LOSSES | HISTOGRAM_LOSSES:
        raise InputError(f"scikit-learn's gradient boosting has no loss {loss.sklearn_name!r}.")
    arguments: dict[str, object] = {"loss": loss.sklearn_name}
    if loss.uses_quantile:
        arguments["quantile" if uses_histogram_boosting(spec) else "alpha"] = spec.recipe.quantile
    return arguments
