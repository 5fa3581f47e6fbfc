"""Parse a column's cells as numbers, times, dates or categories, and report each assumption."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.schema import ColumnSchema, Kind
from boosting_lab.data.tables import dates, labels, numbers
from boosting_lab.data.tables.cells import Cells
from boosting_lab.data.tables.limits import MAX_CATEGORIES
from boosting_lab.data.tables.normalization import (
    MISSING_MARKERS,
    NUMERIC_MISSING_MARKERS,
    fold_label,
    get_sort_key,
    normalize_label,
)
from boosting_lab.data.tables.notes import Note, format_line_numbers
from boosting_lab.data.tables.style import CellStyle
from boosting_lab.utils.formatting import format_count, quote_text

ParseResult = tuple[NDArray[np.float64], ColumnSchema]

SAMPLE_SIZE = 200  # distinct cells that are tried before a whole column is parsed
MIN_CODE_DIGITS = 5  # shorter numbers with a leading zero are often months or times


class ColumnParser:
    """Parses one column. Except on the bulk path for plain numbers, each distinct cell is parsed
    once. `notes` collects what was assumed, and `style` gains the date order that was proven."""

    def __init__(self, name: str, cells: Cells, style: CellStyle) -> None:
        self.name, self.cells, self.style = name, cells, style
        self.notes: list[Note] = []

    def parse_values(self, kind: Kind | None) -> ParseResult:
        """Return the values, shape (n_rows,), and the schema. `kind` None means to infer it."""
        if kind is None and self._detect_codes():
            kind = "categorical"
        if kind in (None, "numeric") and (result := self._parse_plain_numbers()):
            return result
        for candidate, parse in (
            ("numeric", self._parse_times),
            ("numeric", self._parse_numbers),
            ("date", self._parse_dates),
        ):
            if kind in (None, candidate) and (result := parse(kind is not None)):
                return result
        return self._parse_categories()

    @cached_property
    def _factorization(self) -> tuple[list[str], NDArray[np.intp]]:
        return self.cells.factorize_cells()

    @cached_property
    def _row_counts(self) -> dict[str, int]:
        distinct_cells, inverse = self._factorization
        return dict(zip(distinct_cells, np.bincount(inverse).tolist(), strict=True))

    @cached_property
    def _present_cells(self) -> list[str]:
        """The distinct cells that do not denote a missing number."""
        missing = NUMERIC_MISSING_MARKERS | self.style.missing
        return [cell for cell in self._factorization[0] if cell.strip() not in missing]

    def _detect_codes(self) -> bool:
        """Return whether the cells are codes that resemble numbers, and add a note if so."""
        head = [cell for cell in self.cells[:20].tolist() if cell not in NUMERIC_MISSING_MARKERS]
        are_digits = all(map(str.isdecimal, head))
        if are_digits and (code := _find_zero_padded_code(self.cells)):
            self._add_note(
                f"{quote_text(code)} starts with a zero, so it was read as categories.", code
            )
            return True
        if not self.style.detect_formats:
            return False
        # Avoid factorizing a column of ordinary numbers; `_parse_numbers` checks the others.
        return are_digits and int(self.cells.lengths.max()) > 15 and self._report_codes()

    def _report_codes(self) -> bool:
        has_decimal_point = self.style.decimal == "." and self.style.decimal_is_known
        if description := labels.describe_codes(self._present_cells, has_decimal_point):
            self._add_note(f"the cells are {description}, so it was read as categories.")
        return description is not None

    def _parse_plain_numbers(self) -> ParseResult | None:
        decimal = self.style.decimal
        if not self.style.decimal_is_known and decimal in self.cells.join_text():
            return None  # the mark could be a thousands separator, as in 1.234
        values = numbers.parse_plain_numbers(self.cells, decimal)
        if values is None:
            return None
        return self._mask_codes(values, decimal), self._build_schema("numeric")

    def _parse_numbers(self, is_forced: bool) -> ParseResult | None:
        cells, style = self._present_cells, self.style
        if not is_forced and cells:
            if not any(numbers.parse_numbers(cells[:SAMPLE_SIZE], mark)[0] for mark in ".,"):
                return None
            if style.detect_formats and self._report_codes():
                return None
        proven_decimal = numbers.infer_decimal_mark(islice(cells, 25 * SAMPLE_SIZE))
        decimal = proven_decimal or style.decimal
        parsed, unit = numbers.parse_numbers(cells, decimal, style.unit)
        if style.detect_formats:
            parsed |= dict.fromkeys(filter(numbers.is_accounting_zero, cells), 0.0)
        if not self._accept_as_missing(parsed, "a number", is_forced):
            return None
        if unit and not style.unit:
            self._add_note(f"read as numbers, without the unit {quote_text(unit)}.")
        is_guess = not proven_decimal and not style.decimal_is_known
        if is_guess and (cell := next(filter(numbers.is_ambiguous, parsed), None)):
            other = numbers.parse_numbers([cell], "." if decimal == "," else ",")[0][cell]
            self._add_note(
                f"{self._locate_cells(cell)} was read as {parsed[cell]:.12g}, not {other:.12g}. "
                "If that is wrong, set the decimal mark.",
                cell,
            )
        schema = self._build_schema("numeric", parsed, decimal=decimal, unit=unit)
        return self._mask_codes(self._expand_to_rows(parsed), decimal), schema

    def _parse_times(self, is_forced: bool) -> ParseResult | None:
        sample = self._present_cells[:SAMPLE_SIZE]
        time_count = len(dates.parse_times(sample))
        if 2 * time_count <= len(sample) or _count_dates(sample) >= time_count:
            return None  # 02.07.00 is a day in 2000
        parsed = dates.parse_times(self._present_cells)
        if not self._accept_as_missing(parsed, "a time", is_forced):
            return None
        cell = next(iter(parsed))
        self._add_note(f"times were read as hours, so {quote_text(cell)} is {parsed[cell]:.4g}.")
        return self._expand_to_rows(parsed), self._build_schema("numeric", parsed)

    def _parse_dates(self, is_forced: bool) -> ParseResult | None:
        cells, style = self._present_cells, self.style
        if not is_forced and not _count_dates(cells[:SAMPLE_SIZE]):
            return None
        has_named_months = not is_forced and dates.are_named_months(cells[:SAMPLE_SIZE])
        if has_named_months and (not style.detect_formats or dates.are_days_of_months(cells)):
            return None
        day_first = style.day_first is not False
        parsed = swapped = dates.parse_dates(cells, day_first)
        if not all(prefix.isdigit() for prefix in {cell[:4] for cell in cells}):
            swapped = dates.parse_dates(cells, not day_first)
        is_proven = len(swapped) != len(parsed)  # by a day after the 12th
        is_guess = style.day_first is None and not is_proven
        is_monthly = is_guess and style.detect_formats and dates.is_monthly(list(parsed))
        if len(swapped) > len(parsed) or is_monthly:
            parsed, swapped, day_first = swapped, parsed, not day_first
        if is_proven:
            self.style = replace(style, day_first=day_first)
        if not self._accept_as_missing(parsed, "a date", is_forced):
            return None

        ambiguous_cell = next((cell for cell in parsed if parsed[cell] != swapped.get(cell)), None)
        if is_guess and ambiguous_cell:
            first, second = ("day", "month") if day_first else ("month", "day")
            self._add_note(
                f"{self._locate_cells(ambiguous_cell)} was read with the {first} first. "
                f"If the {second} comes first, set the date order.",
                ambiguous_cell,
            )
        self._report_future_year(parsed)
        order = day_first if ambiguous_cell else self.style.day_first
        return self._expand_to_rows(parsed), self._build_schema("date", parsed, day_first=order)

    def _report_future_year(self, years: Mapping[str, float]) -> None:
        for cell, year in years.items():
            if year >= 2030 and str(int(year)) not in cell:
                advice = "If that is wrong, save the years with four digits."
                self._add_note(f"{self._locate_cells(cell)} was put in {int(year)}. {advice}", cell)
                return

    def _parse_categories(self) -> ParseResult:
        distinct_cells, missing = self._factorization[0], MISSING_MARKERS | self.style.missing
        cell_labels = [
            None if cell.strip() in missing else normalize_label(cell) for cell in distinct_cells
        ]
        if self._is_na_category(cell_labels):
            pairs = zip(distinct_cells, cell_labels, strict=True)
            cell_labels = ["NA" if cell.strip() == "NA" else label for cell, label in pairs]
        if self.style.merge_case and len(distinct_cells) <= 5 * MAX_CATEGORIES:
            cell_labels = self._merge_case(cell_labels)
        categories = sorted(label for label in dict.fromkeys(cell_labels) if label is not None)
        if len(categories) <= MAX_CATEGORIES:
            categories.sort(key=get_sort_key)
        first_by_key: dict[str, str] = {}
        for label in categories[:MAX_CATEGORIES]:
            if (similar := first_by_key.setdefault(fold_label(label), label)) != label:
                self._add_note(
                    f"{quote_text(similar)} and {quote_text(label)} look alike, but are kept apart."
                )
                break
        values = self._expand_to_rows(dict(zip(categories, count(), strict=False)), cell_labels)
        return values, self._build_schema("categorical", categories=tuple(categories))

    def _is_na_category(self, cell_labels: Sequence[str | None]) -> bool:
        if "NA" not in self._factorization[0] or "NA" in self.style.missing:
            return False
        if self.style.keep_na is not None:
            return self.style.keep_na
        if is_category := labels.is_na_category([label for label in cell_labels if label]):
            advice = "If it means missing, add it to the missing codes."
            self._add_note(f'"NA" is among other codes, and was read as a category. {advice}', "NA")
        return is_category

    def _merge_case(self, cell_labels: list[str | None]) -> list[str | None]:
        row_counts: Counter[str] = Counter()
        for label, row_count in zip(cell_labels, self._row_counts.values(), strict=True):
            if label is not None:
                row_counts[label] += row_count
        if merges := labels.find_case_merges(row_counts):
            variant, canonical = next(iter(merges.items()))
            self._add_note(
                f"labels that differ only in letter case were merged, so {quote_text(variant)} is "
                f"{quote_text(canonical)}."
            )
        return [label and merges.get(label, label) for label in cell_labels]

    def _accept_as_missing(
        self, parsed: Mapping[str, float], description: str, is_forced: bool
    ) -> bool:
        """Return whether the cells absent from `parsed` can be treated as missing values.

        They can if they are rare, or are one or two words among many distinct numbers. A repeated
        word among a few numeric codes (1, 2, 3+) is a category instead.
        """
        if len(parsed) == len(self._present_cells):
            return True
        invalid = [cell for cell in self._present_cells if cell not in parsed]
        invalid_count = sum(self._row_counts[cell] for cell in invalid)
        valid_count = sum(self._row_counts[cell] for cell in parsed)
        if len(parsed) <= 10:
            has_range = any(re.search(r"^[<>≤≥]|\d\+$", cell) for cell in invalid)
            is_code = invalid_count > len(invalid) or has_range
            is_rare = invalid_count < valid_count and invalid_count <= max(1, valid_count / 10)
            are_missing = is_rare and not is_code
        else:
            are_missing = invalid_count <= valid_count / 10 or len(invalid) <= 2
        examples = ", ".join(map(quote_text, invalid[:2]))
        summary = (
            f"not {description} on {format_line_numbers(self._find_lines(invalid))} ({examples})"
        )
        if is_forced or are_missing:
            cell_count = format_count(invalid_count, "cell")
            self._add_note(f"{summary}; {cell_count} read as missing.", *invalid)
            if merged := [cell for cell in invalid if re.fullmatch(r"[\d.,-]+ +[\d.,-]+", cell)]:
                lines = format_line_numbers(self._find_lines(merged))
                text = f"two numbers in one cell: the rest of {lines} may be shifted."
                self._add_note(text, *merged)
            return True
        if valid_count > invalid_count:
            self._add_note(f"{summary}, so it was read as categories.", *invalid)
        return False

    def _build_schema(
        self, kind: Kind, parsed: Mapping[str, float] | None = None, **fields: Any
    ) -> ColumnSchema:
        """One or two words absent from `parsed`, such as "unknown", become missing codes."""
        invalid = [cell for cell in self._present_cells if cell not in parsed] if parsed else []
        words = tuple(filter(str.isalpha, invalid)) if len(invalid) <= 2 else ()
        fields = {"decimal": self.style.decimal, "missing": words} | fields
        return ColumnSchema(self.name, kind, **fields)

    def _mask_codes(self, values: NDArray[np.float64], decimal: str) -> NDArray[np.float64]:
        """Compare missing codes by value, so that -200 also matches -200.0."""
        for code in self.style.missing:
            parsed = numbers.parse_number(code, decimal) or numbers.parse_number(code, ".")
            if parsed:
                values[values == parsed[0]] = np.nan
        return values

    def _expand_to_rows(
        self, parsed: Mapping[Any, float], keys: Sequence[Any] = ()
    ) -> NDArray[np.float64]:
        """Look up each distinct cell, or its entry in `keys`, and broadcast to shape (n_rows,)."""
        distinct_cells, inverse = self._factorization
        values = map(parsed.get, keys or distinct_cells, repeat(np.nan))
        return np.fromiter(values, np.float64)[inverse]

    def _find_lines(self, cells: Sequence[str]) -> list[int]:
        (distinct_cells, inverse), selected = self._factorization, set(cells)
        row_mask = np.array([cell in selected for cell in distinct_cells])[inverse]
        lines: list[int] = self.style.lines[row_mask].tolist()
        return lines

    def _locate_cells(self, cell: str) -> str:
        return f"{quote_text(cell)} on {format_line_numbers(self._find_lines([cell])[:1])}"

    def _add_note(self, text: str, *cells: str) -> None:
        line = self._find_lines(cells)[0] if cells else None
        self.notes.append(Note(f"Column {quote_text(self.name)}: {text}", line, self.name))


def _find_zero_padded_code(cells: Cells) -> str | None:
    """Return a postcode or an account number such as 02134, if the column has one."""
    chars = np.frombuffer(cells.data, np.uint8)
    long_cells = cells[np.flatnonzero(cells.lengths >= MIN_CODE_DIGITS)]
    codes = long_cells[chars.take(long_cells.starts) == ord("0")][:SAMPLE_SIZE].tolist()
    return codes[0] if codes and all(map(str.isdecimal, codes)) else None


def _count_dates(cells: Sequence[str]) -> int:
    return max(len(dates.parse_dates(cells, day_first)) for day_first in (True, False))
