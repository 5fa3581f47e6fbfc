"""Reference loops into which an exercise's functions are plugged, to fit the data on the map."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boosting_lab.exercises import toolkit
from boosting_lab.exercises.toolkit import Split, SplitFinder, encode_one_hot, grow_node
from boosting_lab.utils.arrays import Floats

TREE_DEPTH = 4
BAGGED_TREE_COUNT = 10
BOOSTING_ROUND_COUNT = 15
LEARNING_RATE = 0.3
MAX_THRESHOLD_COUNT = 16  # per feature and node, where each costs a call of the student's function

Functions = Mapping[str, Any]  # the globals of the student's program


@dataclass(frozen=True)
class LabData:
    X: Floats
    y: NDArray[Any]
    rows: Floats  # the rows to predict: those of X, then the test rows, then the map's cells
    class_count: int  # 0 for regression
    criterion: str


@dataclass(frozen=True)
class Round:
    ensemble: NDArray[Any]  # the predictions for `LabData.rows` after this round
    member: NDArray[Any] | None = None  # those of this round's tree alone
    weights: Floats | None = None
    alpha: float | None = None
    oob_error: float | None = None


Rounds = Iterator[Round]
Driver = Callable[[Functions, LabData], Rounds]


def _call_function(
    functions: Functions, name: str, shape: tuple[int, ...], *arguments: object
) -> Any:
    """Call the student's function on copies, and require finite numbers of this shape."""
    copies = (value.copy() if isinstance(value, np.ndarray) else value for value in arguments)
    return _require_numbers(name, functions[name](*copies), shape)


def _require_numbers(name: str, result: object, shape: tuple[int, ...]) -> Floats:
    if result is None:
        raise ValueError(f"{name} returned None.")
    values = np.asarray(result, np.float64)
    if values.shape != shape:
        raise ValueError(f"{name} returned shape {values.shape}; expected {shape}.")
    if not np.isfinite(values).all():
        raise ValueError(f"{name} returned NaN or infinity.")
    return values


def _grow_by_depth(data: LabData, finder: SplitFinder) -> Rounds:
    root = grow_node(data.X, np.eye(data.class_count)[data.y], TREE_DEPTH, finder)
    for depth in range(1, TREE_DEPTH + 1):
        yield Round(root.predict(data.rows, depth))


