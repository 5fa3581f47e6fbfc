"""`read_table` on text files: layout, numbers, dates, categories and default choices."""

import io
import random

import numpy as np
import pytest

from boosting_lab.data import read_table
from boosting_lab.data.tables import limits
from boosting_lab.errors import InputError

CLEAN = "city,rent,rooms\nSan José,1250.5,3\nOslo,-980,2\nOslo,,1\nSan José,12000,4\n"


def read_text(text, **options):
    return read_table(io.StringIO(text), **options)


def summarize_columns(table):
    return [(c.name, c.kind, c.categories, repr(c.values.tolist())) for c in table.columns]


def join_notes(table):
    return " ".join(note.text for note in table.notes)


def read_column(*cells, **options):
    return read_text(
        "a\tb\n" + "".join(f"{cell}\tyes\n" for cell in cells), header=True, **options
    )["a"]


def test_clean_file_has_no_notes():
    table = read_text(CLEAN)
    assert summarize_columns(table) == [
        ("city", "categorical", ("Oslo", "San José"), "[1.0, 0.0, 0.0, 1.0]"),
        ("rent", "numeric", (), "[1250.5, -980.0, nan, 12000.0]"),
        ("rooms", "numeric", (), "[3.0, 2.0, 1.0, 4.0]"),
    ]
    assert (table.shape, table.notes, table["rent"].missing) == ((4, 3), (), 1)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace("1250.5", "1.250,5").replace("12000", "12.000"),
        CLEAN.replace(",", ";").replace("1250.5", "1\xa0250,5").replace("12000", "12 000"),
        CLEAN.replace("1250.5", '"1,250.5"').replace("12000", '"12,000"'),
        CLEAN.replace("1250.5", '"1250,5"'),
        CLEAN.replace("-980", "(980)"),
        CLEAN.replace("-980", "−980"),
        CLEAN.replace(",,", ",?,"),
        CLEAN.replace(",,", ", NA ,"),
        CLEAN.replace("é", "e\u0301", 1),
        CLEAN.replace("San José", '"San\nJosé"', 1),
        "\ufeff" + CLEAN.rstrip(),
        f"```csv\n{CLEAN}```\n",
        "".join(f"| {row.replace(',', ' | ')} |\n" for row in CLEAN.splitlines()).replace(
            "\n", "\n|:--|--:|---|\n", 1
        ),
        CLEAN.replace(",,", ",?,").replace(",", "    "),
        CLEAN.replace(",,", ",?,").replace(",", " ").replace("San José", '"San José"'),
    ],
)
def test_dialect_variants_give_the_same_table_without_notes(text):
    table = read_text(text)
    assert summarize_columns(table) == summarize_columns(read_text(CLEAN))
    assert table.notes == ()


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("Rents in 2024\n\n" + CLEAN, 1, "a title"),
        ("Rents,,\nExported by,Ann,\n" + CLEAN, 1, "a title"),
        ("sep=,\n" + CLEAN, 1, "a title"),
        ("Place,Flat,Flat\n" + CLEAN, 1, "a title"),
        (CLEAN.replace("\n", "\n,$,\n", 1), 2, "not data"),
        (CLEAN + "Total,12270.5,10\n", 6, "totals"),
        (CLEAN + "Mean,4090.2,2.5\n", 6, "averages"),
        (CLEAN + "Total,12270.5,10\nAverage:,4090,2.5\nMax,12000,4\n", 6, "lines 6, 7 and 8"),
        (CLEAN + ",Total,10\n", 6, "totals"),
        (CLEAN + "Source: a survey,,\n", 6, "a remark"),
        (CLEAN.replace("Oslo", "city,rent,rooms\nOslo", 1), 3, "the header again"),
        (CLEAN + "Oslo,1,250,3\n", 6, "more than 3 cells"),
    ],
)
def test_non_data_line_is_skipped_and_reported(text, line, reason):
    table = read_text(text)
    assert summarize_columns(table) == summarize_columns(read_text(CLEAN))
    assert [note.line for note in table.notes] == [line]
    assert reason in join_notes(table)


def test_short_row_is_padded_and_reported():
    table = read_text(CLEAN + "Oslo,5\n")
    assert (len(table), table["rooms"].missing, table.notes[0].line) == (5, 1, 6)


def test_short_row_of_aligned_text_is_skipped():
    table = read_text("a  b  c\n1  2  3\n4     6\n7  8  9\n")
    assert table["c"].values.tolist() == [3, 9]
    assert table.notes[0].line == 3


