"""Limits the memory of all live runs to what a browser tab can allocate.

`check_fit_memory` refuses a fit before it starts, from an estimate. `MemoryAccount` then counts
the actual usage, in case the estimate was too low.
"""

import gc
import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import count
from weakref import WeakSet

import numpy as np

from boosting_lab.ensembles import Fit, Member, Problem, Recipe, list_trees
from boosting_lab.ensembles.weak_learners import FOREST_SIZE
from boosting_lab.errors import InputError

MAX_RUN_BYTES = 300_000_000  # the trees of one run; enough for any forest on generated data
EVICTION_THRESHOLD_BYTES = 250_000_000  # above this, a run evicts cached rounds and leaf costs
MAX_SMALL_RUN_BYTES = 50_000_000  # any number of runs may be this large at once
ESTIMATE_TOLERANCE = 1.15  # a running fit stops only once it is this far past its limit
MAX_SCORE_BYTES = 500_000_000  # the per-row arrays of one round
SCORE_ARRAY_COUNT = 6  # arrays of rows x classes that are live at once
GRADIENT_SCORE_ARRAY_COUNT = 16  # with residuals, hessians and a tree for each class
TABLE_COPY_COUNT = 5  # a table's text, columns, split and codes, in units of a run's X
NODE_BYTES = 39  # apart from its value, its categories and its leaf cost
MEDIAN_BYTES = 10  # for each row and member: a running median keeps every output, and sorts some

# A boosted tree's size depends on how much of the target earlier rounds have explained, which
# follows rounds x learning rate. So a few rounds at a high rate stand in for many at a low one.
PILOT_BOOSTING_ROUNDS = 20
PILOT_AVERAGING_ROUNDS = 2
MAX_PILOT_LEARNING_RATE = 0.5

_accounts: "WeakSet[MemoryAccount]" = WeakSet()
_serial_numbers = count()


class MemoryAccount:
    """The bytes that one run's trees use. Only the oldest of the large runs may keep growing.

    Attributes:
        estimated_bytes: From `check_fit_memory`.
        is_reserved: While true, later runs count the estimate as used already.
    """

    def __init__(self) -> None:
        self.used_bytes, self.estimated_bytes, self.is_reserved = 0, 0.0, False
        self._serial_number = next(_serial_numbers)
        _accounts.add(self)

    def add_members(self, members: Sequence[Member], median_row_count: int = 0) -> None:
        self.used_bytes += sum(_count_bytes(member, median_row_count) for member in members)

    def get_limit(self) -> int:
        older_accounts = (
            other for other in _accounts if other._serial_number < self._serial_number
        )
        is_shared = any(
            max(other.used_bytes, other.estimated_bytes * other.is_reserved) > MAX_SMALL_RUN_BYTES
            for other in older_accounts
        )
        return MAX_SMALL_RUN_BYTES if is_shared else MAX_RUN_BYTES

    def check_limit(self) -> None:
        if self.used_bytes <= MAX_SMALL_RUN_BYTES:
            return
        if self.used_bytes > ESTIMATE_TOLERANCE * self.get_limit():
            gc.collect()  # a cancelled run can outlive its last use in a reference cycle
        if self.used_bytes > ESTIMATE_TOLERANCE * self.get_limit():
            raise InputError(
                f"These trees need more memory than the limit of {self.get_limit() / 1e6:.0f} MB. "
                "Use fewer trees, less depth or a larger leaf size."
            )


def discard_leaf_costs(members: Sequence[Member]) -> None:
    """Free a seventh of a forest. Only `Tree.impurity` needs them, and no ensemble view does."""
    for member in members:
        for tree in list_trees(member):
            tree.leaf_cost = None


