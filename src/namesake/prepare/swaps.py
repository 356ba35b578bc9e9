"""Extra training pairs with other names on both sides, so that a model learns to copy and not to recite."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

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


def with_swaps(
    pairs: Iterable[LinkedPair], aligner: Aligner, settings: Swaps, seed: int
) -> Iterator[LinkedPair]:
    """Every pair, and then the new ones. Their sentences and their names all come from `pairs`."""
    chance = random.Random(seed)
    stock, count = _Stock(aligner, settings, chance), 0
    for pair in pairs:
        yield pair
        stock.add(pair)
        count += 1
    chance.shuffle(hosts := stock.hosts.items)
    for number in range(min(round(settings.share * count), MOST_SWAPS_OF_A_PAIR * stock.hosts.offered)):
        pair, copies = hosts[number % len(hosts)]
        names = {copy: stock.name_for(pair, copy) for copy in copies}
        source = Edit(pair.source, {copy.source: name for copy, name in names.items()})
        yield pair.edited(source, Edit(pair.target, {copy.target: name for copy, name in names.items()}))


class _Stock:
    """Pairs that have a copied name, and names to put in its place."""

    def __init__(self, aligner: Aligner, settings: Swaps, chance: random.Random) -> None:
        self._aligner, self._settings, self._chance = aligner, settings, chance
        self.hosts = Reservoir[tuple[LinkedPair, list[Link]]](MOST_KEPT, chance)
        self._uses: Counter[str] = Counter()
        self._names: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, pair: LinkedPair) -> None:
        rare = [name for name in pair.target_entities if self._count(name, pair.target)]
        if rare and (copies := _copied_names(pair, self._aligner)):
            self.hosts.offer((pair, copies))

    def name_for(self, pair: LinkedPair, copy: Link) -> str:
        chance, names = self._chance, self._names[copy.kind] or [copy.target.text(pair.target)]
        in_compound = "-" in pair.source[max(copy.source.start - 1, 0) : copy.source.end + 1]
        parts = chance.choice(names).split()
        parts = [max(parts, key=lambda part: (part[0].isupper(), len(part)))] if in_compound else parts
        if chance.random() < self._settings.invented:
            parts = [self._spliced(part, names) if part[0].isupper() else part for part in parts]
        return " ".join(parts)

    def _spliced(self, word: str, names: Sequence[str]) -> str:
        other = self._chance.choice(self._chance.choice(names).split())
        return word[: self._chance.randint(1, len(word))] + other[self._chance.randint(1, len(other)) :]

    def _count(self, name: Span, line: str) -> bool:
        """Note the name, and say whether it is still rare."""
        text = name.text(line)
        if text in self._uses or len(self._uses) < MOST_KEPT:
            self._uses[text] += 1
            if self._uses[text] == 1 and text.strip():
                self._names[name.label].append(text)
        return self._uses[text] <= MOST_USES_OF_A_NAME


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
