"""The SHAP values of an estimator or an `Ensemble`, by the algorithm that suits the model."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import numpy as np

from boosting_lab.ensembles import Ensemble, list_trees
from boosting_lab.errors import InputError
from boosting_lab.inspection.shap.by_leaf import compute_shap_by_leaf
from boosting_lab.inspection.shap.by_level import compute_shap_by_level
from boosting_lab.inspection.shap.coalitions import (
    MAX_ENUMERATED_FEATURES,
    compute_enumerated_shap,
    find_used_features,
)
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.parallel import count_workers, is_parallel, map_tasks, split_range
from boosting_lab.utils.scheduling import run_to_completion

if TYPE_CHECKING:
    from boosting_lab.estimators.base import Estimator

MAX_ROWS_BY_LEVEL = 128  # where the two algorithms take about equally long
# Rough times for one row, which tell small computations from large.
SECONDS_PER_PATH_EDGE = 6e-9
SECONDS_PER_COALITION = 1e-7  # for each member


def compute_shap_values(
    estimator: "Estimator", X: Any, *, n_jobs: int | None = None
) -> tuple[Floats, Any]:
    """Return exact SHAP values and their base value, as `shap.TreeExplainer(estimator)` does.

    A row's values and the base value add up to `decision_function` for a boosted classifier,
    `predict_proba` for another classifier, and `predict` for a regressor (its logarithm if the
    loss has a log link).

    Args:
        estimator: A fitted estimator of this package.
        X: The rows to explain, in any form that `estimator.predict` takes.
        n_jobs: How many processes a large computation uses; -1 is one for each core. The default
            is the estimator's own `n_jobs`. The values are the same.

    Returns:
        Values of shape (n_rows, n_features) and a float if that output is one number for each
        row. Otherwise shapes (n_rows, n_features, n_classes) and (n_classes,).

    Raises:
        InputError: If the model's learners are not trees, or if it is not a sum of trees and
            splits on more than 14 features.
    """
    rows, worker_count = encode_rows(estimator, X), 1
    model = estimator.model_
    n_jobs = getattr(estimator, "n_jobs", None) if n_jobs is None else n_jobs
    if is_parallel(n_jobs) and not find_refusal(model):
        worker_count = count_workers(n_jobs, len(rows) * _estimate_row_seconds(model))
    tasks = [(model, rows, row_range) for row_range in split_range(len(rows), worker_count)]
    parts = list(map_tasks(_explain_row_range, tasks, worker_count))
    values = np.concatenate([part for part, _ in parts])
    values *= model.decision_scale
    base_value = parts[0][1] * model.decision_scale
    return (values[:, :, 0], base_value[0]) if len(base_value) == 1 else (values, base_value)


def _explain_row_range(model: Ensemble, X: Floats, row_range: range) -> tuple[Floats, Floats]:
    return run_to_completion(compute_model_shap(model, X, row_range))


def _estimate_row_seconds(model: Ensemble) -> float:
    if not is_additive(model):
        return SECONDS_PER_COALITION * (len(model.members) << len(find_used_features(model)))
    trees = (tree for member in model.members for tree in list_trees(member))
    return SECONDS_PER_PATH_EDGE * sum(int(tree.depth.sum()) for tree in trees)


def encode_rows(estimator: "Estimator", X: Any) -> Floats:
    """X as the fitted estimator's trees read it, shape (n_rows, n_features)."""
    if not hasattr(estimator, "_encode_features"):
        name = f"{type(estimator).__module__}.{type(estimator).__name__}"
        raise InputError(f"estimator must be one of boosting_lab's estimators; got {name}.")
    return estimator._encode_features(X)


def compute_model_shap(
    model: Ensemble, X: Floats, row_range: range | None = None
) -> Generator[None, None, tuple[Floats, Floats]]:
    """Explain `model.compute_score(X)`, yielding periodically.

    Args:
        row_range: The rows to explain, if not all. Their values equal those for all of X bit for
            bit, because the algorithm and its chunks of rows are chosen for all of X.

    Returns:
        Values of shape (n_rows, n_features, n_channels), and base values of shape (n_channels,).
    """
    if error_message := find_refusal(model):
        raise InputError(error_message)
    compute = compute_shap_by_level if len(X) <= MAX_ROWS_BY_LEVEL else compute_shap_by_leaf
    if not is_additive(model):
        compute = compute_enumerated_shap
    row_range = range(len(X)) if row_range is None else row_range
    values, base_value = yield from compute(model, X, row_range)  # other rows are incomplete
    return values[row_range.start : row_range.stop], base_value


def is_additive(model: Ensemble) -> bool:
    """Whether the model's score is a sum or a mean of trees."""
    if not model.members:
        return True
    return model.aggregation != "median" and isinstance(model.members[0].learners[0], Tree)


def find_refusal(model: Ensemble) -> str | None:
    """Why the model has no exact SHAP values, or None if it has."""
    if is_additive(model):
        return None
    if not list_trees(model.members[0]):
        return (
            "SHAP values average over the branches of trees, and this model's weak learners "
            "are not trees."
        )
    if (feature_count := len(find_used_features(model))) > MAX_ENUMERATED_FEATURES:
        return (
            f"{describe_aggregation(model)} is not a sum of trees, so exact SHAP values need every "
            f"subset of its {feature_count} features. The limit is {MAX_ENUMERATED_FEATURES} "
            "features. Use fewer features, or gradient boosting."
        )
    return None


def describe_aggregation(model: Ensemble) -> str:
    """What makes a model non-additive, as the subject of a sentence."""
    is_median = model.aggregation == "median"
    return "AdaBoost.R2's weighted median" if is_median else "A vote of small forests"
