"""A file of messages as a tree of entries, each with its offsets, so that an edit touches nothing else."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, decode
from namesake.formats.units import Held

MAX_DEPTH = 50

# The text from one offset up to another, and what takes its place.
Edit = tuple[int, int, str]


class Form(NamedTuple):
    """An entry is the plural form `category` of a message. Its name is `stem` + `category`."""

    stem: str
    category: str
    start: int  # Where the file spells the category.
    is_ordinal: bool = False


@dataclass(slots=True, eq=False)
class Entry:
    """A message, which has `text`; a group, which has `children`; or else something that is only copied."""

    name: str
    start: int
    value: tuple[int, int]  # A message as the file spells it, or the inside of a group.
    stop: int
    end: int  # After the comma and the comment that follow it on its line.
    text: str | None = None
    children: list["Entry"] | None = None
    form: Form | None = None
    comma: int | None = None
    is_whole: bool = False  # A group that is of no use with a message missing, as a list is.
    is_private: bool = False  # It belongs in the source's file alone.
    dialects: tuple[str, ...] = ()
    tags: Mapping[str, Held] = field(default_factory=dict)
    spellings: Mapping[str, str] = field(default_factory=dict)  # For the markup in `text`.

    def messages(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Entry"]]:
        for child in self.children or ():
            if child.text is not None:
                yield (*path, child.name), child
            elif child.children:
                yield from child.messages((*path, child.name))


class FileText:
    """The characters of a file, and the way back to its bytes."""

    def __init__(self, file: InputFile) -> None:
        self.file, self.raw = file, file.content()
        self.text = decode(self.raw, file)
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    def line(self, position: int) -> int:
        return bisect_left(self._line_ends, position) + 1

    def mistake(self, position: int, words: str) -> NamesakeError:
        return NamesakeError(f"{self.file}, line {self.line(position)}: {words}")

    def too_deep(self, position: int) -> NamesakeError:
        return self.mistake(position, f"nested deeper than the limit of {MAX_DEPTH} levels. Flatten it.")

    def with_newlines(self, text: str) -> str:
        """With the file's own line ends."""
        return text.replace("\r\n", "\n").replace("\n", self.newline)

    def encoded(self, text: str) -> bytes:
        if text == self.text:
            return self.raw
        return text.encode("utf-8-sig" if self.raw.startswith(b"\xef\xbb\xbf") else "utf-8")

    @cached_property
    def _line_ends(self) -> list[int]:
        return [end.start() for end in re.finditer("\n", self.text)]


def edited(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """Insertions at one place keep their order."""
    pieces = []
    for first, last, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[start:first], new]
        start = last
    return "".join([*pieces, text[start:end]])
