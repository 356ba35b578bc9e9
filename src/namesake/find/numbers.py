"""The value of a number in a locale, and its form in another."""

import unicodedata
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol

from namesake.find.digits import IPV4

_NO_BREAK_SPACES = "\u00a0\u202f\u2009"
_APOSTROPHES = "'’"
_WIDE_SEPARATORS = {"，": ",", "．": ".", "：": ":", "٫": ".", "٬": ","}
_IPV4 = regex.compile(IPV4, regex.VERBOSE)


class _Notation(NamedTuple):
    group: str
    decimal: str
    number: regex.Pattern[str]


@cache
def find_locale(language: str) -> Locale | None:
    """The locale of a code such as `de`, `de-DE` or `de_DE`; failing that, of its language alone."""
    code = language.replace("-", "_")
    for candidate in (code, regex.split("[_@.]", code)[0]):
        try:
            return Locale.parse(candidate)
        except (UnknownLocaleError, ValueError):
            continue
    return None


@cache
def _notation(language: str) -> _Notation | None:
    locale = find_locale(language)
    if locale is None:
        return None
    group, decimal = get_group_symbol(locale), get_decimal_symbol(locale)
    # These marks mean nothing else between digits, so every locale may group with them.
    marks = regex.escape(group + _NO_BREAK_SPACES + _APOSTROPHES + (" " if group.isspace() else ""))
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if group == "," else ""
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?P<mark>[{marks}])[0-9]{{3}}(?:(?P=mark)[0-9]{{3}})*{lakhs}"
    number = regex.compile(rf"(?P<whole>{whole})(?:{regex.escape(decimal)}(?P<fraction>[0-9]+))?")
    return _Notation(group, decimal, number)


def plain_digits(text: str) -> str:
    """The text with ASCII digits and separators in place of those of other scripts."""
    if text.isascii():
        return text
    return "".join(str(unicodedata.decimal(c)) if c.isdecimal() else _WIDE_SEPARATORS.get(c, c) for c in text)


def number_value(text: str, language: str) -> Decimal | None:
    """None for what is not plainly a number in that language."""
    text = plain_digits(text)
    if text.isdecimal():
        return Decimal(text)
    notation = _notation(language)
    number = notation.number.fullmatch(text) if notation else None
    if not number:
        return None
    return Decimal("".join(filter(str.isdecimal, number["whole"])) + "." + (number["fraction"] or ""))


def localise(text: str, source_language: str, target_language: str) -> str:
    """A number with the target locale's separators in place of its own. Anything else is copied."""
    if text.isdecimal():
        return text
    source, target = _notation(source_language), _notation(target_language)
    if source is None or target is None or (source.group, source.decimal) == (target.group, target.decimal):
        return text
    number = source.number.fullmatch(text)
    if not number:
        # A plain space may part two numbers, so it stays. The new decimal sign is right in either reading.
        if source.number.fullmatch(text.replace(" ", "\u00a0")):
            return text.replace(source.decimal, target.decimal)
        return text
    if number["mark"]:
        whole = number["whole"].replace(number["mark"], target.group)
    elif number["whole"].isdecimal():
        whole = number["whole"]
    else:
        return text  # Groups of two, as in India, would read as a version with dots.
    swapped = whole + target.decimal + number["fraction"] if number["fraction"] else whole
    return text if _IPV4.fullmatch(swapped.partition(",")[0]) else swapped


def same_number(source_text: str, source_language: str, target_text: str, target_language: str) -> bool:
    """Whether the target is a copy of the source, or has its value."""
    if plain_digits(source_text) == plain_digits(target_text):
        return True
    value = number_value(source_text, source_language)
    return value is not None and value == number_value(target_text, target_language)
