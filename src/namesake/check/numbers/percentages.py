"""Turkish `%50`, which has the form of a placeholder."""

import re
from collections.abc import Sequence

from namesake.find.values.names import names
from namesake.text.spans import Span, merge

_PERCENTAGE = re.compile(r"%([0-9]++(?:[.,][0-9]++)?+)(?![$a-zA-Z])")
_NUMBER = re.compile(r"(?<![%0-9])[0-9]++(?:[.,][0-9]++)?+")


def with_percentages(
    line: str, spans: list[Span], language: str, other: str, dialects: Sequence[str]
) -> list[Span]:
    """The spans, with a number for each `%50` whose digits are a number of the other line."""
    if "%" not in line or not (found := list(_PERCENTAGE.finditer(line))):
        return spans
    if "%" not in names(language).prefixes or any(name.startswith(("qt", "kde")) for name in dialects):
        return spans
    numbers = {number.replace(",", ".") for number in _NUMBER.findall(other)}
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
