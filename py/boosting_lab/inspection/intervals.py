"""Every metric of a set of predictions, with a 95% confidence interval.

An interval covers the sampling of the scored rows, which it assumes to be independent. It does not
cover the variation between models that are fitted to other training rows.
"""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from boosting_lab.ensembles.metrics import METRICS, compute_row_errors, compute_row_losses
from boosting_lab.inspection.evaluation import compute_confusion_matrix
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints

Z = 1.959963984540054  # the 97.5th percentile of the standard normal distribution
RESAMPLE_COUNT = 1_000
MAX_BLOCK_COUNT = 500  # more rows are resampled in random blocks, which bounds the time


@dataclass(frozen=True)
class Score:
    value: float  # NaN if the metric is undefined on these rows
    interval: tuple[float, float] | None  # None if the rows give no estimate of the spread


def score_predictions(
    predictions: Floats, y: Array, n_classes: int, positive_class: int = 1, seed: int = 0
) -> Generator[None, None, dict[str, Score]]:
    """Each of the task's metrics, by its key in METRICS. Use with `yield from`.

    Args:
        predictions: Shape (n_rows, n_outputs), with at least one row.
        n_classes: 0 for regression.
    """
    generator = np.random.Generator(np.random.PCG64(seed))
    if n_classes:
        confusion = compute_confusion_matrix(predictions, y)
        bounds = _compute_confusion_bounds(confusion, positive_class, generator)
        losses = compute_row_losses(predictions, y, n_classes)
        bounds["log_loss"] = _get_percentiles(_resample_means(losses[:, None], generator)[:, 0])
        yield None
        bounds["auc"] = yield from _compute_delong_bounds(predictions, y)
    else:
        bounds = _compute_regression_bounds(predictions, y, generator)
    scores = {}
    for key, metric in METRICS.items():
        if key in bounds:
            value = float(metric.with_positive_class(positive_class).compute_score(predictions, y))
            low, high = map(float, bounds[key])
            scores[key] = Score(value, (low, high) if high - low > 1e-12 * abs(value) else None)
            yield None
    return scores


def compute_wilson_bounds(successes: Array, trials: Array) -> Floats:
    """Wilson's interval for each proportion, shape (2, ...). It is 0 to 1 without trials."""
    variance = successes * ((trials - successes) / np.maximum(trials, 1)) + Z**2 / 4
    centre, radius = successes + Z**2 / 2, Z * np.sqrt(variance)
    bounds: Floats = np.clip(np.array([centre - radius, centre + radius]) / (trials + Z**2), 0, 1)
    return bounds


def _compute_confusion_bounds(
    confusion: Ints, positive_class: int, generator: np.random.Generator
) -> dict[str, Floats]:
    correct, actual, predicted = confusion.diagonal(), confusion.sum(1), confusion.sum(0)
    bounds = {
        "error_rate": compute_wilson_bounds(actual.sum() - correct.sum(), actual.sum()),
        "balanced_accuracy": _combine_wilson_bounds(correct[actual > 0], actual[actual > 0]),
    }
    if len(confusion) == 2:
        classes = np.array([positive_class])
        # F1 = 2J / (1 + J), and the Jaccard index J is a proportion.
        jaccard = compute_wilson_bounds(correct, actual + predicted - correct)[:, positive_class]
        bounds["f1"] = 2 * jaccard / (1 + jaccard)
    else:
        classes = np.flatnonzero(actual + predicted)
        bounds["f1"] = _get_percentiles(_resample_macro_f1(confusion, generator))
    bounds["precision"] = _combine_wilson_bounds(correct[classes], predicted[classes])
    bounds["recall"] = _combine_wilson_bounds(correct[classes], actual[classes])
    return bounds


def _combine_wilson_bounds(successes: Ints, trials: Ints) -> Floats:
    """The interval for a mean of independent proportions: their margins add in quadrature."""
    proportions = successes / np.maximum(trials, 1)
    margins = np.sqrt(((compute_wilson_bounds(successes, trials) - proportions) ** 2).sum(axis=1))
    bounds: Floats = np.clip(proportions.mean() + np.array([-1, 1]) * margins / len(trials), 0, 1)
    return bounds


