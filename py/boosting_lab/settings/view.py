"""Settings that change what is shown, and never the fit."""

import re

from boosting_lab.ensembles import METRICS
from boosting_lab.errors import InputError
from boosting_lab.settings.schema import Option, Range, Setting, Settings
from boosting_lab.settings.tables import TABLE_OPTIONS

PANELS = (
    Option("curves", "Curves"),
    Option("tree", "Tree"),
    Option("manual", "By hand"),
    Option("ledger", "Ledger"),
    Option("point", "Point"),
    Option("validate", "Validate"),
    Option("leaderboard", "Leaderboard"),
    Option("prune", "Prune"),
    Option("compare", "Compare"),
    Option("luck", "Is it luck?"),
    Option("evaluate", "Evaluate"),
    Option("threshold", "Threshold"),
    Option("shap", "SHAP"),
    Option("whatif", "What if"),
    Option("proximity", "Similar rows"),
    Option("exercises", "Exercises"),
    Option("scratchpad", "Scratchpad"),
    Option("code", "Code"),
)

_TABLE = {"data": tuple(option.value for option in TABLE_OPTIONS)}
_METRIC_OPTIONS = (
    Option("auto", "Auto", when=_TABLE),
    Option("error", "Error"),  # the error rate, or the MSE
    *(
        Option(
            "loss" if key == "log_loss" else key,
            metric.label,
            when={"task": ("classification" if metric.for_classification else "regression",)},
        )
        for key, metric in METRICS.items()
        if key not in ("error_rate", "mse")
    ),
)

_POINT = re.compile(r"(train|test)_\d{1,9}|spot(_-?\d+(\.\d+)?(e[-+]?\d{1,2})?){2}", re.ASCII)


def _check_point(text: str, settings: Settings) -> None:
    if not _POINT.fullmatch(text):
        raise InputError("must look like train_17, test_4 or spot_0.5_-1.2")


SETTINGS = (
    Setting(
        "round",
        -1,
        "Round",
        "How many trees the model uses (for one tree, its depth). −1 follows the end of the run.",
        "view",
        Range(-1, 5000),
    ),
    Setting(
        "alone",
        0,
        "Tree shown alone",
        "The round whose tree is shown alone on the map.",
        "view",
        Range(0, 5000, zero="none"),
    ),
    Setting("test", False, "Test points", "Show the test points on the map.", "view"),
    Setting(
        "metric",
        "error",
        "Metric",
        "What the curves and tuning measure. Auto is the error, or the balanced accuracy if a "
        "class is rare.",
        "view",
        options=_METRIC_OPTIONS,
        special_defaults=((_TABLE, "auto"),),
        ignores_unavailable_options=True,
    ),
    Setting(
        "speed",
        8,
        "Speed",
        "Rounds played each second.",
        "view",
        Range(1, 240),
    ),
    Setting(
        "panel",
        "curves",
        "Panel",
        "What is open beside the map.",
        "view",
        options=PANELS,
    ),
    Setting("expand", False, "Wide panel", "Widen a panel that shows a tree diagram.", "view"),
    Setting(
        "present",
        False,
        "Presentation",
        "Fill a projector: a large map and large text, without the settings.",
        "view",
    ),
    Setting(
        "point",
        "",
        "Picked point",
        "A row or a spot on the map: `train_17`, `test_4` or `spot_0.5_-1.2`.",
        "view",
        check=_check_point,
    ),
    Setting(
        "theme",
        "auto",
        "Theme",
        "Auto follows the system.",
        "view",
        options=(Option("auto", "Auto"), Option("light", "Light"), Option("dark", "Dark")),
    ),
)
