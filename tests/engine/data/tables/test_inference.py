"""Decisions that depend on a column's pattern, their counterexamples, and their overrides."""

import io

import numpy as np
import pytest

from boosting_lab.data import prepare, read_table
from boosting_lab.errors import InputError

MEASUREMENTS = [round(10 + 0.7 * index, 1) for index in range(20)]


def read_text(text, **options):
    return read_table(io.StringIO(text), **options)


def read_cells(cells, other="1", **options):
    """Read a table whose last column, "a", holds `cells`."""
    return read_text("b,a\n" + "".join(f'{other},"{cell}"\n' for cell in cells), **options)


def read_column(cells, **options):
    return read_cells(cells, header=True, **options)["a"]


@pytest.mark.parametrize(
    ("cells", "other"),
    [
        (["1", "1,2", "2,3", "1,2,3"], "1"),
        (["1", "2", "3", "1,2"], "0.5"),
        (["3,1", "2,1,3", "3,2,1"], "1"),
        (["4A", "5A", "6A", "7A", "4B"], "1"),
        (["9104000000000000001", "9104000000000000002"], "1"),
    ],
    ids=["lists", "pairs", "unsorted lists", "letter suffixes", "long integers"],
)
def test_codes_that_resemble_numbers_are_categories(cells, other):
    rows = "".join(f'{other}{index},"{cell}"\n' for index, cell in enumerate(cells * 4))
    column = read_text("b,a\n" + rows)["a"]
    assert (set(column.categories), column.missing, column.left_out) == (set(cells), 0, None)
    assert column.as_kind("numeric").kind == "numeric"


@pytest.mark.parametrize(
    "cells", [["1,5", "7,2", "3"], ["4A", "5A"], ["9104000000000000001", "8104000000000000001"]]
)
def test_numbers_that_resemble_codes_stay_numeric(cells):
    assert read_column(cells).kind == "numeric"


def test_na_is_a_category_among_codes():
    regions = ["EU", "NA", "APAC"]
    assert read_column(regions).categories == ("APAC", "EU", "NA")
    assert read_column(regions, keep_na=False).missing == 1
    assert read_column(regions, missing="NA").missing == 1
    assert read_column(["Asia", "NA"], keep_na=True).categories == ("Asia", "NA")


@pytest.mark.parametrize("cells", [["MALE", "FEMALE"], ["YES", "NO"], ["M", "F"], ["1.5", "2"]])
def test_na_is_missing_among_words_and_numbers(cells):
    assert read_column([*cells, "NA"]).missing == 1


@pytest.mark.parametrize("marker", ["<null>", "(null)", "\\N"])
def test_null_markers_are_missing(marker):
    numbers = read_column([2, 3, marker] * 4)
    assert (numbers.kind, numbers.missing) == ("numeric", 4)
    assert read_column(["yes", "no", marker]).categories == ("no", "yes")
    assert marker in read_column(["yes", "no", marker], detect_missing=False).categories


def test_case_variants_merge_into_the_most_frequent_spelling():
    cells = ["Yes", "yes", "YES", "Yes", "No", "no", "no"]
    column = read_column(cells)
    assert (column.categories, column.values.tolist()) == (("Yes", "no"), [0] * 4 + [1] * 3)
    assert "merged" in column.notes[0].text
    assert read_column(["y", "Y", "N", "n"]).distinct_count == 2
    assert read_column(cells, merge_case=False).distinct_count == 5


@pytest.mark.parametrize("cells", [["AA", "Aa", "aa"], ["AaBbCc", "AABBCC"], ["a", "A", "b", "B"]])
def test_case_sensitive_codes_stay_distinct(cells):
    assert read_column(cells).distinct_count == len(cells)


@pytest.mark.parametrize(("code", "count"), [("-999.0", 2), ("9999", 6), ("-99.9", 1)])
def test_outlying_sentinel_is_missing(code, count):
    table = read_cells(MEASUREMENTS + [code] * count)
    assert (table["a"].missing, table["a"].present_values.tolist()) == (count, MEASUREMENTS)
    assert "read as missing" in table.notes[0].text
    assert read_column(MEASUREMENTS + [code] * count, detect_missing=False).missing == 0


@pytest.mark.parametrize(
    "cells",
    [
        [*MEASUREMENTS, 999],
        [*range(100, 900, 50), 999, 999],
        [*range(-900, 900, 50), -999, -999],
        [*MEASUREMENTS, -100, -100, -100],
    ],
    ids=["single price", "near the maximum", "near the minimum", "not a conventional code"],
)
def test_plausible_extreme_value_is_kept(cells):
    assert read_column(cells).missing == 0


