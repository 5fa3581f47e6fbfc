import numpy as np
import pytest

from boosting_lab.inspection.intervals import compute_wilson_bounds, score_predictions
from boosting_lab.utils.scheduling import run_to_completion


def score(*arguments, **options):
    return run_to_completion(score_predictions(*arguments, **options))


def test_wilson_bounds_match_hand_worked_values():
    bounds = compute_wilson_bounds(np.array([0, 5, 0]), np.array([10, 10, 0]))
    assert pytest.approx(np.array([[0, 0.27753], [0.23659, 0.76341], [0, 1]]), abs=1e-5) == bounds.T


def test_a_perfect_classifier_never_gets_an_interval_of_zero_width():
    y = np.arange(20) % 2
    scores = score(np.eye(2)[y], y, 2)
    assert scores["error_rate"].interval == pytest.approx((0, 0.16113), abs=1e-5)
    assert scores["f1"].interval == pytest.approx((2 * 0.72247 / 1.72247, 1), abs=1e-5)
    assert scores["auc"].interval is scores["log_loss"].interval is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_one_row_gives_scores_without_warnings(n_classes):
    predictions = np.full((1, max(1, n_classes)), 1 / max(1, n_classes))
    scores = score(predictions, np.array([0]), n_classes)
    assert scores["log_loss" if n_classes else "mse"].interval is None


def test_the_bootstrap_is_seeded_and_agrees_with_the_normal_interval_on_many_rows():
    y = np.random.default_rng(0).normal(size=3000)  # more rows than blocks
    first, second = (score(np.zeros((3000, 1)), y, 0)["mae"] for _ in range(2))
    assert first == second
    radius = 1.96 * np.abs(y).std() / np.sqrt(3000)
    assert np.array(first.interval) - first.value == pytest.approx([-radius, radius], rel=0.2)
