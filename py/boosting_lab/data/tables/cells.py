"""Cells as slices of one byte buffer, inverse avoids creating a Python string for each cell."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boosting_lab.data.tables import limits
from boosting_lab.data.tables.row_hashing import find_first_equal_rows

Record = tuple[int, list[str]]  # a 1-based line number and its cells
Chars = NDArray[np.uint8]

BLOCK_BYTES = 250_000  # bytes scanned at a time
MAX_SHORT_BYTES = 64  # cells of up to this many bytes are processed as a fixed-width matrix
PADDING = bytes(MAX_SHORT_BYTES + 8)  # keeps 64-bit reads of the last cell within the buffer

# Row n is a mask that keeps the first n bytes.
_PREFIX_MASKS = (255 * np.tri(MAX_SHORT_BYTES + 1, MAX_SHORT_BYTES, -1, np.uint8)).view(np.uint64)


@dataclass(frozen=True)
class Cells:
    """The text of one column. `starts` and `lengths` are byte ranges, each of shape (n_rows,)."""

    data: bytes  # UTF-8 without NULs, then PADDING
    starts: NDArray[Any]  # of a narrow integer type, to save memory
    lengths: NDArray[Any]
    doubled_quotes: bool = False  # whether "" in the data stands for "

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, selection: slice | NDArray[np.intp] | NDArray[np.bool_]) -> "Cells":
        return replace(self, starts=self.starts[selection], lengths=self.lengths[selection])

    def sample_cells(self, size: int) -> list[str]:
        """Return at most `size` evenly spaced cells."""
        return self[:: len(self) // size + 1].tolist()

    def clear_where(self, mask: NDArray[np.bool_]) -> "Cells":
        """Return a copy in which the cells selected by `mask`, shape (n_rows,), are empty."""
        return replace(self, lengths=np.where(mask, 0, self.lengths))

    def strip_spaces(self) -> "Cells":
        """Return a copy without up to MAX_SHORT_BYTES leading and trailing spaces in each cell."""
        data, starts, lengths = np.frombuffer(self.data, np.uint8), self.starts, self.lengths
        for _ in range(MAX_SHORT_BYTES):
            leading = (data.take(starts) == ord(" ")) & (lengths > 0)
            trailing = (data.take(starts + lengths - 1) == ord(" ")) & (lengths > 1)
            if not (leading.any() or trailing.any()):
                break
            starts, lengths = starts + leading, lengths - leading - trailing
        return replace(self, starts=starts, lengths=lengths)

    def build_word_matrix(self, size: int) -> NDArray[np.uint64]:
        """Return the first `size` bytes of each cell, zero-padded, shape (n_rows, n_words)."""
        count = max(1, -(-size // 8))
        windows = np.ndarray(len(self.data) - MAX_SHORT_BYTES, f"V{8 * count}", self.data, 0, (1,))
        words = windows[self.starts].view(np.uint64).reshape(-1, count)
        words &= _PREFIX_MASKS[:, :count].take(self.lengths, axis=0, mode="clip")
        return np.asarray(words)

    def build_byte_matrix(self, size: int) -> Chars:
        """Return the first `size` bytes of each cell, zero-padded, shape (size, n_rows)."""
        if size > 3:  # up to 3 bytes are faster to gather one at a time
            return np.ascontiguousarray(self.build_word_matrix(size).view(np.uint8)[:, :size].T)
        data, starts = np.frombuffer(self.data, np.uint8), self.starts.astype(np.intp)
        return np.array(
            [
                data[offset:].take(starts, mode="clip") * (self.lengths > offset)
                for offset in range(size)
            ]
        )

    def tolist(self) -> list[str]:
        """Return the cells as strings."""
        return self.join_text().split("\0")[: len(self)]

    def join_text(self) -> str:
        """Return the cells as one NUL-separated string."""
        max_length = int(self.lengths.max(initial=0))
        if max_length <= MAX_SHORT_BYTES and len(self) > 100:
            words = self.build_word_matrix(max_length)
            byte_strings = words.view(f"S{8 * words.shape[1]}").ravel().tolist()
        else:
            spans = zip(self.starts.tolist(), self.lengths.tolist(), strict=True)
            byte_strings = [self.data[start : start + length] for start, length in spans]
        text = b"\0".join(byte_strings).decode()
        return text.replace('""', '"') if self.doubled_quotes else text

    def factorize_cells(self) -> tuple[list[str], NDArray[np.intp]]:
        """Return the distinct cells in order of appearance, and each row's index into them."""
        max_length = int(self.lengths.max())
        if max_length > MAX_SHORT_BYTES:
            indices: dict[str, int] = {}
            inverse = np.array(
                [indices.setdefault(cell, len(indices)) for cell in self.tolist()], np.intp
            )
            return list(indices), inverse
        first = find_first_equal_rows(self.build_word_matrix(max_length).T)
        is_first = first == np.arange(len(self))
        return self[is_first].tolist(), (is_first.cumsum(dtype=np.intp) - 1).take(first)


