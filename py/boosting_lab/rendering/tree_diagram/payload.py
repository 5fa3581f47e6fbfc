"""Everything that the page needs to draw a tree, so that panning and pointing need no request."""

from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.data.dataset import Dataset, Feature
from boosting_lab.ensembles import predict_classes
from boosting_lab.inspection.rounds.nodes import describe_tree_split
from boosting_lab.rendering.tree_diagram.histograms import NodeHistograms, compute_histograms
from boosting_lab.rendering.tree_diagram.regions import NodeRegions, compute_regions
from boosting_lab.runs.plane import Axis, Plane
from boosting_lab.trees import FitTarget, SecondOrder, Tree
from boosting_lab.utils.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class TreeDiagramData:
    """Each array, and `comparisons`, has one element for each node. See `trees.nodes.Nodes`."""

    left: Ints
    count: Ints
    feature: Ints
    threshold: Floats
    missing_left: Bools
    comparisons: list[str]  # the condition after the feature's name, such as "≤ 2.5"; "" at a leaf
    predicted_class: Ints | None  # for a tree that predicts classes
    value: Floats  # the predicted class's weight fraction, the mean target or the step
    histograms: NodeHistograms
    regions: NodeRegions
    features: tuple[Feature, ...]
    target: Axis  # the map's: its categories are the classes, and its range sets the colours
    fits_residuals: bool


def build_tree_diagram(
    tree: Tree, fit_target: FitTarget, dataset: Dataset, plane: Plane, fits_residuals: bool = False
) -> TreeDiagramData:
    """Describe `tree`, which was fitted to `dataset.train.X` and `fit_target`."""
    class_count = 0 if fits_residuals else len(dataset.classes)
    if isinstance(fit_target.criterion, SecondOrder):
        # Its targets are residual / hessian, whose outliers would leave the rest in one bin.
        residuals = fit_target.targets * fit_target.weights
        fit_target = replace(fit_target, targets=residuals, weights=np.sign(fit_target.weights))
    histograms = compute_histograms(tree, dataset.train.X, fit_target, class_count)
    comparisons = [""] * tree.n_nodes
    for node in np.flatnonzero(tree.left >= 0).tolist():
        has_missing = bool(histograms.has_missing[node])
        comparisons[node] = describe_tree_split(tree, dataset, node, has_missing).comparison
    return TreeDiagramData(
        left=tree.left,
        count=tree.count,
        feature=tree.feature,
        threshold=tree.threshold,
        missing_left=tree.missing_left,
        comparisons=comparisons,
        predicted_class=predict_classes(tree.value) if class_count else None,
        value=tree.value.max(axis=1),
        histograms=histograms,
        regions=compute_regions(tree, plane),
        features=dataset.features,
        target=plane.target,
        fits_residuals=fits_residuals,
    )
