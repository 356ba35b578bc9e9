"""Recall by label, and what became of numbers and of masks (Post et al., Tables 5, 6, 9 and 10)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from namesake.evaluation.lines import Inserted, Line
from namesake.text.spans import Span

DIGIT_CLASSES = ("1", "2", "3", "4", "other")
NUMBER_OUTCOMES = ("copied", "reformatted", "written_out", "missing", "wrong")
_BEST_FIRST = ("copied", "reformatted", "written_out", "lost")
MASK_GROUPS = {"1": (1, 1), "2+": (2, float("inf")), "3+": (3, float("inf"))}
# By whether the output, and the reference, depart from the source's order.
ORDERS = {
    (False, False): "both_monotonic",
    (False, True): "reference_permuted",
    (True, False): "output_permuted",
    (True, True): "both_permuted",
}


class Case(NamedTuple):
    """One span of the source."""

    label: str
    text: str
    fate: str
    in_reference: bool


class RecallTally:
    def __init__(self) -> None:
        self.by_label: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.numbers: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, line: Line) -> None:
        strays = _stray_numbers(line)
        for case in [_inserted_case(line, line.inserted)] if line.inserted else _source_cases(line):
            # The source line standing in for a translation recalls nothing.
            fate = "lost" if line.fell_back else case.fate
            # An inserted number has no human translation, so the target locale's spelling is as right.
            recalled = fate == "copied" or (fate == "reformatted" and line.inserted is not None)
            self.by_label[case.label].update(
                spans=1,
                kept=int(fate != "lost"),
                n=int(case.in_reference),
                recalled=int(case.in_reference and recalled),
            )
            if case.label == "NUMBER" and case.in_reference:
                if fate == "lost":
                    fate = "wrong" if strays > 0 else "missing"
                    strays -= 1
                self.numbers[digit_class(case.text)][fate] += 1


def digit_class(number: str) -> str:
    return str(len(number)) if number.isdecimal() and len(number) <= 4 else "other"


def _source_cases(line: Line) -> Iterator[Case]:
    fates: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    first: dict[tuple[str, str], Span] = {}
    for span, fate in line.literal.fates:
        key = span.label, line.expected(span)
        fates[key].append(fate)
        first.setdefault(key, span)
    for (label, text), group in fates.items():
        shared = len(line.places(first[label, text], line.reference))
        # Equal spans cannot be told apart: the ones that the reference shares get the best fates.
        for rank, outcome in enumerate(sorted(group, key=_BEST_FIRST.index)):
            yield Case(label, text, outcome, rank < shared)

    names = Counter((span.label, span.text(line.source.text)) for span in line.names)
    for (label, text), count in names.items():
        copied, shared = (len(side.words_of(text, label)) for side in (line.output, line.reference))
        for rank in range(count):
            yield Case(label, text, "copied" if rank < copied else "lost", rank < shared)


def _inserted_case(line: Line, inserted: Inserted) -> Case:
    span = Span(inserted["start"], inserted["end"], inserted["label"])
    fate = dict(line.literal.fates).get(span) or ("copied" if line.places(span, line.output) else "lost")
    return Case(span.label, inserted["value"], fate, in_reference=True)


def _stray_numbers(line: Line) -> int:
    """Numbers of the output that neither the source nor the reference accounts for."""
    extra = (span.text(line.output.text) for span in line.literal.extra_numbers)
    return sum(not line.reference.matches_of(text) for text in extra)


class MaskTally:
    def __init__(self) -> None:
        self.events: Counter[str] = Counter()
        self.recall: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        self.order: Counter[str] = Counter()

    def add(self, line: Line) -> None:
        masks = [Span(*mask) for mask in line.record["masks"]]
        emitted = [mask["source"] for mask in line.record["emitted"]]
        placed = [masks[index] for index in dict.fromkeys(emitted) if index is not None]
        self.events.update(
            masks=len(masks),
            lost=len(masks) - len(placed),
            surplus=len(emitted) - len(placed),
            fallbacks=int(line.fell_back),
        )
        for label in dict.fromkeys(mask.label for mask in masks):
            given, out = ([mask for mask in spans if mask.label == label] for spans in (masks, placed))
            in_reference = {mask: line.places(mask, line.reference) for mask in given}
            self._add_recall(line, label, in_reference, out)
            self._add_order(line, in_reference, out)

    def _add_recall(
        self, line: Line, label: str, in_reference: dict[Span, list[Span]], placed: list[Span]
    ) -> None:
        source = line.source.text
        given = Counter(mask.text(source) for mask in in_reference)
        shared = given & Counter({mask.text(source): len(places) for mask, places in in_reference.items()})
        recalled = shared & Counter(mask.text(source) for mask in placed)
        for group, (fewest, most) in MASK_GROUPS.items():
            if shared and fewest <= given.total() <= most:
                self.recall[label][group].update(n=shared.total(), recalled=recalled.total())

    def _add_order(self, line: Line, in_reference: dict[Span, list[Span]], placed: list[Span]) -> None:
        # Only a value that stands once on each side has a known place.
        given = Counter(mask.text(line.source.text) for mask in in_reference)
        unique = {mask for mask in placed if given[mask.text(line.source.text)] == 1}
        output_order = [mask for mask in placed if mask in unique and len(in_reference[mask]) == 1]
        if len(output_order) < 2:
            return
        source_order = sorted(output_order)
        reference_order = sorted(output_order, key=lambda mask: in_reference[mask][0])
        self.order[ORDERS[output_order != source_order, reference_order != source_order]] += 1
        self.order.update(n=1, agreed=int(output_order == reference_order))
        self.events["misassigned"] += sum(a != b for a, b in zip(output_order, reference_order, strict=True))
