"""Describes the Validate panel's search, for the code generators."""

from collections.abc import Sequence

import numpy as np

from boosting_lab.export.tuning import Split, TuningSpec
from boosting_lab.model_selection.folds import Fold, create_folds, select_rows
from boosting_lab.model_selection.learning_curve import DEFAULT_FRACTIONS, create_subset_folds
from boosting_lab.model_selection.selection import order_by_simplicity
from boosting_lab.runs.run import Run
from boosting_lab.runs.tuning import plan_tuning
from boosting_lab.settings import Settings
from boosting_lab.utils.arrays import Ints


def build_tuning_spec(settings: Settings, run: Run) -> TuningSpec:
    """`settings` are those of `run`, with the panel's own."""
    plan = plan_tuning(settings, run.dataset)
    problem, seed = plan.problem, plan.recipes[0].seed
    all_rows = np.arange(len(problem.y))
    inner_folds, subset_folds = [], {}
    if not plan.axes:
        row_counts, subsets = create_subset_folds(problem, plan.folds, DEFAULT_FRACTIONS, seed)
        splits = (_list_splits(folds, all_rows) for folds in subsets)
        subset_folds = dict(zip(row_counts.tolist(), splits, strict=True))
    elif settings["nested"]:
        for rows in (fold.train_indices for fold in plan.folds):
            folds = create_folds(select_rows(problem, rows), seed, plan.fold_count)
            inner_folds.append(_list_splits(folds, rows))
    labels = [", ".join(f"{k} {v}" for k, v in each.items()) for each in plan.candidates]
    return TuningSpec(
        plan.recipes,
        [label or "this model" for label in labels],
        order_by_simplicity(plan.recipes),
        plan.metric,
        _list_splits(plan.folds, all_rows),
        inner_folds if all(inner_folds) else [],  # the panel says why it has no nested score
        subset_folds,
        run.fit.validation_mask if run.fit else None,
    )


def _list_splits(folds: Sequence[Fold], rows: Ints) -> list[Split]:
    return [(rows[fold.train_indices], rows[fold.validation_indices]) for fold in folds]
