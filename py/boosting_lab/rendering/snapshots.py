"""The messages that describe a run to the page."""

from dataclasses import dataclass
from typing import Literal

from boosting_lab.runs.plane import Axis
from boosting_lab.runs.scores import CurveMetric, SampleName
from boosting_lab.utils.arrays import (
    Float32Array,
    Floats,
    Int32Array,
    Ints,
    UInt8Array,
    UInt16Array,
)

AveragedQuantity = Literal[
    "probability",
    "log-odds",
    "class scores",
    "prediction",
    "log of the prediction",
    "weighted mean of the trees",
]


@dataclass(frozen=True)
class MapPoints:
    """The rows that are drawn: all of a generated sample, or evenly spaced rows of a table."""

    x: Floats
    y: Floats
    target: Floats
    ids: Int32Array


@dataclass(frozen=True)
class Averaging:
    """How the map averages out the features that are not on its axes."""

    row_count: int
    quantity: AveragedQuantity


@dataclass(frozen=True)
class RunHeader:
    """The data that is constant during a run."""

    kind: Literal["classes", "curve", "surface"]  # regression on one feature, or on more
    classes: tuple[str, ...]
    features: tuple[str, ...]
    axis_features: tuple[int, ...]  # the indices of the features on the x and y axes
    x: Axis
    y: Axis
    target: Axis
    train: MapPoints
    test: MapPoints
    train_row_count: int
    test_row_count: int
    planned_round_count: int  # rounds, unless the fit stops sooner
    aggregation: Literal["mean", "sum", "last"]  # how the boxes of rounds add up
    channel_count: int
    grid_shape: tuple[int, int]  # regression: the cell counts along x and y
    averaging: Averaging | None  # None if every feature is on an axis
    true_curve: Float32Array | None  # a generated curve, on that grid
    notes: tuple[str, ...]
    default_metric: CurveMetric  # what metric=auto shows
    positive_class: int  # of precision, recall and F1


@dataclass
class RoundBatch:
    """The next `count` rounds. Each array has one row for each, except the boxes."""

    round_count: int
    curves: dict[CurveMetric, dict[SampleName, Floats]]
    best_test_rounds: dict[CurveMetric, int | None]  # the best test round so far
    root_features: Ints | None = None  # with hidden features: each tree's root feature, or -1
    # Classification: see boxes.py
    box_ends: Ints | None = None
    boxes: UInt16Array | None = None
    box_values: Float32Array | None = None
    # Regression
    ensemble_grid: Float32Array | None = None  # the ensemble on the grid
    member_grid: Float32Array | None = (
        None  # the round's tree on the grid, in score units, unshrunk
    )
    predictions: Float32Array | None = None  # the ensemble at the training points, for a curve
    # For each training point that is drawn
    point_sizes: UInt8Array | None = (
        None  # its radius after the round, in 64ths of the default radius
    )
    bootstrap_counts: UInt8Array | None = None  # how often the round's sample drew it
    # AdaBoost
    alphas: Floats | None = None
    errors: Floats | None = None


@dataclass(frozen=True)
class RunResult:
    best_round: int
    stop_reason: str | None
    halved_round_count: int  # kept rounds in which gradient boosting halved a step


@dataclass(frozen=True)
class Snapshot:
    header: RunHeader | None  # in the first, whose chunk begins with round 0
    batch: RoundBatch
    result: RunResult | None  # in the last
