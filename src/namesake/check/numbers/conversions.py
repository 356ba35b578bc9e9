"""Numbers with other digits that say the same: `6 miles` and `10 km`, `3/4` and `0.75`."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

import regex

from namesake.check.numbers.sides import Reading
from namesake.check.numbers.vocabulary import HOUR_WORD
from namesake.find.numbers import plain_digits
from namesake.find.values.quantities import Quantity
from namesake.find.values.units import PERCENT, convert

# A conversion is rounded to the digits that it shows, but no further than this.
_ROUGHEST = 0.1
_LARGEST = 1e30
_SLASH = re.compile(r" ?[/⁄] ?").fullmatch
_PART_GAP = re.compile(r"-|,? ?(?:and |und |et |y )?").fullmatch
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4])[:h.]?([0-5][0-9])").fullmatch
_HOUR = regex.compile(rf"\s?{HOUR_WORD}").match
_COUNTED = regex.compile(r" ?(?!(?:on|in|at|and|or|to|today|tomorrow|sharp|local)\b)\p{L}").match

Group = tuple[Quantity, ...]


def groups(side: Reading, quantities: Sequence[Quantity]) -> Iterator[Group]:
    """Neighbours that may be one value, as `1 1/2` and `6 ft 2 in` are, and then each number alone."""
    for whole, top, bottom in zip(quantities, quantities[1:], quantities[2:], strict=False):
        if _is_fraction(side, top, bottom) and side.view[whole.number.end : top.number.start] in (" ", "-"):
            yield whole, top, bottom
    for first, second in pairwise(quantities):
        in_parts = first.unit and _PART_GAP(side.view, first.whole.end, second.whole.start)
        if in_parts or _is_fraction(side, first, second):
            yield first, second
    yield from ((one,) for one in quantities)


def _is_fraction(side: Reading, top: Quantity, bottom: Quantity) -> bool:
    return bool(bottom.value and _SLASH(side.view, top.number.end, bottom.number.start))


def _measures(side: Reading, group: Group) -> list[tuple[float, str]]:
    """Each amount and unit that a group may be. The unit is empty where it has none."""
    if any(one.value is None or one.value > _LARGEST or one.number.label != "NUMBER" for one in group):
        return []
    if any(one.sign for one in group[1:]):
        return []
    sign = -1 if group[0].sign == "-" else 1
    values = [float(one.value or 0) for one in group]
    if len(group) == 1:
        amounts = [float(amount) for amount in group[0].amounts()]
    elif _is_fraction(side, *group[-2:]):
        amounts = [(sum(values[:-2]) + values[-2] / values[-1]) * group[-1].factor]
    else:
        smaller = group[1].units() or {"length-inch"}  # 6 foot 2
        parts = (
            (unit, rest)
            for unit in group[0].units()
            for other in smaller
            for rest in convert(values[1], other, unit)[:1]
        )
        return [(sign * (values[0] + rest), unit) for unit, rest in parts if rest < 1]
    return [(sign * amount, unit) for amount in amounts for unit in group[-1].units() or [""]]


def converts(source: Reading, old: Group, output: Reading, new: Group) -> bool:
    """Whether the two are one value, in other units or in parts."""
    for amount, unit in _measures(source, old):
        for other, other_unit in _measures(output, new):
            in_parts = len(old) + len(new) > 2
            if unit == other_unit or not (unit and other_unit):
                if min(len(old), len(new)) > 1 and not math.isclose(amount, other):
                    continue  # `2015/2366` is not `2015/2368`.
                percent = (
                    100 if other_unit == PERCENT != unit else 0.01 if unit == PERCENT != other_unit else 1
                )
                expected = [amount * percent] if in_parts else []
            else:
                expected = convert(amount, unit, other_unit)
            if any(
                _is_rounded(one, other, new, loose=not _is_decimal_multiple(amount, one)) for one in expected
            ):
                return True
    return False


def _is_decimal_multiple(amount: float, converted: float) -> bool:
    if amount * converted <= 0:
        return False
    power = math.log10(converted / amount)
    return math.isclose(power, round(power), abs_tol=1e-9)


def _is_rounded(exact: float, shown: float, group: Group, loose: bool) -> bool:
    error = abs(exact - shown)
    if error <= abs(exact) * 1e-6:
        return True
    if len(group) > 1:
        return error <= abs(exact) * 0.01
    place = 10.0 ** int(Decimal(repr(shown)).normalize().as_tuple().exponent)
    if "temperature" in "".join(group[0].units()):
        return error <= 1
    if not loose:
        return error <= place / 2 and error <= abs(exact) * 0.01
    # Between systems, as from miles, a translator may round down too.
    return error <= abs(exact) * _ROUGHEST and error < place


def same_clock(source: Reading, old: Quantity, output: Reading, new: Quantity) -> bool:
    """As `0430` and `04:30` are, or `1600` and `16 Uhr`."""
    for side, hour, other_side, other in ((source, old, output, new), (output, new, source, old)):
        digits = other_side.text(other)
        if digits == f"{side.text(hour):0>2}00" and _CLOCK(digits) and _HOUR(side.view, hour.number.end):
            return not other.unit and not _COUNTED(other_side.view, other.number.end)
    if {old.number.label, new.number.label} != {"NUMBER", "TIME"}:
        return False
    before, after = _CLOCK(plain_digits(source.text(old))), _CLOCK(plain_digits(output.text(new)))
    return bool(before and after and (int(before[1]), before[2]) == (int(after[1]), after[2]))
