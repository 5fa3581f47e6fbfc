"""Decides whether a returned value is right, for functions that have more than one right answer.

A judge takes the case's inputs, the student's value and the solution's, and returns None or the
`Fault`. The student's value is untrusted; one of the wrong structure raises `MalformedValueError`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from boosting_lab.exercises import toolkit
from boosting_lab.utils.arrays import Floats, Ints

Inputs = Mapping[str, Any]
TIE_TOLERANCE = 1e-9
DIFFERENCE_STEP = 1e-6


class MalformedValueError(Exception):
    """The value does not have the structure that the statement asks for."""


@dataclass(frozen=True)
class Fault:
    message: str = ""
    expected_and_got: tuple[object, object] | None = None  # shown instead of the whole values


Judge = Callable[[Inputs, Any, Any], Fault | None]


def parse_numbers(value: Any, shape: tuple[int, ...]) -> Floats:
    if value is None:
        raise MalformedValueError("The function returned None. Is a return statement missing?")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise MalformedValueError("The result's parts have unequal lengths.") from error
    if array.dtype.kind not in "biuf":
        raise MalformedValueError("The result must hold only numbers. Is a return missing?")
    if array.shape != shape:
        raise MalformedValueError(f"The result has shape {array.shape}; expected {shape}.")
    return array.astype(np.float64)


def are_close(first: Any, second: Any) -> bool:
    # The absolute tolerance admits the small constant that many add before taking a logarithm.
    return bool(np.allclose(first, second, rtol=1e-5, atol=1e-6, equal_nan=True))


def judge_values(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    return None if are_close(parse_numbers(got, np.shape(expected)), expected) else Fault()


def judge_split(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    X, y, w = inputs["X"], inputs["y"], inputs["w"]
    feature, threshold = parse_numbers(got, (2,))
    if feature not in range(X.shape[1]):
        return Fault(f"The first value must be a feature's index, from 0 to {X.shape[1] - 1}.")

    def compute_cost(is_left: Any) -> float:
        children = (np.bincount(y[rows], w[rows]) for rows in (is_left, ~is_left))
        return float(sum(counts.sum() * toolkit.gini(counts) for counts in children))

    is_left = X[:, int(feature)] <= threshold
    if is_left.all() or not is_left.any():
        return Fault("This split sends every row to the same side.")
    cost, best_cost = compute_cost(is_left), compute_cost(X[:, expected[0]] <= expected[1])
    if cost <= best_cost + TIE_TOLERANCE:
        return None
    return Fault(f"This split costs {cost:.4g}, and the best costs {best_cost:.4g}.")


def judge_tree(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    X, y = inputs["X"], inputs["y"]
    labels = parse_numbers(got, y.shape)[::-1]  # the case predicts the rows in reverse order
    return None if _is_greedy_tree(X, y, labels, inputs["max_depth"]) else Fault()


def _is_greedy_tree(X: Floats, y: Ints, labels: Floats, depth: int) -> bool:
    """Whether some way of breaking ties grows a tree that predicts `labels`."""
    is_leaf = bool((labels == labels[0]).all()) and _is_mode(labels[0], y)
    if not depth or not toolkit.can_split(X, y):
        return is_leaf
    gains, thresholds = toolkit.score_cuts(X, toolkit.encode_one_hot(y))
    if is_leaf and gains.max() < TIE_TOLERANCE:
        return True
    for cut, feature in np.argwhere(gains >= gains.max() - TIE_TOLERANCE):
        is_left = X[:, feature] <= thresholds[cut, feature]
        if all(_is_greedy_tree(X[s], y[s], labels[s], depth - 1) for s in (is_left, ~is_left)):
            return True
    return False


def _is_mode(label: float, votes: Ints) -> bool:
    return bool((votes == label).sum() == np.bincount(votes).max())


def judge_votes(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    predictions = inputs["predictions"]
    in_bag = inputs.get("in_bag", np.zeros(predictions.shape, bool))
    for row, label in enumerate(parse_numbers(got, predictions.shape[1:])):
        votes = predictions[~in_bag[:, row], row]
        if not (_is_mode(label, votes) if len(votes) else label == -1):
            return Fault(f"Row {row} has the votes {votes.tolist()}.")
    return None


def judge_bootstraps(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    """`got` holds many samples. A correct sampler fails with a probability under 1e-8."""
    n = inputs["n"]
    if not isinstance(got, list) or len(got) != len(expected):
        raise MalformedValueError("The code returned malformed data.")
    samples = np.array([parse_numbers(sample, (n,)) for sample in got])
    if not np.isin(samples, np.arange(n)).all():
        return Fault(f"Each index must be a whole number from 0 to {n - 1}.")
    counts = (samples[:, :, None] == np.arange(n)).sum(axis=1)
    if (counts == 1).all():
        return Fault("No row is ever repeated: a bootstrap draws with replacement.")
    if (samples == samples[0]).all():
        return Fault("Every sample is the same. Draw from rng, and do not seed it again.")
    if not counts[:, -1].any():
        return Fault(
            "The last row is never drawn: the upper limit of rng.integers is already excluded."
        )
    # Both tests allow over 6 standard deviations.
    is_uniform = np.abs(counts.mean(axis=0) - 1).max() < 7 / np.sqrt(len(samples))
    left_out_error = abs((counts == 0).mean() - (1 - 1 / n) ** n)
    if not (counts.any(axis=0).all() and is_uniform and left_out_error < 2.5 / samples.size**0.5):
        return Fault("The draws must be independent, with every row equally likely.")
    return None


def _require_rounds(got: Any, count: int, noun: str) -> None:
    if not isinstance(got, list) or len(got) != count:
        raise MalformedValueError(f"Expected {noun} for each round.")


def judge_adaboost(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    """Replay the student's own stumps, so that any of several equally good ones is accepted."""
    X, y = inputs["X"], inputs["y"]
    _require_rounds(got, inputs["n_rounds"], "one (alpha, stump)")
    w = np.full(len(y), 1 / len(y))
    for number, row in enumerate(parse_numbers(got, np.shape(expected)), 1):
        alpha, predictions = row[0], row[1:]
        best_predictions = toolkit.fit_stump(X, y, w)(X)
        error, best_error = w[predictions != y].sum(), w[best_predictions != y].sum()
        is_constant = (predictions == predictions[0]).all()
        is_best = are_close(error, best_error) or (is_constant and error < best_error)
        if not is_best or (np.abs(predictions) != 1).any():
            message = f"Round {number}'s stump is not the best for that round's weights."
            return Fault(message, (best_predictions, predictions))
        expected_alpha = 0.5 * np.log((1 - error) / error)
        if not are_close(alpha, expected_alpha):
            return Fault(f"Round {number}'s alpha is wrong.", (expected_alpha, alpha))
        w = w * np.exp(-expected_alpha * y * predictions)
        w /= w.sum()
    return None


