"""Explanations of a fitted model: its scores, its features and each round's arithmetic."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boosting_lab.inspection.estimator_evaluation import (
        compute_calibration_curve,
        compute_scores,
        sweep_thresholds,
    )
    from boosting_lab.inspection.partial_dependence import compute_partial_dependence
    from boosting_lab.inspection.proximity import compute_proximities, embed_proximities
    from boosting_lab.inspection.shap.values import compute_shap_values

__all__ = [
    "compute_calibration_curve",
    "compute_partial_dependence",
    "compute_proximities",
    "compute_scores",
    "compute_shap_values",
    "embed_proximities",
    "sweep_thresholds",
]
_MODULES = {
    "compute_calibration_curve": ".estimator_evaluation",
    "compute_scores": ".estimator_evaluation",
    "sweep_thresholds": ".estimator_evaluation",
    "compute_partial_dependence": ".partial_dependence",
    "compute_proximities": ".proximity",
    "compute_shap_values": ".shap.values",
    "embed_proximities": ".proximity",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the page's other inspectors load without them.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