def check_fit_memory(
    problem: Problem, recipe: Recipe, scored_row_count: int
) -> Generator[None, None, float]:
    """Raise InputError if the fit would not fit in memory. Use with `yield from`.

    Args:
        scored_row_count: The training and test rows, which the run predicts after every round.

    Returns:
        The model's estimated bytes, or 0 if its upper bound made an estimate unnecessary.
    """
    array_count = GRADIENT_SCORE_ARRAY_COUNT if recipe.spec.fits_residuals else SCORE_ARRAY_COUNT
    if array_count * 8 * scored_row_count * problem.n_classes > MAX_SCORE_BYTES:
        raise InputError(
            f"Scoring {scored_row_count:,} rows for {problem.n_classes} classes needs more memory "
            f"than the limit of {MAX_SCORE_BYTES / 1e6:.0f} MB. Use fewer rows or classes."
        )
    is_median = recipe.spec.reweights_rows and not problem.n_classes
    median_row_count = scored_row_count * is_median
    round_count = recipe.n_rounds if recipe.spec.is_ensemble else 1
    upper_bound = round_count * _bound_round_bytes(problem, recipe, median_row_count)
    if upper_bound <= MAX_SMALL_RUN_BYTES:
        return 0.0
    gc.collect()
    limit = MemoryAccount().get_limit()
    if upper_bound <= limit or not recipe.spec.is_ensemble:
        return 0.0
    estimate = yield from estimate_model_bytes(problem, recipe, median_row_count, limit)
    limit = min(limit, MemoryAccount().get_limit())  # another run may have started meanwhile
    if estimate > limit:
        qualifier = " beside the other set-up" if limit < MAX_RUN_BYTES else ""
        raise InputError(
            f"{round_count:,} rounds at depth {recipe.max_depth} would need {estimate / 1e6:,.0f} "
            f"MB of memory or more, and the limit{qualifier} is {limit / 1e6:.0f} MB. Use fewer "
            "trees, less depth or a larger leaf size."
        )
    return estimate


def estimate_model_bytes(
    problem: Problem, recipe: Recipe, median_row_count: int = 0, limit: float = math.inf
) -> Generator[None, None, float]:
    """Estimate an ensemble's size from a short pilot fit, which ends once `limit` is passed."""
    pilot = replace(recipe, n_rounds=min(recipe.n_rounds, PILOT_AVERAGING_ROUNDS))
    rounds_per_pilot_round = recipe.n_rounds / pilot.n_rounds
    if recipe.spec.is_boosting:
        pilot_round_count = min(recipe.n_rounds, PILOT_BOOSTING_ROUNDS)
        max_speedup = max(1, MAX_PILOT_LEARNING_RATE / recipe.learning_rate)
        rounds_per_pilot_round = min(recipe.n_rounds / pilot_round_count, max_speedup)
        learning_rate = recipe.learning_rate * rounds_per_pilot_round
        pilot = replace(recipe, n_rounds=pilot_round_count, learning_rate=learning_rate)
    fit, estimate, round_bytes = Fit(problem, pilot), 0.0, 0
    for fitted_round in fit:
        round_bytes = _count_bytes(fitted_round.member, median_row_count)
        estimate += rounds_per_pilot_round * round_bytes
        if estimate > limit:
            return estimate
        yield None
    if fit.stop_reason:
        return estimate
    return estimate + (recipe.n_rounds - rounds_per_pilot_round * pilot.n_rounds) * round_bytes


def _bound_round_bytes(problem: Problem, recipe: Recipe, median_row_count: int) -> float:
    """The bytes of a round whose trees are as large as their limits allow."""
    leaf_count = min(2 ** (recipe.max_depth or 64), len(problem.y) / recipe.min_samples_leaf)
    leaf_count = min(leaf_count, recipe.max_leaf_nodes or math.inf)
    tree_count, output_count = 1, max(1, problem.n_classes)
    if recipe.spec.fits_residuals:
        tree_count, output_count = (output_count if output_count > 2 else 1), 1
    elif recipe.spec.reweights_rows and recipe.weak_learner == "forest":
        tree_count = FOREST_SIZE
    category_count = np.nanmax(problem.X[:, problem.categorical], initial=-1) + 1
    leaf_bytes = 2 * (NODE_BYTES + 8 * output_count) + float(category_count)
    return tree_count * leaf_count * leaf_bytes + MEDIAN_BYTES * median_row_count


def _count_bytes(member: Member, median_row_count: int) -> int:
    return MEDIAN_BYTES * median_row_count + sum(
        NODE_BYTES * tree.n_nodes + tree.value.nbytes + tree.category_sets.nbytes
        for tree in list_trees(member)
    )
