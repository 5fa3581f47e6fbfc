"""SHAP values as the columns of a table of predictions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from boosting_lab.ensembles import predict_classes
from boosting_lab.inspection.shap.values import compute_shap_values, encode_rows
from boosting_lab.utils.arrays import Floats

if TYPE_CHECKING:
    from boosting_lab.estimators.base import Estimator


def compute_shap_columns(
    estimator: "Estimator", X: Any, feature_names: Sequence[str]
) -> dict[str, Floats]:
    """Return "shap_base" and a "shap_NAME" for each feature, each of shape (n_rows,).

    They explain the second of two classes, or each row's predicted class if there are more.
    """
    values, base_value = compute_shap_values(estimator, X)
    if values.ndim == 3:
        classes = np.ones(len(values), dtype=np.intp)
        if len(base_value) > 2:
            classes = predict_classes(estimator.model_.predict(encode_rows(estimator, X)))
        values, base_value = values[np.arange(len(values)), :, classes], base_value[classes]
    columns = {f"shap_{name}": v for name, v in zip(feature_names, values.T, strict=True)}
    base_name = "shap_base"
    while base_name in columns:  # a feature is named "base"
        base_name += "_"
    return {base_name: np.zeros(len(values)) + base_value, **columns}
