"""Tables as rows of text cells, and how figures are spelt in them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, ParamSpec

from namesake.evaluation.bootstrap import Estimate, paired_p_value
from namesake.report.catalog import FEW_CASES
from namesake.text.spans import NAME_LABELS, PATTERN_LABELS

NO_DATA = "no data"
FEW = "few cases"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

# A number is a count, or the mean of one over seeds.
Row = Sequence[str | int | float]
Given = ParamSpec("Given")


class Grid(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Row]


class ScoreCell(str):
    """A score as text. A paper's table also shows its `spread` over seeds, and how it stands to others."""

    system: str
    contest: tuple[str, str]  # Its test set and metric.
    spread: float | None


def columns(*names: str) -> Callable[[Callable[Given, Iterator[Row]]], Callable[Given, Grid]]:
    """Makes a table of a function that yields its rows."""
    return lambda rows: lambda *given, **named: Grid(list(names), list(rows(*given, **named)))


def pivot(heads: Sequence[str], cells: Mapping[Any, str], missing: str) -> Grid:
    """The last part of a cell's key is its column, and the others, under `heads`, are its row."""
    across, down = dict.fromkeys(key[-1] for key in cells), dict.fromkeys(key[:-1] for key in cells)
    rows = [[*row, *(cells.get((*row, column), missing) for column in across)] for row in down]
    return Grid([*heads, *across], rows)


def rounded(value: float, digits: int = 2) -> float:
    """Only a perfect score reads as 100: one broken line in 100,000 must not round away."""
    return round(value if value > 100 - 1e-9 else min(value, 100 - 10**-digits), digits)


def percent(value: float, digits: int = 2) -> str:
    return f"{rounded(value, digits):.{digits}f}"


def with_bounds(score: Estimate) -> list[str]:
    """The cells `value`, `low` and `high`."""
    return [percent(score.value), percent(score.low), percent(score.high)]


def value_of(score: Estimate | None) -> str:
    return percent(score.value) if score else ""


def against(score: Estimate | None, rival: Estimate | None) -> list[str]:
    """The difference from a rival, and its paired bootstrap p-value."""
    if not score or not rival:
        return ["", ""]
    return [f"{score.value - rival.value:z.2f}", f"{paired_p_value(score, rival):.3f}"]


def spell(cell: str | float) -> str:
    return f"{cell:.2f}".removesuffix(".00") if isinstance(cell, float) else str(cell)


def visible(text: str) -> str:
    """Control characters are spelt out, so that `cut` finds the right column and a terminal obeys none."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rate(hits: float, cases: float) -> str:
    return percent(100 * hits / cases) if cases else ""


def rate_with_count(hits: int, cases: int) -> str:
    return f"{percent(100 * hits / cases, 1)}{star(cases)} ({spell(cases)})" if cases else NO_DATA


def star(cases: float) -> str:
    return "*" if cases < FEW_CASES else ""


def note(cases: float) -> str:
    if not cases:
        return NO_DATA
    return FEW if cases < FEW_CASES else ""


def sorted_labels(labels: Iterable[str]) -> list[str]:
    """Patterns, then names, then a user's own labels."""
    present = set(labels)
    known = [label for label in (*PATTERN_LABELS, *NAME_LABELS) if label in present]
    return known + sorted(present.difference(known))
