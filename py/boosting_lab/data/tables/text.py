"""Split delimited or space-aligned text into records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables import limits
from boosting_lab.data.tables.cells import (
    PADDING,
    Chars,
    Record,
    RecordBuffer,
    find_offsets_after,
    iterate_blocks,
)
from boosting_lab.data.tables.decoding import NOT_TEXT_MESSAGE
from boosting_lab.data.tables.grid import GridOptions
from boosting_lab.data.tables.header import SAMPLE_SIZE, count_expected_names
from boosting_lab.data.tables.normalization import has_value_syntax
from boosting_lab.data.tables.row_filter import is_space_aligned
from boosting_lab.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

SPACES, WIDE_SPACES = " ", "  "  # one or more spaces; two or more, for cells that contain spaces
DELIMITERS = ("\t", ";", "|", ",", WIDE_SPACES, SPACES)  # a tie goes to the earlier one


def parse_text(data: bytes, options: GridOptions) -> tuple[RecordBuffer, str]:
    """Return the records and the delimiter of the output of `normalize_lines`.

    Empty records are dropped, unless `options.keeps_all_rows`.
    """
    sample = data[:2_000_000].rstrip(b"\0").decode(errors="ignore").removesuffix("\n")
    if len(re.findall("[\x01-\x08\x0e-\x19]", sample[:2_000])) > len(sample[:2_000]) / 50:
        raise InputError(NOT_TEXT_MESSAGE)
    if re.match(r'\s*(<[?!a-zA-Z][^,;\t\n]*>\s*[<\n]|[\[{\s]*\{\s*"|%PDF)', sample[:200]):
        raise InputError("The file is HTML, XML, JSON or PDF, not a table. Save it as CSV.")
    sample_lines = sample.split("\n", 20 * SAMPLE_SIZE)[: 20 * SAMPLE_SIZE]
    delimiter = _detect_delimiter(sample_lines, options)
    keep_empty = options.keeps_all_rows
    sheet = None if is_space_aligned(delimiter) else _split_vectorized(data, delimiter, keep_empty)
    return sheet or RecordBuffer.from_records(
        _iterate_records(data, delimiter, keep_empty)
    ), delimiter


def _detect_delimiter(lines: Sequence[str], options: GridOptions) -> str:
    """Select the delimiter that yields the most `expected_names`, equal widths and numbers."""
    expected_names = options.expected_names or ()
    declaration = re.fullmatch(r'"?sep=([\t,;|:^~])"?', lines[0].strip(" "))  # Excel's syntax
    if declaration and options.detect_structure:
        return declaration[1]
    sample = [line[:20_000] for line in islice(filter(str.strip, lines), SAMPLE_SIZE)]

    def score_delimiter(delimiter: str) -> tuple[int, float]:
        try:
            all_rows = list(_create_reader(sample, delimiter))
        except csv.Error:
            return 0, 0
        name_count = max((count_expected_names(row, expected_names) for row in all_rows), default=0)
        rows = [row for row in all_rows if len(row) > 1]
        is_single_column = name_count == 1 and not any(
            count_expected_names(row, expected_names) for row in rows
        )
        if is_single_column or 3 * len(rows) < len(sample) or not rows:
            return name_count, 0
        modal_width, modal_count = Counter(map(len, rows)).most_common(1)[0]
        cells = [cell for row in rows[-10:] for cell in row if cell]
        numeric_share = sum(map(has_value_syntax, cells)) / max(1, len(cells))
        penalty = 0.3 * is_space_aligned(delimiter)
        if delimiter == "," and options.detect_structure and _has_decimal_commas(sample[-10:]):
            penalty = 1  # cancels the numbers that splitting at a decimal mark produces
        if delimiter == SPACES and options.detect_structure:
            # The spaces may be inside cells, as in "0.5 kg,basic", and then miss the header.
            penalty += _count_punctuated_rows(all_rows) >= modal_count
            penalty += 0.3 * ("\t" in sample[0] and len(all_rows[0]) != modal_width)
        return name_count, 2 * modal_count / len(sample) + numeric_share - penalty

    return max(DELIMITERS, key=score_delimiter)


def _count_punctuated_rows(rows: Iterable[Sequence[str]]) -> int:
    """The rows in which a cell other than a number or a date still contains a delimiter."""
    return sum(
        any(re.search("[;|,]", cell) and not has_value_syntax(cell) for cell in row) for row in rows
    )


def _has_decimal_commas(lines: Sequence[str]) -> bool:
    """Whether each line has another delimiter, and a comma only inside a number such as 3,5."""
    rows = [re.split("[\t;|]", line) for line in lines]
    return all(len(row) > 1 for row in rows) and all(
        re.fullmatch(r"[^,]*\d,\d[^,]*", cell) and has_value_syntax(cell)
        for row in rows
        for cell in row
        if "," in cell
    )


def _split_vectorized(data: bytes, delimiter: str, keep_empty: bool) -> RecordBuffer | None:
    """Split at every delimiter and line feed outside quotes. None if the quoting is irregular."""
    chars = np.frombuffer(data, np.uint8)
    has_quotes = b'"' in data
    starts = _find_cell_starts(chars, delimiter, has_quotes)
    if starts is None:
        return None
    line_starts = find_offsets_after("\n", data)
    cell_indices = np.searchsorted(starts, line_starts)
    lines = np.flatnonzero(starts[cell_indices] == line_starts)  # the others start inside quotes
    first_cells = cell_indices[lines]
    widths = np.diff(first_cells)
    sheet = RecordBuffer(data, starts, first_cells[:-1], widths, lines[:-1] + 1, has_quotes)
    has_content = np.diff(starts[first_cells]) > widths  # more bytes than delimiters
    return sheet if keep_empty else sheet[has_content]


def _find_cell_starts(chars: Chars, delimiter: str, has_quotes: bool) -> NDArray[np.int32] | None:
    separator_count = nonempty_count = 0
    for _, block in iterate_blocks(chars):
        is_separator = _mask_separators(block, delimiter)
        separator_count += int(np.count_nonzero(is_separator))
        nonempty_count += int(np.count_nonzero(is_separator[1:] > is_separator[:-1]))
    if not has_quotes:  # fail early, with a margin for the header and titles
        limits.check_cell_count(nonempty_count - SAMPLE_SIZE * limits.MAX_COLUMNS)
    if separator_count > 2 * limits.MAX_CELLS:
        return None  # too many offsets to store; the line parser drops empty records as it reads

    starts, start_count, quote_count = np.zeros(separator_count + 1, np.int32), 1, 0
    for offset, block in iterate_blocks(chars):
        ends = np.flatnonzero(_mask_separators(block, delimiter))
        if has_quotes:
            quotes = np.flatnonzero(block == ord('"'))
            if not _are_quotes_regular(quotes + offset, quote_count % 2, chars, delimiter):
                return None
            ends = ends[(quote_count + np.searchsorted(quotes, ends)) % 2 == 0]
            quote_count += len(quotes)
        starts[start_count : start_count + len(ends)] = ends + (offset + 1)
        start_count += len(ends)
    return None if quote_count % 2 else starts[:start_count]


def _mask_separators(chars: Chars, delimiter: str) -> NDArray[np.bool_]:
    is_separator: NDArray[np.bool_] = (chars == ord("\n")) | (chars == ord(delimiter))
    return is_separator


def _are_quotes_regular(
    quotes: NDArray[np.intp], parity: int, chars: Chars, delimiter: str
) -> bool:
    """Whether the `quotes` enclose whole cells. `parity` is 1 if the first is a closing quote."""
    adjacent = np.append(chars[quotes[parity::2] - 1], chars[quotes[1 - parity :: 2] + 1])
    boundaries = list(f'{delimiter}\n"\0'.encode())  # index -1 wraps around to the padding
    return bool(np.isin(adjacent, boundaries).all())


def _iterate_records(data: bytes, delimiter: str, keep_empty: bool) -> Iterator[Record]:
    """Parse line by line with the csv module, which is slower but accepts irregular quoting."""
    record_lines: list[str] = []

    def iterate_lines() -> Iterator[str]:
        for line in io.BytesIO(data):
            if line != PADDING:
                record_lines.append(line[:-1].decode())
                yield record_lines[-1]

    first_line = 1
    try:
        for cells in _create_reader(iterate_lines(), delimiter):
            if len(record_lines) > 1:
                # Both a multi-line cell and an unmatched quote span lines. Strict mode rejects
                # the unmatched quote.
                cells = next(_create_reader(record_lines, delimiter, strict=True))
            if keep_empty and not any(cells):
                cells = [
                    " ",
                    *cells[1:],
                ]  # RecordBuffer.from_records drops a record without any character
            yield first_line, cells
            first_line += len(record_lines)
            record_lines.clear()
    except csv.Error:
        raise InputError(
            f"Line {first_line} has a quotation mark that is never closed, "
            "or a cell too long to read."
        ) from None


def _create_reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> "Reader":
    source: Iterator[str] = iter(lines)
    if strict:  # a line break inside a cell becomes a space
        source = iter([" ".join(lines)])
    if delimiter == SPACES:
        source = (line.replace("\t", " ").strip() for line in source)
    elif delimiter == WIDE_SPACES:
        source, delimiter = (re.sub(r"[ \t]{2,}", "\t", line.strip()) for line in source), "\t"
    return csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict)
