"""The directives in a PO entry that has a flag such as `c-format`: what `msgfmt --check-format` compares."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

# Each syntax also finds a stray `%` or brace, which would make the format string invalid.
_PRINTF = re.compile(
    r"%%|%(?:(?P<key>\d+\$|\([^()]*\)|\{\w+\}|<(?!PRI)\w+>)?"
    r"(?:[-+ #']*[\d*$]*(?:\.[\d*$]*)?(?:hh|ll|[hlLqjzt])?(?:[a-zA-Z@]|<PRI\w+>))?)"
)
_NAMED_PRINTF = re.compile(rf"(?P<whole>%\{{\w+\}}|%\d+%)|{_PRINTF.pattern}")
_BRACES = re.compile(r"\{\{|\}\}|\{(?P<key>[^{}:]+)?(?:[^{}]|\{[^{}]*\})*+\}|[{}]")
_NUMBERED = re.compile(r"(?P<key>%L?(?:\d+|n))")
_SHELL = re.compile(r"(?P<key>\$\{\w+\}|\$\w*)")
_TILDE = re.compile(r"~[\d,#:@]*.?")
_SYNTAX = {
    **dict.fromkeys(("python-brace", "perl-brace", "java", "csharp", "c++", "rust"), _BRACES),
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit", "ycp", "smalltalk"), _NUMBERED),
    **dict.fromkeys(("ruby", "boost"), _NAMED_PRINTF),
    **dict.fromkeys(("lisp", "scheme"), _TILDE),
    "sh": _SHELL,
}


class Directives(NamedTuple):
    """Those that take their argument by position, and those that name or number it."""

    ordered: list[str]
    keyed: Counter[str]


def format_names(flags: Iterable[str]) -> list[str]:
    """`c` for `c-format` and `possible-c-format`."""
    formats = (flag for flag in flags if flag.endswith("-format") and not flag.startswith("no-"))
    return [flag.removesuffix("-format").removeprefix("possible-") for flag in formats]


def directives(text: str, formats: Iterable[str]) -> Directives:
    found = Directives([], Counter())
    for name in formats:
        for match in _SYNTAX.get(name, _PRINTF).finditer(text):
            if any(match.groupdict().values()):
                found.keyed[match[0]] += 1
            elif match[0] not in ("%%", "{{", "}}"):
                found.ordered.append(match[0])
    return found


def may_stand_for(singular: str, plural: str, formats: list[str]) -> bool:
    """Whether the singular can take the plural's arguments, as `One file` can those of `%d files`."""
    some, every = directives(singular, formats), directives(plural, formats)
    # Python raises an error for a positional argument that is left over.
    used = len(every.ordered) if "python" in formats else len(some.ordered)
    return some.ordered == every.ordered[:used] and some.keyed.keys() <= every.keyed.keys()
