"""A finished run's predictions on a grid over the map, at selected rounds."""

from dataclasses import replace

import numpy as np

from boosting_lab.ensembles import get_votes, predict_classes
from boosting_lab.rendering.boxes import build_leaf_boxes, count_channels
from boosting_lab.rendering.grid_scorer import rasterize_boxes
from boosting_lab.runs.plane import Plane
from boosting_lab.runs.run import Run
from boosting_lab.utils.arrays import Array, Floats, make_slices
from boosting_lab.utils.tasks import Task

LINE_CELLS, MAP_CELLS = 240, 60
MAP_ROUNDS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500)
MEMBER_BATCH_SIZE, AVERAGED_BATCH_SIZE = 100, 20


def list_map_rounds(run: Run) -> list[int]:
    """The rounds to map: every depth of a single tree, or MAP_ROUNDS of an ensemble."""
    earlier = range(run.planned_rounds) if run.is_single_tree else MAP_ROUNDS
    return [*(round for round in earlier if round < run.planned_rounds), run.planned_rounds]


class Grid:
    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        is_one_dimensional = len(plane.features) == 1
        x_cells = plane.x.compute_cell_centres(LINE_CELLS if is_one_dimensional else MAP_CELLS)
        y_cells = np.zeros(1) if is_one_dimensional else plane.y.compute_cell_centres(MAP_CELLS)
        self.shape = len(x_cells), len(y_cells)
        self.X = plane.build_grid_rows(x_cells, y_cells)

    def predict_at_rounds(self, run: Run, map_rounds: list[int]) -> Task[Array]:
        """Classes or values, shape (n_maps, n_cells). Rounds are clamped to `run.best_round`."""
        rounds = np.minimum(map_rounds, run.best_round)
        model = run.model
        plain_trees = run.settings["learner"] == "tree" and not run.is_single_tree
        if self.plane.has_hidden_features or (model.n_classes and plain_trees):
            predictions = yield from self._predict_from_boxes(run, rounds)
        else:
            predictions = np.empty((len(map_rounds), len(self.X), model.n_classes or 1))
            for round in set(rounds.tolist()):
                predictions[rounds == round] = run.get_model_at(round).predict(self.X)
                yield None
        return (
            predict_classes(predictions).astype(np.uint8)
            if model.n_classes
            else predictions[..., 0]
        )

    def _predict_from_boxes(self, run: Run, rounds: Array) -> Task[Floats]:
        """Average as the map does. For trees, this is also faster than predicting every cell."""
        model, members = run.model, run.members[: run.best_round]
        weights = get_votes(members) if model.aggregation == "median" else np.ones(len(members))
        scores = np.zeros((len(rounds), len(self.X), count_channels(model)))
        # Each member is added to the first map that includes it.
        map_indices = rounds.searchsorted(np.arange(len(members)) + 1)
        batch_size = AVERAGED_BATCH_SIZE if self.plane.has_hidden_features else MEMBER_BATCH_SIZE
        for batch in make_slices(len(members), batch_size):
            if batch.start:
                yield None
            boxes = build_leaf_boxes(model, members[batch], self.plane)
            boxes = replace(
                boxes, values=boxes.values * weights[batch].repeat(boxes.counts)[:, None]
            )
            scores += rasterize_boxes(boxes, map_indices[batch], len(rounds), self.shape)
        initial_score = model.initial_score[-scores.shape[2] :]
        if model.aggregation == "sum":
            return model.apply_inverse_link(scores.cumsum(axis=0) + initial_score)
        if run.is_single_tree:  # a map for every depth, and the last again for those not reached
            means = scores[rounds.searchsorted(rounds)]
        else:
            total_weights = np.append(1, weights.cumsum())[rounds]
            means = scores.cumsum(axis=0) / total_weights[:, None, None]
        means[rounds == 0] = initial_score
        return np.concatenate([1 - means, means], axis=2) if model.n_classes == 2 else means
