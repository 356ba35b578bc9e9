"""How two numbers with the same digits can still differ: in sign, scale, unit or separators."""

import re
from typing import NamedTuple

from namesake.check.numbers.sides import Reading
from namesake.check.numbers.signs import may_be_negative
from namesake.check.numbers.vocabulary import PERCENT_WORD, vocabulary
from namesake.check.problems import Severity
from namesake.find.numbers import plain_digits
from namesake.find.values.lexicon import Name
from namesake.find.values.names import names
from namesake.find.values.quantities import MINUS, Quantity
from namesake.find.values.roles import role
from namesake.find.values.units import DEGREES, KIN, PERCENT, dimension
from namesake.find.values.writing import is_doubtful, reads_otherwise

_PLUS = re.compile(r"(?i)[+±]|plus|m[aá]s|più|плюс|正负|プラス")
_WORD_AFTER = re.compile(r"[\s'’-]{0,3}([^\W\d]{1,20})").match
_SEPARATORS = re.compile("[.,]")
_K = re.compile(r"(?i)\s?[kк]|\s?[^\x00-\u052f]").match
# Half of a symbol, with the rest in another script: `100K バイト`.
_PREFIX_ALONE = re.compile(r"\s?([KMGT])\s?[^\x00-\u036f]").match
_BINARY = re.compile("[KMGTP]i[Bo]")


class Difference(NamedTuple):
    kind: str
    severity: Severity


ERROR, WARNING = Difference("changed", "error"), Difference("changed", "warning")
MISREAD = Difference("misread", "error")
DOUBTFUL = Difference("doubtful", "warning")


def difference(source: Reading, old: Quantity, output: Reading, new: Quantity) -> Difference | None:
    """The gravest one, if there is any."""
    if old.number.label != "NUMBER" or new.number.label != "NUMBER":
        return None
    found = []
    before, after = source.text(old), output.text(new)
    if old.sign != new.sign:
        found.append(_sign(old, output, new) or _sign(new, source, old))
    if (old.scale or new.scale) and (old.value == new.value or before == after):
        found.append(_scale(source, old, output, new))
    if old.unit or new.unit:
        found.append(unit_difference(source, old, output, new))
    if not before.isdecimal():
        found.append(separator_difference(source, old, output, new))
    elif len(before) <= 2 and not old.unit and (months := _months(source, old)):
        found.append(ERROR if (named := _months(output, new)) and months.isdisjoint(named) else None)
    return min(filter(None, found), key=lambda one: one.severity, default=None)


def _sign(signed: Quantity, side: Reading, other: Quantity) -> Difference | None:
    if signed.sign == "-":
        start, end, _ = other.number
        ends_a_range = start > 1 and side.view[start - 2].isdecimal() and side.view[start - 1] in MINUS
        return ERROR if other.sign or ends_a_range or not may_be_negative(side.view, start, end) else None
    return ERROR if signed.sign == "±" and (other.sign or not _PLUS.search(side.view)) else None


def _scale(source: Reading, old: Quantity, output: Reading, new: Quantity) -> Difference | None:
    if old.factors() & new.factors():
        return ERROR if _loses_thousands(source, old, output, new) else None
    for side, one, other_side, other in ((source, old, output, new), (output, new, source, old)):
        if one.scale and other.factor == 1:
            # As in `in 2018 millions left`, or left untranslated.
            is_year = one.value is not None and 1000 <= one.value < 2100 and side.text(one).isdecimal()
            if (is_year and one.scale.meanings & other_side.loose_scales) or _is_copied(
                side, one.scale, other_side, other
            ):
                return None
            if other_side.language_is_unknown:
                return WARNING
    return ERROR


def _loses_thousands(source: Reading, old: Quantity, output: Reading, new: Quantity) -> bool:
    """As `50k` does in `50`. With a unit in its place, it may have been kilometres."""
    end = old.number.end
    has_k = old.scale and old.scale[:2] == (end, end + 1) and source.view[end] == "k"
    return bool(has_k and not (new.scale or new.unit or _K(output.view, new.number.end)))


def unit_difference(source: Reading, old: Quantity, output: Reading, new: Quantity) -> Difference | None:
    before, after = old.units(), new.units()
    if before & after:
        rates = _rate(source, old), _rate(output, new)
        if all(rates) and not rates[0] & rates[1]:
            return ERROR
        return (
            WARNING
            if "digital" in min(before)
            and {_is_binary(source, old), _is_binary(output, new)} == {True, False}
            else None
        )
    old_unit, new_unit = (q.unit if q.unit and q.unit.form != "guess" else None for q in (old, new))
    prefix = _PREFIX_ALONE(output.view, new.number.end)
    if old_unit and prefix and source.view[old_unit.start : old_unit.end] == f"{prefix[1]}B":
        return WARNING
    if old_unit and new_unit:
        return _replaced(source, old_unit, output, new_unit)
    if old_unit and new.unit and output.view[new.unit.start : new.unit.end] == "分":
        # After a number of seconds or hours, it means minutes and not points.
        return ERROR if dimension(min(before)) == "duration" else _missing(source, old_unit, output, new)
    if old_unit:
        return _missing(source, old_unit, output, new)
    # A unit that the source only implies may be spelt out.
    return WARNING if new_unit and _missing(output, new_unit, source, old) == ERROR else None


