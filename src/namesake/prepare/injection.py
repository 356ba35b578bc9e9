"""Extra training pairs with masks put in, so that rare labels, crowded lines and users' terms are learnt."""

import random
from collections.abc import Iterable, Iterator, Sequence

from namesake.alignment.aligner import Aligner
from namesake.prepare.pairs import Edit, Link, LinkedPair
from namesake.prepare.phrases import aligned_phrases
from namesake.protect.masks import GENERIC
from namesake.text.spans import MARK, Span

MOST_CHARACTERS = 200
PAIRS_JOINED = (1, 1, 1, 1, 1, 2, 2, 3, 4)
MASKS_INJECTED = (1, 1, 1, 1, 2, 2, 3, 4, 6, 9)
WORDS_IN_TAGS = (1, 2, 2, 3, 4, 5)
# Tags go around a phrase, emoji and lone tags after it, and other masks take its place.
SHAPES = {"OPEN": MARK + "{}" + MARK, "EMOJI": "{} " + MARK, "MARKUP": "{}" + MARK}
KIND_WEIGHTS = {
    GENERIC: 8,
    "PLACEHOLDER": 3,
    "NUMBER": 3,
    "OPEN": 5,
    "IDENTIFIER": 1,
    "URL": 1,
    "EMAIL": 1,
    "EMOJI": 1,
    "MARKUP": 1,
}


def with_injections(
    pairs: Iterable[LinkedPair], aligner: Aligner, share: float, chance: random.Random
) -> Iterator[LinkedPair]:
    """Every pair, and `share` times as many new ones, made from those seen so far."""
    pool: list[LinkedPair] = []
    owed = 0.0
    for pair in pairs:
        yield pair
        pool.append(pair)
        owed += share
        while owed >= 1:
            owed -= 1
            yield _new_pair(pair, pool, aligner, chance)


def _new_pair(
    first: LinkedPair, pool: Sequence[LinkedPair], aligner: Aligner, chance: random.Random
) -> LinkedPair:
    count = chance.choice(MASKS_INJECTED)
    kinds = chance.choices(list(KIND_WEIGHTS), list(KIND_WEIGHTS.values()), k=count)
    if chance.random() < 0.5:
        kinds = kinds[:1] * count  # Many of one kind train the high indices.
    longest = chance.choice(WORDS_IN_TAGS) if set(kinds) == {"OPEN"} else 1
    pair, phrases = first, aligned_phrases(first, aligner, longest)
    for other in chance.choices(pool, k=chance.choice(PAIRS_JOINED) - 1):
        if len(pair.source) + len(other.source) <= MOST_CHARACTERS:
            phrases += _shifted(aligned_phrases(other, aligner, longest), pair)
            pair = _joined(pair, other)
    chance.shuffle(phrases)
    # One phrase in three stays, so that there is still something to translate.
    chosen = zip(phrases[: (2 * len(phrases) + 1) // 3], kinds, strict=False)
    return _injected(pair, [link._replace(kind=kind) for link, kind in chosen])


def _shifted(links: Iterable[Link], before: LinkedPair) -> list[Link]:
    source, target = len(before.source) + 1, len(before.target) + 1
    return [Link(link.source.shifted(source), link.target.shifted(target), link.kind) for link in links]


def _joined(first: LinkedPair, second: LinkedPair) -> LinkedPair:
    source, target = len(first.source) + 1, len(first.target) + 1
    return LinkedPair(
        f"{first.source} {second.source}",
        f"{first.target} {second.target}",
        [*first.source_entities, *(span.shifted(source) for span in second.source_entities)],
        [*first.target_entities, *(span.shifted(target) for span in second.target_entities)],
        [*first.factors, *(span.shifted(source) for span in second.factors)],
        [*first.links, *_shifted(second.links, first)],
    )


def _injected(pair: LinkedPair, phrases: Sequence[Link]) -> LinkedPair:
    source = _with_room(pair.source, {link.source: link.kind for link in phrases})
    target = _with_room(pair.target, {link.target: link.kind for link in phrases})
    links = []
    for one, other, kind in phrases:
        sides = zip(_masks(source, one, kind), _masks(target, other, kind), strict=True)
        links += [Link(first, second, first.label) for first, second in sides]
    pair = pair.edited(source, target)
    return pair._replace(links=[*pair.links, *links])


def _with_room(line: str, kinds: dict[Span, str]) -> Edit:
    return Edit(line, {span: SHAPES.get(kind, MARK).format(span.text(line)) for span, kind in kinds.items()})


def _masks(edit: Edit, phrase: Span, kind: str) -> list[Span]:
    start, end, _ = edit.new[edit.old.index(phrase)]
    tags = [Span(start, start + 1, "OPEN"), Span(end - 1, end, "CLOSE")]
    return tags if kind == "OPEN" else [Span(end - 1, end, kind)]
