"""Carry spans over to subwords by character overlap (Xie et al., section 4 and Table 2)."""

from collections.abc import Iterator, Sequence

from namesake.network.subwords.encoder import Encoded
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.text.spans import Span

OUTSIDE = "O"


def covering_spans(offsets: Sequence[tuple[int, int]], spans: Sequence[Span]) -> Iterator[Span | None]:
    """For each subword, the first of the sorted spans that it overlaps."""
    index = 0
    for start, end in offsets:
        while index < len(spans) and spans[index].end <= start:
            index += 1
        yield spans[index] if index < len(spans) and spans[index].start < end else None


def iob_tags(offsets: Sequence[tuple[int, int]], spans: Sequence[Span]) -> list[str]:
    """A span's first subword is its B, and the rest are I, however the tagger cut the words."""
    tags, previous = [], None
    for span in covering_spans(offsets, spans):
        tags.append(OUTSIDE if span is None else f"{'I' if span == previous else 'B'}-{span.label}")
        previous = span
    return tags


def factor_bits(
    offsets: Sequence[tuple[int, int]], spans: Sequence[Span], labels: Sequence[str]
) -> list[int]:
    """For each subword, bit N says that it lies in a span of the Nth label."""
    bits = {label: 1 << index for index, label in enumerate(labels)}
    return [bits.get(span.label, 0) if span else 0 for span in covering_spans(offsets, spans)]


def copied_places(source: Encoded, target: Encoded, copies: Sequence[tuple[Span, Span]]) -> list[int]:
    """For each target subword, the source subword that it copies, counted from 1; or else 0."""
    if not copies:
        return [0] * len(target.ids)
    shifts = {written: read.start - written.start for read, written in copies}
    places: dict[tuple[int, int], int] = {}
    for place, (token, (_, end)) in enumerate(zip(*source, strict=True), 1):
        places.setdefault((token, end), place)
    return [
        places.get((token, end + shifts[span]), 0) if span else 0
        for token, (_, end), span in zip(*target, covering_spans(target.offsets, sorted(shifts)), strict=True)
    ]


def hinted_places(source: Sequence[int], target: Sequence[int], vocabulary: Vocabulary) -> list[int]:
    """The same for the target subwords that repeat a whole hint."""
    places = [0] * len(target)
    for start in (place + 1 for place, token in enumerate(source) if token == vocabulary.hint_start):
        hint = source[start : source.index(vocabulary.hint_end, start)]
        for at in range(len(target)):
            if target[at : at + len(hint)] == hint:
                places[at : at + len(hint)] = range(start + 1, start + 1 + len(hint))
    return places
