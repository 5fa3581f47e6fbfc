"""The inspectors' calls, against the model itself and against their own formulas."""

import math
import re
from collections import Counter
from dataclasses import is_dataclass

import numpy as np
import pytest

from boosting_lab.ensembles.losses import LOSSES
from boosting_lab.ensembles.methods import METHODS
from boosting_lab.inspection.rounds.formulas import Equation
from boosting_lab.rpc.dispatch import call_handler
from boosting_lab.rpc.serialization import encode_message, to_camel_case
from boosting_lab.runs import round_cache as round_cache_module
from boosting_lab.runs.inspection_inputs import EmptyInspection
from boosting_lab.runs.session import PackRequest, Session
from boosting_lab.utils.scheduling import run_to_completion

SMALL = {"points": 60, "trees": 3}
WAVE, THREE = {"data": "wave"}, {"data": "three"}
PENGUINS = {"data": "penguins"}
CONFIGURATIONS = [
    {"method": "tree"},
    {"method": "tree", "criterion": "entropy", "leaf": 4, **THREE},
    {"method": "tree", **WAVE},
    {"method": "bagging", **THREE},
    {"method": "forest"},
    {"method": "forest", **WAVE},
    {"method": "forest", **PENGUINS},
    {"method": "bagging", "bins": "16", **PENGUINS},
    {"method": "adaboost"},
    {"method": "adaboost", "rate": 0.5, "depth": 2, **THREE},
    {"method": "adaboost", "resample": 1, "stop": 1},
    {"method": "adaboost", "learner": "logistic", **THREE},
    {"method": "adaboost", "learner": "logistic", **PENGUINS},
    {"method": "adaboost", "learner": "forest"},
    {"method": "adaboost", "depth": 20},
    {"method": "adaboost", "rate": 0.7, "stop": 1, **WAVE},
    {"method": "gradient", "subsample": 0.5},
    {"method": "gradient", "newton": 0, "stop": 1},
    {"method": "gradient", "rate": 3},
    {"method": "gradient", "xgboost": 1, "gamma": 0.5},
    {"method": "gradient", **THREE},
    {"method": "gradient", "xgboost": 1, **PENGUINS},
    {"method": "gradient", **WAVE},
    {"method": "gradient", "loss": "absolute", "subsample": 0.7, **WAVE},
    {"method": "gradient", "loss": "huber", "stop": 1, "data": "outliers"},
    {"method": "gradient", "data": "diabetes"},
    {"method": "extra", "leaf": 3, **PENGUINS},
]
BALANCED = {"classweight": "balanced", **PENGUINS}
CONFIGURATIONS += [{"method": method, **BALANCED} for method in METHODS]
CONFIGURATIONS += [
    {"method": "tree", "alpha": 0.01, "minsplit": 10},
    {"method": "tree", "maxleaves": 4, "mingain": 0.02, **WAVE},
    {"method": "forest", "maxsamples": 0.5, "mingain": 0.05},
    {"method": "bagging", "maxsamples": 0.3, "maxleaves": 3, **BALANCED},
    {"method": "adaboost", "resample": 1, "stop": 1, "depth": 2, "alpha": 0.01, **BALANCED},
    {"method": "gradient", "classweight": "balanced", "data": "cancer", "stop": 1},
    {"method": "gradient", "xgboost": 1, "maxleaves": 3, **BALANCED},
    {"method": "gradient", "newton": 0, "subsample": 0.5, "alpha": 0.002, **BALANCED},
    {"method": "gradient", "loss": "exponential", "classweight": "balanced", "data": "cancer"},
]
# Every registered method and loss, so that a new one is tested with no edit here.
CONFIGURATIONS += [
    configuration
    for method in METHODS
    for configuration in ({"method": method}, {"method": method, **WAVE})
    if configuration not in CONFIGURATIONS
]
CONFIGURATIONS += [
    {"method": "gradient", "loss": name, "data": data, **options}
    for name, loss in LOSSES.items()
    for data in ["moons" if loss.for_classification else "diabetes"]
    for options in ({"subsample": 0.6, "stop": 1}, {"newton": 0}, {"xgboost": 1})
]
for_each_configuration = pytest.mark.parametrize("configuration", CONFIGURATIONS, ids=str)

