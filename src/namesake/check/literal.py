"""The papers' way of counting: the basic patterns, with each span copied or lost."""

from collections.abc import Sequence
from functools import partial

from namesake.check.copies import Search, Side, pair_copies
from namesake.check.nesting import nesting_problems
from namesake.check.numbers.matching import NumberMatcher
from namesake.check.order import order_problems
from namesake.check.problems import Problem, problem_at
from namesake.check.terms import find_terms, outside, with_short_ending
from namesake.check.verdict import Verdict
from namesake.find.patterns import Patterns
from namesake.find.structure import is_ordered, tag_end
from namesake.text.spans import Span


class LiteralChecker:
    """For the recall tables, and for choosing the pairs of a synthetic set.

    Training text depends on its verdicts, so they stay as they are when `Checker` learns a rule.
    """

    def __init__(self, source_language: str, target_language: str, patterns: Patterns | None = None) -> None:
        self.patterns = Patterns(patterns.custom if patterns else None)
        self._numbers = NumberMatcher(source_language, target_language)

    def check(self, source: str, output: str, terms: Sequence[tuple[Span, str]] = ()) -> Verdict:
        search = Search(self.patterns)
        source_parts = self.patterns.find_ungrouped(source)
        output_parts = search.parts(output)
        if not (source_parts or output_parts or terms):
            return Verdict([], [], [], [], [])

        placed = find_terms(output, output_parts, terms, partial(with_short_ending, output))
        missed = [(span, target) for span, target in terms if span not in placed]
        wanted_parts = outside(source_parts, [span for span, _ in terms])
        found_parts = outside(output_parts, list(placed.values()))
        if self.patterns.custom:
            found_parts = search.without_context(source, wanted_parts, output, found_parts, placed.values())
        wanted, found = Side.of(source, wanted_parts), Side.of(output, found_parts)

        fates, _, _, extra_numbers = self._numbers.match(source, wanted.numbers, output, found.numbers)
        copies, surplus = pair_copies(source, wanted.strings, output, found.strings)
        fates |= {span: "copied" if span in copies else "lost" for span in wanted.strings}

        problems = [problem_at("lost", span, source) for span in wanted.spans if fates[span] == "lost"]
        invented = search.unexcused(surplus, output, missed, source)
        problems += [problem_at("invented", span, output) for span in invented]
        problems += [Problem("term", span.label, target, span) for span, target in missed]
        problems += order_problems(source, copies, {problem.text for problem in problems}, is_ordered)
        problems += nesting_problems(source, wanted.strings, output, found.strings, copies, tag_end)

        return Verdict.of(problems, fates, extra_numbers, found.spans, terms, placed)
