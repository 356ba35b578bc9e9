"""The ids: padding, end of sentence, masks, bytes, then pieces."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from namesake.text.files import read_json, write_json
from namesake.text.spans import MARK, Marked, Span

PAD, EOS, FIRST_MASK = 0, 1, 2
VOCABULARY_FILE = "vocabulary.json"
# These bytes are in no UTF-8 text. The first takes away the space that follows it; the others enclose a hint.
GLUE, HINT_EDGES = b"\xff", b"\xfd\xfe"
# No search writes control characters, line separators or the edges of a hint.
UNWRITTEN = re.compile(rb"[\x00-\x1f\x7f\xfd\xfe]|\xc2\x85|\xe2\x80[\xa8\xa9]")


class Vocabulary:
    """Masks have ids but no spelling, so no text can pass for one.

    Each mask has two ids, without and with a space before it. That makes placing a mask a single step of the
    search, and leaves the spacing to the model.
    """

    def __init__(self, masks: Sequence[str], pieces: Sequence[str]) -> None:
        self.masks = list(masks)
        self.pieces = list(pieces)
        self.first_byte = FIRST_MASK + 2 * len(masks)
        self.first_piece = self.first_byte + 256
        self.glue = self.first_byte + GLUE[0]
        self.hint_start, self.hint_end = (self.first_byte + value for value in HINT_EDGES)
        self.mask_ids = range(FIRST_MASK, self.first_byte)
        self._mask_index = {name: index for index, name in enumerate(masks)}
        self._piece_ids = {piece: self.first_piece + index for index, piece in enumerate(pieces)}
        self._longest = max(map(len, pieces), default=1)
        self.spellings = [
            *[b""] * self.first_byte,
            *(bytes([value]) for value in range(256)),
            *(piece.encode() for piece in pieces),
        ]

    def __len__(self) -> int:
        return len(self.spellings)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(**read_json(folder / VOCABULARY_FILE))

    def save(self, folder: Path) -> None:
        write_json(folder / VOCABULARY_FILE, {"masks": self.masks, "pieces": self.pieces})

    def mask_id(self, name: str, spaced: bool) -> int:
        return FIRST_MASK + 2 * self._mask_index[name] + spaced

    def mask_name(self, mask_id: int) -> str:
        return self.masks[(mask_id - FIRST_MASK) // 2]

    def spell(self, piece: str) -> Iterable[tuple[int, int, int]]:
        """Ids with their offsets in the piece. An unknown piece becomes shorter pieces, or else bytes."""
        start = 0
        while start < len(piece):
            for end in range(min(len(piece), start + self._longest), start, -1):
                if (known := self._piece_ids.get(piece[start:end])) is not None:
                    yield known, start, end
                    break
            else:
                end = start + 1
                yield from ((self.first_byte + value, start, end) for value in piece[start].encode())
            start = end

    def decode(self, ids: Iterable[int]) -> Marked:
        text, pending, marks = "", b"", []
        for token in ids:
            if token in self.mask_ids:
                text += _text_of(pending) + " " * ((token - FIRST_MASK) % 2)
                marks.append(Span(len(text), len(text) + 1, self.mask_name(token)))
                text, pending = text + MARK, b""
            else:
                pending += self.spellings[token]
        text += _text_of(pending)
        # Encoding puts a space before the first word.
        offset = -1 if text.startswith(" ") else 0
        return Marked(text[-offset:], [mark.shifted(offset) for mark in marks])


def _text_of(spelling: bytes) -> str:
    return spelling.replace(GLUE + b" ", b"").decode(errors="ignore")
