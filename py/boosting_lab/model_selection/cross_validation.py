"""Score recipes on folds, sharing work between the recipes."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from typing import TypeVar

import numpy as np

from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.ensembles.training import GrowerCache
from boosting_lab.model_selection.folds import Fold, select_rows
from boosting_lab.model_selection.shared_fits import plan_fits
from boosting_lab.utils.arrays import Bools, Floats
from boosting_lab.utils.tasks import Task, TaskBatch

KeyT = TypeVar("KeyT")


@dataclass(eq=False)
class FoldScores:
    """Arrays have shape (n_candidates, n_folds). A score is NaN until it is computed.

    Attributes:
        train: The score on the rows that the model was fitted to.
        validation: The score on the fold's other rows.
        is_done: Whether `validation` is computed. It is still NaN where the metric is undefined.
        progress: The fraction of the rounds that are done.
        has_new_scores: Whether the latest step set any of `is_done`.
    """

    train: Floats
    validation: Floats
    is_done: Bools
    progress: float = 0.0
    has_new_scores: bool = False

    @classmethod
    def create_empty(cls, candidate_count: int, fold_count: int) -> "FoldScores":
        shape = candidate_count, fold_count
        return cls(np.full(shape, np.nan), np.full(shape, np.nan), np.zeros(shape, dtype=bool))

    def pop_finished(self, pending: dict[KeyT, slice], axis: int) -> dict[KeyT, Floats]:
        """Remove the slices along `axis` that are now done, and return their validation scores."""
        finished = {}
        for key, part in list(pending.items()) if self.has_new_scores else ():
            cells = (slice(None), part) if axis else part
            if self.is_done[cells].all():
                finished[key] = self.validation[cells].copy()
                del pending[key]
        return finished


def cross_validate_recipes(
    problem: Problem,
    recipes: Sequence[Recipe],
    folds: Sequence[Fold],
    metric: Metric,
    train_scores: bool = True,
) -> Generator[FoldScores, None, FoldScores]:
    """Score each recipe on each fold, exactly as separate fits would.

    Args:
        train_scores: Whether to fill in `FoldScores.train` too.

    Yields:
        The result so far, which is always the same object, after each round and each score.
    """
    scores = FoldScores.create_empty(len(recipes), len(folds))
    fits = plan_fits(recipes)
    # One method is finished before the next, so that a leaderboard fills in row by row.
    tasks = [
        task
        for _, method_fits in groupby(fits, key=lambda fit: fit.recipes[0].method)
        for task in product(range(len(folds)), method_fits)
    ]
    batch = TaskBatch(
        partial(FoldScorer, problem, folds, metric, train_scores),
        lambda index: (tasks[index][0], tasks[index][1].recipes),
        [fit.round_count * len(folds[fold_index].train_indices) for fold_index, fit in tasks],
    )
    for results in batch:
        for index, (train, validation) in results:
            fold_index, fit = tasks[index]
            cells = fit.indices, fold_index
            scores.train[cells], scores.validation[cells] = train, validation
            scores.is_done[cells] = True
        scores.progress, scores.has_new_scores = batch.progress, bool(results)
        yield scores
    return scores


class FoldScorer:
    """Runs one shared fit on one fold. Consecutive tasks on a fold sort its columns once."""

    def __init__(
        self, problem: Problem, folds: Sequence[Fold], metric: Metric, train_scores: bool
    ) -> None:
        self.problem, self.folds = problem, folds
        self.metric, self.train_scores = metric, train_scores
        self._fold_cache: dict[int, tuple[Problem, GrowerCache]] = {}

    def __call__(self, task: tuple[int, list[Recipe]]) -> Task[Floats]:
        """The training and the validation scores, shape (2, n_recipes)."""
        fold_index, recipes = task
        problem, fold, (fit,) = self.problem, self.folds[fold_index], plan_fits(recipes)
        if fold_index not in self._fold_cache:
            self._fold_cache = {fold_index: (select_rows(problem, fold.train_indices), {})}
        for round_index, _ in enumerate(fit.run_fit(*self._fold_cache[fold_index])):
            yield round_index / fit.round_count
        scores = np.full((2, len(recipes)), np.nan)
        parts = [(scores[0], fold.train_indices)] if self.train_scores else []
        for part_scores, rows in [*parts, (scores[1], fold.validation_indices)]:
            y, weights = problem.y[rows], problem.weights[rows]
            for indices, predictions in fit.iterate_predictions(problem.X[rows]):
                part_scores[indices] = self.metric.compute_score(predictions, y, weights)
                yield None
        return scores
