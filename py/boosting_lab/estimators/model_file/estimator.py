"""An estimator's class, parameters and fitted attributes."""

from numbers import Integral
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.estimators import public
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.model_file import columns
from boosting_lab.estimators.model_file.archive import Buffers
from boosting_lab.estimators.model_file.ensemble import decode_ensemble, encode_ensemble
from boosting_lab.estimators.model_file.fields import (
    NULL,
    InvalidFieldError,
    JsonObject,
    decode_scalar,
    encode_scalar,
    encode_scalars,
    format_value,
    get_field,
    get_floats,
    get_list,
    require,
)
from boosting_lab.estimators.restoration import restore_fitted_state
from boosting_lab.estimators.tree_parameters import is_tree

ESTIMATOR_CLASSES: dict[str, type[Estimator]] = {
    name: getattr(public, name) for name in public.__all__
}
# These have one value for each round. Attributes with one for each training row are not saved.
ROUND_ATTRIBUTES = (
    *("train_score_", "oob_scores_", "oob_improvement_", "validation_loss_"),
    *("estimator_weights_", "estimator_errors_"),
)
TEXT_ATTRIBUTES = ("stop_reason_", "training_summary_")


def encode_estimator(estimator: Estimator) -> tuple[JsonObject, Buffers]:
    _check_can_be_saved(estimator)
    attributes = vars(estimator)
    model, buffers = encode_ensemble(estimator.model_)
    saved = {name: attributes[name] for name in TEXT_ATTRIBUTES if name in attributes}
    saved |= {n: encode_scalars(attributes[n], n) for n in ROUND_ATTRIBUTES if n in attributes}
    if "oob_score_" in attributes:
        saved["oob_score_"] = encode_scalar(float(attributes["oob_score_"]), "oob_score_")
    classes = attributes.get("classes_")
    return {
        "estimator": type(estimator).__name__,
        "parameters": _encode_parameters(estimator),
        "features": columns.encode_features(
            estimator.schema_, estimator._features_with_missing_values
        ),
        "classes": None if classes is None else columns.encode_classes(classes),
        "table": columns.encode_table_schema(attributes.get("table_schema_")),
        "attributes": saved,
        "model": model,
    }, buffers


def decode_estimator(document: JsonObject, buffers: Buffers) -> Estimator:
    name = get_field(document, "estimator", str)
    require(name in ESTIMATOR_CLASSES, f"the estimator {format_value(name)} is unknown.")
    estimator = ESTIMATOR_CLASSES[name]()
    try:
        _set_parameters(estimator, get_field(document, "parameters", dict))
        estimator._validate_parameters()
    except (InputError, OverflowError) as error:
        raise InvalidFieldError(str(error)) from None
    schema, has_missing_values = columns.decode_features(get_field(document, "features", list))
    classes = get_field(document, "classes", dict if estimator._is_classifier else NULL)
    if classes is not None:
        classes = columns.decode_classes(classes)
    class_count = 0 if classes is None else len(classes)
    model = decode_ensemble(
        get_field(document, "model", dict), buffers, estimator._spec, schema, class_count
    )
    table = get_field(document, "table", dict, NULL)
    if table is not None:
        table = columns.decode_table_schema(table, len(schema.categories))
        if transform := table.target_transform:
            require(len(transform.classes) == class_count, "target_transform is for another task.")
    restore_fitted_state(estimator, model, schema, classes, has_missing_values, table)
    vars(estimator).update(_decode_attributes(get_field(document, "attributes", dict)))
    return estimator


def _check_can_be_saved(estimator: Estimator) -> None:
    name = type(estimator).__name__
    if ESTIMATOR_CLASSES.get(name) is not type(estimator):
        raise InputError(
            "A model file holds one of boosting_lab's own estimators; got "
            f"{type(estimator).__module__}.{name}."
        )
    estimator._check_fitted()
    external = estimator._list_external_learners()
    base = external[0].estimator if external else vars(estimator).get("estimator")
    if base is not None and not is_tree(base):
        raise InputError(
            f"This {name} cannot be saved: its estimator is a {type(base).__name__}, and a model "
            "file holds only the lab's own trees and weak learners."
        )


def _encode_parameters(estimator: Any) -> JsonObject:
    """Code and generator state are not saved. They do not affect a fitted model."""
    parameters: JsonObject = {}
    for name, value in estimator.get_params(deep=False).items():
        if name == "estimator" and value is not None:
            parameters[name] = _encode_parameters(value)
            parameters[name].pop("monotonic_cst", None)  # scikit-learn's, and always None here
        elif name == "class_weight" and isinstance(value, dict):
            parameters[name] = [encode_scalars(pair, name) for pair in value.items()]
        elif name == "random_state" and not isinstance(value, Integral):
            parameters[name] = None
        else:
            parameters[name] = True if callable(value) else encode_scalar(value, name)
    return parameters


def _set_parameters(estimator: Estimator, parameters: JsonObject) -> Estimator:
    known = estimator.get_params(deep=False)
    for name, value in parameters.items():
        require(name in known, f"the parameter {format_value(name)} is unknown.")
        if name == "estimator" and value is not None:
            task = "Classifier" if estimator._is_classifier else "Regressor"
            tree = ESTIMATOR_CLASSES[f"DecisionTree{task}"]()
            decoded: Any = _set_parameters(tree, get_field(parameters, name, dict))
        elif name == "class_weight" and isinstance(value, list):
            pairs = get_list(parameters, name, list)
            require(all(len(pair) == 2 for pair in pairs), "class_weight must hold pairs.")
            decoded = {decode_scalar(label, name): weight for label, weight in pairs}
        else:
            decoded = decode_scalar(value, name)
        setattr(estimator, name, decoded)
    return estimator


def _decode_attributes(fields: JsonObject) -> dict[str, Any]:
    attributes = {n: get_field(fields, n, str, NULL) for n in TEXT_ATTRIBUTES if n in fields}
    attributes |= {name: get_floats(fields, name) for name in ROUND_ATTRIBUTES if name in fields}
    if "oob_score_" in fields:
        score = get_field(fields, "oob_score_", float, dict)
        attributes["oob_score_"] = decode_scalar(score, "oob_score_")
    return attributes
