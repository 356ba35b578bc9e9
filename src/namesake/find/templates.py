"""The placeholders of template languages and web frameworks, such as `%name%`, `:name` and `$t(key)`."""

import re
from functools import lru_cache

from namesake.find.family import SPACED, Context, compiled, cover, matches
from namesake.find.patterns import blank
from namesake.find.structure import is_ordered
from namesake.text.spans import Span, merge

_COLON_HINT = re.compile(r":[A-Za-z_]")
_BEFORE_SEPARATOR = re.compile(r"\w>\[?(?=:)")
_PERCENT_HINT = re.compile(r"%\w[\w.%-]")
_OTHERS_HINT = re.compile(r"[$@|\[]|\{(?:[ \"-]|[A-Z]+\()|__|<%|:[A-Za-z_]")
_NAME = r"[\p{Latin}_] [\p{Latin}0-9_]*+"
_DOTTED = rf"{_NAME} (?:[.-][\p{{Latin}}0-9_]++)*+"
_WORD = rf"[{SPACED}_]"

# In `%dx%d` and `%lu%%` the second sign starts a specifier.
_PERCENT = rf"""(?:
    %%{_DOTTED}%% (?!\p{{Latin}})
  | (?<!(?<!\w)%) % (?![A-Za-z]%) {_DOTTED} % (?= %{_DOTTED}% | (?![\p{{Latin}}0-9(%<]|[-.][0-9*]) )
  | (?<![\w%]) (?<!\d\s) % (?![sdil]|.(?:min|sec|bit|byte)) [a-z][a-z_]{{3,}}+ (?![\p{{Latin}}\d%])  # Drupal
)"""
# Laravel and Drupal.
COLON = rf"""(?<![{SPACED}_:;.!?)\]}}%\\]) (?<![\w\]]\[)
    : (?!xD\b) [A-Za-z_][A-Za-z0-9_]++ (?!{SPACED}|=\w|:[`\w]|:(?!\S))"""
_FLUENT = r"""\{ (?:
    \ ? (?: -[A-Za-z][\w.-]*+ | [A-Z]++ (?=\() ) (?: \( [^(){}]*+ \) )? \ ?
  | \  [A-Za-z][A-Za-z0-9_.-]*+ \  | \ ? "[^"]{0,8}" \ ?
) \}"""
_OTHERS = rf"""(?=[$@{{|\[_:<*]) (?:
    \$t\( [^()]++ \)                                            # i18next
  | \$ {_NAME} \$ (?!{_WORD})                                   # WebExtensions
  | \[\[ \ ? [\w$] [\w.:$\ -]*+ \]\]
  | \[% [^\[\]%]++ %\] | <%[=-]?\ [^<>%]++ %> | \[_[0-9]\]      # Template Toolkit, ERB, Maketext
  | (?<!{_WORD}) __ [A-Z] [A-Z0-9]*+ (?:_[A-Z0-9]++)*+ __ (?!{_WORD})
  | (?<!{_WORD}) (?: @@{_NAME}@@ | @[A-Z][A-Z0-9_]++@ ) (?!{_WORD})
  | (?<!{_WORD}) @ (?:\.[a-z]++)? : (?: {_DOTTED} | \({_DOTTED}\) )   # Vue's linked messages
  | \*\| [A-Z][A-Z0-9_:]*+ \|\*                                 # Mailchimp
  | (?<![^\s(]) \| [A-Za-z][\w-]*+ \| (?![^\s.,;:!?)])          # reStructuredText
  | {COLON} | {_FLUENT}
)"""
_PRINTF_DIALECT = re.compile(r"(?:c|objc|python|go|java-printf|perl|ruby|awk|lua|tcl)-format")


def template_placeholders(line: str, spans: list[Span], context: Context) -> list[Span]:
    has_sign = "%" in line or "{" in line or "$" in line or "[" in line or "@" in line or "|" in line
    if not (has_sign or "__" in line or _COLON_HINT.search(line)):
        return spans
    if _PERCENT_HINT.search(line) and not any(map(_PRINTF_DIALECT.fullmatch, context.dialects)):
        # These win over the specifiers that they seem to start or end with, as `%n` and `%'s` in `%name%'s`.
        others = [span for span in spans if not line.startswith("%", span.start)]
        spans = merge(others, matches(_PERCENT, line, "PLACEHOLDER"), spans)
    if not _OTHERS_HINT.search(line):
        return spans
    # In `<key>:value` and `<key>[:value]`, the colon is a separator.
    usage = {match.end() for match in _BEFORE_SEPARATOR.finditer(blank(line, spans))} if ">" in line else ()
    return cover(spans, (span for span in matches(_OTHERS, line, "PLACEHOLDER") if span.start not in usage))


@lru_cache(1024)
def takes_next_argument(text: str) -> bool:
    """As `is_ordered`, but the `%u` of `%user%` is no specifier."""
    return is_ordered(compiled(_PERCENT).sub(" ", text) if "%" in text and len(text) > 3 else text)


def is_guessed(text: str) -> bool:
    """Whether prose can spell this placeholder by chance, as French does with a space before a colon."""
    return bool(compiled(COLON).fullmatch(text)) or text.startswith("|")