@dataclass(frozen=True)
class RecordBuffer:
    """All records of a file, including titles and others that are not rows of the table."""

    data: bytes
    starts: NDArray[np.int32]  # shape (n_cells + 1,); one delimiter byte follows each cell
    first_cell_indices: NDArray[np.intp]  # the index of each record's first cell
    widths: NDArray[np.intp]  # the cell count of each record
    lines: NDArray[np.intp]
    quoted: bool = False  # whether cells may be wrapped in quotation marks

    @staticmethod
    def from_records(records: Iterable[Record]) -> "RecordBuffer":
        """Pack `records` into one buffer, omitting those whose cells are all empty."""
        lines, widths, buffer, count = [], [], io.BytesIO(), 0
        for line, cells in records:
            if any(cells):
                lines.append(line)
                widths.append(len(cells))
                buffer.write("\0".join(cells).encode(errors="replace") + b"\0")
                count += len(cells)
                if len(lines) % 1_000 == 0:
                    limits.check_shape(len(lines) - 1_000, count // len(lines))
        buffer.write(PADDING)
        data, sizes = buffer.getvalue(), np.array(widths, np.intp)
        starts = find_offsets_after("\0", data)[: count + 1]
        return RecordBuffer(data, starts, np.cumsum(sizes) - sizes, sizes, np.array(lines, np.intp))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, selection: NDArray[np.bool_]) -> "RecordBuffer":
        firsts, widths = self.first_cell_indices[selection], self.widths[selection]
        return replace(self, first_cell_indices=firsts, widths=widths, lines=self.lines[selection])

    def get_record(self, index: int) -> Record:
        """Return the line number and the cells of the record at `index`."""
        starts = self.starts[self.first_cell_indices[index] :][: self.widths[index] + 1]
        return int(self.lines[index]), self._slice_cells(starts[:-1], starts[1:]).tolist()

    def get_columns(self, count: int, first: int = 0) -> list[Cells]:
        """Return `count` stripped columns from index `first`. Short records give empty cells."""
        starts = (
            self.starts.take(self.first_cell_indices + np.minimum(self.widths, index), mode="clip")
            for index in range(first, first + count + 1)
        )
        columns = starmap(self._slice_cells, pairwise(starts))
        return [cells.strip_spaces() if self._has_spaces else cells for cells in columns]

    def get_column(self, index: int) -> Cells:
        """Return the stripped column at `index`."""
        return self.get_columns(1, index)[0]

    @cached_property
    def _has_spaces(self) -> bool:
        return b" " in self.data

    def _slice_cells(self, starts: NDArray[np.int32], next_starts: NDArray[np.int32]) -> Cells:
        lengths = np.maximum(next_starts - starts - 1, 0)
        if self.quoted:
            wrapped = (np.frombuffer(self.data, np.uint8).take(starts) == ord('"')) & (lengths > 0)
            if wrapped.any():
                starts, lengths = starts + wrapped, lengths - wrapped - wrapped
        length_dtype = np.min_scalar_type(-1 - int(lengths.max(initial=0)))
        return Cells(self.data, starts, lengths.astype(length_dtype), self.quoted)


def iterate_blocks(chars: Chars) -> Iterator[tuple[int, Chars]]:
    """Yield (offset, block) pairs, to avoid allocating masks as large as the file."""
    return (
        (offset, chars[offset : offset + BLOCK_BYTES])
        for offset in range(0, len(chars), BLOCK_BYTES)
    )


def find_offsets_after(mark: str, data: bytes) -> NDArray[np.int32]:
    """Return 0, followed by the offset after each occurrence of the character `mark`."""
    offsets = (
        np.flatnonzero(block == ord(mark)) + (offset + 1)
        for offset, block in iterate_blocks(np.frombuffer(data, np.uint8))
    )
    return np.concatenate([[0], *offsets], dtype=np.int32)
