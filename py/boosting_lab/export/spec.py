"""The run that a generated program reproduces."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.ensembles import Loss, Recipe, get_loss_class
from boosting_lab.ensembles.class_weights import compute_class_factors
from boosting_lab.utils.arrays import Ints


@dataclass(frozen=True)
class ProgramSpec:
    """A run as it stood at one round. Only `dataset` may hold text that a user wrote."""

    description: str
    dataset: Dataset
    samples: dict[str, Rows]  # "train", then "validation" and "test" if they have rows
    recipe: Recipe  # truncated at the round
    metrics: dict[str, dict[str, float]]  # those on screen, by sample and then by metric
    axis_limit: float | None = None  # generated features lie within plus or minus this
    halved_round_count: int = 0  # rounds in which gradient boosting halved a step
    # If AdaBoost ended on a perfect learner: each sample's error, had that learner's vote been 1.
    unit_vote_errors: dict[str, float] | None = None
    reversed_tie_error: float | None = None  # see tie_sensitivity.py
    is_empty: bool = False  # AdaBoost rejected its first learner
    cut_depth: int | None = None  # the depth at which a single tree is cut, after its fit

    @property
    def classify(self) -> bool:
        return bool(self.dataset.classes)

    @property
    def scored_sample(self) -> str:
        """The sample on which a program is compared with the lab."""
        return "test" if "test" in self.samples else "train"

    @property
    def recipe_without_early_stopping(self) -> Recipe:
        """The recipe that fits the same model to `samples["train"]` alone."""
        recipe = replace(self.recipe, validation_fraction=0.0)
        if not (recipe.class_weight and "validation" in self.samples):
            return recipe
        # The lab balanced the classes before it held rows out.
        y, n_classes = self.dataset.train.y, len(self.dataset.classes)
        weights = np.ones(n_classes)
        weights[y] = compute_class_factors(recipe.class_weight, y, n_classes, np.ones(len(y)))
        return replace(recipe, class_weight=tuple(weights.tolist()))

    @property
    def loss_class(self) -> type[Loss]:
        return get_loss_class(self.recipe.loss, self.classify)

    @property
    def bootstrap_groups(self) -> Ints | None:
        """Each training row's group, shape (n_rows,), if the bootstrap draws whole groups."""
        return self.samples["train"].groups if self.recipe.spec.bootstraps else None

    @property
    def draw_count(self) -> int:
        """The size of a bootstrap sample that draws each row separately."""
        return max(1, int((self.recipe.max_samples or 1) * len(self.samples["train"])))

    @property
    def categorical(self) -> list[int]:
        return [i for i, f in enumerate(self.dataset.features) if f.categories is not None]

    @property
    def has_missing(self) -> bool:
        return any(np.isnan(rows.X).any() for rows in self.samples.values())

    @property
    def absent_classes(self) -> list[int]:
        present = set(self.samples["train"].y.tolist())
        return [k for k in range(len(self.dataset.classes)) if k not in present]
