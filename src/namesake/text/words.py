"""A word splitter for any language, with offsets into the raw line."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import regex

from namesake.text.scripts import UNSPACED
from namesake.text.spans import Span

T = TypeVar("T")

CACHED_CHUNKS, LONGEST_CACHED_CHUNK = 500_000, 40
# Scripts that are written without spaces are split by character.
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_WORD = regex.compile(rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*|(?=\S)\X", regex.VERSION1)
# Text in printable Latin letters needs none of that, and `re` splits it several times faster.
_BEYOND_LATIN = re.compile(r"[^ -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u20ac]")
_LATIN_WORD = re.compile(r"[^\W_]+|\S")


class ChunkCache(dict[str, T]):
    """What a function gives for each chunk of text between spaces. A corpus repeats most of its chunks."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, chunk: str) -> T:
        if len(self) >= CACHED_CHUNKS:
            self.clear()
        result = self._function(chunk)
        if len(chunk) <= LONGEST_CACHED_CHUNK:
            self[chunk] = result
        return result


class WordEdges(NamedTuple):
    """A line's `words`, by their numbers."""

    line: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, line: str) -> "WordEdges":
        found = words(line)
        return cls(line, [word.start for word in found], [word.end for word in found])

    def text(self, number: int) -> str:
        return self.line[self.starts[number] : self.ends[number]]

    def touching(self, span: Span) -> range:
        """The words that overlap it."""
        return range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))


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


def token_reader() -> Callable[[str], list[str]]:
    """As `tokens` with no masks, and faster over a corpus."""
    chunks = ChunkCache(tokens)
    return lambda line: [token for chunk in line.split(" ") for token in chunks[chunk]]


def token_pairs(pairs: Iterable[Sequence[str]]) -> Iterator[tuple[list[str], list[str]]]:
    """The readers' caches are freed with the last pair."""
    one, other = token_reader(), token_reader()
    for source, target in pairs:
        yield one(source), other(target)


def occurrences(text: str, line: str, label: str) -> list[Span]:
    """Where `text` stands in the line as whole words."""
    found = []
    start = line.find(text) if text else -1
    while start >= 0:
        end = start + len(text)
        # No word crosses a space, so only the chunks around it are split.
        chunks = line[(offset := line.rfind(" ", 0, start) + 1) : line.find(" ", end) % (len(line) + 1)]
        edges = [match.span() for match in word_matches(chunks)]
        if any(start == offset + one for one, _ in edges) and any(end == offset + one for _, one in edges):
            found.append(Span(start, end, label))
        start = line.find(text, start + 1)
    return found


def word_matches(text: str) -> Iterator[re.Match[str] | regex.Match[str]]:
    return _word_pattern(text).finditer(text)


def _split(line: str, start: int, end: int) -> list[Span]:
    return [Span(match.start(), match.end(), "") for match in _word_pattern(line).finditer(line, start, end)]


def _word_pattern(line: str) -> re.Pattern[str] | regex.Pattern[str]:
    return _WORD if _BEYOND_LATIN.search(line) else _LATIN_WORD