FUNCTIONS = {
    "exp": math.exp,
    "ln": math.log,
    "sign": lambda x: math.copysign(1, x),
    "clip": lambda x, low, high: min(max(x, low), high),
}


class InspectClient:
    session = Session()

    def __init__(self, **settings):
        self.request = {**SMALL, **settings}
        self.run = run_to_completion(self.session.load_run(self.request))
        self.train = self.run.dataset.train

    def call(self, name, **arguments):
        request = {to_camel_case(key): value for key, value in arguments.items()}
        replies = call_handler(self.session, name, {"settings": self.request, **request})
        *_, last = (reply for reply in replies if reply and not isinstance(reply, PackRequest))
        encode_message(last)
        return last

    def get_columns(self, **arguments):
        reply = self.call("ledger.list_rows", **arguments)
        cells = (np.array(column.cells) for column in reply.table.columns)
        return dict(zip(reply.keys, cells, strict=True))

    def get_point_key(self, row):
        return f"train_{self.train.ids[row]}"


def convert_to_python(math_ml):
    """Reads a formula back as a student would: just what is on the page."""
    tag, *children = math_ml
    if tag in ("mn", "mi", "mo"):
        return str(children[0]).replace("−", "-").replace("×", "*")
    parts = [convert_to_python(child) for child in children]
    if tag == "mfrac":
        return "(({}) / ({}))".format(*parts)
    if tag == "msup":
        return "{} ** ({})".format(*parts)
    return re.sub(r"\|(.*)\|", r"abs(\1)", "".join(parts))


def find_equations(reply):
    if isinstance(reply, Equation):
        return [reply]
    if is_dataclass(reply):
        reply = list(vars(reply).values())
    inner = reply if isinstance(reply, list) else []
    return [equation for item in inner for equation in find_equations(item)]


def check_formulas(reply):
    checked = 0
    for equation in find_equations(reply):
        source = convert_to_python(equation.numbers) if equation.numbers else "⋯"
        if "⋯" not in source:
            actual = eval(source, dict(FUNCTIONS))
            assert actual == pytest.approx(equation.result, rel=1e-7, abs=1e-11), source
            checked += 1
    return checked


def get_last_result(step):
    return step.equations[-1].result


@for_each_configuration
def test_the_numbers_in_every_formula_lead_to_its_result(configuration):
    client = InspectClient(**configuration)
    assert client.run.recipe.loss == configuration.get("loss", client.run.recipe.loss)
    checked = 0
    for number in {0, 1, client.run.round_count}:
        for point in (
            "",
            client.get_point_key(7),
            f"test_{client.run.dataset.test.ids[3]}",
            "spot_0.4_-0.2",
        ):
            for name in ("ledger.explain_round", "point.explain_point"):
                checked += check_formulas(client.call(name, round=number, point=point, part=2))
    checked += check_formulas(client.call("tree.describe_tree", round=3, part=2))
    for node in ("", "R", "LRLRLRLR"):
        if configuration.get("learner") != "logistic":
            checked += check_formulas(client.call("tree.describe_node", round=3, node=node, part=2))
            checked += check_formulas(
                client.call("tree.score_split", round=3, node=node, feature=0, position=0.6, part=2)
            )
    assert checked >= 5


