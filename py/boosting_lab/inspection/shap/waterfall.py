"""One row's SHAP values, labelled for display."""

from collections.abc import Generator
from dataclasses import dataclass

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import Ensemble, predict_classes
from boosting_lab.inspection.rounds.nodes import format_feature_value
from boosting_lab.inspection.shap.values import (
    compute_model_shap,
    describe_aggregation,
    is_additive,
)
from boosting_lab.utils.arrays import Floats


@dataclass(frozen=True)
class WaterfallData:
    unit: str  # of `base_value`, `values` and `output`
    class_index: int  # 0 for regression
    base_value: float
    output: float  # the base value plus the values
    prediction: float  # the probability of the class, or the predicted value
    has_link: bool  # whether `prediction` is on another scale than `output`
    features: list[str]
    feature_values: list[str]
    values: Floats
    note: str | None


def explain_row(
    model: Ensemble, dataset: Dataset, x: Floats, class_index: int | None = None
) -> Generator[None, None, WaterfallData]:
    """Explain the encoded row `x`. With over two classes, by default for the predicted class."""
    values, base_values = yield from compute_model_shap(model, x[None])
    score = model.compute_score(x[None])[0]
    predictions = model.apply_inverse_link(score)
    if class_index is None:
        class_index = int(predict_classes(predictions))
    class_index = resolve_class(model, class_index)
    channel = get_channel(model, class_index)
    note = None
    if not is_additive(model):
        note = (
            f"{describe_aggregation(model)} is not a sum of trees. These values explain it "
            "exactly, with each tree giving its expected output where a feature is unknown."
        )
    return WaterfallData(
        unit=describe_unit(model, dataset, class_index),
        class_index=class_index,
        base_value=float(base_values[channel]),
        output=float(score[channel]),
        prediction=float(predictions[class_index]),
        has_link=model.log_link or (model.aggregation == "sum" and model.n_classes > 0),
        features=[feature.name for feature in dataset.features],
        feature_values=list(map(format_feature_value, dataset.features, x)),
        values=values[0, :, channel],
        note=note,
    )


def resolve_class(model: Ensemble, requested_class: int) -> int:
    """The class to explain: always the second of two, and 0 for regression."""
    last_class = max(0, model.n_classes - 1)
    return min(requested_class, last_class) if model.n_classes > 2 else last_class


def get_channel(model: Ensemble, class_index: int) -> int:
    """The score channel of a class from `resolve_class`."""
    return min(class_index, len(model.initial_score) - 1)


def describe_unit(model: Ensemble, dataset: Dataset, class_index: int) -> str:
    if not dataset.classes:
        return f"log of {dataset.target}" if model.log_link else dataset.target
    label = dataset.classes[class_index]
    if model.aggregation == "mean":
        return f"probability of {label}"
    return f"log odds of {label}" if model.n_classes == 2 else f"score of {label}"
