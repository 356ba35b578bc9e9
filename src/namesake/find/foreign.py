"""Words in a script that the source language is not written in, such as a Russian name in German text."""

from functools import cache

import regex
from babel import localedata
from babel.core import get_global

from namesake.find.family import Context, cover
from namesake.find.labels import FOREIGN
from namesake.find.patterns import blank
from namesake.text.languages import base_language
from namesake.text.scripts import ATTACHING, KANA_MARKS
from namesake.text.spans import Span

# CLDR's codes for a mix of Unicode's scripts.
_MIXED = {"Jpan": "Hani Hira Kana", "Kore": "Hang Hani", "Hans": "Hani Bopo", "Hant": "Hani Bopo"}
_ROMANISED = {"hi_Latn", "hi_Latn_IN", "zh_Latn", "zh_Latn_CN"}


def foreign_words(line: str, spans: list[Span], context: Context) -> list[Span]:
    """Words with only spaces or a joining sign between them are one span."""
    if not (context.is_source and context.language and (scripts := _scripts(context.language))):
        return spans
    if "Latn" in scripts and line.isascii():
        return spans
    letter, words = _patterns(scripts)
    if not letter.search(line):
        return spans
    return cover(spans, (Span(*match.span(), FOREIGN) for match in words.finditer(blank(line, spans))))


def is_foreign(script: str, language: str) -> bool:
    return bool(scripts := _scripts(language)) and script not in scripts


@cache
def _scripts(code: str) -> frozenset[str]:
    """Every script that CLDR has the language in: Serbian has two."""
    language = base_language(code)
    likely = get_global("likely_subtags").get(language)
    if not likely or language == "und":
        return frozenset()
    known = set(localedata.locale_identifiers()) - _ROMANISED
    locales = [name for name in known if name.startswith(f"{language}_")]
    subtags = [part for name in (likely, *locales) for part in name.split("_")[1:] if len(part) == 4]
    if "latn" in code.lower() or "latin" in code.lower():
        subtags.append("Latn")
    return frozenset(script for subtag in subtags for script in _MIXED.get(subtag, subtag).split())


@cache
def _patterns(scripts: frozenset[str]) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """One foreign letter, and a run of foreign words."""
    own = "".join(rf"\p{{Script={script}}}" for script in sorted(scripts))
    letter = rf"[\p{{L}}--[{own}\p{{Script=Common}}]]"
    word = rf"{letter} [{letter}\p{{M}}{KANA_MARKS}\u200c\u200d]*+"
    # One foreign letter in a native word, as in `μm`, is a part of that word.
    native = rf"[[{own}]&&\p{{L}}--[{ATTACHING}]]"
    apart = rf"(?: (?<![{letter}\p{{M}}]|{native}) | (?=[{ATTACHING}]) )"
    run = rf"{apart} {word} (?: [\ \u00a0'’·・&.-] {word} )* (?: (?!{native}) | (?<=[{ATTACHING}]) )"
    return regex.compile(letter, regex.V1), regex.compile(run, regex.V1 | regex.VERBOSE)
