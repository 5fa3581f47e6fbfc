"""Builds the engine's `Recipe` and `Problem` from settings and a data set."""

import math

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import METHODS, Problem, Recipe
from boosting_lab.settings import Settings
from boosting_lab.settings.prune import parse_pruned_paths

MAX_EXACT_ROWS = 10_000  # above this row count, bins="auto" bins the features
AUTO_BINS = 255


def build_problem(dataset: Dataset) -> Problem:
    categorical = [feature.categories is not None for feature in dataset.features]
    train = dataset.train
    return Problem(
        train.X, train.y, len(dataset.classes), None, categorical, train.groups, train.time_ordered
    )


def build_recipe(settings: Settings, dataset: Dataset) -> Recipe:
    spec = METHODS[settings["method"]]
    n_features = len(dataset.features)
    default_max_features = math.isqrt(n_features) if dataset.classes else max(1, n_features // 3)
    max_features = min(settings["features"] or default_max_features, n_features)
    # `max_leaf_nodes` starts at 2, so a cap of 1 leaf is a root that is too small to split.
    is_root_only = settings["maxleaves"] == 1
    return Recipe(
        method=settings["method"],
        n_rounds=settings["trees"],
        max_depth=settings["depth"],
        min_samples_leaf=settings["leaf"],
        min_samples_split=len(dataset.train) + 1 if is_root_only else settings["minsplit"],
        max_leaf_nodes=settings["maxleaves"] if settings["maxleaves"] > 1 else None,
        min_impurity_decrease=settings["mingain"],
        ccp_alpha=settings["alpha"],
        pruned_paths=parse_pruned_paths(settings["pruned"]),
        max_samples=settings["maxsamples"] if settings["maxsamples"] < 1 else None,
        class_weight="balanced" if settings["classweight"] == "balanced" else None,
        criterion=settings["criterion"],
        max_features=max_features if spec.samples_features else None,
        max_bins=None
        if spec.random_thresholds
        else _resolve_max_bins(settings["bins"], len(dataset.train)),
        learning_rate=settings["rate"],
        subsample=settings["subsample"],
        loss=settings["loss"],
        newton=settings["newton"],
        second_order=settings["xgboost"],
        reg_lambda=settings["lambda"],
        gamma=settings["gamma"],
        resample=settings["resample"],
        weak_learner=settings["learner"],
        target_accuracy=settings["goal"] or None,
        validation_fraction=settings["validation"] if settings["stop"] else 0.0,
        patience=settings["patience"],
        quantile=settings["quantile"],
        seed=settings["seed"],
    )


def _resolve_max_bins(choice: str, n_rows: int) -> int | None:
    if choice == "auto":
        return AUTO_BINS if n_rows > MAX_EXACT_ROWS else None
    return None if choice == "exact" else int(choice)
