import numpy as np
import pytest

from boosting_lab.ensembles import predict_classes
from boosting_lab.rendering.repeated_runs import grid
from boosting_lab.runs.run import Run
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion
from tests.engine.rendering.test_snapshot_builder import make_table


@pytest.mark.parametrize("classes", [("no", "yes"), ()], ids=["classes", "regression"])
@pytest.mark.parametrize("method", ["tree", "forest", "gradient"])
def test_the_maps_of_reruns_average_over_a_tables_rows(method, classes, monkeypatch):
    monkeypatch.setattr(grid, "MAP_CELLS", 5)
    data = "adult" if classes else "diabetes"
    settings = {"data": data, "method": method, "trees": 3, "depth": 4, "x": 4, "y": 2}
    run = Run(parse_settings(settings), make_table(classes)).finish_fit()
    plane, rounds = run.plane, grid.list_map_rounds(run)
    maps = run_to_completion(grid.Grid(plane).predict_at_rounds(run, rounds))
    cells = plane.x.compute_cell_centres(5), plane.y.compute_cell_centres(5)
    for actual, round in zip(maps, rounds, strict=True):
        model = run.get_model_at(round)
        expected = model.apply_inverse_link(plane.average_on_grid(model.compute_score, *cells))
        np.testing.assert_allclose(actual, predict_classes(expected) if classes else expected[:, 0])
