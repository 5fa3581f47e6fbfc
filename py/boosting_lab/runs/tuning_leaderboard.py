"""The leaderboard of the page's or the command line's settings, in terms of link keys."""

from dataclasses import dataclass
from typing import Annotated, Any

from boosting_lab.data.dataset import Dataset
from boosting_lab.model_selection.leaderboard import LeaderboardEntry
from boosting_lab.runs.tuning import TuningPlan, plan_tuning
from boosting_lab.settings import Settings, parse_settings
from boosting_lab.settings.tuning import TUNABLE_KEYS
from boosting_lab.utils.arrays import Floats
from boosting_lab.utils.typescript import TypeScriptType

LINK_KEYS = {
    "n_rounds": "trees",
    "max_depth": "depth",
    "learning_rate": "rate",
    "max_features": "features",
    "min_samples_leaf": "leaf",
}


@dataclass(frozen=True)
class LeaderboardRow:
    name: str
    title: str
    fold_scores: Floats
    mean: float | None
    standard_error: float | None
    # The method and its searched settings; the rest are defaults. None for a baseline.
    settings: Annotated[dict[str, Any], TypeScriptType("Partial<Settings>")] | None
    error_message: str | None


def reset_method(settings: Settings) -> Settings:
    """The same data, folds and metric, with the default method and nothing varied."""
    method_keys = ("method", "pruned", *TUNABLE_KEYS)
    kept = {key: value for key, value in settings.items() if key not in method_keys}
    return parse_settings({**kept, "tune": "learning"})


def plan_leaderboard(settings: Settings, dataset: Dataset) -> TuningPlan:
    """The plan's only recipe has the fields that the leaderboard does not search."""
    return plan_tuning(reset_method(settings), dataset)


def build_row(entry: LeaderboardEntry) -> LeaderboardRow:
    changes = {LINK_KEYS[name]: value for name, value in entry.params.items()}
    return LeaderboardRow(
        entry.name,
        entry.title,
        entry.fold_scores,
        entry.mean,
        entry.standard_error,
        {"method": entry.name, **changes} if entry.recipe else None,
        entry.error_message,
    )
