import numpy as np
import pytest

from boosting_lab.data.dataset import Dataset, Feature, Rows
from boosting_lab.data.generated import generate_dataset
from boosting_lab.ensembles import METHODS
from boosting_lab.rendering import snapshot_builder as builder_module
from boosting_lab.rendering.boxes import MAX_BOX_COORDINATE
from boosting_lab.rendering.snapshot_builder import SnapshotBuilder
from boosting_lab.runs.run import Run
from boosting_lab.settings import parse_settings


def build_snapshots(dataset=None, **given):
    settings = parse_settings({"trees": 6, **given})
    dataset = dataset or generate_dataset(settings["data"], 90, 0.4)
    builder = SnapshotBuilder(Run(settings, dataset))
    return builder, list(builder.iterate_snapshots())


def compute_matching_fraction(builder, snapshots):
    """The fraction of random positions at which the summed boxes equal the model's score."""
    plane, run, head = builder.plane, builder.run, snapshots[0].header
    x_fractions, y_fractions = (
        np.random.default_rng(0).integers(0, MAX_BOX_COORDINATE, (2, 12)) + 0.5
    )
    coordinates = [
        axis.low + (axis.high - axis.low) * fractions / MAX_BOX_COORDINATE
        for axis, fractions in ((plane.x, x_fractions), (plane.y, y_fractions))
    ]
    u, v = np.tile(x_fractions, 12)[:, None], y_fractions.repeat(12)[:, None]
    round_scores = []
    for chunk in (snapshot.batch for snapshot in snapshots if snapshot.batch.round_count):
        for boxes, values in zip(
            np.split(chunk.boxes, chunk.box_ends[:-1]),
            np.split(chunk.box_values, chunk.box_ends[:-1]),
            strict=True,
        ):
            left, right, bottom, top = boxes.T
            round_scores.append(((left < u) & (u < right) & (bottom < v) & (v < top)) @ values)
    assert len(round_scores) == run.round_count + 1
    total = {
        "sum": sum(round_scores),
        "mean": np.mean(round_scores[1:], axis=0),
        "last": round_scores[-1],
    }
    model = run.get_model_at(run.round_count)
    score = plane.average_on_grid(model.compute_score, *coordinates)[:, -head.channel_count :]
    return np.isclose(total[head.aggregation], score, atol=1e-5).all(axis=1).mean()


@pytest.mark.parametrize("data", ["moons", "three"])
@pytest.mark.parametrize("method", METHODS)
def test_the_boxes_add_up_to_the_model(method, data, monkeypatch):
    monkeypatch.setattr(builder_module, "FIRST_SLICE_SECONDS", 0)
    assert compute_matching_fraction(*build_snapshots(method=method, data=data)) == 1


def test_a_small_forest_is_drawn_exactly_and_a_line_to_within_a_cell():
    assert (
        compute_matching_fraction(*build_snapshots(method="adaboost", learner="forest", depth=2))
        == 1
    )
    assert compute_matching_fraction(*build_snapshots(method="adaboost", learner="logistic")) > 0.95


def make_table(classes=("no", "yes")):
    random = np.random.default_rng(3)
    X = np.column_stack([random.random((200, 3)), np.floor(4 * random.random(200))])
    signal = X[:, :3].sum(axis=1) + (X[:, 3] % 2)
    X[::9, 0] = np.nan
    rows = Rows(X, (signal > 2).astype(int) if classes else signal, np.arange(200, dtype=np.int32))
    features = (Feature("a"), Feature("b"), Feature("c"), Feature("d", tuple("pqrs")))
    return Dataset(features, "target", classes, rows, rows)


@pytest.mark.parametrize(("x", "y"), [(1, 2), (3, 2), (4, 2), (1, 4)])
@pytest.mark.parametrize("method", ["gradient", "forest"])
def test_a_tables_boxes_add_up_to_the_mean_score_over_its_rows(method, x, y):
    builder, snapshots = build_snapshots(
        make_table(), data="adult", method=method, x=x, y=y, depth=6, trees=4
    )
    assert snapshots[0].header.axis_features == (x - 1, y - 1)
    assert snapshots[0].header.averaging.row_count == 200
    assert compute_matching_fraction(builder, snapshots) == 1


def test_a_small_forest_on_a_table_is_averaged_over_fewer_rows():
    builder, snapshots = build_snapshots(
        make_table(), data="adult", method="adaboost", learner="forest", x=4, y=2, trees=2
    )
    assert snapshots[0].header.averaging.row_count == 50
    assert compute_matching_fraction(builder, snapshots) == 1


