"""Find the terms of a glossary, or the names of a dictionary, in a line."""

import copy
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import ahocorasick
import regex

from namesake.find.inflection import inflection_of
from namesake.find.term_forms import TermForms
from namesake.text.scripts import ATTACHING
from namesake.text.spans import GLOSSARY_LABEL, Span

# Typographic forms of the space, the apostrophe and the hyphen.
_PLAIN_FORMS = {"’": "'", "\u2010": "-", "\u2011": "-"}
_ODD_SPACE = regex.compile(r"[^\S ]")
# What normalises as one. The bound keeps a line of nothing but accents linear.
_CLUSTER = regex.compile(r"\s+|.[\p{M}\u1160-\u11ff]{0,30}", regex.DOTALL)

_VERB_FORM = regex.compile(r"(?i)(?:ed|ing)\Z")
# How a verb ends in a dictionary of some language. In other scripts, any word may be one.
_INFINITIVE = regex.compile(
    r"(?i)(?:[rntćaäåæiîă]|[rs]e|[^c]e|m[ae]k|t[ei]s|ть|чь|ти|ся|сь|[мая])\b|[^\p{Latin}\p{Cyrillic}\P{L}]"
)

_LETTERS = frozenset(filter(str.isalpha, map(chr, range(0x530))))
_MARK = regex.compile(r"\p{M}")
_WORD = regex.compile(r"[[\w\u00ad]--[\ufe0f\u20e3]]", regex.V1)
_KATAKANA = regex.compile(r"[\p{Katakana}ーｰﾞﾟ]")
_HANGUL = regex.compile(r"\p{Hangul}")
_ATTACHING = regex.compile(f"[{ATTACHING}]")


class Entry(NamedTuple):
    """A term and its translation. A term to keep as it is has itself as its target."""

    source: str
    target: str
    label: str = GLOSSARY_LABEL


class Match(NamedTuple):
    """`inflected` says that the source differs from the entry by more than case, so the target may too."""

    span: Span
    target: str
    inflected: bool


