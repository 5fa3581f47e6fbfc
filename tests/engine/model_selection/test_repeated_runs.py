import math

import numpy as np
import pytest

from boosting_lab.model_selection.repeated_runs import (
    BiasVariance,
    ErrorCorrelation,
    SamplingCorrelation,
    compare_paired_scores,
    compute_band,
    compute_disagreement,
    compute_sign_test_p_value,
)


def test_a_band_leaves_out_the_lowest_and_highest_tenth():
    result = compute_band(np.array([[100.0], *np.arange(10.0)[:, None]]))
    assert (result.low[0], result.high[0], result.mean[0]) == pytest.approx((1, 9, 145 / 11))
    for samples in (1, 2, 30):
        curves = np.random.default_rng(0).random((samples, 4))
        result = compute_band(curves)
        assert np.allclose([result.low, result.high], np.quantile(curves, [0.1, 0.9], axis=0))


@pytest.mark.parametrize(
    ("wins", "losses", "p_value"),
    [(0, 0, 1), (3, 3, 1), (5, 0, 2 / 32), (1, 9, 22 / 1024), (30, 0, 2**-29)],
)
def test_the_sign_test_gives_the_exact_binomial_p_value(wins, losses, p_value):
    assert compute_sign_test_p_value(wins, losses) == pytest.approx(p_value)


def test_a_paired_comparison_counts_wins_and_treats_rounding_error_as_a_tie():
    first = np.array([[0.1, 0.1 + 0.2], [0.1, 0.5], [0.1, 0.0]])
    second = np.array([[0.2, 0.3], [0.2, 0.4], [0.2, 0.0]])
    result = compare_paired_scores(first, second)
    assert (result.first_win_counts.tolist(), result.second_win_counts.tolist()) == ([3, 0], [0, 1])
    assert result.p_values.tolist() == [0.25, 1]


def test_disagreement_is_the_fraction_outside_the_most_frequent_class():
    classes = np.array([[0, 1, 2], [0, 1, 0], [0, 0, 1], [0, 1, 2]])
    assert compute_disagreement(classes).tolist() == [0, 0.25, 0.5]


def test_the_error_of_two_fits_is_decomposed_into_bias_and_variance():
    fits = BiasVariance(truth=np.array([1.0]), noise=0.5, n_rounds=2)
    fits.add_fit(np.array([[3.0], [0.0]]))
    assert fits.decompose_error() is None  # one fit gives no estimate of the variance
    fits.add_fit(np.array([[5.0], [2.0]]))
    terms = fits.decompose_error()
    # Errors of 2 and 4: sample variance 2, and 3² less 2/2. Errors of -1 and 1 leave no bias.
    assert (terms.bias_squared.tolist(), terms.variance.tolist()) == ([8, 0], [2, 1])


def test_the_bias_estimate_is_corrected_for_sampling_variance():
    random = np.random.default_rng(0)
    fits = BiasVariance(truth=np.zeros(20_000), noise=0, n_rounds=1)
    for _ in range(5):
        fits.add_fit(0.3 + random.normal(size=(1, 20_000)))
    terms = fits.decompose_error()
    assert (terms.bias_squared[0], terms.variance[0]) == pytest.approx((0.09, 1), abs=0.02)


def test_error_correlation_is_the_mean_over_pairs_of_trees_that_vary():
    random = np.random.default_rng(1)
    errors = random.random((6, 40)) + random.random(40)
    result = ErrorCorrelation()
    assert math.isnan(result.compute_mean())
    for batch in (errors[:2], np.full((1, 40), 0.1), errors[2:]):
        result.add_trees(batch)
    assert result.compute_mean() == pytest.approx(np.corrcoef(errors)[np.triu_indices(6, 1)].mean())


@pytest.mark.parametrize("rho", [0, 0.3, 1])
def test_sampling_correlation_recovers_the_share_that_trees_have_in_common(rho):
    random = np.random.default_rng(2)
    result = SamplingCorrelation()
    for _ in range(20):
        shared, own = random.normal(size=(500, 1)), random.normal(size=(4, 500, 1))
        result.add_forest(rho**0.5 * shared + (1 - rho) ** 0.5 * own)
    assert result.compute_rho() == pytest.approx(rho, abs=0.02)
