"""What an estimator keeps about its calls to `fit`, for `warm_start` and the lazy attributes."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boosting_lab.ensembles import Checkpoint, Fit, Recipe
from boosting_lab.ensembles.sampling import RowSampler, StreamState
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Floats, Ints


@dataclass(frozen=True)
class SampleRecord:
    """The arguments of a fit's `RowSampler`. They take far less memory than its draws."""

    row_count: int
    weights: Floats | None  # None if all are 1
    groups: Ints | None
    stream_state: StreamState


@dataclass(frozen=True)
class Segment:
    """The rounds that one call to `fit` added."""

    recipe: Recipe  # as the fit loop saw it, with the number of these rounds as `n_rounds`
    tree_parameters: dict[str, Any]
    samples: SampleRecord | None  # only for averaged trees

    @classmethod
    def from_fit(
        cls, fit: Fit, tree_parameters: dict[str, Any], start: Checkpoint | None
    ) -> "Segment":
        """Describe a finished fit, which continued from `start`."""
        data, samples = fit.data, None
        if fit.recipe.spec.averages_trees:
            weights = None if data.has_unit_weights else data.weights.copy()
            samples = SampleRecord(
                len(data.y), weights, fit.problem.groups, start.stream_state if start else None
            )
        assert isinstance(data.params, Recipe) and fit.checkpoint
        round_count = len(fit.checkpoint.model.members) - (len(start.model.members) if start else 0)
        return cls(replace(data.params, n_rounds=round_count), tree_parameters, samples)

    def iterate_draws(self) -> Iterator[Ints]:
        """Repeat the draws: how often each tree drew each row, shape (n_rows,)."""
        samples, recipe = self.samples, self.recipe
        assert samples is not None
        sampler = RowSampler(
            np.ones(samples.row_count) if samples.weights is None else samples.weights,
            recipe.seed,
            samples.groups,
            recipe.max_samples,
            bool(recipe.bootstrap),
            samples.stream_state,
        )
        for _ in range(recipe.n_rounds):
            yield sampler.draw_bootstraps(1)[0][0]


@dataclass(frozen=True)
class FitHistory:
    """Every round since the last fit without `warm_start`."""

    segments: tuple[Segment, ...]
    checkpoint: Checkpoint
    loss_curves: Floats | None  # from `LossCurves.get_curves`, for gradient boosting

    def iterate_draws(self) -> Iterator[Ints]:
        for segment in self.segments:
            yield from segment.iterate_draws()

    def list_tree_parameters(self) -> list[dict[str, Any]]:
        """Those of each round."""
        return [s.tree_parameters for s in self.segments for _ in range(s.recipe.n_rounds)]

    def check_can_continue(self, recipe: Recipe, row_count: int, oob_score: bool) -> None:
        round_count, first = len(self.checkpoint.model.members), self.segments[0]
        if recipe.n_rounds < round_count:
            raise InputError(
                f"With warm_start=True, n_estimators must be at least the {round_count} rounds "
                f"already fitted; got {recipe.n_rounds}."
            )
        if recipe.loss != first.recipe.loss:
            raise InputError("With warm_start=True, loss must be that of the earlier fit.")
        if oob_score and any(s.samples and s.samples.row_count != row_count for s in self.segments):
            raise InputError(
                "With warm_start=True, oob_score requires the rows of the earlier fit."
            )
        if recipe.n_rounds == round_count:
            message = f"warm_start=True adds no trees, because n_estimators is still {round_count}."
            warnings.warn(message, stacklevel=3)
