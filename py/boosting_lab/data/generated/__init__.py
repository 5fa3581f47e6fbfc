"""Generated data sets: small enough to see whole, and the same for a seed on every platform."""

from boosting_lab.data.generated.curves import CURVES, Curve
from boosting_lab.data.generated.edits import FIRST_ADDED_ID, MAX_EDITS, apply_edits, parse_edits
from boosting_lab.data.generated.sample import generate_dataset, is_generated
from boosting_lab.data.generated.shapes import AXIS_LIMIT, SHAPES

__all__ = [
    "AXIS_LIMIT",
    "CURVES",
    "FIRST_ADDED_ID",
    "MAX_EDITS",
    "SHAPES",
    "Curve",
    "apply_edits",
    "generate_dataset",
    "is_generated",
    "parse_edits",
]
