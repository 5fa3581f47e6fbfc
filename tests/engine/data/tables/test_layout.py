import pytest

from boosting_lab.errors import InputError
from tests.engine.data.tables.grids import get_rows, join_notes, load

ROWS = [["3.5", "2", "no"], ["5.8", "3", "yes"], ["3.5", "4", "yes"]]
BODY = "".join(",".join(row) + "\n" for row in ROWS)
NAMES = ["height", "leaves", "flowered"]
HEADER = ",".join(NAMES) + "\n"
MISSING_ROW = ["", "", ""]


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize(
    "content", [HEADER + BODY.replace("\n", ",,\n"), HEADER.replace("\n", ",,\n") + BODY]
)
def test_trailing_delimiters_do_not_affect_the_header(content, header):
    grid = load(content, header=header)
    assert (grid.names, grid.notes) == ([*NAMES, "", ""], ())
    assert get_rows(grid) == [[*row, "", ""] for row in ROWS]


@pytest.mark.parametrize(("suffix", "column_count"), [("", 3), (",7", 4)])
def test_short_header_names_the_first_columns(suffix, column_count):
    grid = load("height,leaves\n" + BODY.replace("\n", f"{suffix}\n"))
    assert (grid.names[:3], len(grid.lines)) == (["height", "leaves", ""], 3)
    assert f"2 names for {column_count} columns" in join_notes(grid)


def test_short_header_may_be_padded_with_empty_cells():
    grid = load("height,leaves,,\n" + BODY.replace("\n", ",7\n"))
    assert (grid.names, len(grid.lines)) == (["height", "leaves", "", ""], 3)


@pytest.mark.parametrize(("small_count", "large_count"), [(50, 2), (12, 10), (2, 20)])
def test_unquoted_thousands_separators_are_rejected(small_count, large_count):
    rows = [f"{index},5,1,395\n" for index in range(large_count)] + ["67,2,603\n"] * small_count
    with pytest.raises(InputError, match=r"3 columns.* lines 2.*unquoted thousands separator"):
        load("size,rooms,price\n" + "".join(rows))


def test_overlong_rows_are_skipped_only_if_they_are_rare():
    overlong = "4.5,2,yes,twice\n" * 2
    assert len(load(HEADER + BODY * 10 + overlong).lines) == 30
    with pytest.raises(InputError, match="delimiter without quotes"):
        load(HEADER + BODY + overlong)


@pytest.mark.parametrize("irregular_quote", ["", '"'], ids=["vectorized", "line parser"])
@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("unknown,unknown,unknown", ["unknown"] * 3),
        ("", MISSING_ROW),
        (",,", MISSING_ROW),
        ("1,2,no,extra", MISSING_ROW),
        ("not measured", ["not measured", "", ""]),
        ("Subtotal,9,", ["Subtotal", "9", ""]),
    ],
)
def test_each_record_of_a_second_file_is_one_row(record, expected, position, irregular_quote):
    records = BODY.splitlines()
    records.insert(position, record)
    content = f"Plants of 5{irregular_quote}\n{HEADER}" + "\n".join(records) + "\n\n \n"
    grid = load(content, expected_names=["Leaves", "height", "target"])
    assert grid.names == NAMES
    assert get_rows(grid) == [*ROWS[:position], expected, *ROWS[position:]]


@pytest.mark.parametrize("record", ["Total,9,", ",,"])
def test_last_record_of_a_second_file_is_a_row(record):
    assert get_rows(load(HEADER + BODY + record, expected_names=NAMES))[3:] == [record.split(",")]


def test_second_file_with_one_column_is_not_split_at_spaces():
    grid = load("city\nNew York\nSan José\n", expected_names=["city", "rent"])
    assert get_rows(grid) == [["New York"], ["San José"]]


def test_second_file_without_a_header_keeps_an_unknown_first_row():
    grid = load("Title\nunknown,unknown,unknown\n" + BODY, header=False, expected_names=[])
    assert get_rows(grid) == [["unknown"] * 3, *ROWS]


def test_markdown_rule_of_a_second_file_is_not_a_row():
    grid = load("| a | b |\n|---|---|\n| 1 | 2 |\n", expected_names=["a", "b"])
    assert get_rows(grid) == [["", "1", "2", ""]]