@for_each_configuration
def test_a_point_gets_the_prediction_of_the_model_in_every_round(configuration):
    client = InspectClient(**configuration)
    x, y, point = client.train.X[7:8], client.train.y[7], client.get_point_key(7)
    classes = client.run.dataset.classes
    charts = client.call("point.get_history", point=point).charts
    for number in range(client.run.round_count + 1):
        expected = client.run.get_model_at(number).predict(x)[0]
        assert (
            client.call("point.explain_point", round=number, point=point).prediction
            == expected.max()
        )
        k = y if len(classes) > 2 else len(expected) - 1
        for chart in charts:
            if chart.unit == "Residual":
                truth = y == k if classes else y
                assert chart.line.values[number] == pytest.approx(truth - expected[k])
    total = client.call("point.explain_point", round=number, point=point).aggregation
    if total.equations and client.run.model.aggregation != "median":
        assert get_last_result(total) == pytest.approx(expected[k])
    if client.run.model.aggregation == "sum" and len(classes) < 3:
        assert charts[0].line.values[-1] == pytest.approx(total.equations[0].result)
    else:
        assert len(charts[0].line.values) == client.run.round_count + 1


@pytest.mark.parametrize(
    "configuration", [s for s in CONFIGURATIONS if s["method"] == "gradient"], ids=str
)
def test_a_gradient_leaf_formula_gives_the_step_that_the_tree_took(configuration):
    client = InspectClient(**configuration)
    columns = client.get_columns(round=3, part=2)
    assert columns["score"] + columns["update"] == pytest.approx(columns["new"])
    for row in range(0, 40, 3):
        reply = client.call(
            "ledger.explain_round", round=3, part=2, point=client.get_point_key(row)
        )
        if (
            reply.example.id == client.train.ids[row]
        ):  # a validation row has no explanation of its own
            assert get_last_result(reply.steps[1]) == pytest.approx(columns["step"][row])


@pytest.mark.parametrize(
    "configuration",
    [
        s
        for s in CONFIGURATIONS
        if s.get("learner") != "logistic" and not METHODS[s["method"]].random_thresholds
    ],
    ids=str,
)
def test_the_scan_peaks_at_the_split_that_the_tree_chose(configuration):
    client = InspectClient(**configuration)
    for node in ("", "L", "RL"):
        arguments = {"round": 3, "part": 2, "node": node}
        explanation, gains = (
            client.call("tree.describe_node", **arguments).explanation,
            client.call("tree.compute_gains", **arguments),
        )
        if gains.chosen_split is None:
            continue
        chosen = gains.features[0]
        best_allowed = max(f.best_gain for f in gains.features if f.is_allowed and f.best_split)
        assert (chosen.feature, chosen.is_allowed) == (gains.chosen_split.feature, True)
        assert chosen.gains.max() == pytest.approx(best_allowed)
        assert get_last_result(explanation.step) == pytest.approx(best_allowed)
        assert explanation.step.title.endswith(str(chosen.best_split))
        score = client.call(
            "tree.score_split", **arguments, feature=chosen.feature, position=chosen.best_position
        )
        assert score.step.text.endswith("just as well as the tree's.")


def evaluate_rule(math_ml, **values):
    """Evaluate a displayed rule on arrays, with the lower of two values as a quantile."""
    functions = {
        "clip": np.clip,
        "median": lambda x: np.quantile(x, 0.5, method="inverted_cdf"),
        "quantile": lambda x, q: np.quantile(x, q, method="inverted_cdf"),
    }
    source = re.sub(r"Σ(clip\(.*?\))", r"sum(\1)", convert_to_python(math_ml))
    return eval(source, functions | values)


@pytest.mark.parametrize("loss", [name for name in LOSSES if LOSSES[name].formulas.line_search])
def test_a_line_search_rule_gives_its_result_on_the_rows_of_the_leaf(loss):
    client = InspectClient(method="gradient", loss=loss, depth=1, points=47, **WAVE)
    X, y, quantile = client.train.X, client.train.y, client.run.recipe.quantile
    score, leaves = (
        client.run.get_model_at(1).predict(X)[:, 0],
        client.run.members[1].learners[0].apply(X),
    )
    rows = leaves == leaves[7]
    delta = np.quantile(abs(y - score), quantile, method="inverted_cdf")
    values = {"y": y[rows], "F": score[rows], "n": rows.sum(), "q": quantile, "δ": delta}
    step = client.call("ledger.explain_round", round=2, point=client.get_point_key(7)).steps[1]
    assert step.equations
    for equation in step.equations:
        assert evaluate_rule(equation.rule, **values) == pytest.approx(equation.result)
        values[convert_to_python(equation.name)] = equation.result


