"""The leaderboard for the estimators' inputs, with scikit-learn's `cv` and `scoring`."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from boosting_lab.ensembles import Recipe
from boosting_lab.errors import InputError
from boosting_lab.estimators import public
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.conversion import get_equivalent_estimator, get_seed
from boosting_lab.model_selection.leaderboard import iterate_leaderboard
from boosting_lab.model_selection.scoring import NamedScorer, resolve_scoring
from boosting_lab.model_selection.splitters import resolve_folds
from boosting_lab.utils.arrays import Array, Floats
from boosting_lab.utils.parallel import distribute_tasks
from boosting_lab.utils.scheduling import run_to_completion


@dataclass(frozen=True)
class ModelScore:
    """A row of the leaderboard. Greater scores are better.

    Attributes:
        name: "constant", "linear", or a method's name such as "forest".
        test_scores: On each fold. NaN for a linear model that would have too many coefficients.
        estimator: Unfitted, with the chosen parameters. None for the two baselines.
    """

    name: str
    mean_test_score: float
    standard_error: float
    test_scores: Floats
    estimator: Estimator | None


def compute_leaderboard(
    X: Any,
    y: Any,
    task: Literal["classification", "regression"],
    cv: Any = 5,
    scoring: str | None = None,
    groups: Any = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> list[ModelScore]:
    """Tune every method lightly on the same folds, beside a constant and a linear model.

    `cv`, `groups` and `n_jobs` are as in `search_grid`, and `scoring` is one of its built-in names.

    Returns:
        The models, best first.
    """
    if task not in ("classification", "regression"):
        raise InputError(f"task must be 'classification' or 'regression'; got {task!r}.")
    classify = task == "classification"
    scorer = resolve_scoring(scoring, classify)
    if not isinstance(scorer, NamedScorer):
        raise InputError(f"scoring must be the name of a built-in metric; got {scoring!r}.")
    encoder = public.DecisionTreeClassifier() if classify else public.DecisionTreeRegressor()
    problem, _, classes = encoder._encode_training_data(X, y)

    def compute_score(predictions: Floats, targets: Array, weights: Array | None) -> Floats:
        staged = predictions.reshape(-1, *predictions.shape[-2:])
        return scorer.compute_score(staged, targets, classes.tolist()).reshape(
            predictions.shape[:-2]
        )

    def create_estimator(recipe: Recipe) -> Estimator:
        class_name, arguments = get_equivalent_estimator(recipe, classify)
        estimator: Estimator = getattr(public, class_name)(**arguments)
        return estimator

    metric = replace(
        scorer.metric, function=compute_score, greater_is_better=True, positive_class=None
    )
    folds = resolve_folds(cv, X, y, groups, classify)
    search = iterate_leaderboard(problem, folds, metric, Recipe(seed=get_seed(random_state)))
    return [
        ModelScore(
            entry.name,
            entry.mean,
            entry.standard_error,
            entry.fold_scores,
            create_estimator(entry.recipe) if entry.recipe else None,
        )
        for entry in run_to_completion(distribute_tasks(search, n_jobs)).entries
    ]
