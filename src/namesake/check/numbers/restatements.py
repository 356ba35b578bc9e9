"""Values that are restated by a custom of the target language, in other digits or in more numbers."""

import re
from collections.abc import Iterator
from itertools import islice

from namesake.check.numbers.differences import DOUBTFUL
from namesake.check.numbers.pairing import MOST_REVIEWED, Pairing, digits_of
from namesake.text.spans import Span

_TIME = re.compile(r"(?<![\d.:])(\d\d?) ?[.时時点시] ?(\d\d?) ?[.分분] ?(\d\d?)(?!\.?\d)")
_SLASHED_DATE = re.compile(r"(?<![\d/])(0?[1-9]|1[0-2])/(0?[1-9]|1[0-2])/(\d\d|\d{4})(?![\d/])")
_SLIP = re.compile(r"[1-9][0-9]{1,2}[.,]000").fullmatch
_OVER = re.compile(r"(?:(?<![-=<])> ?|(?:more|greater|larger) than )\Z").search
_AT_LEAST = re.compile(r"(?:≥|>=) ?\Z").search
_OR_MORE = re.compile(r".{0,2}?(?:以上|이상)").match
_BUDDHIST_ERA = 543


def settle_restatements(pairing: Pairing) -> None:
    for old, new, is_sure in list(_restatements(pairing)):
        if lost := [span for span in pairing.lost if span.overlaps(old)]:
            pairing.excuse(lost)
            pairing.extra = [span for span in pairing.extra if not span.overlaps(new)]
            pairing.problems = [
                p for p in pairing.problems if not (p.kind == "invented" and p.span.overlaps(new))
            ]
            if not is_sure:
                pairing.report(DOUBTFUL, old, new)


def _restatements(pairing: Pairing) -> Iterator[tuple[Span, Span, bool]]:
    """A stretch of the source, the one of the output that says the same, and whether that is beyond doubt."""
    source, output = pairing.source.line, pairing.output.line
    for old in pairing.lost[:MOST_REVIEWED]:
        if old.label == "TIME":
            parts = [int(part) for part in re.findall(r"\d+", old.text(source))]
            times = (time for time in _TIME.finditer(output) if list(map(int, time.groups())) == parts)
            yield from ((old, Span(*time.span(), "TIME"), True) for time in islice(times, 1))
        else:
            yield from islice(_in_other_digits(pairing, old), 1)
    # English with no region may put the day first.
    for date in islice(_SLASHED_DATE.finditer(source), MOST_REVIEWED * (pairing.source.language == "en")):
        day, month = (f"0?{int(part)}" for part in date.groups()[:2])
        forms = rf"(?<!\d)(?:{day}[.-] ?{month}[.-] ?{date[3]}|{date[3]}[./-] ?{month}[./-] ?{day})(?!\d)"
        if found := re.search(forms, output):
            yield Span(*date.span(), "NUMBER"), Span(*found.span(), "NUMBER"), False


def _in_other_digits(pairing: Pairing, old: Span) -> Iterator[tuple[Span, Span, bool]]:
    source, output = pairing.source, pairing.output
    text, one = old.text(source.line), source.quantities[old]
    is_over = text.isdecimal() and _OVER(source.line, max(old.start - 15, 0), old.start)
    for new in pairing.extra[:MOST_REVIEWED] if one.value is not None and not one.unit else ():
        other = output.quantities[new].value
        step = None if other is None or one.value is None else other - one.value
        is_least = _AT_LEAST(output.line, max(new.start - 3, 0), new.start) or _OR_MORE(output.line, new.end)
        if output.quantities[new].sign != one.sign or one.scale or output.quantities[new].scale:
            continue
        if _SLIP(text) and other == int(digits_of(text)) != one.value:
            yield old, new, False  # An English `100.000` is more likely a slip than three decimal places.
        elif step == _BUDDHIST_ERA and len(text) == 4 and output.language[:2] in ("th", "lo"):
            yield old, new, True
        elif step == 1 and is_over and is_least:
            yield old, new, False  # `> 0` is `≥ 1` for whole numbers.
