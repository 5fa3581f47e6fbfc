"""Random subspaces (Ho, 1998): each tree of a bagging ensemble sees only some of the features."""

from dataclasses import replace

import numpy as np

from boosting_lab.ensembles.hyperparameters import Hyperparameters
from boosting_lab.ensembles.rounds import Member
from boosting_lab.ensembles.weak_learners import pad_category_sets
from boosting_lab.trees import FeatureMatrix, FitTarget, GrowthParameters, TreeGrower
from boosting_lab.utils.arrays import Ints, Keys


def grow_in_subspaces(
    matrix: FeatureMatrix,
    target: FitTarget,
    parameters: GrowthParameters,
    seeds: Keys,
    params: Hyperparameters,
) -> list[Member]:
    """A tree for each seed, or a `fit_learner`, on features drawn from that seed."""
    weights = np.broadcast_to(target.weights, (len(seeds), matrix.n_rows))
    members = []
    for index, seed in enumerate(seeds.tolist()):
        features = _draw_subspace(seed, matrix.n_features, params)
        tree_target = replace(target, weights=weights[index])
        if params.fit_learner:
            learner = params.fit_learner(matrix.X, tree_target, seed, features)
            members.append(Member((learner,), vote=1.0, seed=seed, features=features))
            continue
        X, is_categorical = matrix.X.take(features, axis=1), matrix.is_categorical[features]
        grower = TreeGrower(FeatureMatrix(X, is_categorical, matrix.max_bins, matrix.is_present))
        (tree,) = grower.grow_trees(tree_target, parameters, seeds[[index]])
        tree = replace(tree, feature=np.append(features, -1)[tree.feature], draw=None)
        pad_category_sets(tree, matrix.n_category_codes)
        members.append(Member((tree,), vote=1.0, seed=seed, features=features))
    return members


def _draw_subspace(seed: int, feature_count: int, params: Hyperparameters) -> Ints:
    size = params.max_tree_features or feature_count
    random_values = np.random.Generator(np.random.PCG64(seed)).random(feature_count)
    if params.bootstrap_features:
        return np.sort((random_values[:size] * feature_count).astype(np.intp))
    return np.sort(random_values.argsort()[:size])
