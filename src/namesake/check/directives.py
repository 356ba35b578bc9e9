"""Judges a line's directives by their format, declared or guessed, in place of their spelling."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from namesake.check.arguments import Format, argument_errors, repeat_problems, usage_problems
from namesake.check.copies import BY_VALUE
from namesake.check.date_formats import date_fields, date_problems
from namesake.check.numbers.vocabulary import PERCENT_WORD
from namesake.check.problems import Problem, problem_at
from namesake.check.usage import is_printf_usage
from namesake.check.verdict import Verdict
from namesake.find.dialects import DIALECTS, GETTEXT
from namesake.find.dialects.dates import is_date_format
from namesake.find.dialects.directives import Dialect, Reading
from namesake.find.dialects.guessed import field_directives, printf_directives
from namesake.find.patterns import blank
from namesake.text.spans import Span

_WORD = re.compile(r"\S{1,20}")
_LONE_APOSTROPHE = re.compile(r"''|(')")
_INSIDE_WORD = re.compile(r"(?<=[^\W\d])'(?=[^\W\d])")
_PERCENT_AFTER = re.compile(r"\x00 ?%(?![\w(\x00])")
_ELISION = re.compile(r"(?<=[^\W\d])'\{[^{}]*+\}(?!')")


def declared_errors(
    dialect: Dialect, source: str, wanted: Reading, output: str, found: Reading, is_rare: bool = False
) -> list[Problem]:
    """Why the program could not format the output. `is_rare` is for a plural form for a few counts."""
    old, new = Format(source, wanted.directives), Format(output, found.directives)
    errors = argument_errors(old, new, dialect.spare(list(old.types())) if is_rare else 0)
    lost = [error for error in errors if error.kind == "lost"]
    if found.flaw and (wanted.parts or not lost):
        return [_flaw(found.flaw, output)]
    if wanted.parts and lost and (place := output.find(lost[0].text)) >= 0:
        quotes = [m.start() for m in _LONE_APOSTROPHE.finditer(output, 0, place) if m[1]]
        if quotes and all(directive.start != place for directive in found.directives if directive.uses):
            return [_flaw(Span(quotes[-1], quotes[-1] + 1, "PLACEHOLDER"), output)]
    return errors


def with_directives_judged(
    verdict: Verdict,
    source: str,
    output: str,
    held: Sequence[tuple[Dialect, Reading]],
    dialects: Sequence[str],
) -> Verdict:
    """`verdict` compared the spans as they are spelt. `held` has the source's reading in each dialect."""
    is_xml = any(dialect is DIALECTS["kde-kuit"] for dialect, _ in held)
    if not (verdict.problems or is_xml) and _is_spelt_alike(verdict, source, output):
        return verdict
    ruling = _Ruling(verdict, source, output)
    for dialect, wanted in held:
        ruling.add_declared(dialect, wanted, is_catalog=GETTEXT in dialects)
    signs = {dialect.sign[0] for dialect, _ in held}
    if "%" not in signs and "%" in source:
        if is_date_format(source, output):
            ruling.add_date()
        else:
            ruling.add_guessed_printf()
    if not is_printf_usage(source):
        ruling.add_guessed_fields(with_braces="{" not in signs)
    if "%" in source and not ruling.has_errors:
        ruling.add_percent_signs()
    return ruling.verdict()


def _is_spelt_alike(verdict: Verdict, source: str, output: str) -> bool:
    """As most lines are: the same directives in the same order, with no further sign, and nothing quoted."""
    if any(source.count(sign) != output.count(sign) for sign in "%{}$") or ("'" in output and "{" in source):
        return False
    old, new = (
        [line[start:end] for start, end, label in spans if label not in BY_VALUE]
        for line, spans in ((source, verdict.source_spans), (output, verdict.output_spans))
    )
    return old == new


