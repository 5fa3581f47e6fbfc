import io
import weakref

import numpy as np
import pytest

from boosting_lab.data import read_table
from boosting_lab.ensembles import METHODS
from boosting_lab.errors import InputError
from boosting_lab.rpc.handlers import effects, evaluate, predict, tables
from boosting_lab.runs.resumable import PackRequest
from boosting_lab.runs.session import Session
from boosting_lab.settings import format_link, parse_settings
from boosting_lab.utils.scheduling import run_to_completion
from tests.engine.settings.stored import Attachment


def get_last_response(replies):
    return [reply for reply in replies if reply and not isinstance(reply, PackRequest)][-1]


def load_dataset(repeat=0, **settings):
    return run_to_completion(Session().load_dataset(parse_settings(settings), repeat))


def test_settings_choose_the_target_the_columns_and_their_kinds():
    data = load_dataset(data="penguins", task="regression", target=6, columns="CcnnNNcC", split=0.5)
    features = [(feature.name, feature.categories) for feature in data.features]
    assert features == [
        ("species", ("Adelie", "Chinstrap", "Gentoo")),
        ("flipper_length_mm", None),
        ("year", ("2007", "2008", "2009")),
    ]
    assert (data.target, len(data.train), len(data.test)) == ("body_mass_g", 171, 171)


def test_a_repeat_is_a_fresh_split():
    first, again = (load_dataset(repeat, data="penguins").test.ids.tolist() for repeat in (0, 1))
    assert len(first) == len(again)
    assert first != again


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"data": "table"}, "never holds one"),
        ({"data": "penguins", "target": 9}, "“target” is column 9"),
        ({"data": "penguins", "columns": "NN"}, "“columns” has 2 letters"),
        ({"data": "penguins", "columns": "mass"}, "“columns” must have a letter"),
    ],
)
def test_settings_that_do_not_fit_the_table_are_refused_by_key(settings, cause):
    with pytest.raises(InputError, match=cause):
        load_dataset(**settings)


def test_a_link_does_not_name_the_opened_table():
    assert format_link(parse_settings({"data": "table", "table": "7-7"})) == "#v=2&data=table"


def test_a_preview_says_why_choices_cannot_be_fitted():
    preview = get_last_response(
        tables.preview_table(
            Session(), tables.PreviewTableRequest({"data": "penguins", "task": "regression"})
        )
    )
    assert (preview.row_count, preview.target, preview.column_codes) == (344, 1, "CCNNNNCN")
    assert "regression needs numbers" in preview.error_message


@pytest.mark.parametrize(
    "choices",
    [{"data": data, "method": method} for data in ("penguins", "diabetes") for method in METHODS]
    + [{"data": "diabetes", "loss": "poisson"}, {"data": "diabetes", "loss": "quantile"}]
    + [{"data": "penguins", "target": 7, "loss": "exponential"}],
    ids=str,
)
def test_every_report_works_for_every_method_and_agrees_with_the_curves(choices):
    session, settings = Session(), {**choices, "trees": 4, "depth": 3}
    curve = run_to_completion(session.load_run(settings)).scores.get_curve("test")
    for round in (0, 2):
        request = evaluate.EvaluationRequest(settings, round)
        scores = get_last_response(evaluate.compute_scores(session, request))
        error = scores.scores["mse" if choices["data"] == "diabetes" else "error_rate"]
        assert error.value == pytest.approx(curve[round])
        importance = get_last_response(evaluate.compute_importance(session, request))
        assert len(importance.permutation_mean) == len(importance.features)
        assert importance.impurity.sum() == pytest.approx(min(round, 1))
        means = np.array(
            get_last_response(
                effects.compute_dependence(session, effects.DependenceRequest(settings, round, 0))
            ).means
        )
        assert (np.ptp(means, axis=1).max() > 1e-9) == (round > 0)