def test_code_shared_by_three_columns_is_missing_where_it_is_out_of_range():
    rows = [f"{x},{2 * x},{3 * x},{-20 * x}\n" for x in MEASUREMENTS]
    table = read_text("a,b,c,d\n" + "".join(rows) + "-200,-200,-200,-200\n" * 3)
    assert [column.missing for column in table.columns] == [3, 3, 3, 0]


@pytest.mark.parametrize(
    "missing", ["-200, -7", "-200,-7", "-200; -7", ["-200,", "-7"], [-200, -7]]
)
def test_missing_codes_can_be_typed_as_one_string(missing):
    assert read_column([1, -200, "-7.0", 2], missing=missing).present_values.tolist() == [1, 2]


def test_missing_code_can_have_a_decimal_comma():
    assert read_column(["1,5", "-99,9", "9"], missing="-99,9").present_values.tolist() == [1.5, 9]


def test_accounting_zero_is_zero():
    assert read_column([" $-   ", " $2.50 ", "$ -"]).values.tolist() == [0, 2.5, 0]
    assert read_column(["- €", "2,50 €"]).values.tolist() == [0, 2.5]


def test_points_beside_three_digit_integers_separate_thousands():
    cells = ["1.395", "900", "12.040", "603"]
    column = read_column(cells)
    assert column.values.tolist() == [1395, 900, 12040, 603]
    assert "read as 1395, not 1.395" in column.notes[0].text
    assert read_column(cells, decimal=".").values[0] == 1.395
    assert read_column(cells, detect_formats=False).values[0] == 1.395


@pytest.mark.parametrize("other_cell", ["2", "0.125", "1.5", "1200"])
def test_other_points_are_decimal_marks(other_cell):
    assert read_column(["1.395", other_cell, other_cell, "900"]).values[0] == 1.395


def test_month_name_with_a_year_is_a_date():
    column = read_column(["Jan-20", "January 2021", "Jul-99"])
    assert column.kind == "date"
    np.testing.assert_allclose(column.values, [2020, 2021, 1999 + 181 / 365], rtol=1e-12)
    assert read_column(["Jan-05", "Jan-30", "Feb-11"]).kind == "categorical"


def test_first_days_of_months_set_the_date_order():
    cells = [f"{month}/1/{year}" for year in (2021, 2022) for month in range(1, 13)]
    february, second_day = pytest.approx(2021 + 31 / 365), pytest.approx(2021 + 1 / 365)
    assert read_column(cells).values[1] == february
    assert read_column([f"1/{month}/2021" for month in range(1, 13)]).values[1] == february
    assert read_column(cells, day_first=True).values[1] == second_day


def test_ascending_integers_without_a_header_are_identifiers():
    def get_reason(first_id, header=""):
        rows = "".join(f"{first_id + n * n},{n % 3}.5,{n % 2}\n" for n in range(10))
        return read_text(header + rows).columns[0].left_out

    assert get_reason(810_552) == "identifiers"
    assert get_reason(810_552, "price,b,c\n") is get_reason(20) is get_reason(20_240_101) is None


def test_named_target_with_too_many_classes_is_refused():
    table = read_text("a,b,label\n" + "".join(f"{n}.5,{n % 7},c{n % 51}\n" for n in range(204)))
    with pytest.raises(InputError, match='"label" has 51 different values'):
        prepare(table)


@pytest.mark.parametrize("prefix", ["", "A"])
def test_duplicates_ignore_identifiers(prefix):
    rows = "".join(f"{prefix}{1000 + 3 * n},{n % 10}.5,{n % 2}\n" for n in range(30))
    assert read_text("order_id,x,label\n" + rows).duplicates == 20


def test_declarations_take_precedence_over_inference():
    header = (
        "answer\tpot\theight\tplot\ndiscrete\tdiscrete\tcontinuous\tcontinuous\nclass\t\t\tmeta\n"
    )
    rows = "".join(f"{('Yes', 'yes')[n % 2]}\t{n % 3}\t{n}.5\t{n * n}\n" for n in range(9))
    table = read_text(header + rows)
    assert (table.target, table["answer"].categories) == ("answer", ("Yes", "yes"))
    assert (table.default_features(), table["pot"].kind) == (["pot", "height"], "categorical")