def _search_splits(score: Callable[[Floats, Floats], float], X: Floats, targets: Floats) -> Split:
    """Maximize `score(left_counts, right_counts)`."""
    splits: list[Split] = []
    scores: list[float] = []
    for feature, column in enumerate(X.T):
        values = np.unique(column)
        step = len(values) // MAX_THRESHOLD_COUNT + 1
        thresholds = ((values[:-1] + values[1:]) / 2)[step // 2 :: step]
        left_counts = (column <= thresholds[:, None]) @ targets
        splits += [(feature, threshold) for threshold in thresholds.tolist()]
        scores += map(score, left_counts, targets.sum(axis=0) - left_counts)
    # Rounded, so that the order of a sum cannot decide a tie.
    return splits[int(_require_numbers("Your code", scores, (len(splits),)).round(9).argmax())]


def drive_impurity(functions: Functions, data: LabData) -> Rounds:
    impurity = functions[data.criterion]

    def score_split(left: Floats, right: Floats) -> float:
        return -float(left.sum() * impurity(left) + right.sum() * impurity(right))

    return _grow_by_depth(data, partial(_search_splits, score_split))


def drive_gain(functions: Functions, data: LabData) -> Rounds:
    return _grow_by_depth(data, partial(_search_splits, functions["information_gain"]))


def drive_split(functions: Functions, data: LabData) -> Rounds:
    def find_split(X: Floats, targets: Floats) -> Split:
        y = targets.argmax(axis=1)
        feature, threshold = _call_function(functions, "best_split", (2,), X, y, np.ones(len(y)))
        return int(feature), threshold

    return _grow_by_depth(data, find_split)


def drive_tree(functions: Functions, data: LabData) -> Rounds:
    for depth in range(1, TREE_DEPTH + 1):
        tree = functions["grow_tree"](data.X.copy(), data.y.copy(), depth)
        yield Round(_call_function(functions, "predict", (len(data.rows),), tree, data.rows))


def _fit_bagged_trees(
    data: LabData, draw_sample: Callable[[np.random.Generator], NDArray[Any]]
) -> Iterator[tuple[NDArray[Any], NDArray[np.bool_], NDArray[Any]]]:
    """Yield `predictions` and `in_bag` so far, and the column of each of `data.rows` in them.

    Rows that every tree treats alike share a column, which keeps a loop over columns quick.
    """
    rng, row_count = np.random.default_rng(0), len(data.rows)
    predictions = np.zeros((BAGGED_TREE_COUNT, row_count), np.intp)
    in_bag = np.zeros(predictions.shape, bool)
    columns = np.arange(row_count).clip(max=len(data.y))  # a training row has its own
    for t in range(BAGGED_TREE_COUNT):
        sample = draw_sample(rng).astype(np.intp)
        root = grow_node(data.X[sample], encode_one_hot(data.y[sample]), TREE_DEPTH)
        predictions[t], in_bag[t, sample] = root.predict(data.rows).argmax(axis=1), True
        keys = columns * data.class_count + predictions[t]
        _, first_rows, columns = np.unique(keys, return_index=True, return_inverse=True)
        yield predictions[: t + 1, first_rows], in_bag[: t + 1, first_rows], columns


def drive_bagging(functions: Functions, data: LabData) -> Rounds:
    draw_sample = partial(_call_function, functions, "draw_bootstrap", data.y.shape, len(data.y))
    for predictions, _, columns in _fit_bagged_trees(data, draw_sample):
        votes = _call_function(functions, "vote", predictions.shape[1:], predictions)
        yield Round(votes[columns], predictions[-1, columns])


def drive_oob(functions: Functions, data: LabData) -> Rounds:
    n = len(data.y)
    for predictions, in_bag, columns in _fit_bagged_trees(data, lambda r: r.integers(n, size=n)):
        # No tree trained on the map's cells, so their out-of-bag vote is the ensemble's.
        votes = _call_function(functions, "oob_vote", in_bag.shape[1:], predictions, in_bag)[
            columns
        ]
        error = np.nan
        if (votes[:n] >= 0).any():
            error = float(
                _call_function(functions, "oob_error", (), votes[:n].astype(np.intp), data.y)
            )
        yield Round(votes.clip(0), predictions[-1, columns], oob_error=error)


def drive_adaboost_step(functions: Functions, data: LabData) -> Rounds:
    X, y = data.X, data.y
    w, scores = np.full(len(y), 1 / len(y)), np.zeros(len(data.rows))
    for _ in range(BOOSTING_ROUND_COUNT):
        votes = toolkit.fit_stump(X, y, w)(data.rows)
        predictions = votes[: len(y)]
        error = float(np.clip(w[predictions != y].sum(), 1e-10, 1 - 1e-10))
        alpha = float(_call_function(functions, "compute_alpha", (), error))
        w = _call_function(functions, "update_weights", w.shape, w, alpha, y, predictions)
        scores = scores + alpha * votes
        yield Round(scores, votes, w, alpha)


def drive_adaboost(functions: Functions, data: LabData) -> Rounds:
    ensemble = functions["adaboost"](data.X.copy(), data.y.copy(), BOOSTING_ROUND_COUNT)
    scores = np.zeros(len(data.rows))
    for alpha, stump in islice(ensemble, BOOSTING_ROUND_COUNT):
        votes = _require_numbers("A stump", stump(data.rows), scores.shape)
        scores = scores + _require_numbers("adaboost", alpha, ()) * votes
        losses = -data.y * scores[: len(data.y)]
        w = np.exp(losses - losses.max())  # the weights that these alphas and stumps imply
        yield Round(scores, votes, w / w.sum(), float(alpha))


def drive_gradient(functions: Functions, data: LabData) -> Rounds:
    y = data.y.astype(np.float64)
    start, trees = functions["gradient_boost"](
        data.X.copy(), y.copy(), BOOSTING_ROUND_COUNT, LEARNING_RATE
    )
    scores = np.full(len(data.rows), _require_numbers("gradient_boost", start, ()))
    for tree in islice(trees, BOOSTING_ROUND_COUNT):
        step = _require_numbers("A tree", tree(data.rows), scores.shape)
        scores = scores + LEARNING_RATE * step
        yield Round(scores, y.mean() + step)


def drive_loss(functions: Functions, data: LabData) -> Rounds:
    # The target is standardized, so that a loss's constants suit any data.
    mean, scale = data.y.mean(), data.y.std() or 1.0
    y, scores = (data.y - mean) / scale, np.zeros(len(data.rows))
    for _ in range(BOOSTING_ROUND_COUNT):
        targets = _call_function(functions, "negative_gradient", y.shape, y, scores[: len(y)])
        step = toolkit.fit_tree(data.X, targets)(data.rows)
        scores = scores + LEARNING_RATE * step
        yield Round(mean + scale * scores, mean + scale * step)


def drive_each_class(driver: Driver, functions: Functions, data: LabData) -> Rounds:
    """Run a boosting `driver` on labels of -1 and +1: with over two classes, once for each."""
    if not data.class_count:
        yield from driver(functions, data)
        return
    classes = range(data.class_count) if data.class_count > 2 else [1]
    runs = [driver(functions, replace(data, y=np.where(data.y == k, 1, -1))) for k in classes]
    for rounds in zip(*runs, strict=False):
        weights = [r.weights for r in rounds if r.weights is not None]
        yield Round(
            _convert_scores([r.ensemble for r in rounds]),
            _convert_scores([r.member for r in rounds if r.member is not None]),
            np.mean(weights, axis=0) if weights else None,
            rounds[0].alpha if len(rounds) == 1 else None,
        )


def _convert_scores(scores: list[NDArray[Any]]) -> Floats:
    """Turn half log-odds into probabilities, with a column for each class if there are several."""
    probabilities: Floats = (1 + np.tanh(np.column_stack(scores))) / 2
    return probabilities


@dataclass(frozen=True)
class LabRun:
    driver: Driver
    description: str
    round_name: str = "Round"
    supports_regression: bool = False
    is_one_versus_rest: bool = False
    is_out_of_bag: bool = False

    def run(self, functions: Functions, data: LabData) -> Rounds:
        if self.is_one_versus_rest:
            return drive_each_class(self.driver, functions, data)
        return self.driver(functions, data)


_boost = partial(LabRun, is_one_versus_rest=True)
LAB_RUNS = {
    "gini": LabRun(drive_impurity, "Your {criterion} chooses a tree's splits.", "Depth"),
    "gain": LabRun(drive_gain, "Your gain chooses a tree's splits.", "Depth"),
    "split": LabRun(drive_split, "Your search splits each node of a tree.", "Depth"),
    "tree": LabRun(drive_tree, "Your tree, grown to each depth.", "Depth"),
    "bagging": LabRun(drive_bagging, "Trees train on your samples, and you count votes.", "Tree"),
    "oob": LabRun(
        drive_oob,
        "Your vote colours the map, which is out of every bag.",
        "Tree",
        is_out_of_bag=True,
    ),
    "adaboost-step": _boost(drive_adaboost_step, "Your alpha and weights run AdaBoost."),
    "adaboost": _boost(drive_adaboost, "Your stumps vote with your alphas."),
    "gradient": _boost(drive_gradient, "Your trees are added up.", supports_regression=True),
    "loss": _boost(
        drive_loss, "Trees follow your gradient; the reference is Huber.", supports_regression=True
    ),
}
