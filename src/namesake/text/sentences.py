"""Cut a line into stretches that a model can translate. What lies between them is kept as it is."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import regex

from namesake.text.spans import MARK

Range = tuple[int, int]

# Tabs and the line breaks other than a line feed lay text out, and no model has learnt them.
STRETCH = regex.compile(r"[^\s\x00-\x1f](?:[^\x00-\x1f\x85\u2028\u2029]*[^\s\x00-\x1f])?")
CLOSERS = rf"[\"'“”‘’«»)\]」』）{MARK}]{{0,8}}"
# The repeats are possessive, or they would give up a character to get past the lookahead.
SENTENCE_END = regex.compile(
    rf"[.!?…]{CLOSERS}(?P<gap>\s++)(?!\p{{Ll}})|[。！？][」』）]*+(?P<gap>\s*+)(?![。！？])"
)
LAST_WORD = regex.compile(rf"(?r)[\w.{MARK}]+\Z")
LONGEST_ABBREVIATION = 20
# Where to cut a sentence that is still too long, best first.
WEAKER_BREAKS = (
    regex.compile(r"[.;:!?](?P<gap>\s+)"),
    regex.compile(r"(?:[,)–—](?P<gap>\s+)|[、，；](?P<gap>\s*))"),
    regex.compile(r"(?P<gap>\s+)"),
)


class SentenceSplitter:
    def __init__(
        self, language: str, split_above: float, max_length: float, gaps: Sequence[Range] | None = None
    ) -> None:
        """With the sorted `gaps` between a text's sentences, it is split at those, however short it is."""
        self._language, self._max_length, self._gaps = language, max_length, gaps
        self._split_above = split_above if gaps is None else -1

    def split(
        self, text: str, size: Callable[[int, int], int], start: int = 0, end: int | None = None
    ) -> Iterator[Range]:
        """`size` counts the subwords between two offsets."""
        for stretch in STRETCH.finditer(text, start, end):
            if size(*stretch.span()) <= min(self._split_above, self._max_length):
                yield stretch.span()
                continue
            for sentence in self._sentences(text, *stretch.span()):
                yield from self._shortened(text, *sentence, size)

    def _sentences(self, text: str, start: int, end: int) -> Iterator[Range]:
        if self._gaps is None:
            stops = SENTENCE_END.finditer(text, start, end)
            gaps: Sequence[Range] = [
                s.span("gap") for s in stops if not self._is_abbreviation(text, s.start())
            ]
        else:
            gaps = self._gaps[bisect_left(self._gaps, (start + 1,)) : bisect_left(self._gaps, (end,))]
        for gap in gaps:
            if gap[1] < end:
                yield start, gap[0]
                start = gap[1]
        yield start, end

    def _is_abbreviation(self, text: str, stop: int) -> bool:
        word = LAST_WORD.search(text[max(0, stop - LONGEST_ABBREVIATION) : stop])
        if text[stop] != "." or not word:
            return False
        # One character is an initial, a masked number or an ordinal.
        return len(word[0]) == 1 or word[0] in abbreviations(self._language)

    def _shortened(self, text: str, start: int, end: int, size: Callable[[int, int], int]) -> Iterator[Range]:
        if end - start < 2 or size(start, end) <= self._max_length:
            yield start, end
            return
        middle, margin = (start + end) // 2, (end - start) // 4
        gap = (middle, middle)
        for pattern in WEAKER_BREAKS:
            gaps = [found.span("gap") for found in pattern.finditer(text, start, end) if found.end() < end]
            if central := [g for g in gaps if g[0] <= end - margin and g[1] >= start + margin]:
                gap = min(central, key=lambda candidate: abs(candidate[0] - middle))
                break
        yield from self._shortened(text, start, gap[0], size)
        yield from self._shortened(text, gap[1], end, size)


@cache
def abbreviations(language: str) -> frozenset[str]:
    from sacremoses.corpus import NonbreakingPrefixes  # Slow to import, and short lines never need it.

    code = regex.split("[-_]", language)[0].lower()
    return frozenset(NonbreakingPrefixes().words(code))
