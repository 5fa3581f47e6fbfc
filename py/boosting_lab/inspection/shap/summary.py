"""The SHAP values of many rows, arranged by feature for a beeswarm and a dependence plot."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.data.dataset import Feature
from boosting_lab.inspection.category_order import order_categories
from boosting_lab.utils.arrays import Float32Array, Floats, Ints
from boosting_lab.utils.typescript import NullableFloat

MAX_SUMMARIZED_FEATURES = 100
MAX_PARTNER_CANDIDATES = 8
MAX_PARTNER_CATEGORIES = 4
INTERACTION_BIN_COUNT = 8


@dataclass(frozen=True)
class FeatureShap:
    index: int
    name: str
    is_date: bool
    mean_magnitude: float
    shap_values: Float32Array
    inputs: Floats  # a category is its index in `categories`; NaN is missing
    categories: list[str] | None  # those in the rows, in display order
    colour_low: NullableFloat  # the inputs' range, without the outer 5% on each side
    colour_high: NullableFloat
    partner: int | None  # the index of the feature that best explains the vertical spread


def summarize_features(
    features: tuple[Feature, ...], X: Floats, shap_values: Floats
) -> list[FeatureShap]:
    """The features by descending mean absolute value. Both arrays are (n_rows, n_features)."""
    magnitudes = abs(shap_values).mean(axis=0)
    order = (-magnitudes).argsort(kind="stable")[:MAX_SUMMARIZED_FEATURES]
    can_colour = [len(features[i].categories or ()) <= MAX_PARTNER_CATEGORIES for i in order]
    candidates = order[can_colour & (magnitudes[order] > 0)][:MAX_PARTNER_CANDIDATES]
    summaries = []
    for index in order.tolist():
        feature, inputs, values = features[index], X[:, index].copy(), shap_values[:, index]
        is_present, categories = ~np.isnan(inputs), None
        if feature.categories:
            codes, indices = np.unique(inputs[is_present].astype(np.intp), return_inverse=True)
            labels = [feature.categories[code] for code in codes]
            effects = np.bincount(indices, values[is_present]) / np.bincount(indices)
            display_order = order_categories(labels, effects, feature.declared_order)
            inputs[is_present] = display_order.argsort()[indices]
            categories = [labels[i] for i in display_order]
        low, high = _compute_colour_range(inputs[is_present])
        summaries.append(
            FeatureShap(
                index=index,
                name=feature.name,
                is_date=feature.is_date,
                mean_magnitude=float(magnitudes[index]),
                shap_values=values.astype(np.float32),
                inputs=inputs,
                categories=categories,
                colour_low=low,
                colour_high=high,
                partner=find_partner(X, index, values, candidates[candidates != index]),
            )
        )
    return summaries


def find_partner(X: Floats, feature: int, shap_values: Floats, candidates: Ints) -> int | None:
    """The candidate that varies most with the SHAP values among rows with a similar `feature`."""
    if not len(candidates) or len(X) < 2:
        return None
    order = X[:, feature].argsort(kind="stable")
    inputs = X[:, candidates][order]
    # Differences between neighbours remove the feature's own effect.
    directions = np.nan_to_num(np.sign(np.diff(inputs, axis=0)))
    products = directions * np.diff(shap_values[order])[:, None]
    bins = np.array_split(products, INTERACTION_BIN_COUNT)
    scores = np.sum([abs(block.sum(axis=0)) for block in bins], axis=0)
    return int(candidates[scores.argmax()])


def _compute_colour_range(inputs: Floats) -> tuple[float, float]:
    if not len(inputs):
        return np.nan, np.nan
    inputs, margin = np.sort(inputs), len(inputs) // 20
    margin *= bool(inputs[margin] < inputs[-1 - margin])  # a rare value keeps its own colour
    return float(inputs[margin]), float(inputs[-1 - margin])
