"""Word alignment: fast_align in both directions, joined by grow-diag-final-and."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from namesake.alignment import fast_align
from namesake.alignment.symmetrise import Link, grow_diag_final_and
from namesake.errors import NamesakeError
from namesake.progress import track
from namesake.text.files import read_json, whole_file, write_records
from namesake.text.spans import Span
from namesake.text.words import tokens, words

WORDS_FILE = "words.json"
TABLES_FILE = "tables.safetensors"
LONGEST_TRAINING_SIDE = 250
TIE_BREAK = 1e-3


def train_aligner(pairs: Iterable[tuple[list[str], list[str]]], folder: str | Path) -> None:
    """Learn from pairs of word lists. A pair with an empty or a very long side is skipped."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    source_ids: dict[str, int] = {}
    target_ids: dict[str, int] = {}

    def numbered() -> Iterator[fast_align.IdPair]:
        for source, target in track(pairs, "Reading pairs to align"):
            if all(0 < len(side) <= LONGEST_TRAINING_SIDE for side in (source, target)):
                yield (
                    [source_ids.setdefault(word, len(source_ids) + 1) for word in source],
                    [target_ids.setdefault(word, len(target_ids) + 1) for word in target],
                )

    model = fast_align.train(numbered(), folder)
    with whole_file(folder / TABLES_FILE) as scratch:
        scratch.write_bytes(save(vars(model)))
        write_records(folder / WORDS_FILE, [{"source": list(source_ids), "target": list(target_ids)}])


class Aligner:
    def __init__(self, folder: str | Path) -> None:
        try:
            known = read_json(Path(folder, WORDS_FILE))
            self._source_ids = {word: number for number, word in enumerate(known["source"], 1)}
            self._target_ids = {word: number for number, word in enumerate(known["target"], 1)}
            self._model = fast_align.Model(**load_file(Path(folder, TABLES_FILE)))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise NamesakeError(
                f"Cannot read the word aligner in {folder}: {error}. Copy it whole, or train it again."
            ) from None

    def align(self, source_words: Sequence[str], target_words: Sequence[str]) -> set[Link]:
        """Links as (source word, target word), counted from 0."""
        source = np.array([self._source_ids.get(word, 0) for word in source_words])
        target = np.array([self._target_ids.get(word, 0) for word in target_words])
        return grow_diag_final_and(*self._model.best_links(source, target))

    def mask_weights(
        self, source: str, source_masks: Sequence[Span], target: str, target_masks: Sequence[Span]
    ) -> list[list[float]]:
        """A row for each target mask and a column for each source mask: about 1 if linked, else about 0."""
        source_words, target_words = tokens(source, source_masks), tokens(target, target_masks)
        links = self.align(source_words, target_words)

        def weight(i: int, j: int) -> float:
            # Squared, so that of two assignments the one that keeps the order is strictly better.
            distance = ((i + 0.5) / len(source_words) - (j + 0.5) / len(target_words)) ** 2
            return ((i, j) in links) + TIE_BREAK * (1 - distance)

        columns = _word_numbers(source, source_masks)
        return [[weight(i, j) for i in columns] for j in _word_numbers(target, target_masks)]


def _word_numbers(line: str, masks: Sequence[Span]) -> list[int]:
    numbers = {word: number for number, word in enumerate(words(line, masks))}
    return [numbers[mask] for mask in masks]
