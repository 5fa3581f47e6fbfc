"""How scikit-learn's fit will differ from one particular run, and whether by much."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles import Recipe
from boosting_lab.ensembles.class_weights import compute_class_factors
from boosting_lab.export.sklearn_estimator import (
    HISTOGRAM_TREE_PARAMETERS,
    TREE_PARAMETERS,
    uses_histogram_boosting,
)
from boosting_lab.export.spec import ProgramSpec

LARGE_HEADING = "Its figures can be far from the lab's, because in this run:"
ERROR_RATE_TOLERANCE = 0.05
RELATIVE_MSE_TOLERANCE = 0.25
MIN_STABLE_ROWS = 100  # with fewer training rows, one tied split can move the figures widely
MIN_STABLE_TREES = 30  # with fewer, so can the random draws
MAX_OOB_WARNING_PROBABILITY = 1e-3
MIN_FEATURE_DIFFERENCE = 1e-7  # scikit-learn's trees treat closer values as equal
PRECISION_SAMPLE_ROWS = 2000
HISTOGRAM_BINS = 255


@dataclass(frozen=True)
class Difference:
    text: str
    is_large: bool = False  # it can change the error rate or the MSE widely


def format_differences(differences: Sequence[Difference]) -> str:
    """A heading and a list for the large differences, if any, and then for the rest."""
    large = [f"- {item.text}" for item in differences if item.is_large]
    small = [f"- {item.text}" for item in differences if not item.is_large]
    if not large:
        return "\n".join(["Its errors should be near the lab's. What differs in this run:", *small])
    return "\n".join(
        [LARGE_HEADING, *large, *(["It also differs in that:", *small] if small else [])]
    )


def get_tolerance(spec: ProgramSpec) -> float:
    """The largest deviation from the lab's error rate or MSE that still counts as near."""
    if spec.classify:
        return ERROR_RATE_TOLERANCE
    return RELATIVE_MSE_TOLERANCE * max(metrics["error"] for metrics in spec.metrics.values())


def needs_imputation(spec: ProgramSpec) -> bool:
    return spec.has_missing and spec.recipe.spec.is_boosting and not uses_histogram_boosting(spec)


def supports_oob_score(spec: ProgramSpec) -> bool:
    """Whether `oob_score=True` is all but sure to run with no warning and no error.

    It warns if a row is in every bootstrap sample, and can fail if a sample holds every row.
    """
    n_rows, n_trees = len(spec.samples["train"]), spec.recipe.n_rounds
    weights = np.ones(n_rows)
    if class_weight := spec.recipe.class_weight:
        y, n_classes = spec.samples["train"].y, len(spec.dataset.classes)
        weights = compute_class_factors(class_weight, y, n_classes, weights)
    in_bag_probabilities = 1 - (1 - weights / weights.sum()) ** spec.draw_count
    full_sample_probability = math.exp(math.lgamma(n_rows + 1) - n_rows * math.log(n_rows))
    risk = float((in_bag_probabilities**n_trees).sum()) + n_trees * full_sample_probability
    return risk < MAX_OOB_WARNING_PROBABILITY


def find_differences(spec: ProgramSpec) -> Iterator[Difference]:
    if spec.recipe.spec.reweights_rows:
        yield from _find_adaboost_differences(spec)
    elif spec.recipe.spec.fits_residuals:
        yield from _find_gradient_differences(spec)
    elif spec.recipe.spec.averages_trees:
        yield from _find_averaging_differences(spec)
    if spec.recipe.weak_learner != "logistic":
        yield from _find_split_differences(spec)
    yield from _find_data_differences(spec)


def _find_averaging_differences(spec: ProgramSpec) -> Iterator[Difference]:
    recipe = spec.recipe
    # With stumps, the few features that were drawn decide the prediction.
    yield _describe_random_draws(recipe.n_rounds < MIN_STABLE_TREES or recipe.max_depth == 1)
    if spec.bootstrap_groups is not None:
        yield Difference(
            "Its bootstrap draws each row separately, where the lab drew copies of a row together.",
            is_large=True,
        )
    if not recipe.spec.bootstraps:
        return
    if not supports_oob_score(spec):
        yield Difference(
            "Its out-of-bag score is unreliable with so few trees or rows, so it is left out."
        )
    elif spec.bootstrap_groups is not None:
        yield Difference(
            "Its out-of-bag score treats copies of a drawn row as unseen, so it is optimistic.",
            is_large=True,
        )


def _find_adaboost_differences(spec: ProgramSpec) -> Iterator[Difference]:
    recipe = spec.recipe
    if errors := spec.unit_vote_errors:
        yield _describe_effect(
            spec,
            f"Learner {recipe.n_rounds} fits every training row, so in the lab it decides alone. "
            "scikit-learn gives it a vote of 1, which earlier learners can outvote. By that rule",
            errors[spec.scored_sample],
        )
    if spec.classify and recipe.resample:
        yield Difference("It can only reweight the rows, where the lab resampled them.", True)
    elif not spec.classify and not recipe.resample:
        yield Difference("It always resamples the rows, where the lab reweighted them.", True)
    elif recipe.resample or recipe.weak_learner == "forest":
        yield _describe_random_draws(is_large=True)
    if recipe.weak_learner == "logistic":
        yield Difference(
            "Its logistic regression does not standardise by each round's weights, and stops at "
            "a looser tolerance. Later rounds amplify the change.",
            is_large=True,
        )
    if recipe.learning_rate > 1:
        yield Difference(
            "At a learning rate above 1 a few rows take nearly all the weight, so rounding "
            "decides splits and when boosting stops.",
            is_large=True,
        )
    if spec.classify:
        yield Difference(
            "It squeezes probabilities towards even odds, so its log loss is not comparable."
        )


