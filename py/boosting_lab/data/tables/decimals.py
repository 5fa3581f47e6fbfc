"""Vectorized, correctly rounded parsing of cells such as -12.345.

With numpy's string conversion, CPython takes about 1.5 times as long to read a numeric file.
"""

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables.cells import Cells

Floats = NDArray[np.float64]

MAX_EXACT_DIGITS = 15  # an integer of this length is exact in float64
MAX_DIGITS = 19  # an integer of this length fits in uint64
MAX_LENGTH = MAX_DIGITS + 2  # with a sign and a decimal mark

_POWERS_OF_TEN = np.array([float(10**n) for n in range(MAX_LENGTH + 1)])


def parse_decimals(cells: Cells, decimal: str) -> Floats:
    """Return the values, shape (n_rows,), with NaN for any cell that has another syntax."""
    size = max(1, int(cells.lengths.max(initial=0, where=cells.lengths <= MAX_LENGTH)))
    chars = cells.build_byte_matrix(size)
    digits = chars - np.uint8(ord("0"))
    is_digit, is_mark, is_negative = digits < 10, chars == ord(decimal), chars[0] == ord("-")
    digit_count = is_digit.sum(axis=0, dtype=np.uint8)
    fraction_digits, mark_count = np.zeros((2, len(cells)), np.uint8)
    for offset in range(size):
        mark_count += is_mark[offset]
        fraction_digits += is_digit[offset] & (mark_count > 0)
    is_valid = (digit_count + mark_count + is_negative == cells.lengths) & (mark_count <= 1)
    is_valid &= (digit_count > 0) & (digit_count <= MAX_DIGITS)

    exceeds_float = digit_count.max(initial=0, where=is_valid) > MAX_EXACT_DIGITS
    significand = np.zeros(len(cells), np.uint64 if exceeds_float else np.float64)
    for shift, digit in zip(is_digit * np.uint8(9) + np.uint8(1), digits * is_digit, strict=True):
        significand *= shift
        significand += digit
    powers = _POWERS_OF_TEN.take(fraction_digits if fraction_digits.any() else [0])
    values: Floats = (
        _divide_rounded(significand * is_valid, powers) if exceeds_float else significand / powers
    )
    values *= 1 - 2 * is_negative.view(np.int8)
    values[~is_valid] = np.nan
    return values


def _divide_rounded(significand: NDArray[np.uint64], powers: Floats) -> Floats:
    """Divide without the double rounding of converting `significand` to float64 first.

    The corrected quotient is accurate to about 104 bits, which resolves every rounding tie.
    """
    rounded = significand.astype(np.float64)
    conversion_error = (significand - rounded.astype(np.uint64)).view(np.int64)
    quotient = rounded / powers
    product = quotient * powers
    (a, b), (c, d) = _split_float(quotient), _split_float(powers)
    product_error = a * c - product + a * d + b * c + b * d  # exact, by Dekker's method
    return quotient + (rounded - product - product_error + conversion_error) / powers


def _split_float(values: Floats) -> tuple[Floats, Floats]:
    """Split into two parts of at most 26 bits, whose products are exact (Veltkamp's method)."""
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high
