"""CART: the tree type, the split criteria and the grower.

Start with `grower.py` for the loop over levels, and `splitting/reference.py` for the split search.
Everything in `fast_paths/` is optional and changes no tree.
"""

from boosting_lab.trees.criteria import Criterion, Entropy, Gini, SecondOrder, SquaredError
from boosting_lab.trees.feature_scan import (
    FeatureScan,
    compute_impurity,
    compute_split_gain,
    scan_feature,
)
from boosting_lab.trees.features.matrix import FeatureMatrix
from boosting_lab.trees.grower import TreeGrower
from boosting_lab.trees.manual import ManualSplit, build_tree, list_node_paths
from boosting_lab.trees.nodes import Nodes
from boosting_lab.trees.parameters import FitTarget, GrowthParameters
from boosting_lab.trees.predictor import TreePredictor
from boosting_lab.trees.pruning import (
    PruningPath,
    compute_node_alphas,
    compute_pruning_path,
    prune_by_alpha,
)
from boosting_lab.trees.tree import Tree

__all__ = [
    "Criterion",
    "Entropy",
    "FeatureMatrix",
    "FeatureScan",
    "FitTarget",
    "Gini",
    "GrowthParameters",
    "ManualSplit",
    "Nodes",
    "PruningPath",
    "SecondOrder",
    "SquaredError",
    "Tree",
    "TreeGrower",
    "TreePredictor",
    "build_tree",
    "compute_impurity",
    "compute_node_alphas",
    "compute_pruning_path",
    "compute_split_gain",
    "list_node_paths",
    "prune_by_alpha",
    "scan_feature",
]
