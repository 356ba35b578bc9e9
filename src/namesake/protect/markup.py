"""Markup that encloses text. It stays where it is, and the model sees only what is inside."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import regex

from namesake.find.labels import BLOCK_MARK
from namesake.find.pairs import pair_spans, role_of
from namesake.text.sentences import Range
from namesake.text.spans import Marked, Span

BLOCK_TAGS = frozenset(
    "article blockquote body br caption dd div dl dt figcaption footer h1 h2 h3 h4 h5 h6 head header hr html "  # noqa: SIM905
    "legend li nav ol option p pre section select summary table tbody td tfoot th thead title tr ul".split()
)
ELEMENT = regex.compile(r"</?(\w+)")
LIST_MARKER = regex.compile(r"\s*(?:(?:[-*+•·–—]|>+|#{1,6}|\d{1,2}[.)]|[a-z]\)|\[[ xX]\])\s+){1,4}(?=\S)")


class EnclosingMarkup:
    """Ranges are of the marked text, in which `spans[N]` of the raw line is the Nth mark."""

    def __init__(self, line: str, spans: Sequence[Span], marked: Marked) -> None:
        self._line, self._spans, self._marked = line, spans, marked
        self._index = {mark.start: index for index, mark in enumerate(marked.marks)}
        self._partner = pair_spans(line, spans)
        self._partner |= {closing: opening for opening, closing in self._partner.items()}

    def blocks(self, lists: bool = True) -> Iterator[Range]:
        """The stretches between block tags and the cells of a table, after any heading or list marker."""
        start = self._after_list_marker() if lists else 0
        for span, mark in zip(self._spans, self._marked.marks, strict=True):
            element = ELEMENT.match(span.text(self._line)) if span.label == "MARKUP" else None
            if mark.start >= start and (
                span.label == BLOCK_MARK or (element and element[1].lower() in BLOCK_TAGS)
            ):
                yield start, mark.start
                start = mark.end
        yield start, len(self._marked.text)

    def stripped(self, start: int, end: int) -> Range:
        """Without the tags that enclose the whole range."""
        text = self._marked.text
        while start < end:
            first, last = self._index.get(start), self._index.get(end - 1)
            if text[start].isspace() or self._is_loose(first, "open", start, end):
                start += 1
            elif text[end - 1].isspace() or self._is_loose(last, "close", start, end):
                end -= 1
            elif first is not None and last is not None and self._partner.get(first) == last:
                start, end = start + 1, end - 1
            else:
                break
        return start, end

    def _is_loose(self, index: int | None, role: str, start: int, end: int) -> bool:
        """Whether this is a tag of that role whose partner, if any, is outside the range."""
        if index is None or role_of(self._spans[index].label, self._spans[index].text(self._line)) != role:
            return False
        return index not in self._partner or not start <= self._marked.marks[self._partner[index]].start < end

    def _after_list_marker(self) -> int:
        marker = LIST_MARKER.match(self._line)
        inside = self._spans[: bisect_left(self._spans, (marker.end(),))] if marker else []
        if not marker or any(
            span.label not in ("NUMBER", BLOCK_MARK) or span.end >= marker.end() for span in inside
        ):
            return 0
        return marker.end() - sum(span.end - span.start - 1 for span in inside)