def test_a_log_link_chart_is_on_the_scale_of_the_score():
    client = InspectClient(method="gradient", loss="poisson", data="diabetes")
    chart = client.call("point.get_history", point=client.get_point_key(7)).charts[0]
    assert chart.unit.startswith("ln(")
    assert np.exp(chart.reference.values) == pytest.approx(client.train.y[7])
    assert np.exp(chart.line.values[-1]) == pytest.approx(
        client.run.model.predict(client.train.X)[7, 0]
    )


def test_extra_trees_show_no_bootstrap():
    client = InspectClient(method="extra")
    steps = client.call("ledger.explain_round", round=2).steps
    assert steps[0].title == "Draw random thresholds"
    assert re.search(r"a leaf of \d+ row", steps[1].text)
    assert not client.get_columns(round=2).keys() & {"draws", "bag"}
    charts = client.call("point.get_history", point=client.get_point_key(7)).charts
    assert [chart.title for chart in charts] == ["Round by round", "Its residual"]


def test_a_random_threshold_has_its_own_gain_below_the_peak_of_the_scan():
    client = InspectClient(method="extra")
    gains = client.call("tree.compute_gains", round=2)
    split, curve = gains.chosen_split, gains.features[0]
    assert gains.has_random_thresholds
    assert split.gain < curve.best_gain
    arguments = {"round": 2, "feature": split.feature}
    same_split = client.call("tree.score_split", **arguments, position=split.threshold)
    assert same_split.gain == pytest.approx(split.gain)
    best_split = client.call("tree.score_split", **arguments, position=curve.best_position)
    assert "It beats the tree's. The tree tried only one random split" in best_split.step.text


def test_the_forest_example_row_is_out_of_bag_and_misclassified():
    client = InspectClient(method="forest", noise=0.6, points=50)
    row, columns = (
        client.call("ledger.explain_round", round=5).example.id,
        client.get_columns(round=5),
    )
    assert columns["draws"][row] == 0
    assert abs(columns["says"][row] - client.train.y[row]) == 1


def test_the_gradient_example_row_has_a_large_score_update():
    client = InspectClient(method="gradient", trees=100, points=300)
    residual, step, _ = map(get_last_result, client.call("ledger.explain_round", round=100).steps)
    assert residual * step > 0.05


def test_a_forest_marks_the_features_that_it_did_not_draw():
    features = (
        InspectClient(method="forest", data="cancer").call("tree.compute_gains", round=2).features
    )
    assert (len(features), sum(feature.is_allowed for feature in features)) == (30, 5)


def test_a_custom_split_has_the_hand_computed_gain():
    edits = "5000_-2_0_0~5001_-1_0_0~5002_1_0_1~5003_2_0_1"
    client = InspectClient(method="tree", data="blank", edits=edits)
    score = client.call("tree.score_split", round=1, feature=0, position=-1.5)
    assert score.gain == pytest.approx(0.5 - 3 / 4 * 4 / 9)
    assert score.step.text == "Yes for 1 row and no for 3. It earns 33% of the tree's gain."
    assert client.call("tree.score_split", round=1, feature=0, position=2.5).gain == 0


def test_a_region_holds_just_the_rows_of_its_node():
    client = InspectClient(method="tree")
    reply = client.call("tree.describe_node", round=4, node="RLR")
    lows, highs = np.transpose(reply.geometry.region.intervals)
    inside = ((lows < client.train.X) & (highs >= client.train.X)).all(axis=1)
    assert 0 < inside.sum() < 60
    assert reply.geometry.row_ids.tolist() == client.train.ids[inside].tolist()


