"""The features of high cardinality, each divided into blocks of adjacent values."""

import math

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.utils.arrays import Ints, compute_sizes, compute_starts, take_columns


def choose_block_size(n_rows: int) -> int:
    """Large blocks are fewer to bound, and small ones faster to search. This balances the two."""
    return max(2, int(0.6 * math.sqrt(n_rows)))


class SortedBlocks:
    """Blocks for the features in `matrix.row_orders`. Equal values share a block.

    Attributes:
        blocks_per_feature: The same for every feature. Some blocks may be empty.
        row_blocks: Each row's block for each feature, shape (n_rows, n_features).
        rows: The rows of all the blocks in order of value, shape (n_features * n_rows,).
        codes: Their codes, same shape.
        starts: Where each block begins in `rows`, shape (n_blocks,). `sizes` likewise.
    """

    def __init__(self, matrix: FeatureMatrix) -> None:
        n_rows, n_features = matrix.n_rows, len(matrix.row_orders)
        block_size = choose_block_size(n_rows)
        self.blocks_per_feature = (n_rows - 1) // block_size + 1
        self.n_blocks = n_features * self.blocks_per_feature
        blocks = np.arange(self.n_blocks, dtype=np.min_scalar_type(self.n_blocks))
        row_blocks = np.empty((n_features, n_rows), blocks.dtype)
        codes, sizes = np.empty((n_features, n_rows), matrix.codes.dtype), []
        for slot, (feature, order) in enumerate(matrix.row_orders.items()):
            rows = order.astype(np.intp)
            codes[slot] = sorted_codes = take_columns(matrix.codes[feature], rows)
            starts = sorted_codes.searchsorted(sorted_codes[::block_size])
            sizes.append(compute_sizes(starts, n_rows))
            row_blocks[slot][rows] = blocks.reshape(n_features, -1)[slot].repeat(sizes[-1])
        self.row_blocks: Ints = row_blocks.T.astype(np.intp, order="C")
        self.rows, self.codes = np.concatenate(list(matrix.row_orders.values())), codes.ravel()
        self.sizes: Ints = np.concatenate(sizes)
        self.starts = compute_starts(self.sizes)
