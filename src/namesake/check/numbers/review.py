"""The verdict on a line's values, once their digits have been paired."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

import regex

from namesake.check.copies import Side
from namesake.check.numbers.conversions import converts, groups, same_clock
from namesake.check.numbers.differences import DOUBTFUL, ERROR, MISREAD, WARNING, Difference, difference
from namesake.check.numbers.identifiers import is_abbreviation, is_transliterated, numbered_word, respellings
from namesake.check.numbers.matching import Fate, Matching
from namesake.check.numbers.rewordings import is_one_unit, is_spelt, may_be_reworded, says_a_fall
from namesake.check.numbers.sides import Reading
from namesake.check.numbers.vocabulary import HALF_DAY, vocabulary
from namesake.check.problems import Problem, problem_at
from namesake.find.numbers import plain_digits
from namesake.find.values.quantities import Quantity
from namesake.text.spans import Span

# Looking for a second partner takes quadratic time, so the rest of a line with more keeps its first verdict.
_MOST_REVIEWED = 40
_NAMED = ("IDENTIFIER", "VERSION", "IP")
_ORDERED = frozenset("/⁄x×-–")
_HALF_DAY = regex.compile(rf"\s?{HALF_DAY}").match
_MONTH = re.compile(r"(?:.\d\d?)?\s?[月월]").match
_FINAL_DIGITS = re.compile(r"(?<![0-9.])[0-9][0-9.]*$")
_DATE = re.compile(r"(?<![\d/])\d\d?/\d\d?/(?:\d\d|\d{4})(?![\d/])")


class ValueReviewer:
    def __init__(self, source_language: str, target_language: str, localise_numbers: bool) -> None:
        self._source_language, self._target_language = source_language, target_language
        self._misread = MISREAD if localise_numbers else MISREAD._replace(severity="warning")

    def review(
        self, source: str, wanted: Side, output: str, found: Side, matching: Matching, problems: list[Problem]
    ) -> tuple[list[Problem], dict[Span, Fate], list[Span]]:
        """Revises the lost and invented numbers, times and identifiers among `problems`, and adds its own.

        Also gives the fates that have changed, and the output's numbers that stand for nothing.
        """
        if not (wanted.numbers or found.numbers or problems):
            return problems, {}, []
        before = Reading(source, wanted.strings, wanted.numbers, self._source_language)
        after = Reading(output, found.strings, matching.found, self._target_language)
        review = _Review(before, after, matching, problems, self._misread)
        return review.problems, review.fates, review.extra


class _Review:
    def __init__(
        self,
        source: Reading,
        output: Reading,
        matching: Matching,
        problems: Sequence[Problem],
        misread: Difference,
    ) -> None:
        self._misread = misread
        self._source, self._output = source, output
        self._partners = dict(matching.partners)
        self._lost = [p.span for p in problems if p.kind == "lost" and p.span in source.quantities]
        self.extra = list(matching.extra)
        self._spelt = (
            [span for span, fate in matching.fates.items() if fate == "written_out"] if self.extra else []
        )
        self.fates: dict[Span, Fate] = {}
        self.problems = [p for p in problems if not (p.kind == "lost" and p.span in source.quantities)]

        self._compare_partners()
        if any(problem.label in _NAMED for problem in self.problems):
            self._settle_identifiers()
        if self._lost and self.extra:
            self._settle_conversions()
        if self._lost or self.extra:
            self._report_rest()
        if len(self._partners) > 1:
            self._compare_order()

    def _difference(self, old: Span, new: Span) -> Difference | None:
        found = difference(
            self._source, self._source.quantities[old], self._output, self._output.quantities[new]
        )
        return self._misread if found == MISREAD else found

    def _compare_partners(self) -> None:
        """Equal digits were paired blindly, so `5 mg and 5 g` may first have to change partners."""
        differing = {
            old: found for old, new in self._partners.items() if (found := self._difference(old, new))
        }
        if differing:
            self._change_partners(differing)
        for old, found in differing.items():
            self._report(
                found, self._source.quantities[old].whole, self._output.quantities[self._partners[old]].whole
            )
            if found.severity == "error":
                self.fates[old] = "lost"

    def _change_partners(self, differing: dict[Span, Difference]) -> None:
        rivals: defaultdict[str, list[Span]] = defaultdict(list)
        for old in self._partners:
            rivals[_digits(old.text(self._source.line)).strip("0")].append(old)
        for old in list(differing)[:_MOST_REVIEWED]:
            for rival in rivals[_digits(old.text(self._source.line)).strip("0")][:_MOST_REVIEWED]:
                if old in differing and rival != old:
                    self._try({old: self._partners[rival], rival: self._partners[old]}, differing)
            for index, spare in enumerate(self.extra[:_MOST_REVIEWED]):
                released = self._partners[old]
                if old in differing and self._try({old: spare}, differing):
                    self.extra[index] = released

    def _try(self, partners: dict[Span, Span], differing: dict[Span, Difference]) -> bool:
        """Takes these partners, if they differ less than the present ones."""
        if not all(self._has_same_digits(old, new) for old, new in partners.items()):
            return False
        found = {old: self._difference(old, new) for old, new in partners.items()}
        if _gravity(found.values()) >= _gravity(map(differing.get, partners)):
            return False
        self._partners |= partners
        for old, one in found.items():
            if one:
                differing[old] = one
            else:
                differing.pop(old, None)
        return True

    def _has_same_digits(self, old: Span, new: Span) -> bool:
        """Whether the two are copies or have one value, whatever their signs and units."""
        before, after = self._source.quantities[old], self._output.quantities[new]
        texts = self._source.text(before), self._output.text(after)
        if old.label != "NUMBER" or new.label != "NUMBER":
            return False
        if _HALF_DAY(self._source.view, old.end) or _HALF_DAY(self._output.view, new.end):
            return False
        if texts[0] == texts[1]:
            return True
        if not before.scale and any(len(text) > 2 and text[0] == "0" and text.isdecimal() for text in texts):
            return False  # A postcode needs its zeros.
        return before.value == after.value is not None or bool(before.amounts() & after.amounts())

    def _is_equal(self, old: Span, new: Span) -> bool:
        return self._has_same_digits(old, new) and self._difference(old, new) in (None, DOUBTFUL)

    def _settle_identifiers(self) -> None:
        source, output = self._source.line, self._output.line
        named = [p for p in self.problems if p.label in _NAMED and p.kind in ("lost", "invented")][
            :_MOST_REVIEWED
        ]
        lost = [p.span for p in named if p.kind == "lost"]
        invented = [p.span for p in named if p.kind == "invented"]
        settled: set[tuple[str, Span]] = set()
        mild: set[tuple[str, Span]] = set()

        def free(kind: str, spans: Sequence[Span]) -> list[Span]:
            return [span for span in spans if (kind, span) not in settled]

        def settle(old: Span, new: Span) -> None:
            settled.update(("lost", span) for span in lost if span.overlaps(old))
            settled.update(("invented", span) for span in invented if span.overlaps(new))
            self._excuse([span for span in [*self._lost, *lost] if span.overlaps(old)])
            self.extra = [span for span in self.extra if not span.overlaps(new)]

        for old in lost:
            spare = [*free("invented", invented), *self.extra[:_MOST_REVIEWED]]
            places = (p for p in respellings(old.text(source), output) if any(map(p.overlaps, spare)))
            if place := next(places, None):
                settle(old, place)
        for new in free("invented", invented):
            spare = [*free("lost", lost), *self._lost[:_MOST_REVIEWED]]
            places = (p for p in respellings(new.text(output), source) if any(map(p.overlaps, spare)))
            if place := next(places, None):
                settle(place, new)
        for old in free("lost", lost):
            word = numbered_word(old.text(source))
            spare = [*free("invented", invented), *self.extra[:_MOST_REVIEWED]]
            if word and (new_place := next((s for s in spare if _number_of(s, output) == word[1]), None)):
                settle(old, new_place)
                if word[0].islower() and word[0] != "v":  # `file1` may be a name that a program knows.
                    self._report(WARNING, old, new_place)
            elif new_place := next(
                (s for s in spare if is_transliterated(old.text(source), s, output)), None
            ):
                settle(old, new_place)
                self._report(WARNING, old, new_place)
            elif is_abbreviation(old.text(source)) and not _has_other_digit(old.text(source), spare, output):
                mild.add(("lost", old))
        for new in free("invented", invented):
            digits = (numbered_word(new.text(output)) or (None, None))[1]
            if old_place := next((s for s in self._lost if s.text(source) == digits), None):
                settle(old_place, new)
            elif mild or not (free("lost", lost) or self._lost):
                # With nothing lost, it is like an added number. A second copy may be a gloss in brackets.
                is_gloss = output.endswith(("(", "（"), 0, new.start)
                if is_gloss or new.text(output) not in source:
                    mild.add(("invented", new))
        self.problems = [
            problem._replace(severity="warning") if (problem.kind, problem.span) in mild else problem
            for problem in self.problems
            if (problem.kind, problem.span) not in settled
        ]

    def _excuse(self, spans: Sequence[Span], fate: Fate = "reformatted") -> None:
        self.fates.update(dict.fromkeys(spans, fate))
        self._lost = [span for span in self._lost if span not in spans]

    def _settle_conversions(self) -> None:
        source, output = self._source, self._output
        for old in self._lost[:_MOST_REVIEWED]:
            if old in self.fates:
                continue
            one = source.quantities[old]
            spare = self.extra[:_MOST_REVIEWED]
            equal = (
                s
                for s in spare
                if self._is_equal(old, s) or same_clock(source, one, output, output.quantities[s])
            )
            if new := next(equal, None):
                self._excuse([span for span in self._lost if source.quantities[span] is one])
                self.extra = [s for s in self.extra if output.quantities[s] is not output.quantities[new]]
        before, after = _unique(source, self._lost), _unique(output, self.extra)
        # A part may have found a partner by chance, as the `1` of `1 1/2` and `1 h 30`.
        for old_group in groups(source, _unique(source, list(source.quantities))):
            if not any(one in before for one in old_group):
                continue
            for new_group in groups(output, _unique(output, list(output.quantities))):
                if any(one in after for one in new_group) and converts(source, old_group, output, new_group):
                    before = [one for one in before if one not in old_group]
                    after = [one for one in after if one not in new_group]
                    self._excuse([span for span in self._lost if source.quantities[span] in old_group])
                    self.extra = [span for span in self.extra if output.quantities[span] not in new_group]
                    break

    def _report_rest(self) -> None:
        source, output = self._source, self._output
        reviewed = set(self.extra[:_MOST_REVIEWED])
        added = [span for span in self.extra if span not in reviewed or not self._is_accounted_for(span)]
        for old in self._lost[:_MOST_REVIEWED]:
            one = source.quantities[old]
            unsigned = (s for s in added[:_MOST_REVIEWED] if output.quantities[s].amounts() & one.amounts())
            if one.sign == "-" and one.unit and says_a_fall(output) and (new := next(unsigned, None)):
                self._excuse([old])
                added.remove(new)
                self._report(WARNING, one.whole, output.quantities[new].whole)
        # While a number is left over, it is more likely what the lost one became, and a `one` is chance.
        lengths = {span.end - span.start for span in added}
        chance = [s for s in self._spelt if s.end - s.start in lengths and not _MONTH(source.view, s.end)]
        self.fates |= dict.fromkeys(chance[: len(added)], "lost")
        self._lost += chance[: len(added)]
        for old in [] if added else self._lost[:_MOST_REVIEWED]:
            one = source.quantities[old]
            if is_one_unit(one, output):
                self._excuse([old], "written_out")
            elif self._is_converted(source, one, output) or (
                not self.extra and may_be_reworded(source, one, output)
            ):
                self._excuse([old], "written_out")
                self.problems.append(problem_at("lost", old, source.line, "warning"))
        self.problems = [problem_at("lost", span, source.line) for span in self._lost] + self.problems
        self.problems += [problem_at("invented", span, output.line, "warning") for span in added]

    def _is_accounted_for(self, new: Span) -> bool:
        """Whether the source says an extra number in some other way."""
        source, output = self._source, self._output
        one = output.quantities[new]
        if one.sign == "-" and any(s.text(source.line) == new.text(output.line) for s in self._spelt):
            return False
        if is_spelt(one, source) or self._is_converted(output, one, source) or is_one_unit(one, source):
            return True
        # With a number lost, only sure signs count.
        return not self._lost and may_be_reworded(output, one, source)

    def _is_converted(self, side: Reading, one: Quantity, other: Reading) -> bool:
        """As in `10 miles (16 km)`, where one side gives both."""
        others = islice(other.quantities.values(), _MOST_REVIEWED) if one.unit else ()
        return any(converts(other, (q,), side, (one,)) or converts(side, (one,), other, (q,)) for q in others)

    def _compare_order(self) -> None:
        """`3/4` is not `4/3`, and the date `03/04/2019` is another day where the month comes second."""
        source, output = self._source, self._output
        for first, second, joint in _joined(source, sorted(self._partners)):
            if first.text(source.line) == second.text(source.line):
                continue
            places = self._partners[first], self._partners[second]
            old, new = (
                Span(first.start, second.end, "NUMBER"),
                Span(min(places).start, max(places).end, "NUMBER"),
            )
            is_date = joint == "/" and self._may_swap_as_date(first, second)
            new_joint = _joint(output, *sorted(places))
            if is_date:
                either_way = max(source.quantities[span].value or 0 for span in (first, second)) <= 12
                if (
                    either_way
                    and places[0] < places[1]
                    and new_joint == "/"
                    and _DATE.match(source.view, old.start)
                ):
                    self._report(DOUBTFUL, old, new)
            elif places[0] > places[1] and new_joint in _ORDERED and not self._is_kept(old):
                # A score may be told from the other side.
                self._report(WARNING if {joint, new_joint} & {"-", "–"} else ERROR, old, new)

    def _is_kept(self, old: Span) -> bool:
        return old.text(self._source.line) in self._output.line

    def _may_swap_as_date(self, first: Span, second: Span) -> bool:
        source = self._source
        if source.quantities[second].unit or any(span.end - span.start > 4 for span in (first, second)):
            return False
        orders = {vocabulary(side.language).date_order for side in (source, self._output)}
        in_three_parts = "/" in (
            source.view[first.start - 1 : first.start],
            source.view[second.end : second.end + 1],
        )
        has_year = any(span.end - span.start == 4 for span in (first, second))
        zero_padded = any(source.view[span.start] == "0" for span in (first, second))
        is_day = max(source.quantities[span].value or 0 for span in (first, second)) > 12
        return len(orders) > 1 and (in_three_parts or has_year or zero_padded or is_day)

    def _report(self, found: Difference, old: Span, new: Span) -> None:
        self.problems.append(
            problem_at(found.kind, old, self._source.line, found.severity)._replace(found=new)
        )


def _gravity(differences: Iterable[Difference | None]) -> tuple[int, int]:
    severities = [one.severity for one in differences if one]
    return severities.count("error"), len(severities)


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, plain_digits(text)))


def _number_of(span: Span, line: str) -> str | None:
    """The digits of a number, or of a word that ends in one."""
    digits = _FINAL_DIGITS.search(plain_digits(span.text(line)))
    return digits[0] if digits else None


def _has_other_digit(text: str, spare: Sequence[Span], line: str) -> bool:
    return any(_digits(span.text(line)) != _digits(text) for span in spare)


def _unique(side: Reading, spans: Sequence[Span]) -> list[Quantity]:
    return list({id(one): one for one in map(side.quantities.__getitem__, spans[:_MOST_REVIEWED])}.values())


def _joint(side: Reading, first: Span, second: Span) -> str:
    return side.view[first.end : second.start].strip() if 0 < second.start - first.end <= 3 else ""


def _joined(side: Reading, spans: Sequence[Span]) -> Iterator[tuple[Span, Span, str]]:
    for first, second in pairwise(spans):
        if (joint := _joint(side, first, second)) in _ORDERED:
            yield first, second, joint
