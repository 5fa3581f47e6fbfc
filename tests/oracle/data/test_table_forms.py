"""A table round-trips through every supported file format and dialect."""

import csv
import io
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boosting_lab.data import read_table
from boosting_lab.errors import InputError

deterministic = settings(max_examples=150, derandomize=True, deadline=None, database=None)

NAMES = ["town", "price", "count", "day"]
TOWNS = ["Köln", "San José", 'The "Hub"', "Paris, Texas", "a;b", "=1+1"]
ROWS = st.lists(
    st.tuples(
        st.sampled_from(TOWNS),
        st.none() | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
        st.integers(0, 10**7),
        st.dates(date(1950, 1, 1), date(2050, 1, 1)),
    ),
    max_size=12,
).map(lambda rows: [("Köln", 1234.56, 12_000, date(2024, 3, 25)), *rows, *rows[:1]])


def assert_table_equals(table, rows):
    towns, prices, counts, days = zip(*rows, strict=True)
    assert table.names == NAMES
    assert tuple(table["town"].categories[int(code)] for code in table["town"].values) == towns
    np.testing.assert_array_equal(table["price"].values, np.array(prices, dtype=float))
    np.testing.assert_array_equal(table["count"].values, counts)
    years = [d.year + (d.timetuple().tm_yday - 1) / (365 + (d.year % 4 == 0)) for d in days]
    np.testing.assert_allclose(table["day"].values, years, rtol=0, atol=1e-9)


def build_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(file := io.BytesIO())
    return file.getvalue()


@deterministic
@given(
    rows=ROWS,
    delimiter=st.sampled_from(",;\t| "),
    marks=st.sampled_from(
        [("", "."), ("", ","), (",", "."), (".", ","), ("\xa0", ","), ("'", ".")]
    ),
    dates=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
    missing=st.sampled_from(["", "?", "NA"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.booleans(),
)
def test_text_round_trips_in_any_dialect(
    rows, delimiter, marks, dates, missing, encoding, line_end, quoting, title
):
    style = str.maketrans(dict(zip(",.", marks, strict=True)))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerows([["Sales"]] * title + [NAMES])
    for town, price, count, day in rows:
        missing_cell = missing or "?" * (delimiter == " ")
        price = missing_cell if price is None else f"{price:,.2f}".translate(style)
        writer.writerow([town, price, f"{count:,}".translate(style), day.strftime(dates)])
    assert_table_equals(read_table(text.getvalue().encode(encoding)), rows)


@settings(deterministic, max_examples=20)
@given(rows=ROWS, title=st.booleans())
def test_workbook_round_trips(rows, title):
    assert_table_equals(
        read_table(build_workbook(Data=[["Sales"], []] * title + [NAMES, *rows])), rows
    )


@deterministic
@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_arbitrary_bytes_parse_or_raise_a_one_line_error(data):
    try:
        assert len(read_table(data)) > 0
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Größe", "Straße"]),
        ("cp1252", ["Genève", "Muñoz"]),
    ],
)
def test_windows_code_page_is_detected_and_reported(encoding, names):
    data = (";".join(names) + "\n1;2\n3;5\n" * 4).encode(encoding)
    assert read_table(data).names == names
    assert "not UTF-8" in read_table(data).notes[0].text
    assert read_table(data, encoding=encoding).notes == ()


def test_valid_utf8_is_always_decoded_as_utf8():
    names = ["Zoë", "Roë Gôsî-Ruçnüvü", "缴酷淋拷"]
    assert read_table((",".join(names) + "\n1,2,3\n").encode()).names == names


def test_path_and_file_object_give_the_same_shape(tmp_path):
    (path := tmp_path / "données.CSV").write_text("a,b\n1,2\n")
    with path.open("rb") as file:
        assert read_table(file).shape == read_table(path).shape == read_table(str(path)).shape


def test_cover_sheet_is_skipped_and_can_be_selected():
    data = build_workbook(
        About=[["by", "Ann"], ["on", "May"]], Data=[["a", "b"], *[[1.125, "2,5"]] * 3]
    )
    table = read_table(data)
    assert (table.sheets, table["a"].values[0], table["b"].values[0]) == (
        ("About", "Data"),
        1.125,
        2.5,
    )
    assert table.notes[0].text == 'Read the sheet "Data", and not "About".'
    assert read_table(data, sheet="About").names == ["by", "Ann"]
    with pytest.raises(InputError, match='no sheet "Nope"'):
        read_table(data, sheet="Nope")


def test_corrupt_workbook_archive_and_image_are_refused():
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("table.csv", "a,b\n1,2\n")
    for data in (build_workbook(Data=[[1, 2]])[:900], archive.getvalue()):
        with pytest.raises(InputError, match="damaged workbook, or an archive"):
            read_table(data)
    with pytest.raises(InputError, match="neither text"):
        read_table(b"\x89PNG\r\n" + np.random.default_rng(0).bytes(5000))
