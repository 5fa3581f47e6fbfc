"""The sums of a level's entries by node, feature and value."""

from typing import NamedTuple

from boosting_lab.utils.arrays import Array, Ints


class Histograms(NamedTuple):
    """Sparse histograms, end to end, each for one node and one feature.

    A bin holds the entries that share a code, and is never empty. A histogram's bins are in order
    of code. A histogram with a single bin offers no split, and may be omitted.

    Attributes:
        units: The sums in each bin, shape (n_channels, n_bins).
        codes: The code of each bin, shape (n_bins,).
        sizes: The number of bins in each histogram, shape (n_histograms,).
        nodes: The node of each histogram.
        slots: The position of each histogram's feature among the candidates.
        n_nodes: The number of nodes in the frontier.
    """

    units: Array
    codes: Array
    sizes: Ints
    nodes: Ints
    slots: Ints
    n_nodes: int
