"""Figures of the trees: their root splits, and how much their predictions differ."""

import math

import numpy as np

from boosting_lab.ensembles import compute_error, compute_importances, predict_classes
from boosting_lab.lessons.figures.context import FigureContext
from boosting_lab.lessons.figures.registry import compute_mean, figure
from boosting_lab.runs.session import Resumable
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Floats

NO_SPLIT = "nothing"  # the `split_feature` of a tree that is a single leaf


def list_trees(context: FigureContext) -> list[Tree]:
    members = context.run.get_model_at(context.round).members
    return [tree for member in members for tree in member.learners if isinstance(tree, Tree)]


def _predict_with_each_tree(context: FigureContext) -> Resumable[list[Floats]]:
    """Return each tree's test predictions, or [] unless the ensemble averages its trees."""
    predictions = []
    for tree in list_trees(context) if context.run.model.aggregation == "mean" else ():
        predictions.append(tree.predict(context.run.dataset.test.X))
        if len(predictions) % 25 == 0:
            yield None
    return predictions


@figure("count", name="leaves")
def count_leaves(context: FigureContext) -> int:
    return sum(int((tree.feature < 0).sum()) for tree in list_trees(context)[-1:])


@figure("word", name="split_feature")
def get_root_feature_name(context: FigureContext) -> str:
    roots = [tree.feature[0] for tree in list_trees(context)[-1:] if tree.n_nodes > 1]
    return context.run.dataset.features[roots[0]].name if roots else NO_SPLIT


@figure("number", name="split_threshold")
def get_root_threshold(context: FigureContext) -> float:
    return compute_mean([tree.threshold[0] for tree in list_trees(context)[-1:]])


@figure("count", name="root_features")
def count_root_features(context: FigureContext) -> int:
    return len({int(tree.feature[0]) for tree in list_trees(context)} - {-1})


@figure("share", name="map_importance")
def compute_map_feature_importance(context: FigureContext) -> float:
    run = context.run
    shares = compute_importances(run.get_model_at(context.round), len(run.dataset.features))
    return float(shares[list(run.plane.features)].sum())


@figure("error", name="lone_tree_error")
def compute_mean_tree_error(context: FigureContext) -> Resumable[float]:
    dataset = context.run.dataset
    predictions = yield from _predict_with_each_tree(context)
    return compute_mean(
        [
            compute_error(prediction, dataset.test.y, len(dataset.classes))
            for prediction in predictions
        ]
    )


@figure("share", name="disagreement")
def compute_tree_disagreement(context: FigureContext) -> Resumable[float]:
    predictions = yield from _predict_with_each_tree(context)
    n_classes = len(context.run.dataset.classes)
    if len(predictions) < 2 or not n_classes:
        return math.nan
    votes = sum(np.eye(n_classes)[predict_classes(prediction)] for prediction in predictions)
    agreeing_pairs = np.sum(votes * (votes - 1), axis=1)
    return 1 - compute_mean(agreeing_pairs) / (len(predictions) * (len(predictions) - 1))
