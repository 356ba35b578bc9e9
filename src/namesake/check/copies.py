"""Where the spans of a source stand in its translation."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from namesake.check.terms import find_terms, outside
from namesake.find.digits import join_digit_groups
from namesake.find.patterns import Patterns
from namesake.text.spans import Span

BY_VALUE = ("NUMBER", "TIME")


class Side(NamedTuple):
    """The spans of a source or an output, outside its terms. Numbers are compared by value."""

    spans: list[Span]
    numbers: list[Span]
    strings: list[Span]

    @classmethod
    def of(cls, line: str, parts: Sequence[Span]) -> "Side":
        spans = join_digit_groups(line, parts)
        numbers = [span for span in spans if span.label in BY_VALUE]
        return cls(spans, numbers, [span for span in spans if span.label not in BY_VALUE])


class Search:
    """Looks for spans in outputs, and in pieces of either side."""

    def __init__(self, patterns: Patterns, dialects: Sequence[str] = ()) -> None:
        self.patterns, self.dialects = patterns, dialects

    def parts(self, text: str) -> list[Span]:
        """Only a source has a length limit: terms can make its translation longer."""
        return self.patterns.find_ungrouped(text, self.dialects, any_length=True)

    def is_users(self, line: str, span: Span) -> bool:
        return self.patterns.is_users(line, span)

    def without_context(
        self, source: str, wanted: Sequence[Span], output: str, found: Sequence[Span], terms: Iterable[Span]
    ) -> list[Span]:
        """The output's spans, mended for a user's patterns that depend on the words around a match.

        Such a span of the source is looked for as it is spelt, and one of the output alone is ordinary text.
        """
        custom = [span for span in wanted if self.is_users(source, span)]
        copies, _ = pair_copies(source, custom, output, found)
        settled = {*copies.values(), *terms}
        spans = []
        for span in found:
            text = span.text(output)
            if self.is_users(output, span) and span not in settled and not self._is_found(text, span):
                spans += [part.shifted(span.start) for part in self.parts(text)]
            else:
                spans.append(span)
        literals = [
            (span, text)
            for span in custom
            if span not in copies
            and not (self._is_found(text := span.text(source), span) and self._is_found(text, span, " "))
        ]
        if not literals:
            return spans
        # Blanked, so that no literal takes the place of a term or of another span's copy.
        free = list(output)
        for span in settled:
            free[span.start : span.end] = "\x00" * (span.end - span.start)
        places = list(find_terms("".join(free), spans, literals).values())
        return sorted([*outside(spans, places), *places])

    def _is_found(self, text: str, span: Span, margin: str = "") -> bool:
        """Whether the span's text is such a span by itself, or between margins."""
        return Span(0, len(text), span.label).shifted(len(margin)) in self.parts(margin + text + margin)

    def unexcused(
        self, surplus: Sequence[Span], output: str, missed: Sequence[tuple[Span, str]], source: str
    ) -> Iterator[Span]:
        """What is left of a missed term, such as the `MP3` of `MP3 player`, is not invented."""
        excused: Counter[str] = Counter()
        for term, target in missed:
            excused += self._span_texts(term.text(source)) | self._span_texts(target)
        for span in surplus:
            excused[span.text(output)] -= 1
            if excused[span.text(output)] < 0:
                yield span

    def _span_texts(self, line: str) -> Counter[str]:
        return Counter(span.text(line) for span in join_digit_groups(line, self.parts(line)))


def are_plain_copies(source: str, wanted: Sequence[Span], output: str, found: Sequence[Span]) -> bool:
    """As in most messages: the same spans in the same order, and no number, whose neighbours would count."""
    return len(wanted) == len(found) and all(
        old.label == new.label and old.label not in BY_VALUE and old.text(source) == new.text(output)
        for old, new in zip(wanted, found, strict=True)
    )


def pair_copies(
    source: str,
    wanted: Sequence[Span],
    output: str,
    found: Sequence[Span],
    key: Callable[[str], Hashable] = str,
) -> tuple[dict[Span, Span], list[Span]]:
    """Each source span's copy in the output, first with first, and the output spans left over."""
    free: defaultdict[tuple[str, Hashable], deque[Span]] = defaultdict(deque)
    for span in found:
        free[span.label, key(span.text(output))].append(span)
    copies = {span: same.popleft() for span in wanted if (same := free[span.label, key(span.text(source))])}
    return copies, sorted(span for same in free.values() for span in same)
