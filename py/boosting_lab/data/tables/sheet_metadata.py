"""Read from a workbook's XML what python-calamine omits: visibility, formulas and percentages."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

CHUNK_BYTES = 250_000
_BUILTIN_PERCENT_FORMATS = {"9", "10"}
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_TRUE = ("1", "true")


@dataclass
class SheetMetadata:
    """Rows are 1-based, like line numbers. Columns are 0-based."""

    value_counts: Counter[int] = field(default_factory=Counter)  # by row
    column_count: int = 0  # up to the last column with a value
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    # Columns by row. Formulas with a saved text result are omitted, since "" is a valid result.
    formula_cells: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    percent_cells: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


class WorkbookArchive:
    """The XML parts of an .xlsx file."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        paths = {
            link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/")
            for link in self._parse_part("xl/_rels/workbook.xml.rels")
        }
        self._sheet_paths = {
            sheet.get("name"): paths[value]
            for sheet in self._parse_part("xl/workbook.xml").iterfind("{*}sheets/*")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        self._percent_styles = self._find_percent_styles()

    def scan_sheet(self, name: str) -> Iterator[SheetMetadata]:
        """Parse the sheet `name`, yielding the accumulated metadata after every chunk."""
        scanner = _SheetScanner(self._percent_styles)
        parser = expat.ParserCreate()
        parser.StartElementHandler = scanner.handle_element
        with self._archive.open(self._sheet_paths[name]) as part:
            while chunk := part.read(CHUNK_BYTES):
                parser.Parse(chunk)
                yield scanner.metadata

    def _parse_part(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._archive.read(path))

    def _find_percent_styles(self) -> set[str]:
        """Return the indices of the cell styles that display a number multiplied by 100."""
        if "xl/styles.xml" not in self._archive.namelist():
            return set()
        styles = self._parse_part("xl/styles.xml")
        format_ids = _BUILTIN_PERCENT_FORMATS | {
            number_format.get("numFmtId")
            for number_format in styles.iterfind("{*}numFmts/*")
            if "%" in _FORMAT_LITERAL.sub("", number_format.get("formatCode", ""))
        }
        cell_styles = enumerate(styles.iterfind("{*}cellXfs/*"))
        return {str(index) for index, style in cell_styles if style.get("numFmtId") in format_ids}


class _SheetScanner:
    """A streaming handler, so that memory does not grow with the size of the XML."""

    def __init__(self, percent_styles: set[str]) -> None:
        self.metadata = SheetMetadata()
        self._percent_styles = percent_styles
        self._prefix: str | None = None  # of the root element; extensions have other prefixes
        self._row, self._column = 0, -1
        self._cell_attributes: dict[str, str] = {}

    def handle_element(self, qualified_name: str, attributes: dict[str, str]) -> None:
        if self._prefix is None:
            self._prefix = qualified_name.removesuffix("worksheet")
        tag, metadata = qualified_name.removeprefix(self._prefix), self.metadata
        if tag == "c":  # without a reference, a cell or row follows the previous one
            reference = attributes.get("r", "").rstrip("0123456789")
            self._column = _parse_column_letters(reference) if reference else self._column + 1
            self._cell_attributes = attributes
        elif tag in ("v", "is"):
            metadata.value_counts[self._row] += 1
            metadata.column_count = max(metadata.column_count, self._column + 1)
            if self._cell_attributes.get("s", "0") in self._percent_styles:
                metadata.percent_cells[self._row].append(self._column)
        elif tag == "f" and self._cell_attributes.get("t") != "str":
            metadata.formula_cells[self._row].append(self._column)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), -1
            if attributes.get("hidden") in _TRUE:
                metadata.hidden_rows.append(self._row)
        elif tag == "col" and attributes.get("hidden") in _TRUE:
            metadata.hidden_columns.append(
                range(int(attributes["min"]) - 1, int(attributes["max"]))
            )


@lru_cache(maxsize=1024)
def _parse_column_letters(letters: str) -> int:
    """Convert "A" to 0 and "AA" to 26."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1