def _find_gradient_differences(spec: ProgramSpec) -> Iterator[Difference]:
    recipe = spec.recipe
    if spec.halved_round_count:
        yield Difference(
            f"The lab halved steps that would overshoot, in {spec.halved_round_count} of "
            f"{recipe.n_rounds} rounds. scikit-learn takes them whole, so its loss can rise.",
            is_large=True,
        )
    loss, is_histogram = spec.loss_class, uses_histogram_boosting(spec)
    if is_histogram and not recipe.second_order:
        yield Difference(
            f"It has the {loss.sklearn_name} loss only in HistGradientBoosting, which chooses "
            "splits by gradient and hessian. The lab chose them by the gradient alone: turn on "
            "XGBoost-style gain to match.",
            is_large=True,
        )
    if recipe.second_order and not is_histogram:
        yield Difference(
            f"It has the {loss.sklearn_name} loss only in GradientBoosting, which chooses splits "
            "by the gradient alone and has no lambda. The lab used the hessian too.",
            is_large=True,
        )
    if recipe.second_order and recipe.gamma:
        yield Difference(f"It has no gamma, where the lab pruned with {recipe.gamma:g}.", True)
    absent_parameters = [
        name
        for name in TREE_PARAMETERS
        if name not in HISTOGRAM_TREE_PARAMETERS and getattr(recipe, name) != getattr(Recipe, name)
    ]
    if is_histogram and absent_parameters:
        yield Difference(f"It has no {' or '.join(absent_parameters)}, which the lab used.", True)
    if recipe.subsample < 1 and is_histogram:
        yield Difference("It cannot subsample rows, as the lab did.", True)
    elif recipe.subsample < 1:
        yield _describe_random_draws(is_large=True)
    if not recipe.newton and (loss.formulas.hessian or loss.formulas.line_search):
        yield Difference("It sizes each leaf's step to the loss; the lab had that off.", True)
    if loss.has_two_valued_residuals:
        yield Difference(
            f"Under {loss.label.lower()} loss a residual has only two values, so many splits tie, "
            "and each choice changes later rounds.",
            is_large=True,
        )


def _find_split_differences(spec: ProgramSpec) -> Iterator[Difference]:
    recipe, X = spec.recipe, spec.samples["train"].X
    ties = Difference("It picks at random between equally good splits.")
    if spec.reversed_tie_error is not None:
        cause = f"{ties.text} With ties going to the last feature and not the first,"
        ties = _describe_effect(spec, cause, spec.reversed_tie_error)
    if len(X) < MIN_STABLE_ROWS:
        ties = Difference(f"{ties.text} With only {len(X)} training rows, many splits tie.", True)
    yield ties
    is_histogram = uses_histogram_boosting(spec)
    bin_count = recipe.max_bins or (HISTOGRAM_BINS if is_histogram else None)
    if bin_count and len(X) > bin_count:
        sklearn_search, lab_search = "tries every threshold", f"used up to {bin_count} bins"
        if is_histogram:
            sklearn_search = f"cuts a feature into up to {bin_count} bins"
            lab_search = "placed its own bin edges" if recipe.max_bins else "tried every threshold"
        text = f"It {sklearn_search}, where the lab {lab_search}."
        yield Difference(text, is_large=bin_count < HISTOGRAM_BINS)
    if not is_histogram and _loses_precision(spec):
        yield Difference(
            "It rounds features to 32 bits and ignores differences under 1e-7, which merges "
            "many values of a feature here. Centre and scale that feature first.",
            is_large=True,
        )


def _find_data_differences(spec: ProgramSpec) -> Iterator[Difference]:
    if spec.categorical and spec.recipe.weak_learner != "logistic":
        yield Difference(
            "It sees a column for each category, so a split separates only one from the rest.", True
        )
    if needs_imputation(spec):
        yield Difference("It rejects missing values, so they become the median.", True)
    if spec.absent_classes:
        yield Difference("It knows only the classes that have training rows.", True)


def _describe_effect(spec: ProgramSpec, cause: str, error: float) -> Difference:
    """`cause`, completed by the `error` that the lab's own model has under scikit-learn's rule."""
    lab_error = spec.metrics[spec.scored_sample]["error"]
    metric, style = ("error", ".2%") if spec.classify else ("MSE", ".5g")
    effect = f"be {error:{style}}, not {lab_error:{style}}"
    if math.isclose(error, lab_error):
        effect = "not change"
    text = f"{cause} the lab's {spec.scored_sample} {metric} would {effect}."
    return Difference(text, is_large=abs(error - lab_error) > get_tolerance(spec) / 2)


def _describe_random_draws(is_large: bool) -> Difference:
    return Difference("Its random draws are not the lab's, as with another seed.", is_large)


def _loses_precision(spec: ProgramSpec) -> bool:
    """Whether scikit-learn merges over a tenth of the distinct values of any feature."""
    values = np.sort(spec.samples["train"].X[:PRECISION_SAMPLE_ROWS], axis=0)
    distinct = (np.diff(values, axis=0) > 0).sum(axis=0)
    limit = np.finfo(np.float32).max
    rounded = values.clip(-limit, limit).astype(np.float32).astype(np.float64)
    kept = (np.diff(rounded, axis=0) > MIN_FEATURE_DIFFERENCE).sum(axis=0)
    return bool((kept < 0.9 * distinct).any())
