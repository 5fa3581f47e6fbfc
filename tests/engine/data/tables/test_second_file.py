"""A second file is read exactly as the training file was, through every entry point."""

import io
import json
import pickle
import warnings
from datetime import date, timedelta

import numpy as np
import pytest

from boosting_lab import DecisionTreeClassifier, DecisionTreeRegressor
from boosting_lab.data import align, prepare, read_table
from boosting_lab.data.tables import TableSchema, read_aligned
from boosting_lab.errors import InputError


def read_text(text, **options):
    return read_table(io.StringIO(text), **options)


def build_csv(header, rows):
    return "\n".join([header, *rows, ""])


def fit_tree(table):
    return DecisionTreeClassifier().fit(*table.xy())


def align_text(training_text, second_text, **options):
    dataset = prepare(read_text(training_text, **options))
    return align(read_aligned(io.StringIO(second_text), dataset.schema), dataset)


DAYS = [date(2024, 1, 1) + timedelta(days=5 * index) for index in range(73)]
POSTCODES = build_csv("zip,label", ["02134,boston", "10001,nyc", "94110,sf"] * 4)
US_DATES = build_csv(
    "day,label", [f"{d:%m/%d/%Y},{'late' if d.month > 6 else 'early'}" for d in DAYS]
)
PLANS = build_csv("plan,age,label", ["Basic,20,yes", "Pro,20,no", "Basic,41,yes", "Pro,41,no"] * 2)
EUROS = build_csv("amount,label", ['"577,89",low', '"4.252,50",high', '"2.900,10",high'] * 3)
RATES = build_csv(
    "rate,weight,label",
    [f"{n}.5%,{50 + n % 2} kg,{'yes' if n > 10 else 'no'}" for n in range(1, 21)],
)
SENTINELS = build_csv(
    "x,label", [f"{n / 2},{'low' if n < 10 else 'high'}" for n in range(20)] + ["-999,absent"] * 2
)
CASES = {
    "postcodes": (POSTCODES, "zip,note\n10001,a\n94110,b\n2134,c\n", ["nyc", "sf", "boston"]),
    "date order": (US_DATES, "day,note\n12/01/2024,a\n01/12/2024,b\n", ["late", "early"]),
    "spelling": (PLANS, "age,PLAN\n30,basic\n33,pro\n", ["yes", "no"]),
    "decimal mark": (EUROS, "amount,note\n3.500,a\n4.200,b\n80,c\n", ["high", "high", "low"]),
    "omitted unit": (RATES, "rate,weight\n18,50\n2,50\n", ["yes", "no"]),
    "sentinel": (SENTINELS, "x,note\n-999,a\n1,b\n", ["absent", "low"]),
}


@pytest.mark.parametrize(("training_text", "second_text", "expected"), CASES.values(), ids=CASES)
def test_every_entry_point_parses_like_the_training_file(training_text, second_text, expected):
    table, second = read_text(training_text), read_text(second_text)
    model = pickle.loads(pickle.dumps(fit_tree(table)))
    assert model.predict(second.x(table.default_features())).tolist() == expected
    assert model.predict(second).tolist() == expected

    dataset = prepare(table, test_share=0)
    tree = DecisionTreeClassifier().fit(dataset.train.X, dataset.train.y)
    for aligned in (align(second, dataset), align_text(training_text, second_text)):
        assert [dataset.classes[k] for k in tree.predict(aligned.X)] == expected


def test_schema_survives_json():
    schema = prepare(read_text(RATES, missing="-1")).schema
    assert [feature.unit for feature in schema.features] == ["%", "kg"]
    assert TableSchema.from_dict(json.loads(json.dumps(schema.to_dict()))) == schema


def test_schema_survives_row_indexing_and_copying():
    X, y = read_text(EUROS).xy()
    rows = np.arange(6)
    model = DecisionTreeClassifier().fit(X[rows, ...].copy(), y[rows])
    second = read_text("amount,note\n80,a\n3.500,b\n4,c\n").x(["amount"])
    assert model.predict(second[1:]).tolist() == ["high", "low"]
    assert model.predict(second[::-1][[1]]).tolist() == ["high"]


def test_score_parses_the_second_target_like_the_first():
    model = fit_tree(read_text(PLANS))
    second = read_text("plan,age,label\nbasic,1,YES.\npro,2,NO.\npro,3,maybe\npro,3,NO.\n")
    with pytest.warns(UserWarning, match='"maybe" never seen'):
        assert model.score(*second.xy()) == 0.75


def test_overwritten_values_are_preserved():
    model = fit_tree(read_text(EUROS))
    X = read_text("amount,note\n3.500,a\n4.200,b\n").x(["amount"])
    X[0, 0] = 10
    assert model.predict(X).tolist() == ["low", "high"]


def test_derived_arrays_are_plain_values():
    X, _ = read_text(EUROS).xy()
    assert type(X * 2) is type(pickle.loads(pickle.dumps(X))) is np.ndarray
    assert type(X.sum()) is np.float64
    assert X.T.build_schema() is None


def test_features_are_matched_by_name_or_refused():
    model, second = fit_tree(read_text(PLANS)), read_text("plan,age,size\nPro,30,1\n")
    assert model.predict(second.x(["age", "plan"])).tolist() == ["no"]
    with pytest.raises(InputError, match='needs: "age"'):
        model.predict(second.x(["plan", "size"]))


