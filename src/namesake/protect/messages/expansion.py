"""What a step of expansion takes and gives, and how steps are chained."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from namesake.check.variants import Piece, Variant
from namesake.find.dialects import only, readings
from namesake.find.finder import Finder
from namesake.find.labels import FOREIGN
from namesake.protect.interface import Given
from namesake.text.sentences import Range
from namesake.text.spans import Span, replace


class Line(NamedTuple):
    """A unit, or a part of one."""

    text: str
    number: int  # The unit's, for messages.
    dialects: tuple[str, ...] = ()
    counts: tuple[tuple[str, int], ...] = ()  # Placeholders, each with a count that it may stand for.
    samples: tuple[str, ...] = ()  # Numbers that the model must see, to inflect the words around them.
    given: Given = Given()


class Setting(NamedTuple):
    source: str  # The languages.
    target: str
    finder: Finder

    def spans(self, line: Line) -> list[Span]:
        """Those of the patterns, without the glossary's terms."""
        return self.finder.patterns.find(line.text, line.dialects)

    def spans_in_translation(self, text: str, line: Line) -> list[Span]:
        """The target's script may be foreign to the source, but its words are text."""
        spans = self.finder.patterns.find_ungrouped(text, line.dialects, any_length=True)
        return [span for span in spans if span.label != FOREIGN]


class Part(NamedTuple):
    line: Line
    locate: Callable[[Span], Span]  # From a span of this line to its place in what was expanded.


class Expansion(NamedTuple):
    parts: Sequence[Part]
    join: Callable[[Sequence[str]], str | None]  # From a translation of each part. None if they do not fit.


# Gives None for a line that it leaves as it is.
Step = Callable[[Line, Setting], Expansion | None]


def expand(line: Line, steps: Sequence[Step], setting: Setting) -> Expansion | None:
    """All the steps as one."""
    for done, step in enumerate(steps, 1):
        if outer := step(line, setting):
            return _chained(outer, [expand(part.line, steps[done:], setting) for part in outer.parts])
    return None


def part_of(line: Line, pieces: Iterable[Piece]) -> Part:
    """A dialect in which the whole is not valid holds for no part either."""
    variant = Variant(line.text, pieces)
    return Part(line._replace(text=variant.text, dialects=_held(line)), variant.in_message)


def copied(line: Line, start: int, end: int) -> Piece:
    return Piece(line.text[start:end], start, end)


def in_place(line: Line, ranges: Sequence[Range]) -> Expansion:
    """Each of the sorted ranges is translated by itself, and all else is kept."""
    places = [Span(start, end, "") for start, end in ranges]
    parts = [part_of(line, [copied(line, *place)]) for place in ranges]
    return Expansion(parts, lambda texts: replace(line.text, places, texts)[0])


@lru_cache(1)
def _held(line: Line) -> tuple[str, ...]:
    return tuple(only(line.dialects, [dialect for dialect, _ in readings(line.text, line.dialects)]))


def _chained(outer: Expansion, inner: Sequence[Expansion | None]) -> Expansion:
    def moved(part: Part, parent: Part) -> Part:
        return Part(part.line, lambda span: parent.locate(part.locate(span)))

    def join(texts: Sequence[str]) -> str | None:
        rest, joined = iter(texts), []
        for one in inner:
            if (text := one.join(list(islice(rest, len(one.parts)))) if one else next(rest)) is None:
                return None
            joined.append(text)
        return outer.join(joined)

    parts: list[Part] = []
    for parent, one in zip(outer.parts, inner, strict=True):
        parts += [moved(part, parent) for part in one.parts] if one else [parent]
    return Expansion(parts, join)
