"""Choose among candidates from their scores on folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import Recipe
from boosting_lab.utils.arrays import Floats

TIE_TOLERANCE = 1e-9  # relative; values that are closer differ only by rounding


@dataclass(frozen=True)
class ScoreSummary:
    """Arrays have an element for each candidate, over the folds on which it has a score.

    Attributes:
        standard_deviations: The sample standard deviation. NaN with fewer than two scores.
        standard_errors: That, over the square root of the number of scores.
        best_index: The simplest candidate with the best mean.
        one_se_index: The simplest candidate whose mean is within one standard error of that.
    """

    means: Floats
    standard_deviations: Floats
    standard_errors: Floats
    best_index: int
    one_se_index: int


def summarize_scores(
    scores: Floats, greater_is_better: bool, simplicity_order: Sequence[int] | None = None
) -> ScoreSummary:
    """Average over folds, and apply the one-standard-error rule (Breiman and others, 1984).

    Args:
        scores: Shape (n_candidates, n_folds), with NaN where there is no score. If there is none
            at all, the simplest candidate is chosen.
        simplicity_order: The candidates' indices, simplest first. The default is ascending.
    """
    counts = np.count_nonzero(~np.isnan(scores), axis=1)
    means = np.nansum(scores, axis=1) / np.where(counts > 0, counts, np.nan)
    squares = np.nansum((scores - means[:, None]) ** 2, axis=1)
    deviations = np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))
    standard_errors = deviations / np.sqrt(np.maximum(counts, 1))
    order = np.array(range(len(scores)) if simplicity_order is None else simplicity_order)
    losses = np.where(counts > 0, -means if greater_is_better else means, np.inf)

    def find_simplest(max_loss: float) -> int:
        return int(order[np.argmax(losses[order] <= max_loss + abs(max_loss) * TIE_TOLERANCE)])

    best_index = find_simplest(losses.min())
    one_se_index = find_simplest(losses[best_index] + np.nan_to_num(standard_errors[best_index]))
    return ScoreSummary(means, deviations, standard_errors, best_index, one_se_index)


def order_by_simplicity(recipes: Sequence[Recipe]) -> list[int]:
    """The recipes' indices, most constrained first: by tree size, tree count, then step size."""

    def get_complexity(index: int) -> tuple[float, ...]:
        recipe = recipes[index]
        return (
            -recipe.ccp_alpha,
            recipe.max_leaf_nodes or math.inf,
            recipe.max_depth or math.inf,
            -recipe.min_samples_leaf,
            -recipe.min_samples_split,
            -recipe.min_weight_fraction_leaf,
            -recipe.min_impurity_decrease,
            recipe.n_rounds,
            recipe.learning_rate,
            -recipe.gamma,
            -recipe.reg_lambda,
            recipe.max_features or math.inf,
            recipe.subsample,
            recipe.max_bins or math.inf,
        )

    return sorted(range(len(recipes)), key=get_complexity)
