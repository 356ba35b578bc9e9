"""Which numbers and times of a source line are in its translation."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Literal, NamedTuple

import regex

from namesake.check.numbers.readings import NumberReader, Reading
from namesake.check.numbers.signs import NEGATIVE, Signs, may_be_negative, signs
from namesake.check.numbers.vocabulary import HALF_DAY, HOUR_WORD
from namesake.check.numbers.words import number_words
from namesake.find.numbers import localise
from namesake.text.spans import Span

Fate = Literal["copied", "reformatted", "written_out", "lost"]

# Bounds on the search for a way to read `12 500` as two numbers, and on that for number words.
_MAX_REGROUPINGS = 16
_MAX_REGROUPING_STEPS = 5000
_MAX_SPELLED_VALUES = 100
_LONGEST_RUN = 4

_MONTH_SIGN = regex.compile(r"(?:[-~至到]\d\d?)?\s?[月월]")
_NAMES_AN_HOUR = regex.compile(rf"\s?(?:{HOUR_WORD}|{HALF_DAY})")


class Matching(NamedTuple):
    """`found` is the output's numbers as they were read, which may cut `12 500` in two.

    `partners` has those source numbers that one output number stands for. `extra` stand for none.
    """

    fates: dict[Span, Fate]
    partners: dict[Span, Span]
    found: Sequence[Span]
    extra: list[Span]


class NumberMatcher:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.source_language = source_language
        self.target_language = target_language

    def match(self, source: str, wanted: Sequence[Span], output: str, found: Sequence[Span]) -> Matching:
        if not wanted:
            return Matching({}, {}, found, list(found))
        reader, other = NumberReader(source, self.source_language), NumberReader(output, self.target_language)
        # A month that is named leaves its digits to another number, as `12月` does to `1200万`.
        months: dict[Span, Fate] = dict.fromkeys(_named_months(reader, wanted, other), "written_out")
        matching = self._match(reader, [span for span in wanted if span not in months], other, found)
        if months and "lost" in matching.fates.values():
            # The name may be another word, such as `may`, with the month in a date of digits.
            plain = self._match(reader, wanted, other, found)
            if len(_lost(plain.fates)) < len(_lost(matching.fates)):
                return plain
        matching.fates.update(months)
        return matching

    def _match(
        self, reader: NumberReader, wanted: Sequence[Span], other: NumberReader, found: Sequence[Span]
    ) -> Matching:
        source, output = reader.line, other.line
        # Most lines only copy their numbers, and need no closer reading.
        if _are_copies(source, wanted, output, found) and not any(map(reader.has_detail, wanted)):
            copies = zip(_by_text(source, wanted), _by_text(output, found), strict=True)
            return Matching(dict.fromkeys(wanted, "copied"), dict(copies), found, [])

        # In `1月1日` the day has first claim to a digit, since the month may be spelt as a number word.
        wanted = sorted(wanted, key=lambda span: bool(_MONTH_SIGN.match(source, span.end)))
        wants = [_wants(reader.readings(span), signs(source, span)) for span in wanted]

        partners = _pair(wants, _each_offers(other, found))
        if len(partners) < len(wanted) and any(" " in span.text(output) for span in found):
            forms = [self._forms(span, source) for span in wanted]
            for regrouped in islice(_regroupings(output, found, forms), _MAX_REGROUPINGS):
                attempt = _pair(wants, _each_offers(other, regrouped))
                if len(attempt) > len(partners):
                    partners, found = attempt, regrouped
                if len(partners) == len(wanted):
                    break

        fates: dict[Span, Fate] = dict.fromkeys(wanted, "lost")
        for index, partner in partners.items():
            copied = wanted[index].text(source) == found[partner].text(output)
            fates[wanted[index]] = "copied" if copied else "reformatted"
        used = set(partners.values())
        extra = [span for index, span in enumerate(found) if index not in used]
        if len(partners) < len(wanted):
            reformatted, extra = _match_runs(reader, _lost(fates), other, extra)
            fates.update(dict.fromkeys(reformatted, "reformatted"))
            fates.update(dict.fromkeys(_written_out(reader, _lost(fates), other), "written_out"))
        return Matching(fates, {wanted[old]: found[new] for old, new in partners.items()}, found, extra)

    def _forms(self, span: Span, source: str) -> set[str]:
        return {span.text(source), localise(span.text(source), self.source_language, self.target_language)}


def _lost(fates: dict[Span, Fate]) -> list[Span]:
    return sorted(span for span, fate in fates.items() if fate == "lost")


def _by_text(line: str, spans: Sequence[Span]) -> Sequence[Span]:
    return sorted(spans, key=lambda span: span.text(line)) if len(spans) > 1 else spans


def _are_copies(source: str, wanted: Sequence[Span], output: str, found: Sequence[Span]) -> bool:
    if sorted(span.text(source) for span in wanted) != sorted(span.text(output) for span in found):
        return False
    return _signed_texts(source, wanted) == _signed_texts(output, found)


def _signed_texts(line: str, spans: Iterable[Span]) -> list[tuple[str, Signs]]:
    return sorted((span.text(line), signs(line, span)) for span in spans)


def _wants(readings: Iterable[Reading], possible: Signs) -> list[Hashable]:
    """Keys that are among the `_offers` of exactly the readings that agree with one of these."""
    return [
        (meaning, key, sign)
        for meaning, detail in readings
        for key in ((None, "any") if detail is None else (detail, None))
        for sign in possible
    ]


def _offers(readings: Iterable[Reading], possible: Signs) -> list[Hashable]:
    return [
        (meaning, key, sign) for meaning, detail in readings for key in (detail, "any") for sign in possible
    ]


def _each_offers(reader: NumberReader, spans: Iterable[Span]) -> list[list[Hashable]]:
    return [_offers(reader.readings(span), signs(reader.line, span)) for span in spans]


def _pair(wants: Sequence[Sequence[Hashable]], offers: Sequence[Sequence[Hashable]]) -> dict[int, int]:
    """A largest pairing of wants with offers that share a key, with earlier keys preferred.

    A greedy one will not do: a German `1,500` may be the copy of one number or the English form of another.
    """
    holders: defaultdict[Hashable, list[int]] = defaultdict(list)
    for offer, keys in enumerate(offers):
        for key in keys:
            holders[key].append(offer)
    partners: dict[int, int] = {}
    owners: dict[int, int] = {}
    untried = {key: iter(group) for key, group in holders.items()}

    def free_offer(keys: Sequence[Hashable]) -> int | None:
        return next((offer for key in keys for offer in untried.get(key, ()) if offer not in owners), None)

    for depth in (1, 2, 4, None):
        for want, keys in enumerate(wants):
            if want not in partners and (free := free_offer(keys[:depth])) is not None:
                partners[want], owners[free] = free, want

    dead_ends: set[Hashable] = set()
    for start in range(len(wants)):
        if start in partners:
            continue
        displaced_by: dict[int, int | None] = {start: None}
        queue, seen = deque([start]), set()
        while queue and (free := free_offer(wants[queue[0]])) is None:
            want = queue.popleft()
            for key in wants[want]:
                if key not in seen and key not in dead_ends:
                    seen.add(key)
                    for offer in holders.get(key, ()):
                        if owners[offer] not in displaced_by:
                            displaced_by[owners[offer]] = want
                            queue.append(owners[offer])
        if not queue:
            dead_ends |= seen
        mover = queue[0] if queue else None
        while mover is not None and free is not None:
            released = partners.get(mover)
            partners[mover], owners[free] = free, mover
            mover, free = displaced_by[mover], released
    return partners


def _regroupings(output: str, found: Sequence[Span], forms: Sequence[set[str]]) -> Iterator[list[Span]]:
    """Ways to cut numbers at their plain spaces, such that every piece is a number of the source."""
    stock = Counter(form for choices in forms for form in choices)
    groups = {group for form in stock for group in form.split(" ")}
    longest = max(map(len, stock))
    whole = [span for span in found if " " not in span.text(output)]
    spaced = [span for span in found if " " in span.text(output)]
    stock.subtract(span.text(output) for span in whole)
    stack: list[tuple[int, int, tuple[Span, ...]]] = [(0, spaced[0].start, ())]
    for _ in range(_MAX_REGROUPING_STEPS):
        if not stack:
            return
        index, start, pieces = stack.pop()
        if index == len(spaced):
            yield sorted([*whole, *pieces])
            continue
        span = spaced[index]
        following = spaced[index + 1].start if index + 1 < len(spaced) else 0
        used = Counter(piece.text(output) for piece in pieces)
        choices = [
            Span(start, end, span.label)
            for end in range(start + 1, min(span.end, start + longest) + 1)
            if (end == span.end or output[end] == " ") and used[output[start:end]] < stock[output[start:end]]
        ]
        if start == span.start and not groups.issuperset(span.text(output).split(" ")):
            choices = [span]  # It may still have the value of a source number, or be an extra one.
        for piece in choices:
            done = piece.end == span.end
            stack.append((index + done, following if done else piece.end + 1, (*pieces, piece)))


def _runs(reader: NumberReader, spans: Sequence[Span]) -> Iterator[tuple[Sequence[Span], list[Reading]]]:
    for length in range(_LONGEST_RUN, 0, -1):
        for start in range(len(spans) - length + 1):
            run = spans[start : start + length]
            yield run, list(reader.joint_readings(run)) if length > 1 else reader.readings(run[0])


def _match_runs(
    reader: NumberReader, lost: Sequence[Span], other: NumberReader, extra: list[Span]
) -> tuple[set[Span], list[Span]]:
    """The lost spans that are there when neighbours are read together, and the extra ones still left."""
    if not extra:
        return set(), extra
    offered: defaultdict[Hashable, deque[Sequence[Span]]] = defaultdict(deque)
    for run, readings in _runs(other, extra):
        for key in _offers(readings, signs(other.line, run[0])):
            offered[key].append(run)
    matched: set[Span] = set()
    used: set[Span] = set()
    for run, readings in _runs(reader, lost):
        for key in _wants(readings, signs(reader.line, run[0])):
            while offered.get(key) and matched.isdisjoint(run):
                if used.isdisjoint(partner := offered[key].popleft()):
                    matched.update(run)
                    used.update(partner)
    return matched, [span for span in extra if span not in used]


def _named_months(reader: NumberReader, wanted: Sequence[Span], other: NumberReader) -> Iterator[Span]:
    months = [span for span in wanted if _MONTH_SIGN.match(reader.line, span.end)]
    if not months:
        return
    names = other.words.month.findall(other.line.replace("\u00ad", "").casefold())
    named = [other.words.months[name] for name in names]
    for span in months:
        if (value := reader.value(span)) is not None and value in named:
            named.remove(int(value))
            yield span


def _written_out(reader: NumberReader, lost: Sequence[Span], other: NumberReader) -> Iterator[Span]:
    words = number_words(other.language) if lost else None
    text = other.line.replace("\u00ad", "").casefold()
    taken: set[int] = set()
    for span in lost[:_MAX_SPELLED_VALUES]:
        value, scale = reader.value(span), reader.scale(span.end)
        places: list[tuple[int, int]] = []
        if words and value is not None:
            places += words.find(value * scale.factor, text) if scale.factor != 1 else []
            places += words.find(value, text)
        for hour, minute, second in reader.clocks(span):
            if words and not (minute or second):
                spelled = (p for h in {hour, hour % 12 or 12} for p in words.find(Decimal(h), text))
                places += [place for place in spelled if _NAMES_AN_HOUR.match(text, place[1])]
        if signs(reader.line, span) == NEGATIVE:
            places = [place for place in places if may_be_negative(text, *place)]
        if place := next((place for place in places if taken.isdisjoint(range(*place))), None):
            taken.update(range(*place))
            yield span
