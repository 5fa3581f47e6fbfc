"""Settings for feature effects and what-if rows."""

import re

from boosting_lab.errors import InputError
from boosting_lab.settings.schema import Option, Range, Setting, Settings

_ROW_EDITS = r"[\w.+-]+(~[1-9]\d{0,3}_(-?\d{1,21}(\.\d{1,30})?(e[-+]?\d{1,2})?)?)+"


def _check_row_edits(text: str, settings: Settings) -> None:
    if not re.fullmatch(_ROW_EDITS, text, re.ASCII):
        raise InputError("must look like test_4~2_0.35~5_")


SETTINGS: tuple[Setting, ...] = (
    Setting(
        "ice",
        "rows",
        "Curves",
        "ICE curves in the Effect report.",
        "view",
        options=(
            Option("rows", "Rows"),
            Option("centred", "Centred"),
            Option("off", "Average only"),
        ),
    ),
    Setting(
        "pair",
        0,
        "Second feature",
        "The number of a feature to vary with `vary`.",
        "view",
        Range(0, 1000, zero="none"),
    ),
    Setting(
        "effectclass",
        1,
        "Class",
        "The class whose effects are shown, among three or more.",
        "view",
        Range(1, 1000),
    ),
    Setting(
        "whatif",
        "",
        "Edited row",
        "A `point`, then feature numbers and new values: `test_4~2_0.35~5_`.",
        "view",
        check=_check_row_edits,
    ),
)
