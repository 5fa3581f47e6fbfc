"""What a fit loop works with: the rows, the hyperparameters, a sampler and a tree grower."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from boosting_lab.ensembles.class_weights import compute_class_factors
from boosting_lab.ensembles.hyperparameters import Hyperparameters
from boosting_lab.ensembles.losses import Loss, get_loss_class
from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.problem import Problem
from boosting_lab.ensembles.rounds import Member
from boosting_lab.ensembles.sampling import RowSampler, StreamState
from boosting_lab.ensembles.scorer import Scorer
from boosting_lab.ensembles.subspaces import grow_in_subspaces
from boosting_lab.errors import InputError
from boosting_lab.trees import (
    Criterion,
    Entropy,
    FeatureMatrix,
    FitTarget,
    Gini,
    GrowthParameters,
    SquaredError,
    Tree,
    TreeGrower,
)
from boosting_lab.utils.arrays import Bools, Floats, Ints, Keys

# Trees x rows x features grown together. A large batch spreads the overhead of numpy's calls. A
# small one lets the page show a result, or cancel the fit, within about 30 ms.
INTERACTIVE_BATCH_CELLS = 100_000
MAX_BATCH_CELLS = 500_000
# With this many rows for each distinct value the search uses histograms, which are smaller.
HISTOGRAM_ROWS_PER_VALUE = 10
HISTOGRAM_BATCH_FACTOR = 3
CONCURRENT_FEATURES = 8  # a forest searches further drawn features in turn, in far less memory
ROW_COST_IN_FEATURES = 2  # moving a row down one level costs about as much as two features

GrowerCache = dict[tuple[int | None, bytes], TreeGrower]  # by max_bins and the mask of rows


class TrainingData:
    """A problem as a fit loop sees it. Validation rows are present, with a weight of 0.

    Args:
        params: From `Recipe.resolve_defaults`. `n_rounds` counts only the rounds to add.
        previous_model, stream_state: Where an earlier fit ended, for a warm start.
        grower_cache: Shared by consecutive fits to one X, so that its columns are sorted once.

    Attributes:
        X, y, n_classes, categorical: As in `Problem`.
        weights: Sample weights, shape (n_rows,).
        row_mask: Whether each row's weight is positive; `rows` has their indices.
        has_unit_weights: Whether every weight is 1.
        take_grown_members: If set, returns the members that other workers grew from these seeds,
            or an empty list if `grow_members` must grow them.
    """

    def __init__(
        self,
        problem: Problem,
        params: Hyperparameters,
        validation_mask: Bools | None = None,
        interactive: bool = True,
        previous_model: Ensemble | None = None,
        stream_state: StreamState = None,
        grower_cache: GrowerCache | None = None,
    ) -> None:
        self.params, self._previous_model = params, previous_model
        self.X, self.y, self.n_classes = problem.X, problem.y, problem.n_classes
        self.categorical = problem.categorical
        self.weights: Floats = problem.weights
        if validation_mask is not None:
            self.weights = problem.weights * ~validation_mask
        self.row_mask = self.weights > 0
        self.rows = np.flatnonzero(self.row_mask)
        self.has_unit_weights = bool((self.weights == 1).all())
        self.sampler = RowSampler(
            self.weights,
            params.seed,
            problem.groups,
            params.max_samples,
            bool(params.bootstrap),
            stream_state,
        )
        self.criterion: Criterion = SquaredError()
        if self.n_classes:
            self.criterion = (Entropy if params.criterion == "entropy" else Gini)(self.n_classes)
        self.interactive = interactive
        self.take_grown_members: Callable[[Keys], list[Member]] | None = None
        growers = {} if grower_cache is None else grower_cache
        if (key := (params.max_bins, self.row_mask.tobytes())) not in growers:
            growers.clear()  # one sorted copy of X at a time
            matrix = FeatureMatrix(self.X, self.categorical, params.max_bins, self.row_mask)
            growers[key] = TreeGrower(matrix)
        self._grower = growers[key]
        self._growth_parameters = GrowthParameters(
            params.max_depth,
            params.min_samples_leaf,
            params.max_features,
            "random" if params.random_thresholds else "best",
            params.min_samples_split,
            params.min_weight_fraction_leaf,
            params.min_impurity_decrease,
            params.max_leaf_nodes,
            params.ccp_alpha,
        )
        self.has_random_splits = bool(params.max_features or params.random_thresholds)

    @cached_property
    def loss(self) -> Loss:
        """Gradient boosting's loss on these rows."""
        loss_class = get_loss_class(self.params.loss, classify=self.n_classes > 0)
        return loss_class(self.y, self.weights, self.n_classes, self.params)

    def compute_initial_scores(self) -> Floats:
        """Each row's score before gradient boosting's first round, shape (n_rows, n_channels)."""
        if (model := self._previous_model) is None:
            return np.tile(self.loss.compute_initial_score(), (len(self.y), 1))
        self.loss.compute_initial_score()  # validates y
        scorer = Scorer(model, self.X)  # it adds in the loop's order, so the rounding is the same
        for batch in model.get_batch_slices(len(self.y)):
            scorer.add_members(model.members[batch])
        return scorer.total

    def create_target(self, weights: Floats) -> FitTarget:
        """What trees on y are fitted to. `weights` has shape (n_rows,) or (n_trees, n_rows)."""
        if not self.n_classes:
            return FitTarget(self.y, weights, self.criterion)
        if self.params.class_weight == "balanced_subsample" and self.params.bootstrap:
            samples = np.atleast_2d(weights)
            factors = [
                compute_class_factors("balanced", self.y, self.n_classes, w) for w in samples
            ]
            weights = weights * np.reshape(factors, weights.shape)
        if class_weight := self.params.tree_class_weight:
            unit_weights = self.row_mask.astype(np.float64)
            weights = weights * compute_class_factors(
                class_weight, self.y, self.n_classes, unit_weights
            )
            if not weights.any(axis=-1).all():
                raise InputError("class_weight is zero for every row in a tree's sample.")
        return FitTarget(self.y, weights, self.criterion)

    def grow_trees(
        self, target: FitTarget, seeds: Keys | None = None, max_features: int | None = None
    ) -> list[Tree]:
        """One tree for each seed, or for each row of the target's weights."""
        parameters = self._growth_parameters
        if max_features:
            parameters = replace(parameters, max_features=max_features)
        return self._grower.grow_trees(target, parameters, seeds)

    def grow_members(self, target: FitTarget, seeds: Keys) -> list[Member]:
        """A tree for each seed, each with a vote of 1."""
        if self.take_grown_members and (members := self.take_grown_members(seeds)):
            return members
        if (
            self.params.max_tree_features
            or self.params.bootstrap_features
            or self.params.fit_learner
        ):
            matrix, parameters = self._grower.matrix, self._growth_parameters
            return grow_in_subspaces(matrix, target, parameters, seeds, self.params)
        pairs = zip(self.grow_trees(target, seeds), seeds.tolist(), strict=True)
        return [Member((tree,), vote=1.0, seed=seed) for tree, seed in pairs]

    def grow_and_apply(self, target: FitTarget) -> tuple[list[Tree], list[Ints]]:
        """The trees, and for each of them every row's leaf."""
        seeds = None
        if self.has_random_splits:
            seeds = self.sampler.draw_seeds(len(np.atleast_2d(target.targets)))
        return self._grower.grow_and_apply(target, self._growth_parameters, seeds)

    def finish_trees(self) -> None:
        self._grower.complete_trees()

    def iterate_batch_sizes(self) -> Iterator[int]:
        """How many independent trees to grow at a time. The sizes add up to `n_rounds`."""
        n_rows, n_features = self.X.shape
        searched_features = self.params.max_features or n_features
        batch_cells = INTERACTIVE_BATCH_CELLS
        if not self.interactive:
            batch_cells = MAX_BATCH_CELLS
            if searched_features < n_features:
                concurrent = CONCURRENT_FEATURES + searched_features // 4
                searched_features = min(searched_features, concurrent)
            if HISTOGRAM_ROWS_PER_VALUE * int(self._grower.matrix.code_counts.sum()) < n_rows:
                batch_cells *= HISTOGRAM_BATCH_FACTOR
        size = max(1, batch_cells // (n_rows * (searched_features + ROW_COST_IN_FEATURES)))
        for grown_count in range(0, self.params.n_rounds, size):
            yield min(size, self.params.n_rounds - grown_count)