class _Ruling:
    """Replaces the problems of each kind of directive in turn."""

    def __init__(self, verdict: Verdict, source: str, output: str) -> None:
        self._spelt, self._source, self._output = verdict, source, output
        # What is left of the problems by spelling, and those by format.
        self._problems = list(verdict.problems)
        self._added: list[Problem] = []
        # The spans of each side that are judged already.
        self._judged: tuple[set[Span], set[Span]] = set(), set()

    def verdict(self) -> Verdict:
        if not (self._spelt.problems or self._added):
            return self._spelt
        # A directive inside a tag that is lost or invented is not reported again.
        holders = {
            kind: sorted(p.span for p in self._problems if p.kind == kind and p.severity == "error")
            for kind in ("lost", "invented")
        }
        added = [p for p in dict.fromkeys(self._added) if not _is_inside(p.span, holders.get(p.kind, []))]
        problems = self._problems + added
        was_lost = {problem.span for problem in self._spelt.problems if problem.kind == "lost"}
        found = was_lost - {problem.span for problem in problems if problem.kind == "lost"}
        fates = [(span, "reformatted" if span in found else fate) for span, fate in self._spelt.fates]
        return replace(self._spelt, problems=problems, fates=fates)

    def add_declared(self, dialect: Dialect, wanted: Reading, is_catalog: bool) -> None:
        source, output = self._source, self._output
        found = dialect.read(output)
        errors = declared_errors(dialect, source, wanted, output, found)
        if found.flaw:
            self._judged[1].update(
                span for span in self._spelt.output_spans if output.startswith(dialect.sign, span.start)
            )
        self._add(Format(source, wanted.directives), Format(output, found.directives), errors)
        if is_catalog and not errors:
            # gettext lets specifiers of one type change places.
            starts = [directive.start for directive in wanted.directives]
            self._problems = [
                p._replace(severity="warning") if p.kind == "order" and _holds(p.span, starts) else p
                for p in self._problems
            ]
        # Java shows no lone apostrophe.
        if not errors and dialect is DIALECTS["java"] and not _INSIDE_WORD.search(source):
            self._warn_of(_INSIDE_WORD)

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in (*self._problems, *self._added))

    def add_percent_signs(self) -> None:
        """The unit of a placeholder, as in `{n}%` and Qt's `%1%`."""
        spans, copies = (
            [span for span in side if span.label == "PLACEHOLDER"]
            for side in (self._spelt.source_spans, self._spelt.output_spans)
        )
        free = blank(self._source, spans)
        sign = _PERCENT_AFTER.search(free)
        if sign and "%%" not in self._output and not PERCENT_WORD.search(blank(self._output, copies)):
            self._added.append(problem_at("lost", Span(sign.end() - 1, sign.end(), "NUMBER"), self._source))

    def add_date(self) -> None:
        for judged, line in zip(self._judged, (self._source, self._output), strict=True):
            judged.update(date_fields(line))
        self._replace(list(date_problems(self._source, self._output)), keep_order=False)

    def add_guessed_printf(self) -> None:
        old, new = (Format(line, printf_directives(line, spans)) for line, spans in self._open_spans())
        if old.directives:
            self._add(old, new, argument_errors(old, new) or self._stray("%"), is_guess=True)

    def add_guessed_fields(self, with_braces: bool) -> None:
        old, new = (Format(line, field_directives(line, spans)) for line, spans in self._open_spans())
        if not old.directives:
            return
        has_braces = with_braces and "{" in self._source
        errors = argument_errors(old, new) or (self._stray("{}") if has_braces else [])
        self._add(old, new, errors, is_guess=True)
        # If the format is ICU's or Java's, this apostrophe quotes the field.
        if has_braces and "'{" not in self._source:
            self._warn_of(_ELISION)

    def _open_spans(self) -> Iterator[tuple[str, list[Span]]]:
        sides = (self._source, self._spelt.source_spans), (self._output, self._spelt.output_spans)
        for (line, spans), judged in zip(sides, self._judged, strict=True):
            yield line, [span for span in spans if span not in judged and span.label not in BY_VALUE]

    def _stray(self, signs: str) -> list[Problem]:
        """A sign outside every span of the output, where the source has none."""
        sides = (self._source, self._spelt.source_spans), (self._output, self._spelt.output_spans)
        old, new = (
            re.search(f"[{signs}]", blank(line, [span for span in spans if span.label not in BY_VALUE]))
            for line, spans in sides
        )
        if old or not new:
            return []
        return [_flaw(Span(*new.span(), "PLACEHOLDER"), self._output)]

    def _warn_of(self, pattern: re.Pattern[str]) -> None:
        if match := pattern.search(self._output):
            self._added.append(
                _flaw(Span(*match.span(), "PLACEHOLDER"), self._output)._replace(severity="warning")
            )

    def _add(self, old: Format, new: Format, errors: list[Problem], is_guess: bool = False) -> None:
        for judged, side in zip(self._judged, (old, new), strict=True):
            judged.update(directive.span for directive in side.directives)
        is_renumbered = old.is_numbered() != new.is_numbered()
        if is_renumbered:
            self._pair_renumbered(old, new)
        takes_turns = any(directive.in_turn for directive in old.directives)
        problems = errors or list(usage_problems(old, new))
        placed = {problem.span for problem in problems}
        if is_guess:
            # A guess at the format does not overrule what a translator may have meant.
            meant = {(p.kind, p.span) for p in self._problems if p.severity == "warning"}
            problems = [problem for problem in problems if (problem.kind, problem.span) not in meant]
        keep_order = not (takes_turns and ((errors and problems) or is_renumbered))
        self._replace(
            [*(p for p in repeat_problems(old, new) if p.span not in placed), *problems], keep_order
        )

    def _pair_renumbered(self, old: Format, new: Format) -> None:
        """`<a href="%2$s">` is the source's `<a href="%s">`, if that takes the second argument."""
        free = defaultdict(list)
        for problem in self._problems:
            if problem.kind == "invented":
                free[_by_argument(problem.span, new)].append(problem.span)
        for problem in self._problems:
            if problem.kind == "lost" and (same := free[_by_argument(problem.span, old)]):
                self._judged[0].add(problem.span)
                self._judged[1].add(same.pop())

    def _replace(self, problems: list[Problem], keep_order: bool) -> None:
        judged = {"lost": self._judged[0], "invented": self._judged[1]}
        self._problems = [
            problem
            for problem in self._problems
            if (problem.span not in judged.get(problem.kind, ()) or problem.severity == "warning")
            and (keep_order or problem.kind != "order")
        ]
        self._added += problems


def _is_inside(span: Span, holders: Sequence[Span]) -> bool:
    before = bisect_left(holders, (span.start + 1,))
    return before > 0 and span.end <= holders[before - 1].end


def _by_argument(span: Span, side: Format) -> Hashable:
    first = bisect_left(side.directives, span.start, key=lambda directive: directive.start)
    last = bisect_left(side.directives, span.end, key=lambda directive: directive.start)
    pieces: list[Hashable] = []
    position = span.start
    for directive in side.directives[first:last]:
        pieces += [side.text[position : directive.start], tuple(directive.uses)]
        position = directive.end
    return *pieces, side.text[position : span.end]


def _holds(span: Span, positions: Sequence[int]) -> bool:
    return bisect_left(positions, span.start) < bisect_left(positions, span.end)


def _flaw(span: Span, output: str) -> Problem:
    """With the rest of its word, so that a reader can find it."""
    word = _WORD.match(output, span.start)
    return problem_at("syntax", span._replace(end=max(span.end, word.end() if word else 0)), output)
