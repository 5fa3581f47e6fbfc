"""The `scoring` argument of the public functions, with scikit-learn's names and values."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from boosting_lab.ensembles import METRICS, predict_classes
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.errors import InputError
from boosting_lab.estimators.arrays import convert_to_floats
from boosting_lab.utils.arrays import Array, Floats

ScoreFunction = Callable[[Any, Any, Any], float]  # of a fitted estimator, X and y

EPSILON = np.finfo(np.float64).eps  # scikit-learn's log loss clips probabilities at this
METRIC_BY_NAME = {
    metric.get_scoring(n_classes): metric for metric in METRICS.values() for n_classes in (2, 3)
}


@dataclass(frozen=True)
class NamedScorer:
    """A scorer that works on a batch of the engine's predictions. Greater is better."""

    name: str
    metric: Metric

    def encode_target(self, y: Array, classes: Array) -> tuple[Array, list[Any]]:
        """The engine's targets and their labels: `classes`, then those that only `y` has."""
        if not self.metric.for_classification:
            return convert_to_floats(y, "A regressor's y"), []
        codes = {label: index for index, label in enumerate(classes.tolist())}
        indices = np.array([codes.setdefault(label, len(codes)) for label in y.tolist()])
        return indices, list(codes)

    def compute_score(self, predictions: Floats, y: Array, labels: list[Any]) -> Floats:
        """Score predictions of shape (n_models, n_rows, n_outputs), after `encode_target`."""
        metric = self.metric
        if self.name == "accuracy":  # 1 - error rounds differently, which would reorder ties
            return np.asarray((predict_classes(predictions) == y).mean(axis=-1))
        is_macro = self.name.endswith("_macro")
        is_binary = not is_macro and (metric.positive_class is not None or self.name == "roc_auc")
        if labels:
            # A class without training rows has probability 0. A macro mean needs three columns.
            width = max(len(labels), 3 if is_macro else 2)
            predictions = np.pad(predictions, [(0, 0), (0, 0), (0, width - predictions.shape[-1])])
        if self.name == "neg_log_loss":
            probabilities = predictions[:, np.arange(len(y)), y].clip(EPSILON, 1 - EPSILON)
            return np.asarray(np.log(probabilities).mean(axis=-1))
        if is_binary and len(labels) > 2:
            raise InputError(
                f"scoring={self.name!r} requires two classes, but y has {len(labels)}. "
                f"Use {metric.get_scoring(len(labels))!r}."
            )
        if is_binary and metric.positive_class is not None:
            if 1 not in labels and len(labels) == 2:
                raise InputError(
                    f"scoring={self.name!r} scores the class 1, but y's classes are {labels}. "
                    f"Use '{self.name}_macro', or a callable."
                )
            metric = metric.with_positive_class([*labels, 1].index(1))
        return metric.to_sklearn_score(metric.compute_score(predictions, y))


def resolve_scoring(scoring: Any, classify: bool) -> NamedScorer | ScoreFunction:
    """The scorer for None, a name or a callable. Only a name that we lack imports scikit-learn."""
    if callable(scoring):
        function: ScoreFunction = scoring
        return function
    name = ("accuracy" if classify else "r2") if scoring is None else scoring
    if not isinstance(name, str):
        raise InputError(f"scoring must be None, one name or a callable; got {scoring!r}.")
    names = [key for key, metric in METRIC_BY_NAME.items() if metric.for_classification == classify]
    if name in names:
        return NamedScorer(name, METRIC_BY_NAME[name])
    error = InputError(
        f"scoring for a {'classifier' if classify else 'regressor'} must be a callable, or one of "
        f"{', '.join(names)}, or another name of an installed scikit-learn; got {name!r}."
    )
    if name in METRIC_BY_NAME and not classify:
        raise error
    try:
        scorer: ScoreFunction = import_module("sklearn.metrics").get_scorer(name)
    except (ImportError, ValueError):
        raise error from None
    return scorer
