"""A word splitter for any language, with offsets into the raw line."""

import re
from collections.abc import Sequence

import regex

from namesake.text.scripts import UNSPACED
from namesake.text.spans import Span

# Scripts that are written without spaces are split by character.
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_WORD = regex.compile(rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*|(?=\S)\X", regex.VERSION1)
# Text in printable Latin letters needs none of that, and `re` splits it several times faster.
_BEYOND_LATIN = re.compile(r"[^ -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u20ac]")
_LATIN_WORD = re.compile(r"[^\W_]+|\S")


def words(line: str, keep: Sequence[Span] = ()) -> list[Span]:
    """Runs of letters and digits, and each other visible character by itself.

    Each span in `keep` is one word and keeps its label. The other words have an empty label.
    """
    found: list[Span] = []
    position = 0
    for span in sorted(keep):
        found += _split(line, position, span.start)
        found.append(span)
        position = span.end
    return found + _split(line, position, len(line))


def tokens(line: str, masks: Sequence[Span] = ()) -> list[str]:
    """The lower-cased words. A mask becomes `<LABEL>`, which no text spells, as `<` is a word by itself."""
    if not masks:
        return list(map(str.lower, _word_pattern(line).findall(line)))
    return [f"<{word.label}>" if word.label else word.text(line).lower() for word in words(line, masks)]


def occurrences(text: str, line: str, label: str) -> list[Span]:
    """Where `text` stands in the line as whole words."""
    if not text or text not in line:
        return []
    edges = [match.span() for match in _word_pattern(line).finditer(line)]
    ends = {end for _, end in edges}
    starts = [start for start, _ in edges if line.startswith(text, start)]
    return [Span(start, start + len(text), label) for start in starts if start + len(text) in ends]


def _split(line: str, start: int, end: int) -> list[Span]:
    return [Span(match.start(), match.end(), "") for match in _word_pattern(line).finditer(line, start, end)]


def _word_pattern(line: str) -> re.Pattern[str] | regex.Pattern[str]:
    return _WORD if _BEYOND_LATIN.search(line) else _LATIN_WORD
