"""The one definition of an intact line, shared by the guarantee, the metric and the audit."""

import re
from collections.abc import Sequence

from namesake.check.completeness import Completeness
from namesake.check.copies import Search, Side, are_plain_copies, pair_copies
from namesake.check.nesting import nesting_problems
from namesake.check.numbers.lookalikes import with_percentages, without_chance_groups
from namesake.check.numbers.matching import NumberMatcher
from namesake.check.numbers.review import ValueReviewer
from namesake.check.order import order_problems
from namesake.check.problems import Problem, problem_at
from namesake.check.severity import Grader
from namesake.check.spellings import plain_spelling
from namesake.check.spelt import with_literal_copies
from namesake.check.syntax import Syntax
from namesake.check.terms import InflectedForms, find_terms, outside
from namesake.check.verdict import Verdict
from namesake.check.wholes import open_changed
from namesake.find.full import FullPatterns, RememberingPatterns
from namesake.find.numbers import plain_digits
from namesake.find.patterns import Patterns
from namesake.find.templates import takes_next_argument
from namesake.text.spans import Span

_TIME_IN_OTHER_DIGITS = re.compile(r"(?![0-9０-９])\d\d?(?::\d\d)+")


class Checker:
    def __init__(
        self,
        source_language: str,
        target_language: str,
        patterns: Patterns | None = None,
        *,
        localise_numbers: bool = True,
    ) -> None:
        """`patterns` brings a user's own. The check adds every pattern family to them.

        Without `localise_numbers`, a number that keeps the source's separators is at most a warning.
        """
        self.source_language = source_language
        self.target_language = target_language
        self.patterns = (
            patterns
            if isinstance(patterns, RememberingPatterns) and patterns.language == source_language
            else FullPatterns(patterns.custom if patterns else None, source_language)
        )
        self._output_patterns = FullPatterns(self.patterns.custom, source_language, is_source=False)
        self._completeness = Completeness(source_language, target_language)
        self._numbers = NumberMatcher(source_language, target_language)
        self._syntax = Syntax((source_language, target_language), self.patterns, self._check_spans)
        self._values = ValueReviewer(source_language, target_language, localise_numbers)

    def check(
        self, source: str, output: str, terms: Sequence[tuple[Span, str]] = (), dialects: Sequence[str] = ()
    ) -> Verdict:
        """`terms` are the glossary's matches in the source, each with its target term.

        `dialects` are the formats that a file declares for the message, such as `c-format`.
        """
        return self._syntax.check(source, output, terms, dialects)

    def _check_spans(
        self, source: str, output: str, terms: Sequence[tuple[Span, str]], dialects: Sequence[str]
    ) -> Verdict:
        source, output = _with_plain_times(source), _with_plain_times(output)
        search = Search(self._output_patterns, dialects)
        source_parts = self.patterns.find_ungrouped(source, dialects)
        output_parts = search.parts(output)
        if not (source_parts or output_parts or terms):
            return Verdict(self._completeness.problems(source, output, []), [], [], [], [])
        if not terms and are_plain_copies(source, source_parts, output, output_parts):
            problems = self._completeness.problems(source, output, source_parts)
            return Verdict(problems, [(s, "copied") for s in source_parts], [], source_parts, output_parts)

        placed = find_terms(output, output_parts, terms, InflectedForms(output, self.target_language))
        missed = [(span, target) for span, target in terms if span not in placed]
        wanted_parts = outside(source_parts, [span for span, _ in terms])
        found_parts = outside(output_parts, list(placed.values()))
        if self.patterns.custom:
            found_parts = search.without_context(source, wanted_parts, output, found_parts, placed.values())
        wanted_parts, found_parts, changed = open_changed(search, source, wanted_parts, output, found_parts)
        found_parts = with_literal_copies(source, wanted_parts, output, found_parts)
        wanted_parts = with_percentages(source, wanted_parts, self.source_language, output, dialects)
        found_parts = with_percentages(output, found_parts, self.target_language, source, dialects)
        found_parts = without_chance_groups(source, wanted_parts, output, found_parts)
        wanted, found = Side.of(source, wanted_parts), Side.of(output, found_parts)

        matching = self._numbers.match(source, wanted.numbers, output, found.numbers)
        copies, surplus = pair_copies(
            source, wanted.strings, output, found.strings, lambda text: plain_spelling(text, search.parts)
        )
        fates = dict(matching.fates)
        fates |= {span: "copied" if span in copies else "lost" for span in wanted.strings}

        problems = [problem_at("lost", span, source) for span in wanted.spans if fates[span] == "lost"]
        invented = search.unexcused(surplus, output, missed, source)
        problems += [problem_at("invented", span, output) for span in invented]
        problems, revised, extra_numbers = self._values.review(
            source, wanted, output, found, matching, problems
        )
        fates |= revised
        problems += [Problem("term", span.label, target, span) for span, target in missed]
        problems += order_problems(
            source, copies, {problem.text for problem in problems}, takes_next_argument
        )
        problems += nesting_problems(source, wanted.strings, output, found.strings, copies)
        if problems := changed + problems:
            languages = self.source_language, self.target_language
            problems = Grader(search, languages, source, output).graded(problems)
        problems += self._completeness.problems(source, output, source_parts)

        return Verdict.of(problems, fates, extra_numbers, found.spans, terms, placed)


def _with_plain_times(line: str) -> str:
    """GNOME writes times with the ratio sign, and Persian with its own digits."""
    if line.isascii():
        return line
    line = line.replace("∶", ":")
    return _TIME_IN_OTHER_DIGITS.sub(lambda time: plain_digits(time[0]), line) if ":" in line else line
