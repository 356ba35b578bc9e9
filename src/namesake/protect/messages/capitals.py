"""Text in capitals is translated in normal case, which is what models know, and put in capitals again."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from namesake.check.variants import Piece
from namesake.find.casing import in_usual_case, upper
from namesake.find.patterns import blank
from namesake.protect.messages.expansion import Expansion, Line, Setting, part_of
from namesake.text.sentence_ends import sentence_gaps
from namesake.text.sentences import Range
from namesake.text.spans import Span, merge, replace

_CAPITALS = regex.compile(r"\p{Lu}{3}")
# `ß` has no capital in most spelling.
_LOWER = regex.compile(r"(?!ß)\p{Ll}")
_HEADING = regex.compile(r"[^\p{Ll}:]*\p{Lu}{4}:(?P<gap>\s+)(?=\S)")


def in_normal_case(line: Line, setting: Setting) -> Expansion | None:
    """For a line, a sentence, or a heading such as `WARNUNG:`. Any other word in capitals is a name."""
    text = line.text
    if not _CAPITALS.search(text):
        return None
    spans = setting.finder.find(text, line.dialects)
    free = blank(text, spans)
    parts, places, shouted = [], [], []
    for start, end in _stretches(text, free, spans, setting.source):
        words = {} if _LOWER.search(free, start, end) else in_usual_case(free[start:end], setting.source)
        old = [span.shifted(start) for span in words]
        pieces, position = [], start
        for span, word in zip(old, words.values(), strict=True):
            pieces += [Piece(text[position : span.start], position, span.start), Piece(word, *span[:2])]
            position = span.end
        parts.append(part_of(line, [*pieces, Piece(text[position:end], position, end)]))
        places.append(Span(start, end, ""))
        shouted.append(bool(words))
    if not any(shouted):
        return None

    def join(texts: Sequence[str]) -> str:
        cased = [
            _in_capitals(new, part.line, setting) if is_shouted else new
            for new, part, is_shouted in zip(texts, parts, shouted, strict=True)
        ]
        return replace(text, places, cased)[0]

    return Expansion(parts, join)


def _stretches(text: str, free: str, spans: Sequence[Span], language: str) -> Iterator[Range]:
    edges = [0, *(place for gap in sentence_gaps(text, language, spans) for place in gap), len(text)]
    for start, end in list(pairwise(edges))[::2]:
        if (heading := _HEADING.match(free, start, end)) and _LOWER.search(free, start, end):
            yield start, heading.start("gap") - 1
            start = heading.end()
        yield start, end


def _in_capitals(translation: str, source: Line, setting: Setting) -> str:
    """But for the spans, and for a term whose own capitals show that it is always spelt so: `iPhone`."""
    kept = {span.text(source.text) for span in setting.spans(source)}
    kept |= {term for _, term in setting.finder.terms(source.text) if regex.search(r"\p{L}\p{Lu}", term)}
    copies = (
        Span(*found.span(), "")
        for text in sorted(kept, key=len, reverse=True)
        for found in regex.finditer(regex.escape(text), translation)
    )
    spans = merge(setting.spans_in_translation(translation, source), copies)
    edges = [0, *(place for span in spans for place in span[:2]), len(translation)]
    texts = [translation[start:end] for start, end in pairwise(edges)]
    return "".join(text if index % 2 else upper(text, setting.target) for index, text in enumerate(texts))