def test_category_named_total_is_not_a_summary_row():
    assert len(read_text("loss,cost\nTotal,5\nPart,2\nTotal,7\nTotal,8\n")) == 4
    assert len(read_text("loss,cost\nTotal,5\nPart,2\nTotal,7\n")) == 3
    assert len(read_text("rating,cost\nAverage,5\nGood,2\nPoor,1\nAverage,7\n")) == 4
    assert len(read_text("name,age\nAda,5\nBo,2\nMax,7\n")) == 3
    assert len(read_text("name,age\nAda,5\nBo,2\nMax,7\nTotal,14\n")) == 3


def test_two_numbers_in_one_cell_are_reported_by_line():
    table = read_text("a,b,c\n" + "1.5,2,x\n2.5,3,y\n" * 3 + "14.6 9,,x\n")
    assert (len(table), table["a"].missing) == (7, 1)
    assert "the rest of line 8 may be shifted" in join_notes(table)


def test_line_numbers_account_for_multiline_cells():
    assert read_text('a,b\n"x\ny",1\nz,2\nz,3\nz,oops\n').notes[0].line == 6


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5,2,R\n3,4,M\n", ["column 1", "column 2", "column 3"], 2),
        ("p,x,s\ne,x,y\np,b,s\n", ["column 1", "column 2", "column 3"], 3),
        ("cap,ring\nx,s\nb,s\n", ["cap", "ring"], 2),
        ("land,2019,2020\nPeru,5,6\nChad,7,9\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n5.5,6,7\n8,9,1\n", ["0", "1", "2"], 2),
        ("x y\n1 5.5 a\n2 6.5 b\n3 7 a\n", ["column 1", "x", "y"], 3),
        ("a,a,,b\n1,2,3,4\n", ["a", "a (2)", "column 3", "b"], 1),
    ],
)
def test_column_names_are_detected_or_generated(text, names, rows):
    table = read_text(text)
    assert (table.names, len(table)) == (names, rows)


def test_header_option_overrides_detection():
    assert read_text("7,5\n1,2\n", header=True).names == ["7", "5"]
    assert len(read_text("a,b\nc,d\n", header=False)) == 2


def test_ambiguous_decimal_mark_is_reported_and_can_be_set():
    assert read_column("1,234", "987").values.tolist() == [1234, 987]
    assert '"1,234" on line 2 was read as 1234' in read_column("1,234", "987").notes[0].text
    explicit = read_column("1,234", "987", decimal=",")
    assert (explicit.values.tolist(), explicit.notes) == ([1.234, 987], ())
    assert "decimal mark" in join_notes(read_text("a;b\n1.234;x\n987;y\n"))


def test_shared_unit_is_removed_and_mixed_units_are_categorical():
    assert read_column("$1,200.50", "-$3").values.tolist() == [1200.5, -3]
    assert '"kg"' in read_column("5 kg", "6.5kg").notes[0].text
    assert read_column("5 kg", "6 lb", "7 kg", "8 lb").kind == "categorical"


@pytest.mark.parametrize("invalid_cell", ["#DIV/0!", "about 3", "inf", "1e999", "1_0"])
def test_invalid_numeric_cell_is_missing_and_reported(invalid_cell):
    numbers = read_column(1.5, invalid_cell, 3, 4)
    assert (numbers.kind, numbers.missing, numbers.notes[0].line) == ("numeric", 1, 3)


def test_repeated_word_in_a_numeric_column_is_missing():
    assert read_column(*range(5, 50, 3), *["unknown"] * 20).missing == 20


def test_scale_suffix_is_removed_only_if_all_numbers_have_it():
    assert read_column("5%", "0", "7.5%").values.tolist() == [5, 0, 7.5]
    assert read_column("5k", "10k", "900", "20k").kind == "categorical"


def test_a_word_among_a_few_codes_is_a_category():
    assert read_column(*[0, 1, 2, 10] * 8, "10+", "10+").categories == ("0", "1", "2", "10", "10+")
    assert read_column(1, 2, "3+", 1).categories == ("1", "2", "3+")


def test_bulk_parser_matches_float():
    rng = random.Random(1)
    cells = [f"{rng.uniform(-1, 1) * 10 ** rng.randrange(12):.{n % 19}f}" for n in range(2000)]
    cells += ["5.", ".5", "-.5", "+7", "007", "1e-3", "999999999999999", "9007199254740993"]
    assert read_column(*cells).values.tolist() == [float(cell) for cell in cells]


@pytest.mark.parametrize("length", [8, 9, 64, 65])
def test_labels_with_a_common_prefix_stay_distinct(length):
    labels = ("a" * length, "a" * (length - 1) + "b")
    assert read_column(*labels * 60).categories == labels


