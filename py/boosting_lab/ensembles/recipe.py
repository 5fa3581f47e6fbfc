"""Hyperparameters that are validated against the method and loss registries."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from boosting_lab.ensembles.hyperparameters import Hyperparameters
from boosting_lab.ensembles.losses import LOSSES
from boosting_lab.ensembles.methods import METHODS, MethodSpec
from boosting_lab.errors import InputError


@dataclass(frozen=True)
class Recipe(Hyperparameters):
    """The settings of one fit. `Hyperparameters` documents the fields.

    Raises:
        InputError: If `method`, `loss` or another named choice is unknown.
    """

    def __post_init__(self) -> None:
        choices: dict[str, Collection[str]] = {
            "method": METHODS,
            "loss": LOSSES,
            "criterion": ("gini", "entropy"),
            "weak_learner": ("tree", "logistic", "forest"),
            "r2_loss": ("linear", "square", "exponential"),
        }
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}; got {value!r}.")

    @property
    def spec(self) -> MethodSpec:
        """The method's fit loops and defaults, and its capabilities under this recipe."""
        spec = METHODS[self.method]
        flags: dict[str, Any] = {
            "bootstraps": self.bootstrap if spec.averages_trees else None,
            "samples_features": self.samples_features,
            "random_thresholds": self.random_thresholds,
        }
        changes = {
            name: flag for name, flag in flags.items() if flag not in (None, getattr(spec, name))
        }
        return replace(spec, **changes) if changes else spec

    def resolve_defaults(self) -> "Recipe":
        """A copy that a fit loop can read without the method's spec."""
        spec = self.spec
        return replace(
            self,
            max_features=self.max_features if spec.samples_features else None,
            bootstrap=spec.bootstraps,
            random_thresholds=spec.random_thresholds,
        )