def test_table_needs_a_model_that_was_fitted_on_a_table():
    model = DecisionTreeClassifier().fit([[1], [2]], ["a", "b"])
    with pytest.raises(InputError, match=r"use table\.xy"):
        model.predict(read_text("x,y\n1,2\n"))


@pytest.mark.parametrize(
    ("training_text", "second_text", "message"),
    [
        (
            RATES,
            "rate,weight\n5%,110 lb\n",
            '"weight" is in "lb", but the model was fitted on "kg"',
        ),
        (RATES, "rate,weight\n5%,50 kg\n6%,110 lb\n", '"weight" is in "lb"'),
        (RATES, "rate,weight\n0.18,50\n", '"rate" holds fractions'),
        (EUROS, "amount,note\n18%,a\n", '"amount" is in "%"'),
        (US_DATES, "day,note\n45292,a\n", "dates in one file and numbers in the other"),
        (EUROS, "amount,note\n2024-01-01,a\n", "dates in one file and numbers in the other"),
    ],
)
def test_incompatible_column_is_refused_by_name(training_text, second_text, message):
    with pytest.raises(InputError, match=message):
        align_text(training_text, second_text)
    with pytest.raises(InputError, match=message):
        fit_tree(read_text(training_text)).predict(read_text(second_text))


def test_incompatible_target_does_not_prevent_prediction():
    training_text = build_csv("x,mass", [f"{n % 7},{n}.5 kg" for n in range(20)])
    aligned = align_text(training_text, "x,mass\n3,9 lb\n")
    assert (aligned.X.tolist(), aligned.y) == ([[3]], None)
    assert "not scored" in aligned.notes[0]


def test_missing_codes_of_the_training_file_apply():
    training_text = build_csv("x,label", [f"{n}.5,a" for n in range(12)] + ["unknown,b"])
    for cell in ("-7", "unknown"):
        aligned = align_text(training_text, f"x,note\n{cell},a\n", missing=["-7"])
        assert np.isnan(aligned.X).tolist() == [[True]]


def test_na_is_a_category_only_if_it_was_one_in_training():
    regions = build_csv("region,label", ["EU,a", "NA,b", "APAC,a"] * 2)
    assert align_text(regions, "region,n\nNA,1\n").X.tolist() == [[2]]
    assert np.isnan(align_text(regions, "region,n\nNA,1\nEU,2\n", keep_na=False).X[0, 0])


def test_label_that_matches_several_case_sensitive_codes_is_unseen():
    aligned = align_text(build_csv("gene,label", ["Aa,x", "AA,y"] * 2), "gene,n\nAa,1\naa,2\n")
    np.testing.assert_array_equal(aligned.X, [[1], [np.nan]])


def test_cells_that_prove_another_convention_are_read_by_it():
    assert align_text(EUROS, "amount,note\n3500.25,a\n").X.tolist() == [[3500.25]]
    aligned = align_text(US_DATES, "day,note\n02/07/2024,a\n13/07/2024,b\n")
    assert aligned.X[0, 0] == 2024.5
    assert "day first" in aligned.notes[0]


def test_plain_integers_do_not_fix_the_decimal_mark():
    training_text = build_csv("amount,label", ["800,low", "4200,high"] * 2)
    assert align_text(training_text, "amount;rate\n3.500;2,5\n").X.tolist() == [[3500]]


def test_explicit_option_overrides_the_schema():
    second = read_text("amount,note\n3.500,a\n", decimal=".")
    assert fit_tree(read_text(EUROS)).predict(second).tolist() == ["low"]


@pytest.mark.parametrize("record", ["unknown,unknown", ",", "1%,2 kg,3"])
def test_each_record_gives_one_prediction(record):
    table = read_text(RATES)
    second = read_text(f"rate,weight\n{record}\n18%,50 kg\n2%,50 kg\n12%,50 kg\n")
    with warnings.catch_warnings(record=True, action="always") as caught:
        predictions = fit_tree(table).predict(second.x(table.default_features()))
    assert predictions[1:].tolist() == ["yes", "no", "yes"]
    assert len(second) == 4 or "4 records" in str(caught[-1].message)
    assert len(align(second, prepare(table)).X) == 4


def test_training_table_keeps_its_own_rows():
    table = read_text(RATES + "Total,1010 kg,\n")
    assert len(fit_tree(table).predict(table)) == len(table) == 20


def test_file_without_a_header_needs_the_same_columns():
    dataset = prepare(read_text("1.5,7,3\n2.5,9,4\n3.5,8,6\n"), "column 1")
    assert align(read_text("0,5,6\n"), dataset).X.tolist() == [[5, 6]]
    with pytest.raises(InputError, match="has 2 columns, but the training file has 3"):
        align(read_text("5,6\n"), dataset)


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_second_file_is_decoded_like_the_first(encoding):
    rows = ["Łódź,100.5", "Poznań,300.5", "Wrocław,500.5"] * 3
    table = read_table(build_csv("miejscowość,cena", rows).encode("cp1250"), encoding="cp1250")
    model = DecisionTreeRegressor().fit(*table.xy())
    second = read_table("miejscowość,n\nŁódź,1\nPoznań,2\n".encode(encoding))
    assert model.predict(second.x(table.default_features())).tolist() == [100.5, 300.5]
