"""Specifiers without a number take their arguments in turn, so they must keep their order."""

import re
from collections.abc import Callable

from namesake.check.problems import Problem, problem_at
from namesake.text.spans import Span

# Programs give such letters meanings of their own, as `%tt` for a title, and read them in any order.
_OWN_CODE = re.compile(r"%(?:[tT][A-Za-z]|[abnprABCS])")


def order_problems(
    source: str, copies: dict[Span, Span], miscounted: set[str], is_ordered: Callable[[str], bool]
) -> list[Problem]:
    """The first specifier that is out of place. A miscounted one has no place to compare."""
    ordered = [s for s in copies if is_ordered(s.text(source)) and s.text(source) not in miscounted]
    # `{}` and `%s` are filled in at different times.
    ordered.sort(key=lambda span: "%" in span.text(source))
    as_output = sorted(ordered, key=lambda span: ("%" in span.text(source), copies[span]))
    moved = [span for span, other in zip(ordered, as_output, strict=True) if span != other]
    is_named = all(_OWN_CODE.fullmatch(span.text(source)) for span in moved)
    return [problem_at("order", span, source, "warning" if is_named else "error") for span in moved[:1]]
