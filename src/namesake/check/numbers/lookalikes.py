"""Numbers that look like other spans: Turkish `%50`, and neighbours that form a phone number."""

import re
from collections.abc import Sequence

from namesake.find.numbers import plain_digits
from namesake.find.patterns import Patterns
from namesake.find.values.names import names
from namesake.text.spans import Span, merge

_PERCENTAGE = re.compile(r"%([0-9]++(?:[.,][0-9]++)?+)(?![$a-zA-Z])")
_INFLECTED = re.compile(r"%([1-9][0-9]*+)(?=[a-z])")
_GROUPS = re.compile(r"[0-9+()./\s-]+").fullmatch
_NUMBER = re.compile(r"(?<![%0-9])[0-9]++(?:[.,][0-9]++)?+")


def without_chance_groups(source: str, wanted: Sequence[Span], output: str, found: list[Span]) -> list[Span]:
    """The output's spans, with digit groups read as numbers again unless the source has such groups too."""
    groups = [span for span in found if span.label == "IDENTIFIER" and _GROUPS(output, span.start, span.end)]
    if not groups or any(
        span.label == "IDENTIFIER" and _GROUPS(source, span.start, span.end) for span in wanted
    ):
        return found
    digits = set(_NUMBER.findall(source))
    # `0301234567` may be written `030 1234567`.
    by_chance = {span for span in groups if "".join(filter(str.isdecimal, span.text(output))) not in digits}
    parts = (
        part.shifted(span.start)
        for span in by_chance
        for part in Patterns().find_ungrouped(span.text(output))
    )
    return sorted([*(span for span in found if span not in by_chance), *parts])


def with_percentages(
    line: str, spans: list[Span], language: str, other: str, dialects: Sequence[str]
) -> list[Span]:
    """The spans, with a number for each `%50` whose digits are a number of the other line."""
    if "%" not in line:
        return spans
    # Basque joins an ending to the number, as in `%100a`.
    inflected = (match for match in _INFLECTED.finditer(line) if f"{match[1]}%" in other)
    if not (found := [*_PERCENTAGE.finditer(line), *inflected]):
        return spans
    if "%" not in names(language).prefixes or any(name.startswith(("qt", "kde")) for name in dialects):
        return spans
    numbers = {number.replace(",", ".") for number in _NUMBER.findall(plain_digits(other))}
    copied = set(_PERCENTAGE.findall(other))
    starts = {span.start for span in spans if span.label == "PLACEHOLDER"}
    return merge(
        (
            Span(*match.span(1), "NUMBER")
            for match in found
            if match.start() in starts and match[1] not in copied and match[1].replace(",", ".") in numbers
        ),
        spans,
    )
