"""Word alignment: fast_align in both directions, joined by grow-diag-final-and."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from namesake.alignment import sample
from namesake.errors import NamesakeError
from namesake.progress import track
from namesake.text.files import read_json, whole_file, write_records
from namesake.text.spans import Marked, Span
from namesake.text.words import tokens, words

# A source word and a target word, counted from 0.
Link = tuple[int, int]

WORDS_FILE = "words.json"
TABLES_FILE = "tables.safetensors"
LONGEST_TRAINING_SIDE = 250
TIE_BREAK = 1e-3


def train_aligner(pairs: Iterable[sample.WordPair], folder: str | Path) -> None:
    """Learn from a bounded sample of pairs of word lists, but for those with an empty or long side."""
    from namesake.alignment import fast_align  # Its compiler is slow to import, and few models need it.

    usable = (
        (source, target)
        for source, target in track(pairs, "Reading pairs to align")
        if 0 < len(source) <= LONGEST_TRAINING_SIDE and 0 < len(target) <= LONGEST_TRAINING_SIDE
    )
    drawn = sample.Sample(usable, sample.MOST_CELLS)
    source_ids, target_ids = (_ids_by_frequency(pair[side] for pair in drawn) for side in (0, 1))
    model = fast_align.train(
        ([source_ids[word] for word in source], [target_ids[word] for word in target])
        for source, target in drawn
    )
    folder = Path(folder)
    with whole_file(folder / TABLES_FILE) as scratch:
        scratch.write_bytes(save(vars(model)))
        write_records(folder / WORDS_FILE, [{"source": list(source_ids), "target": list(target_ids)}])


def _ids_by_frequency(lines: Iterable[list[str]]) -> dict[str, int]:
    counts = Counter(chain.from_iterable(lines))
    return {word: number for number, (word, _) in enumerate(counts.most_common(), 1)}


class Aligner:
    def __init__(self, folder: str | Path) -> None:
        from namesake.alignment import fast_align, sentences

        try:
            known = read_json(Path(folder, WORDS_FILE))
            self._source_ids = {word: number for number, word in enumerate(known["source"], 1)}
            self._target_ids = {word: number for number, word in enumerate(known["target"], 1)}
            model = fast_align.Model(**load_file(Path(folder, TABLES_FILE)))
            # Compiled code checks no bounds.
            if not model.fits(len(known["source"]), len(known["target"])):
                raise ValueError("its tables are not those of its words")
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise NamesakeError(
                f"Cannot read the word aligner in {folder}: {error}. Copy it whole, or train it again."
            ) from None
        self._linker = fast_align.Linker(model)
        self._readers = [sentences.SentenceReader(ids) for ids in (self._source_ids, self._target_ids)]

    def read(self, source: Marked, target: Marked) -> tuple[np.ndarray, np.ndarray]:
        """Each side as the rows of `sentences`."""
        return self._readers[0].read(source), self._readers[1].read(target)

    def link(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """From what `read` gave, the sorted links: a row of source words and one of target words."""
        return self._linker.links(source[:, 0].copy(), target[:, 0].copy())

    def picked(self, source: np.ndarray, target: np.ndarray, links: np.ndarray) -> np.ndarray:
        """Those of some links that either direction makes."""
        return self._linker.picked(source[:, 0].copy(), target[:, 0].copy(), links)

    def align(self, source_words: Sequence[str], target_words: Sequence[str]) -> list[Link]:
        """The sorted links."""
        source = np.fromiter(map(self._source_ids.get, source_words, repeat(0)), np.int64, len(source_words))
        target = np.fromiter(map(self._target_ids.get, target_words, repeat(0)), np.int64, len(target_words))
        return list(zip(*self._linker.links(source, target).tolist(), strict=True))

    def mask_weights(
        self, source: str, source_masks: Sequence[Span], target: str, target_masks: Sequence[Span]
    ) -> list[list[float]]:
        """A row for each target mask and a column for each source mask: about 1 if linked, else about 0."""
        source_words, target_words = tokens(source, source_masks), tokens(target, target_masks)
        links = set(self.align(source_words, target_words))

        def weight(i: int, j: int) -> float:
            # Squared, so that of two assignments the one that keeps the order is strictly better.
            distance = ((i + 0.5) / len(source_words) - (j + 0.5) / len(target_words)) ** 2
            return ((i, j) in links) + TIE_BREAK * (1 - distance)

        columns = _word_numbers(source, source_masks)
        return [[weight(i, j) for i in columns] for j in _word_numbers(target, target_masks)]


def _word_numbers(line: str, masks: Sequence[Span]) -> list[int]:
    numbers = {word: number for number, word in enumerate(words(line, masks))}
    return [numbers[mask] for mask in masks]
