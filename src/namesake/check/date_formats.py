"""A date format may be ordered and spelt anew, but must show the same moment."""

from collections.abc import Iterator

from namesake.check.problems import Problem, problem_at
from namesake.find.dialects.dates import FIELD, SHOWS
from namesake.text.spans import Span

_NEEDED = {"year", "month", "day", "hour", "minute"}
_TWELVE_HOURS = "Il"


def date_fields(line: str) -> list[Span]:
    return [Span(*match.span(), "PLACEHOLDER") for match in FIELD.finditer(line) if match[1]]


def date_problems(source: str, output: str) -> Iterator[Problem]:
    wanted, found = (
        {span: SHOWS.get(line[span.end - 1], set()) for span in date_fields(line)}
        for line in (source, output)
    )
    asked, shown = set().union(*wanted.values()), set().union(*found.values())
    needs_noon = any(output[span.end - 1] in _TWELVE_HOURS for span in found)
    for span, units in wanted.items():
        if missing := units - shown - (set() if needs_noon else {"noon"}):
            yield problem_at("lost", span, source, "error" if missing & _NEEDED else "warning")
    for span, units in found.items():
        if not units or units.isdisjoint(asked | {"noon"}):
            yield problem_at("invented", span, output, "warning" if units else "error")
