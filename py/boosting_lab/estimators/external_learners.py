"""Bagging and AdaBoost over an `estimator` that is not a tree, such as nearest neighbours."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.trees import FitTarget
from boosting_lab.utils.arrays import Array, Floats, Ints


@dataclass(eq=False)
class ExternalLearnerFactory:
    """Fits clones of `estimator`.

    Attributes:
        classes: The sorted labels; empty for regression.
        uses_probabilities: Whether a classifier contributes `predict_proba`, and not a vote.
        sparse_class: If X was sparse, the class of the matrices that the clones receive.
    """

    estimator: Any
    classes: Array
    uses_probabilities: bool
    sparse_class: type | None

    def __call__(
        self, X: Floats, target: FitTarget, seed: int, features: Ints | None
    ) -> "ExternalLearner":
        estimator, weights = self.estimator.__sklearn_clone__(), target.weights
        names = [name for name in estimator.get_params() if name.split("__")[-1] == "random_state"]
        estimator.set_params(**dict.fromkeys(names, seed % 2**32))
        rows, options = np.arange(len(weights)), {}
        if "sample_weight" in inspect.signature(estimator.fit).parameters:
            options["sample_weight"] = weights  # with the undrawn rows, so that it sees every class
        elif (weights % 1).any():
            raise InputError(
                f"{type(estimator).__name__}.fit takes no sample_weight, so it needs rows that "
                "are drawn by weight. Pass resample=True to AdaBoost, or bootstrap=True to bagging."
            )
        else:
            rows = rows.repeat(weights.astype(np.intp))
        y = self.classes[target.targets[rows]] if len(self.classes) else target.targets[rows]
        learner = ExternalLearner(self, estimator, features)
        estimator.fit(learner.select_inputs(X[rows]), y, **options)
        return learner


@dataclass(eq=False)
class ExternalLearner:
    factory: ExternalLearnerFactory
    estimator: Any
    features: Ints | None

    def select_inputs(self, X: Floats) -> Any:
        columns = X if self.features is None else X[:, self.features]
        return self.factory.sparse_class(columns) if self.factory.sparse_class else columns

    def predict(self, X: Floats) -> Floats:
        inputs, classes = self.select_inputs(X), self.factory.classes
        if not len(classes):
            return np.asarray(self.estimator.predict(inputs), np.float64)[:, None]
        if not self.factory.uses_probabilities:
            return np.asarray(self.estimator.predict(inputs)[:, None] == classes, np.float64)
        outputs = np.zeros((len(X), len(classes)))  # its sample may lack a class
        outputs[:, classes.searchsorted(self.estimator.classes_)] = self.estimator.predict_proba(
            inputs
        )
        return outputs


def create_learner_factory(
    estimator: Any, X: Any, classes: Array, has_categories: bool, is_averaged: bool
) -> ExternalLearnerFactory:
    if has_categories:
        raise InputError(
            f"X has categorical columns, which {type(estimator).__name__} would read as numbers. "
            "Encode them first, or use a tree as the estimator."
        )
    sparse_class = None
    if hasattr(X, "tocsr"):
        sparse_class = type(X if X.format == "csc" else X.tocsr())
    uses_probabilities = is_averaged and hasattr(estimator, "predict_proba")
    return ExternalLearnerFactory(estimator, classes, uses_probabilities, sparse_class)
