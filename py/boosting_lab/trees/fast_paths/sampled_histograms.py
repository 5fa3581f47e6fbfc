"""A dense histogram for each feature that a forest's node draws: for low cardinality."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boosting_lab.trees.fast_paths.dense_histograms import (
    BINS_PER_ENTRY,
    MIN_COUNTED_SIZE,
    drop_empty_bins,
    sum_slots,
)
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.splitting.protocol import Candidates, SearchResult, SplitEvaluator
from boosting_lab.trees.splitting.reference import find_best_splits
from boosting_lab.utils.arrays import compute_starts


@dataclass(eq=False)
class SampledHistogramFinder:
    """A `SplitFinder` for drawn features that have few codes for the number of entries."""

    matrix: FeatureMatrix

    def find_splits(
        self, frontier: Frontier, candidates: Candidates, evaluator: SplitEvaluator
    ) -> Iterator[SearchResult]:
        min_bins = frontier.n_nodes * self.matrix.min_code_count
        if candidates.is_shared or min_bins > frontier.n_entries * BINS_PER_ENTRY // 2:
            return
        for chunk in candidates.split_into_chunks(frontier.n_entries):
            size = frontier.n_entries * len(chunk.slots)
            if size <= MIN_COUNTED_SIZE:
                continue
            bin_counts = self.matrix.code_counts[chunk.features]
            # Sorting competes best where the direct scan follows it: with few repeated values.
            has_few_ties = bin_counts.min() > self.matrix.n_rows // 4
            max_bins = size // 2 if has_few_ties else size * BINS_PER_ENTRY // 2
            if (n_bins := int(bin_counts.sum(dtype=np.int64))) > max_bins:
                continue
            starts = compute_starts(bin_counts.ravel())
            bins = frontier.take_features(self.matrix.codes, chunk.features)
            bins = bins + frontier.take_by_node(starts.reshape(bin_counts.shape))
            units = sum_slots(bins, frontier.units, n_bins, evaluator.layout)
            slots, nodes = np.divmod(np.arange(len(starts)), frontier.n_nodes)
            histograms = drop_empty_bins(units, starts, nodes, slots, frontier.n_nodes)
            yield chunk, find_best_splits(histograms, self.matrix, chunk, evaluator)