def test_categories_and_missing_values_are_shown_by_name():
    client = InspectClient(method="tree", **PENGUINS)
    island = next(
        f for f in client.call("tree.compute_gains", round=1).features if f.name == "island"
    )
    assert sorted(island.categories) == ["Biscoe", "Dream", "Torgersen"]
    assert re.fullmatch(r"island is [A-Za-z ]+", str(island.best_split))
    missing_row = int(np.isnan(client.train.X).sum(axis=1).argmax())
    assert (
        "missing"
        in client.call(
            "point.explain_point", round=3, point=client.get_point_key(missing_row)
        ).values
    )


def test_adaboost_rows_go_from_old_to_updated_to_normalised_weights():
    client = InspectClient(method="adaboost", points=50)
    columns, previous_columns = client.get_columns(round=2), client.get_columns(round=1)
    wrong = columns["says"] != columns["target"]
    error = columns["old"][wrong].sum()
    factor = math.sqrt((1 - error) / error)
    assert columns["old"].tolist() == previous_columns["new"].tolist()
    assert columns["loss"].tolist() == np.where(wrong, "wrong", "right").tolist()
    assert columns["updated"] == pytest.approx(columns["old"] * np.where(wrong, factor, 1 / factor))
    assert columns["new"] == pytest.approx(columns["updated"] / columns["updated"].sum())
    weights = client.call("point.get_history", point=client.get_point_key(7)).charts[-1].line.values
    assert weights[:3] == pytest.approx([1 / 50, previous_columns["new"][7], columns["new"][7]])


def test_averaging_rows_keep_a_running_mean_and_count_the_draws():
    client = InspectClient(method="bagging", points=50, **WAVE)
    rounds = [client.get_columns(round=number) for number in (1, 2, 3)]
    assert rounds[2]["new"] == pytest.approx(np.mean([r["says"] for r in rounds], axis=0))
    assert rounds[2]["draws"].sum() == 50
    assert ((rounds[2]["bag"] == "out") == (rounds[2]["draws"] == 0)).all()
    draws = client.call("point.get_history", point=client.get_point_key(7)).charts[-1].marks.values
    assert draws[1:].tolist() == [r["draws"][7] for r in rounds]


def test_the_resampled_data_set_repeats_each_row_as_often_as_it_was_drawn():
    columns = InspectClient(method="adaboost", resample=1, points=50).get_columns(
        round=2, sample_only=True
    )
    times = Counter(columns["row"].tolist())
    assert sum(times.values()) == 50 > len(times)
    assert [times[row] for row in columns["row"]] == columns["draws"].tolist()


def test_rows_sort_across_pages_and_open_at_the_picked_point():
    client = InspectClient(method="gradient", points=120)
    pages = [client.get_columns(round=2, sort="-residual", page=page) for page in range(3)]
    residuals = np.concatenate([page["residual"] for page in pages])
    assert len(residuals) == 120
    assert (np.diff(residuals) <= 0).all()
    point = f"train_{pages[2]['row'][4] - 1}"
    assert client.call("ledger.list_rows", round=2, sort="-residual", point=point).page == 2


@pytest.mark.parametrize("data", ["moons", "three"])
@pytest.mark.parametrize("round", [3, 5, 7])  # summed forwards, backwards, and not at all
def test_negative_margins_are_the_errors_on_the_curves(data, round):
    client = InspectClient(method="adaboost", data=data, trees=7)
    reply = client.call("ledger.explain_margins", round=round)
    for sample in ("train", "test"):
        assert getattr(reply, sample).negative_fraction == pytest.approx(
            client.run.scores.get_curve(sample)[round]
        )
        assert (
            getattr(reply, sample).histogram.sum()
            == pytest.approx(getattr(reply, sample).cdf[-1])
            == 1
        )
    assert check_formulas(reply) == 1
    assert get_last_result(reply.step) == pytest.approx(reply.train.minimum)


