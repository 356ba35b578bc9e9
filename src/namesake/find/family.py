"""What a pattern family is: a function that revises the spans found so far."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import regex

from namesake.text.scripts import ATTACHING
from namesake.text.spans import Span

# A letter or digit of a script that parts its words. Any other may touch code, as in `使用--force选项`.
SPACED = rf"[[\p{{L}}\p{{M}}\p{{Nd}}]--[{ATTACHING}]]"


class Context(NamedTuple):
    """The source's language, also for a translation, and the formats that a file declares for the line."""

    language: str | None = None
    dialects: Sequence[str] = ()
    is_source: bool = True


# Takes and gives sorted spans that do not overlap. It sees every line, so it starts with a cheap test.
Family = Callable[[str, list[Span], Context], list[Span]]


def cover(spans: list[Span], new: Iterable[Span]) -> list[Span]:
    """`spans` with the sorted `new` ones, which replace those that they hold.

    A new span is left out if it cuts into an old one, lies inside one, or overlaps an earlier new one.
    """
    result: list[Span] = []
    done = 0
    for span in new:
        first, last = bisect_left(spans, (span.start,)), bisect_left(spans, (span.end,))
        if result and span.start < result[-1].end:
            continue
        if (first and spans[first - 1].end > span.start) or (last and spans[last - 1].end > span.end):
            continue
        result += [*spans[done:first], span]
        done = last
    return result + spans[done:] if result else spans


@cache
def compiled(expression: str) -> regex.Pattern[str]:
    """In verbose syntax with set operations. Compiling on first use keeps a command quick to start."""
    return regex.compile(expression, regex.VERBOSE | regex.V1)


def matches(expression: str, line: str, label: str) -> list[Span]:
    return [Span(*match.span(), label) for match in compiled(expression).finditer(line)]
