"""A second try for a sentence that came back empty, copied, cut short or looping. It is put another way."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import regex

from namesake.check.problems import Problem
from namesake.check.variants import Piece
from namesake.find.patterns import blank
from namesake.protect.messages.expansion import (
    Expansion,
    Line,
    Setting,
    Step,
    copied,
    expand,
    in_place,
    part_of,
)
from namesake.text.scripts import UNSPACED
from namesake.text.sentence_ends import sentence_gaps
from namesake.text.sentences import Range

INCOMPLETE = ("empty", "untranslated", "dropped", "repeated")

_CLAUSE_END = regex.compile(r"[,;:](?=\s)|[、，；]")
_WORDS = regex.compile(rf"[{UNSPACED}]{{2}}|\p{{L}}+")
_SHORTEST_CLAUSE = 3
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def put_otherwise(line: Line, problems: Sequence[Problem], setting: Setting) -> Expansion | None:
    """None where no sentence with such a problem can be put another way."""
    if not (problems := [problem for problem in problems if problem.kind in INCOMPLETE]):
        return None
    ranges, kinds = list(_sentences(line, setting)), {}
    for start, end in ranges:
        # A problem of the whole line has an empty span.
        own = (p.kind for p in problems if p.span.start == p.span.end or start <= p.span.start < end)
        kinds[line.text[start:end]] = set(own)
    steps: list[Step] = [lambda line, _: in_place(line, ranges), partial(_reworded, kinds)]
    expansion = expand(line, steps, setting)
    assert expansion
    return (
        expansion
        if [part.line.text for part in expansion.parts] != [line.text[a:b] for a, b in ranges]
        else None
    )


def _sentences(line: Line, setting: Setting) -> Iterator[Range]:
    text = line.text
    gaps = sentence_gaps(text, setting.source, setting.finder.find(text, line.dialects))
    edges = [len(text) - len(text.lstrip()), *(place for gap in gaps for place in gap), len(text.rstrip())]
    yield from list(pairwise(edges))[::2]


def _reworded(kinds: dict[str, set[str]], line: Line, setting: Setting) -> Expansion | None:
    if not kinds[line.text]:
        return None
    free = blank(line.text, setting.finder.find(line.text, line.dialects))
    halves = _in_halves(line, free) if kinds[line.text] != {"untranslated"} else None
    return halves or _with_other_end(line, free)


def _in_halves(line: Line, free: str) -> Expansion | None:
    """A model that loses its place in a sentence may keep it in a clause."""
    words = [word.start() for word in _WORDS.finditer(free)]
    if len(words) < 2 * _SHORTEST_CLAUSE:
        return None
    ends = list(_CLAUSE_END.finditer(free, words[_SHORTEST_CLAUSE - 1], words[-_SHORTEST_CLAUSE]))
    if not ends:
        return None
    cut = min(ends, key=lambda end: abs(2 * end.start() - len(free)))
    second = len(free) - len(free[cut.end() :].lstrip())

    def join(texts: Sequence[str]) -> str:
        first = texts[0].rstrip(".,;:。、，") or texts[0]
        return (
            first
            + ("，" if _UNSPACED.match(first[-1:]) else f"{cut[0] if cut[0].isascii() else ','} ")
            + texts[1]
        )

    return Expansion(in_place(line, [(0, cut.start()), (second, len(free))]).parts, join)


def _with_other_end(line: Line, free: str) -> Expansion | None:
    """With a full stop or without one, a model takes the same words for another kind of text."""
    end = len(free)
    if free[-1:].isalpha():
        pieces = [copied(line, 0, end), Piece("。" if _UNSPACED.match(free[-1]) else ".", end, end)]
        return Expansion([part_of(line, pieces)], lambda texts: regex.sub(r"[.。]\Z", "", texts[0]))
    if free[-1:] in (".", "。") and free[-2:-1].isalpha():
        return Expansion([part_of(line, [copied(line, 0, end - 1)])], lambda texts: _with_stop(texts[0]))
    return None


def _with_stop(text: str) -> str:
    return text if text.endswith((".", "。")) else text + ("。" if _UNSPACED.match(text[-1:]) else ".")
