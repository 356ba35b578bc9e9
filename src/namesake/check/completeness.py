"""Faults of a line as a whole: empty, copied, cut short, looping, or without its edges or accelerator."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import eq

import regex

from namesake.check.problems import Problem, Severity
from namesake.find.accelerators import find_accelerator, marks
from namesake.text.languages import base_language
from namesake.text.scripts import ATTACHING, UNSPACED
from namesake.text.spans import Span, between, merge

_VISIBLE = regex.compile(r"[^\s\p{Cc}\p{Cf}]")
_WORD = regex.compile(rf"[{UNSPACED}]|[[\w\p{{M}}]--[{UNSPACED}]]+", regex.V1)
_PROSE_WORD = regex.compile(
    r"[\p{Pi}\p{Pf}\"'(¿¡„]*(\p{L}[\p{L}\p{M}'’]*(?:-[\p{L}\p{M}]+)?)[\p{P}--[/\\_]]*", regex.V1
)
_UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
# These need no space beside them: full-width punctuation has its own.
_SPACELESS = regex.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
_DENSE = regex.compile(rf"[{ATTACHING}]")
# How many letters of an alphabet a character is worth, less the one that it counts as anyway.
_EXTRA_LETTERS = (
    (re.compile("[\u3400-\u9fff]+"), 2.2),
    (re.compile("[\uac00-\ud7a3]+"), 1.4),
    (re.compile("[\u3040-\u30ff]+"), 0.4),
)
# A stop after an initial, an ordinal or a short title such as `Dr.` ends no sentence.
_SENTENCE_END = regex.compile(
    r"""(?: (?<! \b(?:\w|\d\d|\p{Lu}\p{Ll}{1,2}) | \. ) \. | [!?؟।۔።։] )
    [\p{Pi}\p{Pf}\p{Pe}"']*+ \s++ (?=[^\p{Ll}])
    | [。！？] [\p{Pf}\p{Pe}]*+ (?=\s*+\w)""",
    regex.VERBOSE,
)
_ANY_STOP = regex.compile(
    r"[.!?؟।۔።։][\p{Pi}\p{Pf}\p{Pe}\"']*+\s++(?=[^\p{Ll}])|[。！？][\p{Pf}\p{Pe}]*+(?=\s*+\w)"
)
# A translation's usual length beside that of English, where it is far from the same.
_LENGTHS = dict.fromkeys(("de", "fr", "es", "it", "pt", "ca", "nl", "el", "ro", "bg"), 1.15) | dict.fromkeys(
    ("ar", "he", "ja", "zh"), 0.8
)
_WITHOUT_STOPS = ("th", "lo")
# Shares of the usual length. Under the first, a sentence fewer was dropped, not joined to another.
_SHORT, _FAR_TOO_SHORT = 0.7, 0.35
_SHORTEST_CUT = 50
_LONGEST_LOOP = 40
_LONGEST_QUOTE = 60


class Completeness:
    def __init__(self, source_language: str, target_language: str) -> None:
        source, target = base_language(source_language), base_language(target_language)
        self._may_copy = source == target
        self._has_stops = target not in _WITHOUT_STOPS
        self._usual_length = _LENGTHS.get(target, 1.0) / _LENGTHS.get(source, 1.0)

    def problems(self, source: str, output: str, spans: Sequence[Span]) -> list[Problem]:
        """`spans` are what the source has that needs no translating."""
        wanted, found = source.strip(), output.strip()
        if not found[:1].isalnum() and _is_empty(source, output, spans):
            return [_whole("empty", "LINE", source, _quoted(wanted), "error")]
        problems = []
        if wanted == found:
            if not self._may_copy and _is_prose(source, spans):
                problems.append(_whole("untranslated", "LINE", source, _quoted(wanted)))
        else:
            if dropped := self._dropped(wanted, found):
                problems.append(_whole("dropped", "SENTENCE", source, dropped))
            if (loop := _loop(found)) and not (
                _loop(wanted, lenient=True) and len(found) < 3 * _length(wanted)
            ):
                problems.append(_whole("repeated", "WORDS", source, _quoted(loop)))
            if "&" in source or "_" in source:
                problems += _accelerator_problems(source, output)
        if wanted and len(wanted) < len(source):
            problems += _edge_problems(source, output)
        return problems

    def _dropped(self, source: str, output: str) -> str | None:
        """How much is missing, in words for the reader."""
        usual = _length(source) * self._usual_length
        if len(output) >= _SHORT * usual or (length := _length(output)) >= _SHORT * usual:
            return None
        before, after = len(_SENTENCE_END.findall(source)) + 1, len(_ANY_STOP.findall(output)) + 1
        if after < before and self._has_stops:
            return f"{before - after} of {before}"
        return "most of the text" if length < _FAR_TOO_SHORT * usual and usual >= _SHORTEST_CUT else None


def word_count(text: str, spans: Sequence[Span]) -> int:
    """Of the words outside the spans. In a script without spaces, each character is one."""
    return sum(word[0].isalpha() for gap in between(text, merge(spans)) for word in _WORD.findall(gap))


def _whole(kind: str, label: str, source: str, text: str, severity: Severity = "warning") -> Problem:
    """Its span is empty, as no part of the source is to blame."""
    return Problem(kind, label, text, Span(len(source), len(source), label), severity)


def _quoted(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def _is_empty(source: str, output: str, spans: Sequence[Span]) -> bool:
    """A word or two may become a sign, as `and` becomes `、`, but a sentence may not."""
    if not _VISIBLE.search(output):
        return bool(_VISIBLE.search(source))
    return not any(map(str.isalnum, output)) and word_count(source, spans) > 3


def _is_prose(source: str, spans: Sequence[Span]) -> bool:
    """Whether the text is surely a phrase of a language, and no name, loan word or command."""
    text = " ".join(between(source, merge(spans)))
    if len(_UNSPACED_LETTER.findall(text)) >= 8:
        return True
    pieces = [piece for piece in text.split() if len(piece) > 1 or piece.isalpha()]
    words = [word[1] for piece in pieces if (word := _PROSE_WORD.fullmatch(piece))]
    if len(words) < 0.75 * len(pieces) or len(words) < (5 if source.lstrip()[:1].islower() else 3):
        return False
    # A name's words have capitals, but for short ones inside it: `Ursula von der Leyen`.
    common = [word for word in words if word == word.lower()]
    return any(len(word) > 3 for word in common) or words[-1] in common or len(common) > 2


def _length(text: str) -> float:
    if text.isascii() or max(text) < "\u3040":
        return len(text)
    return len(text) + sum(extra * sum(map(len, run.findall(text))) for run, extra in _EXTRA_LETTERS)


def _loop(text: str, *, lenient: bool = False) -> str | None:
    """What comes again and again: a word four times running, a phrase three times, or a long one twice."""
    words = text.lower().split()
    is_spaced = len(text) < 12 * len(words)
    if is_spaced and not lenient and not _may_loop(words):
        return None
    words = _WORD.findall(text.lower())
    if not (is_spaced or lenient or _may_loop(words)):
        return None
    long = 12 if _DENSE.search(text) else 6
    for period in range(1, min(len(words) // 2, _LONGEST_LOOP) + 1):
        repeats = 1 if period >= long else (3 if period == 1 else 2) - lenient
        start = bytes(map(eq, words, words[period:])).find(b"\x01" * (period * repeats))
        if start >= 0 and any(word[0].isalpha() for word in words[start : start + period]):
            return " ".join(words[start : start + period])
    return None


def _may_loop(words: Sequence[str]) -> bool:
    """A quick test: in a loop, some pair of words comes twice, though the first and last may differ."""
    return len(set(words)) < len(words) - 1 and len(set(pairwise(words))) < len(words) - 1


def _accelerator_problems(source: str, output: str) -> Iterator[Problem]:
    if not (wanted := find_accelerator(source)):
        return
    before, after = (sum(mark.marker == wanted.marker for mark in marks(text)) for text in (source, output))
    if after != before:
        span = Span(wanted.start, wanted.end + (not wanted.is_appended), "ACCELERATOR")
        kind = "lost" if after < before else "duplicated"
        yield Problem(kind, span.label, wanted.marker + wanted.key, span, "warning")


def _edge_problems(source: str, output: str) -> Iterator[Problem]:
    """A program joins such a text to another, and counts on the space between them."""
    for side, edge, span in (
        ("start", 0, Span(0, len(source) - len(source.lstrip()), "WHITESPACE")),
        ("end", -1, Span(len(source.rstrip()), len(source), "WHITESPACE")),
    ):
        if source[edge] == "\n" and output[edge] != "\n":
            yield Problem("lost", span.label, f"line break at the {side}", span, "warning")
        elif source[edge].isspace() and not (output[edge].isspace() or _SPACELESS.match(output[edge])):
            yield Problem("lost", span.label, f"space at the {side}", span, "warning")
