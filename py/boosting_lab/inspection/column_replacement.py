"""What a model would predict for some rows if one of their features were different."""

from collections.abc import Iterator

import numpy as np

from boosting_lab.ensembles import Ensemble
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Bools, Floats, Ints, take_clipped

MAX_FULL_PREDICTION_FEATURES = 30


class ColumnReplacementPredictor:
    """Predicts X, shape (n_rows, n_features), with one column replaced.

    A tree's output changes only for rows whose path splits on that feature, so only those paths
    are traversed again, starting at the first such split.
    """

    def __init__(self, model: Ensemble, X: Floats) -> None:
        self.model, self.X, self.has_missing = model, X, bool(np.isnan(X).any())
        members = model.members
        self.is_additive = (
            bool(members)
            and isinstance(members[0].learners[0], Tree)
            and model.aggregation != "median"
        )
        if not self.is_additive:
            self.predictions = model.predict(X)
            return
        self.predictor, contributions = model.compute_node_contributions(members)
        self.contributions = (
            contributions / len(members) if model.aggregation == "mean" else contributions
        ).T.copy()
        self.leaves = self.predictor.apply(X)
        self.score = np.column_stack(
            [channel.take(self.leaves).sum(axis=0) for channel in self.contributions]
        )
        self.score += model.initial_score * (model.aggregation == "sum")
        self.predictions = model.apply_inverse_link(self.score)
        splits, depth = self.predictor.feature >= 0, self.predictor.depth
        self.levels = [np.flatnonzero(splits & (depth == level)) for level in range(depth.max())]

    def predict(self, feature: int, values: Floats) -> Floats:
        """Return shape (n_trials, n_rows, n_outputs), for `values` of shape (n_trials, n_rows)."""
        if not self.is_additive:
            return self._predict_in_full(feature, values)
        start_nodes = (
            self._find_first_on_path(self.predictor.feature == feature).take(self.leaves).ravel()
        )
        paths = np.flatnonzero(start_nodes >= 0)
        if 2 * len(paths) > len(start_nodes) and self.X.shape[1] <= MAX_FULL_PREDICTION_FEATURES:
            return self._predict_in_full(
                feature, values
            )  # most paths change, so reuse gains little
        start_nodes, rows = start_nodes.take(paths), paths % len(self.X)
        unchanged_score = self.score - self._sum_by_row(self.leaves.take(paths), rows)
        X, scores = self.X.copy(), []
        has_missing = self.has_missing or bool(np.isnan(values).any())
        for trial in values:
            X[:, feature] = trial
            scores.append(
                unchanged_score
                + self._sum_by_row(self._descend_trees(start_nodes, rows, X, has_missing), rows)
            )
        return self.model.apply_inverse_link(np.array(scores))

    @classmethod
    def predict_grid(
        cls, model: Ensemble, X: Floats, feature: int, grid: Floats
    ) -> Iterator[Floats]:
        """Yield shape (n_rows, n_outputs) for each value of `grid`, assigned to every row.

        Between consecutive values, only the splits whose thresholds lie between them change
        direction, so only their trees are traversed again.
        """
        X = X.copy()
        X[:, feature] = grid[0]
        self = cls(model, X)
        yield self.predictions
        if not self.is_additive:
            yield from (self._predict_in_full(feature, value[None])[0] for value in grid[1:])
            return
        predictor, leaves, score = self.predictor, self.leaves, self.score
        feature_nodes = np.flatnonzero(predictor.feature == feature)
        directions = predictor.goes_right(
            feature_nodes, grid[:, None].repeat(len(feature_nodes), axis=1)
        )
        has_missing, is_flipped = (
            self.has_missing or bool(np.isnan(grid).any()),
            np.zeros(predictor.n_nodes, bool),
        )
        for value, changes in zip(grid[1:], directions[1:] != directions[:-1], strict=True):
            X[:, feature], is_flipped[feature_nodes] = value, changes
            trees = np.flatnonzero(np.logical_or.reduceat(is_flipped, predictor.roots))
            reached = leaves[trees].ravel()
            start_nodes = take_clipped(self._find_first_on_path(is_flipped), reached)
            paths = np.flatnonzero(start_nodes >= 0)
            rows, old_leaves = paths % len(X), take_clipped(reached, paths)
            reached[paths] = new_leaves = self._descend_trees(
                take_clipped(start_nodes, paths), rows, X, has_missing
            )
            leaves[trees] = reached.reshape(len(trees), len(X))
            score = score - self._sum_by_row(old_leaves, rows) + self._sum_by_row(new_leaves, rows)
            yield model.apply_inverse_link(score)

    def _predict_in_full(self, feature: int, values: Floats) -> Floats:
        X, predictions = self.X.copy(), []
        for trial in values:
            X[:, feature] = trial
            predictions.append(self.model.predict(X))
        return np.array(predictions)

    def _find_first_on_path(self, is_selected: Bools) -> Ints:
        """For each node, the first node on its path for which `is_selected` is true, or -1."""
        predictor = self.predictor
        first = np.where(is_selected, np.arange(predictor.n_nodes), -1)
        for parents in self.levels:
            inheriting = parents[first.take(parents) >= 0]
            first[predictor.left[inheriting]] = first[predictor.left[inheriting] + 1] = first[
                inheriting
            ]
        return first

    def _descend_trees(self, nodes: Ints, rows: Ints, X: Floats, has_missing: bool) -> Ints:
        predictor, leaves = self.predictor, nodes.copy()
        path_indices, row_offsets = np.arange(len(nodes)), rows * X.shape[1]
        features = take_clipped(predictor.feature, nodes)
        while len(nodes):
            right = predictor.goes_right(
                nodes, take_clipped(X.ravel(), row_offsets + features), has_missing
            )
            leaves[path_indices] = nodes = take_clipped(predictor.left, nodes) + right
            features = take_clipped(predictor.feature, nodes)
            active = np.flatnonzero(features >= 0)
            if len(active) < len(nodes):
                nodes, features, path_indices, row_offsets = (
                    take_clipped(array, active)
                    for array in (nodes, features, path_indices, row_offsets)
                )
        return leaves

    def _sum_by_row(self, leaves: Ints, rows: Ints) -> Floats:
        sums = [
            np.bincount(rows, channel.take(leaves), len(self.X)) for channel in self.contributions
        ]
        return np.column_stack(sums)
