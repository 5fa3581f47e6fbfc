"""The scratchpad's entry point in the sandbox: its predefined variables, and `show`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from boosting_lab.exercises.runner import Program
from boosting_lab.utils.arrays import Floats

DATA_VARIABLES = ("X", "y", "X_test", "y_test", "feature_names", "class_names")
NO_DATA_MESSAGE = 'Your table is private until you tick "Let this code read my table".'


def run_scratchpad(program: Program, data: dict[str, Any] | None) -> dict[str, Any] | None:
    """Run the program, and return the predictions of the last model that it passed to `show`.

    Args:
        data: DATA_VARIABLES and "grid", the rows of the map's cells. None if the user has not
            shared the table.
    """
    predictions: dict[str, Any] | None = None

    def show(model: object) -> None:
        """Draw `model` on the map: an object with `predict(X)`, or a function of X."""
        nonlocal predictions
        if data is None:
            raise RuntimeError(NO_DATA_MESSAGE)
        class_count = len(data["class_names"])
        predictions = {
            name: compute_predictions(model, data[name], class_count)
            for name in ("grid", "X", "X_test")
        }

    # Copies, so that `show` predicts the rows on the map even if the program edits X in place.
    variables = {name: data[name].copy() for name in DATA_VARIABLES} if data else {}
    try:
        program.execute_source({**variables, "show": show})
    except NameError as error:
        if data is None and error.name in DATA_VARIABLES:
            error.add_note(NO_DATA_MESSAGE)
        raise
    except SystemExit as error:
        if error.code:
            raise
    return predictions


def compute_predictions(model: Any, X: Floats, class_count: int) -> NDArray[Any]:
    """Class probabilities if `model` has them, and otherwise its predictions."""
    predict = getattr(model, "predict", model)
    if not callable(predict):
        raise TypeError(
            f"show() takes a function or an object with predict(X); got {type(model).__name__}."
        )
    if not len(X):
        return np.zeros(0)
    # Probabilities are usable only if their columns are the classes 0, 1, ... in order.
    all_classes = list(range(class_count))
    classes = list(getattr(model, "classes_", all_classes))
    if class_count and hasattr(model, "predict_proba") and classes == all_classes:
        predict = model.predict_proba
    predictions = np.asarray(predict(X.copy()))
    if predictions.dtype.kind not in "biuf" or predictions.shape[:1] != (len(X),):
        raise ValueError(
            f"show() expected a number for each of the {len(X)} rows of X; "
            f"got shape {predictions.shape} and dtype {predictions.dtype}."
        )
    return predictions
