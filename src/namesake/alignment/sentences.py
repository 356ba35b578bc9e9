"""A line's words as rows of numbers, which compiled code can compare and align."""

import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from namesake.text.spans import Marked
from namesake.text.words import ChunkCache, WordEdges, word_matches

Rows = NDArray[Any]
# Columns: the aligner's id; the place in the line; hashes of the text and of its first letters; and more.
ID, START, END, TEXT, STEM, KIND, BYTES, _ADVANCE = range(8)
_ROW = struct.Struct("8q")
# Bits of `KIND`. A mask has none, and the `TEXT` 0.
ALPHANUMERIC, LETTERS, LOWER_CASE, CAPITALISED = 1, 2, 4, 8
# Of a name that one side inflects or spells otherwise, such as "Mozarts", the start is still copied.
SHORTEST_STEM = 4


class SentenceReader:
    """For one language."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        self._ids = ids
        self._chunks = ChunkCache(self._chunk_rows)

    def read(self, line: Marked) -> Rows:
        content = b"".join(map(self._chunks.__getitem__, line.text.split(" ")))
        rows = _placed(np.frombuffer(content, np.int64).reshape(-1, _ADVANCE + 1))
        for start, end, label in line.marks:
            row = rows[rows[:, END].searchsorted(start, "right")]
            row[:] = self._ids.get(f"<{label}>", 0), start, end, 0, 0, 0, 0
        return rows

    def _chunk_rows(self, chunk: str) -> bytes:
        """The last row moves past the chunk and its space. If there is no word, a row does only that."""
        rows = [self._row(match[0], *match.span()) for match in word_matches(chunk)] or [[0] * _ADVANCE]
        *others, last = rows
        return b"".join([*(_ROW.pack(*row, 0) for row in others), _ROW.pack(*last, len(chunk) + 1)])

    def _row(self, word: str, start: int, end: int) -> list[int]:
        stem = hash(word[:SHORTEST_STEM]) if len(word) >= SHORTEST_STEM else 0
        kind = ALPHANUMERIC * word.isalnum() | LETTERS * word.isalpha()
        kind |= LOWER_CASE * word.islower() | CAPITALISED * word[0].isupper()
        return [self._ids.get(word.lower(), 0), start, end, hash(word), stem, kind, len(word.encode())]


def edges_of(line: str, rows: Rows) -> WordEdges:
    return WordEdges(line, rows[:, START].tolist(), rows[:, END].tolist())


@njit(cache=True)
def _placed(chunks: Rows) -> Rows:
    """From places in the chunks to places in the line."""
    rows, count, position = np.empty((len(chunks), _ADVANCE), np.int64), 0, 0
    for index in range(len(chunks)):
        if chunks[index, END]:
            for column in range(_ADVANCE):
                rows[count, column] = chunks[index, column]
            rows[count, START] += position
            rows[count, END] += position
            count += 1
        position += chunks[index, _ADVANCE]
    return rows[:count]
