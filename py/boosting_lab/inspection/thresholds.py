"""One class against the rest: the outcome of every decision threshold, and calibration."""

from dataclasses import dataclass

import numpy as np

from boosting_lab.inspection.intervals import compute_wilson_bounds
from boosting_lab.utils.arrays import Array, Floats, Ints

THRESHOLD_STEP_COUNT = 1_000
TIE_TOLERANCE = 5e-13  # as in `predict_classes`
CALIBRATION_BIN_COUNT = 10


@dataclass(frozen=True)
class ThresholdSweep:
    """Each array has one value for each of `thresholds`. A ratio of 0 to 0 is NaN."""

    thresholds: Floats  # 0, 0.001, ..., 1
    true_positives: Ints
    false_positives: Ints
    false_negatives: Ints
    true_negatives: Ints
    precision: Floats
    recall: Floats
    false_positive_rate: Floats
    f1: Floats
    cost: Floats  # the total over all rows


def get_tie_offset(positive_class: int) -> float:
    """A row is positive if its probability exceeds the threshold plus this.

    A tie goes to the first class, so that a threshold of 0.5 agrees with `predict_classes`.
    """
    return TIE_TOLERANCE if positive_class else -TIE_TOLERANCE


def compute_threshold_sweep(
    probabilities: Floats, y: Ints, positive_class: int, fp_cost: float, fn_cost: float
) -> ThresholdSweep:
    """`probabilities` has shape (n_rows, n_classes). The costs are those of one error."""
    thresholds = np.arange(THRESHOLD_STEP_COUNT + 1) / THRESHOLD_STEP_COUNT
    cutoffs = thresholds + get_tie_offset(positive_class)
    positives = np.sort(probabilities[y == positive_class, positive_class])
    negatives = np.sort(probabilities[y != positive_class, positive_class])
    fn, tn = positives.searchsorted(cutoffs, "right"), negatives.searchsorted(cutoffs, "right")
    tp, fp = len(positives) - fn, len(negatives) - tn
    return ThresholdSweep(
        thresholds=thresholds,
        true_positives=tp,
        false_positives=fp,
        false_negatives=fn,
        true_negatives=tn,
        precision=_divide_counts(tp, tp + fp),
        recall=_divide_counts(tp, tp + fn),
        false_positive_rate=_divide_counts(fp, fp + tn),
        f1=_divide_counts(2 * tp, 2 * tp + fp + fn),
        cost=fp * float(fp_cost) + fn * float(fn_cost),
    )


def compute_bayes_threshold(fp_cost: float, fn_cost: float) -> float:
    """The cheapest threshold if the probabilities are calibrated, to the sweep's precision."""
    step = round(THRESHOLD_STEP_COUNT * fp_cost / (fp_cost + fn_cost))
    return min(max(step, 1), THRESHOLD_STEP_COUNT - 1) / THRESHOLD_STEP_COUNT


def find_cheapest_threshold(sweep: ThresholdSweep) -> float:
    """The threshold with the lowest cost. Of several, the median one."""
    cheapest = np.flatnonzero(sweep.cost <= sweep.cost.min() * (1 + 1e-12))
    return float(sweep.thresholds[cheapest[len(cheapest) // 2]])


@dataclass(frozen=True)
class Calibration:
    """One value for each tenth of the probability scale that holds a row."""

    row_counts: Ints
    mean_probability: Floats
    positive_share: Floats
    low: Floats  # Wilson's 95% interval for `positive_share`
    high: Floats


def compute_calibration(probabilities: Floats, y: Ints, positive_class: int) -> Calibration:
    scores = probabilities[:, positive_class]
    bins = np.linspace(0, 1, CALIBRATION_BIN_COUNT + 1)[1:-1].searchsorted(scores)
    is_used = np.bincount(bins) > 0
    counts, score_sums, positive_counts = (
        np.bincount(bins, weights)[is_used] for weights in (None, scores, y == positive_class)
    )
    low, high = compute_wilson_bounds(positive_counts, counts)
    return Calibration(counts, score_sums / counts, positive_counts / counts, low, high)


def _divide_counts(numerator: Array, denominator: Array) -> Floats:
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))
