"""Learn a subword folder, and encode marked text with one."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

from namesake.config.experiment import Subwords
from namesake.network.subwords import SPLITTERS
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.text.files import read_json, write_json
from namesake.text.scripts import UNSPACED
from namesake.text.spans import Marked, between

SETTINGS_FILE = "splitter.json"
CACHED_PIECES = 100_000
# Between a hyphen or a quotation mark and a capital letter.
BEFORE_NAME = regex.compile(r"(?<=[\p{Pd}\p{Pi}\p{Pf}\p{Ps}\"])(?=\p{Lu})")
UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")


class Encoded(NamedTuple):
    ids: list[int]
    offsets: list[tuple[int, int]]  # The characters of each id, without the space before them.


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
        self._spell = lru_cache(CACHED_PIECES)(self._spell_piece)

    def encode(self, line: Marked) -> Encoded:
        """The splitter sees only the text between masks, so it can never split one."""
        encoded = Encoded([], [])
        if not line.text:
            return encoded
        gaps = list(between(line.text, line.marks))
        gaps[0] = " " + gaps[0]
        position = -1
        for gap, mark in zip(gaps, line.marks, strict=False):
            spaced = gap.endswith(" ")
            self._append(gap.removesuffix(" "), position, encoded)
            encoded.ids.append(self.vocabulary.mask_id(mark.label, spaced))
            encoded.offsets.append((mark.start, mark.end))
            position = mark.end
        self._append(gaps[-1], position, encoded)
        return encoded

    def hinted(self, source: Encoded, hints: Sequence[Hint], most_ids: float = math.inf) -> Encoded:
        """Each of the sorted hints follows its name, and shares the offsets of the name's last subword.

        This must be the target's encoder, so that a hint can be copied. One that does not fit is left out.
        """
        ids, offsets = list(source.ids), list(source.offsets)
        for end, translation in reversed(hints):
            place, hint = bisect_left(source.offsets, (end,)), Encoded([], [])
            self._append(translation if UNSPACED_LETTER.match(translation) else " " + translation, 0, hint)
            added = [self.vocabulary.hint_start, *hint.ids, self.vocabulary.hint_end]
            if len(ids) + len(added) <= most_ids:
                ids[place:place], offsets[place:place] = added, [source.offsets[place - 1]] * len(added)
        return Encoded(ids, offsets)

    def _append(self, text: str, position: int, encoded: Encoded) -> None:
        """A detached word is spelt as it is after a space, so that it can be copied from or to there."""
        first, *detached = BEFORE_NAME.split(text) if self._detaches else [text]
        self._append_pieces(first, position, encoded)
        position += len(first)
        for part in detached:
            encoded.ids.append(self.vocabulary.glue)
            encoded.offsets.append((position, position))
            self._append_pieces(" " + part, position - 1, encoded)
            position += len(part)

    def _append_pieces(self, text: str, position: int, encoded: Encoded) -> None:
        for piece in self._splitter.split(text) if text else ():
            for token, start, end in self._spell(piece):
                encoded.ids.append(token)
                encoded.offsets.append((position + start, position + end))
            position += len(piece)

    def _spell_piece(self, piece: str) -> list[tuple[int, int, int]]:
        spelt = self.vocabulary.spell(piece)
        return [(token, start + (piece[start] == " "), end) for token, start, end in spelt]
