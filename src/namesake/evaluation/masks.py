"""What the decoder did with its masks (Post et al., Tables 9 and 10)."""

from collections import Counter, defaultdict

from namesake.evaluation.lines import Line
from namesake.text.spans import Span

MASK_GROUPS = {"1": (1, 1), "2+": (2, float("inf")), "3+": (3, float("inf"))}
# By whether the output, and the reference, depart from the source's order.
ORDERS = {
    (False, False): "both_monotonic",
    (False, True): "reference_permuted",
    (True, False): "output_permuted",
    (True, True): "both_permuted",
}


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
        output_order = [
            mask for mask in placed if given[mask.text(line.source.text)] == len(in_reference[mask]) == 1
        ]
        if len(output_order) < 2:
            return
        source_order = sorted(output_order)
        reference_order = sorted(output_order, key=lambda mask: in_reference[mask][0])
        self.order[ORDERS[output_order != source_order, reference_order != source_order]] += 1
        self.order.update(n=1, agreed=int(output_order == reference_order))
        self.events["misassigned"] += sum(a != b for a, b in zip(output_order, reference_order, strict=True))
