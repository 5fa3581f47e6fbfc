"""Measures how much a run depends on the rule that breaks ties between splits."""

from collections.abc import Generator

from boosting_lab.ensembles import Fit, Problem, metrics
from boosting_lab.export.spec import ProgramSpec

MAX_REFIT_SIZE = 2_000_000  # rows x features x rounds: a larger refit would delay the preview


def compute_reversed_tie_error(spec: ProgramSpec) -> Generator[None, None, float | None]:
    """The error on `spec.scored_sample` of a refit with the features in reverse order.

    A tie goes to the first feature, so nothing else changes. Yields after each round. Returns None
    if the run is too large or cut short, or if its trees are randomised anyway.
    """
    train, scored = spec.samples["train"], spec.samples[spec.scored_sample]
    recipe, n_classes = spec.recipe_without_early_stopping, len(spec.dataset.classes)
    if recipe.spec.averages_trees or recipe.weak_learner != "tree":
        return None
    if spec.cut_depth:  # a refit would be the whole tree
        return None
    if train.X.size * recipe.n_rounds > MAX_REFIT_SIZE:
        return None
    categorical = [feature.categories is not None for feature in spec.dataset.features]
    fit = Fit(Problem(train.X[:, ::-1], train.y, n_classes, None, categorical[::-1]), recipe)
    for _ in fit:
        yield None
    return float(
        metrics.compute_error(fit.model.predict(scored.X[:, ::-1].copy()), scored.y, n_classes)
    )
