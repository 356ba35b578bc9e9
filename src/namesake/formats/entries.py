"""A file of messages as a tree of entries, each with its offsets, so that an edit touches nothing else."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, decode
from namesake.formats.units import Held

MAX_DEPTH = 50
# An empty line, but none inside a comment.
_HEAD_GAP = re.compile(r"(?ms)^[ \t]*+/\*.*?(?:\*/|\Z)|(\r?\n)(?=[ \t]*+\r?\n)")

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
    shell: tuple[str, str] = ("", "")  # What a value needs around it, where there is none, as in `<a/>`.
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

    def __init__(self, file: InputFile, encoding_of: Callable[[bytes], str] = json.detect_encoding) -> None:
        self.file, self.raw = file, file.content()
        self.encoding = encoding_of(self.raw)
        self.text = decode(self.raw, file, self.encoding.removesuffix("-sig").upper())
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
        if self.raw.startswith(b"\xfe\xff"):
            return ("\ufeff" + text).encode("utf-16-be")
        # Only a comment from another file can hold what the encoding lacks.
        return text.encode(self.encoding, "backslashreplace")

    def changed(self, text: str) -> "FileText":
        """The same file with another text."""
        other = copy(self)
        other.text, other.raw = text, self.encoded(text)
        vars(other).pop("_line_ends", None)
        return other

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


def line_group(entries: list[Entry], file: FileText) -> Entry:
    """The root of a file with an entry on each line. It begins after the comments that head the file."""
    end = len(file.text.rstrip())
    head = file.text[: entries[0].start] if entries else ""
    gaps = [found.start() for found in _HEAD_GAP.finditer(head) if found[1]]
    start = gaps[-1] if gaps else 0 if entries else end
    return Entry("", 0, (start, len(file.text)), len(file.text), len(file.text), children=entries)
