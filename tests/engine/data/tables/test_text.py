"""Delimited text, ARFF and Orange's .tab format."""

import pytest

from boosting_lab.data.tables import cells, text
from boosting_lab.data.tables.grid import ColumnDeclaration
from boosting_lab.errors import InputError
from tests.engine.data.tables.grids import get_rows, load

ARFF_HEADER = """% A comment
@RELATION plants

@attribute 'stem height' REAL
@attribute soil {'wet, clay',"dry sand"}
@attribute pot{1,2}
@data
"""


@pytest.mark.parametrize("block_size", [1, 2, 7])
def test_vectorized_parser_handles_quotes_across_blocks(block_size, monkeypatch):
    monkeypatch.setattr(cells, "BLOCK_BYTES", block_size)
    monkeypatch.setattr(text, "_iterate_records", None)  # disable the line parser
    grid = load('a,b\n"x,""y""",1\n"two\nlines",2\nz,"3"\n')
    assert get_rows(grid) == [['x,"y"', "1"], ["two\nlines", "2"], ["z", "3"]]


@pytest.mark.parametrize("delimiter", [";", ",", "^"])
def test_sep_line_sets_the_delimiter_and_is_not_the_header(delimiter):
    grid = load("sep=;\nsoil;flowered\nclay;no\nsand;yes\n".replace(";", delimiter))
    assert (grid.names, grid.delimiter) == (["soil", "flowered"], delimiter)
    assert get_rows(grid) == [["clay", "no"], ["sand", "yes"]]


@pytest.mark.parametrize("header", ["", "soil;pot;height\n", "soil;pot;height, cm\n"])
def test_one_decimal_comma_per_row_is_not_the_delimiter(header):
    grid = load(header + "".join(f"{'ab'[n % 2]};large;{n},5\n" for n in range(80)))
    assert (grid.delimiter, get_rows(grid)[0]) == (";", ["a", "large", "0,5"])


@pytest.mark.parametrize("first_name", ["weight", "net weight in kg"])
@pytest.mark.parametrize("delimiter", [",", ";", "|", "\t"])
def test_a_space_before_a_unit_is_not_the_delimiter(first_name, delimiter):
    text = f"{first_name},plan\n" + "".join(f"{n}.5 kg,basic\n" for n in range(300))
    assert load(text.replace(",", delimiter)).names == [first_name, "plan"]


def test_commas_inside_the_cells_of_a_space_delimited_file_are_not_the_delimiter():
    text = "name age\n" + "".join(f"Lee,A {n}\n" for n in range(40))
    assert load(text).names == ["name", "age"]


def test_semicolons_inside_the_cells_of_a_comma_file_are_not_the_delimiter():
    assert load("".join(f"red;size 4,{n}\n" for n in range(20))).delimiter == ","


def test_arff_declares_names_and_kinds():
    grid = load(ARFF_HEADER + "3.5,'wet, clay',1\n% ignored\n?, \"dry sand\" ,2\n4,'it\\'s',2\n")
    assert grid.names == ["stem height", "soil", "pot"]
    assert [d.kind for d in grid.declarations] == ["numeric", "categorical", "categorical"]
    assert get_rows(grid) == [["3.5", "wet, clay", "1"], ["?", "dry sand", "2"], ["4", "it's", "2"]]
    assert grid.lines.tolist() == [8, 10, 11]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF_HEADER + "{0 3.5, 2 1}\n", "Line 8 is in the sparse ARFF"),
        (ARFF_HEADER.replace("@data", ""), "no @data"),
        (ARFF_HEADER.replace("@data", "3.5,x,1"), "Line 7 of the ARFF header"),
    ],
)
def test_unsupported_arff_is_rejected(content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_orange_header_declares_kinds_and_roles():
    grid = load("y\tpot\tplot\ndiscrete\t1 2\tc\nclass\t\tmeta\nno\t1\t10\nyes\t2\t15\n")
    assert (grid.names, grid.notes) == (["y", "pot", "plot"], ())
    assert get_rows(grid) == [["no", "1", "10"], ["yes", "2", "15"]]
    assert grid.declarations == [
        ColumnDeclaration("categorical", is_target=True),
        ColumnDeclaration("categorical", categories=("1", "2")),
        ColumnDeclaration("numeric", left_out='declared as "meta"'),
    ]


def test_orange_header_may_have_a_blank_row_of_roles():
    assert get_rows(load("x\ty\nc\td\n\t\n1.5\t1\n")) == [["1.5", "1"]]


def test_single_letter_categories_are_not_an_orange_header():
    assert len(load("cap\tring\nc\td\nc\tm\nd\td\n").lines) == 3
