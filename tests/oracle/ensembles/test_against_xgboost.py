import numpy as np
import pytest
import xgboost

import boosting_lab as lab
from tests.engine.trees.samples import make_smooth_data


@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize("has_missing_values", [False, True])
@pytest.mark.parametrize(("reg_lambda", "gamma"), [(1, 0), (10, 0), (0.5, 3)])
def test_second_order_boosting_matches_the_exact_method(
    n_classes, has_missing_values, reg_lambda, gamma
):
    X, y = make_smooth_data(n_classes, n_rows=800, seed=1)
    generator = np.random.default_rng(2)
    weights = generator.random(800) + 0.5  # so that no splits tie
    if has_missing_values:
        X[generator.random(X.shape) < 0.1] = np.nan
    parameters = {
        "n_estimators": 15,
        "max_depth": 3,
        "learning_rate": 0.3,
        "reg_lambda": reg_lambda,
        "gamma": gamma,
    }
    task = "Classifier" if n_classes else "Regressor"
    model = getattr(lab, f"GradientBoosting{task}")(**parameters, second_order=True).fit(
        X, y, weights
    )
    reference = getattr(xgboost, f"XGB{task}")(
        **parameters,
        tree_method="exact",
        min_child_weight=0,
        n_jobs=1,
        base_score=np.average(y, weights=weights),
    ).fit(X, y, sample_weight=weights)
    for rounds in range(1, 16):
        expected = reference.predict(X, output_margin=True, iteration_range=(0, rounds))
        # XGBoost works in float32.
        np.testing.assert_allclose(model.model_.compute_score(X, rounds)[:, 0], expected, atol=2e-5)
