import numpy as np
import pytest

from boosting_lab import RandomForestClassifier
from boosting_lab.errors import InputError
from boosting_lab.inspection import compute_proximities, embed_proximities


def test_proximity_is_the_share_of_trees_with_a_common_leaf():
    X = np.random.default_rng(0).normal(size=(40, 3))
    forest = RandomForestClassifier(n_estimators=7, random_state=0).fit(X, X[:, 0] > X[:, 1])
    leaves = forest.apply(X)
    expected = (leaves[:, None] == leaves).mean(axis=2)
    np.testing.assert_allclose(compute_proximities(forest, X), expected)
    np.testing.assert_allclose(compute_proximities(forest, X[:2], X[5:]), expected[:2, 5:])


def test_embedding_of_three_rows_preserves_their_distances():
    proximities = np.array([[1, 0.75, 0], [0.75, 1, 0.2], [0, 0.2, 1]])
    points = embed_proximities(proximities)
    squared_distances = ((points[:, None] - points) ** 2).sum(axis=2)
    np.testing.assert_allclose(squared_distances, 1 - proximities, atol=1e-12)


@pytest.mark.parametrize("row_count", [1, 4])
def test_identical_rows_embed_at_the_origin(row_count):
    assert embed_proximities(np.ones((row_count, row_count))).tolist() == [[0, 0]] * row_count


@pytest.mark.parametrize("matrix", [np.ones((2, 3)), [[1, 0], [0.5, 1]]])
def test_embedding_refuses_a_matrix_that_is_not_symmetric(matrix):
    with pytest.raises(InputError, match="proximities must be"):
        embed_proximities(matrix)
