"""Messages that report every row, cell or column that the reader drops or converts."""

from collections.abc import Sequence
from dataclasses import dataclass

from boosting_lab.utils.formatting import format_list


@dataclass(frozen=True)
class Note:
    text: str  # self-contained: it names the line or the column
    line: int | None = None  # the first 1-based line number that it refers to
    column: str | None = None

    def __str__(self) -> str:
        return self.text


def format_line_numbers(lines: Sequence[int]) -> str:
    """Format line numbers as 'line 4' or 'lines 4, 9 and 12'."""
    return f"line{'s' * (len(lines) > 1)} {format_list([str(line) for line in lines])}"
