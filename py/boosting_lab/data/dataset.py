"""What every source of data hands to the lab: named features, split into train and test rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from boosting_lab.data.schema import TableSchema
    from boosting_lab.data.target_transform import TargetTransform


@dataclass(frozen=True)
class Feature:
    name: str
    categories: tuple[str, ...] | None = None  # None for a numeric feature
    is_date: bool = False  # values are years with a fraction
    declared_order: tuple[str, ...] = ()  # the categories as the file's header lists them


@dataclass(frozen=True)
class Rows:
    X: NDArray[np.float64]  # a category is its index in Feature.categories; NaN is missing
    y: NDArray[Any]  # indexes into Dataset.classes, or the values of a regression target
    ids: NDArray[np.int32]  # what names a row to the user, and survives edits and the split
    # A group, or the copies of a row, share an id that no further split may divide: 0, 1, 2, ...
    groups: NDArray[np.intp] | None = None
    time_ordered: bool = False  # oldest first, so any further split holds out the last rows

    def __len__(self) -> int:
        return len(self.y)


@dataclass(frozen=True)
class SplitSummary:
    strategy: str  # a value of the setting `holdout`, never "auto"
    description: str  # one sentence: which rows are the test rows, and why


@dataclass(frozen=True)
class Dataset:
    features: tuple[Feature, ...]
    target: str
    classes: tuple[str, ...]  # empty for regression
    train: Rows
    test: Rows
    notes: tuple[str, ...] = ()  # what the user should be told about how it was prepared
    split: SplitSummary | None = None  # None for generated data
    schema: "TableSchema | None" = None  # how its table was read; None for generated data
    split_column: str | None = None  # the chosen column of times, groups or marks

    @property
    def target_transform(self) -> "TargetTransform | None":
        """The logarithm or cut that y holds in place of the target column's values, if any."""
        return self.schema.target_transform if self.schema else None

    @property
    def is_target_date(self) -> bool:
        """Whether this is a regression on dates, so that y holds years with a fraction."""
        return bool(self.schema and self.schema.target and self.schema.target.kind == "date")
