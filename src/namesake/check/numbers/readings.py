"""What the numbers of a line may mean, given the words around them."""

from collections.abc import Hashable, Iterator, Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import regex

from namesake.check.numbers.vocabulary import HALF_DAY, HOUR_WORD, vocabulary
from namesake.find.numbers import number_value, plain_digits
from namesake.text.spans import Span

_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX)
_NEARBY = 25

_HOUR_WORD = regex.compile(rf"[\s-]?{HOUR_WORD}")
_HALF_DAY = regex.compile(rf"\s?{HALF_DAY}")
_CLOCK = regex.compile(r"([0-9]{1,2})(?:[:h.]([0-5][0-9])(?::([0-5][0-9]))?)?")
_MILITARY_CLOCK = regex.compile(r"([01][0-9]|2[0-4])([0-5][0-9])(?= ?(?:hours|hrs)\b)")
_HOURS_THEN_MINUTES = regex.compile(rf"\s?{HOUR_WORD}\.?\s?")
_RANGE_END = regex.compile(r"[^\d,.;]{1,7}\d[\d.,:]*+")
_DECADE = regex.compile(r"['’]?s\b|er|\s?年代|(?<=années \d{2,4})")
_YEAR_BEFORE = regex.compile(r"(?<=(?<!\d)([12][0-9])[0-9]{2}[-–/])")
_DOTTED_THOUSANDS = regex.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
_LOOSE_DECIMAL = regex.compile(r"[0-9]+\.[0-9]+")
_NO_DIGIT = regex.compile(r"[^0-9]")
_PUNCTUATION_GAP = regex.compile(r"[^\w]{1,3}")
_DATE_GAP = regex.compile(r"[-/]|\. ?|\s?[年月년월]\s?")


class Reading(NamedTuple):
    """Two readings agree if their meanings are equal, and so are their details where both have one.

    The detail of `3 million` is its scale. It agrees with a bare `3`, and not with `3 billion`.
    """

    meaning: tuple[Hashable, ...]
    detail: Hashable = None


class Scale(NamedTuple):
    factor: int
    end: int
    sure: bool


