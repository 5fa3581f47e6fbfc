"""Optional optimizations. Each gives exactly the trees of `splitting/reference.py`.

To add one, implement `SplitFinder` and list it in `FastPaths.create_finders`.
"""

import sys
from functools import cache, cached_property

import numpy as np

from boosting_lab.trees.fast_paths.bin_table import BinTableCache
from boosting_lab.trees.fast_paths.block_search import BlockSearchFinder
from boosting_lab.trees.fast_paths.direct_scan import DirectScanFinder
from boosting_lab.trees.fast_paths.duplicate_rows import DuplicateRowMerger
from boosting_lab.trees.fast_paths.histogram_subtraction import HistogramSubtractionFinder
from boosting_lab.trees.fast_paths.sampled_histograms import SampledHistogramFinder
from boosting_lab.trees.fast_paths.small_trees.grower import SmallTreeGrower
from boosting_lab.trees.fast_paths.sorted_blocks import SortedBlocks
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.splitting.protocol import SplitFinder


class FastPaths:
    """The fast paths for one feature matrix, with the tables that they reuse for every tree."""

    def __init__(self, matrix: FeatureMatrix) -> None:
        _raise_malloc_threshold()
        self.small_trees = SmallTreeGrower(matrix)
        self.duplicate_rows = DuplicateRowMerger(matrix)
        self._matrix = matrix
        self._bin_tables = BinTableCache(matrix)

    def create_finders(self) -> tuple[list[SplitFinder], list[SplitFinder]]:
        """For one batch of trees: the `level_finders` and `finders` of a `SplitDispatcher`."""
        matrix = self._matrix
        level_finders: list[SplitFinder] = [
            BlockSearchFinder(matrix, lambda: self._blocks),
            HistogramSubtractionFinder(matrix, self._bin_tables),
        ]
        return level_finders, [SampledHistogramFinder(matrix), DirectScanFinder(matrix)]

    @cached_property
    def _blocks(self) -> SortedBlocks:
        return SortedBlocks(self._matrix)


@cache
def _raise_malloc_threshold() -> None:
    """Stop glibc from returning each large temporary array to the kernel.

    The page faults that follow take a third of a first fit. Freeing one large block raises the
    threshold for the process. The block is never written, so it uses no physical memory.
    """
    if sys.platform == "linux":
        np.empty(30 * 2**20, dtype=np.uint8)
