"""Grow the independent trees of one ensemble in several workers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from boosting_lab.ensembles.fit import Fit
from boosting_lab.ensembles.problem import Problem
from boosting_lab.ensembles.recipe import Recipe
from boosting_lab.ensembles.rounds import Member
from boosting_lab.ensembles.sampling import StreamState
from boosting_lab.ensembles.training import ROW_COST_IN_FEATURES
from boosting_lab.utils.parallel import count_workers, is_parallel, map_tasks, split_range

# Within a factor of about 3 on a laptop's core, which is enough to tell small fits from large.
SECONDS_PER_TREE = 2e-4
SECONDS_PER_CELL = 1e-8  # for one row and one searched feature, at one level of a tree


def grow_round_range(
    problem: Problem,
    recipe: Recipe,
    rounds: range,
    interactive: bool = False,
    stream_state: StreamState = None,
) -> list[Member]:
    """The members that a fit of an averaging method makes in `rounds`, without the earlier ones.

    Args:
        interactive: As in `Fit`.
        stream_state: The random stream at round 0, if a warm start has moved it.
    """
    fit = Fit(problem, replace(recipe, n_rounds=len(rounds)), interactive)
    fit.data.sampler.seek_bootstrap(stream_state, rounds.start)
    return fit.finish_rounds().members


def distribute_rounds(fit: Fit, n_jobs: int | None) -> None:
    """Before the first round: have workers grow the trees, if the method and the size suit that.

    The fit loop still makes every draw, so it yields the same rounds and ends in the same state.
    """
    if not (is_parallel(n_jobs) and fit.recipe.spec.averages_trees):
        return
    data = fit.data
    recipe = replace(fit.recipe, n_rounds=data.params.n_rounds, seed=data.params.seed)
    worker_count = count_workers(n_jobs, estimate_fit_seconds(fit.problem, recipe))
    if worker_count == 1:
        return
    # Whole batches, so that every array is computed exactly as in a serial fit.
    batch_size = 1 if recipe.fit_learner else next(data.iterate_batch_sizes())
    tasks = [
        (fit.problem, recipe, rounds, data.interactive, data.sampler.get_state())
        for rounds in split_range(recipe.n_rounds, worker_count, batch_size)
    ]

    def generate_members() -> Iterator[Member]:
        for members in list(map_tasks(grow_round_range, tasks, worker_count)):
            yield from members

    if len(tasks) > 1:
        grown_members = generate_members()
        data.take_grown_members = lambda seeds: list(islice(grown_members, len(seeds)))


def estimate_fit_seconds(problem: Problem, recipe: Recipe) -> float:
    """A rough serial time. Infinite for an external learner, whose cost is unknown."""
    spec, (row_count, feature_count) = recipe.spec, problem.X.shape
    tree_count = recipe.n_rounds if spec.is_ensemble else 1
    if recipe.fit_learner and tree_count:
        return math.inf
    if spec.fits_residuals and problem.n_classes > 2:
        tree_count *= problem.n_classes
    searched_count = recipe.resolve_defaults().max_features or feature_count
    level_count = min(recipe.max_depth or math.inf, math.log2(row_count))
    cell_count: float = row_count * (searched_count + ROW_COST_IN_FEATURES) * level_count
    return tree_count * (SECONDS_PER_TREE + SECONDS_PER_CELL * cell_count)
