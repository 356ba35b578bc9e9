"""Words that a program reads: options, and the names of variables, functions and settings."""

import re

from namesake.find.family import SPACED, Context, compiled, cover, matches
from namesake.find.labels import CODE, OPTION
from namesake.find.patterns import blank
from namesake.text.languages import base_language
from namesake.text.spans import Span

_OPTION_HINT = re.compile(r"-(?<![A-Za-z0-9]-)[-A-Za-z]")
_WORD = rf"[{SPACED}_]"
_VALUE = rf"= [A-Za-z0-9_/~] (?: [A-Za-z0-9_/~] | [.,:+-](?=[A-Za-z0-9_]) )*+ (?!{_WORD})"
# A capital after a hyphen starts a German compound: `--force-Option`.
# `--End of list--` is a heading.
_LONG = rf"""-- (?![^\n-]{{1,60}}+(?<=[\w\x00])--(?![\w\[]))
    (?:\[no-\])? [0-9]?[A-Za-z] (?=[\w-]) {_WORD}*+ (?: [-.] [a-z0-9] {_WORD}*+ )*+
    (?!--) (?:{_VALUE})?"""
# More letters with a vowel are a word's ending: `-innen`, `-er`.
_SHORT = rf"""- (?: [A-Za-z][0-9]*+ | [[A-Za-z]--[aeiouyAEIOUY]]{{2,5}}+ )
    (?! {_WORD} | -\p{{Ll}} | ['’]\p{{Ll}}{{2}} | \.\w )"""
# In `Datei(-n)` and `der/-s` a word comes before the sign.
_BEFORE_SHORT = rf"""(?:
    (?<! [[!-~]--[\[|"'`(,/]] ) (?<! {SPACED} [(\[/"'’”“»«] ) | (?<= -\w{{1,40}} [/|] )
)"""
_OPTION = rf"(?=-) (?<![{SPACED}_-]) (?: {_LONG} | (?<!\x00) {_BEFORE_SHORT} {_SHORT} )"
# English writes no ending by itself, so there `-name` is an option. At the start of a line it is a list item.
_WORD_OPTION = r"""(?=-) (?<= [^\s"”-]\ ["'`‘“]? ) - [a-z]{3,}+ (?: [-_][a-z]++ )*+ (?<!ed) (?![\w/-])"""

_DOT_HINT = re.compile(r"\.(?<=[a-z]{2}\.)[a-z]")
_HUMP_HINT = re.compile(r"[A-Z](?<=[a-z]{2}[A-Z])")
_ASCII = "[A-Za-z0-9]"
# One underscore may also mark an accelerator, as in `E_xit`, or German's gender gap, as in `Leser_innen`.
_NAME = rf"""(?<![{SPACED}_.]) (?:
    [A-Za-z_][A-Za-z0-9_]*+ (?: (?:\.|::|->) [A-Za-z_][A-Za-z0-9_]*+ ){{0,8}}+ \(\)
  | __ [a-z]{_ASCII}*+ (?:_{_ASCII}++)*+ __
  | _*+ \p{{Lu}}[\p{{Lu}}0-9]++ (?: _++ [\p{{Lu}}0-9]++ )++
  | (?![a-z]++_in(?:nen)?\b) _*+ [a-z]{_ASCII}++ (?: \.{_ASCII}++ )*+
    _++ {_ASCII}{{2,}}+ (?: [._]{_ASCII}++ )*+
  | [a-z]{{2,}}+ (?!In(?:nen)?\b) (?: [A-Z][a-z]++ )++ [A-Z]*+
  | [a-z]{{2,}}+ (?: \.[a-z]{_ASCII}{{2,}}+ )++
) (?![{SPACED}_])"""


def options(line: str, spans: list[Span], context: Context) -> list[Span]:
    """An option holds a value that `=` joins to it."""
    if not _OPTION_HINT.search(line):
        return spans
    # An option may touch a tag, but `%s-a` is a placeholder with an ending.
    slots = [span for span in spans if span.label == "PLACEHOLDER" and line[span.start] != "\\"]
    free = blank(blank(line, spans).replace("\x00", " "), slots)
    spans = cover(spans, matches(_OPTION, free, OPTION))
    if context.is_source and base_language(context.language or "") == "en":
        found = matches(_WORD_OPTION, free, OPTION)
        # In `kill -s signal | -signal`, the word stands for a value.
        words = set(re.findall(r"(?<![\w-])\w+", free)) if found else set()
        spans = cover(spans, (span for span in found if span.text(line)[1:] not in words))
    return spans


def names_in_code(line: str, spans: list[Span], context: Context) -> list[Span]:
    free = blank(line, spans)
    if not ("_" in free or "()" in free or _DOT_HINT.search(free) or _HUMP_HINT.search(free)):
        return spans
    found = compiled(_NAME).finditer(free.replace("\x00", " "))
    return cover(spans, (Span(*match.span(), CODE) for match in found))
