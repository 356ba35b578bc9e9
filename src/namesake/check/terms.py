"""Where the target terms of a glossary stand in a translation."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex

from namesake.check.number_signs import POSITIVE, signs
from namesake.find.digits import join_digit_groups
from namesake.text.scripts import ATTACHING
from namesake.text.spans import Span

_SPACED = rf"[[\p{{L}}\p{{M}}]--[{ATTACHING}]]"
_MID_WORD = regex.compile(rf"(?<={_SPACED}){_SPACED}", regex.V1)
_LONG_ENDING = regex.compile(rf"(?<={_SPACED}){_SPACED}{{3}}", regex.V1)


def find_terms(
    output: str, spans: Sequence[Span], terms: Sequence[tuple[Span, str]], *, exact: bool = False
) -> dict[Span, Span]:
    """For each term of the source whose target is in the output, the place that it has there.

    `spans` are the output's ungrouped pattern matches, which a term may cover but not cut.
    With `exact`, a target takes no capital and no ending.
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
        places = [p for p in _places(output, target, exact) if in_span.isdisjoint(p)]
        places.sort(
            key=lambda p: (bool(_MID_WORD.match(output, p[1])), p[0] in signed, not in_group.isdisjoint(p))
        )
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


def _places(output: str, target: str, exact: bool) -> Iterator[tuple[int, int]]:
    """The target at the start of a word, maybe capitalised, with an ending of two letters at most."""
    overrun = _MID_WORD if exact else _LONG_ENDING
    for form in dict.fromkeys([target] if exact else [target, target[:1].upper() + target[1:]]):
        start = output.find(form) if form else -1
        while start >= 0:
            end = start + len(form)
            fits = not _MID_WORD.match(output, start) and not overrun.match(output, end)
            if fits:
                yield start, end
            start = output.find(form, end if fits else start + 1)


def _interior(spans: Sequence[Span]) -> set[int]:
    return {position for span in spans for position in range(span.start + 1, span.end)}
