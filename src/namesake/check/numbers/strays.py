"""Numbers that have no partner: converted, reworded, lost or added."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from namesake.check.addresses import EXAMPLE_CUE
from namesake.check.numbers.conversions import converts, groups, same_clock
from namesake.check.numbers.differences import WARNING
from namesake.check.numbers.pairing import MOST_REVIEWED, Pairing
from namesake.check.numbers.partners import is_equal
from namesake.check.numbers.rewordings import is_misspelt, is_one_unit, is_spelt, may_be_reworded, says_a_fall
from namesake.check.numbers.sides import Reading
from namesake.check.problems import problem_at
from namesake.find.values.quantities import Quantity
from namesake.text.spans import Span

_EXAMPLE = re.compile(rf"{EXAMPLE_CUE}[^()\n]{{1,60}}")
_DATE_OR_TIME = re.compile(r"\d:\d\d|\d[-/]\d\d?[-/]\d").search
_BOUND_BEFORE = re.compile(
    r"(?<=[a-z]{2}-)|(?<=more th[ae]n )(?=1)|(?:(?<=than )|(?<=[<>]= )|(?<=non ))(?=0)"
).match
_BOUND_AFTER = re.compile(r"-[A-Za-z]{3}|(?<=1):1\b").match
_SHORT_LINE = 100
_MONTH = re.compile(r"(?:.\d\d?)?\s?[月월]").match


def settle_conversions(pairing: Pairing) -> None:
    source, output = pairing.source, pairing.output
    for old in pairing.lost[:MOST_REVIEWED]:
        if old in pairing.fates:
            continue
        one = source.quantities[old]
        spare = pairing.extra[:MOST_REVIEWED]
        equal = (
            s
            for s in spare
            if is_equal(pairing, old, s) or same_clock(source, one, output, output.quantities[s])
        )
        if new := next(equal, None):
            pairing.excuse([span for span in pairing.lost if source.quantities[span] is one])
            pairing.extra = [s for s in pairing.extra if output.quantities[s] is not output.quantities[new]]
    for first, second in pairwise(pairing.lost[:MOST_REVIEWED]):
        # A list that has lost its space, as in `(-1,255)`.
        text = source.line[first.start : second.end].replace(", ", ",", 1)
        if new := next((s for s in pairing.extra[:MOST_REVIEWED] if s.text(output.line) == text), None):
            pairing.excuse([first, second])
            pairing.extra.remove(new)
            pairing.report(WARNING, Span(first.start, second.end, "NUMBER"), new)
    before, after = _unique(source, pairing.lost), _unique(output, pairing.extra)
    # A part may have found a partner by chance, as the `1` of `1 1/2` and `1 h 30`.
    for old_group in groups(source, _unique(source, list(source.quantities))):
        if not any(one in before for one in old_group):
            continue
        for new_group in groups(output, _unique(output, list(output.quantities))):
            if any(one in after for one in new_group) and converts(source, old_group, output, new_group):
                before = [one for one in before if one not in old_group]
                after = [one for one in after if one not in new_group]
                pairing.excuse([span for span in pairing.lost if source.quantities[span] in old_group])
                pairing.extra = [span for span in pairing.extra if output.quantities[span] not in new_group]
                break


def compare_spelt(pairing: Pairing) -> None:
    source = pairing.source
    for old in pairing.spelt[:MOST_REVIEWED]:
        if is_misspelt(source, source.quantities[old], pairing.output) and old not in pairing.fates:
            pairing.fates[old] = "lost"
            pairing.problems.append(problem_at("lost", source.quantities[old].whole, source.line))


def report_strays(pairing: Pairing) -> None:
    source, output = pairing.source, pairing.output
    reviewed = set(pairing.extra[:MOST_REVIEWED])
    added = [span for span in pairing.extra if span not in reviewed or not _is_accounted_for(pairing, span)]
    for old in pairing.lost[:MOST_REVIEWED]:
        one = source.quantities[old]
        unsigned = (s for s in added[:MOST_REVIEWED] if output.quantities[s].amounts() & one.amounts())
        if one.sign == "-" and one.unit and says_a_fall(output) and (new := next(unsigned, None)):
            pairing.excuse([old])
            added.remove(new)
            pairing.report(WARNING, one.whole, output.quantities[new].whole)
    # While a number is left over, it is more likely what the lost one became, and a `one` is chance.
    lengths = {span.end - span.start for span in added}
    chance = [s for s in pairing.spelt if s.end - s.start in lengths and not _MONTH(source.view, s.end)]
    pairing.fates |= dict.fromkeys(chance[: len(added)], "lost")
    pairing.lost += chance[: len(added)]
    for old in [] if added else pairing.lost[:MOST_REVIEWED]:
        one = source.quantities[old]
        if is_one_unit(one, output):
            pairing.excuse([old], "written_out")
        elif _is_converted(pairing, source, one, output) or (
            not pairing.extra and (may_be_reworded(source, one, output) or _may_be_implied(pairing, one))
        ):
            pairing.excuse([old], "written_out")
            pairing.problems.append(problem_at("lost", old, source.line, "warning"))
    for old in _rewritten_examples(pairing) if len(pairing.lost) > 1 else []:
        pairing.excuse([old], "lost")
        pairing.problems.append(problem_at("lost", old, source.line, "warning"))
    pairing.problems = [problem_at("lost", span, source.line) for span in pairing.lost] + pairing.problems
    pairing.problems += [problem_at("invented", span, output.line, "warning") for span in added]


def _may_be_implied(pairing: Pairing, one: Quantity) -> bool:
    """Languages have many ways to say a small number that counts nothing: `non-0`, `2-sided`."""
    line, (start, end, _) = pairing.source.line, one.number
    if len(line) > _SHORT_LINE and any(old.text(line) == line[start:end] for old in pairing.partners):
        return not one.sign  # It is named once less.
    is_bound = _BOUND_BEFORE(line, start) or _BOUND_AFTER(line, end)
    return one.value in (0, 1, 2) and not (one.unit or one.sign) and bool(is_bound)


def _rewritten_examples(pairing: Pairing) -> list[Span]:
    """The lost numbers of a sample date. One alone that differs is a slip, and several are another sample."""
    source, rewritten = pairing.source, []
    for example in islice(_EXAMPLE.finditer(source.line), MOST_REVIEWED):
        lost = [span for span in pairing.lost[:MOST_REVIEWED] if example.start() < span.start < example.end()]
        if len(lost) > 1 and _DATE_OR_TIME(example[0]) and not any(source.quantities[s].unit for s in lost):
            rewritten += lost
    return rewritten


def _is_accounted_for(pairing: Pairing, new: Span) -> bool:
    """Whether the source says an extra number in some other way."""
    source, output = pairing.source, pairing.output
    one = output.quantities[new]
    if one.sign == "-" and any(s.text(source.line) == new.text(output.line) for s in pairing.spelt):
        return False
    if is_spelt(one, source) or _is_converted(pairing, output, one, source) or is_one_unit(one, source):
        return True
    # With a number lost, only sure signs count.
    return not pairing.lost and may_be_reworded(output, one, source)


def _is_converted(pairing: Pairing, side: Reading, one: Quantity, other: Reading) -> bool:
    """As in `10 miles (16 km)`, where one side gives both."""
    others = islice(other.quantities.values(), MOST_REVIEWED) if one.unit else ()
    return any(converts(other, (q,), side, (one,)) or converts(side, (one,), other, (q,)) for q in others)


def _unique(side: Reading, spans: Sequence[Span]) -> list[Quantity]:
    return list({id(one): one for one in map(side.quantities.__getitem__, spans[:MOST_REVIEWED])}.values())
