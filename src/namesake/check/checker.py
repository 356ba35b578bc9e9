"""The one definition of an intact line, shared by the guarantee, the metric and the audit."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from namesake.check.number_matching import Fate, NumberMatcher
from namesake.check.problems import Problem
from namesake.check.rewrites import is_date_format, skeleton
from namesake.check.terms import find_terms, outside
from namesake.find.digits import join_digit_groups
from namesake.find.patterns import Patterns
from namesake.find.structure import is_ordered, pair_tags, tag_name, tag_role
from namesake.text.spans import Span

_BY_VALUE = ("NUMBER", "TIME")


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
    def has_spans(self) -> bool:
        return bool(self.source_spans or self.output_spans)


class Checker:
    def __init__(
        self,
        source_language: str,
        target_language: str,
        patterns: Patterns | None = None,
        *,
        allow_rewrites: bool = False,
    ) -> None:
        """With `allow_rewrites`, the words inside a plural message or a tag's `title` may be translated."""
        self.allow_rewrites = allow_rewrites
        self.source_language = source_language
        self.target_language = target_language
        self.patterns = patterns or Patterns()
        self._numbers = NumberMatcher(source_language, target_language)

    def check(
        self, source: str, output: str, terms: Sequence[tuple[Span, str]] = (), dialects: Sequence[str] = ()
    ) -> Verdict:
        """`terms` are the glossary's matches in the source, each with its target term.

        `dialects` are the formats that a file declares for the message, such as `c-format`.
        """
        source_parts = self.patterns.find_ungrouped(source)
        output_parts = self._parts(output)
        if not (source_parts or output_parts or terms):
            return Verdict([], [], [], [], [])

        placed = find_terms(output, output_parts, terms)
        missed = [(span, target) for span, target in terms if span not in placed]
        wanted_parts = outside(source_parts, [span for span, _ in terms])
        found_parts = outside(output_parts, list(placed.values()))
        if self.patterns.custom:
            found_parts = self._without_context(source, wanted_parts, output, found_parts, placed.values())
        wanted, found = join_digit_groups(source, wanted_parts), join_digit_groups(output, found_parts)

        wanted_numbers, wanted_strings = _split_numbers(wanted)
        found_numbers, found_strings = _split_numbers(found)
        fates, extra_numbers = self._numbers.match(source, wanted_numbers, output, found_numbers)
        copies, surplus = _pair_copies(source, wanted_strings, output, found_strings, self._essence)
        fates |= {span: "copied" if span in copies else "lost" for span in wanted_strings}

        problems = [_problem("lost", span, source) for span in wanted if fates[span] == "lost"]
        problems += [
            _problem("invented", span, output) for span in self._unexcused(surplus, output, missed, source)
        ]
        problems += [Problem("term", span.label, target, span) for span, target in missed]
        misordered = _order_problems(source, copies, {problem.text for problem in problems})
        if misordered and not (self.allow_rewrites and is_date_format(source)):
            problems += misordered
        problems += _nesting_problems(source, wanted_strings, output, found_strings, copies)

        fates |= {span: "copied" if span in placed else "lost" for span, _ in terms}
        return Verdict(
            problems=problems,
            fates=sorted(fates.items()),
            extra_numbers=extra_numbers,
            source_spans=sorted(fates),
            output_spans=sorted([*found, *placed.values()]),
        )

    def _parts(self, text: str) -> list[Span]:
        """Only a source has a length limit: terms can make its translation longer."""
        return self.patterns.find_ungrouped(text, any_length=True)

    def _essence(self, text: str) -> Hashable:
        return skeleton(text, self._parts) if self.allow_rewrites else text

    def _without_context(
        self, source: str, wanted: Sequence[Span], output: str, found: Sequence[Span], terms: Iterable[Span]
    ) -> list[Span]:
        """The output's spans, mended for a user's patterns that depend on the words around a match.

        Such a span of the source is looked for as it is spelt, and one of the output alone is ordinary text.
        """
        custom = [span for span in wanted if span.label in self.patterns.custom]
        copies, _ = _pair_copies(source, custom, output, found)
        settled = {*copies.values(), *terms}
        spans = []
        for span in found:
            text = span.text(output)
            if span.label in self.patterns.custom and span not in settled and not self._is_found(text, span):
                spans += [part.shifted(span.start) for part in self._parts(text)]
            else:
                spans.append(span)
        literals = [
            (span, text)
            for span in custom
            if span not in copies
            and not (self._is_found(text := span.text(source), span) and self._is_found(text, span, " "))
        ]
        if not literals:
            return spans
        # Blanked, so that no literal takes the place of a term or of another span's copy.
        free = list(output)
        for span in settled:
            free[span.start : span.end] = "\x00" * (span.end - span.start)
        places = list(find_terms("".join(free), spans, literals, exact=True).values())
        return sorted([*outside(spans, places), *places])

    def _is_found(self, text: str, span: Span, margin: str = "") -> bool:
        """Whether the span's text is such a span by itself, or between margins."""
        return Span(0, len(text), span.label).shifted(len(margin)) in self._parts(margin + text + margin)

    def _unexcused(
        self, surplus: Sequence[Span], output: str, missed: Sequence[tuple[Span, str]], source: str
    ) -> Iterator[Span]:
        """What is left of a missed term, such as the `MP3` of `MP3 player`, is not invented."""
        excused: Counter[str] = Counter()
        for term, target in missed:
            excused += self._span_texts(term.text(source)) | self._span_texts(target)
        for span in surplus:
            excused[span.text(output)] -= 1
            if excused[span.text(output)] < 0:
                yield span

    def _span_texts(self, line: str) -> Counter[str]:
        return Counter(span.text(line) for span in join_digit_groups(line, self._parts(line)))


