"""Grid search, cross-validation and curves for the estimators. docs/python.md has examples.

Every function takes these arguments, with scikit-learn's meaning:
    cv: A count of unshuffled folds, stratified for a classifier; a splitter; or (train, test)
        pairs of row indices.
    scoring: A scorer's name, or a function of a fitted estimator, X and y. Greater is better. The
        default is the accuracy or R².
    groups: Each row's group, for a splitter that takes them.
    n_jobs: How many processes a large search uses; -1 is one for each core. The default is the
        estimator's own `n_jobs`. The results are the same.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np

from boosting_lab.errors import InputError
from boosting_lab.estimators.base import Estimator
from boosting_lab.model_selection.estimator_scores import score_estimators
from boosting_lab.model_selection.folds import Fold
from boosting_lab.model_selection.splitters import resolve_folds, take_rows
from boosting_lab.utils.arrays import Floats, Ints

ParameterGrid = Mapping[str, Any] | Sequence[Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class SearchResult:
    """The attributes of a fitted `GridSearchCV`.

    Attributes:
        cv_results_: For each candidate: `params`, `param_<name>`, `split<k>_test_score`,
            `mean_test_score`, `std_test_score` and `rank_test_score`.
        best_index_: The first candidate with the highest mean.
        best_estimator_: That candidate, fitted to all the rows.
    """

    cv_results_: dict[str, Any]
    best_index_: int
    best_params_: dict[str, Any]
    best_score_: float
    best_estimator_: Any
    n_splits_: int

    def __repr__(self) -> str:
        return f"SearchResult(best_params_={self.best_params_}, best_score_={self.best_score_:.4g})"


def search_grid(
    estimator: Estimator,
    param_grid: ParameterGrid,
    X: Any,
    y: Any,
    cv: Any = 5,
    scoring: Any = None,
    *,
    groups: Any = None,
    n_jobs: int | None = None,
) -> SearchResult:
    """Cross-validate every combination of parameters, and fit the best to all the rows.

    The scores are those of `GridSearchCV`, but one fit gives all the values of `n_estimators`, or
    all of a single tree's values of `max_depth` and `ccp_alpha`.

    Args:
        param_grid: A list of values for each parameter name, or a list of such dicts.

    Raises:
        InputError: If a candidate or the data is invalid, where `GridSearchCV` would score NaN.
    """
    candidates = _expand_grid(param_grid)
    estimators = [_configure_estimator(estimator, parameters) for parameters in candidates]
    folds = resolve_folds(cv, X, y, groups, estimator._is_classifier)
    scores = score_estimators(estimators, X, y, folds, scoring, n_jobs).validation
    means, best = scores.mean(axis=1), _find_best(scores)
    losses = np.where(np.isnan(means), np.inf, -means)
    results: dict[str, Any] = {
        f"param_{name}": np.fromiter((each.get(name) for each in candidates), object)
        for name in sorted({name for each in candidates for name in each})
    }
    results["params"] = candidates
    results |= {f"split{index}_test_score": column for index, column in enumerate(scores.T)}
    results["mean_test_score"], results["std_test_score"] = means, scores.std(axis=1)
    results["rank_test_score"] = np.sort(losses).searchsorted(losses) + 1
    fitted = _refit_best(estimators[best], X, y, n_jobs)
    return SearchResult(results, best, candidates[best], float(means[best]), fitted, len(folds))


def cross_validate(
    estimator: Estimator,
    X: Any,
    y: Any,
    cv: Any = 5,
    scoring: Any = None,
    *,
    groups: Any = None,
    n_jobs: int | None = None,
) -> dict[str, Floats]:
    """Return `train_score` and `test_score`, each of shape (n_folds,)."""
    estimators = [_configure_estimator(estimator, {})]
    folds = resolve_folds(cv, X, y, groups, estimator._is_classifier)
    scores = score_estimators(estimators, X, y, folds, scoring, n_jobs, train_scores=True)
    return {"train_score": scores.train[0], "test_score": scores.validation[0]}


def cross_validate_search(
    estimator: Estimator,
    param_grid: ParameterGrid,
    X: Any,
    y: Any,
    cv: Any = 5,
    scoring: Any = None,
    *,
    inner_cv: Any = 5,
    groups: Any = None,
    n_jobs: int | None = None,
) -> dict[str, Any]:
    """Nested cross-validation: search each fold's training rows, and score the choice on the rest.

    Args:
        inner_cv: A count or a splitter, for each fold's training rows.

    Returns:
        For each fold: `test_score`, the chosen `params`, and the `inner_score` that chose them.
    """
    if isinstance(inner_cv, Iterable):
        raise InputError("inner_cv must be a count or a splitter, since each fold has other rows.")
    candidates = _expand_grid(param_grid)
    estimators = [_configure_estimator(estimator, parameters) for parameters in candidates]
    classify, chosen, inner_scores, test_scores = estimator._is_classifier, [], [], []
    for fold in resolve_folds(cv, X, y, groups, classify):
        inner_X, inner_y, inner_groups = (take_rows(v, fold.train_indices) for v in (X, y, groups))
        inner_folds = resolve_folds(inner_cv, inner_X, inner_y, inner_groups, classify)
        scores = score_estimators(
            estimators, inner_X, inner_y, inner_folds, scoring, n_jobs
        ).validation
        best = _find_best(scores)
        chosen.append(candidates[best])
        inner_scores.append(scores[best].mean())
        outer = score_estimators([estimators[best]], X, y, [fold], scoring, n_jobs)
        test_scores.append(outer.validation[0, 0])
    return {
        "test_score": np.array(test_scores),
        "inner_score": np.array(inner_scores),
        "params": chosen,
    }


def compute_validation_curve(
    estimator: Estimator,
    X: Any,
    y: Any,
    param_name: str,
    param_range: Any,
    cv: Any = 5,
    scoring: Any = None,
    *,
    groups: Any = None,
    n_jobs: int | None = None,
) -> tuple[Floats, Floats]:
    """Return the training and the test scores, each of shape (n_values, n_folds)."""
    estimators = [
        _configure_estimator(estimator, each) for each in _expand_grid({param_name: param_range})
    ]
    folds = resolve_folds(cv, X, y, groups, estimator._is_classifier)
    scores = score_estimators(estimators, X, y, folds, scoring, n_jobs, train_scores=True)
    return scores.train, scores.validation


def compute_learning_curve(
    estimator: Estimator,
    X: Any,
    y: Any,
    train_sizes: Iterable[float] = (0.1, 0.325, 0.55, 0.775, 1.0),
    cv: Any = 5,
    scoring: Any = None,
    *,
    groups: Any = None,
    shuffle: bool = False,
    random_state: int | None = None,
    n_jobs: int | None = None,
) -> tuple[Ints, Floats, Floats]:
    """Fit to the first rows of each fold's training rows, and score on all of its test rows.

    Args:
        train_sizes: Row counts, or fractions of the first fold's training rows.
        shuffle: Whether to take random rows, seeded by `random_state`. Sorted rows need it.

    Returns:
        The ascending row counts, and the training and test scores of shape (n_sizes, n_folds).
    """
    estimators = [_configure_estimator(estimator, {})]
    folds = resolve_folds(cv, X, y, groups, estimator._is_classifier)
    limit, sizes = len(folds[0].train_indices), list(train_sizes)
    if not sizes or not all(0 < s <= (limit if isinstance(s, Integral) else 1) for s in sizes):
        raise InputError(
            f"train_sizes must hold fractions in (0, 1] or counts from 1 to {limit}; got {sizes}."
        )
    counts = np.unique([s if isinstance(s, Integral) else max(1, int(s * limit)) for s in sizes])
    generator = np.random.RandomState(random_state)
    orders = [generator.permutation(f.train_indices) if shuffle else f.train_indices for f in folds]
    subsets = [
        Fold(order[:count], fold.validation_indices)
        for count in counts
        for order, fold in zip(orders, folds, strict=True)
    ]
    scores = score_estimators(estimators, X, y, subsets, scoring, n_jobs, train_scores=True)
    return counts, scores.train.reshape(len(counts), -1), scores.validation.reshape(len(counts), -1)


def _expand_grid(param_grid: Any) -> list[dict[str, Any]]:
    """The candidates in `GridSearchCV`'s order: by sorted names, the last varying fastest."""
    grids = [param_grid] if isinstance(param_grid, Mapping) else param_grid
    if not (isinstance(grids, Sequence) and grids and all(isinstance(g, Mapping) for g in grids)):
        raise InputError(f"param_grid must be a dict or a list of dicts; got {param_grid!r}.")
    candidates = []
    for grid in grids:
        for name, values in grid.items():
            is_list = isinstance(values, Sequence) or getattr(values, "ndim", 0) == 1
            if not is_list or isinstance(values, str) or not len(values):
                raise InputError(f"The values of {name} must be a non-empty list; got {values!r}.")
        names = sorted(grid)
        combinations = product(*(grid[name] for name in names))
        candidates += [dict(zip(names, values, strict=True)) for values in combinations]
    return candidates


