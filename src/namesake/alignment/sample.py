"""The pairs that an aligner learns from, where a corpus has too many."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

WordPair = tuple[list[str], list[str]]
# The products of the two lengths, summed. Time and memory grow with it.
MOST_CELLS = 150_000_000
# A word that has been met this often counts as known.
ENOUGH_MEETINGS = 10


class Sample:
    """In their order, the pairs whose rarest word had been met least often before them; all, if they fit.

    Names are rare, so a uniform sample would miss most. After Lewis and Eetemadi 2013.
    """

    def __init__(self, pairs: Iterable[WordPair], most_cells: int) -> None:
        chance, cells = Random(1), 0
        sides: list[tuple[Counter[str], set[str]]] = [(Counter(), set()), (Counter(), set())]
        # The first to be dropped is on top. Joined words take a fraction of a list's memory.
        kept: list[tuple[float, int, int, str, str]] = []
        for number, (source, target) in enumerate(pairs):
            rarest = min(_meet(source, *sides[0]), _meet(target, *sides[1]))
            rank, size = -rarest - chance.random(), len(source) * len(target)
            if cells + size <= most_cells or not kept or rank > kept[0][0]:
                heapq.heappush(kept, (rank, number, size, "\n".join(source), "\n".join(target)))
                cells += size
                while cells > most_cells:
                    cells -= heapq.heappop(kept)[2]
        self._kept = sorted(kept, key=lambda one: one[1])

    def __iter__(self) -> Iterator[WordPair]:
        return ((source.split("\n"), target.split("\n")) for *_, source, target in self._kept)


def _meet(words: list[str], meetings: Counter[str], known: set[str]) -> int:
    """Count the words, and say how often the rarest had been met."""
    rarest = ENOUGH_MEETINGS
    if not known.issuperset(words):
        for word in set(words) - known:
            rarest = min(rarest, meetings[word])
            meetings[word] += 1
            if meetings[word] == ENOUGH_MEETINGS:
                known.add(word)
    return rarest
