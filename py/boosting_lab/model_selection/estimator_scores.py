"""Score unfitted estimators on folds: as `fit` and `score` would, but from shared fits."""

from collections.abc import Iterator, Sequence
from copy import copy, deepcopy
from typing import Any

import numpy as np

from boosting_lab.ensembles import Problem, Recipe
from boosting_lab.ensembles.parallel import estimate_fit_seconds
from boosting_lab.ensembles.training import GrowerCache
from boosting_lab.estimators.arrays import convert_target
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.conversion import get_seed
from boosting_lab.estimators.tree_parameters import get_tree_parameters
from boosting_lab.model_selection.cross_validation import FoldScores
from boosting_lab.model_selection.folds import Fold
from boosting_lab.model_selection.scoring import NamedScorer, ScoreFunction, resolve_scoring
from boosting_lab.model_selection.shared_fits import SharedFit, plan_fits
from boosting_lab.model_selection.splitters import take_rows
from boosting_lab.utils.arrays import Array, Floats, Ints
from boosting_lab.utils.parallel import count_workers, is_parallel, map_tasks
from boosting_lab.utils.scheduling import run_to_completion

Rows = tuple[Any, Any]  # X and y, as the caller gave them


def score_estimators(
    estimators: Sequence[Estimator],
    X: Any,
    y: Any,
    folds: Sequence[Fold],
    scoring: Any,
    n_jobs: int | None,
    train_scores: bool = False,
) -> FoldScores:
    """Score each estimator on each fold. The estimators are of one class, and stay unfitted.

    Args:
        n_jobs: If None, the estimators' own.
    """
    first = estimators[0]
    for estimator in estimators:
        estimator._validate_parameters()
    scorer = resolve_scoring(scoring, first._is_classifier)
    # Any other callable may read any fitted attribute, and a subclass may have its own methods.
    can_share = type(first).__module__.startswith("boosting_lab.") and (
        isinstance(scorer, NamedScorer) or type(scorer).__module__.startswith("sklearn.metrics.")
    )
    worker_count, parts = 1, [slice(None)]
    if is_parallel(n_jobs := getattr(first, "n_jobs", None) if n_jobs is None else n_jobs):
        worker_count, parts = _plan_tasks(estimators, (X, y), folds, can_share, n_jobs)

    tasks = []
    for fold in folds:
        # Drawn here, since a worker has its own global generator. One seed lets fits be shared.
        seeded = _seed_estimators(estimators, get_seed(None) if can_share else None)
        own_scorer = scorer if can_share or scoring is not None else None
        tasks += [(seeded, (X, y), fold, own_scorer, can_share, train_scores, p) for p in parts]
    scores = FoldScores.create_empty(len(estimators), len(folds))
    for index, result in enumerate(map_tasks(_score_fold, tasks, worker_count)):
        fold_index, done = index // len(parts), result.is_done[:, 0]
        scores.train[done, fold_index] = result.train[done, 0]
        scores.validation[done, fold_index] = result.validation[done, 0]
    scores.is_done[:], scores.progress = True, 1.0
    return scores


def _plan_tasks(
    estimators: Sequence[Estimator],
    data: Rows,
    folds: Sequence[Fold],
    can_share: bool,
    n_jobs: int | None,
) -> tuple[int, list[slice]]:
    """The number of workers, and the slices of a fold's fits that are each a task."""
    train = _take_rows(data, folds[-1].train_indices)
    problem, recipes, _ = _encode_fold(_seed_estimators(estimators, 0), train)
    if can_share:
        recipes = [fit.get_largest_recipe() for fit in plan_fits(recipes)]
    seconds = len(folds) * sum(estimate_fit_seconds(problem, recipe) for recipe in recipes)
    worker_count = count_workers(n_jobs, seconds)
    # With five whole folds, one of two workers would be idle for a third of the time.
    part_count = min(worker_count, len(recipes))
    return worker_count, [slice(start, None, part_count) for start in range(part_count)]


def _seed_estimators(estimators: Sequence[Estimator], seed: int | None) -> list[Estimator]:
    """Copies in which random_state=None is `seed`, or else a new draw for each."""
    return [
        _copy_estimator(estimator, random_state=get_seed(seed))
        if estimator.random_state is None
        else estimator
        for estimator in estimators
    ]


