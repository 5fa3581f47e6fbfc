"""Run a recipe on a problem, one round at a time."""

from collections.abc import Iterator
from contextvars import copy_context
from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles.class_weights import compute_class_factors
from boosting_lab.ensembles.early_stopping import (
    AccuracyRule,
    ValidationRule,
    choose_validation_rows,
)
from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.problem import Problem
from boosting_lab.ensembles.recipe import Recipe
from boosting_lab.ensembles.rounds import Round
from boosting_lab.ensembles.sampling import StreamState
from boosting_lab.ensembles.training import GrowerCache, TrainingData
from boosting_lab.ensembles.weak_learners import list_trees, pad_category_sets
from boosting_lab.errors import InputError

# To broadcast a column over a matrix whose rows are shorter than its ufunc buffer, numpy first
# copies the column. At the default size of 8192 it would do so in most of a small tree's search.
UFUNC_BUFFER_SIZE = 1024


@dataclass(frozen=True)
class Checkpoint:
    """What a later fit needs in order to add the rounds that a longer fit would have made."""

    model: Ensemble  # with the rounds after `Fit.best_round` too
    seed: int
    stream_state: StreamState


class Fit:
    """An iterator of rounds. Each round adds its member to `model`; AdaBoost may yield none.

    Args:
        problem: The training rows.
        recipe: The method and its hyperparameters.
        interactive: If False, trees grow in larger batches. The rounds are the same.
        checkpoint: An earlier fit to continue, until there are `n_rounds` rounds in all.
        grower_cache: As in `TrainingData`.

    Attributes:
        model: The ensemble so far.
        data: What the fit loop works with.
        checkpoint: After `finish_rounds`, where this fit ended.
        stop_reason: A sentence, once boosting has stopped before `n_rounds`.
        validation_mask: The rows held out for early stopping, shape (n_rows,), or None.
    """

    def __init__(
        self,
        problem: Problem,
        recipe: Recipe,
        interactive: bool = True,
        checkpoint: Checkpoint | None = None,
        grower_cache: GrowerCache | None = None,
    ) -> None:
        self.problem, self.recipe, self.checkpoint = problem, recipe, checkpoint
        problem, params = _apply_class_weight(problem, recipe), recipe.resolve_defaults()
        previous_model = stream_state = None
        if checkpoint:
            if not recipe.spec.can_continue:
                raise InputError(f"method={recipe.method!r} cannot continue from a checkpoint.")
            previous_model, stream_state = checkpoint.model, checkpoint.stream_state
            round_count = recipe.n_rounds - len(previous_model.members)
            params = replace(params, n_rounds=round_count, seed=checkpoint.seed)
        self.validation_mask = mask = choose_validation_rows(problem, params)
        self.data = TrainingData(
            problem, params, mask, interactive, previous_model, stream_state, grower_cache
        )
        if previous_model:
            self.model = replace(previous_model, members=[])
        else:
            self.model = recipe.spec.create_model(self.data)
        self.stop_reason: str | None = None
        self._validation_rule = None
        if mask is not None:
            self._validation_rule = ValidationRule(problem, recipe, self.model, mask)
        for member in previous_model.members if previous_model else ():
            self.model.members.append(member)
            if self._validation_rule:
                self.stop_reason = self._validation_rule.check_latest_round()
        self._rounds = self._generate_rounds()
        self._context = copy_context()  # numpy's settings in here do not reach the caller
        self._context.run(np.setbufsize, UFUNC_BUFFER_SIZE)

    def __iter__(self) -> "Fit":
        return self

    def __next__(self) -> Round:
        return self._context.run(next, self._rounds)

    @property
    def best_round(self) -> int:
        """How many rounds to keep: all so far, or with early stopping those up to the best."""
        rule = self._validation_rule
        return rule.best_round if rule else len(self.model.members)

    @property
    def validation_losses(self) -> list[float]:
        """With early stopping, the validation loss after each round."""
        return self._validation_rule.losses if self._validation_rule else []

    def finish_rounds(self) -> Ensemble:
        """Run the remaining rounds, and return the model up to `best_round`."""
        for _ in self:
            pass
        if self.checkpoint:  # the earlier rows may have had more categories, or fewer
            trees = [tree for member in self.model.members for tree in list_trees(member)]
            category_count = max(tree.category_sets.shape[1] for tree in trees)
            for tree in trees:
                pad_category_sets(tree, category_count)
        whole_model = replace(self.model, members=list(self.model.members))
        stream_state = self.data.sampler.get_state()
        self.checkpoint = Checkpoint(whole_model, self.data.params.seed, stream_state)
        del self.model.members[self.best_round :]
        return self.model

    def _generate_rounds(self) -> Iterator[Round]:
        rounds = self.recipe.spec.get_fit_loop(classify=self.problem.n_classes > 0)(self.data)
        rules: list[ValidationRule | AccuracyRule] = []
        if self._validation_rule:
            rules.append(self._validation_rule)
        if self.model.hard_votes and self.recipe.target_accuracy:
            rules.append(AccuracyRule(self.data, self.model, self.recipe.target_accuracy))
        while not self.stop_reason:
            try:
                latest = next(rounds)
            except StopIteration as stop:
                self.stop_reason = stop.value
                break
            self.model.members.append(latest.member)
            for rule in rules:
                self.stop_reason = rule.check_latest_round() or self.stop_reason
            yield latest
        self.data.finish_trees()


def _apply_class_weight(problem: Problem, recipe: Recipe) -> Problem:
    """The problem, with `class_weight` multiplied into its sample weights."""
    class_weight, y, n_classes = recipe.class_weight, problem.y, problem.n_classes
    if not (class_weight and n_classes):
        return problem
    if class_weight == "balanced_subsample" and recipe.spec.bootstraps:
        return problem  # `TrainingData.create_target` balances each sample
    # As in scikit-learn, an ensemble balances the weights, and a single tree the row counts.
    counts = problem.weights if recipe.spec.is_ensemble else np.sign(problem.weights)
    weights = problem.weights * compute_class_factors(class_weight, y, n_classes, counts)
    return Problem(
        problem.X, y, n_classes, weights, problem.categorical, problem.groups, problem.time_ordered
    )