def test_none_is_a_category_among_words():
    assert read_column("None", "Mild", "NA").categories == ("Mild", "None")


def test_similar_labels_stay_distinct_and_are_reported():
    assert "look alike" in read_column("Yes", "Yes.", "No").notes[0].text


def test_suspected_missing_code_is_reported_and_can_be_declared():
    text = "a;b\n" + "".join(f"{v};1\n" for v in [*range(3, 40, 2), -200, -200, "-200,0"])
    assert "-200 appears 3 times" in join_notes(read_text(text))
    assert read_text(text, missing=["-200"])["a"].missing == 3


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-07-02", "2024/7/2", "2 Jul 2024", "July 2, 2024", "02.07.2024", "2-Jul-24"),
        *("2024-07-02T02:00:00+02:00", "2024-07-02 12:00 AM"),
    ],
)
def test_date_is_a_fractional_year(cell):
    dates = read_column(cell, cell)
    assert (dates.kind, dates.values[0]) == ("date", 2024.5)


def test_date_order_is_inferred_or_reported_as_ambiguous():
    assert read_column("7/2/2024", "7/13/2024").values[0] == 2024.5
    assert read_column("2/7/2024", "13/7/2024").notes == ()
    assert "line 2 was read with the day first" in read_column("7/2/2024", "1/1/2024").notes[0].text
    assert read_column("7/2/2024", "1/1/2024", day_first=False).values[0] == 2024.5


def test_uninformative_columns_are_excluded_with_a_reason():
    rows = [
        f"{i + 1},{900 + 7 * i},u{i},he said so {i},1,,{i % 2},{i % 3},{i * i}" for i in range(30)
    ]
    table = read_text("\n".join(["n,customerId,code,story,one,void,test,label,size", *rows]))
    assert [column.left_out for column in table.columns] == [
        *("row numbers", "identifiers", "identifiers", "free text", "the same in every row"),
        *("empty", "marks a train and test split", None, None),
    ]
    assert (table.target, table.task) == ("label", "classification")
    assert (table.default_features(), table.infer_task("size")) == (["size"], "regression")


def test_row_counter_is_kept_if_it_is_the_only_feature():
    assert read_text("x,y\n1,2.5\n2,3\n3,1\n4,7\n5,2\n").default_features() == ["x"]


def test_duplicate_count_ignores_row_numbers():
    assert read_text("n,a,b\n1,0,x\n2,-0,x\n3,,y\n4,?,y\n5,0,y\n6,0,x\n").duplicates == 3


def test_xy_returns_category_labels():
    X, y = read_text(CLEAN).xy("rooms")
    assert X[1].tolist() == ["Oslo", -980.0]
    assert np.isnan(X[2, 1])
    assert y.tolist() == [3, 2, 1, 4]
    with pytest.warns(UserWarning, match="line 4"):
        assert len(read_text(CLEAN).xy("rent")[0]) == 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (io.StringIO(" \n"), "empty"),
        (io.StringIO("a,b\n"), "no rows"),
        (io.StringIO('a,b\n1,x\n2,"y\n3,z\n4,"w"\n'), "Line 3 has a quotation mark"),
        (io.StringIO("<!DOCTYPE html>\n<html>a, b"), "HTML"),
        (io.StringIO('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]'), "JSON"),
        (b"\xd0\xcf\x11\xe0", r"\.xls"),
        ("no such file.csv", "Cannot open"),
        (io.StringIO(",".join("7" * 1001)), "1,001 columns"),
        (io.StringIO("1,2\n" * 251_000), "more rows than the limit"),
    ],
)
def test_input_error_names_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_table(source)


