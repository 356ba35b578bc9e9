"""What the check reports."""

from typing import Literal, NamedTuple

from namesake.text.spans import Span

# In the signature of `intact`. Raise it with each release whose check gives some line another verdict.
RULES_VERSION = 2

# An error breaks a program, or changes a value, an address, code or a term. A translator may mean a warning.
Severity = Literal["error", "warning"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning")
# The kinds of problem whose span is in the output.
IN_OUTPUT = ("invented", "syntax", "branch")


class Problem(NamedTuple):
    """`span` is in the output for a kind of `IN_OUTPUT`, and in the source otherwise.

    For a term, `text` is the target term that is missing.
    """

    kind: str
    label: str
    text: str
    span: Span
    severity: Severity = "error"
    found: Span | None = None  # What stands for `span` in the output, where the check knows.


def problem_at(kind: str, span: Span, line: str, severity: Severity = "error") -> Problem:
    return Problem(kind, span.label, span.text(line), span, severity)
