"""Training pairs with linked spans, and Post's rule that masks only what stands on both sides."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from namesake.protect.masks import mask_kind
from namesake.text.spans import Span, remap, replace


class Link(NamedTuple):
    """A source span and its target span, which take the same mask."""

    source: Span
    target: Span
    kind: str

    def touches(self, other: "Link") -> bool:
        return self.source.overlaps(other.source) or self.target.overlaps(other.target)


class Edit:
    """A line with a new text in each of some spans."""

    def __init__(self, line: str, texts: Mapping[Span, str]) -> None:
        self.old = sorted(texts)
        self.text, self.new = replace(line, self.old, map(texts.__getitem__, self.old))

    def moved(self, spans: Sequence[Span]) -> list[Span]:
        return remap(spans, self.old, self.new)


class LinkedPair(NamedTuple):
    source: str
    target: str
    source_entities: Sequence[Span] = ()
    target_entities: Sequence[Span] = ()
    factors: Sequence[Span] = ()
    links: Sequence[Link] = ()

    def edited(self, source: Edit, target: Edit) -> "LinkedPair":
        links = [Link(source.moved([one])[0], target.moved([two])[0], kind) for one, two, kind in self.links]
        entities = source.moved(self.source_entities), target.moved(self.target_entities)
        return LinkedPair(source.text, target.text, *entities, source.moved(self.factors), links)


def link_both_sides(
    source: str,
    source_spans: Sequence[Span],
    target: str,
    target_spans: Sequence[Span],
    localise: Callable[[str], str],
) -> list[Link]:
    """Link spans of one label and text, repeats in order. A number may have the target's separators."""
    waiting: dict[tuple[str, str], deque[Span]] = defaultdict(deque)
    for span in target_spans:
        waiting[span.label, span.text(target)].append(span)
    links = []
    for span in source_spans:
        text = span.text(source)
        candidates = waiting[span.label, text]
        if not candidates and span.label == "NUMBER":
            candidates = waiting[span.label, localise(text)]
        if candidates:
            links.append(Link(span, candidates.popleft(), mask_kind(span.label, text)))
    return links
