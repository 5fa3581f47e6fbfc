"""Each exercise's test cases, smallest first: a few fixed ones, and then seeded ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from boosting_lab.exercises import judges, toolkit
from boosting_lab.exercises.judges import Judge


@dataclass(frozen=True)
class Check:
    call: str  # as shown to the student
    judge: Judge = judges.judge_values
    expression: str = ""  # what is evaluated, if `call` alone does not give plain data

    def create_case(self, **inputs: Any) -> "Case":
        return Case(self, {name: _convert_input(value) for name, value in inputs.items()})


@dataclass(frozen=True)
class Case:
    check: Check
    inputs: dict[str, Any]

    @property
    def expression(self) -> str:
        return self.check.expression or self.check.call


Cases = Iterator[Case]


def _convert_input(value: Any) -> Any:
    if not isinstance(value, list | np.ndarray):
        return value
    array = np.asarray(value)
    # np.bincount refuses int64 in WebAssembly, which is 32-bit.
    return array.astype(np.intp) if array.dtype.kind == "i" else array


def _draw_counts(rng: Generator, class_count: int) -> Any:
    return rng.integers(1, 30, class_count).astype(np.float64)


def _draw_rows(rng: Generator, row_count: int, feature_count: int) -> Any:
    return rng.integers(0, row_count, (row_count, feature_count)).astype(np.float64)


def _build_column(row_count: int) -> Any:
    return np.arange(1.0, row_count + 1)[:, None]


def generate_impurity_cases(rng: Generator) -> Cases:
    for check in (Check("gini(counts)"), Check("entropy(counts)")):
        for counts in ([1.0, 1.0], [3.0, 1.0], [4.0, 0.0], [2.0, 0.0, 1.0]):
            yield check.create_case(counts=counts)
        for class_count in (3, 4, 6):
            yield check.create_case(counts=_draw_counts(rng, class_count))


def generate_gain_cases(rng: Generator) -> Cases:
    check = Check("information_gain(left, right)")
    yield check.create_case(left=[1.0, 0.0], right=[0.0, 1.0])
    yield check.create_case(left=[1.0, 0.0], right=[1.0, 2.0])
    yield check.create_case(left=[1.0, 1.0], right=[2.0, 2.0])
    for count in (2, 3, 3, 5):
        yield check.create_case(left=_draw_counts(rng, count), right=_draw_counts(rng, count))


def generate_split_cases(rng: Generator) -> Cases:
    create_case = Check("best_split(X, y, w)", judges.judge_split).create_case
    yield create_case(X=_build_column(2), y=[0, 1], w=[1.0, 1.0])
    yield create_case(X=[[1.0, 1.0], [2.0, 3.0], [3.0, 2.0]], y=[0, 1, 0], w=np.ones(3))
    yield create_case(X=_build_column(3), y=[0, 1, 1], w=[1.0, 1.0, 1.0])
    yield create_case(X=_build_column(3), y=[0, 1, 0], w=[1.0, 1.0, 5.0])
    yield create_case(X=_build_column(3), y=[0, 1, 0], w=[5.0, 1.0, 1.0])
    yield create_case(X=[[1.0], [2.0], [2.0], [2.0]], y=[0, 0, 1, 1], w=np.ones(4))
    yield create_case(X=_build_column(7), y=[0, 0, 1, 0, 1, 1, 0], w=np.ones(7))
    yield create_case(X=_build_column(8), y=[0, 0, 0, 0, 1, 0, 1, 1], w=np.ones(8))
    yield create_case(X=_build_column(8), y=[0, 1, 0, 0, 1, 1, 0, 1], w=np.ones(8))
    for n in (9, 10, 12, 14, 16):
        X = _draw_rows(rng, n, 2 + n // 14) / 4 - 1
        yield create_case(X=X, y=rng.permutation(n) % 3, w=rng.integers(1, 20, n) / 20)


def generate_tree_cases(rng: Generator) -> Cases:
    check = Check("predict(grow_tree(X, y, max_depth), X[::-1])", judges.judge_tree)
    yield check.create_case(X=_build_column(2), y=[0, 1], max_depth=1)
    yield check.create_case(X=_build_column(3), y=[0, 1, 1], max_depth=0)
    yield check.create_case(X=[[1.0], [1.0], [1.0]], y=[0, 1, 1], max_depth=2)
    for depth in (1, 2):
        yield check.create_case(X=_build_column(4), y=[0, 0, 1, 2], max_depth=depth)
    for n, depth in ((10, 1), (14, 2), (20, 3)):
        yield check.create_case(X=_draw_rows(rng, n, 2), y=rng.permutation(n) % 3, max_depth=depth)


def generate_bagging_cases(rng: Generator) -> Cases:
    samples = "[draw_bootstrap(n, rng) for _ in range(60)]"
    for n in (3, 10):
        seed = int(rng.integers(1000))
        yield Check(samples, judges.judge_bootstraps).create_case(n=n, rng=seed)
    check = Check("vote(predictions)", judges.judge_votes)
    for predictions in ([[0], [1], [1]], [[0], [0], [2]], [[0, 1], [1, 1]]):
        yield check.create_case(predictions=predictions)
    for shape in ((3, 4), (5, 8), (8, 10)):
        yield check.create_case(predictions=rng.integers(0, 4, shape))


def generate_oob_cases(rng: Generator) -> Cases:
    check = Check("oob_vote(predictions, in_bag)", judges.judge_votes)
    yield check.create_case(predictions=[[1]], in_bag=[[False]])
    yield check.create_case(predictions=[[1]], in_bag=[[True]])
    yield check.create_case(predictions=[[0], [0], [1]], in_bag=[[True], [True], [False]])
    for shape in ((3, 4), (5, 8), (9, 12)):
        yield check.create_case(
            predictions=rng.integers(0, 3, shape), in_bag=rng.random(shape) < 0.6
        )
    check = Check("oob_error(votes, y)")
    yield check.create_case(votes=[0, 1, 1], y=[0, 1, 0])
    yield check.create_case(votes=[0, 1, -1], y=[0, 0, 1])
    for n in (9, 17, 29):
        yield check.create_case(votes=rng.permutation(n) % 4 - 1, y=rng.integers(0, 3, n))


def generate_adaboost_step_cases(rng: Generator) -> Cases:
    for error in (0.25, 0.5, 0.1, 0.75, *rng.uniform(0.05, 0.45, 2).round(3).tolist()):
        yield Check("compute_alpha(error)").create_case(error=error)
    check = Check("update_weights(w, alpha, y, predictions)")
    yield check.create_case(w=[0.5, 0.5], alpha=1.0, y=[1, 1], predictions=[1, -1])
    yield check.create_case(w=[0.75, 0.25], alpha=0.5, y=[-1, 1], predictions=[-1, -1])
    for n in (4, 6, 9):
        w, (y, predictions) = _draw_counts(rng, n), rng.choice([-1, 1], (2, n))
        alpha = round(rng.uniform(0.1, 1.5), 2)
        yield check.create_case(w=w / w.sum(), alpha=alpha, y=y, predictions=predictions)


def generate_adaboost_cases(rng: Generator) -> Cases:
    call = "adaboost(X, y, n_rounds)"
    expression = f"None if (r := {call}) is None else [[alpha, *stump(X)] for alpha, stump in r]"
    check = Check(call, judges.judge_adaboost, expression)
    for round_count in (1, 2, 3):
        yield check.create_case(X=_build_column(5), y=[1, 1, -1, -1, 1], n_rounds=round_count)
    for n in (9, 13):
        X, y = _draw_rows(rng, n, 2), rng.permutation(n) % 2 * 2 - 1
        X[1], y[1] = X[0], -y[0]  # no stump is perfect, so alpha is finite
        # Whether to go on after a stump that is no better than chance is the student's choice.
        if (toolkit.fit_stump(X, y, np.ones(n))(X) != y).mean() < 0.45:
            yield check.create_case(X=X, y=y, n_rounds=4)


def generate_gradient_cases(rng: Generator) -> Cases:
    call = "gradient_boost(X, y, n_rounds, learning_rate)"
    expression = f"None if (r := {call}) is None else [r[0], *(tree(X) for tree in r[1])]"
    create_case = Check(call, judges.judge_gradient_boosting, expression).create_case
    for round_count in (1, 2, 3):
        yield create_case(X=_build_column(2), y=[1.0, 5.0], n_rounds=round_count, learning_rate=0.5)
    for n, rate in ((8, 0.1), (14, 0.3)):
        # Unrounded targets, so that no two different splits tie.
        X, y = _draw_rows(rng, n, 2), rng.normal(3, 2, n)
        yield create_case(X=X, y=y, n_rounds=3, learning_rate=rate)


def generate_loss_cases(rng: Generator) -> Cases:
    step = judges.DIFFERENCE_STEP
    # Adding 0 copies an array, so that no call sees another's in-place changes.
    losses = ", ".join(
        f"loss(y + 0, {f})" for f in (f"f - {step}", f"f + {step}", "y + 0", "y - 5", "y + 5")
    )
    call = "negative_gradient(y, f)"
    check = Check(call, judges.judge_loss, f"[negative_gradient(y + 0, f + 0), {losses}]")
    # No residual is a round number, where a loss might have a corner.
    yield check.create_case(y=[1.0], f=[0.63])
    yield check.create_case(y=[1.0], f=[3.17])
    for n in (4, 12):
        y, f = rng.normal(0, 1.5, (2, n)).round(1)
        yield check.create_case(y=y, f=f + 0.013)


CASE_GENERATORS: dict[str, Callable[[Generator], Cases]] = {
    "gini": generate_impurity_cases,
    "gain": generate_gain_cases,
    "split": generate_split_cases,
    "tree": generate_tree_cases,
    "bagging": generate_bagging_cases,
    "oob": generate_oob_cases,
    "adaboost-step": generate_adaboost_step_cases,
    "adaboost": generate_adaboost_cases,
    "gradient": generate_gradient_cases,
    "loss": generate_loss_cases,
}
