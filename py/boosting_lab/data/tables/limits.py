"""Size limits of a table, set by the memory available to a browser tab."""

from boosting_lab.errors import InputError

MAX_BYTES = 64_000_000
MAX_ROWS = 250_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_WORKBOOK_CELLS = 3_000_000  # a workbook takes more time and memory per cell than text
MAX_CLASSES = 50
MAX_CATEGORIES = 1_000
MAX_TARGET = 1e100  # keeps sums of squares finite


def check_byte_count(byte_count: int) -> None:
    if byte_count > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_shape(row_count: int, column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise InputError(f"The table has {column_count:,} columns; the limit is {MAX_COLUMNS:,}.")
    if row_count > MAX_ROWS:
        raise InputError(f"The table has more rows than the limit of {MAX_ROWS:,}.")
    check_cell_count(row_count * column_count)


def check_cell_count(cell_count: int) -> None:
    if cell_count > MAX_CELLS:
        raise InputError(
            f"The table has more cells (rows × columns) than the limit of {MAX_CELLS:,}."
        )