@pytest.mark.parametrize(
    "configuration", [s for s in CONFIGURATIONS if METHODS[s["method"]].is_boosting], ids=str
)
def test_the_rows_of_the_loss_plot_lie_on_the_curve_of_the_loss_in_use(configuration):
    plot = InspectClient(**configuration).call("ledger.plot_loss", round=3).plot
    assert bool(plot.curves) == (configuration.get("loss") != "poisson")
    for curve in plot.curves[:1]:
        expected = np.interp(plot.rows.positions, curve.positions, curve.losses)
        assert plot.rows.losses == pytest.approx(expected, rel=0.02, abs=2e-3 * expected.max())


@pytest.mark.parametrize(("data", "factor"), [("moons", 1), ("three", 1), ("wave", 2)])
@pytest.mark.parametrize("round", [0, 3])
def test_the_mean_of_the_loss_plot_is_on_the_training_curve(data, factor, round):
    client = InspectClient(method="gradient", data=data, stop=1)
    expected = client.run.scores.get_curve("train", "error" if data == "wave" else "loss")[round]
    plot = client.call("ledger.plot_loss", round=round).plot
    assert factor * plot.mean_loss == pytest.approx(expected)


@pytest.mark.parametrize("data", ["moons", "three"])
def test_adaboost_weights_are_in_proportion_to_the_plotted_losses(data):
    client = InspectClient(method="adaboost", data=data, trees=7, rate=0.7)
    losses = client.call("ledger.plot_loss", round=4).plot.rows.losses
    weights = client.run.round_cache.get_round(4).new_weights
    assert losses[::-1] / losses.sum() == pytest.approx(np.sort(weights))


def test_the_loss_curves_have_their_textbook_values_at_a_margin_of_minus_three():
    plot = InspectClient(method="adaboost", trees=1).call("ledger.plot_loss", round=1).plot
    assert {curve.name: curve.losses[0] for curve in plot.curves} == pytest.approx(
        {"Exponential": math.exp(3), "Log loss": math.log(1 + math.exp(6)), "0–1": 1}
    )


def test_the_weighted_median_marks_the_learner_that_decides():
    client = InspectClient(method="adaboost", trees=9, **WAVE)
    reply = client.call("point.explain_point", round=9, point="spot_1_0")
    table = reply.aggregation.table
    assert table.columns[1].cells[table.highlighted_row] == reply.prediction


def test_replayed_rounds_give_the_same_replies_as_cached_rounds(monkeypatch):
    settings = {"method": "adaboost", "resample": 1, "trees": 6}

    def encode_replies():
        monkeypatch.setattr(InspectClient, "session", Session())
        client = InspectClient(**settings)
        sums = [client.call("ledger.explain_round", round=number) for number in (5, 4, 6)]
        return encode_message([sums, client.call("point.get_history", point="train_3")])

    cached_replies = encode_replies()
    monkeypatch.setattr(round_cache_module, "MAX_CACHED_CELLS", 130)
    assert encode_replies() == cached_replies


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("edits", ["", "5000_0_0_1", "5000_0_0_0~5001_0_0_1", "5000_0_0_2"])
def test_a_dataset_of_up_to_two_rows_is_explained_or_reported_empty(method, edits):
    client = InspectClient(method=method, data="blank", edits=edits)
    for number in (0, 3):
        for name in ("ledger.explain_round", "ledger.list_rows", "point.explain_point"):
            reply = client.call(name, round=number, point="train_5000")
            assert isinstance(reply, EmptyInspection) == (not edits)
            check_formulas(reply)
        client.call("ledger.plot_loss", round=number)
        assert isinstance(client.call("tree.describe_tree", round=number), EmptyInspection) == (
            min(number, client.run.round_count) == 0
        )
    assert bool(client.call("point.get_history", point="train_5000").charts) == bool(
        client.run.round_count
    )
