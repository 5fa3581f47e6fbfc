"""Each estimator parameter's description and allowed values."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from boosting_lab.ensembles import LOSSES, MethodSpec
from boosting_lab.errors import InputError


@dataclass(frozen=True)
class Constraint:
    """A set of allowed values. `a | b` allows those of either."""

    description: str
    allows: Callable[[Any], bool]

    def __or__(self, other: "Constraint") -> "Constraint":
        description = f"{self.description}, or {other.description}"
        return Constraint(description, lambda value: self.allows(value) or other.allows(value))


def allow_integers(minimum: int) -> Constraint:
    return Constraint(
        f"a whole number of at least {minimum}",
        lambda v: isinstance(v, Integral) and not isinstance(v, bool) and int(v) >= minimum,
    )


def allow_numbers(description: str, predicate: Callable[[float], bool]) -> Constraint:
    return Constraint(
        f"a number {description}", lambda v: isinstance(v, Real) and predicate(float(v))
    )


def allow_floats(description: str, predicate: Callable[[float], bool]) -> Constraint:
    """For a parameter where 1 is a count and 1.0 a fraction."""
    numbers = allow_numbers(description, predicate)
    return Constraint(
        f"a float {description}", lambda v: not isinstance(v, Integral) and numbers.allows(v)
    )


def allow_strings(*choices: str) -> Constraint:
    return Constraint(
        " or ".join(map(repr, choices)), lambda v: isinstance(v, str) and v in choices
    )


NONE = Constraint("None", lambda v: v is None)
BOOLEAN = Constraint("True or False", lambda v: isinstance(v, bool | np.bool_))
FRACTION = allow_numbers("above 0 and at most 1", lambda v: 0 < v <= 1)
PROPER_FRACTION = allow_numbers("between 0 and 1", lambda v: 0 < v < 1)
NON_NEGATIVE = allow_numbers("of at least 0", lambda v: 0 <= v < math.inf)
GENERATOR = Constraint("a numpy generator", lambda v: hasattr(v, "standard_normal"))
CLASS_WEIGHTS = Constraint(
    "a dict from class labels to weights of at least 0",
    lambda v: isinstance(v, dict) and all(map(NON_NEGATIVE.allows, v.values())),
)
ANY_INTEGER = Constraint("a whole number", lambda v: isinstance(v, Integral))
NON_ZERO_INTEGER = Constraint(
    "a whole number other than 0", lambda v: ANY_INTEGER.allows(v) and v != 0
)
ESTIMATOR = Constraint(
    "a scikit-learn estimator",
    lambda v: hasattr(v, "__sklearn_clone__") and hasattr(v, "predict") and not isinstance(v, type),
)

DESCRIPTIONS = {
    "n_estimators": "The number of rounds.",
    "estimator": "What each round fits. It may be the first argument.",
    "max_depth": "The depth limit of each tree. None is no limit.",
    "min_samples_leaf": "The fewest training rows in a leaf: a count, or a fraction of all rows.",
    "min_samples_split": "The fewest rows in a node that is split: a count, or a fraction of all.",
    "min_weight_fraction_leaf": "The smallest fraction of its tree's weight in a leaf.",
    "min_impurity_decrease": "The smallest gain of a split, divided by its tree's weight.",
    "max_leaf_nodes": "The most leaves in a tree, which then grows best first.",
    "ccp_alpha": "The cost of a leaf in cost-complexity pruning.",
    "splitter": "Whether a split tries every threshold of a feature, or a random one.",
    "class_weight": "A factor on each class's sample weights.",
    "max_features": "The features drawn for each split, or in bagging for each tree. None is all.",
    "bootstrap_features": "Whether each tree's features are drawn with replacement.",
    "max_samples": "The rows drawn for each tree: a count or a fraction. None is all.",
    "bootstrap": "Whether each tree's rows are drawn with replacement.",
    "warm_start": "Whether `fit` keeps the fitted rounds, and adds more up to `n_estimators`.",
    "max_bins": "The bins of each numeric feature. None tries every threshold.",
    "criterion": "The impurity measure.",
    "random_state": "The seed of every random draw. None uses numpy's global generator.",
    "oob_score": "Whether to compute the out-of-bag attributes, or the metric of `oob_score_`.",
    "learning_rate": "The factor on each round's step or vote.",
    "n_iter_no_change": "Stop after this many rounds without a better validation score.",
    "validation_fraction": "The fraction of rows held out for `n_iter_no_change`.",
    "loss": "The loss that boosting minimises.",
    "alpha": "The quantile that the quantile loss predicts, and at which Huber's loss clips.",
    "subsample": "The fraction of rows that each round sees.",
    "newton": "Whether each leaf is optimised for the loss, or keeps its mean residual.",
    "second_order": "Whether to use XGBoost's gain and leaf values.",
    "reg_lambda": "With `second_order`, the L2 penalty on leaf values.",
    "gamma": "With `second_order`, the minimum gain of a split.",
    "resample": "Whether to fit each learner to rows drawn by weight.",
    "weak_learner": "What each round fits.",
    "target_accuracy": "The training accuracy at which to stop.",
    "n_jobs": "How many processes a large fit uses; -1 is one for each core.",
    "verbose": "Ignored: a fit prints nothing.",
}


@cache
def get_constraints(spec: MethodSpec, classify: bool) -> dict[str, Constraint]:
    """The allowed values of every parameter, for one method and task."""
    losses = [loss.sklearn_name for loss in LOSSES.values() if loss.for_classification == classify]
    criteria = ["squared_error", "friedman_mse"]  # they choose the same splits
    if classify and not spec.fits_residuals:
        criteria = ["gini", "entropy", "log_loss"]
    class_weight_rules = ["balanced", *["balanced_subsample"] * spec.averages_trees]
    return {
        "n_estimators": allow_integers(1),
        "max_depth": allow_integers(1) | NONE,
        "min_samples_leaf": allow_integers(1) | PROPER_FRACTION,
        "estimator": ESTIMATOR | NONE,
        "min_samples_split": allow_integers(2)
        | allow_floats("above 0 and at most 1", lambda v: 0 < v <= 1),
        "min_weight_fraction_leaf": allow_numbers("from 0 to 0.5", lambda v: 0 <= v <= 0.5),
        "min_impurity_decrease": NON_NEGATIVE,
        "max_leaf_nodes": allow_integers(2) | NONE,
        "ccp_alpha": allow_numbers("of at least 0", lambda v: v >= 0),
        "splitter": allow_strings("best", "random"),
        "class_weight": CLASS_WEIGHTS | allow_strings(*class_weight_rules) | NONE,
        "bootstrap_features": BOOLEAN,
        "max_samples": allow_integers(1)
        | allow_floats("above 0", lambda v: 0 < v < math.inf)
        | NONE,
        "bootstrap": BOOLEAN,
        "warm_start": BOOLEAN,
        "n_jobs": NON_ZERO_INTEGER | NONE,
        "verbose": ANY_INTEGER,
        "max_features": allow_integers(1) | FRACTION | allow_strings("sqrt", "log2") | NONE,
        "max_bins": allow_integers(2) | NONE,
        "criterion": allow_strings(*criteria),
        "random_state": allow_integers(0) | GENERATOR | NONE,
        "oob_score": BOOLEAN | Constraint("a function of y and its predictions", callable),
        "learning_rate": allow_numbers("above 0 and at most 1000", lambda v: 0 < v <= 1000),
        "n_iter_no_change": allow_integers(1) | NONE,
        "validation_fraction": PROPER_FRACTION,
        "loss": allow_strings(
            *["linear", "square", "exponential"] if spec.reweights_rows else losses
        ),
        "alpha": PROPER_FRACTION,
        "subsample": FRACTION,
        "newton": BOOLEAN,
        "second_order": BOOLEAN,
        "reg_lambda": NON_NEGATIVE,
        "gamma": NON_NEGATIVE,
        "resample": BOOLEAN,
        "weak_learner": allow_strings("tree", "forest", *["logistic"] * classify),
        "target_accuracy": FRACTION | NONE,
    }


def validate_parameters(parameters: dict[str, Any], spec: MethodSpec, classify: bool) -> None:
    constraints = get_constraints(spec, classify)
    for name, value in parameters.items():
        if not constraints[name].allows(value):
            raise InputError(f"{name} must be {constraints[name].description}; got {value!r}.")
    if not parameters.get("bootstrap", True):
        # As in scikit-learn, only bagging draws rows without replacement.
        for name in ["oob_score", *["max_samples"] * spec.samples_features]:
            if parameters[name]:
                raise InputError(f"{name}={parameters[name]!r} requires bootstrap=True.")
