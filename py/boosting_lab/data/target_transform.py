"""A function of a numeric target that is predicted in its place."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from boosting_lab.errors import InputError
from boosting_lab.utils.formatting import format_count, quote_text

TransformChoice = Literal["none", "log", "cut"]
TransformKind = Literal["log", "log1p", "cut"]


@dataclass(frozen=True)
class TargetTransform:
    """The natural logarithm of y or of 1 + y, or whether y is over `cutoff`."""

    kind: TransformKind
    cutoff: float = 0.0

    def __post_init__(self) -> None:
        if self.kind not in get_args(TransformKind):
            raise InputError(f"A transform's kind must be log, log1p or cut; got {self.kind!r}.")
        if not math.isfinite(self.cutoff):
            raise InputError(f"cutoff must be a finite number; got {self.cutoff}.")

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels of classes 0 and 1 of a cut; empty for a logarithm."""
        if self.kind != "cut":
            return ()
        return f"at most {self.cutoff:.12g}", f"over {self.cutoff:.12g}"

    def format_name(self, name: str) -> str:
        """Return the name of the transformed target, given the name of its column."""
        return {"log": f"log({name})", "log1p": f"log(1 + {name})", "cut": name}[self.kind]

    def apply(self, values: NDArray[np.float64], name: str) -> NDArray[np.float64]:
        """Transform the values of the column `name`. NaN stays NaN, and a cut gives 0 or 1."""
        if self.kind == "cut":
            return np.where(np.isnan(values), np.nan, values > self.cutoff)
        is_invalid = values < 0 if self.kind == "log1p" else values <= 0
        if is_invalid.any():
            condition = "negative" if values[is_invalid].max() < 0 else "zero or negative"
            raise InputError(
                f"The target {quote_text(name)} cannot be logged: it is {condition} in "
                f"{format_count(int(is_invalid.sum()), 'row')}, down to {np.nanmin(values):g}."
            )
        # The last bit of a logarithm differs between platforms, and could change a tied split.
        logarithms = np.log1p(values) if self.kind == "log1p" else np.log(values)
        mantissas, exponents = np.frexp(logarithms)
        return np.ldexp(np.round(mantissas * 2.0**40) / 2.0**40, exponents)

    def invert_predictions(self, predictions: NDArray[np.float64]) -> NDArray[np.float64]:
        """Convert predicted logarithms to the column's units."""
        if self.kind == "cut":
            raise InputError("A cut has no inverse: its predictions are classes.")
        return np.expm1(predictions) if self.kind == "log1p" else np.exp(predictions)

    def describe_units(self, name: str) -> str:
        """Return a sentence that gives the units of scores and predictions."""
        if self.kind == "cut":
            return f"The target is whether {quote_text(name)} is {self.classes[1]}."
        reason = " The 1 is added because it has zeros." if self.kind == "log1p" else ""
        return (
            f"Scores and predictions are in units of {self.format_name(quote_text(name))}, "
            f"the natural logarithm.{reason}"
        )


def create_transform(
    choice: TransformChoice, values: NDArray[np.float64], name: str, cutoff: float | None = None
) -> TargetTransform:
    """Return the transform `choice` for a column's non-missing `values`.

    "log" is log1p if there are zeros, and "cut" is at the median unless `cutoff` is given.
    """
    if choice == "log":
        return TargetTransform("log1p" if (values == 0).any() else "log")
    if choice != "cut":
        raise InputError(f"transform must be one of none, log, cut; got {choice!r}.")
    sorted_values = np.sort(values)
    low, high = sorted_values[[0, -1]]
    if cutoff is None:  # the lower median, unless that leaves no row over it
        below_maximum = sorted_values[: max(1, int((values < high).sum()))]
        cutoff = below_maximum[: (len(values) + 1) // 2][-1]
    transform = TargetTransform("cut", float(cutoff))
    if not low <= cutoff < high:
        raise InputError(
            f"A cutoff of {cutoff:g} leaves one class: {quote_text(name)} runs from {low:g} to "
            f"{high:g}."
        )
    return transform
