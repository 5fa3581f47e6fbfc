"""The workbooks are written as XML, so that these tests also run in Pyodide."""

import io
import zipfile

import pytest

from boosting_lab.errors import InputError
from tests.engine.data.tables.grids import get_rows, join_notes, load

SCHEMAS = "http://schemas.openxmlformats.org"
NAMESPACE = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
NUMBER_FORMATS = ["General", "0.0%", "[hh]:mm:ss", "0&quot;%&quot;", "yyyy-mm-dd"]
PERCENT, DURATION, LITERAL_PERCENT, DATE = 1, 2, 3, 4
UNCACHED_FORMULA = "<c><f>A2*2</f><v/></c>"


def make_cell(value, style=0):
    if not isinstance(value, str):
        return "<c/>" if value is None else f'<c s="{style}"><v>{value}</v></c>'
    return value if value.startswith("<c") else f'<c t="inlineStr"><is><t>{value}</t></is></c>'


def make_relationships(kind, target):
    return (
        f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/></Relationships>'
    )


def make_workbook(rows, before="", after="", hidden_lines=()):
    """Build an .xlsx file. `before` and `after` are the XML around the sheet's cells."""
    cells = "".join(
        f'<row r="{line}" hidden="{int(line in hidden_lines)}">{"".join(map(make_cell, row))}</row>'
        for line, row in enumerate(rows, start=1)
    )
    formats = list(enumerate(NUMBER_FORMATS, start=164))
    parts = {
        "_rels/.rels": make_relationships("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": make_relationships("worksheet", "worksheets/data.xml"),
        "xl/workbook.xml": f'<workbook {NAMESPACE} xmlns:r="{RELATIONSHIPS}"><sheets>'
        '<sheet name="Data" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/styles.xml": f"<styleSheet {NAMESPACE}><numFmts>"
        + "".join(f'<numFmt numFmtId="{key}" formatCode="{code}"/>' for key, code in formats)
        + "</numFmts><cellXfs>"
        + "".join(f'<xf numFmtId="{key}"/>' for key, _ in formats)
        + "</cellXfs></styleSheet>",
        "xl/worksheets/data.xml": f"<worksheet {NAMESPACE}>{before}"
        f"<sheetData>{cells}</sheetData>{after}</worksheet>",
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, content in parts.items():
            archive.writestr(path, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (make_cell(0.07, PERCENT), "7%"),
        (make_cell(0.01125, PERCENT), "1.1250%"),
        (make_cell(18, LITERAL_PERCENT), "18"),
        (make_cell(56.5 / 24, DURATION), "56:30:00"),
        (make_cell(45376, DATE), "2024-03-25"),
        (make_cell("no_x000D_\n"), "no"),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"),
        ("<c><f>A2*2</f><v>6</v></c>", "6"),
        ('<c t="str"><f>""</f><v></v></c>', ""),
    ],
)
def test_cell_has_the_text_that_it_would_have_in_csv(cell, expected):
    grid = load(make_workbook([["a", "b"], [3, cell]]))
    assert (get_rows(grid), grid.sheet) == ([["3", expected]], "Data")


def test_dimension_record_is_ignored():
    rows = [["a", "b"], *[[1, 2]] * 2_000]
    assert len(load(make_workbook(rows, before='<dimension ref="A1:B500000"/>')).lines) == 2_000


def test_distant_value_is_rejected_before_the_range_is_allocated():
    rows = [["a", "b"], [1, 2], *[[]] * 1_000, ['<c r="XFD1003"><v>1</v></c>']]
    with pytest.raises(InputError, match="row 1,003 and column 16,384"):
        load(make_workbook(rows))


def test_merged_label_fills_its_rows_and_merged_title_is_skipped():
    rows = [["Trial"], ["height", "variety"], [3, "early"], [4], [5, "late"], [6]]
    ranges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ("A1:B1", "B3:B4", "B5:B9"))
    grid = load(make_workbook(rows, after=f"<mergeCells>{ranges}</mergeCells>"))
    assert grid.names == ["height", "variety"]
    assert grid.columns[1].tolist() == ["early", "early", "late", "late"]
    assert "copied down to lines 4 and 6" in join_notes(grid)


def test_hidden_column_is_left_out_and_hidden_rows_are_reported():
    rows = [[None, "height", "helper"], [None, 3, 0], [None, 4, 1], [None, 5, 1]]
    columns = '<cols><col min="3" max="3" hidden="1"/></cols>'
    grid = load(make_workbook(rows, before=columns, hidden_lines=[3, 4]))
    assert [declaration.left_out for declaration in grid.declarations] == [None, None, "hidden"]
    assert len(grid.lines) == 3
    assert "Used 2 hidden rows" in join_notes(grid)


def test_formulas_without_saved_values_are_rejected_if_their_column_is_used():
    data = make_workbook([["width", "area"], [2, UNCACHED_FORMULA], [3, UNCACHED_FORMULA]])
    with pytest.raises(InputError, match='"area" has formulas with no saved values'):
        load(data)
    assert len(load(data, expected_names=["width"]).lines) == 2


def test_formula_without_a_saved_value_in_a_total_row_is_skipped():
    rows = [["town", "area"], ["Oslo", 2], ["Lima", 3], ["Total", UNCACHED_FORMULA]]
    assert load(make_workbook(rows)).columns[1].tolist() == ["2", "3"]


def test_empty_row_of_a_second_workbook_is_kept():
    grid = load(make_workbook([["a", "b"], [], [1, 2], []]), expected_names=["a", "b"])
    assert get_rows(grid) == [["", ""], ["1", "2"]]
