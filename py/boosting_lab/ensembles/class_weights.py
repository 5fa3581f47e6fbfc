"""Convert class weights to a factor for each row."""

import numpy as np

from boosting_lab.ensembles.hyperparameters import ClassWeight
from boosting_lab.errors import InputError
from boosting_lab.utils.arrays import Floats, Ints


def compute_class_factors(
    class_weight: ClassWeight, y: Ints, n_classes: int, weights: Floats
) -> Floats:
    """The weight of each row's class, shape (n_rows,).

    Args:
        weights: What each row counts for when the classes are balanced, shape (n_rows,).
    """
    if class_weight in ("balanced", "balanced_subsample"):
        totals = np.bincount(y, weights, n_classes)
        factors = totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)
        return np.asarray(factors[y])
    if not isinstance(class_weight, tuple) or len(class_weight) != n_classes:
        raise InputError(
            f"class_weight must be 'balanced', 'balanced_subsample' or a tuple of {n_classes} "
            f"weights; got {class_weight!r}."
        )
    return np.array(class_weight, dtype=np.float64)[y]
