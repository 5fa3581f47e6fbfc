"""Settings for cross-validation and the leaderboard. runs/tuning.py interprets them."""

from boosting_lab.errors import InputError
from boosting_lab.settings import model
from boosting_lab.settings.schema import Option, Range, Setting, Settings

TUNABLE_KEYS = tuple(setting.key for setting in model.SETTINGS if setting.group != "source")


def _check_key(text: str, settings: Settings) -> None:
    if text not in TUNABLE_KEYS:
        raise InputError(f"must be a method's setting like depth, not “{text[:40]}”")


SETTINGS = (
    Setting(
        "tune",
        "curve",
        "Validate shows",
        "What is cross-validated.",
        "view",
        options=(
            Option("curve", "One setting"),
            Option("grid", "Two settings"),
            Option("learning", "Learning curve"),
        ),
    ),
    Setting("sweep", "", "Vary", "The key of the setting to vary.", "view", check=_check_key),
    Setting("sweep2", "", "Against", "The heat map's second key.", "view", check=_check_key),
    Setting("values", "", "Values", "The values of `sweep` to try: `1,2,4`.", "view"),
    Setting("values2", "", "Second values", "The values of `sweep2`.", "view"),
    Setting("folds", 5, "Folds", "For cross-validation.", "view", Range(2, 10)),
    Setting("fold", 0, "Fold shown", "Marked on the map.", "view", Range(0, 10, zero="none")),
    Setting("nested", False, "Nested cross-validation", "Scores the search itself.", "view"),
    Setting("tuned", False, "Include tuning", "The program repeats Validate's search.", "view"),
)
