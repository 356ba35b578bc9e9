"""A line's values as the target language writes them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from babel import Locale

from namesake.find.digits import IPV4
from namesake.find.numbers import find_locale, plain_digits
from namesake.find.values.lexicon import Name
from namesake.find.values.names import currency_names, names, scale_words, unit_patterns
from namesake.find.values.notation import likely_value, notation, strict_value
from namesake.find.values.quantities import EXACT, Quantity, read_quantities, readable
from namesake.find.values.roles import role
from namesake.find.values.units import DEGREES, PERCENT, UNITS, dimension
from namesake.text.spans import Span

_IPV4 = re.compile(IPV4, re.VERBOSE).fullmatch
_EXPONENT = re.compile(r"(?=[eE^])")
_PER = re.compile(r"(?:/(?:s|h|min|d|kg|g|l|L|ml|dl|dL|m|km|m²|m³)\b)?").match
_WORD_ENDS = re.compile(r"(?![-‑]?[^\W\d])").match
_LONGEST_RESCALED = 30


class Written(NamedTuple):
    """`text` stands for `span`. If the value is `doubtful`, its number is copied."""

    span: Span
    text: str
    doubtful: bool = False


def write_values(
    line: str, spans: Sequence[Span], source: str, target: str, *, separators: bool = True
) -> list[Written]:
    """Each number among the sorted spans, widened over its sign, scale and unit, with its text in `target`.

    Without `separators`, digits and separators are copied.
    """
    view = readable(line, spans)
    numbers = [span for span in spans if span.label == "NUMBER"]
    quantities = {one.number: one for one in read_quantities(view, numbers, source)} if numbers else {}
    writer = _Writer(line, view, source, target, separators)
    return [writer.write(one) for one in quantities.values()]


def is_doubtful(view: str, one: Quantity, source: str, target: str) -> bool:
    """Whether the target writes the number otherwise if it is a quantity, and the line does not say."""
    text = one.number.text(view)
    if not reads_otherwise(text, one.value, target):
        # `3,44` may be a decimal or a list. A copy is not misread, but may not be localised either.
        is_local = one.value is None or "," not in text or strict_value(text, target) is not None
        return not is_local and notation(target) is not None and role(view, one, source) == "unclear"
    kind = role(view, one, source)
    # French has no dot, so `2.125` may be either.
    foreign = not text.endswith("00") and strict_value(text, source) is None
    return kind == "unclear" or (kind == "quantity" and foreign)


def reads_otherwise(text: str, value: Decimal | None, language: str) -> bool:
    return value is not None and strict_value(text, language) not in (None, value)


class _Writer:
    def __init__(self, line: str, view: str, source: str, target: str, separators: bool) -> None:
        self._line, self._view = line, view
        self._source, self._target = source, target
        self._locale = find_locale(target) if find_locale(source) else None
        self._notation = notation(target) if self._locale and separators else None

    def write(self, one: Quantity) -> Written:
        doubtful = bool(self._notation) and is_doubtful(self._view, one, self._source, self._target)
        text = one.number.text(self._line) if doubtful else self._digits(one)
        start, end = one.whole.start, one.number.end
        if not self._is_plain(start, one.number.start):
            start = one.number.start
        if scaled := self._scaled(one, text, doubtful):
            text, end = scaled
        before = self._line[start : one.number.start]
        unit = one.unit
        if unit and unit.meanings == {PERCENT} and start <= unit.start < one.number.start:
            sign = self._line[start : unit.start] + self._line[unit.end : one.number.start].strip()
            before, text = sign, self.percent(text)
        elif (
            unit
            and unit.start >= end
            and self._is_plain(end, unit.end)
            and (not one.scale or scaled or one.scale.start == unit.start)
        ):
            text, end = self._with_unit(one, unit, text, end)
        return Written(Span(start, end, "NUMBER"), before + text, doubtful)

    def percent(self, number: str) -> str:
        if not (number[-1].isdecimal() and (number.isascii() or self._notation)):
            return number + "%"
        pattern = self._locale.percent_formats[None].pattern if self._locale else "0%"
        return re.sub("[#0][#0,]*", number, pattern.partition(";")[0].replace("\u00a0", " "), count=1)

    def _is_plain(self, start: int, end: int) -> bool:
        """Whether no tag or other span lies in between."""
        return self._line[start:end] == self._view[start:end]

    def _digits(self, one: Quantity) -> str:
        text = one.number.text(self._line)
        if (
            not self._notation
            or one.value is None
            or (text.isascii() and text.isdecimal() and not self._notation.digits)
        ):
            return text
        if not any(map(str.isdecimal, text)) or role(self._view, one, self._source) != "quantity":
            return text
        if text.isdecimal() and len(text) > 1 and not int(text[0]):
            return plain_digits(text)
        mantissa, *exponent = _EXPONENT.split(text, maxsplit=1)
        value = one.value if not exponent else likely_value(mantissa, self._source)
        plain = re.fullmatch(r"[\d\s.,'’٫٬，．]+", mantissa)
        if value is None or not (plain or self._is_sum(one)):
            return text
        foreign_point = strict_value(mantissa, self._source) is None and value != value.to_integral_value()
        own = notation(self._source)
        if foreign_point and "," not in mantissa and not (one.unit or one.scale):
            return text  # German `3.14`, `24.12.`
        if " " in mantissa and own and not own.group.isspace():
            # A plain space may part two numbers. The new decimal sign is right in either reading.
            return text.replace(own.decimal, self._notation.decimal) if not self._notation.digits else text
        whole_digits = len(f"{value:f}".partition(".")[0])
        written = self._notation.write(value, grouped=not mantissa[:whole_digits].isdecimal())
        if exponent and self._notation.digits:
            return text
        return text if _IPV4(written) else written + "".join(exponent)

    def _is_sum(self, one: Quantity) -> bool:
        """As `1万2000` is."""
        return any(map(str.isalpha, one.number.text(self._line))) and not _EXPONENT.search(
            one.number.text(self._line)
        )

    def _scaled(self, one: Quantity, digits: str, doubtful: bool) -> tuple[str, int] | None:
        """The number with its scale, and where that ends in the source."""
        owner = one if one.scale else one.range_end
        if not (owner and owner.scale and self._locale and one.value is not None):
            return None
        if owner.factor == 1 or not self._is_plain(owner.number.end, owner.scale.end):
            return None
        factor = owner.factor
        words = _long_scales(self._locale)
        if factor in words:
            return (
                (digits + self._plural(words[factor], one.value), owner.scale.end) if owner is one else None
            )
        # The target counts otherwise, as Chinese does, so `2 to 3 million` needs a scale on both numbers.
        if owner is not one and (one.unit or owner.value is None or one.value >= owner.value):
            return None
        end = owner.scale.end if owner is one else one.number.end
        style = notation(self._target)
        if doubtful or not style or len(digits) > _LONGEST_RESCALED:
            return digits + self._line[one.number.end : end], end
        amount = EXACT.multiply(one.value, factor)
        largest = max((size for size in words if 1000 < size <= amount), default=1)
        value = EXACT.divide(amount, largest).normalize(EXACT)
        word = self._plural(words[largest], value) if largest > 1 else ""
        return style.write(value, grouped=largest == 1) + word, end

    def _with_unit(self, one: Quantity, unit: Name, number: str, end: int) -> tuple[str, int]:
        """The number with its unit, and where that ends. A doubtful name is left to the model."""
        name = self._line[unit.start : unit.end]
        if one.scale and end == unit.start and number[-1].isalpha() and one.scale.form == "symbol":
            number += " "  # 3 M€
        if unit.meanings == {PERCENT} and unit.form == "symbol":
            glued = not _WORD_ENDS(self._line, unit.end) and self._line[unit.end].isascii()
            return (number + self._line[end : unit.end] if glued else self.percent(number)), unit.end
        there = names(self._target).units.at(name, 0)
        if unit.form == "symbol" and there and there.form == "symbol" and there.meanings & unit.meanings:
            rate = _PER(self._view, unit.end)
            last = rate.end() if rate else unit.end
            return number + self._line[end:last], last
        pattern = self._unit_pattern(one, unit) if self._line[end : unit.start] not in ("-", "‑") else None
        if pattern and (_WORD_ENDS(self._line, unit.end) or not name[-1].isascii()):
            return pattern.replace("{0}", number), unit.end
        return number, end

    def _unit_pattern(self, one: Quantity, unit: Name) -> str | None:
        """Such as `{0} miles`, if the target reads it as all that the source's name may mean."""
        amount = max(one.amounts(), default=None)
        if not self._locale or amount is None or unit.form == "guess":
            return None
        for meaning in sorted(unit.meanings):
            if dimension(meaning) == "duration" or meaning == DEGREES:
                return None  # `vor 3 Tagen`, `in 3 Tage`: the sentence decides the form.
            # After `3 millions`, French and its kin would need `de` before a word.
            short = unit.form == "symbol" or (
                one.factor >= 10**6 and self._locale.plural_form(10**6) == "many"
            )
            pattern = self._plural(_patterns(self._locale, meaning, short), amount)
            if not pattern.startswith("{0}"):
                continue
            name = pattern.removeprefix("{0}").strip()
            # `Dollar` does not say which, so it is the `dollars` of `US dollars`.
            for choice in (name, *(name.replace("-", " ").split() if meaning not in UNITS else ())):
                there = names(self._target).units.at(choice, 0)
                if there and there.form != "guess" and there.meanings >= unit.meanings:
                    return pattern.replace(name, choice).replace("\u00a0", " ")
        return None

    def _plural(self, forms: dict[str, str], value: Decimal) -> str:
        count = self._locale.plural_form(value) if self._locale and value.adjusted() < 20 else "other"
        return forms.get(count) or forms.get("other") or next(iter(forms.values()), "")


@cache
def _long_scales(locale: Locale) -> dict[int, dict[str, str]]:
    """Each factor's word, by plural category."""
    words: dict[int, dict[str, str]] = {}
    for length, count, word, factor in scale_words(locale):
        if length == "long" and word.strip() != "조":
            words.setdefault(factor, {}).setdefault(count, word.replace("\u00a0", " "))
    return words


def _patterns(locale: Locale, unit: str, short: bool) -> dict[str, str]:
    """By plural category."""
    if unit in UNITS:
        patterns = unit_patterns(locale, unit).get("short" if short else "long", {})
        return {count: pattern for count, pattern in patterns.items() if count != "per" and "{0}" in pattern}
    if short:
        return {"other": "{0} " + locale.currency_symbols.get(unit, unit)}
    return {count: "{0} " + name for count, name in currency_names(locale, unit).items()}
