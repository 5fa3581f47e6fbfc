"""Describes a run at one of its rounds, for the code generators."""

import math
from dataclasses import replace

from boosting_lab.data.bundled import CATALOGUE
from boosting_lab.data.dataset import Rows
from boosting_lab.data.generated import AXIS_LIMIT, is_generated
from boosting_lab.ensembles import AdaBoostRound
from boosting_lab.ensembles.metrics import compute_error
from boosting_lab.errors import InputError
from boosting_lab.export.spec import ProgramSpec
from boosting_lab.runs.run import NO_POINTS_MESSAGE, Run
from boosting_lab.settings import SCHEMA

# A program's comments never hold a user's text, so these name no column.
SPLIT_DESCRIPTIONS = {
    "random": "at random",
    "duplicates": "at random, with the copies of a row together",
    "last": "the latest are the test rows",
    "order": "the last in the file are the test rows",
    "group": "no group has both training and test rows",
    "marked": "a column marked the test rows",
    "file": "the test rows came from a second file",
    "none": "all are training rows",
}
TRANSFORM_DESCRIPTIONS = {
    "log": "The target, scores and predictions are in units of log(y): np.exp undoes it.",
    "log1p": "The target, scores and predictions are in units of log(1 + y): np.expm1 undoes it.",
    "cut": "The target is already cut into the two CLASSES.",
}


def build_program_spec(run: Run, round: int) -> ProgramSpec:
    """Round 0 has no tree to fit, so it is taken as round 1, if there is one."""
    if run.fit is None:
        raise InputError(NO_POINTS_MESSAGE)
    round = min(max(round, 1), run.round_count)
    recipe = replace(run.recipe, n_rounds=max(round, 1))
    cut_depth = None
    if run.is_single_tree and not (recipe.ccp_alpha or recipe.max_leaf_nodes):
        recipe = replace(recipe, max_depth=round)
    elif run.final_tree and round < run.final_tree.depth.max():
        cut_depth = round  # these limits select other splits from a shallower tree

    train, validation_mask = run.dataset.train, run.fit.validation_mask
    samples = {"train": train}
    if validation_mask is not None:
        for name, mask in (("train", ~validation_mask), ("validation", validation_mask)):
            samples[name] = Rows(train.X[mask], train.y[mask], train.ids[mask])
    if len(run.dataset.test):
        samples["test"] = run.dataset.test

    curves = run.scores.get_curves()
    metrics: dict[str, dict[str, float]] = {
        sample: {metric: float(curves[metric][sample][round]) for metric in curves}
        for sample in ("train", "validation", "test", "oob")
        if sample in curves["error"] and not math.isnan(curves["error"][sample][round])
    }
    return ProgramSpec(
        _describe_run(run, round),
        run.dataset,
        samples,
        recipe,
        metrics,
        axis_limit=AXIS_LIMIT if is_generated(run.settings["data"]) else None,
        halved_round_count=sum(member.step_halved for member in run.members[:round]),
        unit_vote_errors=_compute_unit_vote_errors(run, round, samples),
        is_empty=round == 0,
        cut_depth=cut_depth,
    )


def _compute_unit_vote_errors(
    run: Run, round: int, samples: dict[str, Rows]
) -> dict[str, float] | None:
    """Each sample's error under scikit-learn's rule for a perfect learner, if `round` has one."""
    if not 1 < round == run.round_count:  # a perfect learner is always the last
        return None
    last_round = run.round_cache.get_round(round)
    if not isinstance(last_round, AdaBoostRound) or last_round.error > 0:
        return None
    n_classes = len(run.dataset.classes)
    # For classification, scikit-learn's votes are twice the engine's.
    last_member = replace(last_round.member, vote=0.5 if n_classes else 1.0)
    model = replace(run.model, members=[*run.members[:-1], last_member])
    return {
        name: float(compute_error(model.predict(rows.X), rows.y, n_classes))
        for name, rows in samples.items()
    }


def _describe_run(run: Run, round: int) -> str:
    method, data = (
        next(option.label for option in SCHEMA[key].options if option.value == run.settings[key])
        for key in ("method", "data")
    )
    stage = f"depth {round}" if run.is_single_tree else f"round {round}"
    description = f"From Boosting Lab: {method} on {data}, {stage}."
    if table := CATALOGUE.get(run.settings["data"]):
        credit = f"{table.credit} {table.source}".rstrip()
        description += f"\nData: {credit} Licence: {table.licence}."
    if run.dataset.split:
        description += (
            f"\nThe rows are already split: {SPLIT_DESCRIPTIONS[run.dataset.split.strategy]}."
        )
    if transform := run.dataset.target_transform:
        description += f"\n{TRANSFORM_DESCRIPTIONS[transform.kind]}"
    return description
