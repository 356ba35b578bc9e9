"""The numbers of a source and of its translation, and what has been settled about them so far."""

from collections.abc import Sequence

from namesake.check.numbers.differences import MISREAD, Difference, difference
from namesake.check.numbers.matching import Fate, Matching
from namesake.check.numbers.sides import Reading
from namesake.check.problems import Problem, problem_at
from namesake.find.numbers import plain_digits
from namesake.text.spans import Span

# Looking for a second partner takes quadratic time, so the rest of a line with more keeps its first verdict.
MOST_REVIEWED = 40


class Pairing:
    """`lost` and `extra` are the numbers of each side that have no partner. `fates` has those revised."""

    def __init__(
        self,
        source: Reading,
        output: Reading,
        matching: Matching,
        problems: Sequence[Problem],
        localised: bool,
    ) -> None:
        self.source, self.output = source, output
        self.partners = dict(matching.partners)
        self.lost = [p.span for p in problems if p.kind == "lost" and p.span in source.quantities]
        self.problems = [p for p in problems if not (p.kind == "lost" and p.span in source.quantities)]
        self.extra = list(matching.extra)
        self.spelt = [span for span, fate in matching.fates.items() if fate == "written_out"]
        self.fates: dict[Span, Fate] = {}
        self._localised = localised

    def difference(self, old: Span, new: Span) -> Difference | None:
        found = difference(self.source, self.source.quantities[old], self.output, self.output.quantities[new])
        return MISREAD._replace(severity="warning") if found == MISREAD and not self._localised else found

    def excuse(self, spans: Sequence[Span], fate: Fate = "reformatted") -> None:
        self.fates.update(dict.fromkeys(spans, fate))
        self.lost = [span for span in self.lost if span not in spans]

    def report(self, found: Difference, old: Span, new: Span) -> None:
        self.problems.append(
            problem_at(found.kind, old, self.source.line, found.severity)._replace(found=new)
        )


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, plain_digits(text)))
