"""Numbers that have a partner: whether it is the right one, has their value, and keeps their order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from namesake.check.numbers.differences import DOUBTFUL, ERROR, WARNING, Difference
from namesake.check.numbers.pairing import MOST_REVIEWED, Pairing, digits_of
from namesake.check.numbers.sides import Reading
from namesake.check.numbers.vocabulary import HALF_DAY, vocabulary
from namesake.find.numbers import find_locale
from namesake.text.spans import Span

_ORDERED = frozenset("/⁄x×-–")
_HALF_DAY = regex.compile(rf"\s?{HALF_DAY}").match
_DATE = re.compile(r"(?<![\d/])\d\d?/\d\d?/(?:\d\d|\d{4})(?![\d/])")


def compare_partners(pairing: Pairing) -> None:
    """Equal digits were paired blindly, so `5 mg and 5 g` may first have to change partners."""
    differing = {
        old: found for old, new in pairing.partners.items() if (found := pairing.difference(old, new))
    }
    if differing:
        _change_partners(pairing, differing)
    for old, found in differing.items():
        pairing.report(
            found,
            pairing.source.quantities[old].whole,
            pairing.output.quantities[pairing.partners[old]].whole,
        )
        if found.severity == "error":
            pairing.fates[old] = "lost"


def _change_partners(pairing: Pairing, differing: dict[Span, Difference]) -> None:
    rivals: defaultdict[str, list[Span]] = defaultdict(list)
    for old in pairing.partners:
        rivals[digits_of(old.text(pairing.source.line)).strip("0")].append(old)
    for old in list(differing)[:MOST_REVIEWED]:
        for rival in rivals[digits_of(old.text(pairing.source.line)).strip("0")][:MOST_REVIEWED]:
            if old in differing and rival != old:
                _try(pairing, {old: pairing.partners[rival], rival: pairing.partners[old]}, differing)
        for index, spare in enumerate(pairing.extra[:MOST_REVIEWED]):
            released = pairing.partners[old]
            if old in differing and _try(pairing, {old: spare}, differing):
                pairing.extra[index] = released


def _try(pairing: Pairing, partners: dict[Span, Span], differing: dict[Span, Difference]) -> bool:
    """Takes these partners, if they differ less than the present ones."""
    if not all(_has_same_digits(pairing, old, new) for old, new in partners.items()):
        return False
    found = {old: pairing.difference(old, new) for old, new in partners.items()}
    if _gravity(found.values()) >= _gravity(map(differing.get, partners)):
        return False
    pairing.partners |= partners
    for old, one in found.items():
        if one:
            differing[old] = one
        else:
            differing.pop(old, None)
    return True


def _has_same_digits(pairing: Pairing, old: Span, new: Span) -> bool:
    """Whether the two are copies or have one value, whatever their signs and units."""
    before, after = pairing.source.quantities[old], pairing.output.quantities[new]
    texts = pairing.source.text(before), pairing.output.text(after)
    if old.label != "NUMBER" or new.label != "NUMBER":
        return False
    if _HALF_DAY(pairing.source.view, old.end) or _HALF_DAY(pairing.output.view, new.end):
        return False
    if texts[0] == texts[1]:
        return True
    if not before.scale and any(len(text) > 2 and text[0] == "0" and text.isdecimal() for text in texts):
        return False  # A postcode needs its zeros.
    return before.value == after.value is not None or bool(before.amounts() & after.amounts())


def is_equal(pairing: Pairing, old: Span, new: Span) -> bool:
    return _has_same_digits(pairing, old, new) and pairing.difference(old, new) in (None, DOUBTFUL)


def compare_order(pairing: Pairing) -> None:
    """`3/4` is not `4/3`, and the date `03/04/2019` is another day where the month comes second."""
    source, output = pairing.source, pairing.output
    for first, second, joint in _joined(source, sorted(pairing.partners)):
        if first.text(source.line) == second.text(source.line):
            continue
        places = pairing.partners[first], pairing.partners[second]
        old, new = (
            Span(first.start, second.end, "NUMBER"),
            Span(min(places).start, max(places).end, "NUMBER"),
        )
        is_date = joint == "/" and _may_swap_as_date(pairing, first, second)
        new_joint = _joint(output, *sorted(places))
        if is_date:
            either_way = max(source.quantities[span].value or 0 for span in (first, second)) <= 12
            if (
                either_way
                and places[0] < places[1]
                and new_joint == "/"
                and _DATE.match(source.view, old.start)
            ):
                pairing.report(DOUBTFUL, old, new)
        elif places[0] > places[1] and new_joint in _ORDERED and not _is_kept(pairing, old):
            # A score may be told from the other side, and a size typed for text that runs the other way.
            is_mirrored = joint in "x×" and _runs_leftwards(source) != _runs_leftwards(output)
            pairing.report(WARNING if is_mirrored or {joint, new_joint} & {"-", "–"} else ERROR, old, new)


def _runs_leftwards(side: Reading) -> bool:
    locale = find_locale(side.language)
    return bool(locale and locale.text_direction == "rtl")


def _is_kept(pairing: Pairing, old: Span) -> bool:
    return old.text(pairing.source.line) in pairing.output.line


def _may_swap_as_date(pairing: Pairing, first: Span, second: Span) -> bool:
    source = pairing.source
    unit = source.quantities[second].unit
    if (unit and unit.form != "guess") or any(span.end - span.start > 4 for span in (first, second)):
        return False
    orders = {vocabulary(side.language).date_order for side in (source, pairing.output)}
    in_three_parts = "/" in (
        source.view[first.start - 1 : first.start],
        source.view[second.end : second.end + 1],
    )
    has_year = any(span.end - span.start == 4 for span in (first, second))
    zero_padded = any(source.view[span.start] == "0" for span in (first, second))
    is_day = max(source.quantities[span].value or 0 for span in (first, second)) > 12
    return len(orders) > 1 and (in_three_parts or has_year or zero_padded or is_day)


def _gravity(differences: Iterable[Difference | None]) -> tuple[int, int]:
    severities = [one.severity for one in differences if one]
    return severities.count("error"), len(severities)


def _joint(side: Reading, first: Span, second: Span) -> str:
    return side.view[first.end : second.start].strip() if 0 < second.start - first.end <= 3 else ""


def _joined(side: Reading, spans: Sequence[Span]) -> Iterator[tuple[Span, Span, str]]:
    for first, second in pairwise(spans):
        if (joint := _joint(side, first, second)) in _ORDERED:
            yield first, second, joint
