"""Spans: labelled stretches of a raw, untokenised line."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

PATTERN_LABELS = (
    "NUMBER",
    "TIME",
    "VERSION",
    "IP",
    "IDENTIFIER",
    "URL",
    "EMAIL",
    "EMOJI",
    "PLACEHOLDER",
    "MARKUP",
)
# What a good model translates better when it sees it. The check notices if it does not keep one.
NUMBER_LABELS = ("NUMBER", "TIME")
NAME_LABELS = ("PERSON", "LOCATION", "ORGANIZATION", "CITY", "COUNTRY")
MISC_LABEL = "MISC"
GLOSSARY_LABEL = "TERM"
MARK = "\ufffc"


class Span(NamedTuple):
    """Characters `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str

    def text(self, line: str) -> str:
        return line[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset, self.label)


class Marked(NamedTuple):
    """Text as a model sees it. Each mark is one character that stands for the reserved token it names.

    Only the list makes a character a mark, so a `MARK` in a user's text is plain text.
    """

    text: str
    marks: Sequence[Span] = ()

    def cut(self, start: int, end: int) -> "Marked":
        inside = self.marks[bisect_left(self.marks, (start,)) : bisect_left(self.marks, (end,))]
        return Marked(self.text[start:end], [mark.shifted(-start) for mark in inside])


def merge(*sources: Iterable[Span]) -> list[Span]:
    """Sorted spans with no overlap. Where two overlap, the one given first wins."""
    kept: list[Span] = []
    for source in sources:
        for span in source:
            if not kept or kept[-1].end <= span.start < span.end:
                kept.append(span)
                continue
            place = bisect_left(kept, span)
            if not any(span.overlaps(neighbour) for neighbour in kept[max(place - 1, 0) : place + 1]):
                kept.insert(place, span)
    return kept


def between(line: str, spans: Sequence[Span]) -> Iterator[str]:
    """The text before, between and after sorted spans: one piece more than there are spans."""
    position = 0
    for span in spans:
        yield line[position : span.start]
        position = span.end
    yield line[position:]


def replace(line: str, spans: Sequence[Span], texts: Iterable[str]) -> tuple[str, list[Span]]:
    """The line with each of its sorted spans replaced by a text, and the spans of those texts."""
    gaps = between(line, spans)
    parts = [next(gaps)]
    length = len(parts[0])
    placed = []
    for span, text, gap in zip(spans, texts, gaps, strict=True):
        placed.append(Span(length, length + len(text), span.label))
        parts += [text, gap]
        length += len(text) + len(gap)
    return "".join(parts), placed


def remap(spans: Iterable[Span], old: Sequence[Span], new: Sequence[Span]) -> list[Span]:
    """Where spans lie once `replace` has turned `old` into `new`. A span grows to hold what it cut into."""

    def moved(position: int, is_end: bool) -> int:
        index = bisect_left(old, (position,)) - 1
        if index < 0:
            return position
        if position < old[index].end:
            return new[index].end if is_end else new[index].start
        return new[index].end + position - old[index].end

    return merge(Span(moved(span.start, False), moved(span.end, True), span.label) for span in spans)
