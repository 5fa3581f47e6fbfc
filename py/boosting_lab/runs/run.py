"""An incremental fit: computed in short time slices, and scored after every round."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from time import perf_counter

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import Ensemble, Fit, Member, Recipe, Round, Scorer, list_trees
from boosting_lab.runs.memory import (
    EVICTION_THRESHOLD_BYTES,
    TABLE_COPY_COUNT,
    MemoryAccount,
    discard_leaf_costs,
)
from boosting_lab.runs.plane import Plane, build_plane
from boosting_lab.runs.recipe import build_problem, build_recipe
from boosting_lab.runs.round_cache import RoundCache
from boosting_lab.runs.scores import ScoreHistory, select_metric
from boosting_lab.settings import Settings
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Floats

SLICE_SECONDS = 0.025
MAX_SLICE_CELLS = 400_000  # rounds x rows x outputs scored at once
DEFAULT_METRICS = ("error", "loss")

NO_POINTS_MESSAGE = "There are no training points yet. Tap the map to add some."


@dataclass(frozen=True)
class RoundSlice:
    """Consecutive rounds. The arrays are rounds x rows x outputs, over `Run.X`."""

    rounds: list[Round]
    predictions: Floats  # the ensemble's, after each round
    contributions: Floats  # each round's own


class Run:
    """Round 0 is the model before any tree. For a single tree, round d is that tree cut at depth d.

    A run never reads its test rows except to score them.
    """

    def __init__(self, settings: Settings, dataset: Dataset) -> None:
        self.settings, self.dataset = settings, dataset
        self.recipe = build_recipe(settings, dataset)
        self.is_single_tree = not self.recipe.spec.is_ensemble
        self.planned_rounds: int = settings["depth" if self.is_single_tree else "trees"]
        start_time = perf_counter()
        self.fit = Fit(build_problem(dataset), self.recipe) if len(dataset.train) else None
        self.fit_seconds = (
            perf_counter() - start_time
        )  # spent on fitting, without scoring or drawing
        self.model = self.fit.model if self.fit else _create_uniform_model(len(dataset.classes))
        self.members: list[Member] = []
        self.is_done = self.fit is None
        self.is_streaming = False  # while true, only the call that draws the run may advance it
        self.memory = MemoryAccount()

        self._rounds = _iterate_rounds(self.fit) if self.fit else iter(())
        self.round_cache = RoundCache(
            len(dataset.train), partial(_refit_rounds, dataset, self.recipe)
        )
        self._output_count = max(1, len(dataset.classes))
        self._set_scored_rows()
        self.scores = self.create_score_history(*DEFAULT_METRICS)

    def create_score_history(self, *metric_names: str) -> ScoreHistory:
        """Curves of these values of the setting `metric`, with round 0 scored."""
        validation_mask = self.fit.validation_mask if self.fit else None
        has_out_of_bag = self.recipe.spec.bootstraps
        scores = ScoreHistory(self.dataset, validation_mask, has_out_of_bag, metric_names)
        scores.add_initial_predictions(self.model.predict(self.X, rounds=0))
        return scores

    def add_metric(self, name: str) -> None:
        """Before the first round: also score this value of the setting `metric`."""
        if select_metric(name, self.dataset)[0] not in self.scores.metrics:
            self.scores = self.create_score_history(*self.scores.metrics, name)

    def add_scored_rows(self, X: Floats) -> None:
        """Before the first round: also predict these rows, after the train and test rows."""
        del self.X, self._scorer  # free them first: two copies of a large table may not fit
        self._set_scored_rows(X)

    def _set_scored_rows(self, *extra_rows: Floats) -> None:
        self.X = np.concatenate([self.dataset.train.X, self.dataset.test.X, *extra_rows])
        self._scorer = Scorer(self.model, self.X)

    @cached_property
    def plane(self) -> Plane:
        return build_plane(self.settings, self.dataset)

    @property
    def totals(self) -> Floats:
        """The summed contributions of all fitted members, shape (len(X), n_outputs)."""
        return self._scorer.total

    @property
    def round_count(self) -> int:
        return len(self.members)

    @property
    def best_round(self) -> int:
        """The round that is the run's result: the last, or the best one when stopping early."""
        return self.fit.best_round if self.fit and not self.is_single_tree else self.round_count

    @property
    def final_tree(self) -> Tree | None:
        """A single tree at its full depth, from round 1 on. None for an ensemble."""
        if not (self.is_single_tree and self.model.members):
            return None
        return list_trees(self.model.members[0])[0]

    @property
    def stop_reason(self) -> str | None:
        if self.fit is None:
            return NO_POINTS_MESSAGE
        if self.is_single_tree and self.is_done and self.round_count < self.planned_rounds:
            assert self.final_tree
            return _describe_tree_end(self.recipe, self.final_tree)
        reason, recipe = self.fit.stop_reason, self.recipe
        if (
            reason
            and recipe.class_weight
            and (recipe.validation_fraction or recipe.target_accuracy)
        ):
            reason += " The stopping rule uses the class weights, and the curves do not."
        return reason

    def get_model_at(self, round: int) -> Ensemble:
        """The ensemble after `round` rounds."""
        members = self.members[:round]
        return replace(self.model, members=members[-1:] if self.is_single_tree else members)

    def advance_fit(self, seconds: float = SLICE_SECONDS) -> RoundSlice:
        """Fit for about `seconds`, and for at least one round if any remain."""
        self.memory.check_limit()
        start_time = perf_counter()
        max_round_count = max(1, MAX_SLICE_CELLS // (len(self.X) * self._output_count or 1))
        rounds: list[Round] = []
        for fitted_round in self._rounds:
            rounds.append(fitted_round)
            if self.round_count + len(rounds) < self.planned_rounds and (
                len(rounds) >= max_round_count or perf_counter() > start_time + seconds
            ):
                break
        else:
            self.is_done = True
        self.fit_seconds += perf_counter() - start_time
        return self._score_rounds(rounds)

    def finish_fit(self) -> "Run":
        while not self.is_done:
            self.advance_fit()
        return self

    def predict_members(self, scorer: Scorer, members: list[Member]) -> tuple[Floats, Floats]:
        """The staged predictions and the contributions of the next `members`, on `scorer.X`."""
        if self.is_single_tree:
            predictions = self.model.compute_contributions(members, scorer.X)
            return predictions, predictions
        return scorer.add_members(members), scorer.contributions

    def _score_rounds(self, rounds: list[Round]) -> RoundSlice:
        members = [fitted_round.member for fitted_round in rounds]
        if not members:
            empty = np.empty((0, len(self.X), self._output_count))
            return RoundSlice([], empty, empty)
        predictions, contributions = self.predict_members(self._scorer, members)
        self.scores.add_rounds(rounds, predictions, contributions)
        self.round_cache.add_rounds(rounds)
        self.members += members
        self.memory.add_members(members, len(self.X) if self.model.aggregation == "median" else 0)
        if self.memory.used_bytes + TABLE_COPY_COUNT * self.X.nbytes > EVICTION_THRESHOLD_BYTES:
            self.round_cache.evict_rounds()
        if self.memory.used_bytes > EVICTION_THRESHOLD_BYTES and not self.is_single_tree:
            discard_leaf_costs(self.members)
        return RoundSlice(rounds, predictions, contributions)


def _describe_tree_end(recipe: Recipe, tree: Tree) -> str:
    """Why a single tree is shallower than `max_depth`."""
    depth = int(tree.depth.max())
    if recipe.ccp_alpha or recipe.pruned_paths:
        return f"After pruning, the tree ends at depth {depth}."
    reason = "no leaf could be split further"
    if tree.n_leaves == recipe.max_leaf_nodes:
        reason = f"it reached the cap of {tree.n_leaves:,} leaves"
    elif recipe.min_impurity_decrease or recipe.min_samples_split > 2:
        reason += " within the limits set"
    return f"The tree stopped at depth {depth}: {reason}."


def _refit_rounds(dataset: Dataset, recipe: Recipe) -> Iterator[Round]:
    return _iterate_rounds(Fit(build_problem(dataset), recipe))


def _iterate_rounds(fit: Fit) -> Iterator[Round]:
    return fit if fit.recipe.spec.is_ensemble else _iterate_depths(fit)


def _iterate_depths(fit: Fit) -> Iterator[Round]:
    for full_round in fit:
        (tree,) = full_round.member.learners
        assert isinstance(tree, Tree)
        for depth in range(1, max(1, int(tree.depth.max())) + 1):
            yield replace(full_round, member=Member((tree.prune_to_depth(depth),), vote=1.0))


def _create_uniform_model(n_classes: int) -> Ensemble:
    initial_score = np.full(n_classes, 1 / n_classes) if n_classes else np.zeros(1)
    return Ensemble(n_classes, "mean", initial_score)
