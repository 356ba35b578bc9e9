"""A long line in overlapping windows, so that a name at the edge of one is read with context in the next."""

from collections.abc import Iterator
from typing import NamedTuple


class Window(NamedTuple):
    """The characters or pieces that a tagger reads, and those of them on which it is believed."""

    read: slice
    believed: range


def windows(length: int, size: int, margin: int, text: str = "") -> Iterator[Window]:
    """Given the `text`, a window starts at a word where it can."""
    first = 0
    while first < length:
        start = max(first - margin, 0)
        if start:
            start = text.find(" ", start, first) + 1 or start
        end = min(start + size, length)
        last = end if end == length else end - margin
        yield Window(slice(start, end), range(first, last))
        first = last
