"""Extra training pairs with masks put in, so that rare labels, crowded lines and users' terms are learnt."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from namesake.alignment.aligner import Aligner
from namesake.prepare.pairs import Edit, Link, LinkedPair
from namesake.protect.masks import GENERIC
from namesake.text.spans import MARK, Span
from namesake.text.words import tokens, words

POOL_SIZE = 20_000
MOST_CHARACTERS = 200
PAIRS_JOINED = (1, 1, 1, 1, 1, 2, 2, 3, 4)
MASKS_INJECTED = (1, 1, 1, 1, 2, 2, 3, 4, 6, 9)
WORDS_IN_TAGS = (1, 2, 2, 3, 4, 5)
MOST_ADDED_WORDS = 4
SHORTEST_CONTENT_WORD = 5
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
    pairs: Iterable[LinkedPair], aligner: Aligner, share: float, seed: int
) -> Iterator[LinkedPair]:
    """Every pair, and `share` times as many new ones, made from a pool of those seen so far."""
    chance = random.Random(seed)
    pool: list[LinkedPair] = []
    owed = 0.0
    for pair in pairs:
        yield pair
        if len(pool) < POOL_SIZE:
            pool.append(pair)
        else:
            pool[chance.randrange(POOL_SIZE)] = pair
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
    pair, phrases = first, _aligned_phrases(first, aligner, longest)
    for other in chance.choices(pool, k=chance.choice(PAIRS_JOINED) - 1):
        if len(pair.source) + len(other.source) <= MOST_CHARACTERS:
            phrases += _shifted(_aligned_phrases(other, aligner, longest), pair)
            pair = _joined(pair, other)
    chance.shuffle(phrases)
    # One phrase in three stays, so that there is still something to translate.
    chosen = zip(phrases[: (2 * len(phrases) + 1) // 3], kinds, strict=False)
    return _injected(pair, [link._replace(kind=kind) for link, kind in chosen])


def _aligned_phrases(pair: LinkedPair, aligner: Aligner, length: int) -> list[Link]:
    """Runs of about `length` words that hold a content word, and are aligned to each other only."""
    source_words, target_words = words(pair.source), words(pair.target)
    links = aligner.align(tokens(pair.source), tokens(pair.target))
    targets_of: list[list[int]] = [[] for _ in source_words]
    sources_of: list[list[int]] = [[] for _ in target_words]
    for i, j in links:
        targets_of[i].append(j)
        sources_of[j].append(i)
    phrases, start = [], 0
    while start < len(source_words):
        for end in range(start + length, min(start + length + MOST_ADDED_WORDS, len(source_words)) + 1):
            if not (linked := list(chain(*targets_of[start:end]))):
                continue
            first, last = min(linked), max(linked)
            linked_back = list(chain(*sources_of[first : last + 1]))
            if start <= min(linked_back) and max(linked_back) < end:
                source = Span(source_words[start].start, source_words[end - 1].end, "")
                target = Span(target_words[first].start, target_words[last].end, "")
                if _is_usable(pair, source, target):
                    phrases.append(Link(source, target, ""))
                    start = end - 1
                break
        start += 1
    return phrases


def _is_usable(pair: LinkedPair, source: Span, target: Span) -> bool:
    one, other = source.text(pair.source), target.text(pair.target)
    return (
        max(len(one), len(other)) >= SHORTEST_CONTENT_WORD
        and min(len(one.encode()), len(other.encode())) >= SHORTEST_CONTENT_WORD - 1
        and one.replace(" ", "").isalpha()
        and other.replace(" ", "").isalpha()
        and not any(map(Link(source, target, "").touches, pair.links))
    )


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