@pytest.mark.parametrize(
    ("limit", "size"), [("MAX_ROWS", 4), ("MAX_CELLS", 12), ("MAX_BYTES", len(CLEAN))]
)
def test_size_limits_are_inclusive(monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert len(read_text(CLEAN)) == 4
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(InputError, match="limit"):
        read_text(CLEAN)


def test_random_token_sequences_parse_or_raise_input_error():
    tokens = [*',,,;;\t|"  \n\n\n\r-.0', "1", "2.5", "1,5", "1e5", "a", "é", "?", "Total", "²", "٣"]
    tokens += ["2024-02-30", "1/2/03", "9999-12-31", "$", "(", "---", "# ", "\0", "\x1c", "\x85"]
    rng, parsed_count = random.Random(0), 0
    for _ in range(1500):
        text = "".join(rng.choices(tokens, k=rng.randrange(50)))
        try:
            table = read_text(text, header=rng.choice([None, True, False]))
        except InputError as error:
            assert "\n" not in str(error)
        else:
            parsed_count += 1
            assert {len(column.values) for column in table.columns} == {len(table)}
    assert parsed_count > 300


def test_converting_a_table_to_an_array_suggests_xy():
    with pytest.raises(InputError, match="xy"):
        np.asarray(read_text(CLEAN))


def test_long_decimals_round_as_float_does():
    rng = random.Random(0)
    cells = ["9007199254740993", "4503599627370497.5", "9" * 19, "9" * 21, "-0.0"]  # ties first
    for _ in range(3_000):
        digits = "".join(rng.choices("0123456789", k=rng.randint(14, 20)))
        point_index = rng.randint(0, len(digits))
        cells.append(f"{rng.choice(['', '-'])}{digits[:point_index]}.{digits[point_index:]}")
    assert repr(read_column(*cells, decimal=".").values.tolist()) == repr([*map(float, cells)])


def test_postcodes_keep_their_leading_zeros():
    postcodes = read_column("10001", "02134", "", "10001")
    assert postcodes.categories == ("02134", "10001")
    assert '"02134" starts with a zero' in postcodes.notes[0].text
    assert postcodes.as_kind("numeric").values[1] == 2134
    assert read_column("01", "12", "0830").kind == read_column("12345", "0.125").kind == "numeric"


def test_currency_multipliers_are_applied():
    assert read_column("$900", "$1.5k", "$2M").values.tolist() == [900, 1_500, 2_000_000]


def test_proven_date_order_applies_to_other_columns():
    table = read_text("ordered,sent,y\n02/01/2024,02/13/2024,a\n03/01/2024,03/14/2024,b\n")
    assert table["ordered"].values.tolist() == pytest.approx([2024 + 31 / 366, 2024 + 60 / 366])
    assert table.notes == ()


def test_a_suspected_missing_code_gets_one_note_for_all_its_columns():
    table = read_text("a,b\n" + "-200,-200\n" * 3 + "".join(f"{i},{2 * i}\n" for i in range(12)))
    (note,) = table.notes
    assert note.text.startswith('Columns "a" and "b": -200 appears 6 times')


def test_months_are_dates_but_seasons_are_not():
    assert read_column("2024-01", "2023-01").values.tolist() == [2024, 2023]
    assert read_column("2011-12", "2012-13").kind == "categorical"


def test_two_digit_year_in_the_future_is_reported():
    assert (
        '"25/12/55" on line 3 was put in 2055' in read_column("25/12/85", "25/12/55").notes[0].text
    )
    assert (
        read_column("25/12/85", "25/12/24").notes
        == read_column("25/12/2055", "1/1/2056").notes
        == ()
    )


def test_serial_numbers_and_an_unnamed_index_are_left_out_but_years_are_not():
    rows = "".join(f"{i * i},{5001 + i},{2001 + i},{i % 2}\n" for i in range(9))
    reasons = [column.left_out for column in read_text(",order,year,y\n" + rows).columns]
    assert reasons == ["row numbers", "row numbers", None, None]


def test_unlabelled_summary_row_is_reported():
    rows = "shop,sold\n" + "a,3\nb,4\n" * 3
    assert 'Line 8 holds the sum of "sold"' in join_notes(read_text(rows + ",21\n"))
    assert 'Line 8 holds the mean of "sold"' in join_notes(read_text(rows + ",3.5\n"))
    assert join_notes(read_text(rows + ",22\n")) == ""


@pytest.mark.parametrize("cell", ["14:30", "14:30:00", "2:30 PM", "2:30\u202fpm", "14.30.00"])
def test_times_of_day_are_hours(cell):
    times = read_column(cell, "0:00", "12:15 am", "?", "09:00:36")
    np.testing.assert_allclose(times.values, [14.5, 0, 0.25, np.nan, 9.01])
    assert (times.kind, len(times.notes)) == ("numeric", 1)
    assert "read as hours" in times.notes[0].text
    assert times.as_kind("categorical").as_kind("numeric").values[0] == 14.5


def test_dates_ratios_and_versions_are_not_times():
    assert read_column("02.07.00", "13.07.00", "24.12.00").kind == "date"
    assert read_column("2:1", "0:3", "21:75").kind == "categorical"
    assert read_column("1.10.02", "1.20.03", "2.15.01").kind != "numeric"


def test_target_and_missing_code_notes_come_first():
    rows = [f"{n}%,{-999 if n < 3 else n % 17},{('no', 'yes', 'Yes')[n % 3]}" for n in range(40)]
    table = read_table("\n".join(["A title", "share,age,label", *rows]).encode())
    assert [note.column for note in table.notes] == ["label", "age", None, "share"]
