"""The sentences that a message with branches can show, and one verdict from all of theirs."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from namesake.check.numbers.matching import Fate
from namesake.check.problems import IN_OUTPUT, Problem
from namesake.check.verdict import Verdict
from namesake.text.spans import Span, merge

Terms = Sequence[tuple[Span, str]]


class Piece(NamedTuple):
    """`text` stands for characters `start` up to `end` of the message."""

    text: str
    start: int
    end: int


class Variant:
    """One sentence of a message, which knows where in the message each of its spans lies."""

    def __init__(self, message: str, pieces: Iterable[Piece]) -> None:
        self.message = message
        self._pieces = [piece for piece in pieces if piece.text] or [Piece("", 0, 0)]
        self._starts = [0, *accumulate(len(piece.text) for piece in self._pieces[:-1])]
        self.text = "".join(piece.text for piece in self._pieces)

    def in_message(self, span: Span) -> Span:
        first, last = (
            bisect_right(self._starts, place) - 1 for place in (span.start, max(span.end - 1, span.start))
        )
        opening, closing = self._pieces[first], self._pieces[last]
        start = min(opening.start + span.start - self._starts[first], opening.end)
        used = span.end - self._starts[last]
        end = closing.end if used == len(closing.text) else min(closing.start + used, closing.end)
        return Span(start, max(start, end), span.label)

    def terms(self, terms: Terms) -> Terms:
        """Those of the message's terms that this sentence shows."""
        shown = []
        for span, target in terms:
            index = max(bisect_right(self._pieces, span.start, key=lambda piece: piece.start) - 1, 0)
            moved = span.shifted(self._starts[index] - self._pieces[index].start)
            if span.end <= self._pieces[index].end and moved.text(self.text) == span.text(self.message):
                shown.append((moved, target))
        return shown


class Checked(NamedTuple):
    source: Variant
    output: Variant
    verdict: Verdict

    def badness(self) -> tuple[int, int]:
        return len(self.verdict.errors), len(self.verdict.problems)


def combined(checks: Sequence[Checked], problems: Iterable[Problem]) -> Verdict:
    """The verdict on the whole message, with the problems of its structure first."""
    found = list(problems)
    fates: dict[Span, Fate] = {}
    for source, output, verdict in checks:
        for problem in verdict.problems:
            side = output if problem.kind in IN_OUTPUT else source
            span = side.in_message(problem.span)
            is_quoted = problem.text == problem.span.text(side.text)
            text = span.text(side.message) if is_quoted else problem.text
            became = problem.found and output.in_message(problem.found)
            found.append(problem._replace(span=span, text=text, found=became))
        for span, fate in verdict.fates:
            if fates.get(place := source.in_message(span)) != "lost":
                fates[place] = fate
    spans = merge(sorted(fates))
    return Verdict(
        problems=list(dict.fromkeys(found)),
        fates=[(span, fates[span]) for span in spans],
        extra_numbers=merge(c.output.in_message(span) for c in checks for span in c.verdict.extra_numbers),
        source_spans=spans,
        output_spans=merge(c.output.in_message(span) for c in checks for span in c.verdict.output_spans),
    )
