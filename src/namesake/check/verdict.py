"""What a check gives back."""

from collections.abc import Iterable, Mapping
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

    @classmethod
    def of(
        cls,
        problems: list[Problem],
        fates: Mapping[Span, Fate],
        extra_numbers: list[Span],
        output_spans: Iterable[Span],
        terms: Iterable[tuple[Span, str]],
        placed: Mapping[Span, Span],
    ) -> "Verdict":
        """The terms join the other spans. `placed` has the place in the output of each that was found."""
        all_fates = dict(fates)
        for span, _ in terms:
            all_fates[span] = "copied" if span in placed else "lost"
        found = sorted([*output_spans, *placed.values()])
        return cls(problems, sorted(all_fates.items()), extra_numbers, sorted(all_fates), found)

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
