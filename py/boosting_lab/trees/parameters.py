"""What a tree is fitted to, and how it may grow."""

from dataclasses import dataclass
from typing import Literal

from boosting_lab.trees.criteria import Criterion
from boosting_lab.utils.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class FitTarget:
    """The targets and sample weights of one tree, or of a batch of trees.

    Attributes:
        targets: Class indices for Gini and entropy, else values. Shape (n_rows,), or
            (n_trees, n_rows) for regression trees with different targets.
        weights: Shape (n_rows,) or (n_trees, n_rows). A row of zero weight is ignored.
        criterion: The impurity that splits reduce.
    """

    targets: Array
    weights: Floats
    criterion: Criterion


@dataclass(frozen=True)
class GrowthParameters:
    """The hyperparameters of a tree.

    Attributes:
        max_depth: None for no limit.
        min_samples_leaf: The fewest distinct rows in a leaf.
        max_features: The number of features drawn at each node, or None for all. Requires seeds.
        splitter: "best" tries every threshold of a feature. "random" tries one, drawn uniformly
            between the node's minimum and maximum, as in Extra Trees. Requires seeds.
        min_samples_split: The fewest distinct rows in a node that is split.
        min_weight_fraction_leaf: The smallest fraction of its tree's weight in a leaf.
        min_impurity_decrease: The smallest gain of a split, divided by its tree's weight.
        max_leaf_nodes: At least 2, or None for no limit. The leaf with the largest gain is split
            first.
        ccp_alpha: The grown tree is pruned at this alpha. See `pruning.py`.
    """

    max_depth: int | None = None
    min_samples_leaf: int = 1
    max_features: int | None = None
    splitter: Literal["best", "random"] = "best"
    min_samples_split: int = 2
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0
    max_leaf_nodes: int | None = None
    ccp_alpha: float = 0.0

    @property
    def has_gain_limits(self) -> bool:
        return self.min_impurity_decrease > 0 or self.max_leaf_nodes is not None

    @property
    def has_size_limits(self) -> bool:
        """Whether a split can be ruled out by the rows or the weight of a node or its children."""
        return (
            self.min_samples_leaf > 1
            or self.min_samples_split > 2
            or self.min_weight_fraction_leaf > 0
        )