def _problem(kind: str, span: Span, line: str) -> Problem:
    return Problem(kind, span.label, span.text(line), span)


def _split_numbers(spans: Sequence[Span]) -> tuple[list[Span], list[Span]]:
    return [s for s in spans if s.label in _BY_VALUE], [s for s in spans if s.label not in _BY_VALUE]


def _pair_copies(
    source: str,
    wanted: Sequence[Span],
    output: str,
    found: Sequence[Span],
    key: Callable[[str], Hashable] = str,
) -> tuple[dict[Span, Span], list[Span]]:
    """Each source span's copy in the output, first with first, and the output spans left over."""
    free: defaultdict[tuple[str, Hashable], deque[Span]] = defaultdict(deque)
    for span in found:
        free[span.label, key(span.text(output))].append(span)
    copies = {span: same.popleft() for span in wanted if (same := free[span.label, key(span.text(source))])}
    return copies, sorted(span for same in free.values() for span in same)


def _order_problems(source: str, copies: dict[Span, Span], miscounted: set[str]) -> list[Problem]:
    """The first specifier that is out of place. A miscounted one has no place to compare."""
    ordered = [s for s in copies if is_ordered(s.text(source)) and s.text(source) not in miscounted]
    as_output = sorted(ordered, key=copies.__getitem__)
    moved = [span for span, other in zip(ordered, as_output, strict=True) if span != other]
    return [_problem("order", span, source) for span in moved[:1]]


def _nesting_problems(
    source: str, wanted: Sequence[Span], output: str, found: Sequence[Span], copies: dict[Span, Span]
) -> list[Problem]:
    """Pairs of tags that are both in the output, but are no pair there."""
    pairs = pair_tags(source, wanted)
    if not pairs:
        return []
    paired = {*pairs, *pairs.values()}
    strays = (span.text(source) for index, span in enumerate(wanted) if index not in paired)
    stray_names = {tag_name(text) for text in strays if tag_role(text)}
    # A tag with no partner in the source may go anywhere, so it is kept from crossing tags of other names.
    groups: defaultdict[str | None, list[Span]] = defaultdict(list)
    for span in found:
        name = tag_name(span.text(output))
        groups[name if name in stray_names else None].append(span)
    # Counted by name, since two links may swap their identical closing tags.
    nested = Counter(
        tag_name(g[opening].text(output)) for g in groups.values() for opening in pair_tags(output, g)
    )
    problems = []
    for opening, closing in pairs.items():
        if wanted[opening] in copies and wanted[closing] in copies:
            name = tag_name(wanted[opening].text(source))
            nested[name] -= 1
            if nested[name] < 0:
                problems.append(_problem("nesting", wanted[opening], source))
    return problems
