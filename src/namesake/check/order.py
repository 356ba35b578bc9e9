"""Specifiers without a number take their arguments in turn, so they must keep their order."""

from collections.abc import Callable

from namesake.check.problems import Problem, problem_at
from namesake.text.spans import Span


def order_problems(
    source: str, copies: dict[Span, Span], miscounted: set[str], is_ordered: Callable[[str], bool]
) -> list[Problem]:
    """The first specifier that is out of place. A miscounted one has no place to compare."""
    ordered = [s for s in copies if is_ordered(s.text(source)) and s.text(source) not in miscounted]
    as_output = sorted(ordered, key=copies.__getitem__)
    moved = [span for span, other in zip(ordered, as_output, strict=True) if span != other]
    return [problem_at("order", span, source) for span in moved[:1]]
