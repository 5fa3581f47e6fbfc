"""A row with some of its values replaced, as the setting `whatif` describes it."""

import numpy as np

from boosting_lab.data.dataset import Feature
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Floats


def apply_row_edits(x: Floats, point: str, edits: str, features: tuple[Feature, ...]) -> Floats:
    """A copy of `x`, the encoded row whose key is `point`, with `edits` applied.

    Args:
        edits: A point's key, then `~NUMBER_VALUE` for each edited feature. An empty value is
            missing, and a category is its index. Edits of another point are ignored.
    """
    x = x.copy()
    edited_point, *entries = edits.split("~")
    for entry in entries if edited_point == point else []:
        number, text = entry.split("_")
        if int(number) > len(x):
            raise InputError(f"“whatif” edits feature {number}, but there are only {len(x)}.")
        x[int(number) - 1] = _parse_value(text, features[int(number) - 1])
    return x


def _parse_value(text: str, feature: Feature) -> float:
    if not text:
        return np.nan
    value = float(text)
    if feature.categories and value not in range(len(feature.categories)):
        raise InputError(
            f"“whatif” gives “{feature.name}” category {text}, but its indices end at "
            f"{len(feature.categories) - 1}."
        )
    if feature.is_date and not 1 <= value < 10_000:
        raise InputError(f"“whatif” gives “{feature.name}” the year {text}, outside 1 to 9999.")
    return value
