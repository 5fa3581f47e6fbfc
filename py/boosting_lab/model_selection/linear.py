"""The linear baseline: scikit-learn's `LogisticRegression()` or `Ridge()`, with their defaults.

Categories are one-hot encoded, every input is standardised, and a missing number is the mean.
"""

from collections.abc import Iterator

import numpy as np

from boosting_lab.ensembles import Problem
from boosting_lab.ensembles.logistic import LinearModel, Logistic, iterate_newton_steps

# Negligible, but it keeps the intercept of a class with no training rows finite.
INTERCEPT_PENALTY = 1e-8


def get_linear_model_name(n_classes: int) -> str:
    return "Logistic regression" if n_classes else "Linear regression"


def iterate_linear_fit(problem: Problem) -> Iterator[LinearModel]:
    """Yields one model, after each step of the solver. It is fitted when the iterator ends."""
    n_classes, total_weight = problem.n_classes, problem.weights.sum()
    weights = problem.weights / total_weight
    model_class, output_count = (Logistic, n_classes - 1) if n_classes else (LinearModel, 1)
    model = model_class.from_rows(problem.X, weights, problem.categorical, output_count)
    design = model.build_design_matrix(problem.X)
    penalty = np.eye(design.shape[1]) / total_weight
    penalty[0, 0] = INTERCEPT_PENALTY if n_classes else 0
    if not n_classes:
        weighted = design.T * weights
        system = weighted @ design + penalty
        model.coefficients = np.linalg.solve(system, weighted @ problem.y[:, None])
        yield model
        return
    yield model
    # Past two classes, scikit-learn has coefficients for every class, centred on 0. This is their
    # penalty in terms of the differences from class 0.
    class_penalty = np.eye(output_count) - (1 / n_classes if n_classes > 2 else 0)
    penalty = np.einsum("ij,ab->iajb", penalty, class_penalty).reshape(model.coefficients.size, -1)
    for coefficients in iterate_newton_steps(design, problem.y, weights, n_classes, penalty):
        model.coefficients = coefficients
        yield model
