"""What a pattern family is: a function that revises the spans found so far."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from namesake.text.spans import Span


class Context(NamedTuple):
    """The source's language, also for a translation, and the formats that a file declares for the line."""

    language: str | None = None
    dialects: Sequence[str] = ()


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
