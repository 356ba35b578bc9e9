"""The unit that every format reads, and what a format provides to be audited or filled."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

LanguagePair = tuple[str, str]
State = Literal["untranslated", "unreviewed", "translated"]


class PluralForm(NamedTuple):
    """One translation of a message with a count, and the counts up to 201 for which it is shown."""

    target: str
    counts: frozenset[int] = frozenset()
    line: int | None = None
    misfit: Literal["missing", "surplus", "no rule"] | None = None  # By the rule that the file declares.
    category: str = ""  # CLDR's, in a format that names its forms. The unit's key then names it too.


class Held(NamedTuple):
    """What a tag such as `<x1/>` stands for: a code's native markup, or else text that is only marked."""

    text: str
    is_code: bool


class Unit(NamedTuple):
    """One entry of a file. Its place is its `line` or, in a format that has none, its `key`."""

    source: str
    target: str = ""
    state: State = "translated"
    key: str = ""  # As a message names it, such as `msgid "Open"` or `unit "12"`.
    line: int | None = None
    dialects: tuple[str, ...] = ()  # The declared syntax, such as `c-format` or `no-python-format`.
    plural_source: str | None = None
    forms: tuple[PluralForm, ...] = ()  # With `plural_source`. The first is also `target`.
    source_tags: Mapping[str, Held] = {}
    target_tags: Mapping[str, Held] = {}
    groups: tuple[str, ...] = ()  # In a corpus, units that share one of these stay in one set.

    def directed(self, forward: bool) -> "Unit":
        """For a corpus, which may be read against its own direction."""
        return self if forward else Unit(self.target, self.source)


class Rejected(Exception):
    """Why a unit cannot take its translation."""


class Gap(NamedTuple):
    """What a unit lacks. `fill` takes a translation of each text, or raises Rejected and changes nothing."""

    unit: Unit
    texts: list[str]
    fill: Callable[[list[str]], None]
    forms: Sequence[PluralForm] = ()  # Where the texts are the plural, the form that each is for.


class DeclaredLanguages(NamedTuple):
    line: int | None
    source: str | None
    target: str | None


class Document(Protocol):
    """A localisation file, made from an `InputFile` for each of its format's `files`.

    With one file for each language, a unit's line is in the target's file, and None if that lacks it.
    """

    def languages(self, given: LanguagePair | None) -> LanguagePair:
        """Those given, unless the file contradicts them, or else its own."""

    def units(self, languages: LanguagePair) -> Iterable[Unit]:
        """All of them, whatever their state."""


class FillableDocument(Document, Protocol):
    """One with both languages also has `merge(other)`, which takes what only another such file has."""

    def declared_languages(self) -> Iterable[DeclaredLanguages]: ...

    def gaps(self, target_language: str) -> Iterable[Gap]: ...

    def content(self) -> bytes:
        """The file with what has been filled."""


def place(file: object, line: int | None) -> str:
    return f"{file}, line {line}" if line else str(file)


def one_line(text: str) -> str:
    """A line break, with the indentation around it, becomes a space."""
    return " ".join(filter(None, (line.strip(" \t") for line in text.replace("\r", "\n").split("\n"))))


def shortened(text: str) -> str:
    """For a key that is a whole text."""
    words = " ".join(text.split())
    return words if len(words) <= 40 else words[:39] + "…"
