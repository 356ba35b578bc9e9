"""Tidy the pairs of the training corpora, and drop the faulty and the repeated ones."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from namesake.config.corpus import Cleaning
from namesake.corpus.pairs import Pair, PairFiles, digest
from namesake.progress import track

FILTERS = ("empty", "too_long", "length_ratio", "duplicate")
# No-break spaces stay: they are part of French numbers and punctuation.
BLANKS = re.compile(r"[ \t\r\v\f\x85\u2028\u2029]+")
RATIO_SLACK = 10


class TrainingCorpus(NamedTuple):
    files: PairFiles
    cleaning: Cleaning = Cleaning()
    fill_to: int | None = None
    unselected: int = 0  # The pairs that `only_with` has left out of its files.

    def sift(self, name: str, sieve: "Sieve") -> Iterator[Pair]:
        return sieve.pairs(name, self.files.read(), self.cleaning)


class Sieve:
    """One pass over some corpora. It counts what it reads and drops."""

    def __init__(self) -> None:
        self.read: Counter[str] = Counter()
        self.dropped = Counter(dict.fromkeys(FILTERS, 0))
        self._seen: set[int] = set()

    def pairs(self, name: str, pairs: Iterable[Pair], cleaning: Cleaning) -> Iterator[Pair]:
        for pair in track(pairs, f"clean {name}", "pairs"):
            self.read[name] += 1
            source, target = _tidied(pair.source), _tidied(pair.target)
            key = digest(f"{source}\n{target}")
            is_repeat = cleaning.drop_duplicates and key in self._seen
            if reason := _fault(source, target, cleaning) or ("duplicate" if is_repeat else None):
                self.dropped[reason] += 1
            else:
                self._seen.add(key)
                yield Pair(source, target, pair.groups)


def _tidied(line: str) -> str:
    return (line if line.isprintable() and "  " not in line else BLANKS.sub(" ", line)).strip()


def _fault(source: str, target: str, cleaning: Cleaning) -> str | None:
    if not source or not target:
        return "empty"
    if max(len(source), len(target)) > cleaning.max_characters:
        return "too_long"
    if cleaning.max_words or cleaning.max_word_ratio:
        fewer, more = sorted(len(line.split()) for line in (source, target))
        if cleaning.max_words and more > cleaning.max_words:
            return "too_long"
        if cleaning.max_word_ratio and more / fewer > cleaning.max_word_ratio:
            return "length_ratio"
    # Bytes put Chinese and Japanese on about the same scale as alphabets.
    shorter, longer = sorted((len(source.encode()) + RATIO_SLACK, len(target.encode()) + RATIO_SLACK))
    return "length_ratio" if cleaning.max_ratio and longer > cleaning.max_ratio * shorter else None