def _score_fold(
    estimators: Sequence[Estimator],
    data: Rows,
    fold: Fold,
    scorer: NamedScorer | ScoreFunction | None,
    can_share: bool,
    train_scores: bool,
    part: slice,
) -> FoldScores:
    """One worker's task: a slice of one fold's fits. Without `scorer`, it calls `score`."""
    scores = FoldScores.create_empty(len(estimators), 1)
    train = _take_rows(data, fold.train_indices)
    outputs = [(scores.validation[:, 0], _take_rows(data, fold.validation_indices))]
    outputs += [(scores.train[:, 0], train)] * train_scores
    if can_share and scorer is not None:
        scores.is_done[_score_shared_fits(estimators, train, outputs, scorer, part)] = True
        return scores
    for index in range(len(estimators))[part]:
        fitted = estimators[index].__sklearn_clone__().fit(*train)
        for column, rows in outputs:
            column[index] = (
                fitted.score(*rows) if scorer is None else _score_estimator(fitted, rows, scorer)
            )
    scores.is_done[part] = True
    return scores


def _take_rows(data: Rows, indices: Ints) -> Rows:
    return take_rows(data[0], indices), take_rows(data[1], indices)


def _encode_fold(
    estimators: Sequence[Estimator], train: Rows
) -> tuple[Problem, list[Recipe], dict[str, Any]]:
    """The problem, each estimator's recipe, and the fitted attributes that describe the input."""
    problem, schema, classes = estimators[0]._encode_training_data(*train)
    recipes = []
    for estimator in estimators:
        # As in a clone, a generator's state is copied.
        clone = _copy_estimator(estimator, random_state=deepcopy(estimator.random_state))
        parameters = get_tree_parameters(clone)
        recipes.append(clone._create_recipe(parameters, train[0], problem, schema, classes))
    attributes = estimators[0]._describe_input(*train, schema, problem.X, classes, False)
    return problem, recipes, attributes


def _score_shared_fits(
    estimators: Sequence[Estimator],
    train: Rows,
    outputs: list[tuple[Floats, Rows]],
    scorer: NamedScorer | ScoreFunction,
    part: slice,
) -> list[int]:
    """Fill in each output array with scores on its rows. Returns the scored estimators' indices."""
    problem, recipes, attributes = _encode_fold(estimators, train)
    fits = plan_fits(recipes)[part]
    scored_indices = [index for fit in fits for index in fit.indices]

    # An AUC depends on exact ties, so it takes each estimator's own predictions.
    if isinstance(scorer, NamedScorer) and not scorer.name.startswith("roc_auc"):
        encoder = _copy_estimator(estimators[0], model_=None, **attributes)
        encoded = [(column, *_encode_rows(encoder, rows, scorer)) for column, rows in outputs]
        for fit in _iterate_fits(problem, fits):
            for column, X, y, labels in encoded:
                for indices, predictions in fit.iterate_predictions(X):
                    column[indices] = scorer.compute_score(predictions, y, labels)
        return scored_indices
    for fit in _iterate_fits(problem, fits):
        for index, recipe in zip(fit.indices, fit.recipes, strict=True):
            fitted = _copy_estimator(estimators[index], model_=fit.get_model(recipe), **attributes)
            for column, rows in outputs:
                column[index] = _score_estimator(fitted, rows, scorer)
    return scored_indices


def _iterate_fits(problem: Problem, fits: list[SharedFit]) -> Iterator[SharedFit]:
    cache: GrowerCache = {}
    for fit in fits:
        run_to_completion(fit.run_fit(problem, cache, interactive=False))
        yield fit
        fit.release_model()


def _copy_estimator(estimator: Estimator, **attributes: Any) -> Estimator:
    result = copy(estimator)
    vars(result).update(attributes)
    return result


def _encode_rows(
    fitted: Estimator, rows: Rows, scorer: NamedScorer
) -> tuple[Floats, Array, list[Any]]:
    X = fitted._encode_features(rows[0])
    y = convert_target(fitted._apply_table_schema(rows[1]), len(X))
    return X, *scorer.encode_target(y, getattr(fitted, "classes_", np.empty(0)))


def _score_estimator(fitted: Any, rows: Rows, scorer: NamedScorer | ScoreFunction) -> float:
    if not isinstance(scorer, NamedScorer):
        return float(scorer(fitted, *rows))
    _, y, labels = _encode_rows(fitted, rows, scorer)
    if scorer.name == "roc_auc" and hasattr(fitted, "decision_function") and fitted.n_classes_ == 2:
        # As in scikit-learn. Unlike probabilities, these do not tie where a sigmoid rounds to 1.
        predictions = fitted.decision_function(rows[0])[:, None] * [-1, 1]
    elif labels:
        predictions = fitted.predict_proba(rows[0])
    else:
        predictions = fitted.predict(rows[0])[:, None]
    return float(scorer.compute_score(predictions[None], y, labels)[0])
