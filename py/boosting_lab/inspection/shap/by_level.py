"""SHAP values of few rows, with one pass down and one pass up each tree.

Leaves share the work of the formula in quadrature.py. An edge changes only its own feature's z and
o, so the pass down multiplies by f after / f before. The pass up sums v * product over the leaves
below each edge, and the edge gives its feature that sum times the change in (o - z) / f. Those
changes telescope along a path.
"""

from collections.abc import Generator

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.inspection.shap.levels import SplitLevels, build_levels
from boosting_lab.inspection.shap.paths import get_score_offset, iterate_tree_batches
from boosting_lab.inspection.shap.quadrature import compute_gauss_legendre_rule
from boosting_lab.utils.arrays import Floats, make_slices

CHUNK_SIZE = 100_000  # points x rows x edges at a time, so that the arrays stay in the CPU cache
MAX_BATCH_NODES = 12_000
MAX_TABLE_SIZE = 500_000  # points x edges at a time, which bounds the memory for a large tree


def compute_shap_by_level(
    model: Ensemble, X: Floats, row_range: range
) -> Generator[None, None, tuple[Floats, Floats]]:
    """`compute_model_shap` for a model whose score is a sum or a mean of trees."""
    values, base_value = np.zeros((*X.shape, len(model.initial_score))), get_score_offset(model)
    for predictor, roots, node_values, channels in iterate_tree_batches(model, MAX_BATCH_NODES):
        is_leaf = predictor.left < 0
        base_value[channels] += node_values[roots[is_leaf[roots]]].sum(axis=0)
        if is_leaf[roots].all():
            continue
        levels = build_levels(predictor, roots[~is_leaf[roots]])
        leaf_values = node_values.T.take(levels.children, axis=1) * is_leaf[levels.children]
        path_fractions = levels.fractions.copy()
        levels.multiply_along_paths(path_fractions)
        base_value[channels] += (leaf_values * path_fractions).sum(axis=(1, 2))
        t, weights = compute_gauss_legendre_rule((levels.max_feature_count + 1) // 2)
        for points in make_slices(len(t), MAX_TABLE_SIZE // levels.children.size):
            tables = _build_tables(levels, t[points], weights[points])
            yield from _add_values(
                levels, leaf_values, *tables, X, row_range, values[:, :, channels]
            )
    return values, base_value


def _build_tables(levels: SplitLevels, t: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each edge's ratio of f and weighted change in (o - z) / f, shape (n_points, 3 * n_edges).

    An edge has three states, o before plus o after: the row left the path at an earlier split on
    the feature (0), leaves it here (1), or follows it (2). If o is 0, (o - z) / f is -1 / (1 - t).
    """
    t, weights = t[:, None, None], weights[:, None, None]
    z = levels.fractions.copy()
    z_before = levels.multiply_by_feature(z)
    inverse_before = 1 / (z_before * (1 - t) + t)
    term_before = weights * (1 - z_before) * inverse_before
    unmatched = z * (1 - t)
    matched = unmatched + t
    ratios, changes = np.empty((2, len(t), 3, *z.shape))
    ratios[:, 0], changes[:, 0] = levels.fractions, 0
    ratios[:, 1], changes[:, 1] = unmatched * inverse_before, -weights / (1 - t) - term_before
    ratios[:, 2], changes[:, 2] = (
        matched * inverse_before,
        weights * (1 - z) / matched - term_before,
    )
    return ratios.reshape(len(t), -1), changes.reshape(len(t), -1)


def _add_values(
    levels: SplitLevels,
    leaf_values: Floats,
    ratios: Floats,
    changes: Floats,
    X: Floats,
    row_range: range,
    values: Floats,
) -> Generator[None, None, None]:
    """Add to `values`, shape (n_rows, n_features, n_outputs)."""
    features = levels.predictor.feature[levels.splits]
    edges = np.arange(levels.children.size).reshape(2, -1)
    for rows in make_slices(len(X), CHUNK_SIZE // (len(ratios) * edges.size), row_range):
        chunk = X[rows]
        is_right = levels.predictor.goes_right(levels.splits, chunk.take(features, 1))
        follows = np.empty((len(chunk), *edges.shape), dtype=bool)
        follows[:, 0], follows[:, 1] = ~is_right, is_right
        followed = levels.multiply_by_feature(follows)
        states = follows.view(np.uint8) + followed.view(np.uint8)[:, None]
        indices = states.astype(np.intp) * edges.size + edges
        products = ratios.take(indices, 1, None, "clip")
        levels.multiply_along_paths(products)
        edge_changes = changes.take(indices, 1, None, "clip")
        cells = (np.arange(0, chunk.size, X.shape[1])[:, None] + features).ravel()
        for output, output_values in enumerate(leaf_values):
            sums = products * output_values
            levels.sum_over_subtrees(sums)
            shares = np.einsum("prks,prks->rs", sums, edge_changes).ravel()
            values[rows, :, output] += np.bincount(cells, shares, chunk.size).reshape(chunk.shape)
        yield