def _resample_macro_f1(confusion: Ints, generator: np.random.Generator) -> Floats:
    """Resampling rows is the same as drawing the confusion matrix from a multinomial."""
    actual, predicted = np.nonzero(confusion)
    counts, one_hot = confusion[actual, predicted], np.eye(len(confusion))
    draws = generator.multinomial(counts.sum(), counts / counts.sum(), RESAMPLE_COUNT)
    correct = draws @ (one_hot[actual] * one_hot[predicted])
    totals = draws @ (one_hot[actual] + one_hot[predicted])
    scores: Floats = (2 * correct / np.maximum(totals, 1)).sum(axis=1) / (totals > 0).sum(axis=1)
    return scores


def _compute_delong_bounds(probabilities: Floats, y: Ints) -> Generator[None, None, Floats]:
    """DeLong's interval for the AUC, built on the log-odds scale so that it stays in (0, 1)."""
    counts = np.bincount(y, minlength=probabilities.shape[1])
    classes = [1] if len(counts) == 2 else np.flatnonzero(counts).tolist()
    if np.count_nonzero(counts) < 2:
        return np.full(2, np.nan)
    area, influence = 0.0, np.zeros(len(y))
    for k in classes:
        placements = _compute_placements(probabilities[:, k], y == k)
        area += placements[y == k].mean() / len(classes)
        influence += placements / np.where(y == k, counts[k], len(y) - counts[k]) / len(classes)
        yield None
    variance = sum(counts[k] * influence[y == k].var(ddof=1) for k in np.flatnonzero(counts > 1))
    if not 1e-12 < area < 1 - 1e-12:
        return np.full(2, np.nan)
    radius = Z * np.sqrt(variance) / (area * (1 - area))
    bounds: Floats = area / (area + (1 - area) * np.exp([radius, -radius]))
    return bounds


def _compute_placements(scores: Floats, is_positive: Bools) -> Floats:
    """For each row, the share of the other side's rows that it is ranked correctly against."""
    placements = np.empty(len(scores))
    for side, sign in ((is_positive, 1), (~is_positive, -1)):
        own, others = sign * scores[side], np.sort(sign * scores[~side])
        ranks = others.searchsorted(own, "left") + others.searchsorted(own, "right")
        placements[side] = ranks / (2 * len(others))
    return placements


def _compute_regression_bounds(
    predictions: Floats, y: Floats, generator: np.random.Generator
) -> dict[str, Floats]:
    squared_errors, centred = compute_row_errors(predictions, y, 0), y - y.mean()
    columns = np.column_stack([squared_errors, np.sqrt(squared_errors), centred, centred**2])
    mse, mae, mean, mean_square = _resample_means(columns, generator).T
    variance = mean_square - mean**2
    r2 = 1 - mse / np.where(variance > 1e-12 * mean_square, variance, np.nan)
    resampled = {"mse": mse, "rmse": np.sqrt(mse), "mae": mae, "r2": r2}
    return {key: _get_percentiles(values) for key, values in resampled.items()}


def _resample_means(columns: Floats, generator: np.random.Generator) -> Floats:
    """Bootstrap the mean of each column. Returns shape (RESAMPLE_COUNT, n_columns)."""
    block_count = min(len(columns), MAX_BLOCK_COUNT)
    # `random` draws the same values on 32-bit and 64-bit platforms.
    blocks = generator.random(len(columns)).argsort() % block_count
    draws = (generator.random((RESAMPLE_COUNT, block_count)) * block_count).astype(np.intp)
    sums = [np.bincount(blocks, column)[draws].sum(axis=1) for column in columns.T]
    means: Floats = np.column_stack(sums) / np.bincount(blocks)[draws].sum(axis=1)[:, None]
    return means


def _get_percentiles(values: Floats) -> Floats:
    """The 2.5th and 97.5th percentiles, or NaN if any value is NaN."""
    if np.isnan(values).any():
        return np.full(2, np.nan)
    tail_count = len(values) // 40
    return np.sort(values)[[tail_count, -1 - tail_count]]