class Glossary:
    """Whole-word matching, with the longest match first. It is exact, unless made by `in_any_form`."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        by_source = {fold(entry.source).strip(): entry for entry in entries}
        by_source.pop("", None)
        self.entries = list(by_source.values())
        self._automaton = ahocorasick.Automaton()
        for source, entry in by_source.items():
            self._automaton.add_word(source, (len(source), entry, source))
        self._automaton.make_automaton()
        self._forms: TermForms[Entry] | None = None

    def in_any_form(self, language: str) -> "Glossary":
        """The same terms, matched across case and inflection in a source of this language."""
        if self._forms or not self.entries:
            return self
        terms = ((fold(entry.source).strip(), entry.source == entry.target, entry) for entry in self.entries)
        glossary = copy.copy(self)
        glossary._forms = TermForms(terms, inflection_of(language))
        return glossary

    def __len__(self) -> int:
        return len(self.entries)

    def find(self, line: str) -> list[Span]:
        return [span for span, _ in self.matches(line)]

    def keys_in(self, line: str) -> list[tuple[int, str]]:
        """The end and the folded source of each exact match of `find`, several times as fast."""
        if not self.entries:
            return []
        text, offsets = _fold_with_offsets(line)
        # Most candidates lie inside a word.
        padded = f" {text} "
        found = [
            (-length, last + 1 - length, source)
            for last, (length, _, source) in self._automaton.iter(text)
            if padded[last + 2] not in _LETTERS or text[last] not in _LETTERS
        ]
        taken, chosen = bytearray(len(text)), []
        for _, first, source in sorted(found):
            stop = first + len(source)
            if taken[first] or taken[stop - 1] or offsets[first] is None or (end := offsets[stop]) is None:
                continue
            starts = padded[first] == " " or _starts_word(text, first)
            if starts and (padded[stop + 1] == " " or _ends_word(text, stop - 1)):
                taken[first:stop] = b"\1" * len(source)
                chosen.append((end, source))
        return sorted(chosen)

    def matches(self, line: str, avoid: Sequence[Span] = ()) -> list[tuple[Span, str]]:
        """As `match`, in the pairs that the check takes."""
        return [(span, target) for span, target, _ in self.match(line, avoid)]

    def match(self, line: str, avoid: Sequence[Span] = ()) -> list[Match]:
        """Sorted matches with no overlap. Of two in one place, the exact one wins.

        A term may cover whole spans of `avoid`, but neither starts nor ends inside one.
        """
        if not self.entries:
            return []
        taken: set[int] = set()
        chosen = []
        longest_first = sorted(self._candidates(line, avoid), key=lambda found: found[0].start - found[0].end)
        for span, entry in longest_first:
            # An earlier match is no shorter, so if it overlaps this one it holds one of its ends.
            if span.start not in taken and span.end - 1 not in taken:
                taken.update(range(span.start, span.end))
                text, term = fold(span.text(line)), fold(entry.source).strip()
                target = span.text(line) if entry.source == entry.target and text == term else entry.target
                chosen.append(Match(span, target, text.casefold() != term.casefold()))
        return sorted(chosen)

    def _candidates(self, line: str, avoid: Sequence[Span]) -> Iterator[tuple[Span, Entry]]:
        text, offsets = _fold_with_offsets(line)
        inside = {position for span in avoid for position in range(span.start + 1, span.end)}
        # `%sFile` holds the word `File`, though a letter comes before it.
        edges = {edge for span in avoid if span.label == "PLACEHOLDER" for edge in (span.start, span.end)}
        exact = (
            (last + 1 - length, last + 1, entry) for last, (length, entry, _) in self._automaton.iter(text)
        )
        for first, stop, entry in chain(exact, self._forms.find(text) if self._forms else ()):
            start, end, last = offsets[first], offsets[stop], stop - 1
            if start is None or end is None or start in inside or end in inside:
                continue
            if _is_verb_for_noun(text[first:stop], entry):
                continue
            if (start in edges or _starts_word(text, first)) and (end in edges or _ends_word(text, last)):
                yield Span(start, end, entry.label), entry


def _is_verb_for_noun(found: str, entry: Entry) -> bool:
    """As English `placed` is for the entry `place`, `Ort`. Only the target tells the part of speech."""
    if not _VERB_FORM.search(found) or _VERB_FORM.search(entry.source) or entry.source == entry.target:
        return False
    is_capitalised = entry.target[:1].isupper() and entry.source[:1].islower()
    return is_capitalised or not _INFINITIVE.search(entry.target)


def fold(text: str) -> str:
    """The form in which terms are compared: NFC, with plain single spaces, apostrophes and hyphens."""
    return _fold_with_offsets(text)[0]


def _fold_with_offsets(line: str) -> tuple[str, Sequence[int | None]]:
    """The folded line, and where each position in it lies in the line (None within a cluster)."""
    plain = line if line.isprintable() else _ODD_SPACE.sub(" ", line)
    if "  " not in plain and unicodedata.is_normalized("NFC", line):
        for form, simple in _PLAIN_FORMS.items():
            plain = plain.replace(form, simple)
        return plain, range(len(line) + 1)
    pieces = []
    offsets: list[int | None] = []
    for found in _CLUSTER.finditer(line):
        cluster = found[0]
        piece = " " if cluster.isspace() else unicodedata.normalize("NFC", _PLAIN_FORMS.get(cluster, cluster))
        pieces.append(piece)
        offsets += [found.start(), *[None] * (len(piece) - 1)]
    return "".join(pieces), [*offsets, len(line)]


def _starts_word(text: str, first: int) -> bool:
    if first == 0:
        return True
    before, edge = text[first - 1], text[first]
    # Korean attaches particles to the end of a word, but nothing to its start.
    return _is_apart(edge, before) and not (_HANGUL.match(before) and _HANGUL.match(edge))


def _ends_word(text: str, last: int) -> bool:
    if last + 1 == len(text):
        return True
    edge, after = text[last], text[last + 1]
    return _is_apart(edge, after) and not _MARK.match(after)


def _is_apart(edge: str, neighbour: str) -> bool:
    """Whether the character beside a term belongs to another word."""
    if not _WORD.match(neighbour):
        return True
    # As in Unicode's word breaking, a run of katakana is one word.
    if _KATAKANA.match(edge) and _KATAKANA.match(neighbour):
        return False
    return bool(_ATTACHING.match(edge) or _ATTACHING.match(neighbour))
