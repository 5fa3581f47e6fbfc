"""Divide a table's rows into training and test rows, so that the test score is honest.

To add a strategy, add its name to `Holdout`, a function to `_SPLITTERS`, and an option to the
`holdout` setting.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.dataset import SplitSummary
from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_count, quote_text

Holdout = Literal[
    "auto", "random", "duplicates", "last", "order", "group", "marked", "file", "none"
]

REPEAT_SEED_OFFSET = 2**31  # larger than any seed that the page accepts
MAX_TRUNCATED_FRACTION = 0.25  # how much earlier a repeat of a time series may end


@dataclass(frozen=True)
class Split:
    train_indices: NDArray[np.intp]
    test_indices: NDArray[np.intp]
    summary: SplitSummary
    groups: NDArray[np.intp] | None = None  # for each row; a group is never divided
    time_ordered: bool = False  # whether the indices run from oldest to newest


@dataclass(frozen=True)
class RowStructure:
    """How the rows depend on each other. The defaults describe independent rows."""

    groups: NDArray[np.intp] | None = None  # equal rows share an id; None if all rows differ
    has_copies: bool = False  # whether more rows are equal than chance explains
    times: NDArray[np.float64] | None = None  # for a time series, each row's time
    time_column_name: str = ""
    # For the strategies "group", whose groups replace those of equal rows, and "marked":
    column_name: str = ""
    test_mask: NDArray[np.bool_] | None = None
    test_label: str = ""

    @property
    def duplicate_count(self) -> int:
        return 0 if self.groups is None else len(self.groups) - 1 - int(self.groups.max())


@dataclass(frozen=True)
class SplitRequest:
    y: NDArray[Any]
    structure: RowStructure
    is_classification: bool
    test_share: float
    seed: int
    repeat: int = 0  # above 0, another split of the same kind

    def create_rng(self) -> "np.random.Generator":
        """Call only its `random` method: numpy may change the other streams between versions."""
        return np.random.default_rng(self.seed + self.repeat * REPEAT_SEED_OFFSET)


def split_rows(request: SplitRequest, holdout: Holdout = "auto") -> Split:
    """Split by the named strategy, or with "auto" by the one that the rows call for."""
    if holdout not in get_args(Holdout):
        raise InputError(f"holdout must be one of {', '.join(get_args(Holdout))}; got {holdout!r}.")
    strategy, reason = (
        _choose_strategy(request.structure) if holdout == "auto" else (holdout, "as chosen")
    )
    return _SPLITTERS[strategy](request, reason)


def _choose_strategy(structure: RowStructure) -> tuple[Holdout, str]:
    if structure.times is not None:
        return "last", "because the table is a time series"
    if structure.has_copies:
        return "duplicates", "because a copy of a training row would flatter the test score"
    if count := structure.duplicate_count:
        subject = f"{format_count(count, 'row')} {'matches' if count == 1 else 'match'}"
        return "random", f"as {subject} another in the used columns only by chance"
    return "random", "as no copies or time series were found"


def _split_at_random(request: SplitRequest, reason: str) -> Split:
    test_mask = _draw_stratified(request.y, request)
    summary = SplitSummary("random", f"Test rows are drawn at random, {reason}.")
    return Split(np.flatnonzero(~test_mask), np.flatnonzero(test_mask), summary)


def _split_by_duplicates(request: SplitRequest, reason: str) -> Split:
    groups, count = request.structure.groups, request.structure.duplicate_count
    if groups is None:
        return _split_at_random(request, "as no row has a copy")
    group_targets = np.empty(len(groups) - count, request.y.dtype)
    group_targets[groups] = request.y
    test_mask = _draw_stratified(group_targets, request)[groups]
    description = (
        f"Copies ({format_count(count, 'row')}) stay on one side of every split, {reason}."
    )
    return Split(
        np.flatnonzero(~test_mask),
        np.flatnonzero(test_mask),
        SplitSummary("duplicates", description),
        groups,
    )


def _split_by_time(request: SplitRequest, reason: str) -> Split:
    structure = request.structure
    order, ordering = np.arange(len(request.y)), "in the file"
    if structure.times is not None:
        times = np.nan_to_num(structure.times, nan=-np.inf)  # undated rows train
        order, ordering = (
            np.argsort(times, kind="stable"),
            f"by {quote_text(structure.time_column_name)}",
        )
    if request.repeat:  # a rolling origin: the series as it stood at an earlier time
        truncated_count = int(len(order) * MAX_TRUNCATED_FRACTION * request.create_rng().random())
        order = order[: len(order) - truncated_count]

    train_count = max(1, len(order) - round(len(order) * request.test_share))
    test_mask = np.arange(len(order)) >= train_count
    if request.is_classification:  # a class must be seen in training to be predicted at all
        labels = request.y[order]
        for label in np.flatnonzero(np.bincount(labels, weights=~test_mask) == 0):
            test_mask[np.flatnonzero(labels == label)[:1]] = False
    groups = structure.groups if structure.has_copies else None
    if groups is not None:
        test_mask &= (np.bincount(groups[order], weights=~test_mask) == 0)[groups[order]]
    summary = SplitSummary("last", f"Test rows are the last ones {ordering}, {reason}.")
    return Split(order[~test_mask], order[test_mask], summary, groups, time_ordered=True)


def _split_in_file_order(request: SplitRequest, reason: str) -> Split:
    structure = replace(request.structure, times=None)
    split = _split_by_time(replace(request, structure=structure), reason)
    return replace(split, summary=replace(split.summary, strategy="order"))


def _split_by_group(request: SplitRequest, reason: str) -> Split:
    """Hold out `test_share` of the groups, and at least one."""
    groups, name = request.structure.groups, quote_text(request.structure.column_name)
    assert groups is not None
    group_count = int(groups.max()) + 1
    if group_count < 2:
        raise InputError(f"Column {name} has one value; a split by group needs at least two.")
    labels = request.y if request.is_classification else np.zeros(len(groups), np.intp)
    class_counts = np.bincount(labels)
    group_targets = np.empty(group_count, request.y.dtype)
    group_targets[groups] = request.y
    is_test_group = _draw_stratified(group_targets, request)

    for label in np.flatnonzero(class_counts):  # a class must be seen in training
        class_groups = groups[labels == label]
        if is_test_group[class_groups].all():
            is_test_group[class_groups[0]] = False
    if request.test_share and not is_test_group.any():
        candidates = request.create_rng().random(group_count).argsort(kind="stable")
        for group in candidates:
            if (np.bincount(labels, groups != group) > 0)[labels].all():
                is_test_group[group] = True
                break
        else:
            raise InputError(
                f"No group of {name} can be held out: each has all the rows of some class."
            )
    description = (
        f"Test rows are {is_test_group.sum():,} of the {group_count:,} groups of {name}. "
        "A group stays on one side of every split."
    )
    test_mask = is_test_group[groups]
    summary = SplitSummary("group", description)
    return Split(np.flatnonzero(~test_mask), np.flatnonzero(test_mask), summary, groups)


def _split_by_marker(request: SplitRequest, reason: str) -> Split:
    structure, test_mask = request.structure, request.structure.test_mask
    assert test_mask is not None
    condition = f"{quote_text(structure.column_name)} is {quote_text(structure.test_label)}"
    if test_mask.all() or not test_mask.any():
        quantity, missing_side = ("every", "training") if test_mask.all() else ("no", "test")
        raise InputError(
            f"{condition} in {quantity} row with a target, which leaves no {missing_side} rows."
        )
    split = _select_all_rows(request, "marked", f"Test rows are those where {condition}.")
    order = split.train_indices
    return replace(
        split, train_indices=order[~test_mask[order]], test_indices=order[test_mask[order]]
    )


def _select_all_rows(request: SplitRequest, strategy: Holdout, description: str) -> Split:
    """Train on every row. Folds still respect a time series or copies, as with "auto"."""
    split = split_rows(replace(request, test_share=0, repeat=0))
    if split.time_ordered:
        description += f" Folds follow {quote_text(request.structure.time_column_name)}."
    elif split.groups is not None:
        description += " Folds keep copies of a row together."
    return replace(split, summary=SplitSummary(strategy, description))


def _draw_stratified(y: NDArray[Any], request: SplitRequest) -> NDArray[np.bool_]:
    """Return a test mask: order the rows by target, at random within ties, and take every n-th.

    Each class then gives its share to within one row, and a regression target is covered evenly.
    """
    random_values = request.create_rng().random(len(y) + 1)
    strata = y
    if not request.is_classification:  # deciles, so that the seed still matters
        strata = np.searchsorted(np.sort(y), y).astype(np.int64) * 10 // max(len(y), 100)
    order = np.lexsort((random_values[1:], strata))
    cumulative_counts = np.floor(np.arange(len(y) + 1) * request.test_share + random_values[0])
    test_mask = np.empty(len(y), dtype=bool)
    test_mask[order] = np.diff(cumulative_counts) > 0
    if request.is_classification:  # a class must be seen in training to be predicted at all
        is_unseen = np.bincount(y, weights=~test_mask) == 0
        test_mask &= ~is_unseen[y]
    elif test_mask.all():
        test_mask[order[0]] = False
    return test_mask


_SPLITTERS: dict[Holdout, Callable[[SplitRequest, str], Split]] = {
    "random": _split_at_random,
    "duplicates": _split_by_duplicates,
    "last": _split_by_time,
    "order": _split_in_file_order,
    "group": _split_by_group,
    "marked": _split_by_marker,
    "file": lambda request, _: _select_all_rows(
        request, "file", "Test rows are the second file's."
    ),
    "none": lambda request, _: _select_all_rows(
        request, "none", "Every row is a training row, so there is no test score."
    ),
}
