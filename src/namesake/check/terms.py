"""Where the target terms of a glossary stand in a translation."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import regex

from namesake.check.numbers.signs import POSITIVE, signs
from namesake.find.digits import join_digit_groups
from namesake.find.glossary import fold
from namesake.find.inflection import LETTER, inflection_of
from namesake.text.spans import Span

_MID_WORD = regex.compile(rf"(?<={LETTER}){LETTER}", regex.V1)
_SHORT_ENDING = regex.compile(rf"{LETTER}{{0,2}}+(?!{LETTER})", regex.V1)
# A word may hold an accelerator or soft hyphens.
_PIECE = regex.compile(rf"{LETTER}+(?:[&_\u00ad]{LETTER}+)*|\s+|.", regex.V1 | regex.DOTALL)
_NO_PART_OF_A_WORD = regex.compile(r"(?<=.)[&_\u00ad]")

# Where a target term stands in one output, in some form.
Forms = Callable[[str], Iterable[tuple[int, int]]]


def find_terms(
    output: str, spans: Sequence[Span], terms: Sequence[tuple[Span, str]], forms: Forms | None = None
) -> dict[Span, Span]:
    """For each term of the source whose target is in the output, the place that it has there.

    `spans` are the output's ungrouped pattern matches, which a term may cover but not cut.
    A target is sought as it is written, and then in the `forms` that may stand for it.
    """
    if not terms:
        return {}
    by_target: defaultdict[str, list[Span]] = defaultdict(list)
    for term, target in terms:
        by_target[target].append(term)
    in_span, in_group = _interior(spans), _interior(join_digit_groups(output, spans))
    # Taking the digits of `-3` would leave that number without its sign.
    signed = {s.start for s in spans if s.label == "NUMBER" and signs(output, s) != POSITIVE}

    placed = {}
    taken: set[int] = set()
    for target in sorted(by_target, key=len, reverse=True):
        places = [p for p in _places(output, target) if in_span.isdisjoint(p)]
        places.sort(key=lambda p: (p[0] in signed, not in_group.isdisjoint(p)))
        if forms and sum(taken.isdisjoint(range(*p)) for p in places) < len(by_target[target]):
            places += [p for p in forms(target) if in_span.isdisjoint(p)]
        # A place may share words with another term's, but not lie wholly in it.
        places.sort(key=lambda p: not taken.isdisjoint(range(*p)))
        free = (p for p in places if not taken.issuperset(range(*p)))
        for term, place in zip(by_target[target], free, strict=False):
            placed[term] = Span(*place, term.label)
            taken.update(range(*place))
    return placed


def outside(spans: Sequence[Span], terms: Sequence[Span]) -> Sequence[Span]:
    """The spans that overlap no term."""
    if not terms:
        return spans
    terms = sorted(terms)
    return [
        span
        for span in spans
        if not ((before := bisect_left(terms, (span.end,))) and terms[before - 1].overlaps(span))
    ]


def _places(output: str, target: str) -> Iterator[tuple[int, int]]:
    """Where the target stands as it is written, as whole words."""
    start = output.find(target) if target else -1
    while start >= 0:
        end = start + len(target)
        fits = not (_MID_WORD.match(output, start) or _MID_WORD.match(output, end))
        if fits:
            yield start, end
        start = output.find(target, end if fits else start + 1)


def with_short_ending(output: str, target: str) -> Iterator[tuple[int, int]]:
    """Forms for the recall tables: the target, maybe capitalised, with two more letters at most."""
    for form in dict.fromkeys([target, target[:1].upper() + target[1:]]):
        for found in regex.finditer(regex.escape(form), output):
            ends = not _MID_WORD.match(output, found.end()) or _SHORT_ENDING.match(output, found.end())
            if ends and not _MID_WORD.match(output, found.start()):
                yield found.span()


class InflectedForms:
    """Forms in any case and inflection. An output is cut into words, spaces and signs when first needed."""

    def __init__(self, output: str, language: str) -> None:
        self._output, self._language = output, language

    @cached_property
    def _found(self) -> list[regex.Match[str]]:
        return list(_PIECE.finditer(self._output))

    @cached_property
    def _pieces(self) -> list[str]:
        return [_plain(piece[0]) for piece in self._found]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, piece in enumerate(self._pieces):
            places[piece].append(index)
        return places

    def __call__(self, target: str) -> Iterator[tuple[int, int]]:
        wanted = [_plain(piece) for piece in _PIECE.findall(target)]
        starts = (places for piece, places in self._places.items() if wanted and self._fits(piece, wanted[0]))
        for first in sorted(index for places in starts for index in places):
            pieces = self._pieces[first : first + len(wanted)]
            if len(pieces) == len(wanted) and all(map(self._fits, pieces, wanted)):
                yield self._place(first, len(wanted), target)

    def _place(self, first: int, count: int, target: str) -> tuple[int, int]:
        """Of a compound, only the term's own part, as the rest may be another term."""
        start, end = self._found[first].start(), self._found[first + count - 1].end()
        if count == 1 and end - start >= len(target) + 3:
            offset = self._found[first][0].lower().find(target[:-1].lower())
            if offset >= 0:
                return start + offset, min(start + offset + len(target), end)
        return start, end

    def _fits(self, piece: str, base: str) -> bool:
        are_words = piece[0].isalpha() and base[0].isalpha()
        return piece == base or (are_words and inflection_of(self._language).renders(piece, base))


def _plain(piece: str) -> str:
    return fold(_NO_PART_OF_A_WORD.sub("", piece))


def _interior(spans: Sequence[Span]) -> set[int]:
    return {position for span in spans for position in range(span.start + 1, span.end)}
