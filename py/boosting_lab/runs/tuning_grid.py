"""Which settings a search varies, and the values that it tries."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import LOSSES, METHODS, Recipe
from boosting_lab.errors import InputError
from boosting_lab.settings import SCHEMA, Settings, get_fit_settings, parse_settings
from boosting_lab.settings.schema import Value, matches_condition
from boosting_lab.settings.tuning import TUNABLE_KEYS

MAX_VALUE_COUNT = 30
MAX_DEFAULT_GRID_VALUES = 6  # on each axis of a heat map
PREFERRED_KEYS = ("trees", "rate", "features", "depth", "leaf")  # when the link names none
DEFAULT_VALUES: dict[str, tuple[float, ...]] = {
    "trees": (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150),
    "depth": (1, 2, 4, 6, 8, 12),
    "rate": (0.01, 0.03, 0.1, 0.3, 1),
    "leaf": (1, 2, 5, 10, 20, 50),
    "minsplit": (2, 5, 10, 20, 50, 100),
    "maxleaves": (2, 3, 4, 8, 16, 32),
    "subsample": (0.2, 0.4, 0.6, 0.8, 1),
    "maxsamples": (0.2, 0.4, 0.6, 0.8, 1),
    "quantile": (0.1, 0.3, 0.5, 0.7, 0.9),
    "goal": (0.7, 0.8, 0.9, 0.95, 1),
    "lambda": (0, 1, 3, 10, 30),
    "gamma": (0, 0.3, 1, 3, 10),
    "validation": (0.1, 0.2, 0.3, 0.4, 0.5),
    "patience": (1, 3, 10, 30, 100),
}
BOOSTING_DEPTHS = (1, 2, 3, 4, 5)
SINGLE_TREE_DEPTHS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)  # all come from one fit
IMPURITY_FRACTIONS = (0, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)


@dataclass(frozen=True)
class GridAxis:
    key: str
    values: tuple[Value, ...]  # numbers ascend


def list_axes(settings: Settings, dataset: Dataset) -> list[GridAxis]:
    """One axis for a validation curve, two for a heat map, and none for a learning curve."""
    axis_count = {"curve": 1, "grid": 2, "learning": 0}[settings["tune"]]
    available = [key for key in TUNABLE_KEYS if matches_condition(SCHEMA[key].when, settings)]
    axes: list[GridAxis] = []
    for suffix in ("", "2")[:axis_count]:
        requested_key, text = settings[f"sweep{suffix}"], settings[f"values{suffix}"]
        key = next(key for key in (requested_key, *PREFERRED_KEYS, *available) if key in available)
        available.remove(key)
        # Values that were listed for a setting of another method are not this one's.
        if text and requested_key in ("", key):
            values = _parse_values(text, key, settings)
        else:
            values = _list_default_values(key, settings, dataset)
            if axis_count > 1 and len(values) > MAX_DEFAULT_GRID_VALUES + 1:
                values = values[::-2][::-1]
        axes.append(GridAxis(key, tuple(values)))
    return axes


def apply_changes(settings: Settings, changes: Settings) -> Settings:
    """A candidate's settings. Paths pruned by hand name nodes of one tree, so they are dropped."""
    return parse_settings({**get_fit_settings(settings), "pruned": "", **changes})


def _parse_values(text: str, key: str, settings: Settings) -> list[Value]:
    items = text.replace(",", " ").split()
    if not 1 <= len(items) <= MAX_VALUE_COUNT:
        raise InputError(f"List 1 to {MAX_VALUE_COUNT} values of “{key}”; got {len(items)}.")
    values = dict.fromkeys(apply_changes(settings, {key: item})[key] for item in items)
    return sorted(values) if SCHEMA[key].range else list(values)


def _list_default_values(key: str, settings: Settings, dataset: Dataset) -> list[Value]:
    setting = SCHEMA[key]
    if setting.options:
        names = [o.value for o in setting.options if matches_condition(o.when, settings)]
        return [name for name in names if key != "loss" or _is_loss_suitable(name, dataset)]
    if not setting.range:
        return [False, True]
    return [type(setting.default)(value) for value in _list_numbers(key, settings, dataset)]


def _list_numbers(key: str, settings: Settings, dataset: Dataset) -> tuple[float, ...]:
    spec = METHODS[settings["method"]]
    if key == "depth" and not spec.averages_trees:
        return BOOSTING_DEPTHS if spec.is_boosting else SINGLE_TREE_DEPTHS
    if key == "features":
        limits = SCHEMA[key].range
        assert limits
        return tuple(np.unique(np.geomspace(1, min(len(dataset.features), limits.high), 7).round()))
    if SCHEMA[key].unbounded:  # in units of impurity, which for regression are the target's
        impurity = 1.0 if dataset.classes else float(dataset.train.y.var()) or 1.0
        return tuple(float(f"{impurity * fraction:.2g}") for fraction in IMPURITY_FRACTIONS)
    return DEFAULT_VALUES[key]


def _is_loss_suitable(name: str, dataset: Dataset) -> bool:
    y = dataset.train.y
    try:
        LOSSES[name](y, np.ones(len(y)), len(dataset.classes), Recipe()).compute_initial_score()
    except InputError:
        return False
    return True
