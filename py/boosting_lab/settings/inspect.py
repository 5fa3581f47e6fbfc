"""Settings for the inspectors."""

import re
from collections.abc import Callable

from boosting_lab.errors import InputError
from boosting_lab.settings.schema import Option, Range, Setting, Settings


def _create_pattern_check(pattern: str, example: str) -> Callable[[str, Settings], None]:
    def check_text(text: str, settings: Settings) -> None:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise InputError(f"must look like {example}")

    return check_text


SETTINGS = (
    Setting(
        "ledger",
        "sums",
        "Ledger page",
        "Sample needs a method that draws rows, Margins needs AdaBoost on classes, and Loss needs "
        "boosting.",
        "view",
        options=tuple(
            Option(name, name.title()) for name in ("sums", "rows", "sample", "margins", "loss")
        ),
    ),
    Setting(
        "sort",
        "",
        "Ledger order",
        "The column that the ledger's rows are sorted by, after a minus for largest first.",
        "view",
        check=_create_pattern_check(r"-?[a-z]{1,12}\d{0,3}", "residual or -new"),
    ),
    Setting(
        "worksheet",
        "none",
        "Worksheet",
        "A round to work by hand. It takes the map's place while the ledger is open.",
        "view",
        options=(
            Option("none", "None"),
            Option("adaboost", "AdaBoost"),
            Option("gradient", "Gradient boosting"),
        ),
    ),
    Setting("answers", False, "Show answers", "Fill the worksheet in.", "view"),
    Setting(
        "part",
        1,
        "Tree of the round",
        "Which tree to inspect, where a round has one for each class or a small forest.",
        "view",
        Range(1, 1000),
    ),
    Setting(
        "node",
        "",
        "Selected node",
        "The path from the root, with L for yes and R for no: `LRL`.",
        "view",
        check=_create_pattern_check(r"[LR]{1,1000}", "LRL"),
    ),
    Setting(
        "cut",
        "",
        "Your split",
        "A split to try at that node: a feature's number from 1, then a threshold: `2_0.35`.",
        "view",
        check=_create_pattern_check(
            r"[1-9]\d{0,3}_-?\d{1,21}(\.\d{1,30})?(e[-+]?\d{1,2})?", "2_0.35"
        ),
    ),
)