@pytest.mark.parametrize("method", ["tree", "gradient", "forest", "adaboost"])
def test_a_tables_regression_grid_holds_the_mean_over_its_rows(method, monkeypatch):
    monkeypatch.setattr(builder_module, "FIRST_SLICE_SECONDS", 0)
    monkeypatch.setattr(builder_module, "SURFACE_CELL_COUNT", 7)
    dataset = make_table(classes=())
    builder, snapshots = build_snapshots(dataset, data="diabetes", method=method, x=4, y=2, depth=4)
    grids = np.concatenate([s.batch.ensemble_grid for s in snapshots if s.batch.round_count])
    model, plane = builder.run.get_model_at(3), builder.plane
    weights = np.ones(len(model.members))
    if model.aggregation == "median":
        weights = np.array([member.vote for member in model.members])
    expected = []
    for b in plane.y.compute_cell_centres(7):
        for label in plane.x.categories:
            X = dataset.train.X.copy()
            X[:, 1], X[:, 3] = b, "pqrs".index(label)
            total = weights @ model.compute_contributions(model.members, X).mean(axis=(1, 2))
            is_sum = model.aggregation == "sum"
            expected.append(model.initial_score[0] + total if is_sum else total / weights.sum())
    assert grids[3] == pytest.approx(expected, abs=1e-6)


def test_a_category_axis_is_ordered_by_mean_target_and_its_points_follow():
    dataset = make_table(classes=())
    header = build_snapshots(dataset, data="diabetes", x=4, y=2, trees=1)[1][0].header
    assert set(header.x.categories[:2]) == {"p", "r"}
    labels = [header.x.categories[round(x)] for x in header.train.x]
    assert labels == ["pqrs"[int(code)] for code in dataset.train.X[:, 3]]


@pytest.mark.parametrize("method", METHODS)
def test_a_regression_grid_holds_the_models_predictions(method):
    builder, snapshots = build_snapshots(data="wave", method=method)
    run, x = (
        builder.run,
        builder.plane.x.compute_cell_centres(snapshots[0].header.grid_shape[0])[:, None],
    )
    fits = np.concatenate([s.batch.ensemble_grid for s in snapshots if s.batch.round_count])
    alone = np.concatenate([s.batch.member_grid for s in snapshots if s.batch.round_count])
    for t in (0, 1, run.round_count):
        assert fits[t] == pytest.approx(run.get_model_at(t).predict(x)[:, 0], abs=1e-6)
    assert alone[2] == pytest.approx(run.members[1].learners[0].predict(x)[:, 0], abs=1e-6)


def test_adaboost_enlarges_misclassified_points(monkeypatch):
    monkeypatch.setattr(builder_module, "FIRST_SLICE_SECONDS", 60)
    builder, (snapshot,) = build_snapshots(method="adaboost")
    wrong, (before, after) = (
        builder.run.round_cache.get_round(1).wrong,
        snapshot.batch.point_sizes[:2],
    )
    assert (after[wrong] > before[wrong]).all()
    assert (after[~wrong] < before[~wrong]).all()


def concatenate_field(snapshots, name):
    return np.concatenate([getattr(s.batch, name) for s in snapshots if s.batch.round_count])


@pytest.mark.parametrize(
    ("data", "loss", "compute_residual"),
    [
        ("moons", "log", lambda p: 1 - p),
        ("three", "log", lambda p: 1 - p),
        ("moons", "exponential", lambda p: np.sqrt((1 - p) / p) / 2),
    ],
)
@pytest.mark.parametrize("first_slice_seconds", [0, 60])
def test_point_area_is_linear_in_the_residual_of_the_loss(
    data, loss, compute_residual, first_slice_seconds, monkeypatch
):
    monkeypatch.setattr(builder_module, "FIRST_SLICE_SECONDS", first_slice_seconds)
    builder, snapshots = build_snapshots(data=data, loss=loss, rate=0.5, stop=1)
    train = builder.run.dataset.train
    sizes = concatenate_field(snapshots, "point_sizes")
    assert len(sizes) == 7
    for round_index, round_sizes in enumerate(sizes):
        probabilities = builder.run.get_model_at(round_index).predict(train.X)
        residuals = compute_residual(probabilities[np.arange(len(train)), train.y])
        expected = np.minimum(64 * np.sqrt(0.6 + 2.6 * residuals), 255)
        assert round_sizes == pytest.approx(expected, abs=0.51)


def test_a_poisson_tree_is_a_step_in_the_logarithm_of_the_fit():
    _, snapshots = build_snapshots(make_table(classes=()), data="diabetes", loss="poisson")
    fits, steps = (concatenate_field(snapshots, name) for name in ("ensemble_grid", "member_grid"))
    assert np.abs(steps[1]).max() > 0.1
    assert np.diff(np.log(fits), axis=0) == pytest.approx(0.1 * steps[1:], abs=1e-5)


@pytest.mark.parametrize(("method", "expected"), [("forest", True), ("extra", False)])
def test_only_bootstrap_methods_send_draw_counts_and_an_out_of_bag_curve(method, expected):
    batch = build_snapshots(method=method)[1][0].batch
    assert (batch.bootstrap_counts is not None) == expected
    assert ("oob" in batch.curves["error"]) == expected
