"""SHAP values of many rows, by evaluating the formula in quadrature.py for each leaf."""

from collections.abc import Generator

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.inspection.shap.paths import LeafPaths, get_score_offset, iterate_leaf_blocks
from boosting_lab.inspection.shap.quadrature import compute_gauss_legendre_rule
from boosting_lab.utils.arrays import Bools, Floats, make_slices

CHUNK_SIZE = 250_000  # path edges x rows at a time, so that the arrays stay in the CPU cache
MAX_BLOCK_EDGES = 3000
MAX_TABLE_SLOTS = 8  # so that a pattern of mismatches fits in a byte
MIN_FRACTION = 1e-200  # keeps the logarithms finite


def compute_shap_by_leaf(
    model: Ensemble, X: Floats, row_range: range
) -> Generator[None, None, tuple[Floats, Floats]]:
    """`compute_model_shap` for a model whose score is a sum or a mean of trees."""
    columns, channel_count = np.ascontiguousarray(X.T), len(model.initial_score)
    # The last feature index collects the padding slots.
    values = np.zeros((channel_count, X.shape[1] + 1, len(X)))
    base_value = get_score_offset(model)
    for paths, leaf_values, channels in iterate_leaf_blocks(model, MAX_BLOCK_EDGES):
        base_value[channels] += paths.fractions.prod(axis=1) @ leaf_values
        yield from _add_block(paths, leaf_values, columns, row_range, values[channels])
    return np.ascontiguousarray(values[:, :-1].T), base_value


def _add_block(
    paths: LeafPaths, leaf_values: Floats, columns: Floats, row_range: range, values: Floats
) -> Generator[None, None, None]:
    """Add the leaves' shares to `values`, shape (n_outputs, n_features + 1, n_rows)."""
    slot_count, row_count = paths.features.shape[1], columns.shape[1]
    integrator = _Integrator(paths.fractions)
    order = paths.features.ravel().argsort()
    features, starts = np.unique(paths.features.ravel()[order], return_index=True)
    slot_leaves = order // slot_count
    slot_values = leaf_values[slot_leaves].T[:, :, None]

    # A leaf has only 2 ** slot_count patterns of mismatches. With more rows, look the shares up.
    table = None
    if slot_count <= MAX_TABLE_SLOTS and row_count > 2 << slot_count:
        bits = (1 << np.arange(slot_count)).astype(np.uint8)[:, None]
        all_patterns = np.arange(1 << slot_count) & bits > 0
        table = integrator.compute_shares(all_patterns[None]).ravel()
        offsets = order[:, None] << slot_count

    for rows in make_slices(row_count, CHUNK_SIZE // paths.slots.size, row_range):
        mismatches = paths.find_mismatches(columns[:, rows])
        if table is None:
            shares = integrator.compute_shares(mismatches).reshape(len(order), -1).take(order, 0)
        else:
            patterns = np.bitwise_or.reduce(mismatches.view(np.uint8) * bits, axis=1)
            shares = table.take(offsets + patterns.take(slot_leaves, 0), None, None, "clip")
        for output_values, factors in zip(values, slot_values, strict=True):
            output_values[features, rows] += np.add.reduceat(shares * factors, starts)
        yield


class _Integrator:
    """The formula as matrix products: the product over k is a sum of logarithms."""

    def __init__(self, fractions: Floats) -> None:
        t, weights = compute_gauss_legendre_rule((fractions.shape[1] + 1) // 2)
        z = np.maximum(fractions, MIN_FRACTION)[:, None, :]
        mismatched = z * (1 - t[:, None])  # the factors, shape (n_leaves, n_points, n_slots)
        matched = mismatched + t[:, None]
        self._log_ratios = np.log(mismatched / matched)
        self._matched_terms = weights[:, None] * matched.prod(axis=2, keepdims=True)
        # Dividing by feature j's own factor removes it from the product.
        self._matched_scales = ((1 - z) / matched).transpose(0, 2, 1).copy()
        self._mismatched_scales = -1 / (1 - t[None])

    def compute_shares(self, mismatches: Bools) -> Floats:
        """Each slot's SHAP value for a leaf value of 1, shape (n_leaves, n_slots, n_rows)."""
        indicators = mismatches.astype(np.float64)
        terms = np.exp(self._log_ratios @ indicators)
        terms *= self._matched_terms
        shares: Floats = self._matched_scales @ terms
        shares += indicators * (self._mismatched_scales @ terms - shares)
        return shares
