"""Choosing each node's candidate features, and passing them along a list of split finders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.trees.random_draws import draw_features, draw_first_eligible_feature
from boosting_lab.trees.splitting.protocol import (
    Candidates,
    SplitEvaluator,
    SplitFinder,
    break_ties,
    compute_tie_floor,
)
from boosting_lab.trees.splitting.split_info import SplitInfo


@dataclass(eq=False)
class SplitDispatcher:
    """Runs the split search for one batch of trees.

    Attributes:
        level_finders: Called at most once for each level, from the roots down, so they may reuse
            their work on the level above.
        finders: Called next, and for any second search of some nodes. The last must search every
            candidate that it is given.
        max_features: The number of features to draw at each node, or None for all.
    """

    matrix: FeatureMatrix
    evaluator: SplitEvaluator
    level_finders: Sequence[SplitFinder]
    finders: Sequence[SplitFinder]
    max_features: int | None

    def find_splits(self, frontier: Frontier, is_second_search: bool = False) -> SplitInfo:
        """The split of each node of `frontier`."""
        finders = self.finders if is_second_search else [*self.level_finders, *self.finders]
        keys, n_features = frontier.node_keys, self.matrix.n_features
        if keys is None or self.max_features is None or self.max_features >= n_features:
            # A seeded node breaks ties from a random feature on, so that none is favored.
            first_features = None if keys is None else draw_features(keys, n_features, 1)[0]
            features = np.arange(n_features)
            return self._search_candidates(
                finders, frontier, Candidates(features, features, first_features)
            )
        drawn = draw_features(keys, n_features, self.max_features)
        splits = self._search_candidates(
            finders, frontier, Candidates(drawn, np.arange(len(drawn)))
        )
        self._search_further_draws(frontier, splits)
        return splits

    def _search_further_draws(self, frontier: Frontier, splits: SplitInfo) -> None:
        """In each node with no split, try the first drawn feature that is not constant there."""
        if not len(unsplit_nodes := (splits.proxy_gain < 0).nonzero()[0]):
            return
        subset, entry_mask = frontier.select_nodes(unsplit_nodes)
        assert subset.node_keys is not None
        is_varying = self.matrix.find_varying_features(
            subset.entry_nodes, subset.entry_rows, subset.n_nodes
        )
        if is_varying.any():
            features = draw_first_eligible_feature(subset.node_keys, is_varying)
            found = self._search_candidates(
                self.finders, subset, Candidates(features[None], np.arange(1))
            )
            splits.assign_subset(unsplit_nodes, entry_mask, found)

    def _search_candidates(
        self, finders: Sequence[SplitFinder], frontier: Frontier, candidates: Candidates
    ) -> SplitInfo:
        """Offer each finder the candidates that the ones before it did not search."""
        parts: list[SplitInfo] = []
        remaining, searched_slots = candidates, []
        for finder in finders:
            if not (results := list(finder.find_splits(frontier, remaining, self.evaluator))):
                continue
            for searched, splits in results:
                parts.append(splits)
                searched_slots += searched.slots.tolist()
            if len(searched_slots) == len(candidates.slots):
                break
            remaining = candidates.select_slots(np.delete(candidates.slots, searched_slots))
        return parts[0] if len(parts) == 1 else _merge_splits(parts, frontier, candidates)


def _merge_splits(parts: list[SplitInfo], frontier: Frontier, candidates: Candidates) -> SplitInfo:
    """Each node's best split among those found for disjoint groups of the candidates."""
    gains = np.array([part.proxy_gain for part in parts])
    best_gains, n_nodes = np.maximum.reduce(gains), gains.shape[1]
    slots = np.array([part.feature for part in parts])  # shared candidates: slot i is feature i
    if not candidates.is_shared:
        slots = np.array([(candidates.features == features).argmax(axis=0) for features in slots])
    tied = (gains >= compute_tie_floor(best_gains)).ravel().nonzero()[0]
    tied_parts, nodes = np.divmod(tied, n_nodes)
    ranks = candidates.compute_tie_ranks(slots.ravel()[tied], nodes)
    best_parts = break_ties(tied_parts, nodes, ranks, n_nodes)
    merged = parts[0]
    for index, part in enumerate(parts[1:], start=1):
        if np.count_nonzero(is_winner := best_parts == index):
            merged.assign_winners(is_winner, part, frontier)
    merged.proxy_gain = best_gains
    return merged
