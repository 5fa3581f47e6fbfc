import numpy as np
import pytest

from boosting_lab.ensembles import Fit, Problem, Recipe
from boosting_lab.inspection import row_routing


@pytest.mark.parametrize("max_direct_comparisons", [0, 10**9], ids=["lookup", "direct"])
def test_shares_count_the_rows_that_reach_each_leaf(max_direct_comparisons, monkeypatch):
    monkeypatch.setattr(row_routing, "MAX_DIRECT_COMPARISONS", max_direct_comparisons)
    random = np.random.default_rng(0)
    X = np.column_stack([random.random(150), np.floor(6 * random.random((150, 2)))])
    X[random.random(X.shape) < 0.15] = np.nan
    problem = Problem(X, random.random(150), 0, None, np.array([False, False, True]))
    model = Fit(problem, Recipe(method="forest", n_rounds=3, max_depth=7)).finish_rounds()
    predictor, _ = model.compute_node_contributions(model.members)
    counts = np.bincount(predictor.apply(X).ravel(), minlength=predictor.n_nodes)
    shares, is_leaf = row_routing.compute_row_shares(predictor, X, ()), predictor.feature < 0
    assert shares[is_leaf] == pytest.approx(counts[is_leaf] / 150)