def judge_gradient_boosting(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    """`got` holds the start, and then each tree's predictions."""
    _require_rounds(got, inputs["n_rounds"] + 1, "a start, and one tree")
    for number, (value, expected_value) in enumerate(zip(got, expected, strict=True)):
        if judge_values(inputs, value, expected_value):
            subject = f"What round {number}'s tree predicts" if number else "The start"
            return Fault(f"{subject} is wrong.", (expected_value, value))
    return None


def judge_loss(inputs: Inputs, got: Any, expected: Any) -> Fault | None:
    """Compare the student's gradient with a finite difference of the student's own loss."""
    if not isinstance(got, list) or len(got) != len(expected):
        raise MalformedValueError("The code returned malformed data.")
    gradient, below, above, at_target, far_below, far_above = (
        parse_numbers(part, inputs["y"].shape) for part in got
    )
    if not ((far_below > at_target) & (far_above > at_target)).all():
        message = "A loss must be lower at f = y than far from it, on both sides."
        return Fault(message, ("loss(y, y) < loss(y, y ± 5)", [at_target, far_below, far_above]))
    slope = (below - above) / (2 * DIFFERENCE_STEP)

    def matches_slope(values: Floats) -> bool:
        return bool(np.allclose(values, slope, rtol=1e-3, atol=1e-5))

    if matches_slope(gradient):
        return None
    message = "This is not minus the slope of your own loss."
    if matches_slope(-gradient):
        message = "A flipped sign: this is the gradient. Boosting steps along its negative."
    elif matches_slope(2 * gradient) or matches_slope(gradient / 2):
        message = "A constant factor is wrong: differentiating r² gives 2r, and r² / 2 gives r."
    return Fault(message, (slope, gradient))