def _configure_estimator(estimator: Estimator, parameters: dict[str, Any]) -> Estimator:
    """An unfitted copy with `parameters`, which shares no mutable value with the caller."""
    if not isinstance(estimator, Estimator):
        raise InputError(
            f"estimator must be an instance of one of boosting_lab's estimators; got {estimator!r}."
        )
    copies = {
        name: value.__sklearn_clone__() if hasattr(value, "__sklearn_clone__") else deepcopy(value)
        for name, value in parameters.items()
    }
    return estimator.__sklearn_clone__().set_params(**copies)


def _refit_best(estimator: Estimator, X: Any, y: Any, n_jobs: int | None) -> Estimator:
    """Fit with the search's `n_jobs` if the estimator has that parameter, but do not keep it."""
    parameters = estimator.get_params(deep=False)
    if n_jobs is None or "n_jobs" not in parameters:
        return estimator.fit(X, y)
    return estimator.set_params(n_jobs=n_jobs).fit(X, y).set_params(n_jobs=parameters["n_jobs"])


def _find_best(scores: Floats) -> int:
    means = scores.mean(axis=1)
    if np.isnan(means).all():
        raise InputError(
            "scoring is undefined on some fold for every candidate, as an AUC is on one class. "
            "Use fewer folds, or other ones."
        )
    return int(np.nanargmax(means))