@pytest.mark.parametrize("method", ["forest", "extra"])
def test_a_sweep_includes_the_forest_on_screen(method):
    session, settings = Session(), {"data": "diabetes", "method": method, "trees": 5, "depth": 3}
    sweep = get_last_response(
        evaluate.sweep_feature_counts(session, evaluate.SweepRequest(settings))
    )
    scores = run_to_completion(session.load_run(settings)).scores
    errors = sweep.forests[sweep.feature_counts.index(sweep.default_feature_count)]
    assert (sweep.progress, sweep.feature_counts[0], sweep.feature_counts[-1]) == (1, 1, 10)
    assert errors.test_error == pytest.approx(scores.get_curve("test")[-1])
    expected_oob = scores.get_curve("oob")[-1] if METHODS[method].bootstraps else np.nan
    assert errors.oob_error == pytest.approx(expected_oob, nan_ok=True)


def test_a_date_target_is_predicted_as_a_date():
    content = b"size,day\n" + b"1.5,2020-03-14\n7.5,2021-11-02\n" * 10
    session = Session()
    session.tables["table:k"] = read_table(content)
    settings = {"data": "table", "table": "k", "task": "regression", "target": 2}
    settings |= {"method": "tree", "holdout": "random"}
    request = predict.PredictFileRequest(settings, 1, Attachment(b"size\n1.5\n7.5\n"))
    csv = get_last_response(predict.predict_file(session, request)).csv.tobytes().decode()
    assert csv.splitlines()[1:] == ["1.5,2020-03-14", "7.5,2021-11-02"]


def test_a_second_file_keeps_its_cells_and_takes_the_first_ones_order_of_dates():
    second = Attachment(b"=note,day\n@a,1/12/2024\nb,12/1/2024\n")
    rows = "".join(
        f"{month}/20/2024,{'-early' if month < 7 else 'late'}\n" for month in range(1, 13)
    )
    session = Session()
    session.tables["table:k"] = read_table(io.StringIO("day,season\n" + rows))
    settings = {"data": "table", "table": "k", "method": "tree"}
    predicted = get_last_response(
        predict.predict_file(session, predict.PredictFileRequest(settings, 1, second))
    )
    assert predicted.csv.tobytes().decode().splitlines() == [
        "\ufeff'=note,day,predicted season,probability of -early,probability of late",
        "'@a,1/12/2024,'-early,1.0,0.0",
        "b,12/1/2024,late,0.0,1.0",
    ]


def test_a_second_file_with_day_numbers_for_dates_is_refused():
    session = Session()
    session.tables["table:k"] = read_table(io.StringIO("day,y\n2024-01-05,a\n2024-09-05,b\n"))
    second = Attachment(b"day,y\n45296,a\n45300,a\n")
    request = predict.PredictFileRequest({"data": "table", "table": "k"}, 1, second)
    with pytest.raises(InputError, match='"day" holds dates in one file'):
        get_last_response(predict.predict_file(session, request))


def test_a_run_on_a_large_table_is_evicted_but_a_small_one_is_kept(monkeypatch):
    monkeypatch.setattr("boosting_lab.runs.session.MAX_SMALL_RUN_BYTES", 100_000)
    session = Session()

    def fit_run(**settings):
        return weakref.ref(
            run_to_completion(session.load_run({"trees": 1, "depth": 1, **settings}))
        )

    small, large = fit_run(data="penguins"), fit_run(data="cancer")
    assert large() is not None
    fit_run(data="cancer", depth=2)
    assert large() is None
    assert small() is not None


def test_no_score_of_copied_coin_flips_beats_chance():
    values = np.random.default_rng(0).random((200, 3)).round(3).tolist()
    rows = "".join(f"{a},{b},{'yes' if flip < 0.5 else 'no'}\n" for a, b, flip in values)
    session = Session()
    session.tables["table:k"] = read_table(io.StringIO("a,b,label\n" + rows * 3))
    common = {"data": "table", "table": "k", "depth": 20, "trees": 20}
    forest = run_to_completion(session.load_run({**common, "method": "forest"}))
    assert forest.scores.get_curve("train")[-1] < 0.05
    assert min(forest.scores.get_curve(sample)[-1] for sample in ("test", "oob")) > 0.35
    boosting = run_to_completion(session.load_run({**common, "stop": True, "validation": 0.5}))
    assert boosting.scores.get_curve("validation").min() > 0.3
