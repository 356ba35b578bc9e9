"""What a check gives back."""

from dataclasses import dataclass

from namesake.check.numbers.matching import Fate
from namesake.check.problems import Problem
from namesake.text.spans import Span


@dataclass(frozen=True)
class Verdict:
    """`fates` has an entry for each source span. `extra_numbers` are in the output, and do no harm."""

    problems: list[Problem]
    fates: list[tuple[Span, Fate]]
    extra_numbers: list[Span]
    source_spans: list[Span]
    output_spans: list[Span]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]

    @property
    def intact(self) -> bool:
        return not self.errors

    @property
    def is_scored(self) -> bool:
        """Whether the line counts in the `intact` score."""
        return self.has_spans or not self.intact

    @property
    def has_spans(self) -> bool:
        return bool(self.source_spans or self.output_spans)
