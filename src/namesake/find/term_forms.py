"""Find many terms at once in any of their forms, word by word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

import regex

from namesake.find.inflection import LETTER, Inflection

Value = TypeVar("Value")
# A word of a term, and whether the term is a name.
_Word = tuple[str, bool]

# Each space and sign is a piece by itself, and must be the same in the text as in the term.
_PIECE = regex.compile(rf"{LETTER}+|.", regex.V1 | regex.DOTALL)
_REMEMBERED = 20_000


class TermForms(Generic[Value]):
    def __init__(self, terms: Iterable[tuple[str, bool, Value]], inflection: Inflection) -> None:
        """Each term comes with whether it is a name, and with what a match gives."""
        self._inflection = inflection
        # A trie, whose nodes are numbers. The root is 0.
        self._next: dict[tuple[int, _Word], int] = {}
        self._values: dict[int, Value] = {}
        for term, is_name, value in terms:
            node = 0
            for piece in _PIECE.findall(term):
                node = self._next.setdefault((node, (piece, is_name)), len(self._next) + 1)
            self._values[node] = value
        self._by_key: defaultdict[str, list[_Word]] = defaultdict(list)
        for word in dict.fromkeys(word for _, word in self._next):
            for key in inflection.term_keys(word[0]):
                self._by_key[key].append(word)
        self._bases = lru_cache(_REMEMBERED)(self._find_bases)

    def find(self, text: str) -> Iterator[tuple[int, int, Value]]:
        """The start, end and value of every match. Of those in one place, the closest spelling is first."""
        begun: list[tuple[int, int]] = []
        for piece in _PIECE.finditer(text):
            bases = self._bases(piece[0])
            begun = [
                (start, following)
                for start, node in (*begun, (piece.start(), 0))
                for base in bases
                if (following := self._next.get((node, base)))
            ]
            for start, node in begun:
                if node in self._values:
                    yield start, piece.end(), self._values[node]

    def _find_bases(self, piece: str) -> list[_Word]:
        """The words of terms that this piece of a text is a form of."""
        near = {word for key in self._inflection.text_keys(piece) for word in self._by_key.get(key, ())}
        bases = [
            (base, is_name) for base, is_name in near if self._inflection.is_form(piece, base, name=is_name)
        ]
        return sorted(
            bases, key=lambda word: (word[0] != piece, word[0].casefold() != piece.casefold(), word)
        )
