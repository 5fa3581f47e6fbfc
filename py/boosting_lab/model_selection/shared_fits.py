"""One fit in place of several.

The first n rounds of an ensemble are the ensemble of n rounds, and a tree with a depth limit or a
cost-complexity alpha is the top of the tree without them. Random draws do not spoil either: a
round's depend only on earlier rounds, and a node's only on its path from the root.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np

from boosting_lab.ensembles import METHODS, Ensemble, Fit, Member, Problem, Recipe, Scorer
from boosting_lab.ensembles.training import GrowerCache
from boosting_lab.trees import Tree, compute_node_alphas, prune_by_alpha
from boosting_lab.utils.arrays import Floats

MAX_BATCH_PREDICTIONS = 1_000_000  # recipes x rows x outputs computed at a time


class SharedFit:
    """The fit that contains the model of each of `recipes`.

    Attributes:
        indices: The index of each recipe among those given to `plan_fits`.
        round_count: The most rounds that `run_fit` makes.
    """

    def __init__(self, recipes: list[Recipe], indices: list[int]) -> None:
        self.recipes, self.indices = recipes, indices
        self.round_count = max(r.n_rounds for r in recipes) if recipes[0].spec.is_ensemble else 1

    def run_fit(
        self, problem: Problem, cache: GrowerCache, interactive: bool = True
    ) -> Generator[None, None, None]:
        """Fit, and yield after each round. This replaces the result of an earlier run."""
        fit = Fit(problem, self.get_largest_recipe(), interactive, grower_cache=cache)
        self._model = fit.model
        self._kept_counts = [0]  # by the rounds made; early stopping keeps only some of them
        for _ in fit:
            self._kept_counts.append(fit.best_round)
            yield

    def get_model(self, recipe: Recipe) -> Ensemble:
        """The model that a fit of `recipe` alone would return."""
        return replace(self._model, members=self._model.members[: self._count_members(recipe)])

    def iterate_predictions(self, X: Floats) -> Iterator[tuple[list[int], Floats]]:
        """Yield some of `indices`, and their predictions: shape (n_indices, n_rows, n_outputs)."""
        model, counts = self._model, [self._count_members(recipe) for recipe in self.recipes]
        if min(counts) == max(counts):  # also if AdaBoost rejected its first learner
            predictions = model.predict(X, counts[0])
            yield self.indices, np.broadcast_to(predictions, (len(counts), *predictions.shape))
            return
        scorer, stages = Scorer(model, X), np.array(counts) - 1
        for batch in model.get_batch_slices(len(X)):
            staged = scorer.add_members(model.members[batch])
            if len(found := np.flatnonzero((batch.start <= stages) & (stages < batch.stop))):
                yield [self.indices[i] for i in found], staged[stages[found] - batch.start]

    def get_largest_recipe(self) -> Recipe:
        """What `run` fits."""
        return replace(self.recipes[0], n_rounds=self.round_count)

    def release_model(self) -> None:
        """Free the trees, so that a search holds one model at a time."""
        del self._model

    def _count_members(self, recipe: Recipe) -> int:
        return self._kept_counts[min(recipe.n_rounds, len(self._kept_counts) - 1)]


class SharedTree(SharedFit):
    """A single tree, for recipes that differ in `max_depth` and `ccp_alpha`."""

    def get_model(self, recipe: Recipe) -> Ensemble:
        tree = prune_by_alpha(self._limit_depth(recipe.max_depth), recipe.ccp_alpha)
        return replace(self._model, members=[Member((tree,), vote=1.0)])

    def iterate_predictions(self, X: Floats) -> Iterator[tuple[list[int], Floats]]:
        for max_depth in dict.fromkeys(recipe.max_depth for recipe in self.recipes):
            pairs = zip(self.recipes, self.indices, strict=True)
            selected = [(r.ccp_alpha, index) for r, index in pairs if r.max_depth == max_depth]
            alphas, indices = map(list, zip(*sorted(selected), strict=True))
            tree = self._limit_depth(max_depth)
            nodes = tree.apply(X)
            if not any(alphas):
                yield indices, tree.value[nodes][None].repeat(len(indices), axis=0)
                continue
            # A row moves up to its node's parent once alpha prunes the parent's split.
            parent_alphas = np.append(compute_node_alphas(tree), np.inf)[tree.parent]
            row_alphas = parent_alphas[nodes]
            size = max(1, MAX_BATCH_PREDICTIONS // (len(X) * tree.value.shape[1]))
            for start in range(0, len(alphas), size):
                batch_nodes = []
                for alpha in alphas[start : start + size]:
                    while alpha and len(rows := (row_alphas <= alpha).nonzero()[0]):
                        nodes[rows] = parents = tree.parent[nodes[rows]]
                        row_alphas[rows] = parent_alphas[parents]
                    batch_nodes.append(nodes.copy())
                yield indices[start : start + size], tree.value.take(batch_nodes, axis=0)

    def get_largest_recipe(self) -> Recipe:
        depths = [recipe.max_depth for recipe in self.recipes]
        max_depth = None if None in depths else max(filter(None, depths), default=0)
        return replace(self.recipes[0], max_depth=max_depth, ccp_alpha=0.0)

    def _limit_depth(self, max_depth: int | None) -> Tree:
        (tree,) = self._model.members[0].learners
        assert isinstance(tree, Tree)
        if max_depth is None or max_depth >= tree.depth.max():
            return tree
        return tree.prune_to_depth(max_depth)


def plan_fits(recipes: Sequence[Recipe]) -> list[SharedFit]:
    """Group the recipes into as few fits as give each exactly its own model."""
    indices_by_key: dict[tuple[object, ...], list[int]] = {}
    for index, recipe in enumerate(recipes):
        fields = vars(recipe) | dict.fromkeys(_list_shared_fields(recipe))
        fields["max_samples"] = repr(recipe.max_samples)  # 1 is one row, and 1.0 is all
        indices_by_key.setdefault(tuple(fields.values()), []).append(index)
    fits = []
    for indices in indices_by_key.values():
        group = [recipes[index] for index in indices]
        fit_class = SharedTree if "ccp_alpha" in _list_shared_fields(group[0]) else SharedFit
        fits.append(fit_class(group, indices))
    return fits


def _list_shared_fields(recipe: Recipe) -> tuple[str, ...]:
    if METHODS[recipe.method].is_ensemble or recipe.pruned_paths:
        return ("n_rounds",)
    # A depth limit changes where a budget of leaves is spent. With class weights, a node's value
    # rounds differently as a leaf, which can break a tie.
    if recipe.max_leaf_nodes or recipe.class_weight or recipe.tree_class_weight:
        return ("n_rounds", "ccp_alpha")
    return ("n_rounds", "ccp_alpha", "max_depth")
