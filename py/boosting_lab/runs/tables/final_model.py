"""A run's model as a fitted estimator: what a model file holds, and what predicts a file."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from boosting_lab.data.dataset import Rows
from boosting_lab.data.tables.alignment import get_dataset_schema
from boosting_lab.ensembles import Recipe, get_votes
from boosting_lab.estimators import public
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.conversion import get_equivalent_estimator
from boosting_lab.estimators.inputs import Schema
from boosting_lab.estimators.restoration import restore_fitted_state
from boosting_lab.runs.run import Run
from boosting_lab.utils.formatting import format_count


def requires_refit(run: Run) -> bool:
    """Trees cannot extrapolate, so a forecast must not ignore the latest rows of a series."""
    if run.recipe.pruned_paths:  # they would name other nodes in a tree of other rows
        return False
    split = run.dataset.split
    return bool(split and split.strategy in ("last", "order") and len(run.dataset.test))


def build_final_estimator(run: Run, round: int) -> Generator[None, None, Estimator]:
    """Return the model after `round` rounds. Its `training_summary_` names its training rows."""
    summary = _describe_training_rows(run)
    if requires_refit(run):
        run = yield from _refit_on_all_rows(run, round)
    dataset, model = run.dataset, run.get_model_at(round)
    name, arguments = get_equivalent_estimator(
        _truncate_recipe(run, round), bool(dataset.classes), dataset.classes
    )
    estimator: Estimator = getattr(public, name)(**arguments)
    restore_fitted_state(
        estimator,
        model,
        Schema(
            tuple(feature.name for feature in dataset.features),
            tuple(feature.categories for feature in dataset.features),
        ),
        np.array(dataset.classes, dtype=object) if dataset.classes else None,
        np.asarray(np.isnan(dataset.train.X).any(axis=0)),
        get_dataset_schema(dataset),
    )
    vars(estimator)["training_summary_"] = summary
    if run.recipe.spec.reweights_rows:
        vars(estimator)["estimator_weights_"] = get_votes(model.members)
    return estimator


def _describe_training_rows(run: Run) -> str:
    train_count, test_count = len(run.dataset.train), len(run.dataset.test)
    if requires_refit(run):
        return (
            "The test rows are the latest, so the model was fitted again on all "
            f"{train_count + test_count:,} rows."
        )
    if not test_count:
        return f"The model was fitted on all {format_count(train_count, 'row')}."
    return (
        f"The model was fitted on the {format_count(train_count, 'training row')}, and not on "
        f"the {format_count(test_count, 'test row')}."
    )


def _truncate_recipe(run: Run, round: int) -> Recipe:
    """The recipe whose fit ends at `round`."""
    if run.is_done and round == run.best_round:
        return run.recipe
    if run.is_single_tree:
        return replace(run.recipe, max_depth=max(1, round))
    return replace(run.recipe, n_rounds=max(1, round))


def _refit_on_all_rows(run: Run, round: int) -> Generator[None, None, Run]:
    train, test = run.dataset.train, run.dataset.test
    groups = None
    if train.groups is not None and test.groups is not None:
        groups = np.concatenate([train.groups, test.groups + train.groups.max() + 1])
    all_rows = Rows(
        np.concatenate([train.X, test.X]),
        np.concatenate([train.y, test.y]),
        np.concatenate([train.ids, test.ids]),
        groups,
        time_ordered=True,
    )
    no_rows = Rows(test.X[:0], test.y[:0], test.ids[:0])
    refit = Run({**run.settings, "stop": False}, replace(run.dataset, train=all_rows, test=no_rows))
    while not refit.is_done and refit.round_count < round:
        refit.advance_fit()
        yield None
    return refit
