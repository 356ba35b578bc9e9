"""The pattern family that gives a declared format the last word on its directives."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache

from babel import Locale, UnknownLocaleError

from namesake.find.dialects import named, readings
from namesake.find.dialects.dates import FIELD, is_date_format
from namesake.find.dialects.directives import Dialect, Directive
from namesake.find.family import Context, cover
from namesake.find.messages import Text, find_selections, has_selection, walk
from namesake.text.languages import base_language
from namesake.text.spans import Span

# Go's verbs and glibc's flag for local digits, which the basic patterns lack.
_FURTHER_PRINTF = re.compile(
    r"%%|%[-+#0]{0,3}(?:(?:\[\d\d?\])?\*|\d{1,3})?(?:\.(?:(?:\[\d\d?\])?\*|\d{1,3}))?"
    r"(?:(?:\[\d\d?\]|(?<=\]\*))[A-Za-z]|(?<!%)[vqwtTU](?![a-z]))"
    r"|(?<!\w)(?<!\d )%'l{0,2}[diu]"
    r"|%(?:\d\d?\$)?'?I'?\d{0,2}l{0,2}[diu](?![a-z])"
)
_SIGN = re.compile("[%{}$]")
# Prose about braces, as in `"{" or "}"`, `{...}` and a regular expression's `\N{name}`.
_QUOTED_BRACES = re.compile(
    r"""(?<=["'“„«‘])\{++["'”“»’][^{}]*\}++(?=["'”“»’])|\{\.\.\.\}|(?:(?<=\\[NpPgkx])|(?<=\s\\))\{[^\W\d]++\}"""
)
_QT, _QT_AND_LETTER = re.compile("%[1-9]"), re.compile("%[1-9][A-Za-z]")
# Among a pair's dialects, this says that the sign of `%50` and `%{n}` is a percent sign.
PERCENT_FIRST = "percent-first"
_PERCENTAGE = re.compile(r"%[1-9][0-9]")


def directive_spans(line: str, spans: list[Span], context: Context) -> list[Span]:
    if "%" in line:
        spans = _guessed_printf(line, spans, context)
    if "{" in line and (quoted := {match.span() for match in _QUOTED_BRACES.finditer(line)}):
        spans = [span for span in spans if span[:2] not in quoted]
    if has_selection(line):
        spans = _put(line, spans, [Span(s.start, s.end, "PLACEHOLDER") for s in find_selections(line)])
    if not context.dialects or not _SIGN.search(line):
        return spans
    declared, denied = named(tuple(context.dialects))
    for dialect in denied:
        if not (dialect.sign == "%" and is_date_format(line)):
            spans = [span for span in spans if not _is_directive(span.text(line), dialect)]
    held = readings(line, context.dialects) if declared else []
    if not held or (len(held) == 1 and _are_directives(spans, held[0][1].directives)):
        return spans
    signs = tuple(dialect.sign for dialect, _ in held)
    spans = [
        span for span in spans if not (span.label == "PLACEHOLDER" and line.startswith(signs, span.start))
    ]
    for _, reading in held:
        spans = _put(line, spans, [directive.span for directive in reading.directives])
    return spans


def opened_selections(line: str, spans: Sequence[Span], find: Callable[[str], list[Span]]) -> list[Span]:
    """The spans, with each selection replaced by its syntax and by what `find` finds in its text."""
    selections = {(selection.start, selection.end): selection for selection in find_selections(line)}
    opened = []
    for span in spans:
        position = span.start
        for part in walk([selections[span[:2]]]) if span[:2] in selections else ():
            if isinstance(part, Text):
                opened.append(span._replace(start=position, end=part.start))
                opened += [inner.shifted(part.start) for inner in find(line[part.start : part.end])]
                position = part.end
        opened.append(span._replace(start=position))
    return opened


@cache
def writes_percent_first(language: str | None) -> bool:
    """As Turkish does in `%50`, which looks like a placeholder of Qt's."""
    try:
        return Locale.parse(base_language(language or "en")).percent_formats[None].pattern.startswith("%")
    except (UnknownLocaleError, ValueError):
        return False


def _guessed_printf(line: str, spans: list[Span], context: Context) -> list[Span]:
    is_paired = PERCENT_FIRST in context.dialects
    if _PERCENTAGE.search(line) and (is_paired or writes_percent_first(context.language)):
        spans = [span for span in spans if not _PERCENTAGE.fullmatch(span.text(line))]
    if is_paired:
        spans = [s._replace(start=s.start + 1) if line.startswith("%{", s.start) else s for s in spans]
    elif "}%{" in line and line.count("%{") == 1:
        # A percent sign between two fields, as in `{rate}%{name}`.
        spans = [s._replace(start=s.start + 1) if line.startswith("}%{", s.start - 1) else s for s in spans]
    if _QT_AND_LETTER.search(line) and any(_QT.fullmatch(line, s.start, s.end) for s in spans):
        # Beside `%2`, the `%1x` of `%1x%2` is no specifier with a width.
        spans = [s._replace(end=s.end - 1) if _QT_AND_LETTER.fullmatch(line, *s[:2]) else s for s in spans]
    pattern = FIELD if is_date_format(line) else _FURTHER_PRINTF
    return cover(spans, (Span(*match.span(), "PLACEHOLDER") for match in pattern.finditer(line)))


def _are_directives(spans: Sequence[Span], directives: Sequence[Directive]) -> bool:
    """Whether the guess was right, and there is no other span."""
    return spans == [(directive.start, directive.end, "PLACEHOLDER") for directive in directives]


def _is_directive(text: str, dialect: Dialect) -> bool:
    return [(d.start, d.end) for d in dialect.read(text).directives] == [(0, len(text))]


def _put(line: str, spans: list[Span], directives: Sequence[Span]) -> list[Span]:
    """The spans with every directive. A tag or an address may hold one; a guess at it gives way."""
    kept = []
    for span in spans:
        first, last = bisect_left(directives, (span.start,)), bisect_left(directives, (span.end,))
        if first and directives[first - 1].end > span.start:
            continue
        if first < last:
            # A sign and a field, as in Python's `${price}`.
            is_signed = span.label == "PLACEHOLDER" and line[span.start] in "$#%"
            if directives[last - 1].end > span.end or (
                is_signed and directives[first].start == span.start + 1
            ):
                continue
        kept.append(span)
    return cover(kept, directives)
