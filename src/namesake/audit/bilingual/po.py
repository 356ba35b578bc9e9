"""The entries of a gettext catalog, with a segment for each plural form."""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from translate.storage.pypo import pounit

from namesake.audit.bilingual.declared import languages_of
from namesake.audit.inputs import Segment
from namesake.find.patterns import Patterns
from namesake.formats.po import PoDocument, shortened, strings_of, usual_plural_forms
from namesake.text.spans import Span

_RULE = re.compile(r"plural\s*=([^;]+)")
_SIGN_THEN_FIELD = re.compile(r"(?<=[#$])(?=\{)")
# A rule repeats itself within this many counts, but for exact millions.
_COUNTS = range(202)
_COUNTING = re.compile(r"%.*[diu]|.*(?:count|num|total|amount|(?<![a-z])n(?![a-z])).*", re.IGNORECASE)


def read_po(
    path: Path, given: tuple[str, str] | None, skip_fuzzy: bool
) -> tuple[tuple[str, str], Iterator[Segment]]:
    document = PoDocument(path)
    languages = languages_of(path, document.languages(), given, usual_source="en")
    return languages, _segments(document, _counts_by_form(document, languages[1]), skip_fuzzy)


def _segments(document: PoDocument, counts: dict[int, set[int]], skip_fuzzy: bool) -> Iterator[Segment]:
    for entry in document.catalog.unit_iter():
        if not str(entry.source):
            continue
        sources, targets = _texts(entry, entry.source), _texts(entry, entry.target)
        line = entry.line_number or 1
        for form, target in enumerate(targets or [""]):
            line = _next_msgstr(document.lines, line)
            first, *others = _sources(sources, counts.get(form, set())) if entry.hasplural() else sources
            outputs = [target] if target and not (skip_fuzzy and entry.isfuzzy()) else []
            yield Segment(line, first, outputs, unit=_name(entry, form), other_sources=others)


def _texts(entry: pounit, forms: str) -> list[str]:
    """In a Python format, `#{id}` and `${price}` are a sign and a field, and no placeholder of Ruby's."""
    is_python = entry.hastypecomment("python-brace-format")
    return [_SIGN_THEN_FIELD.sub(" ", text) if is_python else text for text in strings_of(forms)]


def _next_msgstr(lines: Sequence[str], after: int) -> int:
    starts = (index + 1 for index in range(after, len(lines)) if lines[index].lstrip().startswith("msgstr"))
    return next(starts, after)


def _name(entry: pounit, form: int) -> str:
    parts = [
        f'msgctxt "{shortened(context)}"' if (context := entry.getcontext()) else "",
        f'msgid "{shortened(str(entry.source))}"',
        f"form {form}" if entry.hasplural() else "",
        "fuzzy" if entry.isfuzzy() else "",
    ]
    return ", ".join(filter(None, parts))


def _counts_by_form(document: PoDocument, language: str) -> dict[int, set[int]]:
    """By the header's rule or, where that is missing or unreadable, by the language's usual one."""
    counts = defaultdict(set)
    for header in (document.header.get("Plural-Forms"), usual_plural_forms(language), "plural=n!=1"):
        try:
            form_for = gettext.c2py(rule[1] if (rule := _RULE.search(header or "")) else "")
            forms = [form_for(count) for count in _COUNTS]
        except (ValueError, ArithmeticError):
            continue
        for count, form in zip(_COUNTS, forms, strict=True):
            counts[form].add(count)
        break
    return counts


def _sources(sources: Sequence[str], counts: set[int]) -> list[str]:
    """The texts that a form for these counts may rightly translate, the likeliest first."""
    singular, plural = sources
    if counts and counts <= {0, 1, 2}:
        # The words tell the count, as in `eine Datei` or Arabic's dual, so its placeholder may go.
        both = [singular, plural] if 1 in counts else [plural, singular]
        return both + [shorter for text in both for shorter in _without_count(text)]
    # Russian uses the form for 1 for 21 too, so it cannot do without the number.
    if 1 in counts and len(_placeholders(singular)) >= len(_placeholders(plural)):
        return [singular, plural]
    return [plural]


def _without_count(text: str) -> Iterator[str]:
    spans = _placeholders(text)
    for span in spans:
        if len(spans) == 1 or _COUNTING.fullmatch(span.text(text)):
            yield text[: span.start].removesuffix(" " * (span.end == len(text))) + text[
                span.end :
            ].removeprefix(" ")


def _placeholders(text: str) -> list[Span]:
    return [span for span in Patterns().find_ungrouped(text, any_length=True) if span.label == "PLACEHOLDER"]