class NumberReader:
    """Reads the numbers and times of one line."""

    def __init__(self, line: str, language: str) -> None:
        self.line = line
        self.language = language
        self.words = vocabulary(language)
        self._scales: dict[int, Scale] = {}

    def readings(self, span: Span) -> list[Reading]:
        """The readings of one span, the literal one first."""
        text = self._text(span)
        scale, half_day = self.scale(span.end), self._half_day(span.end)
        detail = scale.factor if scale.sure else half_day
        readings = [Reading(("text", text), detail)]
        if scale.sure:
            # A word that is left untranslated, like `Billion`, has not changed its value.
            readings.append(Reading(("text", plain_digits(self.line[span.start : scale.end]))))
        value = self.value(span)
        if value is not None:
            readings.append(Reading(("value", value), detail))
            readings += [Reading(("value", other)) for other in self._other_values(span, value, scale)]
            if len(text) in (2, 4) and text.isdecimal() and _DECADE.match(self.line, span.end):
                readings.append(Reading(("decade", text[-2:]), text[:-2] or None))
        readings += [Reading(("clock", *clock)) for clock in self.clocks(span)]
        if not (text.isdecimal() or half_day):
            readings += self._readings_of_parts(span, text)
        elif text.isdecimal() and len(text) <= 2:
            readings += self._named_dates(span, None)
        return readings

    def joint_readings(self, spans: Sequence[Span]) -> Iterator[Reading]:
        """What neighbouring spans mean together, as in `1万2000`, `14 Uhr 30` or `12/24/2019`."""
        texts = [self._text(span) for span in spans]
        gaps = [self.line[a.end : b.start] for a, b in pairwise(spans)]
        if any(len(gap) > _NEARBY for gap in gaps):
            return
        yield from self._sum(spans)
        if not all(text.isdecimal() and len(text) <= 4 for text in texts):
            return
        if all(map(_PUNCTUATION_GAP.fullmatch, gaps)):
            yield Reading(("parts", *texts))
        if set(gaps) == {"，"} and all(len(text) == 3 for text in texts[1:]):
            yield Reading(("value", Decimal("".join(texts)) * self.scale(spans[-1].end).factor))
        if len(spans) == 2 and _HOURS_THEN_MINUTES.fullmatch(gaps[0]):
            whole = Span(spans[0].start, spans[1].end, "TIME")
            yield from (Reading(("clock", h, int(texts[1]), 0)) for h in self._hours(int(texts[0]), whole))
        if all(map(_DATE_GAP.fullmatch, gaps)):
            yield from self._dates(texts, "".join(gaps))
        if len(spans) == 2 and len(texts[1]) == 4:
            yield from self._named_dates(spans[0], texts[1])

    def has_detail(self, span: Span) -> bool:
        """Whether a following word, such as `million` or `p.m.`, is a part of its value."""
        return self.scale(span.end).sure or self._half_day(span.end) is not None

    def value(self, span: Span) -> Decimal | None:
        text = self._text(span)
        if len(text) > 2 and text[0] == "0" and text.isdecimal():
            return None  # A code, such as a postcode, needs its zeros.
        value = number_value(text.replace(" ", "\u00a0"), self.language)
        if value is not None:
            return value
        # Writers use dots in both ways where their locale has none, as in French `22.000` and `3.14`.
        if _DOTTED_THOUSANDS.fullmatch(text):
            return Decimal(text.replace(".", "")) if number_value("0,5", self.language) else None
        return Decimal(text) if _LOOSE_DECIMAL.fullmatch(text) else None

    def scale(self, position: int) -> Scale:
        """The scale words from a position on. One Latin letter is unsure: `5m` may be metres."""
        if position not in self._scales:
            self._scales[position] = self._read_scale(position)
        return self._scales[position]

    def _read_scale(self, position: int) -> Scale:
        factor, end, sure = 1, position, False
        for _ in range(3):
            word = self.words.scale.match(self.line, end)
            unsure = word and len(word[1]) == 1 and word[1].isascii()
            if not word or (unsure and sure):
                break
            factor, end, sure = factor * self.words.scales.get(word[1].casefold(), 1), word.end(), not unsure
            if unsure:
                break
        return Scale(factor, end, sure)

    def clocks(self, span: Span) -> list[tuple[int, int, int]]:
        """The times of day, on a 24-hour clock, that a span may be."""
        clock = _CLOCK.fullmatch(self._text(span))
        if not clock:
            military = _MILITARY_CLOCK.match(self.line, span.start)
            return [(int(military[1]) % 24, int(military[2]), 0)] if military else []
        if self.scale(span.end).sure:
            return []  # 10.12 million
        if not (clock[2] or self._names_an_hour(span.end)):
            range_end = _RANGE_END.match(self.line, span.end)
            if not (range_end and self._names_an_hour(range_end.end())):
                return []
        return [(hour, int(clock[2] or 0), int(clock[3] or 0)) for hour in self._hours(int(clock[1]), span)]

    def _text(self, span: Span) -> str:
        return plain_digits(span.text(self.line))

    def _half_day(self, position: int) -> str | None:
        marker = _HALF_DAY.match(self.line, position)
        if not marker or (marker[0].strip() == "am" and self.words.language != "en"):
            return None
        return marker["half"].lower()

    def _names_an_hour(self, position: int) -> bool:
        return bool(self._half_day(position) or _HOUR_WORD.match(self.line, position))

    def _hours(self, hour: int, span: Span) -> list[int]:
        if hour > 12:
            return [0 if hour == 24 else hour]
        if half_day := self._half_day(span.end):
            return [hour % 12 + (12 if half_day == "p" else 0)]
        late = self.words.after_noon.search(self.line, max(span.start - _NEARBY, 0), span.end + _NEARBY)
        return [hour, (hour + 12) % 24] if late else [hour]

    def _other_values(self, span: Span, value: Decimal, scale: Scale) -> Iterator[Decimal]:
        if scale.factor == 1 and (range_end := _RANGE_END.match(self.line, span.end)):
            scale = self.scale(range_end.end())  # 2 to 3 million
        if scale.factor != 1:
            yield _EXACT.multiply(value, scale.factor)
        if span.end - span.start == 2 and (year := _YEAR_BEFORE.match(self.line, span.start)):
            yield int(year[1]) * 100 + value  # 2017/18

    def _readings_of_parts(self, span: Span, text: str) -> Iterator[Reading]:
        """A date, or a score or list that only looks like one number."""
        parts = _NO_DIGIT.split(text)
        if len(parts) > 4 or not all(0 < len(part) <= 4 for part in parts):
            return
        marks = "".join(_NO_DIGIT.findall(text))
        if set(marks) <= {".", "-"}:
            if len(parts) == 3 or self.line.startswith(".", span.end):
                yield from self._dates(parts, marks)
        elif set(marks) <= {",", " ", ":"} and number_value(text, self.language) is None:
            yield Reading(("parts", *parts))

    def _dates(self, parts: Sequence[str], marks: str) -> Iterator[Reading]:
        if len(parts) == 3 and len(parts[0]) == 4:
            yield _date(parts[2], parts[1], parts[0])
        elif len(parts) <= 3:
            month_first = "月" in marks or "월" in marks or (self.words.month_first and "." not in marks)
            year = parts[2] if len(parts) == 3 else None
            yield _date(parts[1], parts[0], year) if month_first else _date(parts[0], parts[1], year)

    def _named_dates(self, day: Span, year: str | None) -> Iterator[Reading]:
        name = self.words.month_after.match(self.line, day.end) or self.words.month_before.match(
            self.line, day.start
        )
        if name and (month := self.words.months.get(name["month"].casefold())):
            yield _date(self._text(day), str(month), year)

    def _sum(self, spans: Sequence[Span]) -> Iterator[Reading]:
        amounts = []
        for span, following in zip(spans, [*spans[1:], None], strict=True):
            value, scale = self.value(span), self.scale(span.end)
            if value is None or (following and not (scale.sure and following.start - scale.end <= 1)):
                return
            amounts.append(_EXACT.multiply(value, scale.factor if scale.sure else 1))
        yield Reading(("value", reduce(_EXACT.add, amounts)))


def _date(day: str, month: str, year: str | None) -> Reading:
    return Reading(("date", int(day), int(month), year and year[-2:]), (year and year[:-2]) or None)