def _rate(side: Reading, one: Quantity) -> frozenset[str]:
    """The `kg` of `5 mg/kg`."""
    end = one.whole.end
    unit = names(side.language).units.at(side.view, end + 1) if side.view.startswith("/", end) else None
    return unit.meanings if unit and unit.form != "guess" else frozenset()


def _months(side: Reading, one: Quantity) -> set[int | None]:
    """Those named beside a day."""
    words = vocabulary(side.language)
    found = (
        words.month_after.match(side.view, one.number.end),
        words.month_before.match(side.view, one.number.start),
    )
    return {words.months.get(name["month"].casefold()) for name in found if name}


def _is_binary(side: Reading, one: Quantity) -> bool | None:
    """True of `MiB` and false of `MB`. Words and other scripts often leave it open."""
    if not one.unit or one.unit.form != "symbol" or not side.view[one.unit.start].isascii():
        return None
    return bool(_BINARY.match(side.view, one.unit.start))


def _replaced(source: Reading, old: Name, output: Reading, new: Name) -> Difference | None:
    units = old.meanings | new.meanings
    in_words = "word" in (old.form, new.form) or DEGREES in units
    if in_words and any(kin & old.meanings and kin & new.meanings for kin in KIN):
        return None
    if {*map(dimension, old.meanings)} & {*map(dimension, new.meanings)} or PERCENT in units:
        return ERROR
    # The word after a number need not be its unit: `in 2016 pounds were`, `5 m` for `5 Minuten`.
    return WARNING if old.meanings & output.loose_units or new.meanings & source.loose_units else ERROR


def _missing(side: Reading, unit: Name, other_side: Reading, other: Quantity) -> Difference | None:
    """One side has a unit, and the other none that is beyond doubt."""
    is_duration = any(dimension(meaning) == "duration" for meaning in unit.meanings)
    if is_duration and not (
        unit.form == "symbol" and side.view[unit.start : unit.end] in ("ms", "ns", "min")
    ):
        return None  # `25 years old`, `aged 25`
    if _is_copied(side, unit, other_side, other) or unit.meanings & other_side.loose_units:
        return None
    if PERCENT in unit.meanings and other.scale:
        return None  # 7割
    if PERCENT in unit.meanings and PERCENT_WORD.match(other_side.view[other.whole.end :][:20].lstrip()):
        return None
    if unit.meanings & other_side.listed_units(other) or DEGREES in unit.meanings:
        return WARNING
    name = side.view[unit.start : unit.end]
    if other_side.language_is_unknown or (len(name) == 1 and name.isalpha() and name not in "gl"):
        return WARNING
    if len(name) > 3 and name.islower() and dimension(min(unit.meanings)) in ("digital", "graphics"):
        return WARNING  # Languages have their own words for bytes and pixels, and may name them once for two.
    # The words for money and per cent are well known. Another word may be an unknown name of the unit.
    word = _WORD_AFTER(other_side.view, other.whole.end)
    if not word or PERCENT in unit.meanings or dimension(min(unit.meanings)) == "money":
        return ERROR
    initials = {name[0].lower(), *(meaning.partition("-")[2][:1] for meaning in unit.meanings)}
    is_likely = word[1][0].lower() in initials or (unit.form == "word" and len(word[1]) > 6)
    return WARNING if is_likely or not word[1].isascii() else ERROR


def _is_copied(side: Reading, name: Name, other_side: Reading, other: Quantity) -> bool:
    text = side.view[name.start : name.end]
    after = other_side.view[other.number.end : other.number.end + 40 + len(text)]
    return after.lstrip(" \u00a0\u202f-").startswith(text.rstrip("."))


def separator_difference(source: Reading, old: Quantity, output: Reading, new: Quantity) -> Difference | None:
    before, after = plain_digits(source.text(old)), plain_digits(output.text(new))
    if before == after:
        if is_doubtful(source.view, old, source.language, output.language):
            return DOUBTFUL
        if not reads_otherwise(output.text(new), old.value, output.language):
            return None
        return MISREAD if role(source.view, old, source.language) == "quantity" else None
    if _SEPARATORS.split(before) != _SEPARATORS.split(after):
        return None
    kind = role(source.view, old, source.language)
    if kind == "code":
        return ERROR
    if kind == "label":
        return WARNING
    return DOUBTFUL if is_doubtful(source.view, old, source.language, output.language) else None
