"""A number read together with its sign, scale and unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from html import unescape

import regex

from namesake.find.values.lexicon import Name
from namesake.find.values.names import Names, names
from namesake.find.values.notation import likely_value
from namesake.find.values.units import dimension
from namesake.text.spans import Span, replace

EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX)
MINUS = "-−–－"
_SIGNS = frozenset(MINUS + "+±")
_LONGEST_PREFIX = 6
_NO_SCALES = ("百分", "만큼")  # percentile; as much as

# Tags are blanked, so a gap may be long. `多` and `余` say "more than".
_GAP = re.compile(r"[-‑多余餘个個]|[ \u00a0\u202f\u2009\u200e\u200f]{0,40}").match
_LINKED = re.compile(r"(?:of |de |di |d['’])?").match
_SPACES = frozenset(" \u00a0\u202f\u2009")
_BEFORE_SIGN = regex.compile(r"(?<=^|[\s(\[{（=:：\"'“„«‘`「]|(?<!\d.{0,2})\p{Han}(?=[-−]))").match
_RANGE = re.compile(
    r"\s?(?:[-–—~～/、至到或和]|から|to|or|and|bis|und|oder|auf|à|ou|et|a|y|o|e|ir|iki|до|и|или|do|tot|till)\s?"
).fullmatch
_YEAR = re.compile(r"(?:1[0-9]|20)[0-9]{2}").fullmatch
_WORD_END = regex.compile(r"(?<=\p{Latin})").match


@dataclass(slots=True, eq=False)
class Quantity:
    """`whole` is the number with all that is read along with it.

    The first number of a range, as in `2 to 3 million km`, has the second as its `range_end`.
    """

    number: Span
    whole: Span
    value: Decimal | None
    sign: str = ""
    scale: Name | None = None
    unit: Name | None = None
    range_start: "Quantity | None" = None
    range_end: "Quantity | None" = None

    @property
    def factor(self) -> int:
        """That of its own scale, if that is beyond doubt."""
        return _factor(self.scale) if self.scale and self.scale.form != "guess" else 1

    def factors(self) -> set[int]:
        """What its scale may be, or that of the range that it is in."""
        scale = self.scale or (self.range_end.scale if self.range_end else None)
        return {self.factor, *(map(int, scale.meanings) if scale else ())}

    def amounts(self) -> set[Decimal]:
        """What the value may come to, without its sign."""
        return set() if self.value is None else {EXACT.multiply(self.value, one) for one in self.factors()}

    def units(self) -> frozenset[str]:
        """What its unit may be, or that of the range that it is in."""
        unit = self.unit or (self.range_end.unit if self.range_end else None)
        if not unit and (start := self.range_start) and start.unit and start.unit.start < start.number.start:
            unit = start.unit  # $5 to 10
        return unit.meanings if unit else frozenset()


def readable(line: str, spans: Sequence[Span]) -> str:
    """The line, as long as it was, without what is no neighbour of a number.

    Tags become spaces, `&nbsp;` and `%%` what they stand for, and the other spans NULs.
    """
    others = [span for span in spans if span.label not in ("NUMBER", "TIME")]
    if not others:
        return line
    return replace(line, others, (_stand_in(line, span) for span in others))[0]


def _stand_in(line: str, span: Span) -> str:
    text = span.text(line)
    if text == "%%":
        return "% "
    if span.label == "IDENTIFIER" and text[1:] in ("2", "3", "m2", "m3"):
        return text  # m2
    if span.label != "MARKUP" or (text.startswith("</") and line.startswith("-", span.end)):
        return "\x00" * len(text)
    return (unescape(text)[:1] if text.startswith("&") else "").rjust(len(text))


def read_quantities(line: str, numbers: Sequence[Span], language: str) -> list[Quantity]:
    """One for each of the sorted numbers of a `readable` line. The parts of `1万2000` share one."""
    known = names(language)
    quantities: list[Quantity] = []
    for span in numbers:
        last = quantities[-1] if quantities else None
        one = Quantity(span, span, likely_value(line[span.start : span.end], language))
        _read_after(line, one, known)
        _read_before(line, one, known, last.whole.end if last else 0)
        if last and _continues(line, last, one):
            _absorb(last, one)
            one = last
        elif last and one.whole.start - last.whole.end < 8 and _RANGE(line, last.whole.end, one.whole.start):
            last.range_end, one.range_start = one, last
        quantities.append(one)
    return quantities


def _factor(scale: Name) -> int:
    return int(max(scale.meanings, key=len))


def _after_gap(line: str, position: int) -> int:
    gap = _GAP(line, position)
    return gap.end() if gap else position


def _read_after(line: str, one: Quantity, known: Names) -> None:
    """Fills in the scale and the unit that follow the number."""
    start = _after_gap(line, one.number.end)
    scale, unit = known.scales.at(line, start), known.units.at(line, start)
    if not (scale or unit):
        if line[start : start + 1] in ("k", "K", "M") and (money := known.units.at(line, start + 1)):
            scale = known.scales.at(line[start], 0) if dimension(min(money.meanings)) == "money" else None
        if not scale:
            return
        scale, unit = Name(start, start + 1, scale.meanings, "symbol"), money  # 3 M€
    elif scale and unit and (unit.end > scale.end or (scale.form == "guess" and unit.form == "word")):
        scale = None  # 5千米
    elif (
        scale
        and unit
        and unit.end == scale.end
        and unit.form != "guess"
        and line[unit.end : unit.end + 1] != "."
    ):
        scale = scale._replace(form="guess")  # Czech `42 mil` are miles, and `42 mil.` millions.
    elif scale and line.startswith(_NO_SCALES, start):
        return
    elif scale and not (unit and scale.form == "guess"):
        scale, unit = _read_scales(line, scale, known)
    if unit and _is_date(line, one.number, unit):
        unit = unit._replace(form="guess")
    one.scale, one.unit = scale, unit
    one.whole = Span(one.number.start, max(name.end for name in (scale, unit) if name), one.number.label)


def _read_scales(line: str, scale: Name, known: Names) -> tuple[Name, Name | None]:
    """All of `5 thousand million`, and the unit after it."""
    for _ in range(2):
        more = known.scales.at(line, _after_gap(line, scale.end))
        if not more or more.form == "guess" or _factor(more) < min(_factor(scale), 10**6):
            break
        scale = Name(scale.start, more.end, frozenset([str(_factor(scale) * _factor(more))]), scale.form)
    end = scale.end + (line.startswith(".", scale.end) and known.abbreviates(line[scale.start : scale.end]))
    link = _LINKED(line, _after_gap(line, end))
    unit = known.units.at(line, link.end()) if link else None
    if unit and scale.form == "guess" and dimension(min(unit.meanings)) == "money":
        scale = scale._replace(form="symbol" if scale.end - scale.start == 1 else "word")
    # The full stop of `3 Mio.` may also end the sentence.
    ends_sentence = not unit and not line[end:].strip() if len(line) - end < 4 else False
    return scale._replace(end=scale.end if ends_sentence else end), unit


def _is_date(line: str, number: Span, unit: Name) -> bool:
    """As in `2019年`, `2019 г.` and `the 80s`."""
    if unit.end - unit.start == 1 and line[number.end - 1 : unit.end] == "0s":
        return True
    return "duration-year" in unit.meanings and bool(_YEAR(line, number.start, number.end))


def _read_before(line: str, one: Quantity, known: Names, first: int) -> None:
    start = _read_sign(line, one, one.number.start, first, known)
    end = start - (start > first and line[start - 1] in _SPACES)
    if end > first and line[end - 1] in known.prefix_ends:
        prefix = _prefix(line, end, first, known)
        # In `5 € 10 kg`, the sign is not that of the second number.
        has_own = one.unit and one.unit.form != "guess" and dimension(min(one.unit.meanings)) != "duration"
        if prefix and (end == start or one.scale or not has_own):
            if one.scale and one.scale.end - one.scale.start == 1 and one.scale.start == one.number.end:
                one.scale = one.scale._replace(form="symbol")  # $5m
            # Of `$5 million dollars`, the narrower of the two.
            if not (one.unit and one.unit.meanings < prefix.meanings):
                sure_scale = one.scale and one.scale.form != "guess"
                one.whole = one.whole._replace(
                    end=one.scale.end if one.scale and sure_scale else one.number.end
                )
                one.unit = prefix
            start = prefix.start if one.sign else _read_sign(line, one, prefix.start, first, known)
    if start != one.whole.start:
        one.whole = one.whole._replace(start=start)


def _prefix(line: str, end: int, first: int, known: Names) -> Name | None:
    for start in range(max(end - _LONGEST_PREFIX, first), end):
        meanings = known.prefixes.get(line[start:end])
        if meanings and not (line[start].isalpha() and _WORD_END(line, start)):
            return Name(start, end, meanings, "word" if line[start:end].islower() else "symbol")
    return None


def _read_sign(line: str, one: Quantity, start: int, first: int, known: Names) -> int:
    """Where the number begins, with its sign. A dash counts only if it can be nothing else."""
    if start <= first or line[start - 1] not in _SIGNS:
        return start
    after_currency = start - 1 > first and line[start - 2] in known.prefixes
    if not (after_currency or _BEFORE_SIGN(line, start - 1)):
        return start
    if line[start - 1] in MINUS and first and 0 < start - 1 - first < 4 and line[first : start - 1].isspace():
        return start  # 10 -20
    one.sign = "-" if line[start - 1] in MINUS else line[start - 1]
    return start - 1


def _continues(line: str, last: Quantity, one: Quantity) -> bool:
    """Whether a number is the next part of the last, as the `2000` of `1万2000` is."""
    has_suffix = last.unit and last.unit.start > last.number.start
    if has_suffix or last.value is None or one.value is None or last.factor == 1:
        return False
    gap = line[last.whole.end : one.number.start]
    unspaced = not gap and not line[one.number.start - 1].isascii()
    return (unspaced or (gap == " " and one.factor > 1)) and one.value * one.factor < last.factor


def _absorb(last: Quantity, one: Quantity) -> None:
    """The sum is counted in the smaller scale, so that a third part can follow."""
    assert last.value is not None and one.value is not None
    last.value = EXACT.add(EXACT.multiply(last.value, last.factor // one.factor), one.value)
    last.number, last.whole = last.number._replace(end=one.number.end), last.whole._replace(end=one.whole.end)
    last.scale, last.unit = one.scale, last.unit or one.unit
