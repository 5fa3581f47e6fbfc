"""The result of a split search, and the side to which it sends each entry."""

from dataclasses import dataclass, fields

import numpy as np

from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.growth.frontier import Frontier
from boosting_lab.utils.arrays import Array, Bools, Floats, Ints, take_clipped, take_columns

NO_SPLIT = -1.0  # as a proxy gain
UNSEEN = -1  # as a side: the node has no such value
MIN_ENTRIES_PER_CODE = 4


@dataclass(eq=False)
class SplitInfo:
    """One split for each node of a frontier. Arrays have shape (n_nodes,) unless stated.

    Attributes:
        proxy_gain: In units. Where it is negative, the node has no split and the rest is arbitrary.
        feature: The split feature.
        left_code: The highest code that goes left.
        right_code: The lowest code that goes right.
        missing_left: 1, 0 or UNSEEN. None if it is UNSEEN in every node.
        category_sides: Likewise for each code of a categorical split: (n_nodes, n_category_codes).
        threshold: Set by the random splitter, instead of `left_code` and `right_code`.
        entry_codes: Each entry's code of its node's feature, shape (n_entries,), if the search
            happened to compute just those.
        entry_is_left: Set by the random splitter, which has already routed every entry.
    """

    proxy_gain: Floats
    feature: Ints
    left_code: Array
    right_code: Array
    missing_left: Array | None = None
    category_sides: Array | None = None
    threshold: Floats | None = None
    entry_codes: Array | None = None
    entry_is_left: Bools | None = None

    def assign_subset(self, nodes: Ints, entry_mask: Bools | None, source: "SplitInfo") -> None:
        """Replace the splits of `nodes` with `source`, a search of only those nodes."""
        self._assign_nodes(nodes, source, slice(None))
        if self.entry_is_left is not None:
            self.entry_is_left[slice(None) if entry_mask is None else entry_mask] = (
                source.entry_is_left
            )

    def assign_winners(self, is_winner: Bools, source: "SplitInfo", frontier: Frontier) -> None:
        """Take the splits of the marked nodes from `source`, another search of `frontier`."""
        nodes = is_winner.nonzero()[0]
        self._assign_nodes(nodes, source, nodes)
        if self.entry_is_left is not None and source.entry_is_left is not None:
            np.copyto(
                self.entry_is_left, source.entry_is_left, where=frontier.take_by_node(is_winner)
            )

    def _assign_nodes(self, nodes: Ints, source: "SplitInfo", source_nodes: Ints | slice) -> None:
        self.entry_codes = None
        for name in _NODE_FIELDS:
            own, values = getattr(self, name), getattr(source, name)
            if own is None and values is not None:
                own = np.full((len(self.feature), *values.shape[1:]), UNSEEN, values.dtype)
                setattr(self, name, own)
            if own is not None:
                own[nodes] = UNSEEN if values is None else values[source_nodes]

    def route_entries(self, matrix: FeatureMatrix, frontier: Frontier) -> Bools:
        """Whether each entry goes right, shape (n_entries,). Arbitrary in a node with no split."""
        if self.entry_is_left is not None:
            return ~self.entry_is_left
        if (codes := self.entry_codes) is None:
            codes = frontier.take_features(matrix.codes, self.feature[None])[0]
        is_ordered = self.missing_left is None and self.category_sides is None
        width = 0 if is_ordered else int(matrix.code_counts[self.feature].max())
        if 0 < MIN_ENTRIES_PER_CODE * frontier.n_nodes * width < len(codes):
            # With this many entries, it is faster to route each code of each node once.
            nodes, all_codes = np.divmod(np.arange(frontier.n_nodes * width), width)
            table = self._route_unordered(
                matrix, nodes, all_codes, all_codes > self.left_code[nodes]
            )
            return take_columns(table, frontier.entry_nodes * width + codes)
        is_right: Bools = codes > frontier.take_by_node(self.left_code.astype(codes.dtype))
        if is_ordered:
            return is_right
        return self._route_unordered(matrix, frontier.entry_nodes, codes, is_right)

    def _route_unordered(
        self, matrix: FeatureMatrix, nodes: Ints, codes: Array, is_right: Bools
    ) -> Bools:
        """Correct `is_right`, the result of a comparison, for missing values and categories."""
        if self.missing_left is not None:  # so far, missing values go right
            left_code = np.where(self.missing_left == 1, matrix.missing_codes[self.feature], -1)
            is_right &= codes != take_columns(left_code, nodes)
        if self.category_sides is not None:
            # A numeric split's sides are all UNSEEN, and its codes may exceed the table's width.
            width = matrix.n_category_codes
            indices = nodes * width
            indices += np.minimum(codes, width - 1)
            sides = take_clipped(self.category_sides.ravel(), indices)
            is_right = (sides == 0) | (is_right & (sides == UNSEEN))
        return is_right


_NODE_FIELDS = [field.name for field in fields(SplitInfo) if not field.name.startswith("entry_")]
