"""A table of the names that may stand beside a number, looked up where they would begin."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from namesake.text.scripts import ATTACHING

# A guess, such as an inflected name or the `in` of `5 in`, can bear a translation out but never accuses it.
Form = Literal["symbol", "word", "guess"]

_LONGEST = 48
_SHORTEST_STEM = 3
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{ATTACHING}]]"
_IS_LETTER = regex.compile(_LETTER, regex.V1).match
_GOES_ON = regex.compile(rf"{_LETTER}|[0-9_²³]", regex.V1).match
_ENDING = regex.compile(rf"{_LETTER}{{0,4}}+(?!{_LETTER})", regex.V1).match
_COMPOUND = regex.compile(rf"{_LETTER}*+", regex.V1).match
_JOINED = regex.compile(r"['’.-]\p{L}").match  # `l'an`, `T-Shirts`, `a.m.`
_INFLECTION = re.compile("e?[ns]|[aeiouyų]|[aeiou]i?[ms]|[аеиуы]|о[вм]|ів|а[хм]и?").fullmatch
_LAST_VOWELS = re.compile("[aeiouyąęėįųūаеиоуыьюяіє]+s?$")


class Name(NamedTuple):
    """`meanings` has several where the name is ambiguous, as `pounds` is."""

    start: int
    end: int
    meanings: frozenset[str]
    form: Form


class _Entry(NamedTuple):
    text: str
    meanings: frozenset[str]
    form: Form
    cased: bool
    is_stem: bool


class Lexicon:
    def __init__(self) -> None:
        self._names: defaultdict[tuple[str, bool], dict[str, Form]] = defaultdict(dict)
        self._index: dict[str, list[_Entry]] = {}
        self._openers: set[str] = set()  # What stands before a space in a name.
        self._find_in_word = lru_cache(maxsize=4096)(self._find)

    def add(self, text: str, meaning: str, form: Form) -> None:
        """Symbols and guesses match in their own case, and words in any."""
        text = " ".join(text.split())
        cased = form != "word"
        known = self._names[text if cased else _lower(text), cased]
        if text and known.get(meaning, "guess") == "guess":
            known[meaning] = form

    def finish(self) -> None:
        """Call this once, after the last `add`."""
        entries = []
        for (text, cased), known in self._names.items():
            as_word = self._names.get((_lower(text), False), {})
            meanings = frozenset(known | as_word)
            form: Form = next(
                (form for form in (*known.values(), *as_word.values()) if form != "guess"), "guess"
            )
            entries.append(_Entry(text, meanings, form, cased, False))
            self._openers.update(_lower(text).split()[:-1][:1])
            stem = _LAST_VOWELS.sub("", text)
            if (
                not cased
                and len(stem) >= _SHORTEST_STEM
                and len(text) > _SHORTEST_STEM
                and _IS_LETTER(stem[-1])
            ):
                entries.append(_Entry(stem, meanings, "guess", False, True))
        for entry in sorted(entries, key=lambda entry: (-len(entry.text), entry.is_stem, not entry.cased)):
            self._index.setdefault(_lower(entry.text[:2]), []).append(entry)
        for key in [key for key in self._index if len(key) == 2]:
            self._index[key] += self._index.get(key[0], [])

    def at(self, line: str, start: int) -> Name | None:
        """The longest name that begins here."""
        words = line[start : start + _LONGEST].split(None, 1)
        if not words or not line.startswith(words[0], start):
            return None
        if _lower(words[0]) in self._openers:
            return self._find(line, start)
        # The same few words follow most numbers.
        name = self._find_in_word(words[0])
        return name and Name(start, start + name.end, name.meanings, name.form)

    def _find(self, line: str, start: int = 0) -> Name | None:
        key = _lower(line[start : start + 2])
        entries = self._index.get(key) or self._index.get(key[:1])
        if not entries:
            return None
        exact = line[start : start + _LONGEST].replace("\u00a0", " ").replace("\u202f", " ")
        folded = _lower(exact).replace("-", " ")
        for text, meanings, form, cased, is_stem in entries:
            if not (exact if cased else folded).startswith(text):
                continue
            end = start + len(text)
            if is_stem:
                # A long stem may begin a compound, such as `Prozentpunkte`.
                if ending := (_COMPOUND if len(text) > 5 else _ENDING)(line, end):
                    inflected = len(text) > 5 and _INFLECTION(ending[0]) and not text.endswith("bit")
                    return Name(start, ending.end(), meanings, "word" if inflected else form)
            elif not _IS_LETTER(text[-1]):
                return Name(start, end, meanings, form)
            elif not _GOES_ON(line, end):
                return Name(start, end, meanings, "guess" if len(text) == 1 and _JOINED(line, end) else form)
        return None


def _lower(text: str) -> str:
    """In lower case, and as long as it was."""
    return text.replace("İ", "i").lower()
