"""Make an estimator fitted without calling `fit`: with a model from a file or from the page."""

import numpy as np

from boosting_lab.data.schema import TableSchema
from boosting_lab.ensembles import Ensemble
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.inputs import Schema
from boosting_lab.utils.arrays import Array, Bools


def restore_fitted_state(
    estimator: Estimator,
    model: Ensemble,
    schema: Schema,
    classes: Array | None,
    has_missing_values: Bools,
    table_schema: TableSchema | None,
) -> None:
    """Set the attributes that every fit sets.

    Args:
        classes: The labels; None for regression.
        has_missing_values: Whether each feature had any in training, shape (n_features,).
    """
    example_row = np.where(has_missing_values, np.nan, 0.0)[None]
    attributes = estimator._describe_input(
        None, None, schema, example_row, np.empty(0) if classes is None else classes, False
    )
    if table_schema:
        attributes["table_schema_"] = table_schema
    vars(estimator).update(
        attributes, model_=model, n_estimators_=len(model.members), stop_reason_=None
    )
