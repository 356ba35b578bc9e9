"""Extra training pairs with other names on both sides, so that a model learns to copy and not to recite."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from namesake.alignment.aligner import Aligner
from namesake.config.system import Swaps
from namesake.corpus.sampling import Reservoir
from namesake.prepare.copies import find_copies
from namesake.prepare.pairs import Edit, Link, LinkedPair
from namesake.text.spans import Marked, Span
from namesake.text.words import occurrences

# Or a corpus's favourite name would give most of the new pairs.
MOST_USES_OF_A_NAME = 20
MOST_SWAPS_OF_A_PAIR = 8
MOST_KEPT = 100_000

T = TypeVar("T")


class Stock(Generic[T]):
    """A corpus's names, and a sample of its pairs that have a rare one. New pairs come from these alone."""

    def __init__(self, settings: Swaps, chance: random.Random) -> None:
        self._settings, self._pairs = settings, 0
        self._candidates = Reservoir[T](MOST_KEPT, chance)
        self._uses: Counter[str] = Counter()
        self._names: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, pair: T, target: str, names: Sequence[Span]) -> None:
        self._pairs += 1
        if names and [name for name in names if self._count(name, target)]:
            self._candidates.offer(pair)

    def blocks(self, size: int) -> list[list[T]]:
        """The sample, dealt out so that each block gives at most about `size` new pairs."""
        kept, offered = self._candidates.items, self._candidates.offered
        most = min(self._settings.share * self._pairs, MOST_SWAPS_OF_A_PAIR * offered)
        count = min(math.ceil(most / size), len(kept))
        return [kept[first::count] for first in range(count)]

    def swapped(
        self, block: Iterable[LinkedPair], aligner: Aligner, chance: random.Random
    ) -> Iterator[LinkedPair]:
        """One block's new pairs."""
        found = [(pair, _copied_names(pair, aligner)) for pair in block]
        chance.shuffle(hosts := [(pair, copies) for pair, copies in found if copies])
        wanted = self._settings.share * self._pairs * len(found)
        most = MOST_SWAPS_OF_A_PAIR * len(hosts) * self._candidates.offered
        for number in range(round(min(wanted, most) / len(self._candidates.items))):
            pair, copies = hosts[number % len(hosts)]
            names = {copy: self._name_for(pair, copy, chance) for copy in copies}
            source = Edit(pair.source, {copy.source: name for copy, name in names.items()})
            yield pair.edited(source, Edit(pair.target, {copy.target: name for copy, name in names.items()}))

    def _name_for(self, pair: LinkedPair, copy: Link, chance: random.Random) -> str:
        names = self._names.get(copy.kind) or [copy.target.text(pair.target)]
        in_compound = "-" in pair.source[max(copy.source.start - 1, 0) : copy.source.end + 1]
        parts = chance.choice(names).split()
        parts = [max(parts, key=lambda part: (part[0].isupper(), len(part)))] if in_compound else parts
        if chance.random() < self._settings.invented:
            parts = [_spliced(part, names, chance) if part[0].isupper() else part for part in parts]
        return " ".join(parts)

    def _count(self, name: Span, line: str) -> bool:
        """Note the name, and say whether it is still rare."""
        text = name.text(line)
        if text in self._uses or len(self._uses) < MOST_KEPT:
            self._uses[text] += 1
            if self._uses[text] == 1 and text.strip():
                self._names[name.label].append(text)
        return self._uses[text] <= MOST_USES_OF_A_NAME


def _spliced(word: str, names: Sequence[str], chance: random.Random) -> str:
    other = chance.choice(chance.choice(names).split())
    return word[: chance.randint(1, len(word))] + other[chance.randint(1, len(other)) :]


def _copied_names(pair: LinkedPair, aligner: Aligner) -> list[Link]:
    """The copied parts of names: all of "Ada Lovelace", or the "Bremen" of "Bremen Airport"."""
    copies: list[Link] = []
    for source, target in find_copies(Marked(pair.source), Marked(pair.target), aligner):
        for name in filter(target.overlaps, pair.target_entities):
            part = Span(max(name.start, target.start), min(name.end, target.end), "")
            copy = Link(part.shifted(source.start - target.start), part, name.label)
            text = part.text(pair.target)
            if (
                len(text) > 2
                and text[0].isalpha()
                and (pair.target.islower() or not text.islower())
                and copy.source in occurrences(text, pair.source, "")
                and copy.target in occurrences(text, pair.target, "")
                and not any(copy.touches(other) for other in (*pair.links, *copies))
            ):
                copies.append(copy)
    return copies
