"""Digits that are one span, though the basic patterns cut them up: `1½`, `10⁶`, phone numbers, IBANs."""

import re

import regex

from namesake.find.family import Context, cover
from namesake.find.patterns import blank
from namesake.text.spans import Span

VULGAR = "¼-¾⅐-⅞"
SUPERSCRIPT = "⁰¹²³⁴-⁹"
_MADE_OF_DIGITS = ("NUMBER", "IDENTIFIER", "VERSION")
_FEWEST_PHONE_DIGITS = 7
_FEWEST_OTHER_DIGITS = 8
_SHORTEST_IBAN = 18

_FRACTION = re.compile(f"[{VULGAR}]")
_HINT = re.compile(rf"[0-9](?:[ \u00a0./)^eE(+−-]{{1,2}}[0-9]|[⁻{SUPERSCRIPT}]| [A-Z]{{4}} ?[0-9])")
_START = rf"(?=[\d+(A-Z{VULGAR}]) (?<![\p{{Latin}}\d_]) (?<!\d[.,])"
_FRACTION_OR_POWER = regex.compile(
    rf"""{_START} (?:
        (?: \d{{1,9}}+ [ \u00a0]?+ )?+ [{VULGAR}]
      | [0-9]{{1,9}}+ (?: [.,][0-9]{{1,20}}+ )?+ (?:
            ⁻?+ [{SUPERSCRIPT}]{{1,3}}+
          | \^ [-−]?+ [0-9]{{1,3}}+ (?![.,]?\d)
          | [eE] [-−+]?+ [0-9]{{1,3}}+ (?![\p{{Latin}}\d_]|[.,-]\d) ) )""",
    regex.VERBOSE,
)
_GROUPS = regex.compile(
    rf"""{_START} (?:
        (?P<iban> [A-Z]{{2}}[0-9]{{2}}
          (?: [ \u00a0] (?: [A-Z]{{4}} | (?=[A-Z]{{0,3}}[0-9]) [0-9A-Z]{{4}} ) \b ){{2,7}}+
          (?: [ \u00a0] (?=[A-Z]{{0,2}}[0-9]) [0-9A-Z]{{1,3}} \b )?+ )
      | (?: \+[0-9]{{1,15}}+ | \(\+?[0-9]{{2,5}}\) [ \u00a0]?+ [0-9]{{1,8}}+
          | [0-9]{{1,8}}+ (?! \.[0-9]++ [ \u00a0]? \( ) )  # Not an amount before an area code.
        (?: (?: [ \u00a0./-] | [ \u00a0]?\([0-9]{{1,5}}\)[ \u00a0]? )
            [0-9]{{1,10}}+ (?![:,]\d) ){{1,8}}+ )""",
    regex.VERBOSE,
)
_DIGITS = re.compile("[0-9]+")
_THOUSANDS = re.compile(r"\+?[1-9][0-9]{0,2}(?:[ \u00a0.][0-9]{3})+(?:\.[0-9]+)?")
_DATE = re.compile(
    r"(?<![0-9])(?:[0-3]?[0-9]([./-])[0-3]?[0-9]\1(?:19|20)[0-9]{2}|(?:19|20)[0-9]{2}([./-])[01]?[0-9]\2[0-3]?[0-9])"
    r"(?![0-9])"
)
_YEAR = re.compile(r"(?:1[5-9]|20)[0-9]{2}")
_LOCAL_PHONE = re.compile(r"[2-9][0-9]{2}([ .-])[0-9]{3}\1[0-9]{4}")


def join_digits(line: str, spans: list[Span], context: Context) -> list[Span]:
    """Fractions and powers are numbers. Groups of digits are identifiers, since they have no value."""
    if not ((spans and _HINT.search(line)) or (not line.isascii() and _FRACTION.search(line))):
        return spans
    free = blank(line, [span for span in spans if span.label not in _MADE_OF_DIGITS])
    groups = [
        Span(*match.span(), "IDENTIFIER")
        for match in _GROUPS.finditer(free)
        if (len(match[0]) >= _SHORTEST_IBAN if match["iban"] else is_digit_string(match[0]))
    ]
    numbers = [Span(*match.span(), "NUMBER") for match in _FRACTION_OR_POWER.finditer(free)]
    return cover(cover(spans, groups), numbers)


def is_digit_string(text: str) -> bool:
    """Whether groups of digits are a phone, card or book number, and no amount, date or list."""
    groups = _DIGITS.findall(text)
    length = sum(map(len, groups))
    if length < _FEWEST_PHONE_DIGITS or _DATE.search(text):
        return False
    if _THOUSANDS.fullmatch(text):
        return text[0] == "+" and length >= 10 and "." not in text and groups[-1] != "000"
    if text[0] == "+":
        return len(groups) > 2 or "." not in text
    if "(" in text:
        if "." in text and len(groups[-1]) != 4 and not text.startswith(("0", "(0")):
            return False  # A number in brackets, before an amount or a version.
        return not any(map(_YEAR.fullmatch, groups[:-1])) and len(groups) > 2 - text.startswith("(0")
    if length < _FEWEST_OTHER_DIGITS or all(map(_YEAR.fullmatch, groups)):
        return False
    marks = set(_DIGITS.split(text)) - {""}
    if text[0] == "0" and int(groups[0]) and ("." not in marks or (marks == {"."} and len(groups) > 3)):
        return length > _FEWEST_OTHER_DIGITS  # `0800-1700` is a time of day.
    if len(groups) < 3 or len(marks) > 1:
        return False
    if marks == {"-"}:
        return length > _FEWEST_OTHER_DIGITS
    return bool(_LOCAL_PHONE.fullmatch(text)) or (marks <= {" ", "\u00a0"} and _are_blocks(groups))


def _are_blocks(groups: list[str]) -> bool:
    """As on a card, or `12 34 56 78`."""
    lengths = [len(group) for group in groups]
    return min(lengths[:-1]) >= 4 or (set(lengths) <= {2, 3} and lengths[-1] == 2)
