"""Find features that alone predict the target so well that they probably contain it."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.data.tables.duplicates import group_equal_rows
from boosting_lab.utils.formatting import quote_text
from boosting_lab.utils.scheduling import run_to_completion

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

MAX_SAMPLED_ROWS = 2_000
MAX_SAMPLED_CELLS = 500_000
MIN_ROWS = 20
MIN_CLASS_ROWS = 5  # a smaller class cannot be both fitted and scored
MIN_GROUPS = 20
FOLD_COUNT = 5
MIN_R2 = 0.98
# The error rate, plus a margin for chance, must be within this fraction of guessing's. The margin
# spares a strong feature of a small table, such as the petal width of Iris.
MAX_RELATIVE_ERROR = 0.1
MARGIN_STANDARD_ERRORS = 3.5


@dataclass(frozen=True)
class Leak:
    """A likely leak. `score` is the balanced accuracy, or the R² of the target's ranks."""

    feature: str
    score: float
    is_classification: bool

    def __str__(self) -> str:
        score = f"{self.score:.1%} balanced accuracy"
        if not self.is_classification:
            score = f"R² {self.score:.3f} on ranks"
        return (
            f"{quote_text(self.feature)} alone predicts the target almost perfectly ({score}). "
            "Drop it unless it is known before the target is."
        )


def find_leaks(dataset: Dataset) -> list[Leak]:
    """Return the features that alone predict the target almost perfectly, highest score first.

    Each feature is cross-validated on a sample of the training rows, with a nearest-value lookup
    as the model. An identifier that only memorizes rows therefore scores no better than chance.
    """
    return run_to_completion(find_leaks_in_steps(dataset))


def find_leaks_in_steps(dataset: Dataset) -> Generator[None, None, list[Leak]]:
    """`find_leaks` as a cancellable generator."""
    train, is_classification = dataset.train, bool(dataset.classes)
    row_limit = min(MAX_SAMPLED_ROWS, MAX_SAMPLED_CELLS // len(dataset.features))
    rows = _sample_rows(train.y, is_classification, row_limit)
    distinct, codes, counts = np.unique(train.y[rows], return_inverse=True, return_counts=True)
    if len(rows) < MIN_ROWS or len(distinct) < 2:
        return []
    if is_classification:  # one-hot, weighted so that every class counts equally
        targets = np.eye(len(counts))[codes] / counts
    else:  # ranks, so that a few extreme values cannot decide the score
        ranks = (np.cumsum(counts) - counts / 2)[codes]
        targets = (ranks - ranks.mean())[:, None]
    folds = _assign_folds(train, rows)

    leaks = []
    for index, feature in enumerate(dataset.features):
        yield None
        values = train.X[rows, index]
        if train.time_ordered and (np.diff(values) >= 0).all():
            continue  # the time axis, which follows any trend
        predictions = _predict_out_of_fold(values, targets, folds, feature.categories is None)
        if is_classification:
            error_counts = np.bincount(codes, predictions.argmax(axis=1) != codes)
            error = float((error_counts / counts).mean())
            standard_error = np.sqrt((error_counts / counts / counts).sum()) / len(counts)
            upper_bound = error + MARGIN_STANDARD_ERRORS * standard_error
            is_leak = upper_bound <= MAX_RELATIVE_ERROR * (1 - 1 / len(counts))
        else:
            error = float(((predictions - targets) ** 2).sum() / (targets**2).sum())
            is_leak = 1 - error >= MIN_R2
        if is_leak:
            leaks.append(Leak(feature.name, 1 - error, is_classification))
    return sorted(leaks, key=lambda leak: -leak.score)


def _sample_rows(y: NDArray[np.generic], is_classification: bool, row_limit: int) -> Indices:
    """Return ascending row indices, with an equal limit for each class to keep the rare ones."""
    order = np.random.default_rng(0).random(len(y)).argsort()
    if not is_classification:
        return np.sort(order[:row_limit])
    labels = y[order].astype(np.intp)
    classes = np.flatnonzero(np.bincount(labels) >= MIN_CLASS_ROWS)
    samples = [order[labels == label][: row_limit // len(classes)] for label in classes]
    return np.sort(np.concatenate([order[:0], *samples]))


def _assign_folds(train: Rows, rows: Indices) -> Indices:
    """Return each row's fold. Groups, copies and neighbours in time share one."""
    if train.time_ordered:
        return np.arange(len(rows)) * MIN_GROUPS // len(rows) % FOLD_COUNT
    if train.groups is None:
        groups = group_equal_rows([*train.X[rows].T.copy(), train.y[rows].astype(np.float64)])
    else:
        groups = np.unique(train.groups[rows], return_inverse=True)[1]
    if groups.max() + 1 < MIN_GROUPS:  # a held-out group would take a feature's value with it
        groups = np.arange(len(rows))
    order = np.random.default_rng(1).random(groups.max() + 1).argsort(kind="stable")
    return np.asarray(order[groups] % FOLD_COUNT, np.intp)


def _predict_out_of_fold(
    values: Floats, targets: Floats, folds: Indices, is_ordered: bool
) -> Floats:
    """Predict each row by the mean target of the other folds' rows with the same value.

    A missing value is a value of its own. An unseen number takes the nearest seen one, and an
    unseen category takes the mean of all rows with a category.
    """
    distinct, codes = np.unique(np.nan_to_num(values, nan=np.inf), return_inverse=True)
    shape = (FOLD_COUNT, len(distinct))
    cells = folds * len(distinct) + codes
    fold_counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    fold_sums = np.stack(
        [np.bincount(cells, column, fold_counts.size).reshape(shape) for column in targets.T], -1
    )
    total_counts, total_sums = fold_counts.sum(axis=0), fold_sums.sum(axis=0)
    predictions = np.zeros_like(targets)
    for fold in range(FOLD_COUNT):
        counts, sums = total_counts - fold_counts[fold], total_sums - fold_sums[fold]
        means = sums / np.maximum(counts, 1)[:, None]
        seen, unseen = (
            np.flatnonzero(m & np.isfinite(distinct)) for m in (counts > 0, counts == 0)
        )
        if is_ordered and len(seen):
            midpoints = distinct[seen[:-1]] / 2 + distinct[seen[1:]] / 2
            means[unseen] = means[seen[np.searchsorted(midpoints, distinct[unseen])]]
        elif len(seen):
            means[unseen] = sums[seen].sum(axis=0) / counts[seen].sum()
        predictions[folds == fold] = means[codes[folds == fold]]
    return predictions
