"""Learn a subword folder, and encode marked text with one."""

import math
import struct
from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from namesake.config.experiment import Subwords
from namesake.network.subwords import SPLITTERS
from namesake.network.subwords.vocabulary import EOS, Vocabulary
from namesake.text.files import read_json, write_json
from namesake.text.scripts import UNSPACED
from namesake.text.spans import Marked, Span
from namesake.text.words import ChunkCache

SETTINGS_FILE = "splitter.json"
# Between a hyphen or a quotation mark and a capital letter.
BEFORE_NAME = regex.compile(r"(?<=[\p{Pd}\p{Pi}\p{Pf}\p{Ps}\"])(?=\p{Lu})")
UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
# An id, its start and end from the place that has been reached, and how far it moves that place.
_ROW = struct.Struct("4i")


class Encoded(NamedTuple):
    ids: list[int]
    offsets: list[tuple[int, int]]  # The characters of each id, without the space before them.


class EncodedLines(NamedTuple):
    """Lines laid end to end, each with its end-of-sentence id. Offsets run on from line to line."""

    ids: np.ndarray
    offsets: np.ndarray  # A row of starts and one of ends.
    lengths: np.ndarray  # Each line's number of ids.
    origins: np.ndarray  # The offset of each line's first character.

    @classmethod
    def of(cls, lines: Sequence[Encoded], texts: Sequence[str]) -> "EncodedLines":
        lengths, sizes = (
            np.array([len(line.ids) + 1 for line in lines]),
            np.array([len(text) + 1 for text in texts]),
        )
        ends = ([*line.offsets, (len(text), len(text))] for line, text in zip(lines, texts, strict=True))
        origins = sizes.cumsum() - sizes
        offsets = np.array(list(chain(*ends))).T + np.repeat(origins, lengths)
        return cls(
            np.array([token for line in lines for token in (*line.ids, EOS)]), offsets, lengths, origins
        )

    def placed(self, spans: Sequence[Sequence[Span]]) -> np.ndarray:
        """Each line's spans, as offsets."""
        flat = list(chain.from_iterable(spans))
        edges = np.array([[span.start for span in flat], [span.end for span in flat]], np.int64)
        return edges + np.repeat(self.origins, list(map(len, spans)))

    def in_line(self, places: np.ndarray) -> np.ndarray:
        """Places among the ids, counted from the start of their lines."""
        ends = self.lengths.cumsum()
        return places - (ends - self.lengths)[ends.searchsorted(places, "right")]


class Hint(NamedTuple):
    end: int  # Of the name in its line.
    translation: str


def learn_subwords(texts: list[tuple[str, Path]], folder: Path, settings: Subwords, masks: list[str]) -> None:
    """Even with a model for each language there is one vocabulary, because the embeddings are tied."""
    pieces: list[str] = []
    models = {folder: texts} if settings.joint else {folder / text[0]: [text] for text in texts}
    for place, own in models.items():
        place.mkdir(parents=True, exist_ok=True)
        pieces += SPLITTERS[settings.type].learn(own, settings.size, place)
    Vocabulary(masks, list(dict.fromkeys(pieces))).save(folder)
    write_json(folder / SETTINGS_FILE, {"type": settings.type, "detach_capitals": settings.detach_capitals})


