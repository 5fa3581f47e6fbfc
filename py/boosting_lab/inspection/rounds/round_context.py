"""The state of a run after one round: the input of every inspector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import Ensemble, GradientRound, Recipe, Round, SmallForest
from boosting_lab.ensembles.class_weights import compute_class_factors
from boosting_lab.ensembles.losses import Loss, get_loss_class
from boosting_lab.ensembles.methods.spec import MethodSpec
from boosting_lab.trees import FitTarget, Tree
from boosting_lab.utils.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class RoundContext:
    dataset: Dataset
    recipe: Recipe
    model: Ensemble  # truncated to `number` members; a single tree is cut at that depth
    number: int
    round_record: Round | None  # None in round 0
    validation_mask: Bools | None = None  # the validation rows of early stopping
    requested_part: int = 0
    first_added_id: int | None = None  # for generated data: the ID of the first added point
    final_tree: Tree | None = None  # a single tree at its full depth

    @property
    def spec(self) -> MethodSpec:
        return self.recipe.spec

    @cached_property
    def loss(self) -> Loss:
        """Gradient boosting's loss on the training rows, with its constants as of this round."""
        n_classes = len(self.dataset.classes)
        loss = get_loss_class(self.recipe.loss, classify=n_classes > 0)(
            self.dataset.train.y, self.sample_weights, n_classes, self.recipe
        )
        if isinstance(self.round_record, GradientRound):
            loss.compute_derivatives(self.round_record.score)
        return loss

    @cached_property
    def training_mask(self) -> Bools:
        """A mask over the training rows that is False for validation rows."""
        return (
            np.ones(len(self.dataset.train), bool)
            if self.validation_mask is None
            else ~self.validation_mask
        )

    @property
    def has_class_weights(self) -> bool:
        return bool(self.recipe.class_weight and self.dataset.classes)

    @cached_property
    def sample_weights(self) -> Floats:
        """Each training row's weight before round 1: 1 or its class's, and 0 if it is held out."""
        y, weights = self.dataset.train.y, np.ones(len(self.dataset.train))
        if self.has_class_weights:
            n_classes = len(self.dataset.classes)
            weights = compute_class_factors(self.recipe.class_weight, y, n_classes, weights)
        return weights * self.training_mask

    @cached_property
    def training_indices(self) -> Ints:
        return np.flatnonzero(self.training_mask)

    @property
    def trees(self) -> list[Tree]:
        """The round's trees: one, one for each class, those of a small forest, or none."""
        learners = self.round_record.member.learners if self.round_record else ()
        if learners and isinstance(learners[0], SmallForest):
            return list(learners[0].trees)
        return [learner for learner in learners if isinstance(learner, Tree)]

    @property
    def parts(self) -> list[str]:
        """Labels for `trees`, or an empty list if there are fewer than two."""
        if len(self.trees) < 2:
            return []
        if self.spec.fits_residuals:
            return [f"Tree for {name}" for name in self.dataset.classes]
        return [f"Tree {part + 1} of {len(self.trees)}" for part in range(len(self.trees))]

    @property
    def part(self) -> int:
        return max(0, min(self.requested_part, len(self.trees) - 1))

    @property
    def tree(self) -> Tree:
        return self.trees[self.part]

    @property
    def fit_target(self) -> FitTarget:
        """The targets, weights and criterion that `tree` was fitted with."""
        assert self.round_record
        return self.round_record.goals[self.part]

    def format_row_name(self, row: int) -> str:
        """The name of the training row at this index: "row 17" or "added point 2"."""
        row_id = int(self.dataset.train.ids[row])
        added_number = self.get_added_number(row_id)
        return f"added point {added_number}" if added_number else f"row {row_id + 1}"

    def get_added_number(self, row_id: int) -> int | None:
        """The number, from 1, of a point that the user added. None for any other row."""
        if self.first_added_id is None or row_id < self.first_added_id:
            return None
        return row_id - self.first_added_id + 1

    @property
    def weighting_note(self) -> str:
        """A sentence that says how rows are weighted in `tree`, or "" if they count equally."""
        if self.is_resampled:
            unit = "the times that it was drawn"
        elif self.spec.reweights_rows:
            unit = "its AdaBoost weight"
        elif self.has_class_weights:
            unit = "its class's weight"
        else:
            return ""
        return f" The shares and impurities are weighted: each row counts by {unit}."

    @property
    def is_resampled(self) -> bool:
        """Whether `tree` was fitted to rows drawn with replacement."""
        resamples = self.recipe.resample or bool(self.parts)
        return self.spec.bootstraps or (self.spec.reweights_rows and resamples)
