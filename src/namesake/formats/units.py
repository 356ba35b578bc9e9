"""What every document format provides."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol


class Rejected(Exception):
    """Why a unit cannot take its translation."""


class Unit(NamedTuple):
    """`fill` takes a translation for each text, or raises Rejected and changes nothing."""

    line: int
    name: str
    texts: list[str]
    fill: Callable[[list[str]], None]


class DeclaredLanguages(NamedTuple):
    line: int
    source: str | None
    target: str | None


class Document(Protocol):
    def languages(self) -> Iterable[DeclaredLanguages]: ...

    def untranslated(self, target_language: str) -> Iterable[Unit]: ...

    def content(self) -> bytes: ...