class Encoder:
    def __init__(self, folder: Path, language: str) -> None:
        self.vocabulary = Vocabulary.load(folder)
        place = folder / language if (folder / language).is_dir() else folder
        settings = read_json(folder / SETTINGS_FILE)
        self._splitter = SPLITTERS[settings["type"]](place, language)
        self._detaches = settings.get("detach_capitals", False)
        self._words, self._pieces = ChunkCache(self._word_rows), ChunkCache(self._piece_rows)
        self._hints = ChunkCache(self._hint_ids)

    def encode(self, line: Marked) -> Encoded:
        ids, offsets, _, (origin,) = self.encode_all([line])
        starts, ends = (offsets[:, :-1] - origin).tolist()
        return Encoded(ids[:-1].tolist(), list(zip(starts, ends, strict=True)))

    def encode_all(self, lines: Sequence[Marked]) -> EncodedLines:
        contents = list(map(self._line_rows, lines))
        ids, starts, ends, steps = np.frombuffer(b"".join(contents), np.int32).reshape(-1, 4).T
        reached = steps.cumsum() - steps
        lengths = np.array([len(content) // _ROW.size for content in contents])
        # A line is read with a space before it.
        origins = reached[lengths.cumsum() - lengths] + 1
        return EncodedLines(ids, np.stack([reached + starts, reached + ends]), lengths, origins)

    def hinted(self, source: Encoded, hints: Sequence[Hint], most_ids: float = math.inf) -> Encoded:
        """Each of the sorted hints follows its name, and shares the offsets of the name's last subword.

        This must be the target's encoder, so that a hint can be copied. One that does not fit is left out.
        """
        ids, offsets = list(source.ids), list(source.offsets)
        for end, translation in reversed(hints):
            place, added = bisect_left(source.offsets, (end,)), self._hints[translation]
            if len(ids) + len(added) <= most_ids:
                ids[place:place], offsets[place:place] = added, [source.offsets[place - 1]] * len(added)
        return Encoded(ids, offsets)

    def all_hinted(self, source: EncodedLines, hints: Sequence[Sequence[Hint]]) -> EncodedLines:
        """As `hinted`, with each line's hints and no limit."""
        if not (flat := list(chain.from_iterable(hints))):
            return source
        added = [self._hints[hint.translation] for hint in flat]
        sizes, lines = list(map(len, added)), np.repeat(np.arange(len(hints)), list(map(len, hints)))
        places = np.repeat(
            source.offsets[0].searchsorted(source.origins[lines] + [hint.end for hint in flat]), sizes
        )
        return EncodedLines(
            np.insert(source.ids, places, list(chain.from_iterable(added))),
            np.insert(source.offsets, places, source.offsets[:, places - 1], axis=1),
            source.lengths + np.bincount(np.repeat(lines, sizes), minlength=len(hints)),
            source.origins,
        )

    def _hint_ids(self, translation: str) -> list[int]:
        rows = self._text_rows(translation if UNSPACED_LETTER.match(translation) else " " + translation)
        return [
            self.vocabulary.hint_start,
            *(row[0] for row in _ROW.iter_unpack(rows)),
            self.vocabulary.hint_end,
        ]

    def _line_rows(self, line: Marked) -> bytes:
        """The splitter sees only the text between masks, so it can never split one."""
        text, position, rows = " " + line.text if line.text else "", 0, b""
        for start, end, name in line.marks:
            gap = text[position : start + 1]
            spaced = gap.endswith(" ")
            mask = _ROW.pack(
                self.vocabulary.mask_id(name, spaced), spaced, spaced + end - start, spaced + end - start
            )
            rows, position = rows + self._text_rows(gap.removesuffix(" ")) + mask, end + 1
        return rows + self._text_rows(text[position:]) + _ROW.pack(EOS, 0, 0, 1)

    def _text_rows(self, text: str) -> bytes:
        """A detached word is spelt as it is after a space, so that it can be copied from or to there."""
        if not self._detaches:
            return self._cut_rows(text)
        first, *detached = BEFORE_NAME.split(text)
        glue = _ROW.pack(self.vocabulary.glue, 0, 0, -1)
        return glue.join([self._cut_rows(first), *(self._cut_rows(" " + part) for part in detached)])

    def _cut_rows(self, text: str) -> bytes:
        return b"".join(map(self._words.__getitem__, self._splitter.words(text))) if text else b""

    def _word_rows(self, word: str) -> bytes:
        return b"".join(map(self._pieces.__getitem__, self._splitter.cut(word)))

    def _piece_rows(self, piece: str) -> bytes:
        *others, last = (
            (token, start + (piece[start] == " "), end) for token, start, end in self.vocabulary.spell(piece)
        )
        return b"".join([*(_ROW.pack(*row, 0) for row in others), _ROW.pack(*last, len(piece))])
