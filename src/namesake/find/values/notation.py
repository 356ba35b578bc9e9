"""Digits and separators: what a number is worth in one language, and how another writes it."""

import re
import unicodedata
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale
from babel.core import get_global
from babel.numbers import get_decimal_symbol, get_group_symbol

from namesake.find.numbers import find_locale, number_value, plain_digits
from namesake.find.values.spans import SUPERSCRIPT, VULGAR

# CLDR 48's `minimumGroupingDigits` and the zeros of its default numbering systems. Babel has neither.
_MINIMUM_GROUPING = {"ee": 3, "es_419": 1} | dict.fromkeys(
    ["be", "bg", "es", "et", "hu", "hy", "ia", "ie", "it", "ka", "lv", "pl", "pt_PT", "ru_UA", "sl", "sq"], 2
)
_ZEROS = {
    "adlm": 0x1E950,
    "arab": 0x660,
    "arabext": 0x6F0,
    "beng": 0x9E6,
    "cakm": 0x11136,
    "deva": 0x966,
    "mymr": 0x1040,
    "nkoo": 0x7C0,
    "olck": 0x1C50,
    "tibt": 0xF20,
}
_FRACTION = re.compile(rf"([0-9]*)\s?([{VULGAR}])")
_POWER = re.compile(rf"([0-9.,]+)(?:([eE])|\^|(?=[⁻{SUPERSCRIPT}]))([-−+⁻]?[0-9{SUPERSCRIPT}]{{1,3}})")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?")
_DOTTED_DECIMAL = re.compile(r"[0-9]+\.[0-9]+")
_OWN_SEPARATORS = re.compile("[٫٬，．]")


class Notation(NamedTuple):
    group: str
    decimal: str
    last_group: int
    other_groups: int
    minimum_grouping: int
    digits: dict[int, int]

    def write(self, value: Decimal, grouped: bool) -> str:
        whole, _, fraction = f"{value:f}".partition(".")
        if grouped and len(whole) >= self.last_group + self.minimum_grouping:
            ends = range(len(whole) - self.last_group, 0, -self.other_groups)
            groups = [whole[max(end - self.other_groups, 0) : end] for end in reversed(ends)]
            whole = self.group.join([*groups, whole[-self.last_group :]])
        return (whole + self.decimal + fraction if fraction else whole).translate(self.digits)


@cache
def notation(language: str) -> Notation | None:
    locale = find_locale(language)
    if locale is None:
        return None
    zero = _ZEROS.get(locale.default_numbering_system)
    system = "default" if zero else "latn"
    last_group, other_groups = locale.decimal_formats[None].grouping
    return Notation(
        get_group_symbol(locale, numbering_system=system),
        get_decimal_symbol(locale, numbering_system=system),
        last_group,
        other_groups,
        _minimum_grouping(locale),
        {ord("0") + digit: zero + digit for digit in range(10)} if zero else {},
    )


def _minimum_grouping(locale: Locale) -> int:
    name = str(locale)
    lineage = (name, get_global("parent_exceptions").get(name), locale.language)
    return next((_MINIMUM_GROUPING[one] for one in lineage if one in _MINIMUM_GROUPING), 1)


@lru_cache(maxsize=1024)
def strict_value(text: str, language: str) -> Decimal | None:
    """The value of a number that follows the language's notation."""
    if text.isdecimal():
        return Decimal(text)
    # Arabic and full-width separators mean the same everywhere.
    return number_value(text.replace(" ", "\u00a0"), "en" if _OWN_SEPARATORS.search(text) else language)


def likely_value(text: str, language: str) -> Decimal | None:
    """Also that of a fraction, a power, and the dots that French writers put in `22.000` and `3.14`."""
    if (value := strict_value(text, language)) is not None:
        return value
    text = plain_digits(text)
    if _DOTTED_THOUSANDS.fullmatch(text) and number_value("0,5", language):
        return Decimal(text.replace(".", "").replace(",", "."))
    if _DOTTED_DECIMAL.fullmatch(text):
        return Decimal(text)
    return fraction_or_power(text, language)


def fraction_or_power(text: str, language: str) -> Decimal | None:
    """The value of `1½`, `10⁶`, `2^10` or `1,5e-3`."""
    if fraction := _FRACTION.fullmatch(text):
        return int(fraction[1] or 0) + Decimal(str(round(unicodedata.numeric(fraction[2]), 6)))
    power = _POWER.fullmatch(text)
    if not power or not (base := likely_value(power[1], language)):
        return None
    exponent = int(unicodedata.normalize("NFKC", power[3]).replace("−", "-"))
    return base.scaleb(exponent) if power[2] else base**exponent
