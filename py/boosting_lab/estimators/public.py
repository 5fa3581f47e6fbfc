"""The estimators. Each names its method and lists its parameters with their defaults."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from boosting_lab.ensembles import METHODS, compute_margins
from boosting_lab.errors import InputError
from boosting_lab.estimators.arrays import convert_target
from boosting_lab.estimators.base import Classifier, Estimator, Regressor
from boosting_lab.estimators.docstrings import document_parameters
from boosting_lab.estimators.ensemble_methods import (
    AveragingMethods,
    BaggedClassifierMethods,
    BoostedClassifierMethods,
    EnsembleMethods,
    GradientMethods,
)
from boosting_lab.estimators.tree_methods import TreeMethods
from boosting_lab.estimators.tree_parameters import accept_positional_estimator
from boosting_lab.utils.arrays import Floats

__all__ = [
    "AdaBoostClassifier",
    "AdaBoostRegressor",
    "BaggingClassifier",
    "BaggingRegressor",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
]

MaxFeatures = int | float | str | None


@dataclass(eq=False, repr=False, kw_only=True)
class _DecisionTree(TreeMethods):
    _spec = METHODS["tree"]
    max_depth: int | None = None
    max_features: MaxFeatures = None
    splitter: str = "best"


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeClassifier(_DecisionTree, Classifier):
    """One CART tree. A leaf holds class fractions."""

    criterion: str = "gini"


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeRegressor(_DecisionTree, Regressor):
    """One CART tree. A leaf holds a mean."""

    criterion: str = "squared_error"


class _Ensemble(EnsembleMethods):
    def _create_tree_estimator(self, classify: bool, parameters: dict[str, Any]) -> Estimator:
        return (DecisionTreeClassifier if classify else DecisionTreeRegressor)(**parameters)


@dataclass(eq=False, repr=False)
class _Averaging(_Ensemble, AveragingMethods):
    n_estimators: int = 100
    _: KW_ONLY
    max_depth: int | None = None
    oob_score: bool | Callable[[Any, Any], float] = False
    bootstrap: bool = True
    max_samples: int | float | None = None
    warm_start: bool = False
    n_jobs: int | None = None
    verbose: int = 0


@dataclass(eq=False, repr=False)
class _Bagging(_Averaging):
    _spec = METHODS["bagging"]
    n_estimators: int = 10
    _: KW_ONLY
    estimator: Any = None
    max_features: MaxFeatures = 1.0
    bootstrap_features: bool = False


@document_parameters
@accept_positional_estimator
@dataclass(eq=False, repr=False, kw_only=True)
class BaggingClassifier(_Bagging, BaggedClassifierMethods):
    """The mean probabilities of trees grown on bootstrap samples."""

    criterion: str = "gini"


@document_parameters
@accept_positional_estimator
@dataclass(eq=False, repr=False, kw_only=True)
class BaggingRegressor(_Bagging, Regressor):
    """The mean of trees grown on bootstrap samples."""

    criterion: str = "squared_error"


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(_Averaging, Classifier):
    """Bagging in which each split chooses among a random subset of the features."""

    _spec = METHODS["forest"]
    criterion: str = "gini"
    max_features: MaxFeatures = "sqrt"


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(_Averaging, Regressor):
    """Bagging in which each split chooses among a random subset of the features."""

    _spec = METHODS["forest"]
    criterion: str = "squared_error"
    max_features: MaxFeatures = 1.0


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesClassifier(_Averaging, Classifier):
    """The mean probabilities of trees that split at random thresholds."""

    _spec = METHODS["extra"]
    bootstrap: bool = False
    criterion: str = "gini"
    max_features: MaxFeatures = "sqrt"


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesRegressor(_Averaging, Regressor):
    """The mean of trees that split at random thresholds."""

    _spec = METHODS["extra"]
    bootstrap: bool = False
    criterion: str = "squared_error"
    max_features: MaxFeatures = 1.0


@dataclass(eq=False, repr=False, kw_only=True)
class _Boosting(_Ensemble):
    validation_fraction: float = 0.1
    n_iter_no_change: int | None = None


@document_parameters
@accept_positional_estimator
@dataclass(eq=False, repr=False)
class AdaBoostClassifier(_Boosting, BoostedClassifierMethods):
    """Discrete AdaBoost, and SAMME for more than two classes."""

    _spec = METHODS["adaboost"]
    n_estimators: int = 50
    _: KW_ONLY
    max_depth: int | None = 1
    learning_rate: float = 1.0
    criterion: str = "gini"
    resample: bool = False
    weak_learner: str = "tree"
    estimator: Any = None
    target_accuracy: float | None = None

    def margins(self, X: Any, y: Any) -> Floats:
        """Return each row's share of the vote for its true class, minus the largest other share.

        The result has shape (n_rows,), and lies between -1 and 1.
        """
        rows = self._encode_features(X)
        is_true_class = (
            convert_target(self._apply_table_schema(y), len(rows))[:, None] == self.classes_
        )
        if not is_true_class.any(axis=1).all():
            raise InputError("y holds a class that was not present during fit.")
        return compute_margins(self.model_, rows, np.argmax(is_true_class, axis=1))


@document_parameters
@accept_positional_estimator
@dataclass(eq=False, repr=False)
class AdaBoostRegressor(_Boosting, Regressor):
    """AdaBoost.R2: the weighted median of learners fitted with more weight on large errors."""

    _spec = METHODS["adaboost"]
    n_estimators: int = 50
    _: KW_ONLY
    max_depth: int | None = 3
    learning_rate: float = 1.0
    loss: str = "linear"
    resample: bool = True
    weak_learner: str = "tree"
    estimator: Any = None


@dataclass(eq=False, repr=False)
class _Gradient(_Boosting, GradientMethods):
    _spec = METHODS["gradient"]
    n_estimators: int = 100
    _: KW_ONLY
    max_depth: int | None = 3
    learning_rate: float = 0.1
    subsample: float = 1.0
    newton: bool = True
    second_order: bool = False
    reg_lambda: float = 1.0
    gamma: float = 0.0
    criterion: str = "friedman_mse"
    max_features: MaxFeatures = None
    warm_start: bool = False
    verbose: int = 0


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingClassifier(_Gradient, BoostedClassifierMethods):
    """Gradient boosting for classification."""

    loss: str = "log_loss"


@document_parameters
@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingRegressor(_Gradient, Regressor):
    """Gradient boosting for regression."""

    loss: str = "squared_error"
    alpha: float = 0.9
